//! The call sites of annotated runs.

/// The call sites of annotated runs.
#[derive(Debug, Default)]
pub struct Calls {}
