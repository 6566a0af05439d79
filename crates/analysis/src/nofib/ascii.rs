//! The page of text. Whatever is wider than its column is cut off, as in nofib-analyse.

use std::iter::{once, repeat, repeat_n};

use super::cell::Cell;
use super::grid::{self, Logs, Row, View};
use super::tables::Table;

const NAME_WIDTH: usize = 15;
const CELL_WIDTH: usize = 16;
const COUNTER_WIDTH: usize = 25;
const SUMMARY_WIDTH: usize = 9;

pub(super) fn page(logs: &Logs, summary_tables: &[&Table], tables: &[Table]) -> String {
    let mut lines = vec![logs.options.title.clone(), String::new()];
    if !logs.later.is_empty() {
        lines.extend(summary(logs, summary_tables));
        lines.push(String::new());
    }
    for (position, table) in tables.iter().enumerate() {
        // No empty line parts the last table of programs from the first of modules.
        if position > 0 && tables[position - 1].is_per_module() == table.is_per_module() {
            lines.push(String::new());
        }
        lines.extend(one_table(logs, table));
    }
    lines.join("\n") + "\n"
}

fn summary(logs: &Logs, tables: &[&Table]) -> Vec<String> {
    let (rows, footers) = logs.summary(tables);
    let columns = || tables.iter().flat_map(|table| repeat_n(table, logs.later.len()));
    // A counter's column grows to fit, since a count that is cut off would be a wrong one.
    let width = |(column, table): (usize, &&Table)| match table.is_counter() {
        true => {
            rows.iter().map(|row| row.cells[column].to_string().len()).fold(table.title.len(), usize::max)
        }
        false => 0,
    };
    let widths: Vec<_> = columns().enumerate().map(|column| width(column).max(SUMMARY_WIDTH)).collect();
    // One more blank follows the name here than in the other tables.
    let line = |name: &str, cells: Vec<String>| line(name, NAME_WIDTH + 6, &cells, widths.iter().copied());
    let rule = || "-".repeat(80);

    let mut lines =
        vec![rule(), line("Program", columns().map(|table| table.short_name.to_owned()).collect())];
    if logs.later.len() > 1 {
        let headings = logs.later.iter().map(|log| log.heading.clone().unwrap_or_default());
        lines.push(line("", headings.cycle().take(widths.len()).collect()));
    }
    lines.push(rule());
    lines.extend(rows.iter().map(|row| line(row.program, texts(&row.cells))));
    lines.push(rule());
    lines.extend(grid::range_rows(&footers).map(|(name, cells)| line(name, texts(&cells))));
    lines
}

fn one_table(logs: &Logs, table: &Table) -> Vec<String> {
    let width = if table.is_counter() { COUNTER_WIDTH } else { CELL_WIDTH };
    let line = |name: &str, cells: &[String]| line(name, NAME_WIDTH + 5, cells, repeat(width));
    let row_line = |row: &Row| line(row.module.unwrap_or(row.program), &texts(&row.cells));
    let headings: Vec<_> = once(logs.base).chain(logs.later).map(|log| log.heading.clone()).collect();
    let headings: Vec<_> = if headings == [None] {
        Vec::new()
    } else {
        headings.into_iter().map(Option::unwrap_or_default).collect()
    };
    let rule = || "-".repeat(79);
    let mut lines = vec![table.title.to_owned(), String::new(), rule(), line("Program", &headings), rule()];

    let view = View { normalise: logs.options.normalise, ..View::PERCENT };
    let rows = logs.rows(table, if table.is_per_module() { View::PERCENT } else { view });
    if table.is_per_module() {
        let mut compiled = rows.chunk_by(|one, next| one.program == next.program).peekable();
        for program in logs.base.log.programs.keys() {
            lines.extend([String::new(), program.clone()]);
            match compiled.next_if(|modules| modules[0].program == program) {
                Some(modules) => lines.extend(modules.iter().map(row_line)),
                None => lines.extend(["(no modules compiled)".to_owned(), String::new()]),
            }
        }
        lines.push(String::new());
    } else {
        lines.extend(rows.iter().map(row_line));
    }
    if logs.options.deviations {
        lines
            .extend(grid::spread_rows(&grid::footers(&rows)).map(|(name, cells)| line(name, &texts(&cells))));
    }
    lines
}

/// The name, blanks up to `indent`, and the cells.
fn line(name: &str, indent: usize, cells: &[String], widths: impl Iterator<Item = usize>) -> String {
    let fit = |text: &str, width: usize| format!("{text:>width$.width$}");
    let cells: Vec<_> =
        cells.iter().zip(widths).map(|(cell, width)| fit(cell, width.min(u16::MAX.into()))).collect();
    format!("{:indent$}{}", fit(name, NAME_WIDTH), cells.join(" "))
}

fn texts(cells: &[Cell]) -> Vec<String> {
    cells.iter().map(Cell::to_string).collect()
}
