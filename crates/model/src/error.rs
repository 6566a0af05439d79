//! The one error type.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The class of an [`Error`], for callers that react to some of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be opened, read or written.
    Io,
    /// The input is in no known format.
    UnknownFormat,
    /// The format is known, but nothing could be saved from the input.
    Malformed,
    /// The input is past a stated limit of size or nesting.
    Limit,
    /// The input is sound, but lacks the data that the question needs.
    MissingData,
    /// An option or a call is wrong.
    Usage,
    /// The caller asked for the work to stop.
    Cancelled,
}

/// Why a question could not be answered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Error {
    /// The class of the error.
    pub kind: ErrorKind,
    /// The cause and, where there is one, the remedy.
    pub message: String,
    /// The file at fault, if one is.
    pub file: Option<String>,
}

#[doc(hidden)]
impl Error {
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string(), file: None }
    }

    pub fn malformed(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    pub fn missing_data(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::MissingData, message)
    }

    pub fn usage(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    /// `what` is larger than `limit` bytes.
    pub fn too_large(what: impl fmt::Display, limit: usize) -> Self {
        Self::new(ErrorKind::Limit, format!("{what} is larger than the limit of {} MiB", limit >> 20))
    }

    /// Names the file at fault, unless a more exact one is named already.
    #[must_use]
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.file {
            Some(file) => write!(out, "{file}: {}", self.message),
            None => out.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    /// An [`Error`] that travelled through a `Read` implementation comes back out unchanged.
    fn from(error: std::io::Error) -> Self {
        error.downcast::<Self>().unwrap_or_else(|error| Self::new(ErrorKind::Io, error))
    }
}
