//! What a simulator printed.

/// What a simulator printed.
#[derive(Debug, Default)]
pub struct Simulation {}
