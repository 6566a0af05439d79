//! Counts and times by name, which add up over devices and files.

use serde::{Deserialize, Serialize};
use whyslow_model::{OrderBy, OrderedMap};

/// What is summed for one name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sum {
    pub count: f64,
    pub time: f64,
    /// With what is nested inside it, where that has a meaning.
    pub inclusive: f64,
    /// The bytes that were moved, and the time of the work whose size is known.
    pub sized: Option<(f64, f64)>,
}

impl Sum {
    #[inline]
    pub fn one(time: f64) -> Self {
        Self { count: 1.0, time, ..Self::default() }
    }

    #[inline]
    pub fn add(&mut self, other: &Self) {
        self.count += other.count;
        self.time += other.time;
        self.inclusive += other.inclusive;
        if let Some((bytes, time)) = other.sized {
            let (all_bytes, all_time) = self.sized.unwrap_or_default();
            self.sized = Some((all_bytes + bytes, all_time + time));
        }
    }
}

/// Sums by a name and a detail, which is mostly empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally(OrderedMap<(String, String), Sum>);

/// A [`Tally`] in the making, keyed by one file's strings.
pub(super) type Draft<'a> = OrderedMap<(&'a str, &'a str), Sum>;

impl Tally {
    pub(super) fn named(draft: Draft<'_>) -> Self {
        Self(
            draft
                .into_iter()
                .map(|((name, detail), sum)| ((name.to_owned(), detail.to_owned()), sum))
                .collect(),
        )
    }

    pub fn add_one(&mut self, name: &str, detail: &str, sum: &Sum) {
        self.0.entry((name.to_owned(), detail.to_owned())).or_default().add(sum);
    }

    pub fn add(&mut self, other: &Self) {
        other.0.iter().for_each(|((name, detail), sum)| self.add_one(name, detail, sum));
    }

    pub fn time(&self) -> f64 {
        self.0.values().map(|sum| sum.time).sum()
    }

    pub fn time_of(&self, name: &str, detail: &str) -> f64 {
        self.0.get(&(name.to_owned(), detail.to_owned())).map_or(0.0, |sum| sum.time)
    }

    /// (name, detail, sum), largest `measure` first, with ties in order of name.
    pub fn ranked_by(&self, measure: impl Fn(&Sum) -> f64) -> Vec<(&str, &str, &Sum)> {
        let mut rows: Vec<_> =
            self.0.iter().map(|((name, detail), sum)| (name.as_str(), detail.as_str(), sum)).collect();
        rows.order_by(|left, right| {
            measure(right.2).total_cmp(&measure(left.2)).then((left.0, left.1).cmp(&(right.0, right.1)))
        });
        rows
    }

    pub fn ranked(&self) -> Vec<(&str, &str, &Sum)> {
        self.ranked_by(|sum| sum.time)
    }
}
