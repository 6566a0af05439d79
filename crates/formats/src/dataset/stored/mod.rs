//! The model as bytes.
//!
//! The form is spelled out here instead of derived, so that nothing changes it by accident: fields
//! are stored in the order listed and variants by the numbers given, and names play no part. A field
//! or variant that is not listed does not compile. To add one, list it, raise [`super::VERSION`], and
//! give it a default in the datasets of earlier versions, each of which has a fixture among the tests.

mod details;
mod run;
mod standard;

use whyslow_model::{Error, Result};

/// A value with a stored form.
pub(super) trait Stored: Sized {
    fn put(&self, out: &mut Vec<u8>);
    /// Decodes one value from the front of `bytes`, and moves past it.
    fn take(bytes: &mut &[u8]) -> Result<Self>;
}

/// Bytes that are decoded only if they are needed.
pub(super) struct Blob(pub Vec<u8>);

pub(super) fn encode(value: &impl Stored) -> Blob {
    let mut bytes = Vec::new();
    value.put(&mut bytes);
    Blob(bytes)
}

pub(super) fn decode<T: Stored>(mut bytes: &[u8]) -> Result<T> {
    let value = T::take(&mut bytes)?;
    if bytes.is_empty() { Ok(value) } else { Err(damaged()) }
}

pub(super) fn damaged() -> Error {
    Error::malformed("it has been changed or damaged since it was written; convert its source again")
}

/// Stores structs as their fields, in this order.
macro_rules! record {
    ($($type:ident { $($field:ident),* $(,)? })*) => {$(
        impl Stored for $type {
            fn put(&self, out: &mut Vec<u8>) {
                let Self { $($field),* } = self;
                $($field.put(out);)*
            }

            fn take(bytes: &mut &[u8]) -> Result<Self> {
                Ok(Self { $($field: Stored::take(bytes)?),* })
            }
        }
    )*};
}

/// Stores enums as a variant's number, then its fields.
macro_rules! choice {
    ($($type:ident {
        $($number:literal: $variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),* $(,)?
    })*) => {$(
        impl Stored for $type {
            fn put(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        out.push($number);
                        $($($item.put(out);)*)?
                        $($($field.put(out);)*)?
                    })*
                }
            }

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

/// Stores a type as another that it converts to and from.
macro_rules! stored_as {
    ($type:ty, $form:ty, $to:expr, $from:expr) => {
        impl Stored for $type {
            fn put(&self, out: &mut Vec<u8>) {
                let to: fn(&Self) -> $form = $to;
                to(self).put(out);
            }

            fn take(bytes: &mut &[u8]) -> Result<Self> {
                let from: fn($form) -> Self = $from;
                Stored::take(bytes).map(from)
            }
        }
    };
}

pub(super) use record;
use {choice, stored_as};
