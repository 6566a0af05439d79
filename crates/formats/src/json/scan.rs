//! Finds where JSON values end, without building them.
//!
//! Positions are indices into one buffer, which may end in the middle of a value. Beyond strict
//! JSON it accepts what real writers emit: raw control bytes and unknown escapes in strings, bare
//! `NaN` and `inf`, and trailing commas.

use fearless_simd::{Level, dispatch};
use whyslow_model::limits;

use super::vectors;

/// Why a value's end was not found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The buffer ends first.
    Incomplete,
    /// The byte at this position cannot stand there.
    Invalid(usize),
    /// It nests deeper than [`limits::JSON_DEPTH`].
    TooDeep,
}

/// A rule for where string values end.
pub(crate) trait Quotes {
    /// The position of the quote that closes the string whose text starts at `at`.
    fn closing(bytes: &[u8], at: usize, in_array: bool) -> Result<usize, Stop>;
}

/// A string ends at the first quote that is not escaped.
pub(crate) struct Strict;

/// A string ends at the first quote that is followed by what may follow a value. This reads the
/// names that PyTorch has written without escaping them.
pub(crate) struct Unescaped;

impl Quotes for Strict {
    #[inline]
    fn closing(bytes: &[u8], mut at: usize, _: bool) -> Result<usize, Stop> {
        // Most strings are too short to repay a call, so this uses the vectors that need no detection.
        if let Some(quote) = dispatch!(Level::baseline(), simd => vectors::plain_closing(simd, bytes, at)) {
            return Ok(quote);
        }
        loop {
            let rest = bytes.get(at..).unwrap_or_default();
            at += memchr::memchr3(b'"', b'\\', 0, rest).ok_or(Stop::Incomplete)?;
            match bytes[at] {
                b'"' => return Ok(at),
                b'\\' => at += 2,
                // Zeroed blocks are what a crash leaves in a file. They must not pass as one long name.
                _ if bytes.get(at + 1) == Some(&0) => return Err(Stop::Invalid(at)),
                _ => at += 1,
            }
        }
    }
}

impl Quotes for Unescaped {
    fn closing(bytes: &[u8], start: usize, in_array: bool) -> Result<usize, Stop> {
        let after = |at: usize| {
            let at = skip_space(bytes, at + 1);
            byte_at(bytes, at).map(|byte| (byte, at))
        };
        let key_follows = |at: usize| match after(at)? {
            (b'"', quote) => Ok(after(Strict::closing(bytes, quote + 1, false)?)?.0 == b':'),
            _ => Ok(false),
        };
        for at in start.. {
            let ends = match byte_at(bytes, at)? {
                b'"' => match after(at)? {
                    (b',', comma) => in_array || key_follows(comma)?,
                    (next, _) => next == if in_array { b']' } else { b'}' },
                },
                // The string has run into another object, which is not ours to swallow.
                b'{' if key_follows(at)? => return Err(Stop::Invalid(at)),
                0 => return Err(Stop::Invalid(at)),
                _ => false,
            };
            if ends {
                return Ok(at);
            }
        }
        Err(Stop::Incomplete)
    }
}

/// The first position from `at` that is not white space.
#[inline(always)]
pub(crate) fn skip_space(bytes: &[u8], mut at: usize) -> usize {
    while let Some(b' ' | b'\n' | b'\r' | b'\t') = bytes.get(at) {
        at += 1;
    }
    at
}

/// The position after the value that starts at `at`.
#[inline(always)]
pub(crate) fn value_end<Q: Quotes>(bytes: &[u8], at: usize) -> Result<usize, Stop> {
    match byte_at(bytes, at)? {
        b'"' => Ok(Q::closing(bytes, at + 1, false)? + 1),
        b'{' => plain_object_end(bytes, at).map_or_else(|| container_end::<Q>(bytes, at), Ok),
        b'[' => container_end::<Q>(bytes, at),
        _ => word_end(bytes, at),
    }
}

/// Walks the members of one object.
pub(crate) struct Members<'a> {
    bytes: &'a [u8],
    /// The next byte to look at.
    pub at: usize,
    after_value: bool,
}

impl<'a> Members<'a> {
    /// Starts at the object's opening brace.
    pub fn new(bytes: &'a [u8], brace: usize) -> Self {
        Self { bytes, at: brace + 1, after_value: false }
    }

    /// Starts just after the value of one of the object's members.
    pub fn resume(bytes: &'a [u8], at: usize) -> Self {
        Self { bytes, at, after_value: true }
    }

    /// The next key, leaving `at` on its value; or `None`, leaving `at` after the closing brace.
    #[inline(always)]
    pub fn key(&mut self) -> Result<Option<&'a [u8]>, Stop> {
        let bytes = self.bytes;
        let mut at = skip_space(bytes, self.at);
        if std::mem::replace(&mut self.after_value, true) {
            match byte_at(bytes, at)? {
                b',' => at = skip_space(bytes, at + 1),
                b'}' => {}
                _ => return Err(Stop::Invalid(at)),
            }
        }
        match byte_at(bytes, at)? {
            b'"' => {}
            b'}' => {
                self.at = at + 1;
                return Ok(None);
            }
            _ => return Err(Stop::Invalid(at)),
        }
        let quote = Strict::closing(bytes, at + 1, false)?;
        let colon = skip_space(bytes, quote + 1);
        if byte_at(bytes, colon)? != b':' {
            return Err(Stop::Invalid(colon));
        }
        self.at = skip_space(bytes, colon + 1);
        Ok(Some(&bytes[at + 1..quote]))
    }

    /// The raw value of the key just read.
    pub fn value(&mut self) -> Result<&'a [u8], Stop> {
        let start = self.at;
        self.at = value_end::<Strict>(self.bytes, start)?;
        Ok(&self.bytes[start..self.at])
    }
}

#[inline(always)]
fn byte_at(bytes: &[u8], at: usize) -> Result<u8, Stop> {
    bytes.get(at).copied().ok_or(Stop::Incomplete)
}

/// The position after a number or a bare word.
#[inline(always)]
fn word_end(bytes: &[u8], start: usize) -> Result<usize, Stop> {
    let mut at = start;
    while matches!(byte_at(bytes, at)?, b'0'..=b'9' | b'-' | b'.') {
        at += 1;
    }
    let digits_end = at;
    while matches!(byte_at(bytes, at)?, b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'+' | b'.') {
        at += 1;
    }
    if at > start && (at == digits_end || is_word(&bytes[start..at])) {
        Ok(at)
    } else {
        Err(Stop::Invalid(start))
    }
}

fn is_word(word: &[u8]) -> bool {
    // Which digit stands before the `x` is not checked, so that validity never depends on a digit's value.
    let hexadecimal =
        matches!(word, [b'0'..=b'9', b'x', digits @ ..] if digits.iter().all(u8::is_ascii_hexdigit));
    hexadecimal
        || matches!(word, b"true" | b"false" | b"null" | b"True" | b"False" | b"None")
        || str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok())
}

fn plain_object_end(bytes: &[u8], start: usize) -> Option<usize> {
    dispatch!(Level::new(), simd => vectors::plain_end(simd, bytes, start))
}

/// The position after an array or object, checking its grammar.
fn container_end<Q: Quotes>(bytes: &[u8], mut at: usize) -> Result<usize, Stop> {
    // The closing bracket of each open container.
    let mut open: Vec<u8> = Vec::new();
    loop {
        // Here a value starts.
        let mut fresh = false;
        at = match byte_at(bytes, at)? {
            b'{' | b'[' if open.len() == limits::JSON_DEPTH => return Err(Stop::TooDeep),
            bracket @ (b'{' | b'[') => {
                open.push(bracket + 2);
                fresh = true;
                at + 1
            }
            b'"' => Q::closing(bytes, at + 1, open.last() == Some(&b']'))? + 1,
            _ => word_end(bytes, at)?,
        };
        // Close containers until one has another value.
        loop {
            let more = match open.last() {
                None => return Ok(at),
                Some(b'}') => {
                    let mut members = Members { bytes, at, after_value: !fresh };
                    let key = members.key()?;
                    at = members.at;
                    key.is_some()
                }
                Some(_) => {
                    at = skip_space(bytes, at);
                    match byte_at(bytes, at)? {
                        b',' if !fresh => at = skip_space(bytes, at + 1),
                        next if fresh || next == b']' => {}
                        _ => return Err(Stop::Invalid(at)),
                    }
                    let closes = byte_at(bytes, at)? == b']';
                    at += usize::from(closes);
                    !closes
                }
            };
            if more {
                break;
            }
            open.pop();
            fresh = false;
        }
    }
}
