//! What a command gave.

use std::sync::Arc;

use pyo3::prelude::*;
use serde_json::json;
use whyslow::cli::embedded;

use crate::table::Table;
use crate::work::{exception, to_json};

#[pyclass(frozen, module = "whyslow._native")]
pub struct Answer(Arc<embedded::Answer>);

impl Answer {
    pub fn new(answer: embedded::Answer) -> Self {
        Self(Arc::new(answer))
    }
}

#[pymethods]
impl Answer {
    /// All but the tables.
    fn head(&self) -> PyResult<String> {
        let report = &self.0.report;
        to_json(&json!({
            "gate_failed": report.gate_failed,
            "overview": report.overview,
            "findings": report.findings,
            "diagnostics": report.diagnostics,
            "warnings": self.0.warnings,
            "is_written": self.0.written.is_some(),
        }))
    }

    fn tables(&self) -> Vec<Table> {
        (0..self.0.report.tables.len()).map(|position| Table::of_answer(self.0.clone(), position)).collect()
    }

    fn printed(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.printed()).map_err(exception)
    }

    fn render(&self, py: Python<'_>, format: &str, rows: Option<usize>) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.render(format, rows)).map_err(exception)
    }
}
