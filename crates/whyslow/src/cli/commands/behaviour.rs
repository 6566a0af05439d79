use std::process::ExitCode;

use clap::Args;
use whyslow::{Error, Result};

#[derive(Args)]
#[command(hide = true)]
pub struct Behaviour {}

impl Behaviour {
    pub fn run(self) -> Result<ExitCode> {
        Err(Error::usage("this command is not built yet"))
    }
}
