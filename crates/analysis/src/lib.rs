//! The questions that whyslow answers. Pure: the model goes in, and a report comes out.
//!
//! Internal to `whyslow`: nothing in this crate is stable unless that crate re-exports it.

pub mod behaviour;
pub mod blame;
pub mod compare;
pub mod convert;
mod erased;
pub mod execution;
pub mod growth;
pub mod history;
pub mod nofib;
pub mod schedule;
pub mod simulation;
pub mod stats;

mod analysis;
mod builds;
mod changes;
mod critical;
mod explain;
mod findings;
mod flame;
mod gate;
mod gpu;
mod json;
mod pictures;
mod plots;
mod section;
mod steps;
mod top;
mod tree;

pub use analysis::Analysis;
pub use critical::{CriticalPath, CriticalPathOptions, WhatIf};
pub use erased::{AnyAnalysis, AnySummary, Erased};
pub use explain::{Explain, ExplainOptions};
pub use gpu::{Gpu, GpuOptions, Peaks};
pub use pictures::Pictured;
pub use top::{Group, Sort, Stacks, Top, TopOptions, TopSummary};
pub use tree::*;
