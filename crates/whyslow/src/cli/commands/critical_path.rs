use std::process::ExitCode;

use clap::Args;
use whyslow::{CriticalPathOptions, Result};

use crate::arguments::{Paths, SCREEN_ROWS, Shared};

/// List the chain of work and delays that decided when the run ended
#[derive(Args)]
#[command(
    after_help = "Examples:\n  whyslow critical-path run/\n  whyslow critical-path trace.json --table by_kind"
)]
pub struct CriticalPath {
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    shared: Shared,
}

impl CriticalPath {
    pub fn run(self) -> Result<ExitCode> {
        let mut options = CriticalPathOptions::default();
        options.selection = self.shared.selection(SCREEN_ROWS);
        self.shared.run(&self.paths.inputs, |inputs| whyslow::critical_path(inputs, &options))
    }
}
