//! Logs of benchmark harnesses.

use crate::registry::Format;

pub(crate) static FORMATS: &[&Format] = &[];
