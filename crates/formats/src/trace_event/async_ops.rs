//! Pairs async begins with their ends.
//!
//! Pairing is in file order, not time order: clang gives every header the id 0 and writes each pair
//! together, innermost first. An end that is written before its begin, as happens when they come
//! from different threads' buffers, is paired at the finish.
//!
//! A plain `id` is global, yet processes reuse each other's. So it is paired within its process first,
//! and what is left over is paired across processes.

use whyslow_model::{Map, OrderBy, Span, StrId, limits};

use super::collector::EventId;

/// (category, id).
type Key = (StrId, EventId);

#[derive(Clone, Copy, Debug)]
pub(super) struct AsyncOp {
    pub lane: usize,
    pub span: Span,
    name: StrId,
    may_cross: bool,
}

#[derive(Clone, Default)]
pub(super) struct AsyncOps {
    open: Map<Key, Vec<AsyncOp>>,
    early_ends: Vec<(i64, Key, StrId, bool)>,
    paired: Vec<AsyncOp>,
}

impl AsyncOps {
    /// `may_cross` says that the operation can end in another process.
    pub fn begin(&mut self, key: Key, name: StrId, lane: usize, span: Span, may_cross: bool) {
        self.open.entry(key).or_default().push(AsyncOp { lane, span, name, may_cross });
    }

    pub fn end(&mut self, key: Key, name: StrId, time: i64, may_cross: bool) {
        if !self.close(key, name, time) {
            self.early_ends.push((time, key, name, may_cross));
        }
    }

    /// The paired operations, and the number of begins and ends left over.
    pub fn finish(mut self) -> (Vec<AsyncOp>, u64) {
        let mut ends = std::mem::take(&mut self.early_ends);
        ends.order_by_key(|&(time, ..)| time);
        ends.retain(|&(time, key, name, _)| !self.close(key, name, time));
        if !ends.is_empty() {
            let widened = |(category, id): Key, may_cross: bool| {
                (category, EventId { pid: id.pid.filter(|_| !may_cross), ..id })
            };
            let mut left: Vec<_> =
                self.open.drain().flat_map(|(key, ops)| ops.into_iter().map(move |op| (key, op))).collect();
            left.order_by_key(|(key, op)| (op.span.start, *key));
            for (key, op) in left {
                self.open.entry(widened(key, op.may_cross)).or_default().push(op);
            }
            ends.retain(|&(time, key, name, may_cross)| !self.close(widened(key, may_cross), name, time));
        }
        let unpaired = ends.len() + self.open.values().map(Vec::len).sum::<usize>();
        (self.paired, unpaired as u64)
    }

    fn close(&mut self, key: Key, name: StrId, time: i64) -> bool {
        let Some(open) = self.open.get_mut(&key) else { return false };
        let fits = |op: &AsyncOp| op.span.start <= time && (name == op.name || name == StrId::EMPTY);
        let Some(depth) = open.iter().rev().take(limits::OPEN_ASYNC_OPERATIONS).position(fits) else {
            return false;
        };
        let mut op = open.remove(open.len() - 1 - depth);
        if open.is_empty() {
            self.open.remove(&key);
        }
        op.span.end = time;
        self.paired.push(op);
        true
    }
}
