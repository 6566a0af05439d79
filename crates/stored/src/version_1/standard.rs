//! The stored forms of numbers, text and collections.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use prost::encoding::decode_varint;
use whyslow_model::{Map, OrderedMap, OrderedSet, Result, static_name};

use super::{Blob, Stored, damaged, stored_as};

impl Stored for u64 {
    fn take(bytes: &mut &[u8]) -> Result<Self> {
        decode_varint(bytes).map_err(|_| damaged())
    }
}

stored_as!(u32, u64, |value| value as u32);
stored_as!(usize, u64, |value| value as usize);
stored_as!(bool, u64, |value| value != 0);
// The sign is the lowest bit.
stored_as!(i64, u64, |bits| (bits >> 1) as i64 ^ -(bits as i64 & 1));
stored_as!(f64, u64, |bits| f64::from_bits(bits.swap_bytes()));
stored_as!(RangeInclusive<u64>, (u64, u64), |(first, last)| first..=last);
stored_as!(SystemTime, u64, |since| Self::UNIX_EPOCH + Duration::from_nanos(since));

impl Stored for Blob {
    fn take(bytes: &mut &[u8]) -> Result<Self> {
        let length = usize::take(bytes)?;
        Ok(Self(bytes.split_off(..length).ok_or_else(damaged)?.to_vec()))
    }
}

stored_as!(String, Blob, |bytes| Self::from_utf8_lossy(&bytes.0).into_owned());
stored_as!(Box<str>, String, Self::from);
stored_as!(Arc<str>, String, Self::from);
stored_as!(&'static str, String, |text| static_name(&text));

impl<T: Stored> Stored for Box<T> {
    fn take(bytes: &mut &[u8]) -> Result<Self> {
        T::take(bytes).map(Self::new)
    }
}

impl<T: Stored> Stored for Arc<T> {
    fn take(bytes: &mut &[u8]) -> Result<Self> {
        T::take(bytes).map(Self::new)
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn take(bytes: &mut &[u8]) -> Result<Self> {
        Ok((A::take(bytes)?, B::take(bytes)?))
    }
}

impl<A: Stored, B: Stored, C: Stored> Stored for (A, B, C) {
    fn take(bytes: &mut &[u8]) -> Result<Self> {
        Ok((A::take(bytes)?, B::take(bytes)?, C::take(bytes)?))
    }
}

impl<T: Stored> Stored for Option<T> {
    fn take(bytes: &mut &[u8]) -> Result<Self> {
        bool::take(bytes)?.then(|| T::take(bytes)).transpose()
    }
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    fn take(bytes: &mut &[u8]) -> Result<Self> {
        Vec::take(bytes)?.try_into().map_err(|_| damaged())
    }
}

/// Reads collections as their length, then their items.
macro_rules! collection {
    ($([$($generics:tt)*] $type:ty: $item:ty;)*) => {$(
        impl<$($generics)*> Stored for $type {
            fn take(bytes: &mut &[u8]) -> Result<Self> {
                (0..usize::take(bytes)?).map(|_| <$item>::take(bytes)).collect()
            }
        }
    )*};
}

collection! {
    [T: Stored] Vec<T>: T;
    [T: Stored] Box<[T]>: T;
    [T: Stored + Hash + Eq] OrderedSet<T>: T;
    [K: Stored + Ord, V: Stored] BTreeMap<K, V>: (K, V);
    [K: Stored + Hash + Eq, V: Stored] OrderedMap<K, V>: (K, V);
    [K: Stored + Hash + Eq, V: Stored] Map<K, V>: (K, V);
}
