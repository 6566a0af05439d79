//! A value that follows from some parts of an event. Among events with one skeleton, only their digits can change it.

use super::event::Bytes;

const WORD_BYTES: usize = size_of::<u64>();
/// Digits that take more forms than this, such as a step's number, are unlikely to come again.
const MOST_FORMS: usize = 32;
/// Longer forms are not kept, which bounds the memory.
const MOST_WORDS: usize = 32;
const SLOTS: usize = 128;

pub(super) struct Recalled<T> {
    /// The start of each word that has such digits, and a mask for them.
    places: Box<[(usize, u64)]>,
    /// The forms that the digits have taken, one after another, and the value of each.
    words: Vec<u64>,
    values: Vec<T>,
    /// Once there are two forms: by hash, the one to try.
    slots: Option<Box<[u8; SLOTS]>>,
}

impl<T: Copy> Recalled<T> {
    /// For these `parts` of the event that `text` starts with.
    pub fn new(text: &[u8], parts: &[Bytes]) -> Self {
        let mut places: Vec<(usize, u64)> = Vec::new();
        for at in
            parts.iter().flat_map(|part| part.start()..part.end()).filter(|&at| text[at].is_ascii_digit())
        {
            match places.last_mut().filter(|(start, _)| (*start..start + WORD_BYTES).contains(&at)) {
                Some((start, mask)) => *mask |= 0xff << (8 * (at - *start)),
                None => places.push((at, 0xff)),
            }
        }
        Self { places: places.into(), words: Vec::new(), values: Vec::new(), slots: None }
    }

    /// The value for the event that `text` starts with. `find` works it out if its digits are new.
    #[inline(always)]
    pub fn get(&mut self, text: &[u8], find: impl FnOnce() -> T) -> T {
        if self.places.last().is_some_and(|&(at, _)| text.len() < at + WORD_BYTES) {
            return find();
        }
        let form = self.slots.as_ref().map_or(0, |slots| usize::from(slots[self.slot(text)]));
        let known = self.digits(text).zip(&self.words[form * self.places.len()..]);
        let changes = known.fold(0, |changes, (digits, known)| changes | (digits ^ known));
        match self.values.get(form) {
            Some(&value) if changes == 0 => value,
            _ => self.add(text, find()),
        }
    }

    #[inline(always)]
    fn digits(&self, text: &[u8]) -> impl Iterator<Item = u64> {
        let word = |at: usize| text[at..][..WORD_BYTES].try_into().map_or(0, u64::from_le_bytes);
        self.places.iter().map(move |&(at, mask)| word(at) & mask)
    }

    #[inline(always)]
    fn slot(&self, text: &[u8]) -> usize {
        let sum = self.digits(text).fold(0_u64, |sum, digits| sum.rotate_left(5).wrapping_add(digits));
        (sum.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOTS.ilog2())) as usize
    }

    #[inline(never)]
    fn add(&mut self, text: &[u8], value: T) -> T {
        let form = self.values.len();
        if form == 0 || form < MOST_FORMS && self.places.len() <= MOST_WORDS {
            let (slot, digits) = (self.slot(text), self.digits(text).collect::<Vec<_>>());
            self.words.extend(digits);
            self.values.push(value);
            if form > 0 {
                self.slots.get_or_insert_with(|| Box::new([0; SLOTS]))[slot] = form as u8;
            }
        }
        value
    }
}
