//! Interned text.

use std::collections::BTreeSet;
use std::ops::Index;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Deserializer, Serialize};

use crate::OrderedSet;

crate::id! {
    /// A string in [`Strings`]. The default is the empty string.
    StrId
}

impl StrId {
    /// The empty string, which stands for "not recorded".
    pub const EMPTY: Self = Self(0);
}

/// Each distinct string, stored once.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Strings(OrderedSet<Box<str>>);

impl Default for Strings {
    fn default() -> Self {
        Self(OrderedSet::from_iter([Box::default()]))
    }
}

impl Strings {
    /// The id of `text`, which is added if new.
    pub fn intern(&mut self, text: &str) -> StrId {
        self.find(text).unwrap_or_else(|| StrId::new(self.0.insert_full(text.into()).0))
    }

    /// The id of `text`, if it is present.
    pub fn find(&self, text: &str) -> Option<StrId> {
        self.0.get_index_of(text).map(StrId::new)
    }

    /// One more than the largest [`StrId::index`].
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

impl Index<StrId> for Strings {
    type Output = str;

    fn index(&self, id: StrId) -> &str {
        &self.0[id.index()]
    }
}

/// A name from the program's own text. Under its real type, serde would borrow it from the input.
pub(crate) type StaticName = &'static str;

/// A format's name or a diagnostic's code that comes back from a dataset or another process.
/// Each distinct one is kept for the life of the program.
pub fn static_name(text: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(text).copied().unwrap_or_else(|| Box::leak(text.into()));
    names.insert(name);
    name
}

pub(crate) fn deserialize_name<'de, D: Deserializer<'de>>(input: D) -> Result<StaticName, D::Error> {
    Ok(static_name(&String::deserialize(input)?))
}
