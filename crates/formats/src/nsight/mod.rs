//! Nsight Systems' SQLite export.

use crate::registry::Format;

pub(crate) static FORMATS: &[&Format] = &[];
