//! What programs and scripts rely on, which may grow but never break.

mod fields;
mod flags;
mod rust;
mod snapshot;
