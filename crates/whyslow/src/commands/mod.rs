//! A function per command.

mod explain;
mod formats;
mod top;
mod tree;

pub use explain::*;
pub use formats::*;
pub use top::*;
pub use tree::*;
