//! Making, rewinding and freeing recorders.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::handles::whyslow_checkpoint;
use crate::options::{self, whyslow_clock};
use crate::registry::{self, whyslow_recorder};
use crate::status::{self, give, run, whyslow_status};

/// Why this thread's latest failed call failed, or "". It lasts until another fails or the thread ends,
/// and is cut at 4095 bytes.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_message() -> *const c_char {
    status::message()
}

/// The version of the library, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Makes an empty recording. `hertz` is the number of cycles in a second, or 0 for no stated rate.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_recorder_new(
    clock: whyslow_clock,
    hertz: u64,
    out: Option<&mut MaybeUninit<whyslow_recorder>>,
) -> whyslow_status {
    give(out, || Ok(registry::create(options::clock(clock, hertz)?)))
}

/// Frees a recording with its checkpoints, and makes all its handles stale. It saves nothing.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_recorder_free(recorder: whyslow_recorder) -> whyslow_status {
    run(|| recorder.free())
}

/// Forgets what happened after `time`. Later spans go, with their flows, and so do later counts. A span that
/// ended later is open again or, if it was recorded whole, cut at `time`. Declarations stay.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_rollback(recorder: whyslow_recorder, time: u64) -> whyslow_status {
    run(|| {
        recorder.with(|it| {
            it.recorder.rollback(time);
            Ok(())
        })
    })
}

/// Marks the present state, for any number of calls to whyslow_rollback_to().
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_checkpoint_new(
    recorder: whyslow_recorder,
    out: Option<&mut MaybeUninit<whyslow_checkpoint>>,
) -> whyslow_status {
    give(out, || recorder.with(|it| Ok(it.add_checkpoint())))
}

/// Frees a checkpoint before its recorder does.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_checkpoint_free(
    recorder: whyslow_recorder,
    checkpoint: whyslow_checkpoint,
) -> whyslow_status {
    run(|| recorder.with(|it| it.free_checkpoint(checkpoint)))
}

/// Forgets every call since `checkpoint`, by any thread and whatever its time, apart from declarations.
/// It is an error if another rollback went back past the checkpoint.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_rollback_to(
    recorder: whyslow_recorder,
    checkpoint: whyslow_checkpoint,
) -> whyslow_status {
    run(|| recorder.with(|it| it.rollback_to(checkpoint)))
}
