//! Writing a recording out. Listeners run once the recorder is released, so they may call it.

use std::ffi::c_void;
use std::{panic, thread};

use whyslow::Result;
use whyslow::record::Save;

use crate::foreign::{Sink, tell, whyslow_listener, whyslow_sink, whyslow_text};
use crate::options::{export, whyslow_export};
use crate::registry::whyslow_recorder;
use crate::status::{run, whyslow_status};

/// Streams one export to `sink`, which runs on this thread. Its calls to this recorder are errors, as are
/// those to one that another thread is using. `listener` may be null. Both get `context`.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_write(
    recorder: whyslow_recorder,
    format: whyslow_export,
    sink: whyslow_sink,
    listener: whyslow_listener,
    context: *mut c_void,
) -> whyslow_status {
    run(|| {
        let mut sink = Sink::new(sink, context)?;
        let diagnostics = recorder.lend(|it| it.recorder.write(export(format)?, &mut sink))?;
        tell(listener, context, &diagnostics);
        Ok(())
    })
}

/// Writes one export to a file, whole or not at all. `listener` may be null, and gets `context`.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_save(
    recorder: whyslow_recorder,
    format: whyslow_export,
    path: whyslow_text,
    listener: whyslow_listener,
    context: *mut c_void,
) -> whyslow_status {
    run(|| {
        let path = path.required("the path")?;
        let diagnostics = recorder.with(|it| on_a_new_thread(|| it.recorder.save(export(format)?, path)))?;
        tell(listener, context, &diagnostics);
        Ok(())
    })
}

/// Writes five exports into `folder`, which is made if need be. `whyslow FOLDER` reads them as one run.
/// `listener` may be null, and gets `context`.
#[unsafe(no_mangle)]
pub extern "C" fn whyslow_save_all(
    recorder: whyslow_recorder,
    folder: whyslow_text,
    listener: whyslow_listener,
    context: *mut c_void,
) -> whyslow_status {
    run(|| {
        let folder = folder.required("the folder")?;
        let diagnostics = recorder.with(|it| on_a_new_thread(|| it.recorder.save_all(folder)))?;
        tell(listener, context, &diagnostics);
        Ok(())
    })
}

/// Naming a temporary file takes thread-local storage, which is gone when C++ destroys its globals. That is
/// just when many simulators save.
fn on_a_new_thread<T: Send>(save: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    thread::scope(|scope| {
        let saver = thread::Builder::new().spawn_scoped(scope, save)?;
        saver.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}
