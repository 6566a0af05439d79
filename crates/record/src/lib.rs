//! The recorder that a simulator links: calls in, model out.
//!
//! Internal to `whyslow`: nothing in this crate is stable unless that crate re-exports it.

mod counts;
mod describe;
mod flows;
mod log;
mod machines;
mod recorder;
mod rollback;
mod spans;
mod view;
mod windows;

pub use counts::{Cache, Queue};
pub use describe::{Clock, Label, LaneKind, Machine, Task};
pub use machines::{Lane, MachineId};
pub use recorder::Recorder;
pub use rollback::Checkpoint;
pub use spans::SpanId;
pub use view::view;
