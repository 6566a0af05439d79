//! What is known of all events with one skeleton. Places count from the event's opening brace.

use super::digits::Digits;
use super::event::{Event, Field, Time, time};
use crate::decimal::Numeral;
use crate::json::{Members, Strict};

pub(super) struct Known {
    /// Its times are those of the first.
    pub event: Event,
    pub time: TimePlace,
    pub duration: TimePlace,
    /// The number of the name, or `None` for an event that is not wanted.
    pub name: Digits<Option<u32>>,
    pub lane: Digits<u32>,
}

impl Known {
    /// `text` starts with the valid `event`. `None` if others with its skeleton may have other fields.
    pub fn new(event: Event, text: &[u8]) -> Option<Self> {
        let (mut time, mut duration) = (TimePlace::Absent, TimePlace::Absent);
        let mut members = Members::new(text, 0);
        while let Some(key) = members.key().ok()? {
            let place =
                || Numeral::at(text, members.at).map_or(TimePlace::Unusual(members.at), TimePlace::Plain);
            match Field::of(key) {
                Field::Time => time = place(),
                Field::Duration => duration = place(),
                // In `id2`, the digit matters.
                _ if matches!(key, [b'i', b'd', _]) => return None,
                _ => {}
            }
            members.value().ok()?;
        }
        let name = Digits::new(text, &[event.name, event.category, event.detail]);
        Some(Self { event, time, duration, name, lane: Digits::new(text, &[event.pid, event.tid]) })
    }
}

/// Where and how `ts` or `dur` is written.
#[derive(Clone, Copy, Debug)]
pub(super) enum TimePlace {
    Absent,
    Plain(Numeral),
    Unusual(usize),
}

impl TimePlace {
    #[inline(always)]
    pub fn read(self, text: &[u8]) -> Time {
        let at = match self {
            Self::Absent => return Time::Absent,
            Self::Plain(numeral) => match numeral.thousandths(text) {
                Some(nanoseconds) => return Time::Is(nanoseconds),
                None => numeral.start(),
            },
            Self::Unusual(at) => at,
        };
        read_unusual(text, at)
    }
}

#[inline(never)]
fn read_unusual(text: &[u8], at: usize) -> Time {
    time::<Strict>(text, at).map_or(Time::Unreadable, |(time, _)| time)
}
