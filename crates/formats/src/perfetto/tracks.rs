//! What descriptors say of tracks.

use whyslow_model::{Location, Map, limits};

use super::proto::{CounterDescriptor, TrackDescriptor};
use crate::trace_event::with_id;

#[derive(Default)]
pub(super) struct Tracks {
    descriptors: Map<u64, TrackDescriptor>,
    process_names: Map<i32, String>,
    is_chrome: bool,
}

impl Tracks {
    /// A descriptor that is written again may add a name, but does not take one away.
    pub fn describe(&mut self, mut descriptor: TrackDescriptor) {
        self.is_chrome |= descriptor.chrome_process.is_some();
        if let Some(process) = descriptor.process.as_ref().filter(|process| !process.name.is_empty()) {
            self.process_names.insert(process.pid, String::from_utf8_lossy(&process.name).into_owned());
        }
        if let Some(earlier) = self.descriptors.remove(&descriptor.uuid) {
            descriptor.name = descriptor.name.or(earlier.name);
            descriptor.thread = descriptor
                .thread
                .clone()
                .filter(|thread| !thread.name.is_empty())
                .or(earlier.thread)
                .or(descriptor.thread);
        }
        self.descriptors.insert(descriptor.uuid, descriptor);
    }

    pub fn counter(&self, uuid: u64) -> Option<&CounterDescriptor> {
        self.descriptors.get(&uuid)?.counter.as_ref()
    }

    /// Chrome gives each async operation a track. Elsewhere, a track that is no thread's is a lane of work.
    pub fn is_async(&self, uuid: u64) -> bool {
        self.is_chrome && self.descriptors.get(&uuid).is_none_or(|track| track.thread.is_none())
    }

    pub fn pid(&self, uuid: u64) -> Option<i32> {
        let parents =
            std::iter::successors(self.descriptors.get(&uuid), |track| self.descriptors.get(&track.parent?));
        let pid = |track: &TrackDescriptor| {
            track
                .thread
                .as_ref()
                .map(|thread| thread.pid)
                .or(track.process.as_ref().map(|process| process.pid))
        };
        parents.take(limits::TRACK_PARENTS).find_map(pid)
    }

    /// The name of a track's process, if it has one.
    pub fn group(&self, uuid: u64) -> String {
        let name = |pid: i32| {
            with_id(self.process_names.get(&pid).map_or("", String::as_str), "process", &pid.to_string())
        };
        self.pid(uuid).map(name).unwrap_or_default()
    }

    pub fn own_name(&self, uuid: u64) -> String {
        let track = self.descriptors.get(&uuid);
        let given = track
            .and_then(|track| track.name.as_deref().or(track.static_name.as_deref()))
            .unwrap_or_default();
        match track.and_then(|track| track.thread.as_ref()) {
            Some(thread) => {
                let name = if thread.name.is_empty() { given } else { &thread.name };
                with_id(&String::from_utf8_lossy(name), "thread", &thread.tid.to_string())
            }
            None if given.is_empty() => format!("track {uuid}"),
            None => String::from_utf8_lossy(given).into_owned(),
        }
    }

    pub fn location(&self, uuid: u64) -> Location {
        let (group, own) = (self.group(uuid), self.own_name(uuid));
        Location {
            name: if group.is_empty() { own } else { format!("{group} / {own}") },
            group,
            ..Location::default()
        }
    }
}
