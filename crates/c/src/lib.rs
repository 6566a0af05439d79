//! The recorder for C. `include/whyslow.h` is generated from this crate, so its comments speak to C callers.

#![expect(non_camel_case_types, reason = "types have the names that C sees")]

#[cfg(panic = "abort")]
compile_error!("a panic must unwind, so that it can be returned as a status");

#[expect(unsafe_code, reason = "only `no_mangle`: the prefix `whyslow_` keeps the symbols unique")]
mod calls;
#[expect(unsafe_code, reason = "follows the caller's pointers")]
mod foreign;
mod handles;
mod options;
mod registry;
mod status;
