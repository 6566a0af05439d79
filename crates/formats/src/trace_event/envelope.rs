//! What stands around the events: an object with other members, a bare array, or nothing.

use whyslow_model::{Error, Result, limits};

use super::pipeline::{Ending, Text, too_deep};
use super::trouble::{Cause, Trouble};
use crate::input::Source;
use crate::json::{self, Members, Stop};

const FIRST_READ_BYTES: usize = 4 << 10;

/// The top-level members that are kept.
const KEPT: [&str; 8] = [
    "baseTimeNanoseconds",
    "beginningOfTime",
    "deviceProperties",
    "distributedInfo",
    "samples",
    "stackFrames",
    "systemTraceEvents",
    "whyslow",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    Object,
    Array,
    /// One event after another, with no brackets.
    Lines,
}

#[derive(Debug)]
pub(super) struct Envelope {
    shape: Shape,
    members: Vec<(&'static str, Vec<u8>)>,
    /// Where the text before the events stops being JSON.
    fault: Option<u64>,
}

impl Envelope {
    /// Reads up to the first event. Also returns the text that was read from there on.
    pub fn open(source: &mut Source) -> Result<(Self, Text)> {
        let start = json::document_start(source.head()).unwrap_or_else(|| json::skip_space(source.head(), 0));
        let mut bytes = Vec::new();
        loop {
            let wanted = bytes.len().max(start + FIRST_READ_BYTES);
            let ended = source.append(&mut bytes, wanted)? < wanted;
            let mut envelope = Self { shape: Shape::Array, members: Vec::new(), fault: None };
            let mut found = envelope.find_events(&bytes, start);
            let fault = match found {
                Err(Stop::Invalid(at)) => Some(at),
                Err(Stop::Incomplete) if ended => Some(start),
                _ => None,
            };
            if let Some((fault, events)) = fault.and_then(|at| Some((at, events_by_name(source.head())?))) {
                if bytes.len() < events {
                    continue;
                }
                (envelope.shape, envelope.fault) = (Shape::Object, Some(fault as u64));
                found = Ok(Some(events));
            }
            return match found {
                Ok(Some(at)) => Ok((envelope, Text { offset: at as u64, bytes: bytes.split_off(at) })),
                Ok(None) => Err(Error::malformed("the JSON object has no traceEvents array")),
                Err(Stop::Invalid(at)) => {
                    Err(Error::malformed(format!("not Trace Event JSON: a fault at byte {at}")))
                }
                Err(Stop::TooDeep) => Err(too_deep(start as u64)),
                Err(Stop::Incomplete) if ended => Err(Error::malformed(format!(
                    "the trace ends at byte {}, before its first event",
                    bytes.len()
                ))),
                Err(Stop::Incomplete) if bytes.len() > limits::IN_MEMORY_BYTES => {
                    Err(Error::too_large("the text before the events", limits::IN_MEMORY_BYTES))
                }
                Err(Stop::Incomplete) => continue,
            };
        }
    }

    /// Reads what follows the events.
    pub fn close(&mut self, ending: Ending, trouble: &mut Trouble) -> Result<()> {
        if let Some(byte) = self.fault {
            trouble.at(Cause::Damaged, byte);
        }
        match ending {
            Ending::Open(_) if self.shape == Shape::Lines => {}
            Ending::Open(byte) | Ending::InEvent(byte) => trouble.at(Cause::CutShort, byte),
            Ending::InDamage => {}
            Ending::Closed(tail) => self.read_tail(&tail, trouble)?,
        }
        if self.member("systemTraceEvents").is_some_and(|text| text.len() > b"null".len()) {
            trouble.count(Cause::SystemTrace, 1);
        }
        Ok(())
    }

    /// The raw value of one of the [`KEPT`] members.
    pub fn member(&self, key: &str) -> Option<&[u8]> {
        self.members.iter().find(|(name, _)| *name == key).map(|(_, value)| &value[..])
    }

    fn find_events(&mut self, bytes: &[u8], start: usize) -> Result<Option<usize>, Stop> {
        match bytes.get(start).ok_or(Stop::Incomplete)? {
            b'[' => return Ok(Some(start + 1)),
            b'{' => {}
            _ => return Err(Stop::Invalid(start)),
        }
        let mut members = Members::new(bytes, start);
        while let Some(key) = members.key()? {
            if key == b"traceEvents" && bytes.get(members.at) == Some(&b'[') {
                self.shape = Shape::Object;
                return Ok(Some(members.at + 1));
            } else if key == b"ph" {
                self.shape = Shape::Lines;
                return Ok(Some(start));
            }
            self.keep(key, members.value()?);
        }
        Ok(None)
    }

    fn read_tail(&mut self, tail: &Text, trouble: &mut Trouble) -> Result<()> {
        let enclosed = self.shape == Shape::Object;
        let mut members = Members::resume(&tail.bytes, 0);
        let mut read_members = || {
            while let Some(key) = members.key()? {
                let value = members.value()?;
                if key == b"traceEvents" {
                    trouble.at(Cause::TrailingTrace, tail.offset);
                }
                self.keep(key, value);
            }
            Ok(members.at)
        };
        let end = if enclosed { read_members() } else { Ok(0) };
        match end.map(|end| json::skip_space(&tail.bytes, end)) {
            Ok(end) if end == tail.bytes.len() => {}
            Ok(end) if json::has_key(&tail.bytes[end..], "ph") => {
                trouble.at(Cause::TrailingTrace, tail.offset + end as u64);
            }
            Ok(end) => trouble.at(Cause::TrailingText, tail.offset + end as u64),
            Err(Stop::Incomplete) => trouble.at(Cause::CutShort, tail.offset + tail.bytes.len() as u64),
            Err(Stop::Invalid(at)) => trouble.at(Cause::Damaged, tail.offset + at as u64),
            Err(Stop::TooDeep) => return Err(too_deep(tail.offset)),
        }
        Ok(())
    }

    fn keep(&mut self, key: &[u8], value: &[u8]) {
        if let Some(name) = KEPT.iter().find(|name| name.as_bytes() == key) {
            self.members.push((name, value.to_vec()));
        }
    }
}

/// The position after `"traceEvents": [`, for a file whose earlier members cannot be walked.
fn events_by_name(head: &[u8]) -> Option<usize> {
    const KEY: &[u8] = b"\"traceEvents\"";
    let after = |at: usize, byte: u8| {
        let at = json::skip_space(head, at);
        (head.get(at) == Some(&byte)).then_some(at + 1)
    };
    memchr::memmem::find_iter(head, KEY).find_map(|at| after(after(at + KEY.len(), b':')?, b'['))
}
