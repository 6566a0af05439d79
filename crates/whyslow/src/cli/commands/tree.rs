use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::Args;
use whyslow::{Result, TreeOptions};

use crate::arguments::{Paths, SCREEN_ROWS, Shared};

/// List the heaviest call paths
#[derive(Args)]
#[command(
    after_help = "Examples:\n  whyslow tree trace.json --depth 3\n  whyslow tree trace.json --bottom-up --filter '^malloc$'"
)]
pub struct Tree {
    #[command(flatten)]
    paths: Paths,
    /// Start from where the time was spent, and list the callers below
    #[arg(long)]
    bottom_up: bool,
    /// The deepest level to list
    #[arg(long, value_name = "N")]
    depth: Option<NonZeroUsize>,
    /// Take spans as written: count overlays, keep step numbers
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    shared: Shared,
}

impl Tree {
    pub fn run(self) -> Result<ExitCode> {
        let mut options = TreeOptions::default();
        options.selection = self.shared.selection(2 * SCREEN_ROWS);
        options.bottom_up = self.bottom_up;
        options.depth = self.depth.map(usize::from);
        options.raw = self.raw;
        self.shared.run(&self.paths.inputs, |inputs| whyslow::tree(inputs, &options))
    }
}
