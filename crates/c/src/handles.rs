//! Handles as C holds them, and the tables that lead back to Rust's. No value that C passes is trusted.

use std::collections::HashMap;
use std::hash::Hash;

use indexmap::IndexSet;
use whyslow::record::{Cache, Checkpoint, Clock, Lane, MachineId, Queue, Recorder, SpanId};
use whyslow::{Error, Result};

/// A row of spans on a machine. Viewers show it as a thread.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct whyslow_lane {
    pub opaque: u64,
}

/// A part of the simulated machine. Viewers show it as a process.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct whyslow_machine {
    pub opaque: u64,
    /// Its own lane, where a core's tasks go.
    pub lane: whyslow_lane,
}

/// A declared queue.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct whyslow_queue {
    pub opaque: u64,
}

/// A declared cache.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct whyslow_cache {
    pub opaque: u64,
}

/// A recorded span or task. It is stale once a rollback has dropped that.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct whyslow_span {
    opaque: [u64; 2],
}

/// A point in the sequence of calls, to roll back to.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct whyslow_checkpoint {
    opaque: [u64; 2],
}

/// A recorder, and what its handles stand for. Their upper halves are its serial number.
pub struct Recording {
    pub serial: u32,
    pub recorder: Recorder,
    pub machines: Table<MachineId>,
    pub lanes: Table<Lane>,
    pub queues: Table<Queue>,
    pub caches: Table<Cache>,
    checkpoints: HashMap<u64, Checkpoint>,
    checkpoints_made: u64,
}

impl Recording {
    pub fn new(serial: u32, clock: Clock) -> Self {
        Self {
            serial,
            recorder: Recorder::new(clock),
            machines: Table::new(serial, "machine"),
            lanes: Table::new(serial, "lane"),
            queues: Table::new(serial, "queue"),
            caches: Table::new(serial, "cache"),
            checkpoints: HashMap::new(),
            checkpoints_made: 0,
        }
    }

    /// Spans are too many for a table. The recorder checks their numbers itself.
    #[inline]
    pub fn span_handle(&self, span: SpanId) -> whyslow_span {
        let (position, order) = span.numbers();
        whyslow_span { opaque: [pack(self.serial, position), order] }
    }

    #[inline]
    pub fn span(&self, span: whyslow_span) -> Result<SpanId> {
        let [position, order] = span.opaque;
        Ok(self.recorder.span_numbered(unpack(self.serial, position, "span")?, order))
    }

    pub fn add_checkpoint(&mut self) -> whyslow_checkpoint {
        self.checkpoints_made += 1;
        self.checkpoints.insert(self.checkpoints_made, self.recorder.checkpoint());
        whyslow_checkpoint { opaque: [pack(self.serial, 0), self.checkpoints_made] }
    }

    pub fn rollback_to(&mut self, checkpoint: whyslow_checkpoint) -> Result<()> {
        let key = self.checkpoint_key(checkpoint)?;
        self.recorder.rollback_to(&self.checkpoints[&key])
    }

    pub fn free_checkpoint(&mut self, checkpoint: whyslow_checkpoint) -> Result<()> {
        let key = self.checkpoint_key(checkpoint)?;
        self.checkpoints.remove(&key);
        Ok(())
    }

    fn checkpoint_key(&self, checkpoint: whyslow_checkpoint) -> Result<u64> {
        let [owner, key] = checkpoint.opaque;
        unpack(self.serial, owner, "checkpoint")?;
        if self.checkpoints.contains_key(&key) { Ok(key) } else { Err(bad("checkpoint", "was freed")) }
    }
}

/// The declarations of one kind. Declaring something again gives the same handle.
pub struct Table<T> {
    serial: u32,
    what: &'static str,
    items: IndexSet<T>,
}

impl<T: Copy + Eq + Hash> Table<T> {
    fn new(serial: u32, what: &'static str) -> Self {
        Self { serial, what, items: IndexSet::new() }
    }

    pub fn add(&mut self, item: T) -> u64 {
        pack(self.serial, self.items.insert_full(item).0 as u32)
    }

    #[inline]
    pub fn get(&self, handle: u64) -> Result<T> {
        let position = unpack(self.serial, handle, self.what)?;
        self.items.get_index(position as usize).copied().ok_or_else(|| bad(self.what, "was never declared"))
    }
}

fn pack(serial: u32, position: u32) -> u64 {
    u64::from(serial) << 32 | u64::from(position)
}

#[inline]
fn unpack(serial: u32, handle: u64, what: &str) -> Result<u32> {
    if handle >> 32 == u64::from(serial) {
        Ok(handle as u32)
    } else {
        Err(bad(what, if handle == 0 { "is null" } else { "is another recorder's" }))
    }
}

#[cold]
fn bad(what: &str, fault: &str) -> Error {
    Error::usage(format!("the {what} {fault}"))
}
