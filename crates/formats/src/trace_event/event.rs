//! One event's fields, found in place.

use crate::decimal;
use crate::json::{Members, Quotes, Stop, value_end};

/// A range of the buffer, whose length the limits keep within 32 bits.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bytes(u32, u32);

impl Bytes {
    #[inline(always)]
    fn new(start: usize, end: usize) -> Self {
        Self(start as u32, end as u32)
    }

    #[inline(always)]
    pub fn of(self, buffer: &[u8]) -> &[u8] {
        &buffer[self.0 as usize..self.1 as usize]
    }

    pub fn is_empty(self) -> bool {
        self.0 == self.1
    }
}

/// A time field, in nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Time {
    #[default]
    Absent,
    Unreadable,
    Is(i64),
}

/// The fields that most events lack.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rare {
    /// `id`, or `bind_id` on a span.
    pub id: Bytes,
    /// Whether `id` is the raw object `id2`.
    pub id_is_object: bool,
    pub binds_enclosing: bool,
    pub flow_in: bool,
    pub flow_out: bool,
    /// The first letter of an instant's scope.
    pub scope: u8,
}

/// An event as written. Text is raw, without its quotes.
#[derive(Clone, Copy, Debug, Default)]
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
}

impl Event {
    /// Parses the object whose brace is at `start`. Returns the position after it.
    #[inline(always)]
    pub fn parse<Q: Quotes>(&mut self, buffer: &[u8], start: usize) -> Result<usize, Stop> {
        *self = Self::default();
        let mut members = Members::new(buffer, start);
        while let Some(key) = members.key()? {
            let at = &mut members.at;
            match key {
                b"ph" => {
                    self.phase = match text::<Q>(buffer, at)?.of(buffer) {
                        &[letter] => letter,
                        _ => b'?',
                    }
                }
                b"name" => self.name = text::<Q>(buffer, at)?,
                b"cat" => self.category = text::<Q>(buffer, at)?,
                b"pid" => self.pid = text::<Q>(buffer, at)?,
                b"tid" => self.tid = text::<Q>(buffer, at)?,
                b"ts" => self.time = time::<Q>(buffer, at)?,
                b"dur" => self.duration = time::<Q>(buffer, at)?,
                b"args" => {
                    let start = *at;
                    *at = value_end::<Q>(buffer, start)?;
                    self.args = Bytes::new(start, *at);
                }
                _ => self.rare.set(key, text::<Q>(buffer, at)?, buffer),
            }
        }
        Ok(members.at)
    }
}

impl Rare {
    #[inline(always)]
    fn set(&mut self, key: &[u8], value: Bytes, buffer: &[u8]) {
        match key {
            b"id" if !self.id.is_empty() => {}
            b"id" | b"bind_id" | b"id2" => (self.id, self.id_is_object) = (value, key == b"id2"),
            b"bp" => self.binds_enclosing = value.of(buffer) == b"e",
            b"flow_in" => self.flow_in = value.of(buffer) == b"true",
            b"flow_out" => self.flow_out = value.of(buffer) == b"true",
            b"s" => self.scope = value.of(buffer).first().copied().unwrap_or(0),
            _ => {}
        }
    }
}

/// The value at `at`, without quotes if it is a string. Moves `at` past it.
#[inline(always)]
fn text<Q: Quotes>(buffer: &[u8], at: &mut usize) -> Result<Bytes, Stop> {
    let start = *at;
    *at = value_end::<Q>(buffer, start)?;
    let quote = usize::from(buffer[start] == b'"');
    Ok(Bytes::new(start + quote, *at - quote))
}

/// The microseconds at `at`, as a number or a string. Moves `at` past them.
#[inline(always)]
fn time<Q: Quotes>(buffer: &[u8], at: &mut usize) -> Result<Time, Stop> {
    if let Some((nanoseconds, end)) = decimal::thousandths_at(buffer, *at) {
        *at = end;
        return Ok(Time::Is(nanoseconds));
    }
    Ok(match text::<Q>(buffer, at)?.of(buffer) {
        b"null" => Time::Absent,
        number => decimal::scaled(number, 3).map_or(Time::Unreadable, Time::Is),
    })
}
