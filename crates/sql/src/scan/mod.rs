//! Files as tables.
//!
//! A scan is two nodes: an in-memory source with a row per file, and [`ReadExec`] above it, which turns
//! each such row into the file's rows. One leaf node would not do: Ballista narrows only the leaves that
//! it knows to a task's partitions, and would have every task read the same files.

mod exec;
mod provider;
mod work;

use std::sync::Arc;

pub use exec::ReadExec;
pub use provider::{Files, Provider};
pub use work::{Subject, Work};

use crate::kept::Kept;

/// Where a scan runs.
#[derive(Clone, Debug, Default)]
pub enum Site {
    /// In the process that surveyed the files, and may have kept their runs.
    Local(Arc<Kept>),
    /// On the executor with this address.
    Executor(String),
    /// In a client or scheduler, which only plan it.
    #[default]
    Elsewhere,
}
