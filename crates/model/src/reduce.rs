//! Richer data reduced to poorer: spans or samples to a call tree.

use std::borrow::Cow;

use crate::{
    Error, Interval, Metric, MetricId, Nested, PathId, Paths, RecentPaths, Result, Run, Sample, Span, Track,
    Value, Visitor,
};

/// One metric of a run by call path, whether the run holds spans, samples or a profile.
#[derive(Debug)]
pub struct CallTree<'a> {
    /// The tree. Its frames are those of the run.
    pub paths: Cow<'a, Paths>,
    /// The self values.
    pub values: Cow<'a, [Value]>,
    /// The spans, calls or samples behind the values, if the source counts them.
    pub counts: Option<Cow<'a, [Value]>>,
}

/// The call paths of spans, with the sums of the track that is being walked.
struct SpanTree {
    paths: Paths,
    recent: RecentPaths,
    /// By path: self time and spans.
    sums: Vec<(i64, u64)>,
    entered: Vec<PathId>,
}

impl Visitor for SpanTree {
    type Open = PathId;

    #[inline]
    fn enter(&mut self, _: usize, span: &Span, parent: Option<PathId>) -> PathId {
        let parent = parent.unwrap_or(PathId::ROOT);
        let path = self.recent.child(parent, span.frame, || {
            let path = self.paths.child(parent, span.frame);
            self.sums.resize(self.paths.count(), (0, 0));
            path
        });
        let (_, count) = &mut self.sums[path.index()];
        if *count == 0 {
            self.entered.push(path);
        }
        *count += 1;
        path
    }

    #[inline]
    fn own(&mut self, path: PathId, time: Interval) {
        self.sums[path.index()].0 += time.duration();
    }
}

impl Run {
    /// The metrics that have a call tree, the default first. The time of spans has no id.
    pub fn tree_metrics(&self) -> Vec<(Option<MetricId>, Metric)> {
        let time = Metric::new("time", self.info.clock.unit());
        let spans = (!self.timeline.tracks.is_empty()).then_some((None, time));
        let profiled = self.profile.metrics().map(|id| (Some(id), self.metrics[id.index()].clone()));
        spans.into_iter().chain(profiled).collect()
    }

    /// The tree metric called `name`, in any letter case, or else the only one that starts so.
    /// Without a name, the default.
    pub fn tree_metric(&self, name: Option<&str>) -> Option<(Option<MetricId>, Metric)> {
        let mut metrics = self.tree_metrics();
        let Some(name) = name.map(str::to_lowercase) else { return metrics.into_iter().next() };
        if let Some(exact) = metrics.iter().position(|(_, metric)| metric.name.to_lowercase() == name) {
            return Some(metrics.swap_remove(exact));
        }
        metrics.retain(|(_, metric)| metric.name.to_lowercase().starts_with(&name));
        metrics.pop().filter(|_| metrics.is_empty())
    }

    /// The spans of `track` that are not overlays, cut to `range` and nested.
    pub fn nest(&self, track: &Track, range: Interval) -> Vec<Nested> {
        track.nest(range, |span| !self.frames[span.frame].role.is_overlay())
    }

    /// The call tree of a metric from [`Self::tree_metrics`], within `range` if there is one.
    pub fn call_tree(&self, metric: Option<MetricId>, range: Option<Interval>) -> Result<CallTree<'_>> {
        match (metric, range) {
            (None, range) => Ok(self.tree_of_spans(range.unwrap_or(Interval::ALL))),
            (Some(metric), Some(range)) => self.tree_of_samples(metric, range),
            (Some(metric), None) => {
                let counts = self.metrics[metric.index()].counted_by;
                Ok(CallTree {
                    paths: Cow::Borrowed(&self.profile.paths),
                    values: self.profile.values(metric).into(),
                    counts: counts.map(|counts| self.profile.values(counts).into()),
                })
            }
        }
    }

    fn tree_of_spans(&self, range: Interval) -> CallTree<'_> {
        let counts: Vec<bool> = self.frames.iter().map(|frame| !frame.role.is_overlay()).collect();
        let (paths, sums, entered) = Default::default();
        let mut tree = SpanTree { paths, recent: RecentPaths::new(counts.len()), sums, entered };
        let (mut values, mut calls) = (Vec::new(), Vec::new());
        for track in &self.timeline.tracks {
            track.walk(range, |span| counts[span.frame.index()], &mut tree);
            for path in tree.entered.drain(..) {
                let (time, count) = std::mem::take(&mut tree.sums[path.index()]);
                values.push(Value { path, location: track.location, amount: time as f64 });
                calls.push(Value { path, location: track.location, amount: count as f64 });
            }
        }
        CallTree { paths: Cow::Owned(tree.paths), values: values.into(), counts: Some(calls.into()) }
    }

    fn tree_of_samples(&self, metric: MetricId, range: Interval) -> Result<CallTree<'_>> {
        let mut samples = self.timeline.samples.iter().filter(|sample| sample.metric == metric).peekable();
        if samples.peek().is_none() {
            let name = &self.metrics[metric.index()].name;
            return Err(Error::missing_data(format!("--range needs timestamps, and {name} has none here")));
        }
        let has_stretches = self.metrics[metric.index()].has_stretches;
        let within = |&Sample { time, value, .. }: &Sample| {
            if !has_stretches {
                return range.contains(time).then_some(value);
            }
            let stretch = Interval { start: time, end: time.saturating_add(value.amount as i64) };
            Some(Value { amount: stretch.within(range)?.duration() as f64, ..value })
        };
        let values: Vec<Value> = samples.filter_map(within).collect();
        let counts = values.iter().map(|&value| Value { amount: 1.0, ..value }).collect();
        Ok(CallTree {
            paths: Cow::Borrowed(&self.profile.paths),
            values: values.into(),
            counts: Some(counts),
        })
    }
}
