//! Charges each wait, once, to the code that caused it.
//!
//! The waiter and the late thread are compared over the same stretch of time, from when they last synchronised
//! until the wait ends. The wait is divided among whatever the late thread did for longer. Where that is
//! waiting of its own, the cost is passed on to that earlier wait. So waits are taken from the last to the first.

use whyslow_model::{Interval, OrderBy, OrderedMap, PathId, partition_near};

use super::scope::{Scope, Stall};
use super::tally::Tally;
use crate::waits::{Arrival, Point, Wait, WaitKind};

/// How many of a thread's earlier waits are searched for its last synchronisation with another.
const MOST_SEARCHED: usize = 128;

/// All waiting is in exactly one of `costs`, `with_their_rank`, `start_up` and `unexplained`.
#[derive(Default)]
pub(super) struct Charges {
    pub between_ranks: f64,
    pub between_threads: f64,
    pub costs: OrderedMap<Charged, Cost>,
    /// The time that threads are idle while their rank waits for another. A rank counts once, whatever its threads.
    pub with_their_rank: f64,
    pub start_up: f64,
    pub unexplained: f64,
    /// The waits that are charged to code at least in part, from the last to the first.
    pub direct: Vec<Direct>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Charged {
    /// That of the wait which the code caused directly.
    pub kind: WaitKind,
    pub place: PathId,
    pub process: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    /// With all the waiting that followed from it.
    pub all: f64,
    /// The part that is the master's own.
    pub of_master: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Direct {
    /// Its position in [`Scope::stalls`].
    pub stall: u32,
    /// The code with the largest part of it.
    pub place: PathId,
    /// When the comparison starts, by the late thread's clock.
    pub since: i64,
    /// How much of the wait is due to code, and not to earlier waits.
    pub delay: f64,
    /// Whether the waiter ran the same code in that time.
    pub waiter_ran: bool,
}

/// What is to be charged for one stall.
#[derive(Clone, Copy, Default)]
struct Due {
    /// How much of it counts.
    weight: f64,
    /// The cost that later waits have passed to it alone.
    passed: f64,
    /// How the cost passed to each unit of waiting changes, from the stall after it on its lane.
    rate_step: f64,
}

struct Charger<'a> {
    scope: &'a Scope<'a>,
    /// By stall.
    dues: Vec<Due>,
    /// By lane: the cost passed to each unit of waiting, and the end of the stalls that are still to be charged.
    rates: Vec<f64>,
    pending: Vec<usize>,
    /// By lane: the wait at which it was last searched.
    searched: Vec<usize>,
    late: Tally<'a>,
    own: Tally<'a>,
    charges: Charges,
}

impl Charges {
    pub fn new(scope: &Scope<'_>) -> Self {
        let (count, lanes) = (scope.stalls.len(), scope.ranges.len());
        let mut charger = Charger {
            scope,
            dues: dues(scope),
            rates: vec![0.0; lanes],
            pending: scope.ranges.iter().map(|range| range.end).collect(),
            searched: vec![0; lanes],
            late: Tally::new(scope),
            own: Tally::new(scope),
            charges: Self { direct: Vec::with_capacity(count), ..Self::default() },
        };
        scope.order.iter().rev().for_each(|&stall| charger.take(stall as usize));
        charger.charges
    }
}

/// A stall counts as far as it lies in the stretch. A rank that waits on several threads at once counts once.
fn dues(scope: &Scope<'_>) -> Vec<Due> {
    let (mut dues, mut own) = (vec![Due::default(); scope.stalls.len()], Vec::new());
    for lanes in scope.lanes_by_process() {
        for lane in lanes {
            let within = |stall: usize| {
                Some((stall, scope.stalls[stall].time.within(scope.graph.lanes[lane].active)?))
            };
            own.extend(scope.ranges[lane].clone().filter_map(within));
        }
        own.order_by_key(|(_, time)| time.start);
        let mut reach = i64::MIN;
        for (stall, Interval { mut start, end }) in own.drain(..) {
            if scope.stalls[stall].wait.kind.is_between_ranks() {
                start = start.max(reach);
                reach = reach.max(end);
            }
            dues[stall].weight = (end - start).max(0) as f64;
        }
    }
    dues
}

impl Charger<'_> {
    /// `position` is that of the last stall of its lane that is still to be charged.
    fn take(&mut self, position: usize) {
        let wait = self.scope.stalls[position].wait;
        let Some(lane) = self.scope.lane(wait.call.thread) else { return };
        self.pending[lane] = position;
        let Due { weight, passed, rate_step } = self.dues[position];
        self.rates[lane] += rate_step;
        let passed = passed + self.rates[lane].max(0.0) * wait.length() as f64;
        match wait.kind.is_between_ranks() {
            true => self.charges.between_ranks += weight,
            false => self.charges.between_threads += weight,
        }
        if weight + passed > 0.0 {
            self.charge(position, lane, weight + passed);
        }
    }

    fn charge(&mut self, position: usize, lane: usize, mut cost: f64) {
        let (scope, stall) = (self.scope, &self.scope.stalls[position]);
        let (wait, start_up) = (stall.wait, scope.start_up(stall));
        let Some((late, late_lane)) = wait.late().and_then(|late| Some((late, scope.lane(late.thread)?)))
        else {
            self.charges.unexplained += cost;
            return;
        };
        let own_share = self.dues[position].weight / cost;
        let at_start = cost * start_up as f64 / wait.length() as f64;
        self.charges.start_up += at_start;
        cost -= at_start;
        if start_up == wait.length() {
            return;
        }

        let window = Interval { start: self.since(stall, lane, late, late_lane), end: late.time };
        self.late.count(late_lane, window);
        self.late.keep_stalls(&self.pending);
        let start = match wait.kind {
            // What the waiter did before has no bearing on these.
            WaitKind::Lock | WaitKind::Fork => stall.time.start,
            _ => stall.time.end.saturating_sub(window.duration()),
        };
        self.own.count(lane, Interval { start, end: stall.time.start });
        let (late_side, own_side) = (&self.late, &self.own);
        let excess = |place: PathId| (late_side.time(place) - own_side.time(place)).max(0.0);
        let in_code: f64 = late_side.places.iter().map(|&place| excess(place)).sum();
        let late_waiting = late_side.waiting();
        let in_waits = (late_waiting - own_side.waiting()).max(0.0);
        if in_code + in_waits <= 0.0 {
            self.charges.unexplained += cost;
            return;
        }
        let per_excess = cost / (in_code + in_waits);

        let process = scope.process(late.thread);
        let master_share =
            if scope.master == Some(scope.process(wait.call.thread)) { own_share } else { 0.0 };
        let mut largest = (PathId::ROOT, 0.0);
        for (place, excess) in late_side.places.iter().map(|&place| (place, excess(place))) {
            if excess > 0.0 {
                let sum = self.charges.costs.entry(Charged { kind: wait.kind, place, process }).or_default();
                sum.all += per_excess * excess;
                sum.of_master += master_share * per_excess * excess;
                largest = if excess >= largest.1 { (place, excess) } else { largest };
            }
        }
        if in_code > 0.0 {
            self.charges.direct.push(Direct {
                stall: position as u32,
                place: largest.0,
                since: window.start,
                delay: (wait.length() - start_up) as f64 * in_code / (in_code + in_waits),
                waiter_ran: own_side.time(largest.0) > late_side.time(largest.0) / 4.0,
            });
        }
        if in_waits > 0.0 {
            self.pass_on(wait.kind, per_excess * in_waits / late_waiting);
        }
    }

    /// Passes `rate` for each unit of waiting from a wait of `kind` to the late side's stalls.
    fn pass_on(&mut self, kind: WaitKind, rate: f64) {
        for (_, stalls, start) in &self.late.stalls {
            // The first may have begun before the stretch.
            let cost = |stall: usize| rate * self.scope.waiting(&(stall..stall + 1), *start);
            if kind.is_between_ranks() {
                self.dues[stalls.start].passed += cost(stalls.start);
                self.dues[stalls.end - 1].rate_step += rate;
                self.dues[stalls.start].rate_step -= rate;
                continue;
            }
            for stall in stalls.clone() {
                match self.scope.stalls[stall].wait.kind.is_between_ranks() {
                    true => self.charges.with_their_rank += cost(stall),
                    false => self.dues[stall].passed += cost(stall),
                }
            }
        }
    }

    /// When the waiter and the late thread last synchronised before the wait began, by the latter's clock.
    fn since(&mut self, stall: &Stall<'_>, lane: usize, late: Point, late_lane: usize) -> i64 {
        let (scope, wait) = (self.scope, stall.wait);
        let length = wait.length() - scope.start_up(stall);
        let began = late.time.saturating_sub(length);
        let mut before = |lane: usize, time: i64| {
            let (own, end) = (scope.of_lane[lane], &mut self.searched[lane]);
            *end = partition_near(own, *end, |wait| wait.call.time.end <= time);
            &own[..*end]
        };
        match wait.kind {
            WaitKind::Fork => return began,
            // The holder is charged for what it did with the lock, and not for how it came to get it.
            WaitKind::Lock => {
                let last = before(late_lane, late.time).last().map(|acquired| acquired.call.time.end);
                return last.filter(|&acquired| acquired < late.time).unwrap_or(began);
            }
            _ => {}
        }
        let latest = began.saturating_add(length / 8);
        let (process, late_process) = (scope.process(wait.call.thread), scope.process(late.thread));
        let file = scope.graph.file_of(late_lane);
        let mut since = scope.waits.processes[late_process].start;
        if file.steps > 0 {
            since = since.max(began.saturating_sub((scope.graph.length(file) / file.steps as f64) as i64));
        }
        let meeting = |wait: &Wait| wait.meeting().map(|meeting| &scope.waits.meetings[meeting as usize]);
        if !scope.graph.lanes[late_lane].is_stream && scope.waits.processes[late_process].main == late.thread
        {
            for earlier in scope.of_lane[lane][..stall.on_lane as usize].iter().rev().take(MOST_SEARCHED) {
                let is_it = |point: &Point| point.thread == late.thread && point.time <= latest;
                if let Some(awaited) = earlier.late().filter(|point| earlier.length() > 0 && is_it(point)) {
                    since = since.max(awaited.time);
                    break;
                } else if meeting(earlier).is_some_and(|meeting| scope.is_of_all(meeting)) {
                    break;
                }
            }
        }

        let is_shared = |earlier: &Wait| match meeting(earlier) {
            Some(meeting) if meeting.is_team => process == late_process,
            Some(meeting) if meeting.blocks_all => {
                let is_of = |arrival: &Arrival| scope.process(arrival.at.thread);
                scope.is_of_all(meeting)
                    || scope.waits.arrivals(meeting).binary_search_by_key(&process, is_of).is_ok()
            }
            _ if earlier.kind == WaitKind::Fork => process == late_process,
            _ if earlier.kind == WaitKind::Lock => false,
            _ => earlier.length() > 0 && earlier.late().is_some_and(|late| late.thread == wait.call.thread),
        };
        let mut searched = 0;
        for (lane, stretch) in scope.trail(late_lane, late.time).take(self.late.allowance) {
            let oldest = stretch.start.max(since);
            let earlier = before(lane, stretch.end.min(latest)).iter().rev();
            for earlier in earlier.take_while(|earlier| earlier.call.time.end >= oldest) {
                searched += 1;
                if is_shared(earlier) || searched == MOST_SEARCHED {
                    return earlier.call.time.end.min(began);
                }
            }
            if stretch.start <= since {
                break;
            }
        }
        since.min(began)
    }
}
