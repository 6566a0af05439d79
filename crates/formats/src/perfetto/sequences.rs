//! The state that one writer's packets build up: interned text, defaults and clocks.

use whyslow_model::{Map, StrId, Strings, limits};

use super::proto::{ClockReading, InternedText, Packet};

const STATE_CLEARED: u32 = 1;
const NEEDS_STATE: u32 = 2;

const BOOT_TIME: u32 = 6;
/// Clocks with these ids belong to one sequence.
const OWN_CLOCKS: std::ops::Range<u32> = 64..128;

#[derive(Clone, Copy)]
struct Clock {
    /// What to add to its nanoseconds to get the trace's.
    offset: i128,
    nanoseconds_per_tick: i128,
    /// The latest reading, if each timestamp is a step from the one before.
    running: Option<i128>,
}

#[derive(Default)]
pub(super) struct Sequence {
    pub categories: Map<u64, StrId>,
    pub names: Map<u64, StrId>,
    pub annotation_names: Map<u64, StrId>,
    pub annotation_values: Map<u64, StrId>,
    pub default_track: Option<u64>,
    default_clock: Option<u32>,
    clocks: Map<u32, Clock>,
    /// Whether packets were lost since the state was last cleared.
    is_stale: bool,
}

#[derive(Default)]
pub(super) struct Sequences {
    by_id: Map<u32, Sequence>,
    /// The offsets of the system's clocks. The first that is met defines the trace's time.
    offsets: Map<u32, i128>,
}

impl Sequences {
    /// Takes in the state that `packet` carries. Returns its sequence and its time in nanoseconds,
    /// or `None` if it depends on state that was lost.
    pub fn update(&mut self, packet: &Packet, strings: &mut Strings) -> Option<(&Sequence, Option<i64>)> {
        let sequence = self.by_id.entry(packet.sequence.unwrap_or(0)).or_default();
        sequence.is_stale |= packet.previous_dropped;
        if packet.state_cleared || packet.sequence_flags & STATE_CLEARED != 0 {
            *sequence = Sequence { clocks: std::mem::take(&mut sequence.clocks), ..Sequence::default() };
        } else if sequence.is_stale && packet.sequence_flags & NEEDS_STATE != 0 {
            return None;
        }
        if let Some(defaults) = &packet.defaults {
            sequence.default_clock = defaults.clock;
            sequence.default_track = defaults.track_event.as_ref().and_then(|event| event.track);
        }
        if let Some(interned) = &packet.interned {
            let mut add = |table: &mut Map<u64, StrId>, texts: &[InternedText]| {
                table.extend(
                    texts.iter().map(|each| (each.id, strings.intern(&String::from_utf8_lossy(&each.text)))),
                );
            };
            add(&mut sequence.categories, &interned.categories);
            add(&mut sequence.names, &interned.names);
            add(&mut sequence.annotation_names, &interned.annotation_names);
            add(&mut sequence.annotation_values, &interned.annotation_values);
        }
        if let Some(snapshot) = &packet.clock_snapshot {
            sequence.synchronise(&snapshot.clocks, &mut self.offsets);
        }
        let time = packet.timestamp.and_then(|ticks| {
            sequence.nanoseconds(
                packet.clock.or(sequence.default_clock).unwrap_or(BOOT_TIME),
                ticks.into(),
                &mut self.offsets,
            )
        });
        Some((sequence, time))
    }
}

impl Sequence {
    /// Relates clocks that were read at one instant.
    fn synchronise(&mut self, readings: &[ClockReading], offsets: &mut Map<u32, i128>) {
        let per_tick = |reading: &ClockReading| i128::from(reading.nanoseconds_per_tick.unwrap_or(1));
        let nanoseconds = |reading: &ClockReading| {
            i128::from(reading.timestamp).saturating_mul(per_tick(reading)).min(i64::MAX.into())
        };
        let anchor = readings.iter().min_by_key(|each| {
            (!offsets.contains_key(&each.id), each.id != BOOT_TIME, OWN_CLOCKS.contains(&each.id))
        });
        let Some(now) = anchor.map(|anchor| nanoseconds(anchor) + offsets.get(&anchor.id).unwrap_or(&0))
        else {
            return;
        };
        for reading in readings {
            let offset = now - nanoseconds(reading);
            if OWN_CLOCKS.contains(&reading.id) {
                let running = reading.is_incremental.then_some(reading.timestamp.into());
                self.clocks
                    .insert(reading.id, Clock { offset, nanoseconds_per_tick: per_tick(reading), running });
            } else {
                offsets.entry(reading.id).or_insert(offset);
            }
        }
    }

    fn nanoseconds(&mut self, clock: u32, mut ticks: i128, offsets: &mut Map<u32, i128>) -> Option<i64> {
        let time = if OWN_CLOCKS.contains(&clock) {
            let clock = self.clocks.get_mut(&clock)?;
            if let Some(running) = &mut clock.running {
                *running += ticks;
                ticks = *running;
            }
            ticks.checked_mul(clock.nanoseconds_per_tick)?.checked_add(clock.offset)?
        } else {
            ticks + *offsets.entry(clock).or_default()
        };
        i64::try_from(time).ok().filter(|time| time.unsigned_abs() <= limits::TIMESTAMP as u64)
    }
}
