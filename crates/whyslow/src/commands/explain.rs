use whyslow_analysis::Explain;
pub use whyslow_analysis::ExplainOptions;

use crate::{Inputs, Report, Result};

/// Runs every analysis that the data supports, and ranks the findings by the time at stake.
///
/// Each table's name starts with that of its analysis: `top.frames`, `gpu.kernels`.
pub fn explain(inputs: &Inputs, options: &ExplainOptions) -> Result<Report> {
    inputs.analyse("explain", &Explain::new(options)?)
}
