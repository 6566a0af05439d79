//! V8's CPU profiles, which `.cpuprofile` files hold whole and traces carry in chunks.

use serde::Deserialize;
use whyslow_model::{
    Frame, LocationId, Map, Measure, Metric, MetricId, OrderBy, PathId, Role, Run, Sample, Unit, Value,
};

/// A node of V8's call tree. Files give either `parent` or `children`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Node {
    id: i64,
    call_frame: CallFrame,
    parent: Option<i64>,
    #[serde(default)]
    children: Vec<i64>,
    /// Less reliable than the list of samples, where there is one.
    hit_count: Option<f64>,
    /// How its own samples divide among its lines.
    #[serde(default)]
    position_ticks: Vec<LineTicks>,
}

#[derive(Debug, Deserialize)]
struct LineTicks {
    line: i64,
    ticks: i64,
}

/// Where the samples of a node go.
struct Target {
    path: PathId,
    /// Each line's path, with the ticks up to and including its own.
    lines: Vec<(PathId, u64)>,
    samples: u64,
    placed: u64,
}

impl Target {
    fn new(node: &Node, path: PathId, run: &mut Run) -> Self {
        let mut target = Self { path, lines: Vec::new(), samples: 0, placed: 0 };
        let (Some((_, function)), false) = (run.profile.paths.split(path), node.call_frame.url.is_empty())
        else {
            return target;
        };
        let mut sum = 0;
        for &LineTicks { line, ticks } in &node.position_ticks {
            if let (Ok(line @ 1..), Ok(ticks @ 1..)) = (u32::try_from(line), u32::try_from(ticks)) {
                let frame = run.line_frame(function, run.frames[function].file, line);
                sum += u64::from(ticks);
                target.lines.push((run.profile.paths.child(path, frame), sum));
            }
        }
        target
    }

    /// The path of its next sample. V8 does not say which sample hit which line, so each line takes its
    /// share of them, spread over the whole time.
    fn next_path(&mut self) -> PathId {
        // A prime above any number of samples: its multiples meet each remainder once.
        const STRIDE: u128 = 2_654_435_761;
        let Some(&(_, ticks)) = self.lines.last() else { return self.path };
        let samples = u128::from(self.samples);
        let tick = u128::from(self.placed) * STRIDE % samples * u128::from(ticks) / samples;
        self.placed += 1;
        self.lines[self.lines.partition_point(|&(_, end)| u128::from(end) <= tick)].0
    }

    /// Its paths, each with its part of `hits`.
    fn shares(&self, hits: f64) -> Vec<(PathId, f64)> {
        let Some(&(_, ticks)) = self.lines.last() else { return vec![(self.path, hits)] };
        let starts = [0].into_iter().chain(self.lines.iter().map(|&(_, end)| end));
        let share =
            |(&(path, end), start): (&(PathId, u64), u64)| (path, hits * (end - start) as f64 / ticks as f64);
        self.lines.iter().zip(starts).map(share).collect()
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct CallFrame {
    function_name: String,
    url: String,
    /// From 0, or -1 if unknown.
    line_number: Option<i64>,
}

/// The samples of one thread.
#[derive(Debug, Default)]
pub(crate) struct V8Profile {
    pub nodes: Vec<Node>,
    /// (time in nanoseconds, node id), in any order.
    pub samples: Vec<(i64, i64)>,
    /// When the last sample ends, if stated.
    pub end: Option<i64>,
}

impl V8Profile {
    /// Adds the samples to `run` as `metric`. Each lasts until the next.
    /// Returns how many were dropped because their node is missing or no root leads to it.
    pub fn add_to(mut self, run: &mut Run, location: LocationId, metric: &str) -> u64 {
        let mut targets = self.targets(run);
        for (_, node) in &self.samples {
            targets.entry(*node).and_modify(|target| target.samples += 1);
        }
        let (time, count) = add_metrics(run, metric);

        self.samples.order_by_key(|&(time, _)| time);
        let ends = self.samples.iter().skip(1).map(|&(time, _)| Some(time)).chain([self.end]);
        let mut dropped = 0;
        for (&(start, node), end) in self.samples.iter().zip(ends) {
            let Some(path) = targets.get_mut(&node).map(Target::next_path) else {
                dropped += 1;
                continue;
            };
            let duration = end.map_or(0, |end| end.saturating_sub(start).max(0));
            for (metric, amount) in [(time, duration as f64), (count, 1.0)] {
                let value = Value { path, location, amount };
                run.profile.values_mut(metric).push(value);
                run.timeline.samples.push(Sample { time: start, metric, value });
            }
        }
        dropped
    }

    /// Adds a profile that only counts the samples of each node. They share `duration` equally.
    /// Returns how many were dropped because no root leads to their node.
    pub fn add_hits(nodes: Vec<Node>, run: &mut Run, location: LocationId, duration: Option<f64>) -> u64 {
        let profile = Self { nodes, ..Self::default() };
        let targets = profile.targets(run);
        let (time, count) = add_metrics(run, "time");
        let hit = || {
            profile
                .nodes
                .iter()
                .filter_map(|node| Some((node.id, node.hit_count.filter(|&hits| hits > 0.0)?)))
        };
        let period = duration.map(|duration| duration / hit().map(|(_, hits)| hits).sum::<f64>());
        let mut dropped = 0_u64;
        for (node, hits) in hit() {
            let Some(target) = targets.get(&node) else {
                dropped = dropped.saturating_add(hits as u64);
                continue;
            };
            for (path, hits) in target.shares(hits) {
                run.profile.values_mut(count).push(Value { path, location, amount: hits });
                if let Some(period) = period.filter(|&period| period > 0.0) {
                    run.profile.values_mut(time).push(Value { path, location, amount: hits * period });
                }
            }
        }
        dropped
    }

    /// The target of each node that a root leads to.
    fn targets(&self, run: &mut Run) -> Map<i64, Target> {
        let mut parents: Map<i64, i64> = Map::default();
        for node in &self.nodes {
            parents.extend(node.parent.map(|parent| (node.id, parent)));
            parents.extend(node.children.iter().map(|&child| (child, node.id)));
        }
        let mut children: Map<Option<i64>, Vec<&Node>> = Map::default();
        for node in &self.nodes {
            children.entry(parents.get(&node.id).copied()).or_default().push(node);
        }
        let mut targets = Map::default();
        let mut pending = vec![(None, PathId::ROOT)];
        while let Some((parent, above)) = pending.pop() {
            for node in children.remove(&parent).unwrap_or_default() {
                let path = node.call_frame.path(above, run);
                targets.insert(node.id, Target::new(node, path, run));
                pending.push((Some(node.id), path));
            }
        }
        targets
    }
}

/// Adds the metrics of time and of the samples behind it.
fn add_metrics(run: &mut Run, name: &str) -> (MetricId, MetricId) {
    let time = run.add_metric(Metric::new(name, Unit::Nanoseconds).measuring(Measure::Cpu));
    let count = run.add_metric(Metric::new(format!("{name}_samples"), Unit::Count));
    run.metrics[time.index()].counted_by = Some(count);
    (time, count)
}

impl CallFrame {
    /// The path of a call to it from `above`. V8's root is no call.
    pub fn path(&self, above: PathId, run: &mut Run) -> PathId {
        if self.function_name == "(root)" {
            return above;
        }
        let frame = self.frame(run);
        run.profile.paths.child(above, run.frames.intern(frame))
    }

    fn frame(&self, run: &mut Run) -> Frame {
        let line = self.line_number.and_then(|line| u32::try_from(line).ok()?.checked_add(1)).unwrap_or(0);
        // Without their place, all anonymous functions of a program would count as one.
        let name = match (self.function_name.as_str(), self.url.rsplit('/').next()) {
            ("", Some("") | None) => "(anonymous)".to_owned(),
            ("", Some(file)) if line == 0 => format!("(anonymous) {file}"),
            ("", Some(file)) => format!("(anonymous) {file}:{line}"),
            (name, _) => name.to_owned(),
        };
        Frame {
            file: run.strings.intern(&self.url),
            line,
            role: if name == "(idle)" { Role::Wait } else { Role::Work },
            ..Frame::named(run.strings.intern(&name))
        }
    }
}
