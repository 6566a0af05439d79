//! One chunk of the event array, parsed by one thread with no shared state.
//!
//! An event takes the fastest of three paths that fits: its whole text is known but for the digits (`skeletons`),
//! its keys are known (`shapes`), or it is parsed as any JSON.

use fearless_simd::{Level, dispatch};
use whyslow_model::Wants;

use super::event::{Event, Time, skip_separators};
use super::harvest::Harvest;
use super::known::Known;
use super::shapes::Shapes;
use super::skeletons::{Reach, Sight, Skeletons, Unlearnt};
use super::trouble::Cause;
use crate::json::{self, Stop, Strict, Unescaped};

/// After a fault, how far before it the search for the next event starts. An event that was cut and
/// written over only shows as a fault some way into its successor.
const LOOK_BACK_BYTES: usize = 512;

/// How a chunk ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// Between two events.
    Consumed,
    /// Inside the event that starts here.
    Unfinished(usize),
    /// Inside damage, with no sound event after it.
    InDamage,
    /// The array's closing bracket stands before this position.
    Closed(usize),
    /// At an event that nests too deeply.
    TooDeep(usize),
}

/// Where the next event is looked for, or how the chunk ends without one.
type Next = Result<usize, Outcome>;

/// A thread's parser.
pub(super) struct Batch<'a> {
    skeletons: Skeletons,
    shapes: Shapes,
    pub harvest: Harvest<'a>,
}

impl<'a> Batch<'a> {
    pub fn new(wants: &'a Wants) -> Self {
        Self { skeletons: Skeletons::new(), shapes: Shapes::new(), harvest: Harvest::new(wants) }
    }

    /// Parses `chunk`, which starts between two events or, if `in_damage`, at no known place.
    /// `is_last` says that no more text follows.
    pub fn parse(&mut self, chunk: &[u8], in_damage: bool, is_last: bool) -> Outcome {
        if self.harvest.clear() {
            self.skeletons.forget();
        }
        let mut next = if in_damage { next_event(chunk, 0) } else { Ok(0) };
        loop {
            match next {
                Ok(at) => next = self.parse_from(chunk, skip_separators(chunk, at), is_last),
                Err(outcome) => return outcome,
            }
        }
    }

    /// Parses what stands at `at`, and the known events that follow it.
    fn parse_from(&mut self, chunk: &[u8], at: usize, is_last: bool) -> Next {
        match &chunk[at..] {
            [b'{', ..] => {
                let add = |known: &mut Known, at: usize| self.harvest.add_known(known, &chunk[at..], at);
                let Reach { end, next } = self.skeletons.follow(chunk, at, add);
                let skeleton = match next {
                    Sight::Unseen => return Ok(end),
                    Sight::Recurring(skeleton) => Some(skeleton),
                    Sight::New => None,
                };
                match self.parse_anew(&chunk[end..], end, skeleton) {
                    Ok(length) => Ok(end + length),
                    Err(stop) => self.recover(chunk, end, stop, is_last),
                }
            }
            [b']', ..] => Err(Outcome::Closed(at + 1)),
            [] => Err(Outcome::Consumed),
            text if text.starts_with(b"null") => {
                self.harvest.trouble.at(Cause::NoPhase, at as u64);
                Ok(at + b"null".len())
            }
            text if !is_last && b"null".starts_with(text) => Err(Outcome::Unfinished(at)),
            _ => self.recover(chunk, at, Stop::Invalid(0), is_last),
        }
    }

    /// Adds the event that `text` starts with, and returns its length.
    #[inline(never)]
    fn parse_anew(&mut self, text: &[u8], at: usize, skeleton: Option<Unlearnt>) -> Result<usize, Stop> {
        let mut event = Event::EMPTY;
        let length = dispatch!(Level::new(), simd => {
            let length = match self.shapes.parse(simd, &mut event, text) {
                Some(length) => length,
                None => event.parse::<Strict>(text, 0).inspect(|_| _ = self.shapes.learn(text))?,
            };
            self.harvest.search_arguments(simd, &mut event, text);
            Ok(length)
        })?;
        self.harvest.add(&event, text, at);
        if let Some(skeleton) = skeleton.filter(|skeleton| skeleton.length == length)
            && let Some(known) = Known::new(event, text)
        {
            self.skeletons.learn(skeleton, known);
        }
        Ok(length)
    }

    /// Deals with text at `at` that strict parsing stopped in. The place of the `stop` counts from there.
    #[cold]
    fn recover(&mut self, chunk: &[u8], at: usize, stop: Stop, is_last: bool) -> Next {
        let fault = match stop {
            Stop::TooDeep => return Err(Outcome::TooDeep(at)),
            Stop::Incomplete if !is_last => return Err(Outcome::Unfinished(at)),
            Stop::Incomplete => chunk.len(),
            Stop::Invalid(fault) => at + fault,
        };
        let (text, mut event) = (&chunk[at..], Event::EMPTY);
        if text[0] == b'{' {
            match event.parse::<Unescaped>(text, 0) {
                Ok(length) if is_sound(&event) => {
                    // A damaged name is counted when it is first shared.
                    if !json::is_damaged(event.name.of(text)) {
                        self.harvest.trouble.at(Cause::UnescapedText, at as u64);
                    }
                    dispatch!(Level::baseline(), simd => self.harvest.search_arguments(simd, &mut event, text));
                    self.harvest.add(&event, text, at);
                    return Ok(at + length);
                }
                Err(Stop::Incomplete) if !is_last || stop == Stop::Incomplete => {
                    return Err(Outcome::Unfinished(at));
                }
                _ => {}
            }
        }
        self.harvest.trouble.at(Cause::Damaged, at as u64);
        next_event(chunk, fault.saturating_sub(LOOK_BACK_BYTES).max(at + 1))
    }
}

/// Whether an object that was found by guessing is an event.
fn is_sound(event: &Event) -> bool {
    event.phase == b'M' || event.phase != 0 && event.time != Time::Absent
}

/// The start of the first sound event from `from`.
fn next_event(chunk: &[u8], mut from: usize) -> Next {
    let mut event = Event::EMPTY;
    while let Some(offset) = memchr::memchr(b'{', &chunk[from..]) {
        let at = from + offset;
        from = match event.parse::<Strict>(chunk, at) {
            Ok(_) if is_sound(&event) => return Ok(at),
            Ok(end) => end,
            Err(Stop::Invalid(fault)) => fault.saturating_sub(LOOK_BACK_BYTES).max(at + 1),
            Err(Stop::Incomplete) => return Ok(at),
            Err(Stop::TooDeep) => return Err(Outcome::TooDeep(at)),
        };
    }
    Err(Outcome::InDamage)
}
