//! Whole numbers as scripts write them back: `7`, `7.0` or `"7"`. They never pass through a float.

use std::str::FromStr;

use serde::de::{Deserialize, Deserializer, Error};
use serde_json::value::RawValue;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Whole<T>(pub T);

impl<'de, T: FromStr> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        let raw = <&RawValue>::deserialize(json)?.get();
        let text = raw.trim_matches('"').trim();
        let zeros = text.split_once('.').filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
        let number = zeros.map_or(text, |(whole, _)| whole).parse().map(Self);
        number.map_err(|_| D::Error::custom(format!("{raw:.40} is not a whole number in range")))
    }
}
