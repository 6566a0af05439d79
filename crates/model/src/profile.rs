//! Values by call path and location.

use serde::{Deserialize, Serialize};

use crate::{Distinct, FrameId, LocationId, Map, MetricId};

crate::id! {
    /// A call path in [`Paths`]. The default is the root.
    PathId
}

impl PathId {
    /// The empty path, above all outermost frames.
    pub const ROOT: Self = Self(0);
}

/// A tree of call paths. A parent's id is below its children's, so one loop sums a tree of any depth.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Paths(Distinct<(PathId, FrameId)>);

impl Paths {
    /// The path that extends `parent` by `frame`, which is added if new.
    pub fn child(&mut self, parent: PathId, frame: FrameId) -> PathId {
        PathId::new(self.0.intern((parent, frame)) + 1)
    }

    /// The parent and last frame of `path`. The root has neither.
    pub fn split(&self, path: PathId) -> Option<(PathId, FrameId)> {
        Some(self.0[path.index().checked_sub(1)?])
    }

    /// The number of paths, the root included.
    pub fn count(&self) -> usize {
        self.0.len() + 1
    }

    /// Every path but the root as (path, parent, frame), parents first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (PathId, PathId, FrameId)> {
        self.0.iter().enumerate().map(|(index, &(parent, frame))| (PathId::new(index + 1), parent, frame))
    }

    /// Turns self values, indexed by path, into inclusive ones.
    pub fn accumulate(&self, values: &mut [f64]) {
        for (path, parent, _) in self.iter().rev() {
            values[parent.index()] += values[path.index()];
        }
    }
}

/// For each frame, the parent and path that it last had. In a loop it has them again, which saves a search.
#[derive(Debug)]
pub struct RecentPaths(Vec<Option<(PathId, PathId)>>);

impl RecentPaths {
    /// For a run with so many frames.
    pub fn new(frames: usize) -> Self {
        Self(vec![None; frames])
    }

    /// The path of `frame` below `parent`, from `find` unless it is the one that the frame last had.
    #[inline]
    pub fn child(&mut self, parent: PathId, frame: FrameId, find: impl FnOnce() -> PathId) -> PathId {
        match &mut self.0[frame.index()] {
            Some((known, path)) if *known == parent => *path,
            recent => recent.insert((parent, find())).1,
        }
    }
}

/// A self value: what was spent in a path itself, and not in the paths below it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Value {
    /// The call path.
    pub path: PathId,
    /// Where it was spent.
    pub location: LocationId,
    /// How much, in the metric's unit.
    pub amount: f64,
}

/// How a metric varies over locations, from a source that holds statistics in place of each location's
/// values. The profile's values are then the sums, at one location.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Variation {
    /// The number of locations that were summed, if stated.
    pub locations: Option<usize>,
    /// The standard deviation of each path's inclusive value, divided by its mean. An absent path's is unknown.
    pub by_path: Map<PathId, f64>,
}

/// A call tree with sparse self values. An absent value is zero, and repeated ones add up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Profile {
    /// The tree.
    pub paths: Paths,
    /// Only for metrics whose values are sums over all locations.
    pub variations: Map<MetricId, Variation>,
    values: Vec<Vec<Value>>,
}

impl Profile {
    /// The values of `metric`.
    pub fn values(&self, metric: MetricId) -> &[Value] {
        self.values.get(metric.index()).map_or(&[], Vec::as_slice)
    }

    /// The values of `metric`, to add to.
    pub fn values_mut(&mut self, metric: MetricId) -> &mut Vec<Value> {
        if self.values.len() <= metric.index() {
            self.values.resize_with(metric.index() + 1, Vec::new);
        }
        &mut self.values[metric.index()]
    }

    /// The metrics that have values.
    pub fn metrics(&self) -> impl Iterator<Item = MetricId> {
        (0..self.values.len()).filter(|&index| !self.values[index].is_empty()).map(MetricId::new)
    }
}
