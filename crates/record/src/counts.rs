//! Recording what queues and caches do.

use whyslow_model::Result;

use crate::log::Timed;
use crate::{MachineId, Recorder};

/// The process that shows the ready queues.
pub(crate) const READY_PID: u32 = 2000;
/// The process that shows counters summed over machines.
pub(crate) const SUMS_PID: u32 = 3000;

/// A declared queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Queue(Handle);

/// A declared cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cache(Handle);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Handle {
    owner: u32,
    index: u32,
}

/// A queue or a cache.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Counted {
    /// The position of its machine. A ready queue has none.
    pub machine: Option<u32>,
    pub name: String,
    pub is_cache: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Count {
    pub time: u64,
    order: u64,
    /// A position in [`Recorder::counted`].
    pub of: u32,
    /// A push or a hit, and not a pop or a miss.
    pub is_up: bool,
}

impl Timed for Count {
    fn reach(&self) -> u64 {
        self.time
    }

    fn order(&self) -> u64 {
        self.order
    }
}

impl Recorder {
    /// The queue of `machine` with this name, which is declared if new. Exports sample its depth once
    /// per window, and sum it with the queues of that name on other machines of the kind.
    pub fn queue(&mut self, machine: MachineId, name: &str) -> Result<Queue> {
        self.declare(machine, name, false).map(Queue)
    }

    /// The queue of ready tasks with this name, which is declared if new. Exports show its every change.
    pub fn ready_queue(&mut self, name: &str) -> Queue {
        let queue = Counted { machine: None, name: name.to_owned(), is_cache: false };
        let index = self.counted.iter().position(|known| *known == queue).unwrap_or_else(|| {
            self.counted.push(queue);
            self.counted.len() - 1
        });
        Queue(Handle { owner: self.identity, index: index as u32 })
    }

    /// The cache of `machine` with this name, which is declared if new.
    pub fn cache(&mut self, machine: MachineId, name: &str) -> Result<Cache> {
        self.declare(machine, name, true).map(Cache)
    }

    /// Counts an item entering `queue`.
    pub fn push(&mut self, queue: Queue, time: u64) -> Result<()> {
        self.count(queue.0, time, true)
    }

    /// Counts an item leaving `queue`. Exports warn if a queue's depth falls below zero.
    pub fn pop(&mut self, queue: Queue, time: u64) -> Result<()> {
        self.count(queue.0, time, false)
    }

    /// Counts an access that `cache` served.
    pub fn hit(&mut self, cache: Cache, time: u64) -> Result<()> {
        self.count(cache.0, time, true)
    }

    /// Counts an access that `cache` could not serve.
    pub fn miss(&mut self, cache: Cache, time: u64) -> Result<()> {
        self.count(cache.0, time, false)
    }

    fn declare(&mut self, machine: MachineId, name: &str, is_cache: bool) -> Result<Handle> {
        self.check_owner(machine.own.owner)?;
        let known = self.machines[machine.index as usize].counted.entry((name.to_owned(), is_cache));
        let index = *known.or_insert_with(|| {
            self.counted.push(Counted { machine: Some(machine.index), name: name.to_owned(), is_cache });
            self.counted.len() as u32 - 1
        });
        Ok(Handle { owner: self.identity, index })
    }

    fn count(&mut self, handle: Handle, time: u64, is_up: bool) -> Result<()> {
        self.check_owner(handle.owner)?;
        self.check_time(time)?;
        let order = self.next_order();
        self.counts.push(Count { time, order, of: handle.index, is_up });
        Ok(())
    }
}
