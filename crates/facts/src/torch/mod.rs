//! What a deep-learning framework did in a run's typical steps: its operators with their kernels, the lines that
//! called them, and the host's work between them.

mod attention;
mod calls;
mod host_work;
mod listing;
mod meaning;
mod operations;
mod overhead;
mod process;
mod record;
mod sites;

pub use operations::{Operations, Roof};
pub use process::{Compiling, Process};
pub use record::{
    Call, Event, EventKind, HostWork, HostWorkKind, Kernel, Operation, Pass, Scores, Signature, Site, Slice,
    Uses,
};
