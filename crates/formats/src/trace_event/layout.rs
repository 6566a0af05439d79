//! A trace's ids, names and flows as written, for the readers of flavours that give them a meaning.

use whyslow_model::{OrderBy, StrId};

use super::collector::Collector;
use super::envelope::Envelope;

/// A (pid, tid) pair that any event mentions, metadata included.
#[derive(Debug)]
pub(crate) struct WrittenLane {
    pub pid: Option<u32>,
    pub tid: Option<u32>,
    pub process: String,
    pub thread: String,
    /// Its position among the run's tracks, if it has spans.
    pub track: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Layout {
    pub lanes: Vec<WrittenLane>,
    /// The start and the end of each flow that has one of both, as (position in `lanes`, time).
    pub arrows: Vec<[(usize, i64); 2]>,
    /// The raw member `whyslow`, with which our own exports start.
    pub header: Option<Vec<u8>>,
}

impl Layout {
    /// No lane has its track yet.
    pub(super) fn of(collector: &Collector, envelope: &Envelope) -> Self {
        let text = |id: Option<&StrId>| &collector.run.strings[id.copied().unwrap_or_default()];
        let lanes = collector.lanes.keys().map(|lane| WrittenLane {
            pid: text(Some(&lane.pid)).parse().ok(),
            tid: text(Some(&lane.tid)).parse().ok(),
            process: text(collector.process_names.get(&lane.pid)).to_owned(),
            thread: text(collector.thread_names.get(lane)).to_owned(),
            track: None,
        });
        let mut points: Vec<_> = collector.flow_points.iter().collect();
        points.order_by_key(|point| (point.flow, point.receives));
        let arrows = points.chunk_by(|left, right| left.flow == right.flow).filter_map(|flow| match flow {
            [from, to] if from.sends && to.receives => Some([(from.lane, from.time), (to.lane, to.time)]),
            _ => None,
        });
        Self {
            lanes: lanes.collect(),
            arrows: arrows.collect(),
            header: envelope.member("whyslow").map(<[u8]>::to_vec),
        }
    }
}
