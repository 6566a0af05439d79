use std::process::ExitCode;

use clap::Args;
use whyslow::Result;

use crate::presenter::Presenter;

/// List the formats that can be read
#[derive(Args)]
#[command(after_help = "Example:\n  whyslow formats --format json")]
pub struct Formats {
    #[command(flatten)]
    presenter: Presenter,
}

impl Formats {
    pub fn run(self) -> Result<ExitCode> {
        self.presenter.present(&whyslow::formats())
    }
}
