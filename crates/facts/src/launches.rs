//! The kernels, collectives and copies of each device, joined to the host calls that started them.

use whyslow_model::{FrameId, Interval, LinkKind, LocationKind, OrderedMap, Role, Run, SpanRef};

use crate::engine::{File, FileIndex};
use crate::steps::{Step, Steps, step_near};

/// The device work of one file. Its launches are known only if links were wanted.
#[derive(Debug)]
pub struct Launches {
    /// The devices that did any work.
    pub devices: Vec<Work>,
    /// The track that drives the work: the one with the steps or, without any, with the most launches.
    pub main_thread: Option<usize>,
    /// The host's explicit waits for a device.
    pub syncs: Vec<SpanRef>,
}

impl FileIndex for Launches {
    fn of(file: &File<'_>) -> Self {
        let steps = file.index::<Steps>();
        let devices = work(file.run, &steps);
        let is_sync: Vec<bool> = file.run.frames.iter().map(|frame| frame.role == Role::Sync).collect();
        let mut syncs = Vec::new();
        if !devices.is_empty() {
            let spans = file.run.timeline.spans();
            syncs.extend(spans.filter(|(_, span)| is_sync[span.frame.index()]).map(|(at, _)| at));
        }
        Self { main_thread: main_thread(file.run, &steps, &devices), devices, syncs }
    }
}

/// One piece of device work.
#[derive(Clone, Copy, Debug)]
pub struct Op {
    pub at: SpanRef,
    pub time: Interval,
    pub frame: FrameId,
    pub role: Role,
    pub launch: Option<Launch>,
    /// The position of the step that launched it.
    pub step: Option<u32>,
    /// Whether it was launched before the trace began.
    pub is_backlog: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Launch {
    /// The time of the call into the runtime.
    pub call: Interval,
    /// The track of that call.
    pub caller: u32,
    /// The span of the program that asked for it: the call or, where a queue stands between the
    /// program and the runtime, the operator.
    pub origin: SpanRef,
}

/// One device's work.
#[derive(Debug)]
pub struct Work {
    pub device: String,
    /// Stream by stream, each in order of start. Never empty.
    pub ops: Vec<Op>,
}

impl Work {
    pub fn streams(&self) -> impl Iterator<Item = &[Op]> {
        self.ops.chunk_by(|left, right| left.at.track == right.at.track)
    }

    /// The device's time that belongs to each step. It ends when both the step and the work that it launched
    /// have ended, and the next begins there. So waiting for a step's input counts towards that step even
    /// when the host runs ahead, and work left over from before the first step counts towards none.
    pub fn step_windows(&self, steps: &[Step]) -> Vec<Interval> {
        let Some(first) = steps.first() else { return Vec::new() };
        let mut reach = first.time.start;
        let mut ends: Vec<i64> = steps.iter().map(|step| step.time.end).collect();
        for op in &self.ops {
            match op.step {
                Some(step) => ends[step as usize] = ends[step as usize].max(op.time.end),
                None if op.is_backlog || op.asked_at() < first.time.start => reach = reach.max(op.time.end),
                None => {}
            }
        }
        let window = |end: i64| {
            let start = reach;
            reach = reach.max(end);
            Interval { start, end: reach }
        };
        ends.into_iter().map(window).collect()
    }
}

impl Op {
    /// When the host asked for it or, if that is not recorded, when it began.
    #[inline]
    pub fn asked_at(&self) -> i64 {
        self.launch.map_or(self.time.start, |launch| launch.call.start)
    }

    /// A copy that is over before its call returns has held the host up, whatever the call is named.
    #[inline]
    pub fn blocked_call(&self, run: &Run) -> Option<SpanRef> {
        let launch =
            self.launch.filter(|launch| self.role == Role::Copy && self.time.end <= launch.call.end)?;
        (run.frames[run.timeline.span(launch.origin).frame].role == Role::Launch).then_some(launch.origin)
    }
}

#[inline]
pub fn is_stream(run: &Run, track: usize) -> bool {
    run.locations[run.timeline.tracks[track].location.index()].kind == LocationKind::Stream
}

/// The devices of `run` that did any work.
pub fn work(run: &Run, steps: &[Step]) -> Vec<Work> {
    let timeline = &run.timeline;
    let unlaunched =
        |track: usize| vec![None; if is_stream(run, track) { timeline.tracks[track].spans.len() } else { 0 }];
    // By track and span: the call and the origin.
    let mut launches: Vec<Vec<Option<[SpanRef; 2]>>> = (0..timeline.tracks.len()).map(unlaunched).collect();
    for link in timeline.links.iter().filter(|link| !is_stream(run, link.from.track as usize)) {
        if let Some(known) = launches[link.to.track as usize].get_mut(link.to.index as usize) {
            let [call, origin] = known.get_or_insert([link.from; 2]);
            *(if link.kind == LinkKind::Launch { call } else { origin }) = link.from;
        }
    }
    let launch = |[call, origin]: [SpanRef; 2]| Launch {
        call: timeline.span(call).interval(),
        caller: call.track,
        origin,
    };

    let mut devices: OrderedMap<&str, Vec<Op>> = OrderedMap::default();
    let mut latest_step = 0;
    for (position, (track, launches)) in timeline.tracks.iter().zip(launches).enumerate() {
        let ops = track.spans.iter().zip(launches).enumerate().filter_map(|(index, (span, links))| {
            let role = Some(run.frames[span.frame].role)
                .filter(|role| matches!(role, Role::Work | Role::Comm | Role::Copy))?;
            let op = Op {
                at: SpanRef::new(position, index),
                time: span.interval(),
                frame: span.frame,
                role,
                launch: links.map(launch),
                step: None,
                is_backlog: false,
            };
            let step = step_near(steps, latest_step, op.asked_at());
            latest_step = step.unwrap_or(latest_step);
            Some(Op { step: step.map(|step| step as u32), ..op })
        });
        let all = devices.entry(&run.locations[track.location.index()].group).or_default();
        all.reserve(ops.size_hint().1.unwrap_or(0));
        all.extend(ops);
    }
    devices.retain(|_, ops| !ops.is_empty());
    devices.values_mut().for_each(|ops| mark_backlog(ops));
    devices.into_iter().map(|(device, ops)| Work { device: device.to_owned(), ops }).collect()
}

/// Work that runs ahead of all whose launch is recorded was queued before the trace began.
fn mark_backlog(ops: &mut [Op]) {
    let launched = ops.iter().filter(|op| op.launch.is_some());
    if let Some(first) = launched.map(|op| op.time.start).min() {
        for op in ops.iter_mut().filter(|op| op.launch.is_none() && op.time.start < first) {
            (op.is_backlog, op.step) = (true, None);
        }
    }
}

/// The track that drives the work: the one with the steps or, without any, with the most launches.
pub fn main_thread(run: &Run, steps: &[Step], work: &[Work]) -> Option<usize> {
    steps.first().map(|step| step.at.track as usize).or_else(|| {
        let mut launched = vec![0_usize; run.timeline.tracks.len()];
        let launches = work.iter().flat_map(|work| &work.ops).filter_map(|op| op.launch);
        launches.for_each(|launch| launched[launch.origin.track as usize] += 1);
        let threads = (0..launched.len()).filter(|&track| !is_stream(run, track));
        threads.max_by_key(|&track| (launched[track], run.timeline.tracks[track].spans.len()))
    })
}
