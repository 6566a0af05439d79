//! Bare rows, to be put inside a `tabular`.

use super::cell::{Cell, Footer};
use super::grid::{self, Logs, Row, View};
use super::tables::Table;

pub(super) fn summary(logs: &Logs, tables: &[&Table]) -> String {
    if logs.later.is_empty() {
        return String::new();
    }
    let (rows, footers) = logs.summary(tables);
    body(&rows, Some(&footers)) + "\n\n"
}

pub(super) fn table(logs: &Logs, table: &Table) -> String {
    let mut rows = logs.rows(table, View { normalise: logs.options.normalise, heeds_too_quick: false });
    if !logs.options.include_baseline {
        rows.iter_mut().for_each(|row| _ = row.cells.remove(0));
    }
    body(&rows, logs.options.deviations.then(|| grid::footers(&rows)).as_deref()) + "\n"
}

fn body(rows: &[Row], footers: Option<&[Footer]>) -> String {
    let name =
        |row: &Row| row.module.map_or(row.program.to_owned(), |module| format!("{}.{module}", row.program));
    let mut text: String = rows.iter().map(|row| line(&name(row), &row.cells)).collect();
    if let Some(footers) = footers {
        text += "\\hline\n";
        text.extend(grid::range_rows(footers).map(|(name, cells)| line(name, &cells)));
    }
    text
}

fn line(name: &str, cells: &[Cell]) -> String {
    let cells =
        cells.iter().map(|cell| if *cell == Cell::Blank { " & ".to_owned() } else { format!(" & {cell}") });
    format!("{name}{}", cells.collect::<String>()).replace('_', r"\_").replace('%', r"\%") + "\\\\\n"
}
