//! The graph of a run, from the sketches of its files.

use std::ops::Range;

use whyslow_model::{Interval, Map, OrderBy, Result, Wants};

use super::code::CodeTree;
use super::lane::Lane;
use super::network::{Handover, NONE, Network};
use super::question::PathQuestion;
use super::sketch::{Sketch, Tie};
use super::target::Stretch;
use crate::engine::{Fact, Facts, File, Need, Part, Query, need};
use crate::waits::{FileId, Waits};

/// The share of the ranks' time, or of their collectives, that may wait for something unknown in a replay.
const TOLERATED_SHARE: f64 = 0.05;

/// It covers the typical steps or, without any, the whole trace. A [`PathQuestion`] chooses another stretch.
#[derive(Debug, Default)]
pub struct Graph {
    /// Those that hold the stretch, in order of rank and then of time.
    pub files: Vec<GraphFile>,
    /// The ranks of all files, whether or not they hold it.
    pub(super) ranks: Vec<u32>,
    pub lanes: Vec<Lane>,
    pub codes: CodeTree,
    /// By thread of the waits.
    pub(crate) lane_of: Vec<Option<usize>>,
    /// Whether so many waits are for something unknown that a replay says nothing.
    pub lacks_dependencies: bool,
    /// Whether several ranks are here and others are not, so that a replay can only bound a gain.
    pub(super) is_partial: bool,
    /// Whether much time in MPI may be waiting for those others, so that a what-if on their code says nothing.
    pub(super) may_await_others: bool,
    /// With the lanes numbered as here.
    pub(super) ties: Vec<Tie>,
    pub(super) network: Network,
}

#[derive(Debug)]
pub struct GraphFile {
    pub id: FileId,
    pub stretch: Stretch,
    /// The typical steps in the stretch, or 0 if it is not made of those.
    pub steps: usize,
    /// One for each of its tracks.
    pub lanes: Range<usize>,
    /// The stretch is over when all these are. The first is on its own track.
    pub(super) ends: Vec<End>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    pub lane: usize,
    pub time: i64,
    /// How far the lane's clock is ahead.
    pub offset: i64,
    pub node: u32,
}

impl Fact for Graph {
    type Part = Sketch;

    const NEEDS: &'static [Need] = &[need::<Waits>()];

    fn wants(_: &Query) -> Wants {
        Wants { links: true, devices: true, ..Wants::default() }
    }

    fn gather(file: &File<'_>) -> Result<Option<Sketch>> {
        Ok(Sketch::of(file))
    }

    fn merge(mut parts: Vec<Part<Sketch>>, run: &Facts) -> Result<Option<Self>> {
        parts.order_by_key(|part| (part.info.rank(), part.summary.first));
        let mut graph =
            Self { ranks: parts.iter().filter_map(|part| part.info.rank()).collect(), ..Self::default() };
        let mut windows = Vec::new();
        for part in parts {
            graph.add_file(FileId::of(&part.info), part.summary, &mut windows);
        }
        if graph.files.is_empty() && run.query.settings::<PathQuestion>().is_none() {
            return Ok(None);
        }
        let none = Waits::default();
        let waits = run.get::<Waits>().unwrap_or(&none);
        graph.join(waits);
        let points: Vec<_> =
            graph.files.iter().flat_map(|file| &file.ends).map(|end| (end.lane, end.time)).collect();
        graph.network = Network::new(&windows, &graph.ties, &points, waits, &graph.lane_of);
        let ends = graph.files.iter_mut().flat_map(|file| &mut file.ends);
        ends.zip(&graph.network.marked).for_each(|(end, &node)| end.node = node);
        graph.files.iter_mut().for_each(|file| file.ends.retain(|end| end.node != NONE));
        Ok(Some(graph))
    }
}

impl GraphFile {
    /// Makes the stretch last from the first rank's start to the last one's end, whatever their clocks say.
    fn align(&mut self, waits: &Waits) {
        self.ends.order_by_key(|end| std::cmp::Reverse(end.time.saturating_sub(end.offset)));
        let first = waits
            .processes
            .iter()
            .filter(|each| each.is_rank)
            .map(|each| each.first.saturating_sub(each.offset))
            .min();
        if let Some((last, first)) = self.ends.first().zip(first) {
            let start = first.saturating_add(last.offset).clamp(Interval::ALL.start, last.time);
            (self.stretch.track, self.stretch.time) =
                (last.lane - self.lanes.start, Interval { start, end: last.time });
        }
    }
}

impl Graph {
    fn add_file(&mut self, id: FileId, sketch: Sketch, windows: &mut Vec<Interval>) {
        let Sketch {
            stretch: Some(stretch), window: Some(window), steps, ends, codes, mut lanes, ties, ..
        } = sketch
        else {
            return;
        };
        let (first, (codes, paths)) = (self.lanes.len(), self.codes.add(codes));
        if first > 0 {
            lanes.iter_mut().for_each(|lane| lane.renumber(&paths));
        }
        self.lanes.extend(lanes);
        windows.resize(self.lanes.len(), window);
        let in_run = |(track, time): (usize, i64)| (first + track, time);
        self.ties.extend(ties.into_iter().map(|tie| Tie {
            from: in_run(tie.from),
            to: in_run(tie.to),
            code: codes[tie.code.index()],
            ..tie
        }));
        let ends = ends.into_iter().map(in_run).map(|(lane, time)| End { lane, time, offset: 0, node: NONE });
        self.files.push(GraphFile {
            id,
            stretch,
            steps,
            lanes: first..self.lanes.len(),
            ends: ends.collect(),
        });
    }

    /// Finds the lanes of the threads of `waits`, and makes a whole trace end when its last rank does.
    fn join(&mut self, waits: &Waits) {
        let positions: Map<FileId, usize> = self.files.iter().map(|file| file.id.clone()).zip(0..).collect();
        self.lane_of = vec![None; waits.threads.len()];
        for waiting in &waits.files {
            let Some(file) = positions.get(&waiting.id).map(|&position| &mut self.files[position]) else {
                continue;
            };
            if file.lanes.len() != waiting.threads.len() {
                continue;
            }
            for (thread, lane) in waiting.threads.clone().zip(file.lanes.clone()) {
                self.lane_of[thread] = Some(lane);
                let process = waits.process_of(thread as u32);
                if file.stretch.is_whole && process.is_rank && process.main as usize == thread {
                    file.ends.push(End { lane, time: process.end, offset: 0, node: NONE });
                }
            }
            for end in &mut file.ends {
                end.offset =
                    waits.process_of((waiting.threads.start + end.lane - file.lanes.start) as u32).offset;
            }
        }
        if let [file] = &mut self.files[..]
            && file.stretch.is_whole
            && waits.skew() > 0.0
        {
            file.align(waits);
        }
        if waits.ranks() > 1 {
            let unknown: f64 = waits.threads.iter().map(|thread| thread.unknown as f64).sum();
            let time: f64 = waits.processes.iter().map(|each| (each.end - each.start) as f64).sum();
            self.lacks_dependencies = unknown > TOLERATED_SHARE * time
                || waits.unmatched_turns as f64 > 5.0 * TOLERATED_SHARE * waits.turns.len() as f64;
            self.is_partial = waits.is_partial;
            self.may_await_others = waits.is_partial
                && waits.transfer > TOLERATED_SHARE * time
                && waits.all().any(|wait| waits.is_mpi(&wait.call));
        }
    }

    pub fn file_of(&self, lane: usize) -> &GraphFile {
        &self.files[self.files.partition_point(|file| file.lanes.end <= lane)]
    }

    /// The positions of the waits of `thread` that are in the graph.
    pub(crate) fn waits_of(&self, thread: usize) -> Range<usize> {
        let ends = &self.network.wait_ends[thread];
        let first = ends.iter().take_while(|&&node| node == NONE).count();
        first..ends.iter().rposition(|&node| node != NONE).map_or(first, |last| last + 1)
    }

    /// Puts `waits`, each a thread and the position of a wait in the graph, after all that they follow. Returns
    /// their positions among `waits`.
    pub(crate) fn in_order(&self, waits: impl Iterator<Item = (usize, usize)>) -> Vec<u32> {
        let mut wait_at = vec![NONE; self.network.nodes.len()];
        for (position, (thread, wait)) in (0..).zip(waits) {
            wait_at[self.network.wait_ends[thread][wait] as usize] = position;
        }
        self.network.order.iter().map(|&node| wait_at[node as usize]).filter(|&wait| wait != NONE).collect()
    }

    /// By lane, in order of time.
    pub(crate) fn handovers(&self) -> Vec<Vec<Handover>> {
        if self.ties.is_empty() { vec![Vec::new(); self.lanes.len()] } else { self.network.handovers() }
    }
}
