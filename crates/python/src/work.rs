//! Between the library and the interpreter: its lock, its signals and its exceptions.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use whyslow::Progress;

/// Between two looks for a signal.
const TICK: Duration = Duration::from_millis(50);
/// How long cancelled work is given to clear up. After that it ends on its own.
const GRACE: Duration = Duration::from_millis(500);
/// That of a program's main thread.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` while other Python threads go on, and gives it up if a signal's handler raises.
///
/// It has a thread of its own because handlers run only on the main thread, which must be free for them.
pub fn interruptibly<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(Progress) -> whyslow::Result<T> + Send + 'static,
) -> PyResult<T> {
    let progress = Progress::default();
    let (shared, (done, mut outcome)) = (progress.clone(), mpsc::channel());
    let thread =
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || _ = done.send(work(shared)))?;
    let mut wait = |time| {
        let outcome = &mut outcome;
        py.detach(move || outcome.recv_timeout(time))
    };
    loop {
        match wait(TICK) {
            Ok(outcome) => return outcome.map_err(exception),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(thread.join().expect_err("only a panic sends nothing"))
            }
        }
        py.check_signals().inspect_err(|_| {
            progress.cancel();
            _ = wait(GRACE);
        })?;
    }
}

/// The exception for `error`, of a class in `whyslow._errors`.
pub fn exception(error: whyslow::Error) -> PyErr {
    Python::attach(|py| {
        let arguments = (format!("{:?}", error.kind), error.message, error.file);
        let made = py.import("whyslow._errors").and_then(|errors| errors.call_method1("of_kind", arguments));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}

/// Small values cross as the JSON that the program writes, and so cannot differ from it.
pub fn to_json(value: &impl serde::Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(|error| PyRuntimeError::new_err(error.to_string()))
}
