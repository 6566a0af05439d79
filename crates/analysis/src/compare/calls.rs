//! `compare` on traces and profiles: the differences by frame and by path. Those listed and a remainder add up
//! to the whole.

use std::borrow::Cow;
use std::sync::Arc;

use whyslow_diagnose::rules;
use whyslow_facts::call_changes::{CallChanges, Difference, change_in};
use whyslow_facts::comparison::{Change, Verdict};
use whyslow_facts::engine::{Query, Survey, joint};
use whyslow_facts::names::short_name;
use whyslow_model::{Amount, Cell, Map, Metric, OrderBy, Report, Result, Rows, StrId, Table, limits};

use crate::changes::{ChangeRow, FrontEnd, change_columns, geomeans_table};
use crate::flame::Flame;

pub(super) const FRONT_END: FrontEnd = FrontEnd {
    need: joint::<CallChanges>(),
    groups: &[&rules::calls::GROUP, &rules::gpu_changes::GROUP],
    tables,
};

const REMAINDER: &str = "(remainder)";
/// Callers that text shows before a path's last frame.
const SHOWN_CALLERS: usize = 2;
/// The columns of `changes` that say little of a frame.
const MACHINE_ONLY: [&str; 8] =
    ["metric", "low_pct", "high_pct", "p", "n_base", "n_new", "more_runs", "note"];

fn tables(survey: &Survey, report: &mut Report) -> Result<()> {
    let Some(CallChanges { differences, comparisons, .. }) = survey.get() else { return Ok(()) };
    let query = &*survey.query;
    let per = if differences[0].basis.per_step { " per step" } else { "" };
    if differences.iter().all(|each| each.listed.is_empty()) {
        query.selection.explain_no_rows(report);
    }
    report.tables.extend([
        frames_table(differences, query, per),
        paths_table(differences, query, per),
        elsewhere_table(differences, query),
        geomeans_table(comparisons),
    ]);
    report.tables.extend(crate::gpu::changes::table(survey));
    if let Some(pictures) = &mut report.pictures {
        for Difference { sides, overlay, .. } in differences {
            let metric = |name: &str, Metric { name: own, unit, .. }: &Metric| {
                Metric::new(format!("{name} {own}{per}"), unit.clone())
            };
            let metrics = [metric("base", &sides[0].metric), metric("new", &sides[1].metric)];
            let flame = Flame::of_paths(overlay, &metrics, |node, side| overlay.changes[node].own[side]);
            pictures.large.push(flame.into_picture("difference", &sides[1].label));
        }
    }
    Ok(())
}

fn amount(of: &Difference, value: f64) -> Amount<'_> {
    Amount(value, &of.whole.change.metric.unit)
}

fn most_rows(query: &Query) -> usize {
    if query.selection.top == 0 { usize::MAX } else { query.selection.top }
}

/// The whole less what is `listed`.
fn remainder(of: &Difference, listed: impl Iterator<Item = [f64; 2]>) -> [f64; 2] {
    let whole = of.whole.amounts();
    let rest = listed.fold(whole, |rest, listed| [rest[0] - listed[0], rest[1] - listed[1]]);
    // What rounding leaves of a complete listing is nothing.
    [0, 1].map(|side| if rest[side].abs() < 1e-10 * whole[side].abs() { 0.0 } else { rest[side] })
}

fn frames_table(differences: &[Difference], query: &Query, per: &str) -> Table {
    struct Row<'a> {
        of: &'a Difference,
        kind: &'static str,
        change: Cow<'a, Change>,
        total_difference: Option<f64>,
    }
    let (mut rows, mut omitted) = (Vec::new(), 0);
    for of in differences {
        let listed = &of.listed;
        omitted += of.frames.iter().filter(|frame| query.filter.keeps(of.name(frame))).count() - listed.len();
        rows.push(Row { of, kind: "whole", change: Cow::Borrowed(&of.whole.change), total_difference: None });
        for frame in listed {
            rows.push(Row {
                of,
                kind: "frame",
                change: Cow::Borrowed(&frame.change),
                total_difference: frame.total_difference,
            });
        }
        if listed.len() < of.frames.len() {
            let [base, new] = remainder(of, listed.iter().map(|row| row.amounts()));
            let verdict = if base == new { Verdict::Unchanged } else { Verdict::CannotTell };
            let mut rest = Change::new(REMAINDER, of.whole.change.metric.clone(), verdict);
            (rest.base, rest.new) = (Some(base), Some(new));
            rows.push(Row { of, kind: "remainder", change: Cow::Owned(rest), total_difference: None });
        }
    }
    let metric = &differences[0].whole.change.metric.name;
    let columns = change_columns(Table::of("changes", &rows), differences.len(), |row| ChangeRow {
        base: &row.of.sides[0].label,
        new: &row.of.sides[1].label,
        change: &row.change,
    });
    let mut table = columns
        .column("kind", |row| row.kind)
        .machine_only()
        .column("difference", |row| {
            amount(row.of, change_in([row.change.base, row.change.new].map(Option::unwrap_or_default)))
        })
        .column("total_difference", |row| row.total_difference.map(|value| amount(row.of, value)))
        .titled(format!("Change in self {metric}{per} by function; the first row is the sum of the others"))
        .machine_only(&MACHINE_ONLY);
    table.omitted = omitted;
    table
}

struct PathRow<'a> {
    of: &'a Difference,
    own: [f64; 2],
    total_difference: Option<f64>,
    status: Option<Verdict>,
    path: Vec<Arc<str>>,
}

/// The rows of one difference, and how many more there are.
fn path_rows<'a>(of: &'a Difference, query: &Query) -> (Vec<PathRow<'a>>, usize) {
    let overlay = &of.overlay;
    let mut matches = vec![false];
    overlay.nodes().for_each(|node| {
        matches.push(matches[overlay.parent(node)] || query.filter.keeps(overlay.name(node)))
    });
    let own = |node: usize| overlay.changes[node].own;
    let mut changed: Vec<usize> =
        overlay.nodes().filter(|&node| matches[node] && own(node)[0] != own(node)[1]).collect();
    changed.order_by_cached_key(|&node| !change_in(own(node)).abs().to_bits());

    let mut names: Map<StrId, Arc<str>> = Map::default();
    let (mut rows, mut frames) = (Vec::new(), 0);
    for &node in changed.iter().take(most_rows(query)) {
        let name =
            |at| names.entry(overlay.frame(at).name).or_insert_with(|| overlay.name(at).into()).clone();
        let mut path: Vec<Arc<str>> = overlay.ancestry(node).map(name).collect();
        path.reverse();
        frames += path.len();
        let change = &overlay.changes[node];
        let status = match change.is_present {
            [false, _] => Some(Verdict::Added),
            [_, false] => Some(Verdict::Removed),
            _ => None,
        };
        rows.push(PathRow {
            of,
            own: change.own,
            total_difference: Some(change_in(change.total)),
            status,
            path,
        });
        if frames > limits::COMPARED_PATH_FRAMES {
            break;
        }
    }
    let (omitted, rest) = (changed.len() - rows.len(), remainder(of, rows.iter().map(|row| row.own)));
    if rest != [0.0; 2] && !rows.is_empty() {
        rows.push(PathRow {
            of,
            own: rest,
            total_difference: None,
            status: None,
            path: vec![REMAINDER.into()],
        });
    }
    (rows, omitted)
}

fn paths_table(differences: &[Difference], query: &Query, per: &str) -> Table {
    let (rows, omitted): (Vec<_>, Vec<_>) = differences.iter().map(|of| path_rows(of, query)).unzip();
    let rows: Vec<PathRow<'_>> = rows.into_iter().flatten().collect();
    let mut table = Table::of("paths", &rows)
        .run_column(differences.len(), |row| &row.of.sides[1].label)
        .column("base", |row| amount(row.of, row.own[0]))
        .column("new", |row| amount(row.of, row.own[1]))
        .column("difference", |row| amount(row.of, change_in(row.own)))
        .column("total_difference", |row| row.total_difference.map(|value| amount(row.of, value)))
        .column("status", |row| row.status.map(Verdict::name))
        .column("end", |row| end_of(&row.path))
        .column("path", |row| Cell::Path(row.path.clone()))
        .machine_only()
        .titled(format!("Change{per} by call path"));
    table.omitted = omitted.into_iter().sum();
    table.hide_empty_columns();
    table
}

/// The last frames of a path, on one line.
fn end_of(path: &[Arc<str>]) -> String {
    let hidden = path.len().saturating_sub(SHOWN_CALLERS + 1);
    let shown = path[hidden..].iter().map(|name| short_name(name));
    (hidden > 0).then(|| "…".to_owned()).into_iter().chain(shown).collect::<Vec<_>>().join(" > ")
}

fn elsewhere_table(differences: &[Difference], query: &Query) -> Table {
    struct Row<'a> {
        of: &'a Difference,
        name: &'a str,
        amounts: [f64; 2],
    }
    let mut rows = Rows::default();
    for of in differences {
        let kept = of.outside.iter().filter(|(name, _)| query.filter.keeps(name));
        rows.extend_top(kept.map(|(name, amounts)| Row { of, name, amounts: *amounts }), query.selection.top);
    }
    rows.table("elsewhere")
        .run_column(differences.len(), |row| &row.of.sides[1].label)
        .column("base", |row| amount(row.of, row.amounts[0]))
        .column("new", |row| amount(row.of, row.amounts[1]))
        .column("difference", |row| amount(row.of, change_in(row.amounts)))
        .column("name", |row| row.name)
        .titled("Self time per step outside the steps, as on other threads and devices; not part of the sum")
}
