//! Tile operations, and arrows between spans, tasks and tiles.

use std::ops::Range;

use whyslow_model::{Error, Map, Result, StrId, Strings, TaskKey};

use crate::log::{Log, Timed};
use crate::spans::Span;
use crate::{Label, Lane, MachineId, Recorder, SpanId};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Arrow {
    /// `None` on an edge of the task graph.
    pub name: Option<StrId>,
    /// The positions of its spans.
    pub ends: [u32; 2],
    /// The latest begin or end of its spans that had happened when it was drawn.
    time: u64,
    order: u64,
}

impl Timed for Arrow {
    fn reach(&self) -> u64 {
        self.time
    }

    fn order(&self) -> u64 {
        self.order
    }
}

/// A core's tile operations by number.
///
/// Recording one only appends its span's position. The numbers are looked up again, from the names,
/// when a flow asks for them, so a simulator that draws no tile flows pays for no table.
#[derive(Debug, Default)]
pub(crate) struct Tiles {
    /// The positions of their spans, which rise.
    spans: Vec<u32>,
    /// The part of `spans` that `newest` covers.
    indexed: Range<usize>,
    /// The positions of the spans with each number, newest last.
    newest: Map<u64, Vec<u32>>,
}

impl Tiles {
    /// Forgets the operation, if it is one, whose span was at `at`.
    pub fn remove(&mut self, at: u32, name: &str) {
        let Ok(position) = self.spans.binary_search(&at) else { return };
        self.spans.remove(position);
        if self.indexed.contains(&position)
            && let Some(same) = tile_number(name).and_then(|number| self.newest.get_mut(&number))
            && let Ok(place) = same.binary_search(&at)
        {
            same.remove(place);
        }
        let shift = |bound: usize| bound - usize::from(position < bound);
        self.indexed = shift(self.indexed.start)..shift(self.indexed.end);
    }

    /// Makes `newest` cover exactly the operations that were recorded after the call `cleared`.
    fn index(&mut self, cleared: u64, spans: &Log<Span>, strings: &Strings) {
        let span = |at: u32| spans.get(at as usize);
        let first = self.spans.partition_point(|&at| span(at).is_some_and(|span| span.begun < cleared));
        if first != self.indexed.start {
            (self.indexed, self.newest) = (first..first, Map::default());
        }
        for &at in &self.spans[self.indexed.end..] {
            if let Some(number) = span(at).and_then(|span| tile_number(&strings[span.name])) {
                self.newest.entry(number).or_default().push(at);
            }
        }
        self.indexed.end = self.spans.len();
    }
}

impl Recorder {
    /// Records a whole tile operation on a pipe. Its name starts with its number and then its opcode,
    /// as in `12 matmul a, b`. Until the core's task ends, [`Self::tile_flow`] finds it by that number.
    pub fn tile<'a>(&mut self, pipe: Lane, label: impl Into<Label<'a>>, time: Range<u64>) -> Result<SpanId> {
        let label = label.into();
        if tile_number(label.name).is_none() {
            return Err(Error::usage(format!(
                "the tile operation '{}' does not start with its number",
                label.name
            )));
        }
        let span = self.span(pipe, label, time)?;
        let machine = self.lanes[pipe.index as usize].described.process;
        self.machines[machine as usize].tiles.spans.push(span.at);
        Ok(span)
    }

    /// Draws an arrow from the end of one span to the start of another.
    pub fn flow(&mut self, name: &str, from: SpanId, to: SpanId) -> Result<()> {
        for span in [from, to] {
            if self.find_span(span)?.is_none() {
                return Err(Error::usage(format!("the flow '{name}' names a span that a rollback dropped")));
            }
        }
        let name = self.strings.intern(name);
        self.add_arrow(Some(name), [from.at, to.at]);
        Ok(())
    }

    /// Adds an edge to the task graph: `to` needs `from`. Both must have begun. A task is named by its
    /// id, or by (sequence number, id).
    pub fn task_flow(&mut self, from: impl Into<TaskKey>, to: impl Into<TaskKey>) -> Result<()> {
        let find = |key: TaskKey| {
            self.span_of_task.get(&key).copied().ok_or_else(|| Error::usage(format!("{key} is not recorded")))
        };
        let ends = [find(from.into())?, find(to.into())?];
        self.add_arrow(None, ends);
        Ok(())
    }

    /// Draws an arrow between the newest tile operations of `core` with these numbers. Returns whether
    /// both are known. If not, the flow is skipped, and exports say how many were.
    pub fn tile_flow(&mut self, core: MachineId, from: u64, to: u64) -> Result<bool> {
        self.check_owner(core.own.owner)?;
        let machine = &mut self.machines[core.index as usize];
        let has_ended = |&mut (at, order): &mut (u32, u64)| {
            self.spans.get(at as usize).is_some_and(|span| span.ended == order)
        };
        while machine.task_ends.pop_if(|end| !has_ended(end)).is_some() {}
        let cleared = machine.task_ends.last().map_or(0, |&(_, order)| order).max(machine.declared);
        machine.tiles.index(cleared, &self.spans, &self.strings);
        let find = |number| machine.tiles.newest.get(&number)?.last().copied();
        let Some((from, to)) = find(from).zip(find(to)) else {
            self.skipped_flows += 1;
            return Ok(false);
        };
        let name = self.strings.intern("tile");
        self.add_arrow(Some(name), [from, to]);
        Ok(true)
    }

    fn add_arrow(&mut self, name: Option<StrId>, ends: [u32; 2]) {
        let spans = ends.iter().filter_map(|&at| self.spans.get(at as usize));
        let time = spans.map(|span| if span.is_whole() { span.start } else { span.end }).max().unwrap_or(0);
        let order = self.next_order();
        self.arrows.push(Arrow { name, ends, time, order });
    }
}

fn tile_number(name: &str) -> Option<u64> {
    name[..name.bytes().take_while(u8::is_ascii_digit).count()].parse().ok()
}
