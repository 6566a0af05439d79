//! V8's CPU profiles, which `.cpuprofile` files hold whole and traces carry in chunks.

use serde::Deserialize;
use whyslow_model::{Frame, LocationId, Map, Metric, MetricId, PathId, Role, Run, Sample, Unit, Value};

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
        let paths = self.paths(run);
        let (time, count) = add_metrics(run, metric);

        self.samples.sort_by_key(|&(time, _)| time);
        let ends = self.samples.iter().skip(1).map(|&(time, _)| Some(time)).chain([self.end]);
        let mut dropped = 0;
        for (&(start, node), end) in self.samples.iter().zip(ends) {
            let Some(&path) = paths.get(&node) else {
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
        let paths = profile.paths(run);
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
            let Some(&path) = paths.get(&node) else {
                dropped = dropped.saturating_add(hits as u64);
                continue;
            };
            run.profile.values_mut(count).push(Value { path, location, amount: hits });
            let timed = period.filter(|&period| period > 0.0).map(|period| Value {
                path,
                location,
                amount: hits * period,
            });
            run.profile.values_mut(time).extend(timed);
        }
        dropped
    }

    /// The call path of each node that a root leads to.
    fn paths(&self, run: &mut Run) -> Map<i64, PathId> {
        let mut parents: Map<i64, i64> = Map::default();
        for node in &self.nodes {
            parents.extend(node.parent.map(|parent| (node.id, parent)));
            parents.extend(node.children.iter().map(|&child| (child, node.id)));
        }
        let mut children: Map<Option<i64>, Vec<&Node>> = Map::default();
        for node in &self.nodes {
            children.entry(parents.get(&node.id).copied()).or_default().push(node);
        }
        let mut paths = Map::default();
        let mut pending = vec![(None, PathId::ROOT)];
        while let Some((parent, above)) = pending.pop() {
            for node in children.remove(&parent).unwrap_or_default() {
                let path = node.call_frame.path(above, run);
                paths.insert(node.id, path);
                pending.push((Some(node.id), path));
            }
        }
        paths
    }
}

/// Adds the metrics of time and of the samples behind it.
fn add_metrics(run: &mut Run, name: &str) -> (MetricId, MetricId) {
    let time = run.add_metric(Metric::new(name, Unit::Nanoseconds));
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
