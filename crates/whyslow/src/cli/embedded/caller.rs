//! The program that a command runs in, if it is not `whyslow` itself. It takes the place of the
//! process's arguments and streams, and so, like them, is reached without being passed around.

use std::cell::RefCell;
use std::io::{self, Write};

use super::{Answer, Call};
use crate::{Inputs, Progress, Result};

thread_local! {
    static CALLER: RefCell<Option<(Call, Answer)>> = const { RefCell::new(None) };
}

/// Runs `command` on behalf of `call`.
pub(super) fn answering<T>(call: Call, command: impl FnOnce() -> Result<T>) -> Result<(T, Answer)> {
    CALLER.set(Some((call, Answer::default())));
    let outcome = command();
    let answer = CALLER.take().map(|(_, answer)| answer).unwrap_or_default();
    Ok((outcome?, answer))
}

pub fn exists() -> bool {
    CALLER.with_borrow(Option::is_some)
}

/// Lets `add` add to the answer. `None` if there is no caller.
pub fn answer(add: impl FnOnce(&mut Answer)) -> Option<()> {
    CALLER.with_borrow_mut(|caller| caller.as_mut().map(|(_, answer)| add(answer)))
}

/// Puts the caller's inputs in place of those that were parsed.
pub fn supply(inputs: &mut Inputs) {
    CALLER.with_borrow(|caller| {
        if let Some((call, _)) = caller {
            inputs.progress = call.progress.clone();
            if !call.inputs.is_empty() {
                inputs.inputs.clone_from(&call.inputs);
            }
        }
    });
}

/// `out`, which fails once the caller has given up, so that no file appears after that.
pub fn cancellable(out: &mut dyn Write) -> impl Write {
    let progress = CALLER.with_borrow(|caller| caller.as_ref().map(|(call, _)| call.progress.clone()));
    Cancellable { out, progress: progress.unwrap_or_default() }
}

struct Cancellable<'a> {
    out: &'a mut dyn Write,
    progress: Progress,
}

impl Write for Cancellable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.progress.check().map_err(io::Error::other)?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
