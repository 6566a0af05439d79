//! Why a device had nothing to do.

use whyslow_model::{FrameId, Interval, IntervalSet, Role, Run};

use super::host::Host;
use super::work::{Op, Work};

/// Why nothing ran on any stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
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
}

impl Cause {
    pub const COUNT: usize = 5;
    pub const ALL: [Self; Self::COUNT] = [Self::Input, Self::Sync, Self::Launch, Self::Queued, Self::Unknown];

    pub fn name(self) -> &'static str {
        ["input", "sync", "launch", "queued", "unknown"][self as usize]
    }
}

/// A part of a gap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Charge {
    pub time: Interval,
    pub gap: Interval,
    pub cause: Cause,
    pub host: HostState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum HostState {
    In(FrameId),
    Untraced,
    /// It had launched the next work before the gap began, so what it did is beside the point.
    Ahead,
}

/// Splits the device's idle time. `blocked` is when the host was blocked on the device.
pub(super) fn charges(run: &Run, work: &Work, main: Option<usize>, blocked: &IntervalSet) -> Vec<Charge> {
    let mut ops: Vec<&Op> = work.ops.iter().collect();
    ops.sort_by_key(|op| op.time.start);
    let mut reach = ops[0].time.start;
    let mut gaps = Vec::new();
    for op in ops {
        if reach < op.time.start {
            gaps.push((Interval { start: reach, end: op.time.start }, op));
        }
        reach = reach.max(op.time.end);
    }

    let was_queued = |gap: Interval, op: &Op| op.launch.is_some_and(|launch| launch.call.end <= gap.start);
    let asked = gaps.iter().filter(|(gap, op)| !was_queued(*gap, op)).map(|(gap, _)| *gap);
    let mut host = Host::new(run, main, asked.collect());
    let mut charges = Vec::with_capacity(gaps.len());
    for (gap, op) in gaps {
        if was_queued(gap, op) {
            charges.push(Charge { time: gap, gap, cause: Cause::Queued, host: HostState::Ahead });
            continue;
        }
        let drained_by_sync =
            blocked.within(Interval { start: gap.start - 1, end: gap.start }).next().is_some();
        let otherwise = match op.launch {
            _ if drained_by_sync => Cause::Sync,
            Some(_) => Cause::Launch,
            None => Cause::Unknown,
        };
        // Until the program has asked for the work, its thread is the late one; after that, the runtime's.
        let asked = op
            .launch
            .map_or(gap.end, |launch| run.timeline.span(launch.origin).end.clamp(gap.start, gap.end));
        let mut charge = |frame: Option<FrameId>, time| {
            let is_loading = frame.is_some_and(|frame| run.frames[frame].role == Role::Input);
            let cause = if is_loading { Cause::Input } else { otherwise };
            charges.push(Charge { time, gap, cause, host: frame.map_or(HostState::Untraced, HostState::In) });
        };
        let origin = op.launch.map(|launch| launch.origin.track as usize);
        let caller = op.launch.map(|launch| launch.caller);
        let parts = [(Interval { end: asked, ..gap }, origin), (Interval { start: asked, ..gap }, caller)];
        for (part, track) in parts.into_iter().filter(|(part, _)| part.duration() > 0) {
            host.split(part, track, &mut charge);
        }
    }
    charges
}
