use whyslow_analysis::Tree;
pub use whyslow_analysis::TreeOptions;

use crate::{Inputs, Report, Result};

/// Self time, total time and count by call path, in the table `paths`.
pub fn tree(inputs: &Inputs, options: &TreeOptions) -> Result<Report> {
    inputs.analyse("tree", &Tree::new(options)?)
}
