//! Spans as begins and ends that nest, which is all that viewers can show on one thread.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::iter::Peekable;

use whyslow_model::trace::{Entries, Entry, Lane, LaneKind, OVERVIEW, OVERVIEW_PID, Process, Trace};
use whyslow_model::{Diagnostic, Interval, Role};

/// The begin or the end of a span.
#[derive(Clone, Copy)]
pub(super) struct Edge<'a> {
    pub entry: Entry<'a>,
    pub is_begin: bool,
    /// 0, unless the span overlaps another partly and so needs a thread of its own.
    pub layer: usize,
}

impl Edge<'_> {
    pub fn time(&self) -> i64 {
        if self.is_begin { self.entry.time.start } else { self.entry.time.end }
    }
}

/// The edges of one lane, in order of time.
pub(super) struct Edges<'a> {
    entries: Peekable<Entries<'a>>,
    /// The open spans of layer 0.
    stack: Vec<Entry<'a>>,
    /// The latest span of each further layer.
    spilled: Vec<Entry<'a>>,
    /// (end, layer) of those that are open.
    ends: BinaryHeap<Reverse<(i64, usize)>>,
    free: Vec<usize>,
}

impl<'a> Iterator for Edges<'a> {
    type Item = Edge<'a>;

    fn next(&mut self) -> Option<Edge<'a>> {
        let start = self.entries.peek().map_or(i64::MAX, |entry| entry.time.start);
        let nested_end = self.stack.last().map_or(i64::MAX, |entry| entry.time.end);
        if let Some(&Reverse((_, layer))) = self.ends.peek().filter(|next| next.0.0 <= start.min(nested_end))
        {
            self.ends.pop();
            self.free.push(layer);
            return Some(Edge { entry: self.spilled[layer - 1], is_begin: false, layer });
        } else if nested_end <= start {
            return Some(Edge { entry: self.stack.pop()?, is_begin: false, layer: 0 });
        }
        let entry = self.entries.next()?;
        if entry.time.end <= nested_end {
            self.stack.push(entry);
            return Some(Edge { entry, is_begin: true, layer: 0 });
        }
        let layer = self.free.pop().unwrap_or_else(|| {
            self.spilled.push(entry);
            self.spilled.len()
        });
        self.spilled[layer - 1] = entry;
        self.ends.push(Reverse((entry.time.end, layer)));
        Some(Edge { entry, is_begin: true, layer })
    }
}

/// A lane as it is written.
pub(super) struct Row {
    pub lane: Lane,
    /// The thread id of each layer. There are none if the lane is empty.
    pub tids: Vec<u32>,
    /// The core whose tasks it shows.
    core: Option<u32>,
}

/// The lanes of a trace at their own positions, and after them any overview lanes.
pub(super) struct Rows<'a> {
    pub trace: &'a Trace<'a>,
    pub processes: Vec<Process>,
    pub rows: Vec<Row>,
    /// The overview row of each core, if there is an overview.
    pub overview: Vec<usize>,
    tasks: Vec<Vec<u32>>,
    /// The layers other than 0, by (row, time).
    layers: BTreeMap<(usize, Interval), usize>,
    moved: u64,
}

impl<'a> Rows<'a> {
    /// Without an overview, thread ids are made unique over all processes, as a kernel's are.
    pub fn of(trace: &'a Trace<'a>, with_overview: bool) -> Self {
        let mut tasks = trace.schedule.by_core(|_| true);
        for list in &mut tasks {
            list.sort_by_key(|&at| {
                let task = &trace.schedule.tasks[at as usize];
                (task.start, Reverse(task.end))
            });
        }
        let row = |lane: &Lane| {
            let core = trace.processes[lane.process as usize].core.filter(|_| lane.kind == LaneKind::Tasks);
            Row { lane: lane.clone(), tids: Vec::new(), core }
        };
        let mut rows = Self {
            trace,
            processes: trace.processes.clone(),
            rows: trace.lanes.iter().map(row).collect(),
            overview: Vec::new(),
            tasks,
            layers: BTreeMap::new(),
            moved: 0,
        };
        if with_overview && !trace.schedule.tasks.is_empty() {
            rows.add_overview();
        }
        rows.number_threads(!with_overview);
        rows
    }

    pub fn edges(&self, row: usize) -> Edges<'_> {
        let tasks = self.rows[row].core.map_or(&[][..], |core| &self.tasks[core as usize]);
        let entries = match self.rows[row].lane.kind {
            LaneKind::Overview => self.trace.task_entries(tasks, Role::Overlay),
            _ => self.trace.merged(row, tasks),
        };
        let (stack, spilled, ends, free) = Default::default();
        Edges { entries: entries.peekable(), stack, spilled, ends, free }
    }

    pub fn pid(&self, row: usize) -> u32 {
        self.processes[self.rows[row].lane.process as usize].pid
    }

    /// The thread id on which the span of `row` with this time is written.
    pub fn tid(&self, row: usize, time: Interval) -> u32 {
        self.rows[row].tids[self.layers.get(&(row, time)).copied().unwrap_or(0)]
    }

    /// Each thread that is written.
    pub fn lanes(&self) -> Vec<Lane> {
        self.rows
            .iter()
            .flat_map(|row| row.tids.iter().map(|&tid| Lane { tid, ..row.lane.clone() }))
            .collect()
    }

    /// (pid, tid, first tid) of each layer but the first.
    pub fn extra_threads(&self) -> Vec<[u32; 3]> {
        let rows = self.rows.iter().enumerate();
        rows.flat_map(|(at, row)| row.tids.iter().skip(1).map(move |&tid| [self.pid(at), tid, row.tids[0]]))
            .collect()
    }

    /// The first time of anything in the trace.
    pub fn earliest(&self) -> i64 {
        let trace = self.trace;
        let spans = (0..self.rows.len()).filter_map(|row| Some(self.edges(row).next()?.time()));
        let samples = trace.gauges.iter().filter_map(|gauge| Some(gauge.samples.first()?.0));
        let operations = trace.operations.iter().map(|(_, entry)| entry.time.start);
        let instants = trace.instants.iter().map(|(.., entry)| entry.time.start);
        spans.chain(samples).chain(operations).chain(instants).min().unwrap_or(0)
    }

    pub fn note(&self) -> Option<Diagnostic> {
        let message =
            "spans that overlap others partly were moved to extra threads, as viewers need spans to nest";
        (self.moved > 0).then(|| Diagnostic::note("moved_spans", message).times(self.moved))
    }

    fn add_overview(&mut self) {
        self.overview = vec![0; self.tasks.len()];
        let process = self.processes.len() as u32;
        for Process { pid, name, core, .. } in &self.trace.processes {
            if let Some(index) = core {
                self.overview[*index as usize] = self.rows.len();
                let lane = Lane::new(process, *pid, name, LaneKind::Overview);
                self.rows.push(Row { lane, tids: Vec::new(), core: *core });
            }
        }
        self.processes.push(Process::new(OVERVIEW_PID, OVERVIEW));
    }

    fn number_threads(&mut self, all_new: bool) {
        let ids = self.rows.iter().map(|row| row.lane.tid).chain(self.processes.iter().map(|each| each.pid));
        let mut fresh = ids.max().unwrap_or(0).saturating_add(1)..;
        for row in 0..self.rows.len() {
            let (mut count, mut moved) = (0, Vec::new());
            for Edge { entry, layer, .. } in self.edges(row).filter(|edge| edge.is_begin) {
                count = count.max(layer + 1);
                moved.extend((layer > 0).then_some(((row, entry.time), layer)));
            }
            let Row { lane, tids, .. } = &mut self.rows[row];
            let own = (!all_new).then_some(lane.tid);
            tids.extend(own.into_iter().chain(&mut fresh).take(count));
            self.moved += if lane.kind == LaneKind::Overview { 0 } else { moved.len() as u64 };
            self.layers.extend(moved);
        }
    }
}
