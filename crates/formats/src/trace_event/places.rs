//! Names and locations for (pid, tid) pairs.

use whyslow_model::{Location, LocationId, LocationKind, Map, Run, StrId};

use super::collector::Lane;
use super::producers::LaneClass;

/// The names of lanes, and their locations once they have one.
pub(super) struct Places {
    pub lanes: Vec<Lane>,
    process_names: Map<StrId, StrId>,
    thread_names: Map<Lane, StrId>,
    pub locations: Vec<Option<LocationId>>,
    /// The first lane of each tid, for samples, which state no pid.
    by_tid: Map<StrId, usize>,
    rank: Option<u32>,
}

impl Places {
    pub fn new(
        run: &Run,
        lanes: Vec<Lane>,
        process_names: Map<StrId, StrId>,
        thread_names: Map<Lane, StrId>,
    ) -> Self {
        let by_tid = lanes.iter().enumerate().rev().map(|(index, lane)| (lane.tid, index)).collect();
        let rank = run.info.rank();
        Self { locations: vec![None; lanes.len()], lanes, process_names, thread_names, by_tid, rank }
    }

    /// The names that metadata gives a lane's process and thread.
    fn given<'a>(&self, run: &'a Run, lane: Lane) -> (&'a str, &'a str) {
        let text = |name: Option<&StrId>| &run.strings[name.copied().unwrap_or_default()];
        (text(self.process_names.get(&lane.pid)), text(self.thread_names.get(&lane)))
    }

    pub fn class(&self, run: &Run, lane: usize) -> LaneClass {
        let (process, thread) = self.given(run, self.lanes[lane]);
        LaneClass::of(process, thread)
    }

    pub fn process_name(&self, run: &mut Run, pid: StrId) -> StrId {
        let (name, _) = self.given(run, Lane { pid, tid: StrId::EMPTY });
        run.strings.intern(&with_id(name, "process", &run.strings[pid]))
    }

    pub fn locate(&mut self, run: &mut Run, index: usize, kind: LocationKind) -> LocationId {
        let lane = self.lanes[index];
        let ((process, thread), pid) = (self.given(run, lane), &run.strings[lane.pid]);
        let (group, noun) = match (kind, self.class(run, index)) {
            (LocationKind::Stream, LaneClass::Ordinary) => (gpu_name(pid), "stream"),
            (LocationKind::Stream, _) if process.starts_with("/device:") => (process.to_owned(), "stream"),
            (LocationKind::Stream, _) => ("NPU".to_owned(), "stream"),
            _ => (with_id(process, "process", pid), "thread"),
        };
        let name = format!("{group} / {}", with_id(thread, noun, &run.strings[lane.tid]));
        let location = Location { name, kind, group, rank: self.rank, thread: None };
        *self.locations[index].get_or_insert_with(|| run.add_location(location))
    }

    pub fn locate_tid(&mut self, run: &mut Run, tid: &str) -> LocationId {
        let tid = run.strings.intern(tid);
        let index = *self.by_tid.entry(tid).or_insert_with(|| {
            self.lanes.push(Lane { pid: StrId::EMPTY, tid });
            self.locations.push(None);
            self.lanes.len() - 1
        });
        self.locations[index].unwrap_or_else(|| self.locate(run, index, LocationKind::Thread))
    }
}

pub(crate) fn gpu_name(device: impl std::fmt::Display) -> String {
    format!("GPU {device}")
}

/// A name that tells one process or thread from another: `worker (17)`, or `thread 17` if it has none.
pub(crate) fn with_id(name: &str, noun: &str, id: &str) -> String {
    match name {
        "" if id.is_empty() => noun.to_owned(),
        "" if id.parse::<i128>().is_ok() => format!("{noun} {id}"),
        "" => id.to_owned(),
        _ if id.is_empty()
            || name == id
            || name.split(|each: char| !each.is_alphanumeric()).any(|word| word == id) =>
        {
            name.to_owned()
        }
        _ => format!("{name} ({id})"),
    }
}
