//! The recorder's state, and the checks that all calls share.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use whyslow_model::{Error, Map, Result, Strings, TaskKey, limits};

use crate::Clock;
use crate::counts::{Count, Counted};
use crate::flows::Arrow;
use crate::log::Log;
use crate::machines::{LaneState, MachineState};
use crate::spans::{Span, TaskFields};

const DEFAULT_WINDOW: u64 = 100;

/// Records what a simulated machine does, rewinds on request, and exports the rest.
///
/// Times are the caller's, and need not rise from call to call. A call that returns an error changes
/// nothing, and the recorder stays usable.
#[derive(Debug)]
pub struct Recorder {
    /// Tells this recorder's handles from another's.
    pub(crate) identity: u32,
    pub(crate) clock: Clock,
    pub(crate) window: u64,
    /// The number of calls so far. It never rewinds, so it also tells a dropped span from its successor.
    pub(crate) order: u64,
    pub(crate) strings: Strings,
    pub(crate) machines: Vec<MachineState>,
    pub(crate) machine_of_pid: Map<u32, usize>,
    pub(crate) machine_of_core: Map<u32, usize>,
    pub(crate) lanes: Vec<LaneState>,
    pub(crate) spans: Log<Span>,
    /// By the position of the task's span.
    pub(crate) tasks: Map<u32, TaskFields>,
    pub(crate) span_of_task: Map<TaskKey, u32>,
    pub(crate) arrows: Log<Arrow>,
    pub(crate) skipped_flows: u64,
    pub(crate) counted: Vec<Counted>,
    pub(crate) counts: Log<Count>,
    /// (order of a rollback, earliest order that it undid). Both rise.
    pub(crate) rollbacks: Vec<(u64, u64)>,
}

impl Recorder {
    /// An empty recording.
    pub fn new(clock: Clock) -> Self {
        static RECORDERS: AtomicU32 = AtomicU32::new(0);
        Self {
            identity: RECORDERS.fetch_add(1, Relaxed),
            clock,
            window: DEFAULT_WINDOW,
            order: 0,
            strings: Strings::default(),
            machines: Vec::new(),
            machine_of_pid: Map::default(),
            machine_of_core: Map::default(),
            lanes: Vec::new(),
            spans: Log::default(),
            tasks: Map::default(),
            span_of_task: Map::default(),
            arrows: Log::default(),
            skipped_flows: 0,
            counted: Vec::new(),
            counts: Log::default(),
            rollbacks: Vec::new(),
        }
    }

    /// Sets the length of the windows in which counters are sampled at export. The default is 100.
    pub fn set_window(&mut self, length: u64) -> Result<()> {
        if length == 0 {
            return Err(Error::usage("a counter window must be at least 1 long"));
        }
        self.window = length;
        Ok(())
    }

    #[inline]
    pub(crate) fn next_order(&mut self) -> u64 {
        self.order += 1;
        self.order
    }

    #[inline]
    pub(crate) fn check_owner(&self, owner: u32) -> Result<()> {
        if owner == self.identity { Ok(()) } else { Err(Error::usage("this handle is another recorder's")) }
    }

    #[inline]
    pub(crate) fn check_time(&self, time: u64) -> Result<()> {
        // Chrome JSON gives a cycle a microsecond, which readers hold as nanoseconds.
        let latest = limits::TIMESTAMP as u64 / if self.clock == Clock::Nanoseconds { 1 } else { 1000 };
        if time <= latest {
            Ok(())
        } else {
            Err(Error::usage(format!("time {time} is past the limit of {latest}")))
        }
    }
}
