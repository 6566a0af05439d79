use whyslow_analysis::Top;
pub use whyslow_analysis::{Group, Sort, Stacks, TopOptions};

use crate::{Inputs, Report, Result};

/// Self time, total time and count by name, in the tables `frames`, `totals` and `async`.
pub fn top(inputs: &Inputs, options: &TopOptions) -> Result<Report> {
    inputs.analyse("top", &Top::new(options)?)
}
