//! How a run ended.

use serde::{Deserialize, Serialize};

/// How a run, or the record of it, ended. Later variants are worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Status {
    /// It ran to its end and the record is whole.
    #[default]
    Complete,
    /// A simulator stopped it at a limit of cycles or instructions that the user had set.
    LimitReached,
    /// The record ends early, or part of it is lost.
    CutShort,
    /// A simulator's log ends before the simulation does.
    Incomplete,
    /// The simulated program launched nothing.
    NoKernels,
    /// The simulated machine stopped making progress.
    Deadlock,
    /// The program failed.
    Failed,
}

impl Status {
    /// The name in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::LimitReached => "limit_reached",
            Self::CutShort => "cut_short",
            Self::Incomplete => "incomplete",
            Self::NoKernels => "no_kernels",
            Self::Deadlock => "deadlock",
            Self::Failed => "failed",
        }
    }
}
