//! Reads the parts of version 1, which is no longer written.
//!
//! Fields were stored in the order listed and variants by the numbers given; `types.txt` has their types.
//! A field that the model has gained since is listed after a `;`, and gets its default.

mod details;
mod run;
mod standard;

use whyslow_model::Result;

use crate::part::{Part, PartRun, damaged};
use crate::raw::RawRun;

pub(super) fn decode_part(bytes: &[u8]) -> Result<Part> {
    decode(bytes)
}

pub(super) fn decode_raw(bytes: &[u8]) -> Result<Vec<RawRun>> {
    decode(bytes)
}

/// A value with a stored form.
trait Stored: Sized {
    /// Decodes one value from the front of `bytes`, and moves past it.
    fn take(bytes: &mut &[u8]) -> Result<Self>;
}

struct Blob(Vec<u8>);

fn decode<T: Stored>(mut bytes: &[u8]) -> Result<T> {
    let value = T::take(&mut bytes)?;
    if bytes.is_empty() { Ok(value) } else { Err(damaged()) }
}

/// Reads structs as their fields, in this order.
macro_rules! record {
    ($($type:ident { $($field:ident),* $(,)? $(; $($later:ident),* $(,)?)? })*) => {$(
        impl Stored for $type {
            fn take(bytes: &mut &[u8]) -> Result<Self> {
                Ok(Self { $($field: Stored::take(bytes)?,)* $($($later: Default::default(),)*)? })
            }
        }
    )*};
}

/// Reads enums as a variant's number, then its fields.
macro_rules! choice {
    ($($type:ident {
        $($number:literal: $variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* $(,)?
    })*) => {$(
        impl Stored for $type {
            fn take(bytes: &mut &[u8]) -> Result<Self> {
                match u64::take(bytes)? {
                    $($number => {
                        $($(let $item = Stored::take(bytes)?;)*)?
                        $($(let $field = Stored::take(bytes)?;)*)?
                        Ok(Self::$variant $(($($item),*))? $({ $($field),* })?)
                    })*
                    _ => Err(damaged()),
                }
            }
        }
    )*};
}

/// Reads a type as another that it converts from.
macro_rules! stored_as {
    ($type:ty, $form:ty, $from:expr) => {
        impl Stored for $type {
            fn take(bytes: &mut &[u8]) -> Result<Self> {
                let from: fn($form) -> Self = $from;
                Stored::take(bytes).map(from)
            }
        }
    };
}

use {choice, record, stored_as};

record! {
    PartRun { run, track_lengths, always_has_samples }
    RawRun { run, lenders }
}

impl Stored for Part {
    fn take(bytes: &mut &[u8]) -> Result<Self> {
        Ok(Self {
            version: 1,
            number: Stored::take(bytes)?,
            spans_checksum: Stored::take(bytes)?,
            diagnostics: Stored::take(bytes)?,
            runs: Stored::take(bytes)?,
            raw: <Option<Blob> as Stored>::take(bytes)?.map(|blob| blob.0),
            source: <Option<Blob> as Stored>::take(bytes)?.map(|blob| blob.0),
        })
    }
}
