//! The constants and structs with which C describes things, and their Rust values.
//!
//! A choice is an integer, since C may pass any value for an enum. None is zero, so a forgotten one is an error.

use whyslow::record::{Clock, Export, Label, LaneKind, Machine, Task};
use whyslow::{Error, Result};

use crate::foreign::whyslow_text;

/// What the times that a recorder is given count.
pub type whyslow_clock = u32;
/// Cycles.
pub const WHYSLOW_CLOCK_CYCLES: whyslow_clock = 1;
/// Nanoseconds.
pub const WHYSLOW_CLOCK_NANOSECONDS: whyslow_clock = 2;

pub fn clock(clock: whyslow_clock, hertz: u64) -> Result<Clock> {
    match (clock, hertz) {
        (WHYSLOW_CLOCK_CYCLES, 0) => Ok(Clock::Cycles),
        (WHYSLOW_CLOCK_CYCLES, _) => Ok(Clock::Hertz(hertz)),
        (WHYSLOW_CLOCK_NANOSECONDS, 0) => Ok(Clock::Nanoseconds),
        (WHYSLOW_CLOCK_NANOSECONDS, _) => Err(Error::usage("only a clock of cycles takes a rate in hertz")),
        _ => Err(unknown("clock", clock)),
    }
}

/// What a machine is.
pub type whyslow_machine_kind = u32;
/// A core, which runs tasks. No two may have one index, whatever their types.
pub const WHYSLOW_MACHINE_CORE: whyslow_machine_kind = 1;
/// The pseudo-core whose tasks are all virtual. It is not counted as a core.
pub const WHYSLOW_MACHINE_HUB: whyslow_machine_kind = 2;
/// The device as a whole.
pub const WHYSLOW_MACHINE_DEVICE: whyslow_machine_kind = 3;
/// A processor that places tasks on cores.
pub const WHYSLOW_MACHINE_SCHEDULER: whyslow_machine_kind = 4;
/// A pipe that is modelled apart from its core, with queues of its own.
pub const WHYSLOW_MACHINE_PIPE: whyslow_machine_kind = 5;
/// A cache or memory that several machines share.
pub const WHYSLOW_MACHINE_CACHE: whyslow_machine_kind = 6;

/// Describes a machine.
#[repr(C)]
pub struct whyslow_machine_options {
    size: u32,
    kind: whyslow_machine_kind,
    index: u32,
    /// Its process id, or 0 for one made of its kind and index.
    pid: u32,
    /// The type of a core, such as "matrix". Other kinds ignore it.
    core_type: whyslow_text,
    /// Its name, or null for one made of its kind and index.
    name: whyslow_text,
}

pub fn machine(options: Option<&whyslow_machine_options>) -> Result<Machine> {
    let options = options.ok_or_else(|| Error::usage("the machine's options are a null pointer"))?;
    check_size(options, options.size)?;
    let index = options.index;
    let mut machine = match options.kind {
        WHYSLOW_MACHINE_CORE => Machine::core(options.core_type.required("the core's type")?, index),
        WHYSLOW_MACHINE_HUB => Machine::hub(index),
        WHYSLOW_MACHINE_DEVICE => Machine::device(index),
        WHYSLOW_MACHINE_SCHEDULER => Machine::scheduler(index),
        WHYSLOW_MACHINE_PIPE => Machine::pipe(index),
        WHYSLOW_MACHINE_CACHE => Machine::cache(index),
        kind => return Err(unknown("kind of machine", kind)),
    };
    if let Some(name) = options.name.optional("the name")? {
        machine = machine.named(name);
    }
    Ok(if options.pid == 0 { machine } else { machine.pid(options.pid) })
}

/// What a lane is.
pub type whyslow_lane_kind = u32;
/// A scheduler's thread, a buffer allocator, or anything else that is only shown.
pub const WHYSLOW_LANE_THREAD: whyslow_lane_kind = 1;
/// A work pipe of a core, whose utilisation is measured.
pub const WHYSLOW_LANE_PIPE: whyslow_lane_kind = 2;

pub fn lane_kind(kind: whyslow_lane_kind) -> Result<LaneKind> {
    match kind {
        WHYSLOW_LANE_THREAD => Ok(LaneKind::Thread),
        WHYSLOW_LANE_PIPE => Ok(LaneKind::Pipe),
        _ => Err(unknown("kind of lane", kind)),
    }
}

/// Flag: the span is start-up of the simulator. It is shown, but not counted as work.
pub const WHYSLOW_SPAN_SETUP: u32 = 1;

/// What a span may have besides its name.
#[repr(C)]
pub struct whyslow_span_options {
    size: u32,
    /// WHYSLOW_SPAN_ flags.
    flags: u32,
    /// Free text that viewers show when the span is selected, or null.
    hint: whyslow_text,
}

#[inline]
pub fn label<'a>(name: &'a whyslow_text, options: Option<&'a whyslow_span_options>) -> Result<Label<'a>> {
    let label = Label::new(name.required("the name")?);
    let Some(options) = options else { return Ok(label) };
    check_size(options, options.size)?;
    check_flags(options.flags, WHYSLOW_SPAN_SETUP)?;
    let label = label.hint(options.hint.optional("the hint")?.unwrap_or_default());
    Ok(if options.flags & WHYSLOW_SPAN_SETUP == 0 { label } else { label.setup() })
}

/// Flag: the task joins edges of the graph, and does no work.
pub const WHYSLOW_TASK_VIRTUAL: u32 = 1;
/// Flag: the task's `subgraph` is set.
pub const WHYSLOW_TASK_HAS_SUBGRAPH: u32 = 2;
/// Flag: the task's `hash` is set.
pub const WHYSLOW_TASK_HAS_HASH: u32 = 4;

/// What tells a task from all others.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct whyslow_task_key {
    /// The number of its batch.
    pub sequence: u64,
    /// Unique within its batch.
    pub id: u64,
}

/// Describes a node of the task graph.
#[repr(C)]
pub struct whyslow_task_options {
    size: u32,
    /// WHYSLOW_TASK_ flags.
    flags: u32,
    key: whyslow_task_key,
    /// What people call it, or null. Tasks with one label are grouped in results.
    label: whyslow_text,
    /// The number of the function that it runs.
    subgraph: i64,
    /// The hash of that function, by which a calendar names it.
    hash: u64,
}

pub fn task(options: Option<&whyslow_task_options>) -> Result<Task<'_>> {
    let options = options.ok_or_else(|| Error::usage("the task's options are a null pointer"))?;
    check_size(options, options.size)?;
    check_flags(options.flags, WHYSLOW_TASK_VIRTUAL | WHYSLOW_TASK_HAS_SUBGRAPH | WHYSLOW_TASK_HAS_HASH)?;
    let label = options.label.optional("the label")?.unwrap_or_default();
    let mut task = Task::new(options.key.id).sequence(options.key.sequence).label(label);
    if options.flags & WHYSLOW_TASK_HAS_SUBGRAPH != 0 {
        task = task.subgraph(options.subgraph);
    }
    if options.flags & WHYSLOW_TASK_HAS_HASH != 0 {
        task = task.hash(options.hash);
    }
    Ok(if options.flags & WHYSLOW_TASK_VIRTUAL == 0 { task } else { task.virtual_join() })
}

/// A format in which a recording can be written.
pub type whyslow_export = u32;
/// Chrome Trace Event JSON, for Perfetto. It holds the most.
pub const WHYSLOW_EXPORT_CHROME: whyslow_export = 1;
/// The same, with a begin and an end event for each span.
pub const WHYSLOW_EXPORT_CHROME_RAW: whyslow_export = 2;
/// ftrace text, as Linux writes it.
pub const WHYSLOW_EXPORT_FTRACE: whyslow_export = 3;
/// The tasks of each core, as JSON.
pub const WHYSLOW_EXPORT_TASKS: whyslow_export = 4;
/// The operations of each core's pipes, as JSON.
pub const WHYSLOW_EXPORT_PIPES: whyslow_export = 5;
/// The order of the tasks as a static schedule, in JSON.
pub const WHYSLOW_EXPORT_CALENDAR: whyslow_export = 6;

pub fn export(format: whyslow_export) -> Result<Export> {
    match format {
        WHYSLOW_EXPORT_CHROME => Ok(Export::Chrome),
        WHYSLOW_EXPORT_CHROME_RAW => Ok(Export::ChromeRaw),
        WHYSLOW_EXPORT_FTRACE => Ok(Export::Ftrace),
        WHYSLOW_EXPORT_TASKS => Ok(Export::Tasks),
        WHYSLOW_EXPORT_PIPES => Ok(Export::Pipes),
        WHYSLOW_EXPORT_CALENDAR => Ok(Export::Calendar),
        _ => Err(unknown("export format", format)),
    }
}

/// Each struct has had one size so far. When one grows, copy the caller's `size` bytes over a zeroed struct.
fn check_size<T>(options: &T, size: u32) -> Result<()> {
    match size_of_val(options) {
        known if known == size as usize => Ok(()),
        known => Err(Error::usage(format!(
            "the options' size is {size}, not {known}: set it to their sizeof, and link a library as new as the header"
        ))),
    }
}

fn check_flags(flags: u32, known: u32) -> Result<()> {
    if flags & !known == 0 { Ok(()) } else { Err(unknown("flag", flags & !known)) }
}

fn unknown(what: &str, value: u32) -> Error {
    Error::usage(format!("{value} is no {what} that this version knows"))
}
