//! Everything that is worked out about one run's tasks.

use whyslow_model::{Error, Interval, OrderBy, Result, Schedule, Task};

use super::faults::Faults;
use super::graph::Graph;
use super::idle::Causes;
use super::path::{TaskSegment, TaskSegmentKind, critical_path};
use super::what_if::{CoreCounts, Model, Outcome, Pools};

pub const HOW_TO_GET_A_GRAPH: &str =
    "name its topo.json too or the run's folder, or record each edge with task_flow";

/// The share of the span below which a limit is passed over, unless it is the largest.
const NOTABLE_SHARE: f64 = 0.02;

#[derive(Debug)]
pub struct Study {
    /// The number of real tasks.
    pub tasks: usize,
    /// From the first start to the last end.
    pub whole: Interval,
    /// Each core that counts, by position in the schedule.
    pub cores: Vec<(usize, Causes)>,
    pub total: Causes,
    pub pools: Pools,
    pub faults: Faults,
    /// Absent without a graph, or with a cycle in it.
    pub limits: Option<Limits>,
}

/// What the graph says.
#[derive(Debug)]
pub struct Limits {
    pub path: Vec<TaskSegment>,
    pub floor: i64,
    /// The model's span with today's cores.
    pub ideal: i64,
    /// The span with the recorded order and placement of tasks, and no delays.
    pub undelayed: i64,
    /// Tried only where the core count is a notable limit.
    pub more_cores: Option<MoreCores>,
    pub what_if: Vec<Outcome>,
}

/// Twice as many cores of the type that has the most work for each.
#[derive(Debug)]
pub struct MoreCores {
    pub kind: String,
    pub today: u64,
    /// The model's span with them.
    pub span: i64,
}

/// The four parts of the span: the floor, what too few cores add to it, and what the scheduler adds to that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    SchedulerDelay,
    TaskOrder,
    CoreCount,
    DependencyFloor,
}

impl Limits {
    /// The time of the path's segments of one kind.
    pub fn on_path(&self, kind: TaskSegmentKind) -> i64 {
        self.path.iter().filter(|segment| segment.kind == kind).map(|segment| segment.time.duration()).sum()
    }

    fn span(&self) -> i64 {
        self.path.iter().map(|segment| segment.time.duration()).sum()
    }

    /// That of [`Limit::TaskOrder`] is negative where delays hide a lack of cores.
    pub fn amount(&self, limit: Limit) -> i64 {
        match limit {
            Limit::SchedulerDelay => self.span() - self.on_path(TaskSegmentKind::Running),
            Limit::TaskOrder => self.on_path(TaskSegmentKind::Running) - self.ideal,
            Limit::CoreCount => self.ideal - self.floor,
            Limit::DependencyFloor => self.floor,
        }
    }

    pub fn is_largest(&self, limit: Limit) -> bool {
        // Of equals, `max_by_key` takes the last.
        let all = [Limit::DependencyFloor, Limit::CoreCount, Limit::TaskOrder, Limit::SchedulerDelay];
        all.into_iter().max_by_key(|&each| self.amount(each)) == Some(limit)
    }

    pub fn is_notable(&self, limit: Limit) -> bool {
        let amount = self.amount(limit);
        self.is_largest(limit) || amount > 0 && amount as f64 >= NOTABLE_SHARE * self.span() as f64
    }
}

impl Study {
    /// `None` without real tasks. If the list of `machines` is empty, it tries half and twice today's cores.
    pub(super) fn of(schedule: &Schedule, machines: Option<&[CoreCounts]>) -> Result<Option<Self>> {
        let mut tasks: Vec<&Task> = schedule.real_tasks().collect();
        // Tasks that are near in time are then near in memory, which the passes over the graph gain from.
        tasks.order_by_cached_key(|task| task.interval());
        let Some(whole) = tasks.iter().map(|task| task.interval()).reduce(Interval::hull) else {
            return Ok(None);
        };
        let mut by_core = vec![Vec::new(); schedule.cores.len()];
        (0..).zip(&tasks).for_each(|(at, task)| by_core[task.core as usize].push(at));

        let (graph, cycle) = match schedule.edges.as_ref().map(|edges| Graph::new(schedule, &tasks, edges)) {
            Some(Err(cycle)) => (None, cycle),
            graph => (graph.and_then(Result::ok), Vec::new()),
        };
        let latest = graph.as_ref().map(|graph| graph.latest_predecessors(&tasks));
        let mut faults = Faults::find(&tasks, &by_core, latest.as_deref().unwrap_or_default());
        (faults.cycle, faults.unrecorded) = (cycle, graph.as_ref().map_or(0, |graph| graph.unrecorded));

        let (mut cores, mut pools, mut pool_of) = (Vec::new(), Pools::default(), vec![0; by_core.len()]);
        for (position, (core, list)) in
            schedule.cores.iter().zip(&by_core).enumerate().filter(|(_, (core, _))| !core.is_hub())
        {
            cores.push((position, Causes::of(list, &tasks, latest.as_deref(), whole)));
            let entry = pools.entry(core.kind.clone());
            pool_of[position] = entry.index();
            let pool = entry.or_default();
            pool.cores += 1;
            pool.tasks += list.len();
            pool.work += list.iter().map(|&at| i128::from(tasks[at as usize].duration())).sum::<i128>();
        }
        let total = cores.iter().fold(Causes::default(), |total, (_, causes)| total.plus(causes));

        let mut limits = None;
        if let Some((graph, latest)) = graph.zip(latest) {
            let weights = graph.weights(&tasks);
            let model =
                Model { graph: &graph, tasks: &tasks, weights: &weights, pools: &pools, pool_of: &pool_of };
            let today = model.run(pools.values().map(|pool| pool.cores).collect());
            let mut found = Limits {
                path: critical_path(&tasks, &by_core, &latest, whole),
                floor: weights.iter().copied().max().unwrap_or(0),
                ideal: today.span,
                undelayed: 0,
                more_cores: None,
                what_if: machines
                    .map(|machines| what_if(&model, &today, machines))
                    .transpose()?
                    .unwrap_or_default(),
            };
            let undelayed = graph.span_without_delays(&tasks, &by_core);
            found.undelayed = undelayed.unwrap_or_else(|| found.on_path(TaskSegmentKind::Running));
            if found.is_notable(Limit::CoreCount) {
                found.more_cores = more_cores(&model, today.counts);
            }
            limits = Some(found);
        } else if machines.is_some_and(|machines| !machines.is_empty()) && faults.cycle.is_empty() {
            return Err(Error::missing_data(format!("--cores needs the task graph; {HOW_TO_GET_A_GRAPH}")));
        }
        Ok(Some(Self { tasks: tasks.len(), whole, cores, total, pools, faults, limits }))
    }

    pub fn span(&self) -> f64 {
        self.whole.duration() as f64
    }

    /// `counts`, one per type, as `--cores` takes them.
    pub fn machine(&self, counts: impl IntoIterator<Item = u64>) -> String {
        let parts: Vec<_> =
            self.pools.keys().zip(counts).map(|(kind, count)| format!("{kind}={count}")).collect();
        parts.join(",")
    }
}

fn what_if(model: &Model, today: &Outcome, machines: &[CoreCounts]) -> Result<Vec<Outcome>> {
    let mut counts =
        machines.iter().map(|machine| machine.resolve(model.pools)).collect::<Result<Vec<_>>>()?;
    if counts.is_empty() {
        let scaled = |scale: fn(u64) -> u64| today.counts.iter().copied().map(scale).collect::<Vec<_>>();
        counts = vec![scaled(|cores| cores.div_ceil(2)), today.counts.clone(), scaled(|cores| cores * 2)];
        counts.dedup();
    }
    let outcome = |counts| if counts == today.counts { today.clone() } else { model.run(counts) };
    Ok(counts.into_iter().map(outcome).collect())
}

fn more_cores(model: &Model, mut counts: Vec<u64>) -> Option<MoreCores> {
    let pools = model.pools.iter().enumerate();
    let (position, (kind, pool)) = pools.max_by_key(|(_, (_, pool))| pool.work / i128::from(pool.cores))?;
    counts[position] *= 2;
    Some(MoreCores { kind: kind.clone(), today: pool.cores, span: model.run(counts).span })
}
