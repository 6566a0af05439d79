//! Everything that is known of one device over some stretch of its time.

use serde::{Deserialize, Serialize};
use whyslow_model::{
    FrameId, Interval, IntervalSet, OrderBy, OrderedMap, PathId, Payload, Role, Run, SpanRef, StrId, limits,
};

use super::host::Host;
use super::idle::{self, Cause, Charge, HostState};
use super::origins::{Origin, Origins};
use super::queues::Queues;
use super::scope::Scope;
use super::tally::{Draft, Sum, Tally};
use super::times::{Coverage, Times};
use crate::activity::Activity;
use crate::engine::File;
use crate::kernels::module_class;
use crate::launches::{Launches, Op, Work};
use crate::steps::Steps;

/// Figures by name, so that those of several files and devices add up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub times: Times,
    pub queues: Queues,
    /// Idle time by what the host was doing, for each [`Cause`].
    pub idle: [Tally; Cause::COUNT],
    /// The gap in which each [`Cause`] has most time.
    pub worst_gaps: [Option<Gap>; Cause::COUNT],
    pub kernels: Tally,
    pub collectives: Tally,
    pub copies: Tally,
    pub operators: Tally,
    /// By operator and the shapes of its inputs.
    pub shapes: Tally,
    pub modules: Tally,
    /// The instances of one class of module together.
    pub module_classes: Tally,
    pub annotations: Tally,
    /// The host's time in calls that block on a device, by call and operator.
    pub syncs: Tally,
}

/// A gap that shows a cause well.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gap {
    pub file: String,
    pub device: String,
    /// The start of the file's first span.
    pub first: i64,
    pub time: Interval,
    /// The cause's part in it.
    pub charged: f64,
}

impl Usage {
    pub fn add(&mut self, other: &Self) {
        self.times.add(&other.times);
        self.queues.add(&other.queues);
        self.idle.iter_mut().zip(&other.idle).for_each(|(tally, more)| tally.add(more));
        for (kept, gap) in self.worst_gaps.iter_mut().zip(&other.worst_gaps) {
            if gap.as_ref().map(|gap| gap.charged) > kept.as_ref().map(|kept| kept.charged) {
                kept.clone_from(gap);
            }
        }
        self.kernels.add(&other.kernels);
        self.collectives.add(&other.collectives);
        self.copies.add(&other.copies);
        self.operators.add(&other.operators);
        self.shapes.add(&other.shapes);
        self.modules.add(&other.modules);
        self.module_classes.add(&other.module_classes);
        self.annotations.add(&other.annotations);
        self.syncs.add(&other.syncs);
    }

    pub fn idle_from(&self, cause: Cause) -> &Tally {
        &self.idle[cause as usize]
    }
}

/// What is worked out once for a device, whatever the scope.
pub(super) struct Prepared<'a> {
    run: &'a Run,
    work: &'a Work,
    /// The start of the file's first span.
    first: i64,
    pub coverage: Coverage,
    charges: Vec<Charge>,
    /// The host calls that blocked on this device.
    blocking: Vec<SpanRef>,
    /// That of each op, then that of each blocking call.
    origins: Origins,
}

impl<'a> Prepared<'a> {
    /// The host's explicit waits name no device, so only one device `lists_syncs`.
    pub fn new(
        file: &File<'a>,
        activity: &Activity,
        work: &'a Work,
        lost: &[i64],
        lists_syncs: bool,
    ) -> Self {
        let (run, launches) = (file.run, file.index::<Launches>());
        let mut blocking: Vec<SpanRef> = work.ops.iter().filter_map(|op: &Op| op.blocked_call(run)).collect();
        blocking.dedup();
        let blocked: IntervalSet =
            blocking.iter().chain(&launches.syncs).map(|&at| run.timeline.span(at).interval()).collect();
        if lists_syncs {
            blocking.extend(&launches.syncs);
        }

        let origins = work.ops.iter().map(|op| op.launch.map(|launch| launch.origin));
        let origins = Origins::of(run, activity, origins.chain(blocking.iter().copied().map(Some)));
        let coverage = Coverage::new(work, &file.index::<Steps>());
        let host = Host { run, activity, main_thread: launches.main_thread };
        let charges = idle::charges(host, work, coverage.covered, &blocked, lost);
        let first = file.extent().map_or(0, |extent| extent.start);
        Self { run, work, first, coverage, charges, blocking, origins }
    }

    pub fn usage(&self, scope: &Scope) -> Usage {
        let mut usage = Usage { queues: Queues::of(self.work, scope), ..Usage::default() };
        scope.ranges().iter().for_each(|&range| usage.times.add(&self.coverage.times(range)));
        self.add_idleness(scope, &mut usage);
        self.add_work(scope, &mut usage);

        let mut syncs = Draft::default();
        for (&call, origin) in self.blocking.iter().zip(&self.origins.origins[self.work.ops.len()..]) {
            if let Some(time) = scope.share(self.run.timeline.span(call).interval()) {
                let operator = origin.operator.map_or("", |operator| self.label(operator));
                syncs.entry((self.label(call), operator)).or_default().add(&Sum::one(time));
            }
        }
        usage.syncs = Tally::named(syncs);
        usage
    }

    fn label(&self, span: SpanRef) -> &'a str {
        self.run.label(self.run.timeline.span(span).frame)
    }

    fn add_idleness(&self, scope: &Scope, usage: &mut Usage) {
        let mut by_host: [OrderedMap<HostState, f64>; Cause::COUNT] = Default::default();
        let mut worst = [(0.0, Interval::ALL); Cause::COUNT];
        for gap in self.charges.chunk_by(|left, right| left.gap == right.gap) {
            let mut by_cause = [0.0; Cause::COUNT];
            for (charge, time) in gap.iter().filter_map(|charge| Some((charge, scope.share(charge.time)?))) {
                *by_host[charge.cause as usize].entry(charge.host).or_default() += time;
                by_cause[charge.cause as usize] += time;
            }
            for (worst, time) in worst.iter_mut().zip(by_cause).filter(|(worst, time)| *time > worst.0) {
                *worst = (time, gap[0].gap);
            }
        }
        for (cause, (by_host, (charged, time))) in by_host.into_iter().zip(worst).enumerate() {
            for (host, time) in by_host {
                usage.idle[cause].add_one(self.describe(host), "", &Sum::one(time));
            }
            let (file, device) = (self.run.info.file.clone(), self.work.device.clone());
            usage.worst_gaps[cause] =
                (charged > 0.0).then_some(Gap { file, device, first: self.first, time, charged });
        }
    }

    fn describe(&self, host: HostState) -> &str {
        match host {
            HostState::In(frame) if self.run.frames[frame].role == Role::Step => "(the step's own code)",
            HostState::In(frame) => self.run.label(frame),
            HostState::Untraced => "(untraced code)",
            HostState::Ahead => "(already launched)",
            HostState::Lost => "(launched work that is not recorded)",
        }
    }

    fn add_work(&self, scope: &Scope, usage: &mut Usage) {
        let (run, timeline) = (self.run, &self.run.timeline);
        let mut by_frame = vec![Sum::default(); run.frames.iter().len()];
        let mut by_path = vec![Sum::default(); self.origins.paths.count()];
        let mut by_shapes: OrderedMap<(FrameId, StrId), Sum> = OrderedMap::default();
        for (op, &Origin { path, operator }) in self.work.ops.iter().zip(&self.origins.origins) {
            let Some(time) = scope.share(op.time) else { continue };
            let mut sum = Sum::one(time);
            by_path[path.index()].add(&sum);
            if let Some(operator) = operator
                && let Some(Payload::Inputs(inputs)) = timeline.payload(timeline.span(operator))
            {
                by_shapes.entry((timeline.span(operator).frame, inputs.shapes)).or_default().add(&sum);
            }
            if let (Role::Copy, Some(&Payload::Bytes(bytes))) =
                (op.role, timeline.payload(timeline.span(op.at)))
            {
                sum.sized = Some((bytes as f64, op.time.duration() as f64));
            }
            by_frame[op.frame.index()].add(&sum);
        }
        for (frame, sum) in run.frames.iter().zip(by_frame).filter(|(_, sum)| sum.count > 0.0) {
            let tally = match frame.role {
                Role::Comm => &mut usage.collectives,
                Role::Copy => &mut usage.copies,
                _ => &mut usage.kernels,
            };
            tally.add_one(&run.strings[frame.label], "", &sum);
        }
        for ((operator, shapes), sum) in by_shapes {
            usage.shapes.add_one(run.label(operator), &run.strings[shapes], &sum);
        }
        let label = std::convert::identity;
        usage.operators = self.by_origin(&by_path, &[Role::Operator], label);
        usage.modules = self.by_origin(&by_path, &[Role::Module], label);
        usage.module_classes = self.by_origin(&by_path, &[Role::Module], module_class);
        usage.annotations = self.by_origin(&by_path, &[Role::Annotation, Role::Input], label);
    }

    /// Device time by the innermost frame of these roles around its launch, or an empty name if there is none.
    fn by_origin(&self, by_path: &[Sum], roles: &[Role], name: fn(&'a str) -> &'a str) -> Tally {
        let mut draft = Draft::default();
        for (path, sum) in by_path.iter().enumerate().filter(|(_, sum)| sum.count > 0.0) {
            let paths = &self.origins.paths;
            let above =
                std::iter::successors(paths.split(PathId::new(path)), |&(parent, _)| paths.split(parent));
            let frames =
                above.take(limits::LAUNCH_ORIGINS).map(|(_, frame): (_, FrameId)| self.run.frames[frame]);
            let frames = frames.filter(|frame| roles.contains(&frame.role));
            let mut names: Vec<&str> = frames.map(|frame| name(&self.run.strings[frame.label])).collect();
            if names.is_empty() {
                names.push("");
            }
            draft.entry((names[0], "")).or_default().add(sum);
            names.order();
            names.dedup();
            names.into_iter().for_each(|name| draft.entry((name, "")).or_default().inclusive += sum.time);
        }
        Tally::named(draft)
    }
}
