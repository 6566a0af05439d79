use clap::Args;

use crate::cli::Exit;
use crate::cli::arguments::{Paths, Shared};
use crate::{ConvertOptions, Result, Target};

/// Write the input in another format; several ranks become one file
#[derive(Args)]
#[command(after_help = "Examples:
  whyslow convert ranks/ --to chrome -o merged.json
  whyslow convert trace.json --to pprof -o trace.pb.gz
  whyslow convert trace.json --to folded --range 10ms..25ms")]
pub struct Convert {
    #[command(flatten)]
    paths: Paths,
    /// chrome, chrome-raw, ftrace, tasks, pipes, calendar, folded, pprof or speedscope
    #[arg(long, value_name = "FORMAT")]
    to: Target,
    #[command(flatten)]
    shared: Shared,
}

impl Convert {
    pub fn run(self) -> Result<Exit> {
        let mut options = ConvertOptions::new(self.to);
        options.selection = self.shared.selection(0);
        let presenter = &self.shared.presenter;
        if self.to == Target::Pprof && presenter.is_terminal() {
            return Err(crate::Error::usage("pprof is binary; write it to a file with -o"));
        }
        let conversion = self.shared.read(&self.paths.inputs, |inputs| crate::convert(inputs, &options))?;
        let mut diagnostics = Vec::new();
        presenter.write(|out| conversion.write(out).map(|all| diagnostics = all))?;
        presenter.diagnose(&diagnostics);
        Ok(Exit::Done)
    }
}
