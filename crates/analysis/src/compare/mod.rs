//! `compare`: what changed between two inputs.

use crate::Selection;

/// The options of `compare`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CompareOptions {
    /// The options that every command shares.
    pub selection: Selection,
    /// The configuration, input or command that the others are compared with. One input is then enough.
    pub baseline: Option<String>,
    /// Compares simulations that both stopped at the same instruction limit.
    pub admit_limited: bool,
    /// Lays simulations out with benchmarks as rows and configurations as columns.
    pub pivot: bool,
    /// More figures from a simulator's counters, each as `NAME=EXPRESSION`.
    pub derive: Vec<String>,
}
