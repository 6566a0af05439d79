//! Holds the stored form to that of version 1.
//!
//! A field is stored as its type in the model, so changing that type changes the format and still compiles.
//! A fixture shows that only where it happens to have a value.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use whyslow_model::{Diagnostic, Profile, Severity, Unit};

use super::Stored;
use crate::dataset::part::Part;
use crate::dataset::raw::RawRun;

/// What each named type is stored as.
#[derive(Default)]
pub(in crate::dataset) struct Form(BTreeMap<&'static str, String>);

impl Form {
    /// Returns `name`, to stand for `definition`.
    pub fn define(&mut self, name: &'static str, definition: String) -> String {
        self.0.insert(name, definition);
        name.to_owned()
    }

    /// Adds a field to `fields`. There is no value: its use in a constructor only settles `T`.
    pub fn field<T: Stored>(&mut self, name: &str, fields: &mut Vec<String>) -> Option<T> {
        fields.push(format!("{name}: {}", T::describe(self)));
        None
    }
}

#[test]
fn every_type_is_stored_as_in_version_1() {
    let mut form = Form::default();
    <(Part, RawRun)>::describe(&mut form);
    let lines: Vec<_> = form.0.iter().map(|(name, definition)| format!("{name} = {definition}")).collect();
    let released: Vec<_> =
        include_str!("version-1.txt").lines().filter(|line| !line.starts_with('#')).collect();
    let changed: Vec<_> = lines.iter().filter(|line| !released.contains(&line.as_str())).collect();
    assert!(changed.is_empty() && lines.len() == released.len(), "the format has changed: {changed:#?}");
}

/// These are not exhaustive or have private fields, so a new member would compile and be lost.
#[test]
fn types_that_the_compiler_cannot_check_have_no_new_members() {
    fn variants<T: DeserializeOwned>() -> String {
        let message = serde_json::from_str::<T>(r#""?""#).err().unwrap().to_string();
        message.split('`').skip(3).step_by(2).collect::<Vec<_>>().join(" ")
    }
    fn fields(value: impl Serialize) -> String {
        let fields: BTreeMap<String, serde::de::IgnoredAny> =
            serde_json::from_str(&serde_json::to_string(&value).unwrap()).unwrap();
        fields.into_keys().collect::<Vec<_>>().join(" ")
    }
    assert_eq!(variants::<Unit>(), "Nanoseconds Cycles Bytes Count Ratio Percent Other");
    assert_eq!(variants::<Severity>(), "note warning error");
    assert_eq!(fields(Profile::default()), "paths values variations");
    assert_eq!(fields(Diagnostic::note("", "")), "byte code count file line message severity");
}

#[test]
fn units_are_read_by_their_names_in_version_1() {
    use Unit::*;
    let names = ["ns", "cycles", "bytes", "count", "ratio", "%"];
    for (name, unit) in names.into_iter().zip([Nanoseconds, Cycles, Bytes, Count, Ratio, Percent]) {
        assert_eq!(super::decode::<Unit>(&super::encode(&(false, name)).0).unwrap(), unit);
    }
}
