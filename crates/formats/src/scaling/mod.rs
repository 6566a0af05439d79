//! Measurements taken at several problem sizes.

use crate::registry::Format;

pub(crate) static FORMATS: &[&Format] = &[];
