//! GitHub's Markdown.

use std::io::{self, Write};

use whyslow_model::{Report, Severity, Table};

use crate::cells::{Grid, messages, omission, printable, titled_tables};
use crate::text::diagnostic_line;

/// Markdown drops leading spaces, but not em spaces.
const INDENT: &str = "\u{2003}";

pub(crate) fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut blocks: Vec<String> = report.overview.iter().map(|line| escape(line)).collect();
    let findings = messages(report).enumerate().map(|(place, (message, finding))| {
        let next = finding.next.as_ref().map_or(String::new(), |next| format!("<br>{}", code(next)));
        format!("{}. {}{next}", place + 1, escape(&message))
    });
    blocks.push(findings.collect::<Vec<_>>().join("\n"));
    for (title, table) in titled_tables(report) {
        blocks.extend([format!("**{}**", escape(title)), grid(table)]);
        blocks.extend(omission(table));
    }
    // Unlike a terminal, a page has no standard error beside it.
    let warnings = report.diagnostics.iter().filter(|diagnostic| diagnostic.severity > Severity::Note);
    blocks.extend(warnings.map(|diagnostic| format!("> {}", escape(&diagnostic_line(diagnostic)))));
    blocks.retain(|block| !block.is_empty());
    writeln!(out, "{}", blocks.join("\n\n"))
}

fn grid(table: &Table) -> String {
    let grid = Grid::new(table, INDENT);
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let escaped = |row: &Vec<String>| line(row.iter().map(|cell| escape(cell)).collect());
    let alignments = grid.is_numeric.iter().map(|&numeric| if numeric { "--:" } else { ":--" }.to_owned());
    let lines = [escaped(&grid.headings), line(alignments.collect())]
        .into_iter()
        .chain(grid.rows.iter().map(escaped));
    lines.collect::<Vec<_>>().join("\n")
}

/// Keeps `text` from becoming markup, a link or HTML.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        match character {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

/// An inline code span, fenced by more backticks than `text` has in a row.
fn code(text: &str) -> String {
    let fence = "`".repeat(text.split(|each| each != '`').map(str::len).max().unwrap_or(0) + 1);
    let padding = if text.contains('`') { " " } else { "" };
    format!("{fence}{padding}{}{padding}{fence}", printable(text))
}
