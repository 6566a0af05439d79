//! Spans, tasks, tile operations, and the flows between them.

use std::mem::MaybeUninit;

use whyslow::Result;
use whyslow::record::SpanId;

use crate::foreign::whyslow_text;
use crate::handles::{Recording, whyslow_lane, whyslow_machine, whyslow_span};
use crate::options::{label, task, whyslow_span_options, whyslow_task_key, whyslow_task_options};
use crate::registry::whyslow_recorder;
use crate::status::{offer, run, whyslow_status};

/// Opens a span on `lane`, inside any that are open there. `options` and `out` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_begin(
    recorder: whyslow_recorder,
    lane: whyslow_lane,
    name: whyslow_text,
    options: Option<&whyslow_span_options>,
    time: u64,
    out: Option<&mut MaybeUninit<whyslow_span>>,
) -> whyslow_status {
    record(recorder, out, |it| it.recorder.begin(it.lanes.get(lane.opaque)?, label(&name, options)?, time))
}

/// Closes the newest open span or task of `lane`. `out` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_end(
    recorder: whyslow_recorder,
    lane: whyslow_lane,
    time: u64,
    out: Option<&mut MaybeUninit<whyslow_span>>,
) -> whyslow_status {
    record(recorder, out, |it| it.recorder.end(it.lanes.get(lane.opaque)?, time))
}

/// Closes `span`. It is an error, and closes nothing, if that is not the newest open span of its lane.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_end_span(
    recorder: whyslow_recorder,
    span: whyslow_span,
    time: u64,
) -> whyslow_status {
    run(|| recorder.with(|it| it.recorder.end_span(it.span(span)?, time)))
}

/// Records a whole span, whatever is open on `lane`. `options` and `out` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_add_span(
    recorder: whyslow_recorder,
    lane: whyslow_lane,
    name: whyslow_text,
    options: Option<&whyslow_span_options>,
    start: u64,
    end: u64,
    out: Option<&mut MaybeUninit<whyslow_span>>,
) -> whyslow_status {
    record(recorder, out, |it| {
        it.recorder.span(it.lanes.get(lane.opaque)?, label(&name, options)?, start..end)
    })
}

/// Starts a task with a new key on `core`, which must not be running another. whyslow_end() on `core.lane`
/// ends it. `out` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_begin_task(
    recorder: whyslow_recorder,
    core: whyslow_machine,
    options: Option<&whyslow_task_options>,
    time: u64,
    out: Option<&mut MaybeUninit<whyslow_span>>,
) -> whyslow_status {
    record(recorder, out, |it| it.recorder.begin_task(it.machines.get(core.opaque)?, task(options)?, time))
}

/// Records a whole task with a new key on `core`. `out` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_add_task(
    recorder: whyslow_recorder,
    core: whyslow_machine,
    options: Option<&whyslow_task_options>,
    start: u64,
    end: u64,
    out: Option<&mut MaybeUninit<whyslow_span>>,
) -> whyslow_status {
    record(recorder, out, |it| it.recorder.task(it.machines.get(core.opaque)?, task(options)?, start..end))
}

/// Records a whole tile operation. Its name starts with its number and then its opcode, as in
/// "12 matmul a, b". `options` and `out` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_add_tile(
    recorder: whyslow_recorder,
    pipe: whyslow_lane,
    name: whyslow_text,
    options: Option<&whyslow_span_options>,
    start: u64,
    end: u64,
    out: Option<&mut MaybeUninit<whyslow_span>>,
) -> whyslow_status {
    record(recorder, out, |it| {
        it.recorder.tile(it.lanes.get(pipe.opaque)?, label(&name, options)?, start..end)
    })
}

/// Draws an arrow from the end of one span to the start of another.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_add_flow(
    recorder: whyslow_recorder,
    name: whyslow_text,
    from: whyslow_span,
    to: whyslow_span,
) -> whyslow_status {
    run(|| recorder.with(|it| it.recorder.flow(name.required("the name")?, it.span(from)?, it.span(to)?)))
}

/// Adds an edge to the task graph: `to` needs `from`. Both must have begun.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_add_task_flow(
    recorder: whyslow_recorder,
    from: whyslow_task_key,
    to: whyslow_task_key,
) -> whyslow_status {
    run(|| recorder.with(|it| it.recorder.task_flow((from.sequence, from.id), (to.sequence, to.id))))
}

/// Draws an arrow between the newest tile operations of `core` with these numbers, until its task ends. If
/// one is unknown, the flow is skipped and counted. `out`, which may be null, says whether it was drawn.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_add_tile_flow(
    recorder: whyslow_recorder,
    core: whyslow_machine,
    from: u64,
    to: u64,
    out: Option<&mut MaybeUninit<bool>>,
) -> whyslow_status {
    offer(out, || recorder.with(|it| it.recorder.tile_flow(it.machines.get(core.opaque)?, from, to)))
}

#[inline]
fn record(
    recorder: whyslow_recorder,
    out: Option<&mut MaybeUninit<whyslow_span>>,
    body: impl FnOnce(&mut Recording) -> Result<SpanId>,
) -> whyslow_status {
    offer(out, || recorder.with(|it| body(it).map(|span| it.span_handle(span))))
}
