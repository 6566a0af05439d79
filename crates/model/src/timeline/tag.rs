//! The facts that only some spans have, kept apart so that the others stay small.

use super::Timeline;
use crate::StrId;

crate::id! {
    /// A [`Tag`] of a [`Timeline`]. The default is [`TagId::NONE`].
    TagId
}

impl TagId {
    /// Nothing more is known.
    pub const NONE: Self = Self(0);
}

/// (key, value) pairs. A value that is not a string is kept as JSON text.
pub type Arguments = Box<[(StrId, StrId)]>;

/// What is known of a span beside its time and frame.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tag {
    /// The number that a launch call shares with the device work that it started.
    pub correlation: Option<u64>,
    /// The arguments that were asked for.
    pub arguments: Arguments,
}

impl Tag {
    /// The value of the argument `key`.
    pub fn argument(&self, key: StrId) -> Option<StrId> {
        self.arguments.iter().find(|(name, _)| *name == key).map(|&(_, value)| value)
    }
}

impl Timeline {
    /// Stores `tag` for a span to refer to.
    pub fn add_tag(&mut self, tag: Tag) -> TagId {
        self.tags.push(tag);
        TagId::new(self.tags.len())
    }

    /// The tag that `id` refers to.
    pub fn tag(&self, id: TagId) -> Option<&Tag> {
        self.tags.get(id.index().checked_sub(1)?)
    }
}
