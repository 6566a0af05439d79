use std::process::ExitCode;

use clap::Args;
use whyslow::{Error, Result};

#[derive(Args)]
#[command(hide = true)]
pub struct Stats {}

impl Stats {
    pub fn run(self) -> Result<ExitCode> {
        Err(Error::usage("this command is not built yet"))
    }
}
