//! Parents and self times, from times alone.
//!
//! Each instant belongs to the last span, in track order, that covers it. A span that starts inside
//! another and ends after it is therefore its sibling, and owns the time they share.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Interval, Span, Track};

const NO_PARENT: u32 = u32::MAX;

/// A span's place among the others of its track.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nested {
    index: u32,
    parent: u32,
    /// The time that it owns.
    pub self_time: i64,
}

impl Nested {
    /// Its index into [`Track::spans`].
    #[inline]
    pub fn index(&self) -> usize {
        self.index as usize
    }

    /// The position, in the same list, of the innermost span that holds it whole.
    #[inline]
    pub fn parent(&self) -> Option<usize> {
        (self.parent != NO_PARENT).then_some(self.parent as usize)
    }
}

/// What [`Track::walk`] tells of the spans of a track.
pub trait Visitor {
    /// What is remembered of a span while it is open.
    type Open: Copy;

    /// The span at `index` begins. `parent` is the innermost one that holds it whole.
    fn enter(&mut self, index: usize, span: &Span, parent: Option<Self::Open>) -> Self::Open;

    /// `owner` is the innermost span during `time`. These calls come in order of time.
    fn own(&mut self, owner: Self::Open, time: Interval);
}

impl Visitor for Vec<Nested> {
    type Open = u32;

    #[inline]
    fn enter(&mut self, index: usize, _: &Span, parent: Option<u32>) -> u32 {
        self.push(Nested { index: index as u32, parent: parent.unwrap_or(NO_PARENT), self_time: 0 });
        self.len() as u32 - 1
    }

    #[inline]
    fn own(&mut self, owner: u32, time: Interval) {
        self[owner as usize].self_time += time.duration();
    }
}

impl Track {
    /// Nests the spans that pass `keep` and lie in `range`, counting only their time in `range`.
    pub fn nest(&self, range: Interval, keep: impl Fn(&Span) -> bool) -> Vec<Nested> {
        let mut nested = Vec::with_capacity(self.starting_before(range.end).len());
        self.walk(range, keep, &mut nested);
        nested
    }

    /// Tells `visitor` what [`Self::nest`] finds, and keeps nothing but the open spans.
    #[inline]
    pub fn walk<V: Visitor>(&self, range: Interval, keep: impl Fn(&Span) -> bool, visitor: &mut V) {
        // Each with its end, innermost last.
        let mut open: Vec<(V::Open, i64)> = Vec::new();
        let mut now = range.start;
        let mut advance = |visitor: &mut V, owner: Option<V::Open>, end: i64| {
            if now < end {
                if let Some(owner) = owner {
                    visitor.own(owner, Interval { start: now, end });
                }
                now = end;
            }
        };
        for (index, span) in self.starting_before(range.end).iter().enumerate() {
            if span.start < range.start && span.end.min(range.end) <= range.start || !keep(span) {
                continue;
            }
            while let Some((owner, end)) = open.pop_if(|&mut (_, end)| end <= span.start || end < span.end) {
                advance(visitor, Some(owner), end.min(span.start));
            }
            let parent = open.last().map(|&(owner, _)| owner);
            advance(visitor, parent, span.start);
            open.push((visitor.enter(index, span, parent), span.end));
        }
        for (owner, end) in open.into_iter().rev() {
            advance(visitor, Some(owner), end.min(range.end));
        }
    }

    /// The spans that start before `time`.
    pub fn starting_before(&self, time: i64) -> &[Span] {
        &self.spans[..self.spans.partition_point(|span| span.start < time)]
    }

    /// The number of spans that start inside an earlier one and end after it, among those that pass `keep`.
    pub fn partial_overlaps(&self, keep: impl Fn(&Span) -> bool) -> u64 {
        // The ends of the open spans that nest, innermost last, and of those that a later one crossed.
        let (mut nested, mut crossed) = (Vec::new(), BinaryHeap::new());
        let mut count = 0;
        for span in self.spans.iter().filter(|span| keep(span)) {
            while let Some(end) = nested.pop_if(|&mut end| end <= span.start || end < span.end) {
                if end > span.start {
                    crossed.push(Reverse(end));
                }
            }
            while crossed.peek().is_some_and(|earliest| earliest.0 <= span.start) {
                crossed.pop();
            }
            count += u64::from(crossed.peek().is_some_and(|earliest| earliest.0 < span.end));
            nested.push(span.end);
        }
        count
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{FrameId, LocationId, TagId, TrackBuilder};

    fn track(times: impl IntoIterator<Item = (i64, i64)>) -> Track {
        let mut builder = TrackBuilder::default();
        for (start, end) in times {
            builder.push(Span { start, end, frame: FrameId::default(), tag: TagId::NONE });
        }
        Track { location: LocationId::default(), spans: builder.finish(None).0 }
    }

    #[test]
    fn an_empty_span_is_a_child_at_a_start_and_a_sibling_at_an_end() {
        let nested = track([(0, 0), (0, 10), (10, 10)]).nest(Interval::ALL, |_| true);
        assert_eq!(nested.iter().map(Nested::parent).collect::<Vec<_>>(), [None, Some(0), None]);
    }

    #[test]
    fn self_times_and_overlaps_match_a_count_by_instant() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let starts: Vec<i64> = (0..random.usize(1..9)).map(|_| random.i64(0..30)).collect();
            let track = track(starts.into_iter().map(|start| (start, start + random.i64(0..15))));
            let spans = &track.spans;
            let range = Interval { start: random.i64(-5..20), end: random.i64(20..50) };

            let mut expected = vec![0; spans.len()];
            for time in range.start..range.end {
                if let Some(owner) = spans.iter().rposition(|span| span.interval().contains(time)) {
                    expected[owner] += 1;
                }
            }
            let mut actual = vec![0; spans.len()];
            for span in track.nest(range, |_| true) {
                actual[span.index()] = span.self_time;
            }
            assert_eq!(actual, expected, "{spans:?} in {range:?}");

            let crosses = |later: usize| {
                spans[..later]
                    .iter()
                    .any(|first| spans[later].start < first.end && first.end < spans[later].end)
            };
            let overlaps = (0..spans.len()).filter(|&later| crosses(later)).count();
            assert_eq!(track.partial_overlaps(|_| true), overlaps as u64);
        }
    }
}
