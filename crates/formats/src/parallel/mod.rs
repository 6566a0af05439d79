//! Profiles and traces of parallel programs.

use crate::registry::Format;

pub(crate) static FORMATS: &[&Format] = &[];
