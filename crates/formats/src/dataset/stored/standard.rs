//! The stored forms of numbers, text and collections.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use prost::encoding::{decode_varint, encode_varint};
use whyslow_model::{Map, OrderedMap, OrderedSet, Result, static_name};

#[cfg(test)]
use super::form::Form;
use super::{Blob, Stored, damaged, stored_as};

impl Stored for u64 {
    fn put(&self, out: &mut Vec<u8>) {
        encode_varint(*self, out);
    }

    fn take(bytes: &mut &[u8]) -> Result<Self> {
        decode_varint(bytes).map_err(|_| damaged())
    }

    #[cfg(test)]
    fn describe(_: &mut Form) -> String {
        "u64".to_owned()
    }
}

stored_as!(u32, u64, |&value| value.into(), |value| value as u32);
stored_as!(usize, u64, |&value| value as u64, |value| value as usize);
stored_as!(bool, u64, |&value| value.into(), |value| value != 0);
// The sign is the lowest bit, so that small negative numbers are short.
stored_as!(i64, u64, |&value| (value << 1 ^ value >> 63) as u64, |bits| (bits >> 1) as i64
    ^ -(bits as i64 & 1));
// Reversed, since round numbers end in zeros.
stored_as!(f64, u64, |value| value.to_bits().swap_bytes(), |bits| f64::from_bits(bits.swap_bytes()));
stored_as!(RangeInclusive<u64>, (u64, u64), |range| (*range.start(), *range.end()), |(first, last)| first
    ..=last);
stored_as!(
    SystemTime,
    u64,
    |time| time.duration_since(Self::UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64),
    |since| Self::UNIX_EPOCH + Duration::from_nanos(since)
);

impl Stored for Blob {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.len().put(out);
        out.extend(&self.0);
    }

    fn take(bytes: &mut &[u8]) -> Result<Self> {
        let length = usize::take(bytes)?;
        Ok(Self(bytes.split_off(..length).ok_or_else(damaged)?.to_vec()))
    }

    #[cfg(test)]
    fn describe(_: &mut Form) -> String {
        "bytes".to_owned()
    }
}

macro_rules! text {
    ($($type:ty: $from:expr),*) => {$(
        stored_as!($type, Blob, |text| Blob(text.as_bytes().to_vec()), |bytes| $from(&*String::from_utf8_lossy(&bytes.0)));
    )*};
}
text!(String: String::from, Box<str>: Box::from, Arc<str>: Arc::from, &'static str: static_name);

macro_rules! pointer {
    ($($pointer:ident),*) => {$(
        impl<T: Stored> Stored for $pointer<T> {
            fn put(&self, out: &mut Vec<u8>) {
                T::put(self, out);
            }

            fn take(bytes: &mut &[u8]) -> Result<Self> {
                T::take(bytes).map(Self::new)
            }

            #[cfg(test)]
            fn describe(form: &mut Form) -> String {
                T::describe(form)
            }
        }
    )*};
}
pointer!(Box, Arc);

macro_rules! tuple {
    ($(($($position:tt: $type:ident),*))*) => {$(
        impl<$($type: Stored),*> Stored for ($($type),*) {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$position.put(out);)*
            }

            fn take(bytes: &mut &[u8]) -> Result<Self> {
                Ok(($($type::take(bytes)?),*))
            }

            #[cfg(test)]
            fn describe(form: &mut Form) -> String {
                format!("({})", [$($type::describe(form)),*].join(", "))
            }
        }
    )*};
}
tuple!((0: A, 1: B) (0: A, 1: B, 2: C));

impl<T: Stored> Stored for Option<T> {
    fn put(&self, out: &mut Vec<u8>) {
        put_all(self.iter(), out);
    }

    fn take(bytes: &mut &[u8]) -> Result<Self> {
        bool::take(bytes)?.then(|| T::take(bytes)).transpose()
    }

    #[cfg(test)]
    fn describe(form: &mut Form) -> String {
        format!("{}?", T::describe(form))
    }
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    fn put(&self, out: &mut Vec<u8>) {
        put_all(self.iter(), out);
    }

    fn take(bytes: &mut &[u8]) -> Result<Self> {
        Vec::take(bytes)?.try_into().map_err(|_| damaged())
    }

    #[cfg(test)]
    fn describe(form: &mut Form) -> String {
        format!("[{}; {N}]", T::describe(form))
    }
}

macro_rules! list {
    ($($list:ty: [$($bound:tt)*]),*) => {$(
        impl<T: Stored $($bound)*> Stored for $list {
            fn put(&self, out: &mut Vec<u8>) {
                put_all(self.iter(), out);
            }

            fn take(bytes: &mut &[u8]) -> Result<Self> {
                take_all(bytes)
            }

            #[cfg(test)]
            fn describe(form: &mut Form) -> String {
                format!("[{}]", T::describe(form))
            }
        }
    )*};
}
list!(Vec<T>: [], Box<[T]>: [], OrderedSet<T>: [+ Hash + Eq]);

macro_rules! map {
    ($($map:ident: [$($bound:tt)*]),*) => {$(
        impl<K: Stored + $($bound)*, V: Stored> Stored for $map<K, V> {
            fn put(&self, out: &mut Vec<u8>) {
                self.len().put(out);
                for (key, value) in self {
                    key.put(out);
                    value.put(out);
                }
            }

            fn take(bytes: &mut &[u8]) -> Result<Self> {
                take_all::<(K, V), _>(bytes)
            }

            #[cfg(test)]
            fn describe(form: &mut Form) -> String {
                Vec::<(K, V)>::describe(form)
            }
        }
    )*};
}
map!(BTreeMap: [Ord], OrderedMap: [Hash + Eq], Map: [Hash + Eq]);

fn put_all<'a, T: Stored + 'a>(items: impl ExactSizeIterator<Item = &'a T>, out: &mut Vec<u8>) {
    items.len().put(out);
    items.for_each(|item| item.put(out));
}

fn take_all<T: Stored, C: FromIterator<T>>(bytes: &mut &[u8]) -> Result<C> {
    (0..usize::take(bytes)?).map(|_| T::take(bytes)).collect()
}
