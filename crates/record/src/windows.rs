//! Counter events made into series, and into a summary per queue and cache.

use whyslow_model::trace::{Gauge, Process, Trace};
use whyslow_model::{CacheUse, Diagnostic, Interval, OrderedMap, QueueDepth};

use crate::Recorder;
use crate::counts::{Counted, READY_PID, SUMS_PID};

const READY: &str = "DeviceReadyQ";
const SUMS: &str = "All machines";

/// (time, whether it is a push or a hit).
type Event = (i64, bool);
type Samples = Vec<(i64, f64)>;

/// Adds the counters of `recorder`, whose events lie in `whole`, to `trace`.
pub(crate) fn add_counters(
    recorder: &Recorder,
    whole: Interval,
    trace: &mut Trace,
    notes: &mut Vec<Diagnostic>,
) {
    let mut events = vec![Vec::new(); recorder.counted.len()];
    recorder
        .counts
        .iter()
        .for_each(|(_, count)| events[count.of as usize].push((count.time as i64, count.is_up)));
    let window = recorder.window.min(i64::MAX as u64) as i64;
    let mut ready = Vec::new();
    // By (name, whether it is a cache).
    let mut sums: OrderedMap<(String, bool), Vec<Event>> = OrderedMap::default();

    for (Counted { machine, name, is_cache }, mut events) in recorder.counted.iter().zip(events) {
        if events.is_empty() {
            continue;
        }
        events.sort_by_key(|&(time, _)| time);
        let described = machine.map(|machine| &recorder.machines[machine as usize].described);
        let owner = described.map_or(READY, |machine| &machine.name);
        if *is_cache {
            let hits = events.iter().filter(|&&(_, is_hit)| is_hit).count() as u64;
            let misses = events.len() as u64 - hits;
            trace.schedule.caches.push(CacheUse {
                machine: owner.to_owned(),
                name: name.clone(),
                hits,
                misses,
            });
        } else {
            let queue = QueueDepth::of(owner, name, &depths(&events, 1), whole);
            if queue.least < 0.0 {
                let message =
                    format!("the queue {name} of {owner} falls to {}: pushes are missing", queue.least);
                notes.push(Diagnostic::warning("negative_depth", message));
            }
            trace.schedule.queues.push(queue);
        }
        let Some((machine, described)) = machine.zip(described) else {
            let process = process(trace, READY_PID, READY);
            add(trace, process, name.clone(), depths(&events, 1));
            ready.extend(events);
            continue;
        };
        let sum = if *is_cache {
            add_cache(trace, machine, name, &events, window);
            name.clone()
        } else {
            add(trace, machine, name.clone(), depths(&events, window));
            format!("{name} of {}", described.class)
        };
        sums.entry((sum, *is_cache)).or_default().extend(events);
    }

    if !ready.is_empty() {
        ready.sort_by_key(|&(time, _)| time);
        let process = process(trace, READY_PID, READY);
        add(trace, process, READY.to_owned(), depths(&ready, 1));
    }
    for ((name, is_cache), mut events) in sums {
        events.sort_by_key(|&(time, _)| time);
        let process = process(trace, SUMS_PID, SUMS);
        if is_cache {
            add_cache(trace, process, &name, &events, window);
        } else {
            add(trace, process, format!("{name} depth"), depths(&events, window));
            add(trace, process, format!("{name} traffic"), per_window(&events, window, |_| 1.0));
        }
    }
}

/// The position of the process `pid`, which is added if new. Only the last two are not machines.
fn process(trace: &mut Trace, pid: u32, name: &str) -> u32 {
    let known = trace.processes.iter().rposition(|process| process.pid == pid);
    known.unwrap_or_else(|| {
        trace.processes.push(Process::new(pid, name));
        trace.processes.len() - 1
    }) as u32
}

fn add(trace: &mut Trace, process: u32, name: String, samples: Samples) {
    trace.gauges.push(Gauge { process, name, samples: samples.into() });
}

fn add_cache(trace: &mut Trace, process: u32, name: &str, events: &[Event], window: i64) {
    add(trace, process, format!("{name} total"), per_window(events, window, |_| 1.0));
    add(trace, process, format!("{name} hit"), per_window(events, window, f64::from));
    add(trace, process, format!("{name} miss"), per_window(events, window, |is_hit| f64::from(!is_hit)));
}

/// The sum of `weight` in each window that has events, stamped with the time of its last.
fn per_window(events: &[Event], window: i64, weight: impl Fn(bool) -> f64) -> Samples {
    let windows = events.chunk_by(|left, right| left.0 / window == right.0 / window);
    windows
        .map(|events| (events[events.len() - 1].0, events.iter().map(|&(_, is_up)| weight(is_up)).sum()))
        .collect()
}

/// Pushes minus pops since the start, at the end of each window that has events.
fn depths(events: &[Event], window: i64) -> Samples {
    let mut samples = per_window(events, window, |is_push| if is_push { 1.0 } else { -1.0 });
    let mut depth = 0.0;
    for (_, change) in &mut samples {
        depth += *change;
        *change = depth;
    }
    samples
}
