//! The table that a paper plots: benchmarks as rows, configurations as columns.

use whyslow_model::{Cell, Diagnostic, Report, Status, Table, Unit};

use super::catalogue::{Catalogue, Entry};
use super::figures::Asked;
use super::gpu::ratio;
use super::pairs::{Pair, geomean, speedup};

/// The first figure `asked` for, or else cycles; against a baseline, its multiple, or else the speed-up.
/// A run that did not complete leaves its cell empty.
pub(super) fn pivot(catalogue: &Catalogue, asked: &Asked, admit_limited: bool, report: &mut Report) -> Table {
    let (configs, baseline, metric) =
        (catalogue.configs(), catalogue.baseline.as_deref(), asked.metrics().next());
    let value = |run: &Entry| match metric {
        Some(_) => asked.values(&run.simulation, None)[0],
        None => run.simulation.cycles().map(|cycles| cycles as f64),
    };
    let (title, unit) = match (metric, baseline) {
        (None, None) => ("Cycles".to_owned(), Unit::Count),
        (None, Some(baseline)) => (format!("Speed-up over {baseline}, from cycles"), Unit::Count),
        (Some(metric), None) => (metric.name.clone(), metric.unit.clone()),
        (Some(metric), Some(baseline)) => {
            (format!("{}, as a multiple of that of {baseline}", metric.name), Unit::Count)
        }
    };
    if let (Some(metric), Some(_)) = (metric, asked.metrics().nth(1)) {
        let message = format!("a pivot shows one figure, which is {}; --metric chooses another", metric.name);
        report.diagnostics.push(Diagnostic::note("one_figure", message));
    }

    let headings: Vec<_> = configs.iter().map(|config| (*config, *config)).collect();
    let mut table =
        Table::new("pivot", &[&["benchmark"], &configs[..]].concat()).titled(title).headed(&headings);
    let mut columns = vec![Vec::new(); configs.len()];
    for (benchmark, runs) in catalogue.by_benchmark() {
        let mut row = vec![benchmark.into()];
        for (config, column) in configs.iter().zip(&mut columns) {
            let new = runs.get(config).copied();
            let shown = match baseline {
                None => new.filter(|run| run.status() == Status::Complete).and_then(value),
                Some(baseline) => Pair { benchmark, base: runs.get(baseline).copied(), new }
                    .comparable(admit_limited)
                    .and_then(|runs| {
                        if metric.is_some() { ratio(value(runs[1]), value(runs[0])) } else { speedup(runs) }
                    }),
            };
            column.extend(shown);
            row.push(shown.map(|shown| Cell::amount(shown, &unit)).into());
        }
        table.push(row);
    }
    if baseline.is_some() {
        let means = columns.iter().map(|column| geomean(column).into());
        table.push(["geomean".into()].into_iter().chain(means).collect::<Vec<Cell>>());
        let mut sizes = columns.iter().skip(1).map(Vec::len);
        if sizes.next().is_some_and(|first| sizes.any(|size| size != first)) {
            let message = "the geomeans are over different benchmarks, since some cells are empty";
            report.diagnostics.push(Diagnostic::warning("uneven_geomeans", message));
        }
    }
    table
}
