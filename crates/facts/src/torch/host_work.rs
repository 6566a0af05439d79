//! What the main thread does other than running the model, named by the frames that cover it.

use whyslow_model::{
    Frame, FrameId, Interval, IntervalSet, Map, OrderedMap, PathId, Paths, Role, Span, StrId,
};

use super::calls::Lister;
use super::meaning::Meaning;
use super::process::LONG_NS;
use super::record::{Call, EventKind, HostWork, HostWorkKind, Pass, Site, Slice};
use crate::activity::TrackActivity;
use crate::classify::{Classes, Purpose};
use crate::launches::is_stream;

/// A function is plain Python if operators take at most this share of it, and none of them is the model's.
const OPERATOR_SHARE: f64 = 0.25;
/// With less time in a step, code that no frame names is taken for a part of calling the operators.
const LEAST_NAMELESS_NS: f64 = 1e6;
/// How many of the calls after a stretch are kept, to recognise what it was.
const CALLS_AFTER: usize = 3;

/// The span that a stretch of time is named after.
#[derive(Clone, Copy)]
struct Holder {
    span: u32,
    /// What all of it is. `None` if it also runs the model.
    whole: Option<HostWorkKind>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    kind: HostWorkKind,
    holder: StrId,
    /// Whether no span but the step holds it.
    is_outermost: bool,
    /// Without stacks, only the neighbours tell one stretch from another.
    after: StrId,
}

/// One [`HostWork`] in the making.
#[derive(Default)]
struct Tree {
    /// Below the holder.
    paths: Paths,
    /// By path, its self time and one of its spans.
    times: Vec<f64>,
    spans: Vec<usize>,
    path_of: Map<usize, PathId>,
    slices: Vec<Slice>,
}

pub(super) struct Finder<'a, 'b> {
    pub lister: &'b mut Lister<'a>,
    pub classes: &'b Classes,
    pub track: usize,
    pub activity: &'b TrackActivity,
}

impl<'a> Finder<'a, '_> {
    fn spans(&self) -> &'a [Span] {
        &self.lister.run.timeline.tracks[self.track].spans
    }

    pub fn find(mut self, scope: &IntervalSet) -> Vec<HostWork> {
        let (run, spans) = (self.lister.run, self.spans());
        let computing = self.computing();
        let communicating =
            self.on_threads(|frame, _| frame.role == Role::Comm).collect::<IntervalSet>().without(&computing);
        let in_scope = scope.intervals().iter().map(|&window| communicating.duration_within(window));
        self.lister.process.communicating = in_scope.sum::<i64>() as f64;
        let running = match communicating.intervals() {
            [] => computing,
            more => [computing.intervals(), more].concat().into(),
        };
        let holders = self.holders(&running);
        let wholes = holders.iter().enumerate().filter_map(|(index, holder)| {
            holder.filter(|holder| holder.span as usize == index)?.whole.map(|_| spans[index].interval())
        });
        let starts =
            std::iter::once(Interval::ALL.start).chain(running.intervals().iter().map(|busy| busy.end));
        let ends = running.intervals().iter().map(|busy| busy.start).chain([Interval::ALL.end - 1]);
        let gaps = starts.zip(ends).map(|(start, end)| Interval { start, end });
        let free: IntervalSet = gaps.filter(|gap| gap.duration() >= LONG_NS).chain(wholes).collect();

        // Without operators, nothing tells the model's code from the rest.
        let is_wanted = |kind| kind != HostWorkKind::Python || self.lister.process.has_operators;
        let mut calls: Vec<&Call> = self.lister.process.calls.iter().collect();
        calls.retain(|call| call.host.track as usize == self.track);
        let next_call = |time: i64| calls.partition_point(|call| call.host.time.start < time);
        let mut trees: OrderedMap<Key, Tree> = OrderedMap::default();
        for region in scope.intervals().iter().flat_map(|&window| free.within(window)) {
            // Steps repeat, so what comes before the first call is the last.
            let (previous, next) = calls.split_at(next_call(region.start));
            let previous = previous.last().or(calls.last());
            let is_backward = |call: Option<&&Call>| call.is_some_and(|call| call.pass == Pass::Backward);
            // `backward` begins by making the gradient of the loss.
            let seeds =
                previous.is_some_and(|call| &self.lister.process.names[call.name] == "aten::ones_like");
            let in_backward_pass = (seeds || is_backward(previous)) && is_backward(next.first());
            for (time, span) in self.activity.stretches(region) {
                let holder = span.and_then(|span| holders[span]);
                let whole = holder.and_then(|holder| holder.whole);
                let is_nameless = whole.is_none() && !self.lister.process.has_stacks;
                let key = Key {
                    kind: whole.unwrap_or(HostWorkKind::Python),
                    is_outermost: holder.is_none_or(|holder| {
                        run.frames[spans[holder.span as usize].frame].role == Role::Step
                    }),
                    holder: holder
                        .map_or(StrId::EMPTY, |holder| run.frames[spans[holder.span as usize].frame].label),
                    after: previous.filter(|_| is_nameless).map_or(StrId::EMPTY, |call| call.name),
                };
                let slice = Slice { track: self.track as u32, time };
                if is_wanted(key.kind) && !(in_backward_pass && whole.is_none()) {
                    trees.entry(key).or_default().add(slice, span, holder, self.activity, spans);
                }
            }
        }

        let least = LEAST_NAMELESS_NS * self.lister.process.steps.max(1) as f64;
        let is_named = |key: &Key| key.kind != HostWorkKind::Python || !key.is_outermost;
        trees.retain(|key, tree| {
            is_named(key) || tree.slices.iter().map(|slice| slice.duration()).sum::<f64>() >= least
        });

        let calls_after = |tree: &Tree| {
            let longest = tree.slices.iter().max_by_key(|slice| slice.time.duration());
            let later = &calls[longest.map_or(calls.len(), |slice| next_call(slice.time.end))..];
            later.iter().take(CALLS_AFTER).map(|call| call.name).collect()
        };
        let neighbours: Vec<Vec<StrId>> = trees.values().map(calls_after).collect();
        trees
            .into_iter()
            .zip(neighbours)
            .map(|((key, tree), before)| self.describe(key, tree, before))
            .collect()
    }

    /// The times of the spans on any thread whose frame `counts`.
    fn on_threads(&self, counts: fn(&Frame, Meaning) -> bool) -> impl Iterator<Item = Interval> {
        let Lister { run, meanings, .. } = &*self.lister;
        let counts: Vec<bool> =
            run.frames.iter().zip(*meanings).map(|(frame, &meaning)| counts(frame, meaning)).collect();
        let tracks = if counts.contains(&true) { run.timeline.tracks.len() } else { 0 };
        let threads = (0..tracks).filter(|&track| !is_stream(run, track));
        let spans = threads.flat_map(|track| &run.timeline.tracks[track].spans);
        spans.filter(move |span| counts[span.frame.index()]).map(Span::interval)
    }

    /// When any thread is in an operator, in compiled code or in the optimizer.
    fn computing(&self) -> IntervalSet {
        let process = &self.lister.process;
        let others =
            self.on_threads(|_, meaning| matches!(meaning, Meaning::CompiledGraph { .. } | Meaning::Wrapper));
        // Without stacks, a region's own time may be that of kernels which are not recorded.
        let events = process.events.iter().filter(|event| {
            event.kind == EventKind::Pass(Pass::Optimizer)
                || event.kind == EventKind::Region && !process.has_stacks
        });
        let calls = process.calls.iter().map(|call| call.host.time);
        calls.chain(others).chain(events.map(|event| event.host.time)).collect()
    }

    /// For each span, the outermost around it that is all one kind of work, or else the innermost long one.
    fn holders(&self, running: &IntervalSet) -> Vec<Option<Holder>> {
        let Lister { run, meanings, process, .. } = &*self.lister;
        let runs_model = |call: &&Call| {
            let mut operations = process.operations_in(&call.operations).iter();
            call.pass != Pass::Aside
                && (call.pass != Pass::Forward
                    || operations.any(|each| process.signature(each).class.is_matrix()))
        };
        let mut model: Vec<i64> =
            process.calls.iter().filter(runs_model).map(|call| call.host.time.start).collect();
        // A span that holds a step is the program's loop.
        let steps = self.spans().iter().filter(|span| run.frames[span.frame].role == Role::Step);
        model.extend(steps.map(|step| step.start));
        model.sort();
        let is_plain = |span: &Span| {
            let next = model.get(model.partition_point(|&start| start < span.start));
            let in_operators = || running.duration_within(span.interval()) as f64;
            next.is_none_or(|&start| start >= span.end)
                && in_operators() <= OPERATOR_SHARE * span.duration() as f64
        };

        let mut holders: Vec<Option<Holder>> = Vec::with_capacity(self.spans().len());
        for (index, span) in self.spans().iter().enumerate() {
            let outer = self.activity.parent(index).and_then(|parent| holders[parent]);
            let outer_kind = outer.and_then(|outer| outer.whole);
            let own = |whole| Some(Holder { span: index as u32, whole });
            holders.push(match meanings[span.frame.index()] {
                Meaning::Overlay => None,
                _ if outer_kind.is_some_and(|kind| kind != HostWorkKind::Python) => outer,
                Meaning::Input => own(Some(HostWorkKind::Input)),
                Meaning::Compile => own(Some(HostWorkKind::Compile)),
                Meaning::Save => own(Some(HostWorkKind::Save)),
                Meaning::Other if outer_kind.is_none() && span.duration() >= LONG_NS => {
                    own(is_plain(span).then_some(HostWorkKind::Python))
                }
                _ => outer,
            });
        }
        holders
    }

    fn describe(&mut self, key: Key, tree: Tree, before: Vec<StrId>) -> HostWork {
        let (run, spans) = (self.lister.run, self.spans());
        let chain = tree.chain();
        let frames = chain.iter().map(|&span| spans[span].frame);
        let frames: Vec<FrameId> = frames.filter(|&frame| run.frames[frame].role != Role::Step).collect();
        let purposes = frames.iter().filter_map(|&frame| self.classes[frame].purpose);
        let purposes = purposes.filter(|purpose| !matches!(purpose, Purpose::Entry | Purpose::Harness));
        let idle = |slice: &Slice| {
            let busy = self.lister.busy.duration_within(slice.time);
            slice.duration() - busy as f64
        };
        HostWork {
            idle: tree.slices.iter().map(idle).sum(),
            kind: key.kind,
            purpose: purposes.reduce(Purpose::then),
            frames: frames.iter().map(|&frame| run.label(frame).to_owned()).collect(),
            site: chain
                .last()
                .map_or(Site::UNKNOWN, |&span| self.lister.sites.of(self.track, self.activity, span)),
            after: key.after,
            before,
            slices: tree.slices,
        }
    }
}

impl Tree {
    fn add(
        &mut self,
        slice: Slice,
        span: Option<usize>,
        holder: Option<Holder>,
        activity: &TrackActivity,
        spans: &[Span],
    ) {
        match self.slices.last_mut() {
            Some(last) if last.time.end == slice.time.start => last.time.end = slice.time.end,
            _ => self.slices.push(slice),
        }
        let Some((span, holder)) = span.zip(holder) else { return };
        if self.spans.is_empty() {
            (self.spans, self.times) = (vec![holder.span as usize], vec![0.0]);
        }
        let is_new = |span: &usize| *span != holder.span as usize && !self.path_of.contains_key(span);
        let new: Vec<usize> = activity.ancestors(span).take_while(is_new).collect();
        let known = new.last().map_or(Some(span), |&outermost| activity.parent(outermost));
        let mut path = known.and_then(|span| self.path_of.get(&span)).copied().unwrap_or(PathId::ROOT);
        for &span in new.iter().rev() {
            path = self.paths.child(path, spans[span].frame);
            self.path_of.insert(span, path);
            self.times.resize(self.paths.count(), 0.0);
            self.spans.resize(self.paths.count(), span);
        }
        self.times[path.index()] += slice.duration();
    }

    /// A span of the holder, and of each path below it that has more than half of all the time.
    fn chain(&self) -> Vec<usize> {
        let mut totals = self.times.clone();
        self.paths.accumulate(&mut totals);
        let heavy = self.spans.iter().zip(&totals).filter(|(_, total)| **total > totals[0] / 2.0);
        heavy.map(|(span, _)| *span).collect()
    }
}
