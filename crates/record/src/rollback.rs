//! Forgetting a trial pass.

use whyslow_model::{Error, Result};

use crate::Recorder;
use crate::log::{Log, Timed};
use crate::spans::Span;

/// A point in the sequence of calls, to roll back to. It can be used any number of times.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    owner: u32,
    order: u64,
    /// The positions of the spans that were open.
    open: Vec<u32>,
    skipped_flows: u64,
}

impl Recorder {
    /// Forgets what happened after `time`.
    ///
    /// Spans that start later go, with their flows, and so do later counts. A span that ended later is
    /// open again or, if it was recorded whole, cut at `time`. Machines, lanes, queues and caches stay.
    /// So does all that happened *at* `time`: to undo that too, use a [`Self::checkpoint`].
    pub fn rollback(&mut self, time: u64) {
        let mut earliest = drop_after(&mut self.arrows, time).min(drop_after(&mut self.counts, time));
        let (mut dropped, mut reopened) = (Vec::new(), Vec::new());
        self.spans.rewind(time, |at, entry| {
            if let Some(span) = entry.take_if(|span| span.start > time) {
                earliest = earliest.min(span.begun);
                dropped.push((at as u32, span));
            } else if let Some(span) = entry {
                earliest = earliest.min(span.ended);
                if span.is_whole() {
                    span.end = time;
                } else {
                    span.reopen();
                    reopened.push((span.lane, at as u32));
                }
            }
        });
        self.settle(earliest, &dropped, &reopened);
    }

    /// Marks the present state, for [`Self::rollback_to`].
    pub fn checkpoint(&mut self) -> Checkpoint {
        let open = self.lanes.iter().flat_map(|lane| lane.open.iter().copied()).collect();
        Checkpoint { owner: self.identity, order: self.next_order(), open, skipped_flows: self.skipped_flows }
    }

    /// Forgets every call since `checkpoint`, whatever its time, apart from declarations.
    ///
    /// It is an error if another rollback has undone something from before the checkpoint.
    pub fn rollback_to(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        self.check_owner(checkpoint.owner)?;
        let order = checkpoint.order;
        let since = self.rollbacks.partition_point(|&(at, _)| at < order);
        if self.rollbacks.get(since).is_some_and(|&(_, earliest)| earliest <= order) {
            return Err(Error::usage("an earlier rollback went back past this checkpoint"));
        }
        self.arrows.pop_after(order, |_, _| {});
        self.counts.pop_after(order, |_, _| {});
        self.skipped_flows = checkpoint.skipped_flows;
        let (mut dropped, mut reopened) = (Vec::new(), Vec::new());
        self.spans.pop_after(order, |at, span| dropped.push((at as u32, span)));
        for &at in checkpoint.open.iter().rev() {
            self.spans.update(at as usize, |span| {
                if !span.is_open() {
                    span.reopen();
                    reopened.push((span.lane, at));
                }
            });
        }
        self.settle(order + 1, &dropped, &reopened);
        Ok(())
    }

    /// Brings stacks and tables into line with the spans. Both lists are newest first.
    fn settle(&mut self, earliest: u64, dropped: &[(u32, Span)], reopened: &[(u32, u32)]) {
        for (at, span) in dropped {
            let lane = &mut self.lanes[span.lane as usize];
            if let Ok(depth) = lane.open.binary_search(at) {
                lane.open.remove(depth);
            }
            let machine = &mut self.machines[lane.described.process as usize];
            machine.tiles.remove(*at, &self.strings[span.name]);
            if let Some(task) = self.tasks.remove(at) {
                self.span_of_task.remove(&task.key);
                machine.task_ends.pop_if(|(newest, _)| newest == at);
            }
        }
        for &(lane, at) in reopened.iter().rev() {
            let open = &mut self.lanes[lane as usize].open;
            open.insert(open.partition_point(|&below| below < at), at);
        }
        if earliest <= self.order {
            while self.rollbacks.pop_if(|&mut (_, undone)| undone >= earliest).is_some() {}
            let order = self.next_order();
            self.rollbacks.push((order, earliest));
        }
    }
}

/// Removes the entries after `time`. Returns the earliest order among them.
fn drop_after<T: Timed>(log: &mut Log<T>, time: u64) -> u64 {
    let mut earliest = u64::MAX;
    log.rewind(time, |_, entry| {
        earliest = entry.take().map_or(earliest, |entry| earliest.min(entry.order()))
    });
    earliest
}
