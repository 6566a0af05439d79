//! One table, with no header and no footer. Nothing needs quotes: a banner allows few characters in a name.

use super::grid::{Logs, View};
use super::tables::Table;

pub(super) fn table(logs: &Logs, table: &Table) -> String {
    let mut text = String::new();
    for row in logs.rows(table, View { normalise: logs.options.normalise, heeds_too_quick: false }) {
        let mut fields: Vec<String> =
            [Some(row.program), row.module].into_iter().flatten().map(Into::into).collect();
        for cell in row.cells {
            fields.push(cell.to_string());
            fields.extend(logs.options.stddev.then(|| cell.deviation()));
        }
        text.extend([&fields.join(","), "\n"]);
    }
    text
}
