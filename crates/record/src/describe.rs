//! The values with which a simulator describes its clock, machines, spans and tasks.

use whyslow_model::trace::{PIDS_PER_KIND, core_pid};
use whyslow_model::{ScheduledCore, TaskKey};

/// What the times that a recorder is given count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Clock {
    /// Cycles, this many to the second.
    Hertz(u64),
    /// Cycles, at no stated rate.
    Cycles,
    /// Nanoseconds.
    Nanoseconds,
}

/// A part of the simulated machine. Viewers show it as a process.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Machine {
    pub(crate) name: String,
    pub(crate) pid: u32,
    /// What its queues are summed with.
    pub(crate) class: &'static str,
    pub(crate) core: Option<ScheduledCore>,
}

impl Machine {
    /// A core of the type `kind`, which runs tasks. No two cores may have one `index`, whatever their types.
    pub fn core(kind: &str, index: u32) -> Self {
        let core = ScheduledCore::new(kind, index);
        Self { name: core.name.clone(), pid: core_pid(&core), class: "cores", core: Some(core) }
    }

    /// The pseudo-core whose tasks are all virtual. It is not counted as a core.
    pub fn hub(index: u32) -> Self {
        Self::core(ScheduledCore::HUB, index)
    }

    /// The device as a whole.
    pub fn device(index: u32) -> Self {
        Self::other("device", "devices", 1, index)
    }

    /// A processor that places tasks on cores.
    pub fn scheduler(index: u32) -> Self {
        Self::other("scheduler", "schedulers", 2, index)
    }

    /// A pipe that is modelled apart from its core, with queues of its own.
    pub fn pipe(index: u32) -> Self {
        Self::other("pipe", "pipes", 6, index)
    }

    /// A cache or memory that several machines share.
    pub fn cache(index: u32) -> Self {
        Self::other("cache", "caches", 7, index)
    }

    /// Replaces its name, which is its kind and index by default.
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        name.clone_into(&mut self.name);
        if let Some(core) = &mut self.core {
            name.clone_into(&mut core.name);
        }
        self
    }

    /// Replaces its process id, which is 10,000 times its kind's number plus its index by default.
    #[must_use]
    pub fn pid(self, pid: u32) -> Self {
        Self { pid, ..self }
    }

    fn other(name: &str, class: &'static str, kind: u32, index: u32) -> Self {
        let pid = (kind * PIDS_PER_KIND).saturating_add(index);
        Self { name: format!("{name}_{index}"), pid, class, core: None }
    }
}

/// What a lane of a machine is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LaneKind {
    /// A scheduler's thread, a buffer allocator, or anything else that is only shown.
    Thread,
    /// A work pipe of a core, whose utilisation is measured.
    Pipe,
}

/// A span's name, and optionally more. A `&str` converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label<'a> {
    pub(crate) name: &'a str,
    pub(crate) hint: &'a str,
    pub(crate) is_setup: bool,
}

impl<'a> Label<'a> {
    /// Just a name.
    pub fn new(name: &'a str) -> Self {
        Self { name, hint: "", is_setup: false }
    }

    /// Adds free text, which viewers show when the span is selected.
    #[must_use]
    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }

    /// Marks the span as start-up of the simulator: it is shown, but not counted as work.
    #[must_use]
    pub fn setup(self) -> Self {
        Self { is_setup: true, ..self }
    }
}

impl<'a, S: AsRef<str> + ?Sized> From<&'a S> for Label<'a> {
    fn from(name: &'a S) -> Self {
        Self::new(name.as_ref())
    }
}

/// A node of the task graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task<'a> {
    pub(crate) key: TaskKey,
    pub(crate) subgraph: Option<i64>,
    pub(crate) hash: Option<u64>,
    pub(crate) label: &'a str,
    pub(crate) is_virtual: bool,
}

impl<'a> Task<'a> {
    /// The task with this id, in batch 0.
    pub fn new(id: u64) -> Self {
        Self { key: id.into(), subgraph: None, hash: None, label: "", is_virtual: false }
    }

    /// Puts it in the batch with this sequence number. Ids need only be unique within a batch.
    #[must_use]
    pub fn sequence(self, sequence: u64) -> Self {
        Self { key: (sequence, self.key.id).into(), ..self }
    }

    /// Says what people call it. Tasks with one label are grouped in results.
    #[must_use]
    pub fn label(self, label: &'a str) -> Self {
        Self { label, ..self }
    }

    /// Gives the number of the function that it runs.
    #[must_use]
    pub fn subgraph(self, subgraph: i64) -> Self {
        Self { subgraph: Some(subgraph), ..self }
    }

    /// Gives the hash of that function, by which a calendar names it.
    #[must_use]
    pub fn hash(self, hash: u64) -> Self {
        Self { hash: Some(hash), ..self }
    }

    /// Makes it virtual: it joins edges of the graph, and does no work.
    #[must_use]
    pub fn virtual_join(self) -> Self {
        Self { is_virtual: true, ..self }
    }
}
