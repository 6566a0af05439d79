//! Adds up a device's work and gaps, for several scopes in one pass.

use whyslow_model::{
    Distinct, FrameId, Interval, IntervalSet, OrderBy, OrderedMap, PathId, Paths, Payload, Role, Run,
    SpanRef, StrId, limits,
};

use super::host::Host;
use super::idle::{Cause, Charge, HostState, Idle};
use super::origins::{Origin, Origins};
use super::queues::Queues;
use super::scope::Scope;
use super::tally::{Draft, Sum, Tally};
use super::times::Coverage;
use super::usage::{Gap, Usage};
use crate::activity::Activity;
use crate::engine::File;
use crate::kernels::module_class;
use crate::launches::{Launches, Op, Work};

/// One device of a file.
pub(super) struct Counted<'a> {
    pub file: &'a File<'a>,
    pub work: &'a Work,
    pub coverage: &'a Coverage,
    /// The times of the launches whose work is not recorded.
    pub lost: &'a [i64],
    /// The host's explicit waits name no device, so only one device lists them.
    pub lists_syncs: bool,
}

impl Counted<'_> {
    /// The usage in each of `scopes`.
    pub fn usage(&self, scopes: &[Scope]) -> Vec<Usage> {
        let (run, work) = (self.file.run, self.work);
        let (launches, activity) = (self.file.index::<Launches>(), self.file.index::<Activity>());
        let mut blocking: Vec<SpanRef> = work.ops.iter().filter_map(|op| op.blocked_call(run)).collect();
        blocking.dedup();
        let blocked: IntervalSet =
            blocking.iter().chain(&launches.syncs).map(|&at| run.timeline.span(at).interval()).collect();
        if self.lists_syncs {
            blocking.extend(&launches.syncs);
        }

        let mut counts: Vec<Counts<'_>> = scopes.iter().map(|scope| Counts::new(run, scope)).collect();
        let (mut origins, mut shapes) = (Origins::new(run, &activity), Distinct::default());
        for op in &work.ops {
            let Origin { path, operator } =
                op.launch.map(|launch| origins.of(launch.origin)).unwrap_or_default();
            let shape = operator.map(|at| run.timeline.span(at)).and_then(|operator| {
                let Payload::Inputs(inputs) = run.timeline.payload(operator)? else { return None };
                Some(shapes.intern((operator.frame, inputs.shapes)))
            });
            counts.iter_mut().for_each(|counts| counts.add_work(op, path, shape));
        }
        for call in blocking {
            let operator = origins.of(call).operator;
            counts.iter_mut().for_each(|counts| counts.add_sync(call, operator));
        }
        let host = Host { run, activity: &activity, main_thread: launches.main_thread };
        Idle { host, blocked: &blocked, lost: self.lost }.split(
            work,
            self.coverage.covered,
            |gap, charges| {
                counts.iter_mut().for_each(|counts| counts.add_gap(gap, charges));
            },
        );
        counts.into_iter().map(|counts| self.named(counts, &origins.paths, &shapes)).collect()
    }

    fn named(&self, counts: Counts<'_>, paths: &Paths, shapes: &[(FrameId, StrId)]) -> Usage {
        let Counts { run, scope, by_frame, by_path, by_shape, syncs, mut by_host, ahead, worst } = counts;
        let by_origin = |roles: &[Role], name| by_origin(run, paths, &by_path, roles, name);
        let mut usage = Usage {
            queues: Queues::of(self.work, scope),
            operators: by_origin(&[Role::Operator], |label| label),
            modules: by_origin(&[Role::Module], |label| label),
            module_classes: by_origin(&[Role::Module], module_class),
            annotations: by_origin(&[Role::Annotation, Role::Input], |label| label),
            syncs: Tally::named(syncs),
            ..Usage::default()
        };
        scope.ranges().iter().for_each(|&range| usage.times.add(&self.coverage.times(range)));
        for (frame, sum) in run.frames.iter().zip(by_frame).filter(|(_, sum)| sum.count > 0.0) {
            let tally = match frame.role {
                Role::Comm => &mut usage.collectives,
                Role::Copy => &mut usage.copies,
                _ => &mut usage.kernels,
            };
            tally.add_one(&run.strings[frame.label], "", &sum);
        }
        for (&(operator, shapes), sum) in shapes.iter().zip(by_shape).filter(|(_, sum)| sum.count > 0.0) {
            usage.shapes.add_one(run.label(operator), &run.strings[shapes], &sum);
        }

        by_host.extend(ahead.map(|time| ((Cause::Queued, HostState::Ahead), time)));
        for ((cause, host), time) in by_host {
            usage.idle[cause as usize].add_one(describe(run, host), "", &Sum::one(time));
        }
        let first = self.file.extent().map_or(0, |extent| extent.start);
        usage.worst_gaps = worst.map(|(charged, time)| {
            let (file, device) = (run.info.file.clone(), self.work.device.clone());
            (charged > 0.0).then_some(Gap { file, device, first, time, charged })
        });
        usage
    }
}

/// The sums of one scope, by the ids of one file.
struct Counts<'a> {
    run: &'a Run,
    scope: &'a Scope,
    by_frame: Vec<Sum>,
    by_path: Vec<Sum>,
    by_shape: Vec<Sum>,
    syncs: Draft<'a>,
    by_host: OrderedMap<(Cause, HostState), f64>,
    /// The time of [`HostState::Ahead`], which most gaps have.
    ahead: Option<f64>,
    /// By cause: its largest part in a gap, and that gap.
    worst: [(f64, Interval); Cause::COUNT],
}

impl<'a> Counts<'a> {
    fn new(run: &'a Run, scope: &'a Scope) -> Self {
        let (by_path, by_shape, syncs, by_host) = Default::default();
        let (by_frame, worst) = (vec![Sum::default(); run.frames.iter().len()], [(0.0, Interval::ALL); _]);
        Self { run, scope, by_frame, by_path, by_shape, syncs, by_host, ahead: None, worst }
    }

    #[inline]
    fn add_work(&mut self, op: &Op, path: PathId, shape: Option<usize>) {
        let Some(time) = self.scope.share(op.time) else { return };
        let (timeline, mut sum) = (&self.run.timeline, Sum::one(time));
        grown_to(&mut self.by_path, path.index()).add(&sum);
        if let Some(shape) = shape {
            grown_to(&mut self.by_shape, shape).add(&sum);
        }
        if op.role == Role::Copy
            && let Some(&Payload::Bytes(bytes)) = timeline.payload(timeline.span(op.at))
        {
            sum.sized = Some((bytes as f64, op.time.duration() as f64));
        }
        self.by_frame[op.frame.index()].add(&sum);
    }

    fn add_sync(&mut self, call: SpanRef, operator: Option<SpanRef>) {
        let run = self.run;
        let label = |span: SpanRef| run.label(run.timeline.span(span).frame);
        if let Some(time) = self.scope.share(run.timeline.span(call).interval()) {
            self.syncs.entry((label(call), operator.map_or("", label))).or_default().add(&Sum::one(time));
        }
    }

    #[inline]
    fn add_gap(&mut self, gap: Interval, charges: &[Charge]) {
        let mut by_cause = [0.0; Cause::COUNT];
        for &Charge { time, cause, host } in charges {
            let Some(time) = self.scope.share(time) else { continue };
            *match host {
                HostState::Ahead => self.ahead.get_or_insert(0.0),
                _ => self.by_host.entry((cause, host)).or_default(),
            } += time;
            let (charged, worst) = (&mut by_cause[cause as usize], &mut self.worst[cause as usize]);
            *charged += time;
            if *charged > worst.0 {
                *worst = (*charged, gap);
            }
        }
    }
}

#[inline]
fn grown_to(sums: &mut Vec<Sum>, position: usize) -> &mut Sum {
    if sums.len() <= position {
        sums.resize(position + 1, Sum::default());
    }
    &mut sums[position]
}

fn describe(run: &Run, host: HostState) -> &str {
    match host {
        HostState::In(frame) if run.frames[frame].role == Role::Step => "(the step's own code)",
        HostState::In(frame) => run.label(frame),
        HostState::Untraced => "(untraced code)",
        HostState::Ahead => "(already launched)",
        HostState::Lost => "(launched work that is not recorded)",
    }
}

/// Device time by the innermost frame of these roles around its launch, or an empty name if there is none.
fn by_origin(run: &Run, paths: &Paths, by_path: &[Sum], roles: &[Role], name: fn(&str) -> &str) -> Tally {
    let mut draft = Draft::default();
    for (path, sum) in by_path.iter().enumerate().filter(|(_, sum)| sum.count > 0.0) {
        let above = std::iter::successors(paths.split(PathId::new(path)), |&(parent, _)| paths.split(parent));
        let frames = above.take(limits::LAUNCH_ORIGINS).map(|(_, frame)| run.frames[frame]);
        let frames = frames.filter(|frame| roles.contains(&frame.role));
        let mut names: Vec<&str> = frames.map(|frame| name(&run.strings[frame.label])).collect();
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
