use clap::{Args, CommandFactory};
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
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "whyslow", &mut script);
        write_stdout(|out| Ok(out.write_all(&script)?))?;
        Ok(Exit::Done)
    }
}
