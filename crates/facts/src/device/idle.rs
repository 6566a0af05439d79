//! Why a device had nothing to do.

use whyslow_model::{FrameId, Interval, IntervalSet, Role};

use super::host::Host;
use crate::launches::{Op, Work};

/// Work that starts later than this after it was asked for, and than so many times its own length, has waited for
/// something that the trace lacks, such as what was queued before it began.
const HELD_NS: i64 = 10_000_000;
const HELD_FACTOR: i64 = 100;

/// Why nothing ran on any stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// The host was loading input.
    Input,
    /// The host had blocked until the device drained, and had yet to launch more.
    Sync,
    /// The host had not launched the next work yet.
    Launch,
    /// The next work was launched already.
    Queued,
    /// The launch of the next work is not recorded.
    Unknown,
    /// The host had launched work that is not recorded, so the device may not have been idle at all.
    Lost,
}

impl Cause {
    pub const COUNT: usize = 6;
    pub const ALL: [Self; Self::COUNT] =
        [Self::Input, Self::Sync, Self::Launch, Self::Queued, Self::Unknown, Self::Lost];

    pub fn name(self) -> &'static str {
        ["input", "sync", "launch", "queued", "unknown", "lost"][self as usize]
    }
}

/// A part of a gap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Charge {
    pub time: Interval,
    pub cause: Cause,
    pub host: HostState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum HostState {
    In(FrameId),
    Untraced,
    /// It had launched the next work before the gap began, so what it did is beside the point.
    Ahead,
    /// It had launched work that is not recorded.
    Lost,
}

/// A time with nothing running.
struct Gap<'a> {
    time: Interval,
    /// The work that ends it, unless the last step does.
    next: Option<&'a Op>,
    /// When the work that began it was launched.
    previous_launch: i64,
}

fn for_each_gap<'a>(work: &'a Work, covered: Interval, mut visit: impl FnMut(Gap<'a>)) {
    let mut ops: Vec<(i64, &Op)> = work.ops.iter().map(|op| (op.time.start, op)).collect();
    ops.sort_by_key(|&(start, _)| start);
    let (mut reach, mut previous_launch) = (covered.start, i64::MIN);
    for next in ops.into_iter().map(|(_, op)| Some(op)).chain([None]) {
        let time = Interval { start: reach, end: next.map_or(covered.end, |op| op.time.start) };
        if time.start < time.end {
            visit(Gap { time, next, previous_launch });
        }
        if let Some(op) = next {
            reach = reach.max(op.time.end);
            previous_launch = previous_launch.max(op.launch.map_or(i64::MIN, |launch| launch.call.start));
        }
    }
}

/// What is needed to explain a device's gaps.
#[derive(Clone, Copy)]
pub(super) struct Idle<'a> {
    pub host: Host<'a>,
    /// When the host was blocked on the device.
    pub blocked: &'a IntervalSet,
    /// The times of the launches whose work is not recorded.
    pub lost: &'a [i64],
}

impl Idle<'_> {
    /// Calls `visit` with each gap in `covered`, and with its parts.
    pub fn split(self, work: &Work, covered: Interval, mut visit: impl FnMut(Interval, &[Charge])) {
        let mut charges = Vec::new();
        for_each_gap(work, covered, |gap| {
            let time = gap.time;
            charges.clear();
            self.charge(gap, &mut charges);
            visit(time, &charges);
        });
    }

    #[inline]
    fn charge(self, Gap { time: gap, next, previous_launch }: Gap<'_>, charges: &mut Vec<Charge>) {
        let (Self { host, blocked, lost }, run) = (self, self.host.run);
        let launch = next.and_then(|op| op.launch);
        // From the first lost launch on, nothing is known of the device.
        let first_lost = lost.get(lost.partition_point(|&time| time <= previous_launch));
        let first_lost = first_lost.filter(|&&time| time < next.map_or(gap.end, Op::asked_at));
        let mut known =
            Interval { end: first_lost.map_or(gap.end, |&time| time.clamp(gap.start, gap.end)), ..gap };
        if known.end < gap.end {
            let time = Interval { start: known.end, ..gap };
            charges.push(Charge { time, cause: Cause::Lost, host: HostState::Lost });
        } else if launch.is_some_and(|launch| launch.call.end <= gap.start) {
            charges.push(Charge { time: gap, cause: Cause::Queued, host: HostState::Ahead });
            return;
        } else if let Some((op, launch)) = next.zip(launch) {
            // The call of a blocking copy lasts until the copy is done.
            let asked = if op.role == Role::Copy { launch.call.start } else { launch.call.end };
            let time = Interval { start: asked.clamp(gap.start, gap.end), ..gap };
            if time.duration() > HELD_NS.max(op.time.duration().saturating_mul(HELD_FACTOR)) {
                charges.push(Charge { time, cause: Cause::Queued, host: HostState::Ahead });
                known.end = time.start;
            }
        }

        let just_before = Interval { start: gap.start - 1, end: gap.start };
        let otherwise = if blocked.within(just_before).next().is_some() {
            Cause::Sync
        } else if next.is_some() && launch.is_none() {
            Cause::Unknown
        } else {
            Cause::Launch
        };
        let mut charge = |frame: Option<FrameId>, time| {
            let is_loading = frame.is_some_and(|frame| run.frames[frame].role == Role::Input);
            let cause = if is_loading { Cause::Input } else { otherwise };
            charges.push(Charge { time, cause, host: frame.map_or(HostState::Untraced, HostState::In) });
        };
        // Until the program has asked for the work, its thread is the late one; after that, the runtime's.
        let asked = launch.map_or(known.end, |launch| run.timeline.span(launch.origin).end);
        let asked = asked.clamp(known.start, known.end);
        let origin = launch.map(|launch| launch.origin.track as usize);
        let caller = launch.map(|launch| launch.caller as usize);
        let parts =
            [(Interval { end: asked, ..known }, origin), (Interval { start: asked, ..known }, caller)];
        for (part, track) in parts.into_iter().filter(|(part, _)| part.duration() > 0) {
            host.split(part, track, &mut charge);
        }
    }
}
