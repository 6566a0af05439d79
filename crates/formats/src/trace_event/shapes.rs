//! A fast path for events that are laid out like earlier ones.
//!
//! A producer prints its events from a few format strings, so the text between two values, such as
//! `,\n  "dur": `, repeats exactly. One comparison then stands in for skipping white space, finding
//! a key's end and recognising the key. Values are read by the same code as on the general path.

use super::event::{Event, Field};
use crate::json::{Members, Strict};

/// Beyond these, a file is too irregular for more shapes to pay.
const MOST_STEPS: usize = 1024;
const MOST_ALTERNATIVES: usize = 12;

const GLUE_BYTES: usize = size_of::<u128>();
const NONE: u16 = u16::MAX;

/// What comes after a step's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Then {
    Value(Field),
    /// More fixed text than one step holds.
    Glue,
    End,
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

/// The layouts seen so far, as a tree of steps that starts at step 0.
#[derive(Debug, Default)]
pub(super) struct Shapes(Vec<Step>);

impl Shapes {
    /// As [`Event::parse`], or `None` if the event at `at` has no known layout.
    #[inline(always)]
    pub fn parse(&self, event: &mut Event, buffer: &[u8], mut at: usize) -> Option<usize> {
        *event = Event::default();
        let mut step = self.0.first()?;
        loop {
            let text = u128::from_le_bytes(*buffer.get(at..)?.first_chunk()?);
            while text & step.mask != step.glue {
                step = self.0.get(usize::from(step.alternative))?;
            }
            at += usize::from(step.length);
            match step.then {
                Then::Value(field) => at = event.read::<Strict>(field, buffer, at).ok()?,
                Then::Glue => {}
                Then::End => return Some(at),
            }
            step = self.0.get(usize::from(step.next))?;
        }
    }

    /// Remembers the layout of the valid event at `start`.
    #[cold]
    pub fn learn(&mut self, buffer: &[u8], start: usize) -> Option<()> {
        let mut members = Members::new(buffer, start);
        let (mut from, mut previous) = (start, None);
        loop {
            let then = members.key().ok()?.map_or(Then::End, |key| Then::Value(Field::of(key)));
            let mut pieces = buffer[from..members.at].chunks(GLUE_BYTES).peekable();
            while let Some(piece) = pieces.next() {
                previous = Some(self.step(
                    previous,
                    piece,
                    if pieces.peek().is_some() { Then::Glue } else { then },
                )?);
            }
            if then == Then::End {
                return Some(());
            }
            members.value().ok()?;
            from = members.at;
        }
    }

    /// The step after `previous` that has this text, which is added if it is new and there is room.
    fn step(&mut self, previous: Option<usize>, text: &[u8], then: Then) -> Option<usize> {
        let mut bytes = [0; GLUE_BYTES];
        bytes[..text.len()].copy_from_slice(text);
        let (glue, mask) = (u128::from_le_bytes(bytes), u128::MAX >> (8 * (GLUE_BYTES - text.len())));

        let first = previous.map_or(0, |previous| usize::from(self.0[previous].next));
        let siblings =
            std::iter::successors(Some(first), |&index| Some(self.0.get(index)?.alternative.into()));
        let siblings: Vec<usize> = siblings.filter(|&index| index < self.0.len()).collect();
        let is_same = |step: &Step| (step.glue, step.mask, step.then) == (glue, mask, then);
        if let Some(&known) = siblings.iter().find(|&&index| is_same(&self.0[index])) {
            return Some(known);
        } else if self.0.len() == MOST_STEPS || siblings.len() == MOST_ALTERNATIVES {
            return None;
        }
        let new = self.0.len();
        match (siblings.last(), previous) {
            (Some(&last), _) => self.0[last].alternative = new as u16,
            (None, Some(previous)) => self.0[previous].next = new as u16,
            (None, None) => {}
        }
        self.0.push(Step { glue, mask, length: text.len() as u8, then, next: NONE, alternative: NONE });
        Some(new)
    }
}
