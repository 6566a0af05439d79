//! Chrome's Trace Event JSON, as PyTorch, clang, Bazel, Chrome, Node and many others write it.
//!
//! `envelope` finds the event array and `pipeline` cuts it into chunks. Threads parse the chunks
//! (`batch`) and take turns to add their `harvest`, in file order, to one `collector`. `finish` then
//! sorts the spans, and `producers` says what each of them means.

mod async_ops;
mod batch;
mod collector;
mod digits;
mod envelope;
mod event;
mod finish;
mod harvest;
mod keys;
mod kineto;
mod known;
mod layout;
mod links;
mod pipeline;
mod places;
mod producers;
#[cfg(test)]
mod recurring_tests;
mod samples;
mod shapes;
mod skeletons;
#[cfg(test)]
mod tests;
mod trouble;

use whyslow_model::{Result, Run};

pub(crate) use self::collector::EventId;
pub(crate) use self::layout::{Layout, WrittenLane};
pub(crate) use self::links::{Binding, FlowPoint, links};
pub(crate) use self::places::{gpu_name, with_id};
pub(crate) use self::producers::{is_collective, loads_input, runtime_role};
use crate::input::{Context, Source, Twin};
use crate::json;
use crate::registry::{Format, Reader};

pub(crate) static FORMAT: Format = Format {
    name: "trace-event",
    description: "Chrome Trace Event JSON: PyTorch, clang -ftime-trace, Bazel, msprof, Chrome, Node, CMake, JAX",
    reader: Reader::Stream { recognises, read },
};

/// Small enough to stay in the processor's cache between reading and parsing, and large enough that threads seldom meet.
const CHUNK_BYTES: usize = 768 << 10;

fn recognises(head: &[u8]) -> bool {
    let Some(start) = json::document_start(head) else { return false };
    let has = |key| json::has_key(&head[start..], key);
    // The last two come before the events and can be longer than the head.
    has("traceEvents")
        || has("ph") && (has("ts") || has("pid") || has("name"))
        || has("schemaVersion") && (has("distributedInfo") || has("deviceProperties"))
        || has("systemTraceEvents")
}

fn read(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    Ok(vec![read_in_chunks(source, context, CHUNK_BYTES)?])
}

fn read_in_chunks(source: &mut Source, context: &mut Context, chunk_bytes: usize) -> Result<Run> {
    let (collector, envelope) = collect(source, context, chunk_bytes)?;
    if let Twin::Wanted = context.twin
        && let Some(twin) = collector.twin()
        && let Ok((run, _)) = finish::finish(twin, &envelope, &mut Context::new(Default::default()))
    {
        context.twin = Twin::Given(Box::new(run));
    }
    Ok(finish::finish(collector, &envelope, context)?.0)
}

/// Reads a trace for the reader of one of its flavours.
pub(crate) fn read_with_layout(source: &mut Source, context: &mut Context) -> Result<(Run, Layout)> {
    let (collector, envelope) = collect(source, context, CHUNK_BYTES)?;
    let mut layout = Layout::of(&collector, &envelope);
    let (run, tracks) = finish::finish(collector, &envelope, context)?;
    layout.lanes.iter_mut().zip(tracks).for_each(|(lane, track)| lane.track = track);
    Ok((run, layout))
}

fn collect(
    source: &mut Source,
    context: &mut Context,
    chunk_bytes: usize,
) -> Result<(collector::Collector, envelope::Envelope)> {
    let (mut envelope, first_bytes) = envelope::Envelope::open(source)?;
    let (mut collector, ending) = pipeline::collect(source, first_bytes, context, chunk_bytes)?;
    envelope.close(ending, &mut collector.trouble)?;
    Ok((collector, envelope))
}
