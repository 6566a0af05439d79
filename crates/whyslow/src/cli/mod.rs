//! The `whyslow` program: arguments in, a rendered report out. The library does the work.

mod arguments;
mod commands;
pub mod embedded;
mod presenter;
mod progress;
mod recorder;
#[cfg(unix)]
mod run;
#[cfg(unix)]
mod signals;
mod sources;

use std::ffi::OsString;
use std::path::Path;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::cli::commands::Command;
use crate::cli::presenter::complain;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  whyslow run -- ./app            Run a program, and say why it is slow
  whyslow trace.json.gz           Explain a trace (short for `whyslow explain`)
  whyslow build/                  Explain everything in a folder
  whyslow top trace.json --top 5  List the five largest frames

The exit status is 0 on success, 1 if a check such as --fail-on-regression fails, and 2 on an error.";

/// Reads traces, profiles and logs, and says where the time went.
#[derive(Parser)]
#[command(version, arg_required_else_help = true, after_help = EXAMPLES)]
#[command(override_usage = "whyslow [COMMAND] INPUT... [OPTIONS]")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// The exit statuses, as `diff` has them.
#[derive(Clone, Copy)]
enum Exit {
    Done,
    GateFailed,
    Error,
    /// That of the command that `run` ran.
    #[cfg(unix)]
    Program(i32),
}

/// The definition of every command and flag.
pub fn command() -> clap::Command {
    Cli::command()
}

/// Runs the program and ends the process. The first argument is the program's name.
pub fn main(arguments: Vec<OsString>) -> ! {
    #[cfg(unix)]
    signals::end_cleanly();
    let cli = command();
    let outcome = with_command(&cli, arguments).and_then(|arguments| {
        let parsed = Cli::from_arg_matches_mut(&mut cli.get_matches_from(arguments));
        parsed.unwrap_or_else(|error| error.exit()).command.run()
    });
    let exit = outcome.unwrap_or_else(|error| {
        complain(&format!("error: {}", whyslow_render::printable(&error.to_string())));
        Exit::Error
    });
    std::process::exit(match exit {
        Exit::Done => 0,
        Exit::GateFailed => 1,
        Exit::Error => 2,
        #[cfg(unix)]
        Exit::Program(status) => status,
    })
}

/// Puts the command first, where flags stand before it, and makes it `explain` where there is none.
fn with_command(cli: &clap::Command, mut arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    if arguments
        .first()
        .and_then(|program| Path::new(program).file_stem())
        .is_some_and(|name| name == "nofib-analyse")
    {
        arguments.splice(..1, ["whyslow".into(), "nofib".into()]);
    }
    let Some(first) = arguments.get(1).map(|first| first.to_string_lossy().into_owned()) else {
        return Ok(arguments);
    };
    if ["help", "-h", "--help", "-V", "--version"].contains(&first.as_str()) {
        return Ok(arguments);
    }
    refuse_detached_threshold(&arguments)?;
    let position = first_operand(cli, &arguments);
    let operand = arguments.get(position).and_then(|operand| operand.to_str()).unwrap_or_default();
    if cli.find_subcommand(operand).is_some() {
        arguments[1..=position].rotate_right(1);
        if arguments[1] == "nofib" {
            commands::Nofib::attach_tables(&mut arguments);
        }
        return Ok(arguments);
    }
    let near =
        cli.get_subcommands().map(clap::Command::get_name).find(|name| strsim::jaro(name, operand) > 0.85);
    let could_be_input = Path::new(operand).exists() || operand.contains(['.', '/', '=']);
    if !could_be_input && let Some(name) = near {
        return Err(Error::usage(format!(
            "'{operand}' is neither a file nor a command; did you mean '{name}'?"
        )));
    }
    arguments.insert(1, "explain".into());
    Ok(arguments)
}

/// The gate's value is optional, so one that follows a space would be taken for an input.
fn refuse_detached_threshold(arguments: &[OsString]) -> Result<()> {
    const GATE: &str = "--fail-on-regression";
    let after_gate = arguments
        .iter()
        .take_while(|each| *each != "--")
        .skip_while(|each| *each != GATE)
        .nth(1)
        .and_then(|each| each.to_str());
    let is_percentage = |text: &&str| text.trim_end_matches('%').parse::<f64>().is_ok();
    match after_gate.filter(is_percentage).filter(|text| !Path::new(text).exists()) {
        Some(value) => Err(Error::usage(format!("'{value}' is not a file; did you mean {GATE}={value}?"))),
        None => Ok(()),
    }
}

/// The position of the first argument that is neither a shared flag nor a flag's value.
fn first_operand(cli: &clap::Command, arguments: &[OsString]) -> usize {
    let shared = || cli.find_subcommand("explain").into_iter().flat_map(clap::Command::get_arguments);
    let mut position = 1;
    while let Some(flag) = arguments.get(position).and_then(|each| each.to_str()?.strip_prefix('-')) {
        if matches!(flag, "" | "-") {
            break;
        }
        let is_named = |each: &&clap::Arg| {
            each.get_long().is_some_and(|long| flag.strip_prefix('-') == Some(long))
                || each.get_short().is_some_and(|short| flag.chars().eq([short]))
        };
        position +=
            1 + usize::from(shared().find(is_named).is_some_and(|each| each.get_action().takes_values()));
    }
    position
}
