//! Stretches of time, and sets of them.

use serde::{Deserialize, Serialize};

use crate::limits;

/// The time from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Interval {
    /// The first instant.
    pub start: i64,
    /// The instant after the last.
    pub end: i64,
}

impl Interval {
    /// Every timestamp that a run can hold.
    pub const ALL: Self = Self { start: -limits::TIMESTAMP, end: limits::TIMESTAMP + 1 };

    /// Its length.
    #[inline]
    pub fn duration(self) -> i64 {
        self.end - self.start
    }

    /// Whether `time` lies in it.
    #[inline]
    pub fn contains(self, time: i64) -> bool {
        (self.start..self.end).contains(&time)
    }

    /// The shortest interval that holds both.
    #[must_use]
    #[inline]
    pub fn hull(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// The part that lies in `range`. An interval of no length counts where its instant does.
    #[inline]
    pub fn within(self, range: Self) -> Option<Self> {
        let cut = Self { start: self.start.max(range.start), end: self.end.min(range.end) };
        (cut.start < cut.end || range.contains(self.start)).then_some(cut)
    }
}

/// A set of instants, as ordered intervals that neither touch nor are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct IntervalSet(Vec<Interval>);

impl FromIterator<Interval> for IntervalSet {
    fn from_iter<I: IntoIterator<Item = Interval>>(intervals: I) -> Self {
        let given = intervals.into_iter();
        let mut intervals = Vec::with_capacity(given.size_hint().0);
        // Nested iterators run much faster this way than through `collect`.
        given.for_each(|each| intervals.push(each));
        Self::from(intervals)
    }
}

impl From<Vec<Interval>> for IntervalSet {
    fn from(mut intervals: Vec<Interval>) -> Self {
        intervals.retain(|each| each.start < each.end);
        // A stable sort merges the already ordered runs that tracks give.
        intervals.sort_by_key(|interval| interval.start);
        intervals.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        Self(intervals)
    }
}

impl IntervalSet {
    /// The intervals, in order.
    #[inline]
    pub fn intervals(&self) -> &[Interval] {
        &self.0
    }

    /// The time covered.
    pub fn duration(&self) -> i64 {
        self.0.iter().map(|interval| interval.duration()).sum()
    }

    /// The parts that lie in `range`.
    #[inline]
    pub fn within(&self, range: Interval) -> impl Iterator<Item = Interval> {
        let first = self.0.partition_point(|interval| interval.end <= range.start);
        self.0[first..].iter().map_while(move |interval| interval.within(range))
    }

    /// Its instants that are not in `other`.
    #[must_use]
    pub fn without(&self, other: &Self) -> Self {
        let mut left = Vec::new();
        for &Interval { mut start, end } in &self.0 {
            for hole in other.within(Interval { start, end }) {
                left.push(Interval { start, end: hole.start });
                start = hole.end;
            }
            left.push(Interval { start, end });
        }
        left.retain(|part| part.start < part.end);
        Self(left)
    }

    /// The time that it covers in `range`.
    pub fn duration_within(&self, range: Interval) -> i64 {
        self.within(range).map(Interval::duration).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn interval(start: i64, end: i64) -> Interval {
        Interval { start, end }
    }

    #[test]
    fn a_set_merges_what_touches_and_drops_what_is_empty() {
        let parts = [(20, 30), (0, 5), (5, 8), (12, 12), (22, 25)];
        let set: IntervalSet = parts.into_iter().map(|(start, end)| interval(start, end)).collect();
        assert_eq!(set.intervals(), [interval(0, 8), interval(20, 30)]);
        assert_eq!(set.duration(), 18);
        assert_eq!(set.within(interval(6, 21)).collect::<Vec<_>>(), [interval(6, 8), interval(20, 21)]);
        assert_eq!(set.within(interval(8, 20)).count(), 0);
        assert_eq!(set.duration_within(interval(6, 21)), 3);
        let holes = IntervalSet::from_iter([interval(-1, 2), interval(4, 5), interval(7, 30)]);
        assert_eq!(set.without(&holes).intervals(), [interval(2, 4), interval(5, 7)]);
        assert_eq!(holes.without(&set).intervals(), [interval(-1, 0), interval(8, 20)]);
    }
}
