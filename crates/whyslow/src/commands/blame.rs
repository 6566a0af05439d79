use whyslow_analysis::blame::Blame;
pub use whyslow_analysis::blame::{BlameOptions, OverheadRule, ScalingKind};

use crate::{Inputs, Report, Result};

/// Splits a parallel program's time into work and overhead, and finds who made the others wait.
///
/// The main tables are `totals`, `waits`, `blamed`, `stragglers`, `idle_threads`, `efficiency` and,
/// for a series of runs, `scaling_loss`.
pub fn blame(inputs: &Inputs, options: &BlameOptions) -> Result<Report> {
    inputs.analyse("blame", &Blame::new(options)?)
}
