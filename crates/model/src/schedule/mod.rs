//! Tasks, their graph and their calendar; queues, caches and thread states.

mod calendar;
mod counts;
mod graph;
mod replay;
mod threads;
pub mod trace;

use serde::{Deserialize, Serialize};

pub use calendar::{Calendar, CalendarStep};
pub use counts::{CacheUse, QueueDepth};
pub use graph::TaskGraph;
pub use replay::{BlockedCore, Replay};
pub use threads::{ThreadState, ThreadStates, ThreadStretch};

use crate::{Interval, OrderBy};

/// A core that runs one task at a time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScheduledCore {
    /// Its number on the machine.
    pub index: u32,
    /// Its type, such as `AIC`. A task could have run on any core of its core's type.
    pub kind: String,
    /// The [`crate::Location::group`] of its lanes.
    pub name: String,
}

impl ScheduledCore {
    /// The type of the pseudo-core that holds virtual tasks.
    pub const HUB: &str = "HUB";

    /// A core with the usual name, `AIC_3`.
    pub fn new(kind: &str, index: u32) -> Self {
        Self { index, kind: kind.to_owned(), name: format!("{kind}_{index}") }
    }

    /// Whether it only holds virtual tasks, and is no hardware.
    pub fn is_hub(&self) -> bool {
        self.kind.eq_ignore_ascii_case(Self::HUB)
    }
}

/// What tells a task from all others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(u64, u64)", into = "(u64, u64)")]
#[non_exhaustive]
pub struct TaskKey {
    /// The number of its batch.
    pub sequence: u64,
    /// Its id within the batch.
    pub id: u64,
}

impl From<u64> for TaskKey {
    /// The task of batch 0 with this id.
    fn from(id: u64) -> Self {
        Self { sequence: 0, id }
    }
}

impl From<(u64, u64)> for TaskKey {
    /// (sequence number, id).
    fn from((sequence, id): (u64, u64)) -> Self {
        Self { sequence, id }
    }
}

impl From<TaskKey> for (u64, u64) {
    fn from(key: TaskKey) -> Self {
        (key.sequence, key.id)
    }
}

impl std::fmt::Display for TaskKey {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.sequence {
            0 => write!(out, "task {}", self.id),
            batch => write!(out, "task {} of batch {batch}", self.id),
        }
    }
}

/// One task, as it ran.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    /// Its identity.
    pub key: TaskKey,
    /// An index into [`Schedule::cores`].
    pub core: u32,
    /// Its first instant.
    pub start: i64,
    /// The instant after its last. Never before `start`.
    pub end: i64,
    /// The number of the function that it runs.
    pub subgraph: Option<i64>,
    /// The hash of that function.
    pub hash: Option<u64>,
    /// What people call it. May be empty.
    pub label: Box<str>,
    /// Whether it only joins edges of the graph, and does no work.
    pub is_virtual: bool,
}

impl Task {
    /// The time it covers.
    pub fn interval(&self) -> Interval {
        Interval { start: self.start, end: self.end }
    }

    /// Its length.
    pub fn duration(&self) -> i64 {
        self.end - self.start
    }
}

/// What a scheduler did. One file may hold any part of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    /// Every declared core, used or not.
    pub cores: Vec<ScheduledCore>,
    /// The tasks, in any order.
    pub tasks: Vec<Task>,
    /// (earlier, later), if the graph is known. A key that is no task's is a virtual task.
    pub edges: Option<Vec<(TaskKey, TaskKey)>>,
    /// Graphs that have not been matched with tasks yet.
    pub graphs: Vec<TaskGraph>,
    /// The calendar, as written.
    pub calendar: Option<Calendar>,
    /// The queues.
    pub queues: Vec<QueueDepth>,
    /// The caches.
    pub caches: Vec<CacheUse>,
    /// What a kernel did with its threads.
    pub threads: ThreadStates,
    /// Whether it was put together from all the views of its run, so that no other file repeats it.
    #[serde(default)]
    pub is_whole: bool,
}

impl Schedule {
    /// The tasks that are not virtual.
    pub fn real_tasks(&self) -> impl Iterator<Item = &Task> {
        self.tasks.iter().filter(|task| !task.is_virtual)
    }

    /// The positions of the tasks that pass `keep` on each core, in order of time.
    pub fn by_core(&self, keep: impl Fn(&Task) -> bool) -> Vec<Vec<u32>> {
        let mut lists = vec![Vec::new(); self.cores.len()];
        for (position, task) in self.tasks.iter().enumerate().filter(|(_, task)| keep(task)) {
            lists[task.core as usize].push(position as u32);
        }
        for list in &mut lists {
            list.sort_by_key(|&position| self.tasks[position as usize].interval());
        }
        lists
    }

    /// Whether `other` can be another file of the same run: one of them has no tasks, or both the same.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let times = |schedule: &Self| {
            let mut times: Vec<_> = schedule.real_tasks().map(|task| (task.key, task.interval())).collect();
            times.sort_unstable();
            times
        };
        let are_of_simulators = self.threads.is_empty() && other.threads.is_empty();
        are_of_simulators && (self.tasks.is_empty() || other.tasks.is_empty() || times(self) == times(other))
    }

    /// Takes from `other`, another file of the same run, whatever this one lacks.
    pub fn absorb(&mut self, mut other: Self) {
        let richness = |schedule: &Self| {
            let has_hashes = schedule.tasks.iter().any(|task| task.hash.is_some());
            (schedule.real_tasks().count(), has_hashes, schedule.cores.len())
        };
        if richness(&other) > richness(self) {
            std::mem::swap(self, &mut other);
        }
        self.is_whole |= other.is_whole;
        self.edges = self.edges.take().or(other.edges);
        self.calendar = self.calendar.take().or(other.calendar);
        self.graphs.extend(other.graphs);
        if self.queues.is_empty() && self.caches.is_empty() {
            (self.queues, self.caches) = (other.queues, other.caches);
        }
    }

    /// Gives the n-th virtual task with one id the batch n, for sources that do not record its batch.
    pub fn number_virtual_tasks(&mut self) {
        let mut joins: Vec<_> = self.tasks.iter_mut().filter(|task| task.is_virtual).collect();
        joins.order_by_key(|task| (task.key, task.start));
        for same in joins.chunk_by_mut(|left, right| left.key == right.key) {
            (0..).zip(same).for_each(|(n, task)| task.key.sequence = task.key.sequence.saturating_add(n));
        }
    }
}
