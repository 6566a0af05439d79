//! Switches and wake-ups made into the states of threads.

use std::collections::BTreeMap;

use whyslow_model::{Interval, Map, OrderBy, OrderedSet, ThreadState, ThreadStates, ThreadStretch};

const IDLE: u32 = 0;

#[derive(Clone, Copy)]
pub(super) enum Change {
    /// `leaves` is the state that `prev` enters, unless it has exited.
    Switch {
        cpu: u32,
        prev: u32,
        leaves: Option<ThreadState>,
        next: u32,
    },
    Wake(u32),
}

/// The state that a switch's `prev_state` names.
pub(super) fn state(letters: &str) -> Option<ThreadState> {
    match letters.bytes().next() {
        Some(b'R') => Some(ThreadState::Runnable),
        // An idle kernel worker is `D|N` in older kernels.
        Some(b'D') if !letters.contains('N') => Some(ThreadState::Blocked),
        Some(b'X' | b'x' | b'Z') => None,
        _ => Some(ThreadState::Sleeping),
    }
}

pub(super) fn states(mut changes: Vec<(i64, Change)>, name: impl Fn(u32) -> String) -> ThreadStates {
    changes.order_by_key(|&(time, _)| time);
    let (mut tids, mut stretches) = (OrderedSet::default(), Vec::new());
    let mut record = |tid: u32, state, start, end| {
        if tid != IDLE {
            let thread = tids.insert_full(tid).0 as u32;
            stretches.push(ThreadStretch { thread, state, time: Interval { start, end } });
        }
    };
    // Each CPU's thread, and the times of its first and latest switch.
    let mut cpus: BTreeMap<u32, (u32, Interval)> = BTreeMap::new();
    let mut since: Map<u32, (ThreadState, i64)> = Map::default();
    for (now, change) in changes {
        match change {
            Change::Wake(tid) => match since.get(&tid) {
                Some((ThreadState::Running(_) | ThreadState::Runnable, _)) => {}
                _ => {
                    if let Some((asleep, start)) = since.insert(tid, (ThreadState::Runnable, now)) {
                        record(tid, asleep, start, now);
                    }
                }
            },
            Change::Switch { cpu, prev, leaves, next } => {
                let (current, seen) = cpus.entry(cpu).or_insert((IDLE, Interval { start: now, end: now }));
                record(*current, ThreadState::Running(cpu), seen.end, now);
                (*current, seen.end) = (next, now);
                // With coarse times, a thread can seem to reach its next CPU before it leaves this one.
                if !matches!(since.get(&prev), Some(&(ThreadState::Running(other), at)) if other != cpu && at == now)
                {
                    since.remove(&prev);
                    since.extend(leaves.map(|state| (prev, (state, now))));
                }
                match since.insert(next, (ThreadState::Running(cpu), now)) {
                    Some((ThreadState::Running(_), _)) | None => {}
                    Some((waiting, start)) => record(next, waiting, start, now),
                }
            }
        }
    }
    ThreadStates {
        threads: tids.into_iter().map(|tid| (tid, name(tid))).collect(),
        stretches,
        cpus: cpus.into_iter().map(|(cpu, (_, seen))| (cpu, seen)).collect(),
    }
}
