//! What was skipped, repaired or lost, as data.

use serde::{Deserialize, Serialize};

use crate::OrderedMap;
use crate::strings::StaticName;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing. The figures are whole.
    Note,
    /// Data was lost or repaired, so figures may be off.
    Warning,
    /// A whole file could not be read.
    Error,
}

/// One kind of trouble in one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// A stable name for the cause, such as `cut_short`.
    #[serde(deserialize_with = "crate::strings::deserialize_name")]
    pub code: StaticName,
    /// The cause and its effect, for people.
    pub message: String,
    /// The file concerned.
    pub file: Option<String>,
    /// The first line concerned, from 1.
    pub line: Option<u64>,
    /// The first byte concerned, from 0, in the decompressed text.
    pub byte: Option<u64>,
    /// How often it happened.
    pub count: u64,
}

#[doc(hidden)]
impl Diagnostic {
    pub fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
        Self { severity, code, message: message.into(), file: None, line: None, byte: None, count: 1 }
    }

    pub fn note(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message)
    }

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    #[must_use]
    pub fn in_file(self, file: impl Into<String>) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    #[must_use]
    pub fn at_line(self, line: u64) -> Self {
        Self { line: Some(line), ..self }
    }

    #[must_use]
    pub fn at_byte(self, byte: u64) -> Self {
        Self { byte: Some(byte), ..self }
    }

    #[must_use]
    pub fn times(self, count: u64) -> Self {
        Self { count, ..self }
    }
}

/// Diagnostics counted by cause: those with one code and file become one, which keeps the first
/// message and position. So a million bad lines make one warning.
#[derive(Debug, Default)]
pub struct Diagnostics(OrderedMap<(&'static str, Option<String>), Diagnostic>);

impl Diagnostics {
    /// Records `diagnostic`, unless its count is zero.
    pub fn add(&mut self, diagnostic: Diagnostic) {
        if diagnostic.count > 0 {
            let count = diagnostic.count;
            self.0
                .entry((diagnostic.code, diagnostic.file.clone()))
                .and_modify(|first| first.count += count)
                .or_insert(diagnostic);
        }
    }

    /// The first diagnostic with this code.
    pub fn find_mut(&mut self, code: &str) -> Option<&mut Diagnostic> {
        self.0.values_mut().find(|diagnostic| diagnostic.code == code)
    }

    /// The diagnostics, in order of first appearance.
    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.0.into_values().collect()
    }
}
