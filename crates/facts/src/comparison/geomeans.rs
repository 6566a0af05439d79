//! What the rows of a comparison come to on average.

use whyslow_model::{Metric, OrderBy, OrderedMap, Unit};

use super::change::{Change, Comparison};

/// The geometric mean of one metric's ratios.
#[derive(Debug)]
pub struct Geomean<'a> {
    pub metric: &'a Metric,
    /// As a relative change.
    pub change: f64,
    /// The rows that are above zero on both sides, and so enter it.
    pub rows: usize,
    /// The metric's other rows.
    pub left_out: usize,
}

/// One for each metric that has a row above zero on both sides, the main metric first.
pub fn geomeans(comparison: &Comparison) -> Vec<Geomean<'_>> {
    let mut sums: OrderedMap<(&str, &Unit), Geomean<'_>> = OrderedMap::default();
    for Change { metric, base, new, .. } in &comparison.changes {
        let empty = Geomean { metric, change: 0.0, rows: 0, left_out: 0 };
        let sum = sums.entry((&metric.name, &metric.unit)).or_insert(empty);
        match base.zip(*new).filter(|&(base, new)| base > 0.0 && new > 0.0) {
            Some((base, new)) => (sum.change, sum.rows) = (sum.change + new.ln() - base.ln(), sum.rows + 1),
            None => sum.left_out += 1,
        }
    }
    let sums = sums.into_values().filter(|sum| sum.rows > 0);
    let mut means: Vec<_> =
        sums.map(|sum| Geomean { change: (sum.change / sum.rows as f64).exp_m1(), ..sum }).collect();
    means.order_by_cached_key(|mean| comparison.metrics.iter().position(|name| *name == mean.metric.name));
    means
}
