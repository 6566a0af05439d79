//! Perfetto's protobuf traces.

use crate::registry::Format;

pub(crate) static FORMATS: &[&Format] = &[];
