//! Running, runnable and sleeping time of a kernel's threads.

use std::cmp::Reverse;

use whyslow_model::{Interval, Map, OrderBy, ThreadState, ThreadStates};

#[derive(Debug, Default)]
pub struct Threads {
    /// The one that ran most comes first.
    pub threads: Vec<ThreadTimes>,
    pub cpus: Vec<CpuUse>,
    /// From the first switch on any CPU to the last.
    pub span: f64,
}

#[derive(Clone, Debug, Default)]
pub struct ThreadTimes {
    pub tid: u32,
    pub name: String,
    pub running: i64,
    pub runnable: i64,
    pub sleeping: i64,
    /// A part of `sleeping`.
    pub blocked: i64,
    pub slices: usize,
    pub longest_runnable: Option<Interval>,
}

#[derive(Debug)]
pub struct CpuUse {
    pub number: u32,
    pub busy: i64,
}

impl Threads {
    pub(super) fn of(states: &ThreadStates) -> Self {
        let mut times = vec![None::<ThreadTimes>; states.threads.len()];
        let mut busy: Map<u32, i64> = Map::default();
        for stretch in &states.stretches {
            let (tid, name) = &states.threads[stretch.thread as usize];
            let own = times[stretch.thread as usize].get_or_insert_with(|| ThreadTimes {
                tid: *tid,
                name: name.clone(),
                ..ThreadTimes::default()
            });
            let length = stretch.time.duration();
            match stretch.state {
                ThreadState::Running(cpu) => {
                    own.running = own.running.saturating_add(length);
                    own.slices += 1;
                    *busy.entry(cpu).or_default() += length;
                }
                ThreadState::Runnable => {
                    own.runnable += length;
                    if own.longest_runnable.is_none_or(|longest| longest.duration() < length) {
                        own.longest_runnable = Some(stretch.time);
                    }
                }
                ThreadState::Sleeping => own.sleeping += length,
                ThreadState::Blocked => {
                    own.sleeping += length;
                    own.blocked += length;
                }
            }
        }
        let mut threads: Vec<_> = times.into_iter().flatten().collect();
        threads.order_by_key(|thread| (Reverse(thread.running), thread.tid));
        let cpu =
            |&(number, _): &(u32, Interval)| CpuUse { number, busy: busy.get(&number).copied().unwrap_or(0) };
        let seen = states.cpus.iter().map(|&(_, seen)| seen).reduce(Interval::hull);
        Self {
            threads,
            cpus: states.cpus.iter().map(cpu).collect(),
            span: seen.map_or(0.0, |seen| seen.duration() as f64),
        }
    }
}
