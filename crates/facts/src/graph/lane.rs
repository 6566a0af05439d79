//! What one thread or stream ran, as call paths that follow one another without a gap.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use whyslow_model::{Interval, PathId, partition_near};

#[derive(Debug, Serialize, Deserialize)]
pub struct Lane {
    pub location: String,
    pub is_stream: bool,
    /// The time in which a change has effect.
    pub active: Interval,
    /// Each piece lasts until the next starts. The first starts before all time.
    starts: Vec<i64>,
    /// The root stands for time outside any span.
    paths: Vec<PathId>,
}

impl Lane {
    /// An empty lane, with room for so many pieces.
    pub(super) fn new(location: String, is_stream: bool, active: Interval, pieces: usize) -> Self {
        let (starts, paths) = (Vec::with_capacity(pieces + 1), Vec::with_capacity(pieces + 1));
        let mut lane = Self { location, is_stream, active, starts, paths };
        lane.push(i64::MIN, PathId::ROOT);
        lane
    }

    /// From `start` on, it runs `path`.
    #[inline]
    pub(super) fn push(&mut self, start: i64, path: PathId) {
        if self.paths.last() != Some(&path) {
            self.starts.push(start);
            self.paths.push(path);
        }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.starts.shrink_to_fit();
        self.paths.shrink_to_fit();
    }

    pub(super) fn renumber(&mut self, paths: &[PathId]) {
        self.paths.iter_mut().for_each(|path| *path = paths[path.index()]);
    }

    pub fn piece_count(&self) -> usize {
        self.starts.len()
    }

    fn position(&self, time: i64) -> usize {
        self.starts.partition_point(|&start| start <= time) - 1
    }

    pub fn path_at(&self, time: i64) -> PathId {
        self.paths[self.position(time)]
    }

    /// The path of the piece after the one that `time` lies in.
    pub(super) fn path_after(&self, time: i64) -> PathId {
        self.paths.get(self.position(time) + 1).copied().unwrap_or(PathId::ROOT)
    }

    /// The parts of the pieces that lie in `window`.
    pub fn pieces(
        &self,
        window: Interval,
    ) -> impl DoubleEndedIterator<Item = (Interval, PathId)> + ExactSizeIterator {
        self.cut(self.positions(window, self.position(window.start)), window)
    }

    /// The positions of the pieces that reach into `window`. They are sought near `hint`.
    #[inline]
    pub(crate) fn positions(&self, window: Interval, hint: usize) -> Range<usize> {
        let first = partition_near(&self.starts, hint, |&start| start <= window.start) - 1;
        match window.start < window.end {
            true => first..partition_near(&self.starts, first, |&start| start < window.end),
            false => first..first,
        }
    }

    /// The parts of the pieces at `positions` that lie in `window`.
    #[inline]
    pub(crate) fn cut(
        &self,
        positions: Range<usize>,
        window: Interval,
    ) -> impl DoubleEndedIterator<Item = (Interval, PathId)> + ExactSizeIterator {
        positions.map(move |piece| {
            let end = self.starts.get(piece + 1).map_or(window.end, |&next| next.min(window.end));
            (Interval { start: self.starts[piece].max(window.start), end }, self.paths[piece])
        })
    }
}
