//! Everything that is worked out about one run's tasks.

use whyslow_model::{Error, Interval, Result, Schedule, Task};

use super::faults::Faults;
use super::graph::Graph;
use super::idle::Causes;
use super::path::{Segment, critical_path};
use super::what_if::{CoreCounts, Model, Outcome, Pools};

pub(super) struct Study<'a> {
    pub schedule: &'a Schedule,
    /// The real ones.
    pub tasks: Vec<&'a Task>,
    /// From the first start to the last end.
    pub whole: Interval,
    /// Each core that counts, by position in the schedule.
    pub cores: Vec<(usize, Causes)>,
    pub total: Causes,
    pub pools: Pools<'a>,
    pub faults: Faults,
    /// Absent without a graph, or with a cycle in it.
    pub limits: Option<Limits>,
}

/// What the graph says.
pub(super) struct Limits {
    pub path: Vec<Segment>,
    pub floor: i64,
    /// The model's span with today's cores.
    pub ideal: i64,
    pub what_if: Vec<Outcome>,
}

impl<'a> Study<'a> {
    /// `None` without real tasks. With `explore` and no `machines`, it tries half and twice today's cores.
    pub fn of(schedule: &'a Schedule, machines: &[CoreCounts], explore: bool) -> Result<Option<Self>> {
        let mut tasks: Vec<&Task> = schedule.real_tasks().collect();
        // Tasks that are near in time are then near in memory, which the passes over the graph gain from.
        tasks.sort_by_cached_key(|task| task.interval());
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
        let mut faults = Faults::find(schedule, &tasks, &by_core, latest.as_deref().unwrap_or_default());
        (faults.cycle, faults.unrecorded) = (cycle, graph.as_ref().map_or(0, |graph| graph.unrecorded));

        let (mut cores, mut pools, mut pool_of) = (Vec::new(), Pools::default(), vec![0; by_core.len()]);
        for (position, (core, list)) in
            schedule.cores.iter().zip(&by_core).enumerate().filter(|(_, (core, _))| !core.is_hub())
        {
            cores.push((position, Causes::of(list, &tasks, latest.as_deref(), whole)));
            let entry = pools.entry(&core.kind);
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
            let scaled =
                |scale: fn(u64) -> u64| pools.values().map(|pool| scale(pool.cores)).collect::<Vec<_>>();
            let today = model.run(scaled(|cores| cores));
            let mut counts =
                machines.iter().map(|machine| machine.resolve(&pools)).collect::<Result<Vec<_>>>()?;
            if counts.is_empty() && explore {
                counts =
                    vec![scaled(|cores| cores.div_ceil(2)), today.counts.clone(), scaled(|cores| cores * 2)];
                counts.dedup();
            }
            let outcome = |counts| if counts == today.counts { today.clone() } else { model.run(counts) };
            limits = Some(Limits {
                path: critical_path(&tasks, &by_core, &latest, whole),
                floor: weights.iter().copied().max().unwrap_or(0),
                ideal: today.span,
                what_if: counts.into_iter().map(outcome).collect(),
            });
        } else if !machines.is_empty() && faults.cycle.is_empty() {
            return Err(Error::missing_data(format!("--cores needs the task graph; {HOW_TO_GET_A_GRAPH}")));
        }
        Ok(Some(Self { schedule, tasks, whole, cores, total, pools, faults, limits }))
    }

    pub fn span(&self) -> f64 {
        self.whole.duration() as f64
    }

    pub fn core_name(&self, task: &Task) -> &'a str {
        &self.schedule.cores[task.core as usize].name
    }

    /// `counts`, one per type, as `--cores` takes them.
    pub fn machine(&self, counts: impl IntoIterator<Item = u64>) -> String {
        let parts: Vec<_> =
            self.pools.keys().zip(counts).map(|(kind, count)| format!("{kind}={count}")).collect();
        parts.join(",")
    }
}

pub(super) const HOW_TO_GET_A_GRAPH: &str =
    "name its topo.json too or the run's folder, or record each edge with task_flow";
