//! A device's streams, for finding the work that was done by some instant.

use whyslow_model::OrderBy;

use crate::launches::{Op, Work};

pub(super) struct Device<'a> {
    pub queues: Vec<Queue<'a>>,
    /// The end of each op, with its queue, in order.
    ends: Vec<(i64, usize)>,
}

impl<'a> Device<'a> {
    pub fn new(work: &'a Work) -> Self {
        let queues: Vec<_> = work.streams().map(Queue::new).collect();
        let ends_of =
            |(position, queue): (usize, &Queue<'a>)| queue.ops.iter().map(move |op| (op.time.end, position));
        let mut ends: Vec<_> = queues.iter().enumerate().flat_map(ends_of).collect();
        ends.sort();
        Self { queues, ends }
    }

    /// For each queue, the last work that was launched by `asked` and had ended by `time`. Of the queues that
    /// have been still `since`, all but the last to finish may be left out, so that many streams cost little.
    pub fn last_done(&self, since: i64, asked: i64, time: i64) -> impl Iterator<Item = (usize, &'a Op)> {
        let ended = &self.ends[..self.ends.partition_point(|&(end, _)| end <= time)];
        let recent = &ended[ended.partition_point(|&(end, _)| end < since).saturating_sub(1)..];
        let mut positions: Vec<usize> = match recent.len() < self.queues.len() {
            true => recent.iter().map(|&(_, position)| position).collect(),
            false => (0..self.queues.len()).collect(),
        };
        positions.order();
        positions.dedup();
        positions
            .into_iter()
            .filter_map(move |position| Some((position, self.queues[position].last_done(asked, time)?)))
    }
}

/// One stream's work, with launch times that never fall, so that they can be searched.
pub(super) struct Queue<'a> {
    pub ops: &'a [Op],
    launched: Vec<i64>,
}

impl<'a> Queue<'a> {
    fn new(ops: &'a [Op]) -> Self {
        let latest = |latest: &mut i64, op: &Op| {
            *latest = op.launch.map_or(*latest, |launch| launch.call.start.max(*latest));
            Some(*latest)
        };
        Self { ops, launched: ops.iter().scan(i64::MIN, latest).collect() }
    }

    /// The last work that was launched by `asked` and had ended by `time`.
    fn last_done(&self, asked: i64, time: i64) -> Option<&'a Op> {
        let launched = &self.ops[..self.launched.partition_point(|&launched| launched <= asked)];
        launched[..launched.partition_point(|op| op.time.end <= time)].last()
    }
}
