use whyslow_analysis::history::History;
pub use whyslow_analysis::history::{HistoryOptions, Order};

use crate::{Inputs, Report, Result};

/// The commits at which each benchmark stepped, in the table `steps`, and the newest commit against
/// those just before it, in `changes`.
pub fn history(inputs: &Inputs, options: &HistoryOptions) -> Result<Report> {
    inputs.analyse("history", &History::new(options)?)
}
