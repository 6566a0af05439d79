//! A file per command.

mod explain;
mod formats;
mod top;
mod tree;

use std::process::ExitCode;

use clap::Subcommand;
use whyslow::Result;

#[derive(Subcommand)]
pub enum Command {
    Explain(explain::Explain),
    Top(top::Top),
    Tree(tree::Tree),
    Formats(formats::Formats),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Explain(command) => command.run(),
            Self::Top(command) => command.run(),
            Self::Tree(command) => command.run(),
            Self::Formats(command) => command.run(),
        }
    }
}
