//! A flat profile with each row's spread and source, and the table that shows it.

use serde::{Deserialize, Serialize};
use whyslow_model::{Cell, Error, OrderedMap, Result, Run, StrId, Table};

use super::runtime::is_runtime;
use super::spread::{SPREAD_COLUMNS, Spread};
use super::{Flat, Group, Measured, Parts, Query, StackFilter, Totals};
use crate::subject::table_of_runs;

const TOTAL_SPREAD_COLUMNS: [&str; 5] = ["total_min", "total_mean", "total_max", "total_cv", "total_max_at"];
const SOURCE_COLUMNS: [&str; 3] = ["file", "line", "module"];

/// What is known of a row besides its [`Totals`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Detail {
    pub own_spread: Spread,
    pub total_spread: Spread,
    /// Of its hottest line or, where the source has no lines, of its start.
    pub file: Option<String>,
    pub line: Option<u32>,
    pub module: Option<String>,
    /// The caller under which most of its self value lies, and how much.
    pub caller: Option<(String, f64)>,
    /// Whether it is code that the user calls but does not change.
    pub is_runtime: bool,
}

/// One metric of one run, by name, in detail.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Breakdown {
    pub flat: Flat,
    pub parts: Parts,
    /// In the order of the rows.
    details: Vec<Detail>,
    /// The total before stacks were filtered.
    pub whole: f64,
    pub counts_calls: bool,
}

impl Breakdown {
    pub fn new<'a>(
        run: &'a Run,
        mut measured: Measured<'a>,
        query: Query<'_>,
        stacks: &StackFilter,
    ) -> Result<Self> {
        let is_by_argument = matches!(query.by, Group::Argument(_));
        if is_by_argument && stacks.is_active() && measured.tree.is_none() {
            return Err(Error::usage(
                "--focus, --ignore and --hide work on call paths, which hold no span arguments",
            ));
        }
        let parts = match &measured.tree {
            _ if query.by.is_place() => Parts::default(),
            Some(_) if is_by_argument => Parts::default(),
            tree => Parts::new(run, tree.as_ref().map(|tree| &*tree.values)),
        };
        let unfiltered = stacks.apply(run, &mut measured, query.range)?;
        let rows = measured.rows(run, query, &parts)?;

        let flat = Flat { metric: measured.metric, rows: OrderedMap::default() };
        let mut breakdown =
            Self { flat, parts, details: Vec::new(), whole: 0.0, counts_calls: measured.counts_calls };
        let known = |name: StrId| (name != StrId::EMPTY).then(|| run.strings[name].to_owned());
        for row in rows {
            let frame = row
                .place
                .filter(|_| *query.by == Group::Name)
                .map(|frame| run.frames[frame])
                .unwrap_or_default();
            let detail = Detail {
                own_spread: row.own_spread,
                total_spread: row.total_spread,
                file: known(frame.file),
                line: (frame.line > 0).then_some(frame.line),
                module: known(frame.module),
                is_runtime: is_runtime(run, &frame),
                caller: row.caller.map(|(key, own)| (query.by.row_name(run, key), own)),
            };
            breakdown.add(query.by.row_name(run, row.key), row.totals, detail, 0);
        }
        breakdown.whole = unfiltered.unwrap_or_else(|| breakdown.flat.whole());
        Ok(breakdown)
    }

    pub fn merge(&mut self, other: Self) {
        let first_part = self.parts.append(other.parts);
        self.whole += other.whole;
        for ((name, totals), detail) in other.flat.rows.into_iter().zip(other.details) {
            self.add(name, totals, detail, first_part);
        }
    }

    pub fn merge_optional(into: &mut Option<Self>, other: Option<Self>) {
        match (into, other) {
            (Some(breakdown), Some(more)) => breakdown.merge(more),
            (into, more) => *into = into.take().or(more),
        }
    }

    fn add(&mut self, name: String, totals: Totals, detail: Detail, first_part: usize) {
        let entry = self.flat.rows.entry(name);
        let position = entry.index();
        entry.and_modify(|sum| sum.add(totals)).or_insert(totals);
        let (own_spread, total_spread) = (detail.own_spread, detail.total_spread);
        if position == self.details.len() {
            self.details.push(Detail {
                own_spread: Spread::default(),
                total_spread: Spread::default(),
                ..detail
            });
        }
        self.details[position].own_spread.merge(own_spread, first_part);
        self.details[position].total_spread.merge(total_spread, first_part);
    }

    /// The detail of the row called `name`, which must exist.
    pub fn detail(&self, name: &str) -> &Detail {
        &self.details[self.flat.rows.get_index_of(name).expect("the name is a row's")]
    }
}

/// The table `frames`, filled run by run.
pub(crate) struct FramesTable {
    table: Table,
    /// What the spread is over, in each run that has one worth showing.
    spread_over: Vec<String>,
    is_counted: bool,
}

impl FramesTable {
    pub fn new(runs: usize) -> Self {
        let figures = ["self", "self_share", "total", "total_share", "count"];
        let columns =
            [&figures[..], &SPREAD_COLUMNS, &TOTAL_SPREAD_COLUMNS, &["name"], &SOURCE_COLUMNS].concat();
        Self { table: table_of_runs("frames", runs, &columns), spread_over: Vec::new(), is_counted: false }
    }

    /// Adds the first `top` of `rows`. Shares are of the unfiltered whole.
    pub fn push(&mut self, run: &str, breakdown: &Breakdown, rows: &[(&str, Totals)], top: usize) {
        let Breakdown { flat, parts, whole, .. } = breakdown;
        let (unit, run) = (&flat.metric.unit, Cell::from(run));
        let cells = |&(name, Totals { count, own, total, .. }): &(&str, Totals)| {
            let Detail { own_spread, total_spread, file, line, module, .. } = breakdown.detail(name);
            let mut cells = vec![run.clone()];
            cells.extend(
                [own, total]
                    .into_iter()
                    .flat_map(|amount| [Cell::amount(amount, unit), Cell::share(amount, *whole)]),
            );
            cells.push(count.into());
            cells.extend(
                [own_spread, total_spread]
                    .into_iter()
                    .flat_map(|spread| Spread::cells(Some(spread), parts, unit)),
            );
            let line = line.map(|line| Cell::Integer(line.into()));
            cells.extend([name.into(), file.as_deref().into(), line.into(), module.as_deref().into()]);
            cells
        };
        self.table.push_top(rows.iter().map(cells), top);
        self.spread_over.extend(parts.are_comparable().then(|| parts.describe()));
        self.is_counted |= rows.iter().any(|(_, totals)| totals.count.is_some());
    }

    /// The table. Text shows the spread of `total` if `of_total`, else that of `self`.
    pub fn finish(mut self, title: &str, of_total: bool) -> Table {
        let (shown, figure) =
            if of_total { (TOTAL_SPREAD_COLUMNS, "total") } else { (SPREAD_COLUMNS, "self") };
        let mut hidden = [&SPREAD_COLUMNS[..], &TOTAL_SPREAD_COLUMNS, &SOURCE_COLUMNS].concat();
        hidden.retain(|column| self.spread_over.is_empty() || !shown.contains(column));
        hidden.extend((!self.is_counted).then_some("count"));
        self.spread_over.dedup();
        self.table.machine_only(&hidden).titled(with_spread(title, figure, &self.spread_over))
    }
}

/// `title`, saying what the spread of `figure` is over.
pub(crate) fn with_spread(title: &str, figure: &str, over: &[String]) -> String {
    match over {
        [] => title.to_owned(),
        [parts] => format!("{title}, with the spread of {figure} over {parts}"),
        _ => format!("{title}, with the spread of {figure} over each run's ranks or threads"),
    }
}
