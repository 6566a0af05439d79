//! How a run ended.

/// How a run, or the record of it, ended. Later variants are worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// It ran to its end and the record is whole.
    #[default]
    Complete,
    /// The record ends early, or part of it is lost.
    CutShort,
    /// The program failed.
    Failed,
}

impl Status {
    /// The name in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::CutShort => "cut_short",
            Self::Failed => "failed",
        }
    }
}
