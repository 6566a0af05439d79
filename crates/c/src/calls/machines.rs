//! Declaring machines and lanes.

use std::mem::MaybeUninit;

use crate::foreign::whyslow_text;
use crate::handles::{whyslow_lane, whyslow_machine};
use crate::options::{self, lane_kind, whyslow_lane_kind, whyslow_machine_options};
use crate::registry::whyslow_recorder;
use crate::status::{give, whyslow_status};

/// Declares a machine. Declaring its process id again renames it and forgets its tile operations.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_declare_machine(
    recorder: whyslow_recorder,
    options: Option<&whyslow_machine_options>,
    out: Option<&mut MaybeUninit<whyslow_machine>>,
) -> whyslow_status {
    give(out, || {
        recorder.with(|it| {
            let machine = it.recorder.machine(options::machine(options)?)?;
            let lane = whyslow_lane { opaque: it.lanes.add(machine.into()) };
            Ok(whyslow_machine { opaque: it.machines.add(machine), lane })
        })
    })
}

/// Finds or declares the work pipe of `core` with this name.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_declare_pipe(
    recorder: whyslow_recorder,
    core: whyslow_machine,
    name: whyslow_text,
    out: Option<&mut MaybeUninit<whyslow_lane>>,
) -> whyslow_status {
    give(out, || {
        recorder.with(|it| {
            let (core, name) = (it.machines.get(core.opaque)?, name.required("the name")?);
            Ok(whyslow_lane { opaque: it.lanes.add(it.recorder.pipe(core, name)?) })
        })
    })
}

/// Finds or declares the thread of `machine` with this name.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_declare_thread(
    recorder: whyslow_recorder,
    machine: whyslow_machine,
    name: whyslow_text,
    out: Option<&mut MaybeUninit<whyslow_lane>>,
) -> whyslow_status {
    give(out, || {
        recorder.with(|it| {
            let (machine, name) = (it.machines.get(machine.opaque)?, name.required("the name")?);
            Ok(whyslow_lane { opaque: it.lanes.add(it.recorder.thread(machine, name)?) })
        })
    })
}

/// Declares the lane with the thread id `tid`, or replaces its name and kind. Thread 1 is the machine's own.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_declare_lane(
    recorder: whyslow_recorder,
    machine: whyslow_machine,
    tid: u32,
    name: whyslow_text,
    kind: whyslow_lane_kind,
    out: Option<&mut MaybeUninit<whyslow_lane>>,
) -> whyslow_status {
    give(out, || {
        recorder.with(|it| {
            let (machine, name) = (it.machines.get(machine.opaque)?, name.required("the name")?);
            Ok(whyslow_lane { opaque: it.lanes.add(it.recorder.lane(machine, tid, name, lane_kind(kind)?)?) })
        })
    })
}
