use std::process::ExitCode;

use clap::{Args, ValueEnum};
use whyslow::{Group, Result, Sort, TopOptions};

use crate::arguments::{Paths, SCREEN_ROWS, Shared};

/// List self time, total time and count by name
#[derive(Args)]
#[command(
    after_help = "Examples:\n  whyslow top trace.json --range 10ms..25ms\n  whyslow top build/ --filter '^Source ' --sort total"
)]
pub struct Top {
    #[command(flatten)]
    paths: Paths,
    /// Group by name, category, thread, or a span argument as arg:KEY
    #[arg(long, value_name = "WHAT", default_value = "name")]
    by: Group,
    /// The column to order by
    #[arg(long, value_name = "COLUMN", default_value = "self", ignore_case = true)]
    sort: Column,
    /// Take spans as written: count overlays, keep step numbers, sum totals plainly
    #[arg(long)]
    raw: bool,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Clone, Copy, ValueEnum)]
enum Column {
    #[value(name = "self", alias = "flat")]
    Own,
    #[value(alias = "cum")]
    Total,
    Count,
}

impl Top {
    pub fn run(self) -> Result<ExitCode> {
        let mut options = TopOptions::default();
        options.selection = self.shared.selection(SCREEN_ROWS);
        options.by = self.by;
        options.raw = self.raw;
        options.sort = match self.sort {
            Column::Own => Sort::SelfTime,
            Column::Total => Sort::Total,
            Column::Count => Sort::Count,
        };
        self.shared.run(&self.paths.inputs, |inputs| whyslow::top(inputs, &options))
    }
}
