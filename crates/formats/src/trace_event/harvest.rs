//! The events of a chunk that are worth collecting, with numbers for their names and lanes.

use fearless_simd::Simd;
use whyslow_model::{Wants, limits};

use super::digits::Values;
use super::event::{Bytes, Event, Rare, Time};
use super::keys::Keys;
use super::known::Known;
use super::trouble::{Cause, Trouble};
use super::{kineto, producers};
use crate::json::{Members, skip_space};

#[derive(Clone, Copy, Debug)]
pub(super) struct Parsed {
    pub phase: u8,
    /// A number from [`Harvest::names`].
    pub name: u32,
    /// A number from [`Harvest::lanes`].
    pub lane: u32,
    /// Where it starts in the chunk.
    pub at: u32,
    pub start: i64,
    pub end: i64,
    pub correlation: Option<u64>,
    pub args: Bytes,
    pub rare: Rare,
}

/// A thread's tables, and the events of its latest chunk.
pub(super) struct Harvest<'a> {
    wants: &'a Wants,
    /// (name, category, raw detail). The detail is `args.detail`, or an operator's inputs.
    pub names: Keys,
    /// (pid, tid).
    pub lanes: Keys,
    /// The same numbers, for events with a known skeleton.
    known_names: Values<Option<u32>>,
    known_lanes: Values<u32>,
    pub events: Vec<Parsed>,
    pub trouble: Trouble,
    /// The latest time that any event mentions.
    pub latest: Option<i64>,
}

impl<'a> Harvest<'a> {
    pub fn new(wants: &'a Wants) -> Self {
        let (names, lanes, events, trouble, latest) = Default::default();
        Self {
            wants,
            names,
            lanes,
            known_names: Values::new(),
            known_lanes: Values::new(),
            events,
            trouble,
            latest,
        }
    }

    /// Makes room for the next chunk. Returns whether the numbers given out so far are void.
    pub fn clear(&mut self) -> bool {
        self.events.clear();
        (self.trouble, self.latest) = Default::default();
        self.names.thin_out() | self.lanes.thin_out()
    }

    /// Finds what is wanted of the `args` of the event that `text` starts with.
    #[inline(always)]
    pub fn search_arguments<S: Simd>(&self, simd: S, event: &mut Event, text: &[u8]) {
        let category = event.category.of(text);
        event.detail = match self.wants.shapes && producers::is_operator(category) {
            true => kineto::inputs(simd, text, event.args).unwrap_or_default(),
            false => detail(text, event.args),
        };
        if self.wants.links && producers::has_correlation(category) {
            event.correlation = kineto::correlation(simd, text, event.args).unwrap_or_default();
        }
    }

    /// Adds the event that `text` starts with, which stands at `at` in the chunk.
    #[inline(always)]
    pub fn add(&mut self, event: &Event, text: &[u8], at: usize) {
        if let Some(times) = self.times(event.phase, event.time, event.duration, at)
            && let Some(name) = name_number(self.wants, &mut self.names, event, text)
        {
            let lane = self.lanes.number_in_burst(text, [event.pid, event.tid]);
            self.push(event, text, at, times, [name, lane]);
        }
    }

    /// As [`Self::add`], for an event with a known skeleton.
    #[inline(always)]
    pub fn add_known(&mut self, known: &mut Known, text: &[u8], at: usize) {
        let Known { event, time, duration, name, lane } = known;
        if let Some(times) = self.times(event.phase, time.read(text), duration.read(text), at)
            && let Some(name) = name
                .value(text, &mut self.known_names, || name_number(self.wants, &mut self.names, event, text))
        {
            let lane = lane.value(text, &mut self.known_lanes, || {
                self.lanes.number_in_burst(text, [event.pid, event.tid])
            });
            self.push(event, text, at, times, [name, lane]);
        }
    }

    /// The start and end of an event that has them.
    #[inline(always)]
    fn times(&mut self, phase: u8, time: Time, duration: Time, at: usize) -> Option<(i64, i64)> {
        match interval(phase, time, duration) {
            Ok((start, end)) => {
                if phase != b'M' {
                    self.latest = self.latest.max(Some(end));
                }
                Some((start, end))
            }
            Err(cause) => {
                if let (Cause::NoDuration | Cause::Untimed, Time::Is(time)) = (cause, time) {
                    self.latest = self.latest.max(Some(time.min(limits::TIMESTAMP)));
                }
                self.trouble.at(cause, at as u64);
                None
            }
        }
    }

    #[inline(always)]
    fn push(
        &mut self,
        event: &Event,
        text: &[u8],
        at: usize,
        (start, end): (i64, i64),
        [name, lane]: [u32; 2],
    ) {
        self.events.push(Parsed {
            phase: event.phase,
            name,
            lane,
            at: at as u32,
            start,
            end,
            correlation: if event.correlation.is_empty() {
                None
            } else {
                kineto::whole_number(event.correlation.of(text))
            },
            args: event.args.moved(at),
            rare: Rare { id: event.rare.id.moved(at), ..event.rare },
        });
    }
}

/// The number of the name of an event that is wanted.
#[inline(always)]
fn name_number(wants: &Wants, names: &mut Keys, event: &Event, text: &[u8]) -> Option<u32> {
    let is_wanted = match event.phase {
        b's' | b't' | b'f' => wants.links && !producers::repeats_correlation(event.category.of(text)),
        b'i' | b'I' | b'R' | b'n' | b'T' | b'p' => {
            wants.instants || wants.devices && event.name.of(text) == producers::MEMORY.as_bytes()
        }
        b'C' => wants.counters,
        _ => true,
    };
    if is_wanted { Some(names.number(text, [event.name, event.category, event.detail])) } else { None }
}

/// An event's start and end, or why it is skipped.
#[inline(always)]
fn interval(phase: u8, time: Time, duration: Time) -> Result<(i64, i64), Cause> {
    let duration = match (phase, duration) {
        (b'X', Time::Is(duration @ 0..)) => duration,
        (b'X', Time::Is(_)) => return Err(Cause::NegativeDuration),
        (b'X', _) => return Err(Cause::NoDuration),
        (b'M', _) => return Ok((0, 0)),
        (b'B' | b'E' | b'b' | b'e' | b'n' | b'S' | b'T' | b'p' | b'F', _) => 0,
        (b's' | b't' | b'f' | b'C' | b'i' | b'I' | b'R' | b'P', _) => 0,
        (b'N' | b'O' | b'D' | b'V' | b'v' | b'c' | b'(' | b')' | b'=', _) => return Err(Cause::Untimed),
        (0, _) if time == Time::Absent => return Err(Cause::NoPhase),
        _ => return Err(Cause::UnknownPhase),
    };
    match time {
        Time::Is(start)
            if start >= -limits::TIMESTAMP && start.saturating_add(duration) <= limits::TIMESTAMP =>
        {
            Ok((start, start + duration))
        }
        _ => Err(Cause::NoTime),
    }
}

/// The raw string `args.detail`, which LLVM writes as the first argument.
#[inline(always)]
fn detail(text: &[u8], args: Bytes) -> Bytes {
    const KEY: &[u8] = b"\"detail\"";
    let value = || {
        let mut members = Members::new(text, args.start());
        members.key().ok()?;
        let start = members.at;
        members.value().ok().filter(|value| value.starts_with(b"\"")).map(|_| Bytes::new(start, members.at))
    };
    let is_first =
        args.len() as usize > KEY.len() && text[skip_space(text, args.start() + 1)..].starts_with(KEY);
    if is_first { value().unwrap_or_default() } else { Bytes::default() }
}
