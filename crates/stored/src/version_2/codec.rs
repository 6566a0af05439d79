//! Values as MessagePack with named fields.

use serde::Serialize;
use serde::de::DeserializeOwned;
use whyslow_model::{Error, Result};

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    Ok(rmp_serde::to_vec_named(value).map_err(std::io::Error::other)?)
}

/// `bytes` have passed their checksum, so what cannot be understood was added by a later release.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    rmp_serde::from_slice(bytes).map_err(|error| {
        Error::malformed(format!("it holds data that this whyslow does not know ({error}); upgrade whyslow"))
    })
}
