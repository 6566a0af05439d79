//! The commands and their flags as data, from which the Python functions are written.

use std::any::TypeId;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Arg, ArgAction, CommandFactory};
use serde::Serialize;

use crate::cli::Cli;

/// One command.
#[derive(Debug, Serialize)]
pub struct CommandHelp {
    name: String,
    about: String,
    takes_inputs: bool,
    flags: Vec<FlagHelp>,
}

/// One flag.
#[derive(Debug, Serialize)]
pub struct FlagHelp {
    name: String,
    help: String,
    /// `switch`, `integer`, `number`, `path` or `text`.
    kind: &'static str,
    value_name: Option<String>,
    choices: Vec<String>,
    default: Option<String>,
    is_required: bool,
    is_repeatable: bool,
    is_value_optional: bool,
}

/// Every command that `--help` lists.
pub fn describe() -> Vec<CommandHelp> {
    let describe = |command: &clap::Command| CommandHelp {
        name: command.get_name().to_owned(),
        about: command.get_long_about().or(command.get_about()).map(ToString::to_string).unwrap_or_default(),
        takes_inputs: command.get_positionals().next().is_some(),
        flags: command.get_arguments().filter_map(flag).collect(),
    };
    Cli::command().get_subcommands().filter(|command| !command.is_hide_set()).map(describe).collect()
}

fn flag(flag: &Arg) -> Option<FlagHelp> {
    let name = flag.get_long().filter(|name| *name != "help" && !flag.is_hide_set())?;
    Some(FlagHelp {
        name: name.to_owned(),
        help: flag.get_help().map(ToString::to_string).unwrap_or_default(),
        kind: kind(flag),
        value_name: flag.get_value_names().and_then(<[_]>::first).map(ToString::to_string),
        choices: flag.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect(),
        default: flag.get_default_values().first().map(|value| value.display().to_string()),
        is_required: flag.is_required_set(),
        is_repeatable: matches!(flag.get_action(), ArgAction::Append),
        is_value_optional: flag.get_num_args().is_some_and(|count| count.min_values() == 0),
    })
}

fn kind(flag: &Arg) -> &'static str {
    let parsed = flag.get_value_parser().type_id();
    let integers =
        [TypeId::of::<u32>(), TypeId::of::<u64>(), TypeId::of::<usize>(), TypeId::of::<NonZeroUsize>()];
    let kinds = integers.map(|id| (id, "integer")).into_iter();
    let mut kinds = kinds.chain([(TypeId::of::<f64>(), "number"), (TypeId::of::<PathBuf>(), "path")]);
    match flag.get_action().takes_values() {
        true => kinds.find(|(id, _)| parsed == *id).map_or("text", |(_, kind)| kind),
        false => "switch",
    }
}
