//! Readers and writers: bytes to and from the model.
//!
//! Internal to `whyslow`: nothing in this crate is stable unless that crate re-exports it.

#[cfg(feature = "read")]
mod decimal;
#[cfg(feature = "read")]
mod input;
#[cfg(feature = "read")]
mod json;
#[cfg(feature = "read")]
mod registry;
#[cfg(feature = "read")]
mod trace_event;
#[cfg(feature = "read")]
mod v8;

#[cfg(feature = "read")]
pub use input::{Context, Item, Origin, discover, is_read_within};
#[cfg(feature = "read")]
pub use registry::{Format, format_named, formats};
