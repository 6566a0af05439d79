pub use whyslow_analysis::schedule::CriticalPathOptions;
use whyslow_analysis::schedule::TaskPath;

use crate::{Inputs, Report, Result};

/// The chain of work and delays that decided when a run ended, in the tables `segments` and `by_kind`.
pub fn critical_path(inputs: &Inputs, options: &CriticalPathOptions) -> Result<Report> {
    inputs.analyse("critical-path", &TaskPath::new(options)?)
}
