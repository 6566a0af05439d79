use clap::Args;

use crate::Result;
use crate::cli::Exit;
use crate::cli::presenter::Presenter;

/// List the formats that can be read
#[derive(Args)]
#[command(after_help = "Example:\n  whyslow formats --format json")]
pub struct Formats {
    #[command(flatten)]
    presenter: Presenter,
}

impl Formats {
    pub fn run(self) -> Result<Exit> {
        self.presenter.present(&crate::formats())
    }
}
