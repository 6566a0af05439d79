//! The records of a [`super::Process`]. They refer to each other by position, and to its names by id.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use whyslow_model::{Interval, Source, StrId};

use crate::classify::Purpose;
use crate::kernels::{Class, Traits};
use crate::roofline::{Cost, Operand};

/// A stretch of one thread or stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slice {
    pub track: u32,
    pub time: Interval,
}

impl Slice {
    pub fn duration(self) -> f64 {
        self.time.duration() as f64
    }
}

/// The part of a step that work belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pass {
    /// Also whatever else the program calls by itself.
    #[default]
    Forward,
    Backward,
    /// Forward work that the backward pass repeats, under activation checkpointing.
    Recompute,
    /// Anomaly detection's search of each gradient for NaN.
    NanCheck,
    Optimizer,
    /// Loading input, compiling or saving.
    Aside,
}

/// Where in the program something was called. What is not recorded is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Site {
    /// The nearest function of the user's program or of its model.
    pub function: String,
    /// The label of its frame.
    pub frame: String,
    pub file: String,
    pub line: u32,
    /// The class of the module that this function belongs to or, without a function, of the innermost.
    pub module: String,
    pub annotation: String,
}

impl Site {
    /// The position of the one of which nothing is known.
    pub const UNKNOWN: u32 = 0;

    pub fn source(&self) -> Option<Source> {
        let name =
            [&self.function, &self.module, &self.annotation].into_iter().find(|name| !name.is_empty())?;
        let is_method = !self.module.is_empty() && self.function == "forward";
        let name = if is_method { format!("{}.{name}", self.module) } else { name.clone() };
        Some(Source::new(&name, &self.file, self.line))
    }
}

/// An operator as the program or the autograd engine called it, or a call into the runtime outside any.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub host: Slice,
    pub name: StrId,
    pub pass: Pass,
    /// For the backward pass, that of the forward call.
    pub site: u32,
    /// The call whose gradient it computes.
    pub forward: Option<u32>,
    pub operations: Range<u32>,
    /// The number of operators in it, itself included.
    pub operators: u32,
    /// Whether `torch.compile` has made the code that calls it.
    pub is_compiled: bool,
    /// Whether it calls into a device's runtime.
    pub uses_device: bool,
    /// Whether it adds a gradient to that of a parameter.
    pub accumulates: bool,
}

/// An operator that does one kind of work, or a kernel that no such operator launched.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Operation {
    pub host: Slice,
    pub call: u32,
    pub signature: u32,
    pub pass: Pass,
    pub kernels: Range<u32>,
    /// That of its kernels or, in a process without a device, of the operator.
    pub time: f64,
    /// Whether it is a part of some [`Scores`], forward or backward.
    pub handles_scores: bool,
}

/// An operator with the shapes and types of its inputs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signature {
    pub name: StrId,
    pub class: Class,
    /// As the profiler wrote them.
    pub shapes: StrId,
    pub inputs: Vec<Operand>,
    pub cost: Option<Cost>,
    /// Its operations that take any time.
    pub uses: Option<Uses>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Uses {
    /// The position of the first.
    pub first: u32,
    pub count: usize,
    pub time: f64,
}

/// A kernel or a copy.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Kernel {
    pub slice: Slice,
    pub name: StrId,
    pub traits: Traits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EventKind {
    /// The host blocked until the device was done, which then stayed idle for this long.
    Block { idle_after: i64 },
    /// A launch waits for room in the device's queue.
    Stall,
    /// Memory is taken from the driver or given back.
    Allocation,
    /// A boolean mask is turned into positions, by the operator that is named.
    Selection,
    /// A pass begins. The optimizer's is one event, and the others have one for each operator.
    Pass(Pass),
    /// Anomaly detection records the Python stack of a forward operator.
    StackCapture,
    /// Code that `torch.compile` has made runs.
    Region,
    /// The same inside another region, which it resumes after a graph break.
    ResumedRegion,
    /// A graph of the compiler Inductor runs.
    CompiledKernels,
}

/// Something on the host that a rule looks for. Those of one kind and track do not overlap, regions aside.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Event {
    pub kind: EventKind,
    pub name: StrId,
    pub host: Slice,
    pub site: u32,
    pub call: Option<u32>,
}

/// Attention that writes its matrix of scores to memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Scores {
    /// From the product that makes the scores to the one that uses them.
    pub operations: Range<u32>,
    /// The calls that compute their gradients.
    pub backward: Vec<u32>,
    /// The number of queries and of keys.
    pub size: Option<[u64; 2]>,
    /// Whether half of the scores seem to be masked.
    pub is_causal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum HostWorkKind {
    Input,
    Compile,
    /// `torch.save` and its kin.
    Save,
    /// Code that calls no operator, or hardly any.
    Python,
}

/// All the times that the main thread does one thing other than running the model.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HostWork {
    pub kind: HostWorkKind,
    /// The frame that covers it and then, inwards, each that covers half of it. It is empty for untraced code
    /// directly in a step.
    pub frames: Vec<String>,
    /// What the library functions among those frames do.
    pub purpose: Option<Purpose>,
    pub site: u32,
    /// Without stacks, the calls on either side of it.
    pub after: StrId,
    pub before: Vec<StrId>,
    pub slices: Vec<Slice>,
    /// The part of its time in which no device is at work.
    pub idle: f64,
}

impl HostWork {
    pub fn time(&self) -> f64 {
        self.slices.iter().map(|slice| slice.duration()).sum()
    }
}
