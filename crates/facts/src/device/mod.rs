//! How each accelerator spent its time, and why it was idle.

mod counting;
mod devices;
mod host;
mod idle;
mod lost;
mod origins;
mod queues;
mod scope;
mod summary;
mod tally;
mod times;
mod usage;

pub use devices::{Devices, Typical, Worker};
pub use idle::Cause;
pub use queues::Queues;
pub use scope::Choice;
pub use summary::{Device, DeviceFile};
pub use tally::{Sum, Tally};
pub use times::Times;
pub use usage::{Gap, Usage};
