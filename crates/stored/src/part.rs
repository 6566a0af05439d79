//! What a dataset holds of one source file.

use whyslow_model::{Diagnostic, Error, Run};

/// Rises when a column or a stored field changes its meaning, but not when one is added. Every earlier
/// version must stay readable.
pub const VERSION: u32 = 2;

/// One source file.
pub struct Part {
    /// The version that it was written in.
    pub version: u32,
    /// The name of its files in the tables' folders.
    pub number: usize,
    /// The CRC-32 of its file of spans, if it has any.
    pub spans_checksum: Option<u32>,
    pub diagnostics: Vec<Diagnostic>,
    pub runs: Vec<PartRun>,
    /// A [`crate::RawRun`] for each run, unless the file has no spans. They are seldom needed, so they stay encoded.
    pub raw: Option<Vec<u8>>,
    /// The source itself, compressed, where it holds what is read only on request.
    pub source: Option<Vec<u8>>,
}

pub struct PartRun {
    /// With empty tracks, whose spans are in the table.
    pub run: Run,
    pub track_lengths: Vec<usize>,
    /// Whether its reader keeps samples that nobody asked for.
    pub always_has_samples: bool,
}

pub fn damaged() -> Error {
    Error::malformed("it has been changed or damaged since it was written; convert its source again")
}
