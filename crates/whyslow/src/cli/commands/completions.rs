use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command, CommandFactory, ValueHint};
use clap_complete::Shell;

use crate::Result;
use crate::cli::presenter::write_stdout;
use crate::cli::{Cli, Exit};

/// Print the script that completes commands and flags in a shell
#[derive(Args)]
#[command(after_help = "Examples:
  whyslow completions bash > ~/.local/share/bash-completion/completions/whyslow
  whyslow completions zsh > ~/.zfunc/_whyslow
  whyslow completions fish > ~/.config/fish/completions/whyslow.fish")]
pub struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Exit> {
        // The generator panics where it cannot write, so it writes to memory.
        let (mut program, mut script) = (as_typed(), Vec::new());
        clap_complete::generate(self.shell, &mut program, "whyslow", &mut script);
        let commands: Vec<_> =
            program.get_subcommands().flat_map(Command::get_name_and_visible_aliases).collect();
        let script = with_default_command(&String::from_utf8_lossy(&script), self.shell, &commands);
        write_stdout(|out| Ok(out.write_all(script.as_bytes())?))?;
        Ok(Exit::Done)
    }
}

/// The commands with what a shell needs to know beyond what the parser does.
fn as_typed() -> Command {
    let formats = || whyslow_formats::formats().map(|format| format.name);
    let hinted = |argument: Arg| match argument.get_id().as_str() {
        "inputs" | "operands" | "logs" => argument.value_hint(ValueHint::AnyPath),
        "from" => argument.value_parser(PossibleValuesParser::new(formats())),
        _ => argument,
    };
    let program = Cli::command().mut_subcommands(|command| command.mut_args(hinted));
    // Without a command, the arguments are those of `explain`. Its inputs would hide the commands from zsh.
    let flags = program.find_subcommand("explain").into_iter().flat_map(Command::get_arguments);
    let flags: Vec<_> = flags.filter(|argument| !argument.is_positional()).cloned().collect();
    program.args(flags)
}

/// The generator expects a command first, where users mostly type a file.
fn with_default_command(script: &str, shell: Shell, commands: &[&str]) -> String {
    match shell {
        Shell::Zsh => {
            let switch = "case $line[1] in";
            let default =
                format!("[[ $line[1] == ({}) ]] || line[1]=explain\n        {switch}", commands.join("|"));
            script
                .replacen(":_whyslow_commands", ":{_whyslow_commands; _files}", 1)
                .replacen(switch, &default, 1)
        }
        Shell::Fish => {
            let test = "contains -- $cmd[1] $argv";
            let default =
                format!("contains -- $cmd[1] {}\n    or set cmd explain\n    {test}", commands.join(" "));
            script.replacen(test, &default, 1) + "complete -c whyslow -n __fish_whyslow_needs_command -F\n"
        }
        _ => script.to_owned(),
    }
}
