//! The system's allocator, except that on Linux a large block gets a mapping of its own, in huge pages.
//!
//! Filling a list in pages of 4 KiB costs a fault for each, which was a fifth of the time to explain a large
//! trace. A mapping also grows without a copy, and leaves no hole in the heap when it is freed. Allocators that put
//! everything in huge pages, such as mimalloc, are as fast but add 30 to 50 MB to the memory in use.
//!
//! Internal to `whyslow`: nothing in this crate is stable.

#[cfg(target_os = "linux")]
mod linux;

#[cfg(not(target_os = "linux"))]
pub use std::alloc::System as Allocator;

#[cfg(target_os = "linux")]
pub use linux::Allocator;
