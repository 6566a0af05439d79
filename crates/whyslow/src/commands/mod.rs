//! A function per command.

mod behaviour;
mod blame;
mod cluster;
mod compare;
mod convert;
mod critical_path;
mod explain;
mod formats;
mod gpu;
mod history;
mod model;
mod nofib;
mod report;
mod schedule;
mod sql;
mod stats;
mod top;
mod tree;

pub use behaviour::*;
pub use blame::*;
pub use cluster::*;
pub use compare::*;
pub use convert::*;
pub use critical_path::*;
pub use explain::*;
pub use formats::*;
pub use gpu::*;
pub use history::*;
pub use model::*;
pub use nofib::*;
pub use report::*;
pub use schedule::*;
pub use sql::*;
pub use stats::*;
pub use top::*;
pub use tree::*;
