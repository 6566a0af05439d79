//! The command line, run inside another program: the Python package.
//!
//! Its options are parsed as flags, so they cannot come to mean anything else.

mod answer;
pub(super) mod caller;
mod describe;

use std::ffi::OsString;

use clap::{Args, FromArgMatches, Parser};

pub use answer::Answer;
pub use describe::{CommandHelp, FlagHelp, describe};

use super::Cli;
use super::arguments::Shared;
use crate::{Error, Input, Inputs, Progress, Result};

/// A command to run.
#[derive(Debug)]
pub struct Call {
    /// Its name and flags, and after `--` any operand that goes before the inputs.
    pub arguments: Vec<OsString>,
    /// Its inputs, which may be loaded.
    pub inputs: Vec<Input>,
    /// How to stop it.
    pub progress: Progress,
}

impl Call {
    /// Runs the command. What it would print is in the answer instead.
    pub fn run(self) -> Result<Answer> {
        let operand = |input: &Input| input.path().map_or("-".into(), OsString::from);
        let arguments = self.arguments.iter().cloned().chain(self.inputs.iter().map(operand));
        let cli = Cli::try_parse_from(std::iter::once("whyslow".into()).chain(arguments)).map_err(misuse)?;
        Ok(caller::answering(self, || cli.command.run())?.1)
    }

    /// Runs [`crate::load`] as if it were a command with the flags that all share.
    pub fn load(self) -> Result<(Inputs, Answer)> {
        let matches = Shared::augment_args(clap::Command::new("load")).try_get_matches_from(&self.arguments);
        let shared = matches.and_then(|matches| Shared::from_arg_matches(&matches)).map_err(misuse)?;
        caller::answering(self, || {
            let loaded = shared.read(&[], crate::load)?;
            shared.presenter.present(&loaded.report)?;
            Ok(loaded.inputs)
        })
    }
}

/// What clap says first, without the usage that follows it.
fn misuse(error: clap::Error) -> Error {
    let text = error.to_string();
    let lines = text.trim_start_matches("error: ").lines().take_while(|line| !line.is_empty());
    Error::usage(lines.map(str::trim).collect::<Vec<_>>().join(" "))
}
