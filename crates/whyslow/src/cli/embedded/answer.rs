//! What a command would have printed, as data.

use clap::ValueEnum;

use crate::cli::arguments::SCREEN_ROWS;
use crate::cli::presenter::Format;
use crate::{Diagnostic, Error, OutputFormat, RenderOptions, Report, Result};

/// What a command gave.
#[derive(Debug, Default)]
pub struct Answer {
    /// Its report. That of a command that writes something else holds only diagnostics.
    pub report: Report,
    /// The diagnostics that it would have printed, each with its line.
    pub warnings: Vec<(String, Diagnostic)>,
    /// What it wrote to standard output in place of a report.
    pub written: Option<Vec<u8>>,
    pub(in crate::cli) options: RenderOptions,
    /// Whether a flag chose the format.
    pub(in crate::cli) has_format: bool,
}

impl Answer {
    /// What the command would print or, if no format was chosen, a screenful of text.
    pub fn printed(&self) -> Result<Vec<u8>> {
        match &self.written {
            Some(bytes) => Ok(bytes.clone()),
            None if self.has_format => self.render_as(&self.report, self.options.format),
            None => self.render_as(&self.first_rows(SCREEN_ROWS), OutputFormat::Text),
        }
    }

    /// The report in the format that `--format` knows by `name`, with at most `rows` in each table.
    pub fn render(&self, name: &str, rows: Option<usize>) -> Result<Vec<u8>> {
        let format = Format::from_str(name, true).map_err(|_| Error::usage(format!("no format '{name}'")))?;
        match rows {
            Some(rows) => self.render_as(&self.first_rows(rows), format.into()),
            None => self.render_as(&self.report, format.into()),
        }
    }

    fn render_as(&self, report: &Report, format: OutputFormat) -> Result<Vec<u8>> {
        let (mut options, mut bytes) = (self.options.clone(), Vec::new());
        options.format = format;
        crate::render(report, &options, &mut bytes).map(|()| bytes)
    }

    fn first_rows(&self, rows: usize) -> Report {
        let mut report = self.report.clone();
        for table in &mut report.tables {
            table.omitted += table.rows.len().saturating_sub(rows);
            table.rows.truncate(rows);
        }
        report
    }
}
