//! Interned text.

use std::ops::Index;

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
#[derive(Clone, Debug)]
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
