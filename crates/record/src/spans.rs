//! Recording spans and tasks.

use std::ops::Range;

use whyslow_model::{Error, ErrorKind, Result, StrId, TaskKey, limits};

use crate::log::Timed;
use crate::{Label, Lane, MachineId, Recorder, Task};

/// The `ended` of a span that is open. Orders start at 1.
const OPEN: u64 = 0;

/// A recorded span, to draw a flow from or to. Using it after a rollback dropped the span is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpanId {
    pub(crate) owner: u32,
    pub(crate) at: u32,
    pub(crate) begun: u64,
}

impl SpanId {
    /// What a handle in C holds. [`Recorder::span_numbered`] is the way back.
    #[doc(hidden)]
    pub fn numbers(self) -> (u32, u64) {
        (self.at, self.begun)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Work,
    Setup,
    Task,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub start: u64,
    /// The start, while it is open.
    pub end: u64,
    /// The orders of the calls that began and ended it. They are equal if it was recorded whole.
    pub begun: u64,
    pub ended: u64,
    pub name: StrId,
    pub hint: StrId,
    pub lane: u32,
    pub kind: Kind,
}

const _: () = assert!(size_of::<Option<Span>>() == 48);

impl Span {
    pub fn is_open(&self) -> bool {
        self.ended == OPEN
    }

    pub fn is_whole(&self) -> bool {
        self.ended == self.begun
    }

    pub fn reopen(&mut self) {
        (self.end, self.ended) = (self.start, OPEN);
    }
}

impl Timed for Span {
    fn reach(&self) -> u64 {
        self.end
    }

    fn order(&self) -> u64 {
        self.begun
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TaskFields {
    pub key: TaskKey,
    pub subgraph: Option<i64>,
    pub hash: Option<u64>,
    pub is_virtual: bool,
}

impl Recorder {
    /// Opens a span on `lane`, inside any that are open there.
    #[inline]
    pub fn begin<'a>(
        &mut self,
        lane: impl Into<Lane>,
        label: impl Into<Label<'a>>,
        time: u64,
    ) -> Result<SpanId> {
        self.add_span(lane.into(), label.into(), time, None)
    }

    /// Closes the newest open span or task of `lane`.
    pub fn end(&mut self, lane: impl Into<Lane>, time: u64) -> Result<SpanId> {
        let lane = lane.into();
        self.check_owner(lane.owner)?;
        let newest = self.lanes[lane.index as usize].open.last();
        let Some((at, span)) = newest.and_then(|&at| Some((at, *self.spans.get(at as usize)?))) else {
            return Err(Error::usage(format!("no span is open on {}", self.lane_name(lane))));
        };
        self.close(lane, at, span, time)?;
        Ok(SpanId { owner: self.identity, at, begun: span.begun })
    }

    /// Closes `span`, which must be the newest open one of its lane. Unlike [`Self::end`], it cannot close
    /// another by mistake, as after a rollback.
    pub fn end_span(&mut self, span: SpanId, time: u64) -> Result<()> {
        let Some(&found) = self.find_span(span)? else {
            return Err(Error::usage("a rollback dropped the span that is to end"));
        };
        let lane = Lane { owner: span.owner, index: found.lane };
        if self.lanes[lane.index as usize].open.last() != Some(&span.at) {
            let (name, lane) = (&self.strings[found.name], self.lane_name(lane));
            return Err(Error::usage(format!("the span '{name}' is not the newest open one on {lane}")));
        }
        self.close(lane, span.at, found, time)
    }

    /// Records a whole span, whatever is open on `lane`.
    #[inline]
    pub fn span<'a>(
        &mut self,
        lane: impl Into<Lane>,
        label: impl Into<Label<'a>>,
        time: Range<u64>,
    ) -> Result<SpanId> {
        self.add_span(lane.into(), label.into(), time.start, Some(time.end))
    }

    /// Starts `task` on `core`, which must not be running another. [`Self::end`] ends it.
    pub fn begin_task(&mut self, core: MachineId, task: Task<'_>, time: u64) -> Result<SpanId> {
        self.check_owner(core.own.owner)?;
        if let Some(running) =
            self.lanes[core.own.index as usize].open.iter().find_map(|at| self.tasks.get(at))
        {
            let core = &self.machines[core.index as usize].described.name;
            return Err(Error::usage(format!(
                "{} cannot start: {core} is running {}",
                task.key, running.key
            )));
        }
        self.add_task(core, task, time, None)
    }

    /// Records a whole task on `core`.
    pub fn task(&mut self, core: MachineId, task: Task<'_>, time: Range<u64>) -> Result<SpanId> {
        let span = self.add_task(core, task, time.start, Some(time.end))?;
        self.machines[core.index as usize].task_ends.push((span.at, span.begun));
        Ok(span)
    }

    /// The span with these [`SpanId::numbers`]. Any numbers will do: they are checked when it is used.
    #[doc(hidden)]
    pub fn span_numbered(&self, at: u32, begun: u64) -> SpanId {
        SpanId { owner: self.identity, at, begun }
    }

    /// `None` if a rollback dropped it.
    #[inline]
    pub(crate) fn find_span(&self, span: SpanId) -> Result<Option<&Span>> {
        self.check_owner(span.owner)?;
        Ok(self.spans.get(span.at as usize).filter(|found| found.begun == span.begun))
    }

    /// Ends `span`, which is at `at` and is the newest open one of `lane`.
    #[inline]
    fn close(&mut self, lane: Lane, at: u32, span: Span, time: u64) -> Result<()> {
        self.check_time(time)?;
        if time < span.start {
            return Err(self.backwards(lane, &self.strings[span.name], span.start, time));
        }
        let ended = self.next_order();
        self.lanes[lane.index as usize].open.pop();
        self.spans.update(at as usize, |span| (span.end, span.ended) = (time, ended));
        if span.kind == Kind::Task {
            let machine = self.lanes[lane.index as usize].described.process;
            self.machines[machine as usize].task_ends.push((at, ended));
        }
        Ok(())
    }

    fn add_task(&mut self, core: MachineId, task: Task<'_>, start: u64, end: Option<u64>) -> Result<SpanId> {
        self.check_owner(core.own.owner)?;
        let Task { key, subgraph, hash, label, is_virtual } = task;
        let machine = &self.machines[core.index as usize].described;
        let Some(is_hub) = machine.core.as_ref().map(|core| core.is_hub()) else {
            return Err(Error::usage(format!("{key} cannot run on {}, which is no core", machine.name)));
        };
        if self.span_of_task.contains_key(&key) {
            return Err(Error::usage(format!(
                "{key} is recorded already; give a repeat another sequence number"
            )));
        }
        let span = self.add_span(core.own, Label::new(label), start, end)?;
        self.spans.update(span.at as usize, |span| span.kind = Kind::Task);
        self.tasks.insert(span.at, TaskFields { key, subgraph, hash, is_virtual: is_virtual || is_hub });
        self.span_of_task.insert(key, span.at);
        Ok(span)
    }

    fn add_span(&mut self, lane: Lane, label: Label<'_>, start: u64, end: Option<u64>) -> Result<SpanId> {
        let last = end.unwrap_or(start);
        self.check_owner(lane.owner)?;
        self.check_time(last)?;
        if last < start {
            return Err(self.backwards(lane, label.name, start, last));
        } else if label.name.len().max(label.hint.len()) > limits::NAME_BYTES {
            return Err(Error::too_large("a span's name or hint", limits::NAME_BYTES));
        } else if self.spans.end() >= limits::SPANS {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("more spans than the limit of {}", limits::SPANS),
            ));
        }
        let begun = self.next_order();
        let name = self.strings.intern(label.name);
        let hint = if label.hint.is_empty() { StrId::EMPTY } else { self.strings.intern(label.hint) };
        let ended = if end.is_some() { begun } else { OPEN };
        let kind = if label.is_setup { Kind::Setup } else { Kind::Work };
        let at = self.spans.push(Span { start, end: last, begun, ended, name, hint, lane: lane.index, kind })
            as u32;
        if end.is_none() {
            self.lanes[lane.index as usize].open.push(at);
        }
        Ok(SpanId { owner: self.identity, at, begun })
    }

    #[cold]
    fn backwards(&self, lane: Lane, name: &str, start: u64, end: u64) -> Error {
        let lane = self.lane_name(lane);
        Error::usage(format!("the span '{name}' on {lane} starts at {start}, and cannot end at {end}"))
    }
}
