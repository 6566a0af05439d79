//! The causes of a run's waiting.

use std::sync::Arc;

use whyslow_model::{Interval, Map, OrderBy, OrderEntries, OrderedMap, PathId, Result};

use super::causes::{Among, Culprit, Group, groups};
use super::charges::Charges;
use super::fixes::Case;
use super::pattern::{Fix, Pattern};
use super::scope::Scope;
use crate::blame::ranks::Rank;
use crate::engine::{Fact, Facts, File, Need, Part, need};
use crate::graph::{Code, Graph, Replayed};
use crate::waits::{Point, Thread, WaitKind, Waits};

/// The share of one rank's time below which code is not examined.
const LEAST_SHARE: f64 = 0.02;
/// Each cause takes a replay.
const MOST_CAUSES: usize = 5;

/// Times are sums over the threads that wait, within the graph's stretch.
#[derive(Debug)]
pub struct Delays {
    /// The length of that stretch.
    pub length: f64,
    /// The typical steps in it, or 0 if it is not made of those.
    pub steps: usize,
    /// All waiting. It is the sum of the next three.
    pub waiting: f64,
    /// What is charged to code, also where that is nobody's fault, and what idle threads share with their rank.
    pub charged: f64,
    /// What is only due to ranks starting at different times.
    pub start_up: f64,
    /// What waits for something that is not recorded.
    pub unexplained: f64,
    /// The part of `waiting` that is between ranks, and the same for OpenMP's and other threads.
    pub between_ranks: f64,
    pub between_threads: f64,
    /// The part of `charged` that is due to an idle master or the filling of a pipeline.
    pub by_design: f64,
    /// Whether one rank mostly waits to hear from the others, as the master of a task farm does.
    pub has_idle_master: bool,
    /// The number of threads that wait for others of their process, or are waited for.
    pub team_threads: usize,
    /// Whether most of the waiting in MPI calls is matched, so that sums over the whole run have nothing to add.
    pub explains_ranks: bool,
    /// Costliest first.
    pub causes: Vec<Cause>,
    /// Costliest first.
    pub stragglers: Vec<Straggler>,
}

#[derive(Debug)]
pub struct Cause {
    pub pattern: Pattern,
    pub culprit: Culprit,
    /// Where the code makes others wait, with the cost of that. Costliest first.
    pub ranks: Vec<(Rank, f64)>,
    /// All the waiting that follows from it.
    pub waiting: f64,
    /// The part of that which is in threads that wait for the code itself.
    pub direct: f64,
    /// The call in which they wait most.
    pub call: Arc<str>,
    /// How often it is late.
    pub times: usize,
    /// How much longer the late thread runs it than it would after the fix.
    pub excess: f64,
    pub fix: Fix,
    /// `None` if the graph lacks dependencies.
    pub gain: Option<Replayed>,
    /// The stretch before its longest delay, on the late thread.
    pub worst: Option<Moment>,
}

#[derive(Clone, Debug)]
pub struct Moment {
    pub file: String,
    /// The start of that file's first span.
    pub first: i64,
    pub location: String,
    pub time: Interval,
}

/// One rank, and the waits for it in one MPI call, whatever made it late.
#[derive(Debug)]
pub struct Straggler {
    pub rank: Rank,
    pub kind: WaitKind,
    pub call: Arc<str>,
    /// How often it was late.
    pub times: usize,
    pub waited: f64,
    /// The call path that it ran for longer than those that waited. Empty if it was only waiting itself.
    pub running: Vec<Code>,
}

impl Fact for Delays {
    type Part = ();

    const NEEDS: &'static [Need] = &[need::<Graph>()];

    fn gather(file: &File<'_>) -> Result<Option<()>> {
        Ok((!file.run.timeline.tracks.is_empty()).then_some(()))
    }

    fn merge(_: Vec<Part<()>>, run: &Facts) -> Result<Option<Self>> {
        let known = run.get::<Waits>().zip(run.get::<Graph>());
        let known = known.filter(|(waits, graph)| waits.all().next().is_some() && !graph.files.is_empty());
        Ok(known.map(|(waits, graph)| Self::new(&Scope::new(waits, graph))))
    }
}

impl Delays {
    fn new(scope: &Scope<'_>) -> Self {
        let (graph, charges) = (scope.graph, Charges::new(scope));
        // A rank's steps may be in several files.
        let mut ranks: Map<Option<u32>, (f64, usize)> = Map::default();
        for file in &graph.files {
            let (length, steps) = ranks.entry(file.id.rank).or_default();
            (*length, *steps) = (*length + graph.length(file), *steps + file.steps);
        }
        let (length, steps) =
            ranks.into_values().max_by(|left, right| left.0.total_cmp(&right.0)).unwrap_or_default();
        let is_in_team = |thread: &&Thread| thread.has(&[WaitKind::Barrier, WaitKind::Fork, WaitKind::Lock]);
        let mut delays = Self {
            length,
            steps,
            waiting: charges.between_ranks + charges.between_threads,
            charged: charges.costs.values().map(|cost| cost.all).sum::<f64>() + charges.with_their_rank,
            start_up: charges.start_up,
            unexplained: charges.unexplained,
            between_ranks: charges.between_ranks,
            between_threads: charges.between_threads,
            by_design: 0.0,
            has_idle_master: scope.is_master_idle,
            team_threads: scope.waits.threads.iter().filter(is_in_team).count(),
            explains_ranks: charges.unexplained <= charges.between_ranks / 2.0
                && scope.waits.all().any(|wait| wait.late().is_some() && scope.waits.is_mpi(&wait.call)),
            causes: Vec::new(),
            stragglers: stragglers(scope, &charges),
        };
        for group in groups(scope, &charges, LEAST_SHARE * length, MOST_CAUSES) {
            // Idle workers are no reason to run a collective in parallel.
            if group.among == Among::Fork && group.culprit.is_transfer {
                continue;
            }
            match cause(scope, &group, &charges) {
                Some(cause) => {
                    if scope.is_master_idle && cause.gain.is_some_and(|gain| gain.share() < LEAST_SHARE) {
                        delays.by_design += group.cost.of_master;
                    }
                    delays.causes.push(cause);
                }
                None => delays.by_design += group.cost.all,
            }
        }
        delays.causes.order_by(|left, right| right.waiting.total_cmp(&left.waiting));
        delays
    }
}

fn cause(scope: &Scope<'_>, group: &Group, charges: &Charges) -> Option<Cause> {
    let (waits, case) = (scope.waits, Case::new(scope, group, &charges.direct));
    let verdict = case.verdict()?;
    let mut calls: OrderedMap<u32, f64> = OrderedMap::default();
    for same in case.waits.chunk_by(|left, right| left.0.call.name == right.0.call.name) {
        *calls.entry(same[0].0.call.name).or_default() +=
            same.iter().map(|(_, direct)| direct.delay).sum::<f64>();
    }
    let call = calls.iter().max_by(|left, right| left.1.total_cmp(right.1));
    let worst = case.delays.iter().max_by(|left, right| left.length.total_cmp(&right.length));
    let worst = worst.and_then(|delay| {
        let file = waits.file_of(delay.late.thread);
        Some(Moment {
            file: file.id.path.clone(),
            first: file.first,
            location: scope.graph.lanes[scope.lane(delay.late.thread)?].location.clone(),
            time: Interval { start: delay.since.max(file.first).min(delay.late.time), end: delay.late.time },
        })
    });
    Some(Cause {
        pattern: verdict.pattern,
        culprit: group.culprit.clone(),
        ranks: group
            .by_process
            .iter()
            .map(|(&process, &cost)| (waits.processes[process].rank.clone(), cost))
            .collect(),
        waiting: group.cost.all,
        direct: calls.values().sum::<f64>().min(group.cost.all),
        call: call.map_or_else(|| "".into(), |(&name, _)| waits.name_at(name).clone()),
        times: case.delays.len(),
        excess: verdict.excess,
        fix: verdict.fix,
        gain: scope.graph.replay(&verdict.change),
        worst,
    })
}

fn stragglers(scope: &Scope<'_>, charges: &Charges) -> Vec<Straggler> {
    #[derive(Default)]
    struct Sums {
        waited: f64,
        instants: Vec<Point>,
        places: OrderedMap<PathId, f64>,
    }
    let waits = scope.waits;
    let mut places: Vec<Option<PathId>> = vec![None; scope.stalls.len()];
    for direct in &charges.direct {
        let stall = &scope.stalls[direct.stall as usize];
        if 2.0 * direct.delay >= (stall.time.duration() - scope.start_up(stall)) as f64 {
            places[direct.stall as usize] = Some(direct.place);
        }
    }
    let mut places = scope.stalls.iter().zip(places).peekable();
    let mut sums: OrderedMap<(usize, WaitKind, u32), Sums> = OrderedMap::default();
    for wait in waits.all().filter(|wait| wait.length() > 0) {
        // A wait outside the graph is no stall.
        let place = places.next_if(|(stall, _)| std::ptr::eq(stall.wait, wait)).and_then(|(_, place)| place);
        let waited = waits.selected(wait) as f64;
        if let Some(late) = wait.late().filter(|_| waited > 0.0 && waits.is_mpi(&wait.call)) {
            let sums = sums.entry((scope.process(late.thread), wait.kind, wait.call.name)).or_default();
            sums.waited += waited;
            sums.instants.push(late);
            place.into_iter().for_each(|place| *sums.places.entry(place).or_default() += waited);
        }
    }
    sums.order_by(|left_key, left, right_key, right| {
        right.waited.total_cmp(&left.waited).then(left_key.cmp(right_key))
    });
    let straggler = |((process, kind, name), mut sums): ((usize, WaitKind, u32), Sums)| {
        // They come in an ordered run for each waiter, which this sort merges.
        sums.instants.order();
        sums.instants.dedup();
        let place = sums.places.iter().max_by(|left, right| left.1.total_cmp(right.1));
        Straggler {
            rank: waits.processes[process].rank.clone(),
            kind,
            call: waits.name_at(name).clone(),
            times: sums.instants.len(),
            waited: sums.waited,
            running: place
                .map_or(Vec::new(), |(&place, _)| scope.places.codes(place).into_iter().cloned().collect()),
        }
    };
    sums.into_iter().map(straggler).collect()
}
