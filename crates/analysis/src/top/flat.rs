//! Self and total by name, from spans or from a call tree.

use serde::{Deserialize, Serialize};
use whyslow_model::{Interval, Metric, MetricId, OrderedMap, Result, Role, Run, StrId};

use super::{Group, Measured, Parts};

/// The figures of one row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Totals {
    /// Spans, calls or samples, if the source counts them.
    pub count: Option<f64>,
    pub own: f64,
    pub total: f64,
    /// That of the row's first frame.
    pub role: Role,
}

impl Totals {
    pub(super) fn add(&mut self, other: Self) {
        self.count = self.count.zip(other.count).map(|(left, right)| left + right);
        self.own += other.own;
        self.total += other.total;
    }
}

/// One metric of one run, by name.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Flat {
    pub metric: Metric,
    pub rows: OrderedMap<String, Totals>,
}

/// What to add up.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub by: &'a Group,
    pub range: Option<Interval>,
    /// Whether a span inside another of its row adds to the row's total, as in a plain sum.
    pub repeat_recursion: bool,
}

impl Flat {
    pub fn new(run: &Run, (id, metric): (Option<MetricId>, Metric), query: Query<'_>) -> Result<Self> {
        let measured = Measured::new(run, (id, metric), query.range)?;
        let rows = measured.rows(run, query, &Parts::default())?;
        let mut flat = Self { metric: measured.metric, rows: OrderedMap::default() };
        flat.add(rows.into_iter().map(|row| (query.by.row_name(run, row.key), row.totals)));
        Ok(flat)
    }

    /// The operations that belong to no thread. They overlap, so they have a total but no self time.
    pub fn of_async(run: &Run, range: Interval) -> Self {
        let mut by_label: OrderedMap<StrId, Totals> = OrderedMap::default();
        for span in run.timeline.async_spans.iter().map(|operation| operation.span) {
            if let Some(part) = span.interval().within(range) {
                let one = Totals { count: Some(1.0), total: part.duration() as f64, ..Totals::default() };
                by_label.entry(run.frames[span.frame].label).and_modify(|sum| sum.add(one)).or_insert(one);
            }
        }
        let rows =
            by_label.into_iter().map(|(label, totals)| (run.strings[label].to_owned(), totals)).collect();
        Self { metric: Metric::new("time", run.info.clock.unit()), rows }
    }

    pub fn merge(&mut self, other: Self) {
        self.add(other.rows);
    }

    /// The sum of all self values.
    pub fn whole(&self) -> f64 {
        self.rows.values().map(|totals| totals.own).sum()
    }

    /// The rows, largest `measure` first, with ties in order of name.
    pub fn ranked(&self, measure: impl Fn(&Totals) -> f64) -> Vec<(&str, Totals)> {
        let mut rows: Vec<_> = self.rows.iter().map(|(name, &totals)| (name.as_str(), totals)).collect();
        rows.sort_by(|left, right| measure(&right.1).total_cmp(&measure(&left.1)).then(left.0.cmp(right.0)));
        rows
    }

    fn add(&mut self, rows: impl IntoIterator<Item = (String, Totals)>) {
        for (name, totals) in rows {
            self.rows.entry(name).and_modify(|sum| sum.add(totals)).or_insert(totals);
        }
    }
}
