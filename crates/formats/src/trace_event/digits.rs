//! Among events with one skeleton, only digits can tell one name or lane from another.

use hashbrown::HashTable;

use super::event::Bytes;

const WORD_BYTES: usize = size_of::<u64>();
/// With this many values, a table starts again.
const MOST_VALUES: usize = 1 << 16;

/// Eight bytes of an event.
struct Word {
    at: usize,
    /// Covers the digits that matter.
    mask: u64,
    factor: u64,
}

/// The digits in some parts of one skeleton.
///
/// They are told apart by a fingerprint: a random number plus each word times a random factor. Whatever the text, two
/// that differ have the same fingerprint with a chance of at most one in 2^64.
pub(super) struct Digits<T> {
    words: Box<[Word]>,
    base: u128,
    /// The latest fingerprint, and what it stood for.
    latest: Option<(u128, T)>,
}

/// What the fingerprints of all skeletons stand for.
pub(super) struct Values<T>(HashTable<(u128, T)>);

impl<T: Copy> Digits<T> {
    /// For these `parts` of the event that `text` starts with.
    pub fn new(text: &[u8], parts: &[Bytes]) -> Self {
        let mut words: Vec<Word> = Vec::new();
        for at in
            parts.iter().flat_map(|part| part.start()..part.end()).filter(|&at| text[at].is_ascii_digit())
        {
            match words.last_mut().filter(|word| (word.at..word.at + WORD_BYTES).contains(&at)) {
                Some(word) => word.mask |= 0xff << (8 * (at - word.at)),
                None => words.push(Word { at, mask: 0xff, factor: fastrand::u64(..) }),
            }
        }
        Self { words: words.into(), base: fastrand::u128(..), latest: None }
    }

    /// The value for the event that `text` starts with. `find` works it out if its digits are new.
    #[inline(always)]
    pub fn value(&mut self, text: &[u8], values: &mut Values<T>, find: impl FnOnce() -> T) -> T {
        let mut fingerprint = self.base;
        for &Word { at, mask, factor } in &self.words {
            let Some(word) = text.get(at..at + WORD_BYTES).and_then(<[u8]>::first_chunk) else {
                return find();
            };
            fingerprint =
                fingerprint.wrapping_add(u128::from(u64::from_le_bytes(*word) & mask) * u128::from(factor));
        }
        match self.latest {
            Some((latest, value)) if latest == fingerprint => value,
            _ => self.latest.insert((fingerprint, values.get(fingerprint, find))).1,
        }
    }
}

impl<T: Copy> Values<T> {
    pub fn new() -> Self {
        Self(HashTable::new())
    }

    #[inline(always)]
    fn get(&mut self, fingerprint: u128, find: impl FnOnce() -> T) -> T {
        match self.0.find(hash(fingerprint), |&(other, _)| other == fingerprint) {
            Some(&(_, value)) => value,
            None => self.add(fingerprint, find),
        }
    }

    #[inline(never)]
    fn add(&mut self, fingerprint: u128, find: impl FnOnce() -> T) -> T {
        if self.0.len() == MOST_VALUES {
            self.0.clear();
        }
        self.0.insert_unique(hash(fingerprint), (fingerprint, find()), |&(other, _)| hash(other)).get().1
    }
}

/// A digit changes only some of a product's bits, but those of one half or the other at each place.
#[inline(always)]
fn hash(fingerprint: u128) -> u64 {
    (fingerprint >> 64) as u64 ^ fingerprint as u64
}
