//! The model as bytes.
//!
//! The form is spelled out here instead of derived, so that nothing changes it by accident: fields
//! are stored in the order listed and variants by the numbers given, and names play no part. A field
//! or variant that is not listed does not compile, and one whose type changes fails the tests in `form`.
//! To add one, list it, raise [`super::VERSION`], and give it a default in the datasets of earlier
//! versions, each of which has a fixture among the tests.

mod details;
#[cfg(test)]
pub(super) mod form;
mod run;
mod standard;

use whyslow_model::{Error, Result};

/// A value with a stored form.
pub(super) trait Stored: Sized {
    fn put(&self, out: &mut Vec<u8>);
    /// Decodes one value from the front of `bytes`, and moves past it.
    fn take(bytes: &mut &[u8]) -> Result<Self>;
    /// Its form as text, with the definitions of the names in that added to `form`.
    #[cfg(test)]
    fn describe(form: &mut form::Form) -> String;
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

            #[cfg(test)]
            fn describe(form: &mut $crate::dataset::stored::form::Form) -> String {
                let mut fields = Vec::new();
                $(let $field = form.field(stringify!($field), &mut fields);)*
                let _ = || Some(Self { $($field: $field?),* });
                form.define(stringify!($type), fields.join(", "))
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

            #[cfg(test)]
            fn describe(form: &mut super::form::Form) -> String {
                let variants = [$({
                    let fields = &mut vec![format!("{} {}", $number, stringify!($variant))];
                    $($(let $item = form.field(stringify!($item), fields);)*)?
                    $($(let $field = form.field(stringify!($field), fields);)*)?
                    let _ = || Some(Self::$variant $(($($item?),*))? $({ $($field: $field?),* })?);
                    fields.join(", ")
                }),*];
                form.define(stringify!($type), variants.join(" | "))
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

            #[cfg(test)]
            fn describe(form: &mut super::form::Form) -> String {
                let definition = <$form>::describe(form);
                form.define(stringify!($type), definition)
            }
        }
    };
}

pub(super) use record;
use {choice, stored_as};
