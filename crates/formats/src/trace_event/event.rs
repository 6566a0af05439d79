//! One event's fields, found in place.

use fearless_simd::Simd;

use crate::decimal;
use crate::json::{Members, Quotes, Stop, value_end, vectors};

/// A range of the buffer, whose length the limits keep within 32 bits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bytes(u32, u32);

impl Bytes {
    const NONE: Self = Self(0, 0);

    #[inline(always)]
    pub fn new(start: usize, end: usize) -> Self {
        Self(start as u32, end as u32)
    }

    #[inline(always)]
    pub fn of(self, buffer: &[u8]) -> &[u8] {
        &buffer[self.0 as usize..self.1 as usize]
    }

    #[inline(always)]
    pub fn start(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub fn end(self) -> usize {
        self.1 as usize
    }

    #[inline(always)]
    pub fn len(self) -> u32 {
        self.1 - self.0
    }

    /// The same text, in a buffer that has `more` bytes before it.
    #[inline(always)]
    pub fn moved(self, more: usize) -> Self {
        Self::new(self.start() + more, self.end() + more)
    }

    pub fn is_empty(self) -> bool {
        self.0 == self.1
    }
}

/// A time field, in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub(super) enum Time {
    Absent,
    Unreadable,
    Is(i64),
}

/// The fields that most events lack. Without padding, it is cleared and copied as two words.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rare {
    /// `id`, or `bind_id` on a span.
    pub id: Bytes,
    /// Whether `id` is the raw object `id2`.
    pub id_is_object: bool,
    pub binds_enclosing: bool,
    pub flow_in: bool,
    pub flow_out: bool,
    /// The first letter of an instant's scope.
    pub scope: u32,
}

/// An event as written. Text is raw, without its quotes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Event {
    /// The letter of `ph`; 0 if there is none, `?` if it is not one letter.
    pub phase: u8,
    pub name: Bytes,
    pub category: Bytes,
    pub pid: Bytes,
    pub tid: Bytes,
    pub time: Time,
    pub duration: Time,
    /// The raw value.
    pub args: Bytes,
    pub rare: Rare,
    /// What has been looked for in `args`: the raw `detail` or an operator's inputs, and the correlation number.
    pub detail: Bytes,
    pub correlation: Bytes,
}

/// A member of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Phase,
    Name,
    Category,
    Pid,
    Tid,
    Time,
    Duration,
    Args,
    Id,
    BindId,
    Id2,
    BindingPoint,
    FlowIn,
    FlowOut,
    Scope,
    Other,
}

impl Field {
    pub fn of(key: &[u8]) -> Self {
        match key {
            b"ph" => Self::Phase,
            b"name" => Self::Name,
            b"cat" => Self::Category,
            b"pid" => Self::Pid,
            b"tid" => Self::Tid,
            b"ts" => Self::Time,
            b"dur" => Self::Duration,
            b"args" => Self::Args,
            b"id" => Self::Id,
            b"bind_id" => Self::BindId,
            b"id2" => Self::Id2,
            b"bp" => Self::BindingPoint,
            b"flow_in" => Self::FlowIn,
            b"flow_out" => Self::FlowOut,
            b"s" => Self::Scope,
            _ => Self::Other,
        }
    }
}

impl Event {
    /// A constant is stored in a few wide writes. A derived default is put together in narrow ones and then
    /// copied, which stalls the processor.
    pub const EMPTY: Self = Self {
        phase: 0,
        name: Bytes::NONE,
        category: Bytes::NONE,
        pid: Bytes::NONE,
        tid: Bytes::NONE,
        time: Time::Absent,
        duration: Time::Absent,
        args: Bytes::NONE,
        rare: Rare {
            id: Bytes::NONE,
            id_is_object: false,
            binds_enclosing: false,
            flow_in: false,
            flow_out: false,
            scope: 0,
        },
        detail: Bytes::NONE,
        correlation: Bytes::NONE,
    };

    /// Parses the object whose brace is at `start`. Returns the position after it.
    #[inline(never)]
    pub fn parse<Q: Quotes>(&mut self, buffer: &[u8], start: usize) -> Result<usize, Stop> {
        *self = Self::EMPTY;
        let mut members = Members::new(buffer, start);
        while let Some(key) = members.key()? {
            members.at = self.read::<Q>(Field::of(key), buffer, members.at)?;
        }
        Ok(members.at)
    }

    /// Reads the value at `at` into `field`. Returns the position after it.
    #[inline(never)]
    pub fn read<Q: Quotes>(&mut self, field: Field, buffer: &[u8], at: usize) -> Result<usize, Stop> {
        let end;
        match field {
            Field::Phase => (self.phase, end) = phase::<Q>(buffer, at)?,
            Field::Name => (self.name, end) = text::<Q>(buffer, at)?,
            Field::Category => (self.category, end) = text::<Q>(buffer, at)?,
            Field::Pid => (self.pid, end) = text::<Q>(buffer, at)?,
            Field::Tid => (self.tid, end) = text::<Q>(buffer, at)?,
            Field::Time => (self.time, end) = time::<Q>(buffer, at)?,
            Field::Duration => (self.duration, end) = time::<Q>(buffer, at)?,
            Field::Args => {
                end = value_end::<Q>(buffer, at)?;
                self.args = Bytes::new(at, end);
            }
            _ => {
                let value;
                (value, end) = text::<Q>(buffer, at)?;
                self.rare.set(field, value, buffer);
            }
        }
        Ok(end)
    }

    /// As [`Self::read`] for values in their usual spelling. `None` for any other.
    #[inline(always)]
    pub fn read_usual<S: Simd>(&mut self, simd: S, field: Field, buffer: &[u8], at: usize) -> Option<usize> {
        let time = |(nanoseconds, end)| (Time::Is(nanoseconds), end);
        let end;
        match field {
            Field::Phase => (self.phase, end) = one_letter(buffer, at)?,
            Field::Name => (self.name, end) = usual_text(simd, buffer, at)?,
            Field::Category => (self.category, end) = usual_text(simd, buffer, at)?,
            Field::Pid => (self.pid, end) = usual_text(simd, buffer, at)?,
            Field::Tid => (self.tid, end) = usual_text(simd, buffer, at)?,
            Field::Time => (self.time, end) = time(decimal::thousandths_at(buffer, at)?),
            Field::Duration => (self.duration, end) = time(decimal::thousandths_at(buffer, at)?),
            Field::Args if buffer.get(at) != Some(&b'{') => return None,
            Field::Args => {
                end = vectors::plain_end(simd, buffer, at)?;
                self.args = Bytes::new(at, end);
            }
            _ => {
                let value;
                (value, end) = usual_text(simd, buffer, at)?;
                self.rare.set(field, value, buffer);
            }
        }
        Some(end)
    }
}

impl Rare {
    #[inline(always)]
    fn set(&mut self, field: Field, value: Bytes, buffer: &[u8]) {
        match field {
            Field::Id if !self.id.is_empty() => {}
            Field::Id | Field::BindId | Field::Id2 => {
                (self.id, self.id_is_object) = (value, field == Field::Id2)
            }
            Field::BindingPoint => self.binds_enclosing = value.of(buffer) == b"e",
            Field::FlowIn => self.flow_in = value.of(buffer) == b"true",
            Field::FlowOut => self.flow_out = value.of(buffer) == b"true",
            Field::Scope => self.scope = value.of(buffer).first().map_or(0, |&letter| letter.into()),
            _ => {}
        }
    }
}

/// The first position from `at` that holds neither white space nor a comma.
#[inline(always)]
pub(super) fn skip_separators(buffer: &[u8], mut at: usize) -> usize {
    while let Some(b' ' | b'\n' | b'\r' | b'\t' | b',') = buffer.get(at) {
        at += 1;
    }
    at
}

/// The value at `at`, without quotes if it is a string, and the position after it.
fn text<Q: Quotes>(buffer: &[u8], at: usize) -> Result<(Bytes, usize), Stop> {
    let end = value_end::<Q>(buffer, at)?;
    Ok((if buffer[at] == b'"' { Bytes::new(at + 1, end - 1) } else { Bytes::new(at, end) }, end))
}

/// As [`text`], for a string without escapes or a short whole number.
#[inline(always)]
fn usual_text<S: Simd>(simd: S, buffer: &[u8], at: usize) -> Option<(Bytes, usize)> {
    if buffer.get(at) == Some(&b'"') {
        let quote = vectors::plain_closing(simd, buffer, at + 1)?;
        return Some((Bytes::new(at + 1, quote), quote + 1));
    }
    let end = decimal::short_integer_end(buffer, at)?;
    Some((Bytes::new(at, end), end))
}

#[inline(always)]
fn one_letter(buffer: &[u8], at: usize) -> Option<(u8, usize)> {
    match buffer.get(at..at + 3) {
        Some(&[b'"', letter, b'"']) if !matches!(letter, b'"' | b'\\') => Some((letter, at + 3)),
        _ => None,
    }
}

fn phase<Q: Quotes>(buffer: &[u8], at: usize) -> Result<(u8, usize), Stop> {
    one_letter(buffer, at).map_or_else(|| Ok((b'?', value_end::<Q>(buffer, at)?)), Ok)
}

/// The microseconds at `at`, as a number or a string, and the position after them.
pub(super) fn time<Q: Quotes>(buffer: &[u8], at: usize) -> Result<(Time, usize), Stop> {
    if let Some((nanoseconds, end)) = decimal::thousandths_at(buffer, at) {
        return Ok((Time::Is(nanoseconds), end));
    }
    let (number, end) = text::<Q>(buffer, at)?;
    match number.of(buffer) {
        b"null" => Ok((Time::Absent, end)),
        number => Ok((decimal::scaled(number, 3).map_or(Time::Unreadable, Time::Is), end)),
    }
}
