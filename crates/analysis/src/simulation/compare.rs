//! `compare` on simulator logs.

use whyslow_diagnose::rules;
use whyslow_facts::comparison::Comparison;
use whyslow_facts::engine::{Survey, joint};
use whyslow_facts::simulation::{
    Bottleneck, Matched, Measure, Question, Side, SimulationChanges, Stretch, differing_options,
    matched_kernels, ratio,
};
use whyslow_model::{Amount, OrderBy, Report, Result, Rows, Table};

use super::figure_columns::figure;
use super::headline::headline;
use super::pivot::pivot;
use super::{summary, sweep_tables};
use crate::changes::{ChangeRow, FrontEnd, change_columns, geomean_columns, geomean_rows};

pub(crate) const FRONT_END: FrontEnd =
    FrontEnd { need: joint::<SimulationChanges>(), groups: &[&rules::simulators::changes::GROUP], tables };

/// With more configurations than this, text shows their ranking in place of each one's changes.
const MOST_DETAILED_SIDES: usize = 8;

fn tables(survey: &Survey, report: &mut Report) -> Result<()> {
    let Some(changes) = survey.get::<SimulationChanges>() else { return Ok(()) };
    let SimulationChanges { catalogue, comparisons, details, .. } = changes;
    let (sides, top) = (changes.sides(), survey.query.selection.top);
    summary::note_reruns(&catalogue.reruns, report);
    let mut tables = vec![
        changes_table(changes, top),
        speedups_table(comparisons),
        cores_table(&sides, comparisons, top),
        options_table(&sides, comparisons, top),
        kernels_table(&sides, comparisons, top),
    ];
    let mut of_sweep = sweep_tables::tables(changes.sweep.as_ref(), top);
    let is_large_sweep = sides.len() > MOST_DETAILED_SIDES && changes.sweep.is_some();
    if !is_large_sweep {
        let each = sides.iter().zip(comparisons).zip(details);
        report.overview.extend(each.map(|((side, comparison), details)| headline(side, comparison, details)));
    }
    let hidden = if is_large_sweep { &mut tables[..] } else { &mut of_sweep[..] };
    hidden.iter_mut().for_each(|table| table.title = None);
    tables.extend(of_sweep);
    if survey.query.settings::<Question>().is_some_and(|question| question.pivot) {
        tables.iter_mut().for_each(|table| table.title = None);
        tables.insert(0, pivot(catalogue, &changes.asked, changes.admit_limited, report));
    }
    report.tables.extend(tables);
    report.tables.push(summary::reruns(&catalogue.reruns));
    Ok(())
}

fn changes_table(changes: &SimulationChanges, top: usize) -> Table {
    let mut rows = Rows::default();
    for (Comparison { base, new, changes, .. }, details) in changes.comparisons.iter().zip(&changes.details) {
        rows.extend_top(changes.iter().map(|change| ChangeRow { base, new, change }).zip(details), top);
    }
    let mut table = change_columns(rows.table("changes"), changes.comparisons.len(), |(row, _)| *row)
        .column("speedup", |(_, details)| details.speedup)
        .headed("speed-up")
        .column("harmonic_speedup", |(_, details)| details.harmonic_speedup)
        .headed("harmonic")
        .column("instruction_ratio", |(_, details)| details.instruction_ratio)
        .column("limited", |(_, details)| details.is_limited)
        .machine_only()
        .titled("Changes; a speed-up above 1 means that the new side is faster");
    // The note is the one column of any length, so it goes last.
    if let Some(note) = table.columns.iter().position(|column| column.name == "note") {
        table.columns[note..].rotate_left(1);
        table.rows.iter_mut().for_each(|row| row[note..].rotate_left(1));
    }
    // These say nothing of exact figures.
    for column in &mut table.columns {
        column.machine_only |= ["low_pct", "high_pct", "n_base", "n_new"].contains(&column.name.as_str());
    }
    table.hide_empty_columns();
    table
}

/// The table `geomeans`, with the speed-up beside the change.
fn speedups_table(comparisons: &[Comparison]) -> Table {
    let rows = geomean_rows(comparisons);
    let table = geomean_columns(&rows, comparisons.len())
        .column("speedup", |row| {
            let measure =
                Measure::ALL.into_iter().find(|measure| measure.metric().name == row.mean.metric.name)?;
            let factor = 1.0 + row.mean.change;
            Some(if measure == Measure::WeightedSpeedup { factor } else { factor.recip() })
        })
        .headed("speed-up");
    // For one side the overview has said it.
    if rows.len() > 1 {
        table.titled("Geometric means, over what completed on both sides")
    } else {
        table.hidden()
    }
}

/// The first `top` rows of each side, each with that side's name.
fn rows_of<'a, 's, I: IntoIterator>(
    sides: &'s [Side<'a>],
    comparisons: &'s [Comparison],
    top: usize,
    rows_of: impl Fn(&'s Side<'a>) -> I,
) -> Rows<(&'s str, I::Item)> {
    let mut rows = Rows::default();
    for (side, comparison) in sides.iter().zip(comparisons) {
        rows.extend_top(rows_of(side).into_iter().map(|row| (comparison.new.as_str(), row)), top);
    }
    rows
}

fn cores_table(sides: &[Side], comparisons: &[Comparison], top: usize) -> Table {
    let rows = rows_of(sides, comparisons, top, |side| {
        side.compared
            .iter()
            .flat_map(|&(benchmark, runs)| runs.cores().into_iter().map(move |core| (benchmark, core)))
    });
    rows.table("cores")
        .run_column(sides.len(), |(run, _)| run)
        .column("benchmark", |(_, (benchmark, _))| *benchmark)
        .column("cpu", |(_, (_, core))| core.name)
        .column("base_ipc", |(_, (_, core))| core.base_ipc)
        .column("new_ipc", |(_, (_, core))| core.new_ipc)
        .column("speedup", |(_, (_, core))| core.speedup())
        .headed("speed-up")
        .titled("The cores of each mix")
}

fn options_table(sides: &[Side], comparisons: &[Comparison], top: usize) -> Table {
    rows_of(sides, comparisons, top, differing_options)
        .table("options")
        .run_column(sides.len(), |(run, _)| run)
        .column("option", |(_, ((name, _), _))| *name)
        .column("base", |(_, ((_, [base, _]), _))| *base)
        .column("new", |(_, ((_, [_, new]), _))| *new)
        .column("benchmarks", |(_, (_, benchmarks))| *benchmarks)
        .titled("Options that differ")
}

struct Launch<'a> {
    benchmark: &'a str,
    matched: Matched<'a>,
    /// The cycles that its benchmark takes more, and those of the baseline.
    whole_rise: f64,
    whole: f64,
}

/// The largest changes first.
fn launches<'a>(side: &Side<'a>) -> Vec<Launch<'a>> {
    let mut launches = Vec::new();
    for &(benchmark, runs) in &side.compared {
        let matched = matched_kernels(runs);
        let (whole_rise, whole) =
            (matched.iter().map(Matched::rise).sum(), runs.0[0].cycles().unwrap_or(0.0).max(1.0));
        launches.extend(matched.into_iter().map(|matched| Launch { benchmark, matched, whole_rise, whole }));
    }
    let size = |launch: &Launch| launch.matched.rise().abs() / launch.whole;
    launches.order_by(|left, right| size(right).total_cmp(&size(left)));
    launches
}

fn kernels_table(sides: &[Side], comparisons: &[Comparison], top: usize) -> Table {
    const SIDES: [(&str, usize); 2] = [("base", 0), ("new", 1)];
    let rows = rows_of(sides, comparisons, top, launches);
    let mut table = rows
        .table("kernels")
        .run_column(sides.len(), |(run, _)| run)
        .column("benchmark", |(_, launch)| launch.benchmark)
        .column("base", |(_, launch)| launch.matched.cycles()[0])
        .column("new", |(_, launch)| launch.matched.cycles()[1])
        .column("change", |(_, launch)| launch.matched.rise())
        .column("change_share", |(_, launch)| Amount::share(launch.matched.rise(), launch.whole_rise))
        .column("speedup", |(_, launch)| ratio(launch.matched.cycles()[0], launch.matched.cycles()[1]))
        .headed("speed-up");
    for (side, at) in SIDES {
        table = table.column(&format!("{side}_bottleneck"), |(_, launch)| {
            Bottleneck::of(&launch.matched.sides[at]?).map(Bottleneck::name)
        });
    }
    for rate in ["l1d_hit_rate", "l2_hit_rate"] {
        for (side, at) in SIDES {
            table = table
                .column(&format!("{side}_{rate}"), |(_, launch)| {
                    figure(&Stretch::Gpu(launch.matched.sides[at]?), rate)
                })
                .machine_only();
        }
    }
    let mut table = table
        .column("occurrence", |(_, launch)| launch.matched.occurrence)
        .headed("launch")
        .column("name", |(_, launch)| launch.matched.name.clone())
        .titled("Kernels, in cycles, with their share of their benchmark's change");
    table.hide_empty_columns();
    table
}
