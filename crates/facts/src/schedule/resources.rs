//! Pipes, queues and caches.

use std::cmp::Reverse;

use whyslow_model::{CacheUse, Interval, OrderBy, OrderedMap, QueueDepth};

use super::files::Recorded;

/// Each list starts with what is busiest, is deepest or misses most.
#[derive(Debug, Default)]
pub struct Resources {
    pub pipes: Vec<Pipe>,
    pub core_pipes: Vec<CorePipe>,
    /// From the first operation or task to the last.
    pub span: f64,
    pub queues: Vec<QueueDepth>,
    pub caches: Vec<CacheUse>,
}

/// The pipes of one name, over the cores that use them.
#[derive(Debug, Default)]
pub struct Pipe {
    pub name: String,
    pub cores: usize,
    pub operations: usize,
    pub busy: f64,
}

#[derive(Debug)]
pub struct CorePipe {
    pub name: String,
    pub core: String,
    pub operations: usize,
    pub busy: i64,
}

/// The mean depth, or the peak in a recording that has no length.
pub fn depth_of(queue: &QueueDepth) -> f64 {
    queue.mean.unwrap_or(queue.peak)
}

impl Resources {
    pub(super) fn of(recorded: &Recorded, tasks: Option<Interval>) -> Self {
        let extents = recorded.pipes.values().filter_map(|pipe| pipe.extent);
        let span = extents.chain(tasks).reduce(Interval::hull).map_or(0.0, |whole| whole.duration() as f64);
        let mut used: Vec<_> = recorded.pipes.iter().collect();
        used.order_by_key(|(key, pipe)| (Reverse(pipe.busy), *key));
        let mut core_pipes = Vec::new();
        let mut by_name: OrderedMap<&str, Pipe> = OrderedMap::default();
        for ((core, name), pipe) in used {
            let (operations, busy) = (pipe.operations, pipe.busy);
            core_pipes.push(CorePipe { name: name.clone(), core: core.clone(), operations, busy });
            let sum = by_name.entry(name).or_insert_with(|| Pipe { name: name.clone(), ..Pipe::default() });
            sum.cores += 1;
            sum.operations += operations;
            sum.busy += busy as f64;
        }
        let mut pipes: Vec<_> = by_name.into_values().collect();
        pipes.order_by(|left, right| right.busy.total_cmp(&left.busy));

        let mut queues = recorded.schedule.queues.clone();
        queues.order_by(|left, right| depth_of(right).total_cmp(&depth_of(left)));
        let mut caches = recorded.schedule.caches.clone();
        caches.order_by_key(|cache| Reverse(cache.misses));
        Self { pipes, core_pipes, span, queues, caches }
    }
}
