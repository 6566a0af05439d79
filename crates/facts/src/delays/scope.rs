//! The waits and the graph of a run, seen together lane by lane.

use std::ops::Range;

use whyslow_model::{FrameId, Interval, OrderedSet, PathId, partition_near};

use super::places::Places;
use crate::graph::{Change, Graph, Handover};
use crate::statistics::median;
use crate::waits::operation::Operation;
use crate::waits::{Meeting, Thread, Wait, WaitKind, Waits};

/// The share of all messages that one rank must take part in to be the master.
const MASTER_SHARE: f64 = 0.9;

pub(super) struct Scope<'a> {
    pub waits: &'a Waits,
    pub graph: &'a Graph,
    pub places: Places<'a>,
    /// By lane: its waits that are in the graph.
    pub of_lane: Vec<&'a [Wait]>,
    /// Those of them that have any length, lane by lane.
    pub stalls: Vec<Stall<'a>>,
    /// By lane: its stalls.
    pub ranges: Vec<Range<usize>>,
    /// The stalls, each after all that it follows.
    pub order: Vec<u32>,
    /// By lane.
    pub processes: Vec<Option<usize>>,
    handovers: Vec<Vec<Handover>>,
    /// The process that all others exchange their messages with, or the only one that hardly works.
    pub master: Option<usize>,
    /// Whether that one works less than the others.
    pub is_master_idle: bool,
}

/// A wait that held its thread up.
pub(super) struct Stall<'a> {
    pub wait: &'a Wait,
    pub time: Interval,
    /// Its position among the waits of its thread.
    position: u32,
    /// The same among those of its lane.
    pub on_lane: u32,
    /// The length of the earlier ones of its lane.
    before: i64,
}

/// Where a lane was last looked at. Each look is near the one before, which keeps its searches short.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub piece: usize,
    stall: usize,
}

impl<'a> Scope<'a> {
    pub fn new(waits: &'a Waits, graph: &'a Graph) -> Self {
        let lanes = graph.lanes.len();
        let (mut of_lane, mut ranges, mut processes) =
            (vec![&[][..]; lanes], vec![0..0; lanes], vec![None; lanes]);
        let mut stalls = Vec::new();
        for (number, (thread, lane)) in waits.threads.iter().zip(&graph.lane_of).enumerate() {
            let Some(lane) = *lane else { continue };
            let (in_graph, first, mut before) = (graph.waits_of(number), stalls.len(), 0);
            (of_lane[lane], processes[lane]) = (&thread.waits[in_graph.clone()], Some(thread.process));
            for (on_lane, wait) in (0..).zip(of_lane[lane]).filter(|(_, wait)| wait.length() > 0) {
                let position = in_graph.start as u32 + on_lane;
                stalls.push(Stall { wait, time: wait.call.time, position, on_lane, before });
                before += wait.length();
            }
            ranges[lane] = first..stalls.len();
        }
        let mut scope = Self {
            waits,
            graph,
            places: Places::new(&graph.codes, &entered_by_workers(waits, graph)),
            order: graph
                .in_order(stalls.iter().map(|each| (each.wait.call.thread as usize, each.position as usize))),
            of_lane,
            stalls,
            ranges,
            processes,
            handovers: graph.handovers(),
            master: None,
            is_master_idle: false,
        };
        scope.find_master();
        scope
    }

    pub fn lane(&self, thread: u32) -> Option<usize> {
        self.graph.lane_of[thread as usize]
    }

    pub fn process(&self, thread: u32) -> usize {
        self.waits.threads[thread as usize].process
    }

    /// The part of the stretch in which `lane` was recorded. Outside that, it only seems to run unnamed code.
    pub fn recorded(&self, lane: usize) -> Interval {
        let (active, process) = (self.graph.lanes[lane].active, self.processes[lane]);
        match process
            .filter(|_| !self.graph.lanes[lane].is_stream)
            .map(|process| &self.waits.processes[process])
        {
            Some(process) => {
                Interval { start: active.start.max(process.start), end: active.end.min(process.end) }
            }
            None => active,
        }
    }

    /// Whether every process blocks in `meeting` until all have come.
    pub fn is_of_all(&self, meeting: &Meeting) -> bool {
        meeting.blocks_all
            && !meeting.is_team
            && self.waits.arrivals(meeting).len() == self.waits.processes.len()
    }

    /// How much of `stall` is only due to the late rank's recording having begun later.
    pub fn start_up(&self, stall: &Stall<'_>) -> i64 {
        self.waits.threads[stall.wait.call.thread as usize].start_up(stall.position as usize)
    }

    /// The stalls of `lane` that end during `window`, or with it.
    #[inline]
    pub fn ending_in(&self, lane: usize, window: Interval, cursor: &mut Cursor) -> Range<usize> {
        let range = &self.ranges[lane];
        let own = &self.stalls[range.clone()];
        cursor.stall = partition_near(own, cursor.stall, |stall| stall.time.end <= window.start);
        let end = partition_near(own, cursor.stall, |stall| stall.time.end <= window.end).max(cursor.stall);
        range.start + cursor.stall..range.start + end
    }

    /// How much of the stalls `ending`, which are of one lane, lies after `start`.
    pub fn waiting(&self, ending: &Range<usize>, start: i64) -> f64 {
        let stalls = &self.stalls[ending.clone()];
        let Some((first, last)) = stalls.first().zip(stalls.last()) else { return 0.0 };
        (last.before + last.time.duration() - first.before - (start - first.time.start).max(0)) as f64
    }

    /// Calls `each` for the `pieces` of `lane`, apart from its stalls, of which `first` is the first that may matter.
    #[inline]
    pub fn work(
        &self,
        lane: usize,
        pieces: impl Iterator<Item = (Interval, PathId)>,
        first: usize,
        mut each: impl FnMut(Interval, PathId),
    ) {
        let mut stalls = self.stalls[first..self.ranges[lane].end].iter().map(|stall| stall.time);
        let mut next = || stalls.next().unwrap_or(Interval { start: i64::MAX, end: i64::MAX });
        let mut stall = next();
        for (Interval { mut start, end }, path) in pieces {
            while start < end {
                while stall.end <= start {
                    stall = next();
                }
                if start < stall.start {
                    each(Interval { start, end: stall.start.min(end) }, self.places.of(path));
                }
                start = stall.end;
            }
        }
    }

    pub fn is_waiting(&self, ending: &Range<usize>, time: i64) -> bool {
        let stalls = &self.stalls[ending.clone()];
        let next = stalls.get(stalls.partition_point(|stall| stall.time.end <= time));
        next.is_some_and(|stall| stall.time.contains(time))
    }

    /// What led up to `time` on `lane` within its own process, latest first: that lane and, where it went on
    /// because of another, as a kernel does after its launch, that other one. The last stretch has no start.
    pub fn trail(&self, lane: usize, time: i64) -> impl Iterator<Item = (usize, Interval)> {
        let mut next = Some((lane, time));
        std::iter::from_fn(move || {
            let (lane, end) = next?;
            let own = &self.handovers[lane];
            let handover = own[..own.partition_point(|handover| handover.time <= end)].last();
            next = handover.map(|handover| (handover.from_lane, handover.from_time));
            Some((
                lane,
                Interval { start: handover.map_or(Interval::ALL.start, |handover| handover.time), end },
            ))
        })
    }

    pub fn scale(&self, change: &mut Change, lane: usize, time: Interval, factor: f64) {
        let file = self.graph.file_of(lane);
        change.scale(&file.id, lane - file.lanes.start, time, factor);
    }

    pub fn unblock(&self, change: &mut Change, wait: &Wait) {
        if let Some(lane) = self.lane(wait.call.thread) {
            let file = self.graph.file_of(lane);
            change.unblock(&file.id, lane - file.lanes.start, wait.call.time);
        }
    }

    /// The lanes of each process.
    pub fn lanes_by_process(&self) -> Vec<Vec<usize>> {
        let mut lanes = vec![Vec::new(); self.waits.processes.len()];
        for (lane, process) in self.processes.iter().enumerate() {
            process.iter().for_each(|&process| lanes[process].push(lane));
        }
        lanes
    }

    fn find_master(&mut self) {
        let waits = self.waits;
        if waits.ranks() < 3 {
            return;
        }
        // Calls `each` with the sending process of each message that `thread` receives.
        let senders = |thread: &Thread, each: &mut dyn FnMut(usize)| {
            thread.for_each_dependency(|wait, dependency| {
                if thread.waits[wait].kind == WaitKind::LateSender {
                    each(self.process(dependency.on.thread));
                }
            });
        };
        let (mut messages, mut all) = (vec![0_usize; waits.processes.len()], 0);
        for thread in waits.threads.iter().filter(|thread| thread.has(&[WaitKind::LateSender])) {
            senders(thread, &mut |sender| {
                messages[sender] += 1;
                messages[thread.process] += 1;
                all += 1;
            });
        }
        let hears_from_all = |process: &usize| {
            let mut has_sent = vec![false; messages.len()];
            senders(&waits.threads[waits.processes[*process].main as usize], &mut |sender| {
                has_sent[sender] = true
            });
            4 * has_sent.iter().filter(|&&has_sent| has_sent).count() >= 3 * (waits.ranks() - 1)
        };
        let ranks = || (0..waits.processes.len()).filter(|&process| waits.processes[process].is_rank);
        let hub = ranks()
            .filter(|&process| all > 0 && messages[process] as f64 >= MASTER_SHARE * all as f64)
            .find(hears_from_all);

        let busy = |process: usize| {
            let process = &waits.processes[process];
            let waited =
                self.lane(process.main).map_or(0.0, |lane| self.waiting(&self.ranges[lane], process.start));
            (process.end - process.start) as f64 - waited
        };
        let Some(candidate) = hub.or(ranks().min_by(|&left, &right| busy(left).total_cmp(&busy(right))))
        else {
            return;
        };
        let others = || ranks().filter(|&process| process != candidate).map(busy);
        let usual = median(others()).unwrap_or(0.0);
        let hardly_works = busy(candidate) < 0.1 * others().fold(usual, f64::min);
        let works_less = busy(candidate) < 0.8 * usual;
        self.master = (hub.is_some() || hardly_works).then_some(candidate);
        self.is_master_idle = self.master.is_some() && works_less;
    }
}

/// The outermost codes of the threads that wait for regions to start, apart from the regions themselves.
fn entered_by_workers(waits: &Waits, graph: &Graph) -> OrderedSet<FrameId> {
    let workers =
        waits.threads.iter().zip(&graph.lane_of).filter(|(thread, _)| thread.has(&[WaitKind::Fork]));
    let paths: OrderedSet<PathId> = workers
        .filter_map(|(_, lane)| *lane)
        .flat_map(|lane| graph.lanes[lane].pieces(Interval::ALL))
        .map(|(_, path)| path)
        .collect();
    let split = |path| graph.codes.paths.split(path);
    let outermost = paths
        .into_iter()
        .filter_map(|path| std::iter::successors(split(path), |&(parent, _)| split(parent)).last());
    outermost
        .map(|(_, code)| code)
        .filter(|&code| Operation::of(&graph.codes.code(code).label) == Operation::Work)
        .collect()
}
