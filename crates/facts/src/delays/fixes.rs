//! The pattern of each cause, and the change that would end it.

use std::cell::Cell;

use whyslow_model::{Interval, IntervalSet, OrderBy, OrderedMap, partition_near};

use super::causes::{Among, Culprit, Group};
use super::charges::Direct;
use super::pattern::{Fix, Pattern};
use super::scope::Scope;
use crate::graph::Change;
use crate::statistics::median;
use crate::waits::{Library, Point, Wait, WaitKind};

/// The share of the cost that one rank must cause to be the only culprit.
const SOLE_SHARE: f64 = 0.75;
/// Code is uneven if levelling it removes this share of the delay that it causes.
const UNEVEN_SHARE: f64 = 0.3;
/// The share of the delay after which the waiter must run the same code, for ranks to be taking turns.
const TURN_SHARE: f64 = 0.7;
/// The share of the time since the last collective that the others wait through, if it is one rank's turn.
const IDLE_SHARE: f64 = 0.8;
/// Parts of the names of functions that read or write.
const IO_WORDS: [&str; 13] = [
    "write",
    "read",
    "checkpoint",
    "output",
    "input",
    "dump",
    "save",
    "flush",
    "print",
    "snapshot",
    "restart",
    "mpi_file",
    "fsync",
];

pub(super) struct Verdict {
    pub pattern: Pattern,
    pub fix: Fix,
    pub change: Change,
    /// The time that the change takes out of the code where it takes most, or that the code holds others up.
    pub excess: f64,
}

/// The waits for one late instant.
pub(super) struct Delay {
    pub late: Point,
    pub since: i64,
    /// The median over its waiters.
    pub length: f64,
}

/// One cause under examination.
pub(super) struct Case<'a> {
    scope: &'a Scope<'a>,
    group: &'a Group,
    /// The waits that are most of all due to it, apart from an idle master's.
    pub waits: Vec<(&'a Wait, &'a Direct)>,
    /// By late thread, and then in order of time.
    pub delays: Vec<Delay>,
    /// By lane: when it ran the code.
    running: Vec<IntervalSet>,
    /// By lane: where that was last searched. Most windows follow the one before.
    searched: Vec<Cell<usize>>,
    lanes: Vec<Vec<usize>>,
}

impl<'a> Case<'a> {
    pub fn new(scope: &'a Scope<'a>, group: &'a Group, direct: &'a [Direct]) -> Self {
        // Each late thread's come almost in order, so that sorting them apart is quick.
        let mut by_thread: Vec<Vec<(&Wait, &Direct)>> = vec![Vec::new(); scope.waits.threads.len()];
        for direct in direct.iter().rev().filter(|direct| group.members[direct.place.index()]) {
            let wait = scope.stalls[direct.stall as usize].wait;
            if let Some(late) = wait.late().filter(|_| Among::of(wait.kind) == group.among) {
                by_thread[late.thread as usize].push((wait, direct));
            }
        }
        by_thread.iter_mut().for_each(|own| own.sort_by_key(|(wait, _)| wait.late()));
        let mut waits = by_thread.concat();
        let is_masters =
            |wait: &Wait| scope.is_master_idle && scope.master == Some(scope.process(wait.call.thread));
        if scope.is_master_idle && waits.iter().any(|(wait, _)| !is_masters(wait)) {
            waits.retain(|(wait, _)| !is_masters(wait));
        }
        let delays = waits.chunk_by(|left, right| left.0.late() == right.0.late()).filter_map(|same| {
            let since = same.iter().map(|(_, direct)| direct.since).min()?;
            Some(Delay {
                late: same[0].0.late()?,
                since,
                length: median(same.iter().map(|(_, direct)| direct.delay))?,
            })
        });
        let running = |lane: usize| {
            let (own, mut pieces) = (scope.graph.lanes[lane].pieces(scope.recorded(lane)), Vec::new());
            let own = own.filter(|&(_, path)| group.members[scope.places.of(path).index()]);
            scope.work(lane, own, scope.ranges[lane].start, |time, _| pieces.push(time));
            pieces.into_iter().collect()
        };
        let (delays, running) = (delays.collect(), (0..scope.graph.lanes.len()).map(running).collect());
        let searched = vec![Cell::new(0); scope.graph.lanes.len()];
        Self { scope, group, waits, delays, running, searched, lanes: scope.lanes_by_process() }
    }

    /// `None` if the waiting is nobody's fault, as where a master idles or a pipeline fills.
    pub fn verdict(&self) -> Option<Verdict> {
        match self.group.among {
            Among::Ranks => self.between_ranks(),
            Among::Team => Some(self.in_teams()),
            Among::Fork => Some(self.serial_code()),
            Among::Lock => Some(self.unblocked(Pattern::Lock)),
        }
    }

    /// When `lane` ran the code during `window`.
    fn running(&self, lane: usize, window: Interval) -> impl Iterator<Item = Interval> {
        let (all, first) = (self.running[lane].intervals(), &self.searched[lane]);
        first.set(partition_near(all, first.get(), |time| time.end <= window.start));
        all[first.get()..].iter().map_while(move |time| time.within(window))
    }

    fn time_on(&self, lanes: &[usize], window: Interval) -> f64 {
        lanes.iter().flat_map(|&lane| self.running(lane, window)).map(|time| time.duration() as f64).sum()
    }

    fn scale(&self, change: &mut Change, lanes: &[usize], window: Interval, factor: f64) {
        for &lane in lanes {
            self.running(lane, window).for_each(|time| self.scope.scale(change, lane, time, factor));
        }
    }

    fn delay(&self) -> f64 {
        self.delays.iter().map(|delay| delay.length).sum()
    }

    fn unblocked(&self, pattern: Pattern) -> Verdict {
        let mut change = Change::default();
        // A rank that waits at a collective for others to take their turns would still have to meet them there.
        for (wait, _) in self.waits.iter().filter(|(wait, _)| wait.meeting().is_none()) {
            self.scope.unblock(&mut change, wait);
        }
        Verdict { pattern, fix: Fix::Unblock, change, excess: self.delay() }
    }

    fn serial_code(&self) -> Verdict {
        let (mut change, mut excess) = (Change::default(), 0.0);
        let mut team_sizes = vec![1.0; self.lanes.len()];
        for worker in self.scope.waits.threads.iter().filter(|thread| thread.has(&[WaitKind::Fork])) {
            team_sizes[worker.process] += 1.0;
        }
        // The waits for tasks overlap, so the code is counted up to here already.
        let mut counted: Option<Point> = None;
        for same in self.waits.chunk_by(|left, right| left.0.late() == right.0.late()) {
            let Some((late, lane)) =
                same[0].0.late().and_then(|late| Some((late, self.scope.lane(late.thread)?)))
            else {
                continue;
            };
            let since = same.iter().map(|(_, direct)| direct.since).max().unwrap_or(0);
            let before = counted.replace(late).filter(|before| before.thread == late.thread);
            let window =
                Interval { start: before.map_or(since, |before| before.time.max(since)), end: late.time };
            excess += self.time_on(&[lane], window);
            self.scale(&mut change, &[lane], window, 1.0 / team_sizes[self.scope.process(late.thread)]);
        }
        Verdict { pattern: Pattern::SerialCode, fix: Fix::Spread, change, excess }
    }

    /// A schedule keeps the work, so between two barriers each thread is cut to the mean of its team.
    fn in_teams(&self) -> Verdict {
        let (scope, mut change, mut excess) = (self.scope, Change::default(), 0.0);
        let mut meetings: OrderedMap<u32, i64> = OrderedMap::default();
        for (meeting, direct) in
            self.waits.iter().filter_map(|(wait, direct)| Some((wait.meeting()?, direct)))
        {
            meetings
                .entry(meeting)
                .and_modify(|since| *since = direct.since.max(*since))
                .or_insert(direct.since);
        }
        // The part of the excess that only one thread runs, as in `omp single`.
        let mut alone = 0.0;
        for (meeting, since) in meetings {
            let arrivals = scope.waits.arrivals(&scope.waits.meetings[meeting as usize]).iter();
            let members = arrivals.filter_map(|arrival| {
                let (lane, window) = (
                    scope.lane(arrival.at.thread)?,
                    Interval { start: since, end: arrival.at.time.max(since) },
                );
                Some((lane, window, self.time_on(&[lane], window)))
            });
            let members: Vec<_> = members.collect();
            let mean = members.iter().map(|(.., time)| time).sum::<f64>() / members.len() as f64;
            let most = members.iter().map(|(.., time)| *time).fold(0.0, f64::max);
            excess += most - mean;
            if members.iter().filter(|(.., time)| *time > 0.0).count() == 1 {
                alone += most;
            }
            for &(lane, window, time) in members.iter().filter(|(.., time)| *time > mean) {
                self.scale(&mut change, &[lane], window, mean / time);
            }
        }
        if alone > excess {
            return Verdict { pattern: Pattern::SerialCode, fix: Fix::Spread, change, excess: alone };
        }
        Verdict { pattern: Pattern::UnevenThreads, fix: Fix::Spread, change, excess }
    }

    fn between_ranks(&self) -> Option<Verdict> {
        let (scope, group) = (self.scope, self.group);
        let ((&first, &first_cost), (&kind, _)) = (group.by_process.first()?, group.by_kind.first()?);
        // The ranks that a slow chain of messages leaves behind all wait once more at the end.
        let mut meetings = self.waits.iter().filter_map(|(wait, _)| wait.meeting());
        let meet_once = meetings.next().is_some_and(|first| meetings.all(|other| other == first));
        let kind = match group.by_kind.get_index(1) {
            Some((&next, &cost))
                if kind == WaitKind::Collective && meet_once && cost >= 0.2 * group.cost.all =>
            {
                next
            }
            _ => kind,
        };
        let is_sole = first_cost >= SOLE_SHARE * group.cost.all;
        let is_mpi = scope.waits.turns.iter().all(|turn| turn.library == Library::Mpi);
        let mut pattern = match kind {
            WaitKind::Collective if is_sole => Pattern::Straggler,
            WaitKind::Collective => Pattern::UnevenRanks,
            _ if is_sole && scope.master == Some(first) => Pattern::Master,
            WaitKind::LateReceiver => Pattern::LateReceiver,
            _ => Pattern::LateSender,
        };
        let is_peer = |process: &usize| {
            let is_idle = scope.is_master_idle && scope.master == Some(*process) && *process != first;
            scope.waits.processes[*process].is_rank && !is_idle
        };
        let runs = |process: &usize| self.time_on(&self.lanes[*process], Interval::ALL) > 0.0;
        let mut peers: Vec<usize> = (0..self.lanes.len()).filter(is_peer).filter(runs).collect();
        if peers == [first] && is_mpi {
            if pattern != Pattern::Master && is_io(&group.culprit) {
                pattern = Pattern::SerialIo;
            } else if pattern == Pattern::Straggler {
                pattern = Pattern::SerialRank;
            }
            let mut change = Change::default();
            self.scale(&mut change, &self.lanes[first], Interval::ALL, 1.0 / scope.waits.ranks() as f64);
            let excess = self.time_on(&self.lanes[first], Interval::ALL);
            return Some(Verdict { pattern, fix: Fix::Spread, change, excess });
        } else if peers == [first] {
            peers = (0..self.lanes.len()).filter(is_peer).collect();
        }

        if pattern == Pattern::UnevenRanks && self.take_turns_at_collectives() {
            let mut change = Change::default();
            for &process in &peers {
                self.scale(&mut change, &self.lanes[process], Interval::ALL, 1.0 / peers.len() as f64);
            }
            return Some(Verdict { pattern: Pattern::Turns, fix: Fix::Spread, change, excess: self.delay() });
        }
        let (levelled, removed) = self.levelled(pattern, &peers);
        if removed > UNEVEN_SHARE * self.delay() {
            return Some(levelled);
        } else if group.cost.of_master > 0.5 * group.cost.all && scope.is_master_idle || self.waits.is_empty()
        {
            return None;
        }
        if pattern == Pattern::LateReceiver {
            return Some(self.unblocked(pattern));
        } else if !self.take_turns() {
            return Some(self.shortened(pattern));
        }
        // A pipeline that fills once takes turns too.
        let all: f64 = peers.iter().map(|&process| self.time_on(&self.lanes[process], Interval::ALL)).sum();
        let recurs = self.delays.len() >= 3 * group.by_process.len() || self.delay() >= 0.5 * all;
        recurs.then(|| self.unblocked(Pattern::Turns))
    }

    /// Between two collectives of all ranks, a lone late rank is cut to the median of the others. Where many
    /// are late, the work cannot be theirs alone, and all are cut to the mean. Also returns the time removed.
    fn levelled(&self, pattern: Pattern, peers: &[usize]) -> (Verdict, f64) {
        let (scope, waits) = (self.scope, self.scope.waits);
        let (mut change, mut excess) = (Change::default(), 0.0);
        let (mut cut, mut spread) = (0.0, 0.0);
        let mut windows = vec![Interval { end: Interval::ALL.start, ..Interval::ALL }; waits.processes.len()];
        let ranks = waits.ranks();
        let of_all = waits.meetings.iter().filter(|meeting| meeting.blocks_all && !meeting.is_team);
        let mut phases: Vec<_> = of_all.map(|meeting| waits.arrivals(meeting)).collect();
        phases.retain(|arrivals| {
            arrivals.len() == ranks
                && arrivals.iter().all(|each| waits.process_of(each.at.thread).main == each.at.thread)
        });
        phases.order_by_key(|arrivals| arrivals[0].at);
        let mut times = Vec::with_capacity(peers.len());
        for arrivals in phases.into_iter().map(Some).chain([None]) {
            windows
                .iter_mut()
                .for_each(|window| *window = Interval { start: window.end, end: Interval::ALL.end });
            for arrival in arrivals.into_iter().flatten() {
                let window = &mut windows[scope.process(arrival.at.thread)];
                window.end = arrival.at.time.max(window.start);
            }
            times.clear();
            times.extend(
                peers.iter().map(|&process| (self.time_on(&self.lanes[process], windows[process]), process)),
            );
            times.order_by(|left, right| right.0.total_cmp(&left.0));
            let [(slowest, _), others @ ..] = &times[..] else { continue };
            let Some((middle, _)) = others.get(others.len() / 2) else { continue };
            let usual = middle.midpoint(others[(others.len() - 1) / 2].0);
            let mean = times.iter().map(|(time, _)| time).sum::<f64>() / times.len() as f64;
            let late = times.iter().take_while(|(time, _)| *time > usual + (slowest - usual) / 4.0).count();
            let are_few = late <= (times.len() / 8).max(1) || self.group.culprit.slowdown.is_some();
            let is_lone = usual <= mean && are_few;
            let level = if is_lone { usual } else { mean };
            excess += slowest - level;
            for &(time, process) in times.iter().take_while(|(time, _)| *time > level) {
                *(if is_lone { &mut cut } else { &mut spread }) += time - level;
                self.scale(&mut change, &self.lanes[process], windows[process], level / time);
            }
        }
        let fix = if cut >= spread { Fix::Level } else { Fix::Spread };
        (Verdict { pattern, fix, change, excess }, cut + spread)
    }

    /// For code whose sums are even: each time that it is late, it is cut by as much as it is.
    fn shortened(&self, pattern: Pattern) -> Verdict {
        let mut change = Change::default();
        for delay in &self.delays {
            let lanes = &self.lanes[self.scope.process(delay.late.thread)];
            let window = Interval { start: delay.since, end: delay.late.time };
            self.scale(&mut change, lanes, window, 1.0 - delay.length / self.time_on(lanes, window));
        }
        Verdict { pattern, fix: Fix::Level, change, excess: self.delay() }
    }

    /// Whether the ranks go from one collective straight to the next, while one of them after the other runs the code.
    fn take_turns_at_collectives(&self) -> bool {
        let late_ranks = self.group.by_process.len();
        let is_turn = |same: &[(&Wait, &Direct)]| {
            let is_idle = |(wait, direct): &(&Wait, &Direct)| {
                let stretch = wait.late().map_or(0, |late| late.time - direct.since) as f64;
                !direct.waiter_ran && direct.delay >= IDLE_SHARE * stretch
            };
            same.len() + 1 >= late_ranks && same.iter().all(is_idle)
        };
        let instants = self.waits.chunk_by(|left, right| left.0.late() == right.0.late());
        // The first turn of each round follows the ranks' other work.
        let turns = instants.zip(&self.delays).filter(|(same, _)| is_turn(same));
        turns.map(|(_, delay)| delay.length).sum::<f64>() > 0.4 * self.delay()
    }

    /// Whether a rank that waits while another runs the code goes on to run it itself.
    fn take_turns(&self) -> bool {
        let is_turn = |(wait, direct): &&(&Wait, &Direct)| {
            let Some(lane) = self.scope.lane(wait.call.thread) else { return false };
            let later =
                &self.scope.of_lane[lane][self.scope.stalls[direct.stall as usize].on_lane as usize + 1..];
            let next = later
                .iter()
                .take(16)
                .find(|next| next.kind.is_between_ranks() && (next.length() > 0 || next.meeting().is_some()));
            let start = wait.call.time.end;
            let end = next
                .map_or(Interval::ALL.end, |next| next.call.time.start)
                .min(start.saturating_add(4 * wait.length()));
            !direct.waiter_ran && self.time_on(&[lane], Interval { start, end }) >= direct.delay / 2.0
        };
        let messages = || self.waits.iter().filter(|(wait, _)| wait.meeting().is_none());
        let delay = |(_, direct): &(&Wait, &Direct)| direct.delay;
        let in_messages: f64 = messages().map(delay).sum();
        in_messages >= 0.25 * self.delay()
            && messages().filter(is_turn).map(delay).sum::<f64>() > TURN_SHARE * in_messages
    }
}

/// Whether the culprit's names say that it reads or writes. It decides only what the remedy suggests.
fn is_io(culprit: &Culprit) -> bool {
    culprit.names.iter().chain(&culprit.largest).any(|name| {
        let name = name.to_lowercase();
        let starts_word = |(at, _): (usize, &str)| {
            at == 0 || !name.as_bytes()[at - 1].is_ascii_alphabetic() || &name[..at] == "f"
        };
        IO_WORDS.iter().any(|word| name.match_indices(word).any(starts_word))
    })
}
