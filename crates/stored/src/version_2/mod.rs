//! What a part stores, apart from how the model holds it in memory.
//!
//! It is MessagePack with named fields and variants, so it can grow without a new version: a reader passes
//! over a field that it does not know, and gives the default for one that is absent. Long lists are stored
//! as columns, by the types here. Small records, such as a location or a simulator's figures, are stored
//! under their names in the model, where a new field needs `#[serde(default)]` unless it is an `Option`, and
//! a renamed one keeps its stored name with `#[serde(rename)]`. The fixture of each version checks that.

mod codec;
mod part;
mod profile;
mod run;
mod timeline;

pub(crate) use part::{decode_part, decode_raw};
pub use part::{encode_part, encode_raw};
