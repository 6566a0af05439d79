//! The records of one file.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use whyslow_model::{Accelerator, Interval, Strings};

use super::overhead::PORTION_NS;
use super::record::{
    Call, Event, EventKind, HostWork, Kernel, Operation, Pass, Scores, Signature, Site, Slice,
};

/// A shorter time between two operators is the ordinary cost of calling the next.
pub(super) const LONG_NS: i64 = 200_000;

/// What one process did in its typical steps or, without steps, in the selected range.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Process {
    /// The start of the file's first span.
    pub first: i64,
    /// The number of steps, or 0.
    pub steps: usize,
    /// Their time together, as the slower of host and device has it.
    pub length: f64,
    /// The host's time in each of them or, without steps, all of it.
    pub windows: Vec<Interval>,
    pub on_device: bool,
    /// Whether the program uses a device whose work is not recorded.
    pub lacks_device: bool,
    pub accelerator: Option<Accelerator>,
    pub has_operators: bool,
    pub has_shapes: bool,
    pub has_stacks: bool,
    /// About how much of the host's time the profiler has added.
    pub overhead: f64,
    /// Without a device: when the profiler has added each further portion of that to the main thread.
    pub overhead_marks: Vec<i64>,
    pub main_thread: Option<u32>,
    /// The host's time in calls that wait for a device or its driver.
    pub waiting: f64,
    /// The time in which the host only waits for a library such as gloo.
    pub communicating: f64,
    pub compiling: Compiling,

    pub names: Strings,
    pub sites: Vec<Site>,
    pub signatures: Vec<Signature>,
    /// Thread by thread, each in order of time. So are the operations, kernels and events.
    pub calls: Vec<Call>,
    /// Those of `calls` from here on stand for kernels whose launch is not recorded.
    pub host_calls: usize,
    pub operations: Vec<Operation>,
    pub kernels: Vec<Kernel>,
    pub events: Vec<Event>,
    pub scores: Vec<Scores>,
    pub host_work: Vec<HostWork>,
}

/// Compilation in all the selected steps, typical or not, apart from those that lead the trace as its warm-up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Compiling {
    /// The number of steps that compile, and of those that were looked at.
    pub steps: usize,
    pub all_steps: usize,
    pub time: f64,
    pub all_time: f64,
    pub site: u32,
}

impl Process {
    pub fn signature(&self, operation: &Operation) -> &Signature {
        &self.signatures[operation.signature as usize]
    }

    pub fn call(&self, call: u32) -> &Call {
        &self.calls[call as usize]
    }

    /// The positions of the calls that overlap a slice of a thread.
    pub fn calls_during(&self, Slice { track, time }: Slice) -> Range<usize> {
        let calls = &self.calls[..self.host_calls];
        let first =
            calls.partition_point(|call| (call.host.track, call.host.time.end) <= (track, time.start));
        first
            ..calls
                .partition_point(|call| (call.host.track, call.host.time.start) < (track, time.end))
                .max(first)
    }

    /// The calls of the host, each with its time and that which was spent on calling it.
    pub fn with_leads(&self) -> impl Iterator<Item = (&Call, Slice)> {
        let mut previous: Option<Slice> = None;
        self.calls[..self.host_calls].iter().map(move |call| {
            let Slice { track, time } = call.host;
            let before = previous.replace(call.host).filter(|before| before.track == track);
            let start =
                before.map_or(time.start, |before| before.time.end.clamp(time.start - LONG_NS, time.start));
            (call, Slice { track, time: Interval { start, ..time } })
        })
    }

    /// The time that each compiled graph in `region` takes apart from its calls. Its kernels on a CPU are not recorded.
    pub fn compiled_graphs(&self, region: Slice) -> impl Iterator<Item = f64> {
        let before = |time: i64| {
            self.events
                .partition_point(|event| (event.host.track, event.host.time.start) < (region.track, time))
        };
        let inside = self.events.get(before(region.time.start)..before(region.time.end)).unwrap_or_default();
        let own = |graph: &Event| {
            let calls = &self.calls[self.calls_during(graph.host)];
            graph.host.duration() - calls.iter().map(|call| call.host.duration()).sum::<f64>()
        };
        inside.iter().filter(|event| event.kind == EventKind::CompiledKernels).map(own)
    }

    /// The time of `slices` in each step.
    pub fn by_step(&self, slices: &[Slice]) -> Vec<f64> {
        let mut times = vec![0.0; self.windows.len()];
        for slice in slices {
            let step = self.windows.partition_point(|window| window.start <= slice.time.start);
            times[step.saturating_sub(1)] += slice.duration();
        }
        times
    }

    /// About how much of a slice of the main thread is the profiler's, in a process without a device.
    pub fn overhead_during(&self, slice: Slice) -> f64 {
        if Some(slice.track) != self.main_thread {
            return 0.0;
        }
        let before = |time: i64| self.overhead_marks.partition_point(|&mark| mark < time);
        let portions = before(slice.time.end).saturating_sub(before(slice.time.start));
        portions as f64 * PORTION_NS
    }

    /// The time that the host needs for its own work, without the profiler.
    pub fn host_time(&self) -> f64 {
        let in_steps: i64 = self.windows.iter().map(|window| window.duration()).sum();
        (in_steps as f64 - self.waiting - self.communicating - self.overhead).max(0.0)
    }

    pub fn operations_in(&self, range: &Range<u32>) -> &[Operation] {
        &self.operations[range.start as usize..range.end as usize]
    }

    pub fn kernels_of(&self, operation: &Operation) -> &[Kernel] {
        &self.kernels[operation.kernels.start as usize..operation.kernels.end as usize]
    }

    pub fn events_of(&self, kind: EventKind) -> impl Iterator<Item = &Event> {
        self.events.iter().filter(move |event| event.kind == kind)
    }

    /// Whether the operation's main kernel runs in fp32 without tensor cores.
    pub fn is_plain_fp32(&self, operation: &Operation) -> bool {
        let longest = self.kernels_of(operation).iter().max_by_key(|kernel| kernel.slice.time.duration());
        longest.is_some_and(|kernel| kernel.traits.is_plain_fp32)
    }

    /// The number of nodes in each backward pass. A pass ends where the model runs forward again.
    pub fn backward_passes(&self) -> Vec<usize> {
        let computes = |call: &&Call| call.pass == Pass::Backward || !call.operations.is_empty();
        let mut calls: Vec<&Call> = self.calls.iter().filter(computes).collect();
        calls.sort_by_key(|call| call.host.time.start);
        let runs = calls.chunk_by(|left, right| left.pass == right.pass);
        runs.filter(|calls| calls[0].pass == Pass::Backward).map(<[_]>::len).collect()
    }
}
