//! Collectives and messages between ranks.

/// Collectives and messages between ranks.
#[derive(Debug, Default)]
pub struct Communication {}
