//! Tasks, their graph and their calendar.

/// Tasks, their graph and their calendar.
#[derive(Debug, Default)]
pub struct Schedule {}
