//! Where something ran.

use serde::{Deserialize, Serialize};

crate::id! {
    /// An index into [`crate::Run::locations`].
    LocationId
}

/// The kind of thing that executes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum LocationKind {
    /// A thread on a CPU, or a whole process where the source tells no threads apart.
    #[default]
    Thread,
    /// An in-order queue of an accelerator.
    Stream,
    /// A core of a simulated or traced machine.
    Core,
    /// A functional unit inside a core.
    Pipe,
}

/// A place that executes one thing at a time.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    /// What results call it. Unique within a file.
    pub name: String,
    /// The kind of thing it is.
    pub kind: LocationKind,
    /// What it belongs to: a thread's process, a stream's device, a pipe's core.
    pub group: String,
    /// Its rank in a parallel job.
    pub rank: Option<u32>,
    /// Its position among the threads of its rank, where known. The main thread is 0.
    pub thread: Option<u32>,
}
