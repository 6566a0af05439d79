//! Logs of architecture simulators.

use crate::registry::Format;

pub(crate) static FORMATS: &[&Format] = &[];
