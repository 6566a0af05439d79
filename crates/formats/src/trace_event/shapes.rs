//! A fast path for events that are laid out like earlier ones.
//!
//! A producer prints its events from a few format strings, so the text between two values, such as
//! `,\n  "dur": `, repeats exactly. One comparison then stands in for skipping white space, finding
//! a key's end and recognising the key. An unusual value is read by the code of the general path.

use fearless_simd::Simd;

use super::event::{Event, Field};
use crate::json::{Members, Strict};

/// Beyond these, a file is too irregular for more shapes to pay.
const MOST_STEPS: usize = 1024;
const MOST_ALTERNATIVES: usize = 12;

const GLUE_BYTES: usize = size_of::<u128>();
/// The step that missing links point to. It fits any text, so that following a link needs no test.
const NONE: u16 = 0;
const FAIL: Step = Step { glue: 0, mask: 0, length: 0, then: Then::Fail, next: NONE, alternative: NONE };

/// What comes after a step's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Then {
    Value(Field),
    /// More fixed text than one step holds.
    Glue,
    End,
    /// No known layout fits.
    Fail,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    glue: u128,
    /// Covers the `length` bytes of `glue`.
    mask: u128,
    length: u8,
    then: Then,
    next: u16,
    /// The step to try if this one does not fit.
    alternative: u16,
}

/// The layouts seen so far, as a tree of steps that starts at the `next` of step [`NONE`].
#[derive(Debug)]
pub(super) struct Shapes {
    steps: Box<[Step; MOST_STEPS]>,
    used: u16,
}

impl Shapes {
    pub fn new() -> Self {
        Self { steps: Box::new([FAIL; MOST_STEPS]), used: 1 }
    }

    /// As [`Event::parse`] for an empty `event`, or `None` if the event that `buffer` starts with has no known layout.
    #[inline(always)]
    pub fn parse<S: Simd>(&self, simd: S, event: &mut Event, buffer: &[u8]) -> Option<usize> {
        let last_start = buffer.len().checked_sub(GLUE_BYTES)?;
        let (mut at, mut step) = (0, self.step(NONE));
        while at <= last_start {
            let text = u128::from_le_bytes(*buffer[at..].first_chunk()?);
            step = self.step(step.next);
            while text & step.mask != step.glue {
                step = self.step(step.alternative);
            }
            at += usize::from(step.length);
            match step.then {
                Then::Value(field) => match event.read_usual(simd, field, buffer, at) {
                    Some(end) => at = end,
                    None => at = event.read::<Strict>(field, buffer, at).ok()?,
                },
                Then::Glue => {}
                Then::End => return Some(at),
                Then::Fail => break,
            }
        }
        None
    }

    #[inline(always)]
    fn step(&self, index: u16) -> &Step {
        &self.steps[usize::from(index) % MOST_STEPS]
    }

    /// Remembers the layout of the valid event that `buffer` starts with.
    #[cold]
    pub fn learn(&mut self, buffer: &[u8]) -> Option<()> {
        let mut members = Members::new(buffer, 0);
        let (mut from, mut previous) = (0, NONE);
        loop {
            let then = members.key().ok()?.map_or(Then::End, |key| Then::Value(Field::of(key)));
            let mut pieces = buffer[from..members.at].chunks(GLUE_BYTES).peekable();
            while let Some(piece) = pieces.next() {
                previous = self.find_or_add(
                    previous,
                    piece,
                    if pieces.peek().is_some() { Then::Glue } else { then },
                )?;
            }
            if then == Then::End {
                return Some(());
            }
            members.value().ok()?;
            from = members.at;
        }
    }

    /// The step after `previous` that has this text, which is added if it is new and there is room.
    fn find_or_add(&mut self, previous: u16, text: &[u8], then: Then) -> Option<u16> {
        let mut bytes = [0; GLUE_BYTES];
        bytes[..text.len()].copy_from_slice(text);
        let (glue, mask) = (u128::from_le_bytes(bytes), u128::MAX >> (8 * (GLUE_BYTES - text.len())));

        let (mut sibling, mut last, mut siblings) = (self.step(previous).next, None, 0);
        while sibling != NONE {
            let step = self.step(sibling);
            if (step.glue, step.mask, step.then) == (glue, mask, then) {
                return Some(sibling);
            }
            (sibling, last, siblings) = (step.alternative, Some(sibling), siblings + 1);
        }
        if usize::from(self.used) == MOST_STEPS || siblings == MOST_ALTERNATIVES {
            return None;
        }
        let new = self.used;
        self.used += 1;
        self.steps[usize::from(new)] = Step { glue, mask, length: text.len() as u8, then, ..FAIL };
        match last {
            Some(last) => self.steps[usize::from(last)].alternative = new,
            None => self.steps[usize::from(previous)].next = new,
        }
        Some(new)
    }
}
