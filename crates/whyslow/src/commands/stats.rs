use whyslow_analysis::stats::Stats;
pub use whyslow_analysis::stats::StatsOptions;

use crate::{Inputs, Report, Result};

/// The figures of benchmark logs, in the table `benchmarks`, and of simulator logs, in `summary`.
pub fn stats(inputs: &Inputs, options: &StatsOptions) -> Result<Report> {
    inputs.analyse("stats", &Stats::new(options)?)
}
