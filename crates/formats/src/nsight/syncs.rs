//! Recorded waits for a stream or a CUDA event.

use std::collections::BTreeMap;

use whyslow_model::{Map, OrderedMap};

use super::database::{Database, Field};
use super::pid;
use super::process::{Place, Process};
use crate::device_links::Sync;

/// CUPTI's kinds of synchronisation. A wait for a whole context shows in the times alone.
const EVENT_SYNC: i64 = 1;
const STREAM_WAIT_EVENT: i64 = 2;
const STREAM_SYNC: i64 = 3;

/// A [`Sync`] whose streams have no tracks yet.
pub(super) struct Wait {
    call: i64,
    awaited: Place,
    recorded_by: Option<i64>,
    waiting: Option<Place>,
}

impl Wait {
    /// `None` if one of its streams did no work.
    pub fn on(&self, tracks: &Map<Place, usize>) -> Option<Sync> {
        let waiting = match self.waiting {
            Some(stream) => Some(*tracks.get(&stream)?),
            None => None,
        };
        Some(Sync {
            call: self.call.cast_unsigned(),
            awaited: *tracks.get(&self.awaited)?,
            recorded_by: self.recorded_by.map(i64::cast_unsigned),
            waiting,
        })
    }
}

pub(super) fn add_waits(database: &mut Database, processes: &mut OrderedMap<i64, Process>) {
    let place = |device: Field, stream: Field| Place::Stream {
        device: device.number().unwrap_or(0),
        stream: stream.number().unwrap_or(0),
    };
    let owner = |global: Field| pid(global.number().unwrap_or(0));
    // The stream of each (process, event, call that recorded it).
    let mut records = BTreeMap::new();
    let columns = ["globalPid", "correlationId", "deviceId", "streamId", "eventId", "syncType"];
    database.each(
        "CUPTI_ACTIVITY_KIND_CUDA_EVENT",
        columns,
        |_, [global, call, device, stream, event, _]| {
            if let Some((event, call)) = event.number().zip(call.number()) {
                records.insert((owner(global), event, call), place(device, stream));
            }
        },
    );
    let wait = |[global, call, device, stream, event, kind]: [Field; 6]| {
        let (process, call, stream) = (owner(global), call.number()?, place(device, stream));
        let waiting = match kind.number()? {
            STREAM_SYNC => return Some(Wait { call, awaited: stream, recorded_by: None, waiting: None }),
            EVENT_SYNC => None,
            STREAM_WAIT_EVENT => Some(stream),
            _ => return None,
        };
        // An event is recorded again and again, and a wait is for its latest record.
        let event = event.number()?;
        let (&(.., by), &awaited) =
            records.range((process, event, i64::MIN)..(process, event, call)).next_back()?;
        Some(Wait { call, awaited, recorded_by: Some(by), waiting })
    };
    database.each("CUPTI_ACTIVITY_KIND_SYNCHRONIZATION", columns, |_, row| {
        if let Some(process) = processes.get_mut(&owner(row[0])) {
            process.waits.extend(wait(row));
        }
    });
}
