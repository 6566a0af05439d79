//! Call-path profiles.

use crate::registry::Format;

pub(crate) static FORMATS: &[&Format] = &[];
