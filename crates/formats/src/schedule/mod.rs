//! What simulators and kernels record of their schedules.

use crate::registry::Format;

pub(crate) static FORMATS: &[&Format] = &[];
