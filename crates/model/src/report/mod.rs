//! The answer to a question, before it is rendered.

mod finding;
mod pictures;
mod table;

pub use finding::{Evidence, Finding};
pub use pictures::{Picture, Pictures};
pub use table::{Cell, Column, Table};

use crate::Diagnostic;

/// What a command found. Every output format renders this one value.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The command that made it.
    pub command: &'static str,
    /// Lines that say what was read and how to read the figures.
    pub overview: Vec<String>,
    /// What matters, most at stake first.
    pub findings: Vec<Finding>,
    /// What was skipped, repaired or lost.
    pub diagnostics: Vec<Diagnostic>,
    /// The figures. The main table comes first.
    pub tables: Vec<Table>,
    /// Whether a gate that the caller asked for failed.
    pub gate_failed: bool,
    /// Present from the start if the caller asked for pictures, so that analyses know to add theirs.
    #[doc(hidden)]
    pub pictures: Option<Pictures>,
}

impl Report {
    /// The table called `name`.
    pub fn table(&self, name: &str) -> Option<&Table> {
        self.tables.iter().find(|table| table.name == name)
    }
}
