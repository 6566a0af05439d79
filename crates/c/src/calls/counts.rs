//! Queues and caches.

use std::mem::MaybeUninit;

use crate::foreign::whyslow_text;
use crate::handles::{whyslow_cache, whyslow_machine, whyslow_queue};
use crate::registry::whyslow_recorder;
use crate::status::{give, run, whyslow_status};

/// Sets the length of the windows in which counters are sampled at export. The default is 100.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_set_window(recorder: whyslow_recorder, length: u64) -> whyslow_status {
    run(|| recorder.with(|it| it.recorder.set_window(length)))
}

/// Finds or declares the queue of `machine` with this name. Exports sample its depth once per window.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_declare_queue(
    recorder: whyslow_recorder,
    machine: whyslow_machine,
    name: whyslow_text,
    out: Option<&mut MaybeUninit<whyslow_queue>>,
) -> whyslow_status {
    give(out, || {
        recorder.with(|it| {
            let (machine, name) = (it.machines.get(machine.opaque)?, name.required("the name")?);
            Ok(whyslow_queue { opaque: it.queues.add(it.recorder.queue(machine, name)?) })
        })
    })
}

/// Finds or declares the queue of ready tasks with this name. Exports show its every change.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_declare_ready_queue(
    recorder: whyslow_recorder,
    name: whyslow_text,
    out: Option<&mut MaybeUninit<whyslow_queue>>,
) -> whyslow_status {
    give(out, || {
        recorder.with(|it| {
            let queue = it.recorder.ready_queue(name.required("the name")?);
            Ok(whyslow_queue { opaque: it.queues.add(queue) })
        })
    })
}

/// Finds or declares the cache of `machine` with this name.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_declare_cache(
    recorder: whyslow_recorder,
    machine: whyslow_machine,
    name: whyslow_text,
    out: Option<&mut MaybeUninit<whyslow_cache>>,
) -> whyslow_status {
    give(out, || {
        recorder.with(|it| {
            let (machine, name) = (it.machines.get(machine.opaque)?, name.required("the name")?);
            Ok(whyslow_cache { opaque: it.caches.add(it.recorder.cache(machine, name)?) })
        })
    })
}

/// Counts an item entering `queue`.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_push(
    recorder: whyslow_recorder,
    queue: whyslow_queue,
    time: u64,
) -> whyslow_status {
    run(|| recorder.with(|it| it.recorder.push(it.queues.get(queue.opaque)?, time)))
}

/// Counts an item leaving `queue`. Exports warn if its depth falls below zero.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_pop(recorder: whyslow_recorder, queue: whyslow_queue, time: u64) -> whyslow_status {
    run(|| recorder.with(|it| it.recorder.pop(it.queues.get(queue.opaque)?, time)))
}

/// Counts an access that `cache` served.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_hit(recorder: whyslow_recorder, cache: whyslow_cache, time: u64) -> whyslow_status {
    run(|| recorder.with(|it| it.recorder.hit(it.caches.get(cache.opaque)?, time)))
}

/// Counts an access that `cache` could not serve.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_miss(
    recorder: whyslow_recorder,
    cache: whyslow_cache,
    time: u64,
) -> whyslow_status {
    run(|| recorder.with(|it| it.recorder.miss(it.caches.get(cache.opaque)?, time)))
}
