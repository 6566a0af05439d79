//! The questions that whyslow answers. Pure: the model goes in, and a report comes out.
//!
//! Internal to `whyslow`: nothing in this crate is stable unless that crate re-exports it.

mod analysis;
mod explain;
mod gpu;
mod names;
mod range;
mod selection;
mod subject;
mod top;
mod tree;

pub use analysis::{Analysis, Part, Summarised};
pub use explain::{Explain, ExplainOptions};
pub use range::TimeRange;
pub use selection::Selection;
pub use subject::Subject;
pub use top::{Group, Sort, Top, TopOptions};
pub use tree::{Tree, TreeOptions};
