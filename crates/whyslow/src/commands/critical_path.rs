use whyslow_analysis::CriticalPath;
pub use whyslow_analysis::{CriticalPathOptions, WhatIf};

use crate::{Inputs, Report, Result};

/// The chain of work and delays that decided when a step, a span or a task graph ended, in the tables
/// `segments` and `by_kind`.
pub fn critical_path(inputs: &Inputs, options: &CriticalPathOptions) -> Result<Report> {
    inputs.analyse("critical-path", &CriticalPath::new(options)?)
}
