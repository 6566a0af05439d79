//! The tables `changes` and `geomeans`.

use whyslow_model::{Cell, Metric, OrderedMap, Table, Unit};

use super::change::{Change, Comparison};
use crate::stats::hide_empty_columns;
use crate::subject::table_of_runs;

const COLUMNS: [&str; 17] = [
    "baseline",
    "name",
    "metric",
    "unit",
    "base",
    "new",
    "change_pct",
    "low_pct",
    "high_pct",
    "p",
    "p_adjusted",
    "test",
    "n_base",
    "n_new",
    "verdict",
    "more_runs",
    "note",
];

pub(crate) fn percent_cell(fraction: Option<f64>) -> Cell {
    fraction.map_or(Cell::Null, |fraction| Cell::amount(100.0 * fraction, &Unit::Percent))
}

/// The first `top` rows of each comparison, or all if `top` is 0.
pub(crate) fn changes_table(comparisons: &[Comparison], top: usize) -> Table {
    let mut table = empty_changes_table(comparisons.len(), &[]);
    for comparison in comparisons {
        let sides = sides(comparison);
        table.push_top(comparison.changes.iter().map(|change| change_row(&sides, change)), top);
    }
    hide_empty_columns(&mut table);
    table
}

/// A table for [`change_row`]s, each followed by cells for the columns `more`.
pub(crate) fn empty_changes_table(comparisons: usize, more: &[&str]) -> Table {
    table_of_runs("changes", comparisons, &[&COLUMNS[..], more].concat())
        .machine_only(&["baseline", "unit", "p_adjusted", "test"])
        .titled("Changes, the most pressing first; low and high bound a 95% interval")
}

/// The cells that every row of a comparison starts with.
pub(crate) fn sides(comparison: &Comparison) -> [Cell; 2] {
    [comparison.new.as_str().into(), comparison.base.as_str().into()]
}

pub(crate) fn change_row(sides: &[Cell; 2], change: &Change) -> Vec<Cell> {
    let Metric { name: metric, unit, .. } = &change.metric;
    let amount = |value: Option<f64>| value.map_or(Cell::Null, |value| Cell::amount(value, unit));
    vec![
        sides[0].clone(),
        sides[1].clone(),
        change.name.as_str().into(),
        metric.as_str().into(),
        unit.name().into(),
        amount(change.base),
        amount(change.new),
        percent_cell(change.relative()),
        percent_cell(change.interval.map(|(low, _)| low)),
        percent_cell(change.interval.map(|(_, high)| high)),
        change.p.into(),
        change.p_adjusted.into(),
        change.test.into(),
        change.n_base.into(),
        change.n_new.into(),
        change.verdict.name().into(),
        change.more_runs.into(),
        change.note.as_deref().into(),
    ]
}

/// The geometric mean of one metric's ratios.
#[derive(Debug)]
pub(crate) struct Geomean<'a> {
    pub metric: &'a Metric,
    /// As a relative change.
    pub change: f64,
    /// The rows that are above zero on both sides, and so enter it.
    pub rows: usize,
    /// The metric's other rows.
    pub left_out: usize,
}

/// One for each metric that has a row above zero on both sides, the main metric first.
pub(crate) fn geomeans(comparison: &Comparison) -> Vec<Geomean<'_>> {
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
    means.sort_by_cached_key(|mean| comparison.metrics.iter().position(|name| *name == mean.metric.name));
    means
}

pub(crate) fn geomeans_table(comparisons: &[Comparison]) -> Table {
    let columns = ["baseline", "metric", "unit", "change_pct", "rows", "left_out"];
    let means: Vec<_> = comparisons.iter().map(geomeans).collect();
    // One name may stand for several units, as a throughput of bytes and one of elements do.
    let shares_name = means
        .iter()
        .flat_map(|means| means.windows(2))
        .any(|pair| pair[0].metric.name == pair[1].metric.name);
    let hidden: &[&str] = if shares_name { &["baseline"] } else { &["baseline", "unit"] };
    let mut table = table_of_runs("geomeans", comparisons.len(), &columns).machine_only(hidden);
    for (comparison, means) in comparisons.iter().zip(means) {
        for Geomean { metric, change, rows, left_out } in means {
            let [name, unit] = [&metric.name, metric.unit.name()].map(Cell::from);
            let figures = [name, unit, percent_cell(Some(change)), rows.into(), left_out.into()];
            table.push([&sides(comparison)[..], &figures].concat());
            // The mean of one row only repeats it.
            if rows > 1 {
                table.title =
                    Some("Geometric means, over the rows that are above zero on both sides".to_owned());
            }
        }
    }
    table
}
