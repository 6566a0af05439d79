//! The boundary: results and panics become a status and a message.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use whyslow::{Error, ErrorKind, Result};

/// The outcome of a call. Later versions may add errors.
pub type whyslow_status = i32;
/// The call did its job.
pub const WHYSLOW_OK: whyslow_status = 0;
/// The call is wrong: a null pointer, a bad handle, text that is not UTF-8, an end without a begin.
pub const WHYSLOW_ERROR_USAGE: whyslow_status = 1;
/// A file or a sink could not be written.
pub const WHYSLOW_ERROR_IO: whyslow_status = 2;
/// A name is too long, or there are too many spans.
pub const WHYSLOW_ERROR_LIMIT: whyslow_status = 3;
/// The recording cannot be put in this format.
pub const WHYSLOW_ERROR_DATA: whyslow_status = 4;
/// A bug in whyslow. The recorder can only be freed.
pub const WHYSLOW_ERROR_INTERNAL: whyslow_status = 5;

const MESSAGE_BYTES: usize = 4096;

thread_local! {
    /// It has no destructor, so it is still there when C++ destroys its globals.
    static MESSAGE: RefCell<[u8; MESSAGE_BYTES]> = const { RefCell::new([0; MESSAGE_BYTES]) };
}

/// Why a call failed. It is boxed, so that results stay small.
pub struct Failure(Box<(whyslow_status, String)>);

impl Failure {
    #[cold]
    pub fn internal(cause: &str) -> Self {
        Self(Box::new((WHYSLOW_ERROR_INTERNAL, format!("a bug in whyslow: {cause}"))))
    }

    #[cold]
    fn of_panic(panic: Box<dyn Any + Send>) -> Self {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        Self::internal(formatted.or(panic.downcast_ref().copied()).unwrap_or("a panic"))
    }

    #[cold]
    fn report(self) -> whyslow_status {
        let (status, text) = *self.0;
        let text = &text.as_bytes()[..text.floor_char_boundary(MESSAGE_BYTES - 1)];
        MESSAGE.with_borrow_mut(|message| {
            message[..text.len()].copy_from_slice(text);
            message[text.len()] = 0;
        });
        status
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        let status = match error.kind {
            ErrorKind::Usage => WHYSLOW_ERROR_USAGE,
            ErrorKind::Io => WHYSLOW_ERROR_IO,
            ErrorKind::Limit => WHYSLOW_ERROR_LIMIT,
            _ => WHYSLOW_ERROR_DATA,
        };
        Self(Box::new((status, error.to_string())))
    }
}

/// Runs the body of a call.
#[inline]
pub fn run(body: impl FnOnce() -> Result<(), Failure>) -> whyslow_status {
    // A panic poisons the lock of the recorder that it may have left half changed.
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| Err(Failure::of_panic(panic)));
    outcome.map_or_else(Failure::report, |()| WHYSLOW_OK)
}

/// Runs the body of a call whose result the caller may do without.
#[inline]
pub fn offer<T: Default>(
    out: Option<&mut MaybeUninit<T>>,
    body: impl FnOnce() -> Result<T, Failure>,
) -> whyslow_status {
    let mut value = T::default();
    let status = run(|| body().map(|made| value = made));
    if let Some(out) = out {
        out.write(value);
    }
    status
}

/// Runs the body of a call that makes a handle.
pub fn give<T: Default>(
    out: Option<&mut MaybeUninit<T>>,
    body: impl FnOnce() -> Result<T, Failure>,
) -> whyslow_status {
    match out {
        Some(_) => offer(out, body),
        None => run(|| Err(Error::usage("`out` is a null pointer").into())),
    }
}

pub fn message() -> *const c_char {
    MESSAGE.with_borrow(|message| message.as_ptr().cast())
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use whyslow::record::Clock;

    use super::*;
    use crate::registry;

    #[test]
    fn a_panic_is_a_status_and_spoils_only_its_recorder() {
        let text = || {
            MESSAGE.with_borrow(|message| {
                CStr::from_bytes_until_nul(message).unwrap().to_str().unwrap().to_owned()
            })
        };
        let create = || registry::create(Clock::Cycles);
        let (spoilt, other) = (create(), create());
        assert_eq!(run(|| spoilt.with(|_| panic!("at {}", text().len()))), WHYSLOW_ERROR_INTERNAL);
        assert_eq!(text(), "a bug in whyslow: at 0");
        assert_eq!(run(|| spoilt.with(|_| Ok(()))), WHYSLOW_ERROR_INTERNAL);
        assert_eq!(run(|| other.with(|_| Ok(()))), WHYSLOW_OK);

        assert_eq!(run(|| spoilt.free()), WHYSLOW_OK);
        assert_eq!(run(|| create().with(|_| Ok(()))), WHYSLOW_OK);
        assert_eq!(run(|| spoilt.with(|_| Ok(()))), WHYSLOW_ERROR_USAGE);
    }
}
