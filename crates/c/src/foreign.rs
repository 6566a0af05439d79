//! Text and callbacks that come from C. Every `unsafe` block is here.
//!
//! Rust cannot make these values: it only gets them as arguments, from a caller who keeps the header's rules.

use std::ffi::{CStr, CString, c_char, c_void};
use std::io::{self, Write};

use whyslow::record::{Diagnostic, Severity};
use whyslow::{Error, Result};

/// UTF-8 that ends in a zero byte.
#[repr(transparent)]
pub struct whyslow_text(*const c_char);

impl whyslow_text {
    #[inline]
    pub fn optional(&self, what: &str) -> Result<Option<&str>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: it is not null, so by the header it ends in a zero and lasts for the call, as `self` does.
        let text = unsafe { CStr::from_ptr(self.0) };
        if text.to_bytes().is_ascii() {
            // SAFETY: ASCII is UTF-8. For short names, the full check costs several times as much.
            return Ok(Some(unsafe { str::from_utf8_unchecked(text.to_bytes()) }));
        }
        text.to_str().map(Some).map_err(|error| Error::usage(format!("{what} is not UTF-8: {error}")))
    }

    #[inline]
    pub fn required(&self, what: &str) -> Result<&str> {
        self.optional(what)?.ok_or_else(|| Error::usage(format!("{what} is a null pointer")))
    }
}

/// Takes the next `length` bytes of an export, and returns 0. Any other value stops the export.
pub type whyslow_sink =
    Option<unsafe extern "C" fn(context: *mut c_void, bytes: *const c_char, length: usize) -> i32>;

pub struct Sink {
    take: unsafe extern "C" fn(*mut c_void, *const c_char, usize) -> i32,
    context: *mut c_void,
    /// A buffered writer tries again when it is dropped, and C is not to hear of that.
    refusal: i32,
}

impl Sink {
    pub fn new(sink: whyslow_sink, context: *mut c_void) -> Result<Self> {
        let take = sink.ok_or_else(|| Error::usage("the sink is a null pointer"))?;
        Ok(Self { take, context, refusal: 0 })
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.refusal == 0 {
            // SAFETY: the caller gave this function with this context, and `bytes` outlives the call.
            self.refusal = unsafe { (self.take)(self.context, bytes.as_ptr().cast(), bytes.len()) };
        }
        match self.refusal {
            0 => Ok(bytes.len()),
            code => Err(io::Error::other(format!("the sink returned {code}"))),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// How much a diagnostic matters.
pub type whyslow_severity = u32;
/// Worth knowing. The figures are whole.
pub const WHYSLOW_SEVERITY_NOTE: whyslow_severity = 1;
/// Data was lost or repaired, so figures may be off.
pub const WHYSLOW_SEVERITY_WARNING: whyslow_severity = 2;

/// Something amiss in a recording, or that a format cannot hold.
#[repr(C)]
pub struct whyslow_diagnostic {
    pub size: u32,
    pub severity: whyslow_severity,
    /// How often it happened.
    pub count: u64,
    /// A stable name for the cause, such as "open_spans".
    pub code: *const c_char,
    /// The cause and its effect, for people.
    pub message: *const c_char,
}

/// Is called for each diagnostic after an export, on the same thread. `diagnostic` lasts until it returns.
pub type whyslow_listener =
    Option<unsafe extern "C" fn(context: *mut c_void, diagnostic: *const whyslow_diagnostic)>;

pub fn tell(listener: whyslow_listener, context: *mut c_void, diagnostics: &[Diagnostic]) {
    let Some(listener) = listener else { return };
    // They are made of literals and C strings, so they have no zero byte.
    let c_string = |text: &str| CString::new(text).unwrap_or_default();
    for Diagnostic { severity, count, code, message, .. } in diagnostics {
        let (code, message) = (c_string(code), c_string(message));
        let diagnostic = whyslow_diagnostic {
            size: size_of::<whyslow_diagnostic>() as u32,
            severity: match severity {
                Severity::Note => WHYSLOW_SEVERITY_NOTE,
                _ => WHYSLOW_SEVERITY_WARNING,
            },
            count: *count,
            code: code.as_ptr(),
            message: message.as_ptr(),
        };
        // SAFETY: the caller gave this function with this context, and the strings outlive the call.
        unsafe { listener(context, &diagnostic) };
    }
}
