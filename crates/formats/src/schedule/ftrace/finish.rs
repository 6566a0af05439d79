//! Filed events made into a run.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use whyslow_model::{
    AsyncSpan, Counter, Diagnostic, Instant, Interval, Location, Map, Metric, OrderBy, PathId, Run, Sample,
    Schedule, Span, TagId, ThreadState, ThreadStates, Track, TrackBuilder, Unit, Value,
};

use super::events::{Events, Mark};
use super::flavour::Flavour;
use super::losses::Gaps;
use super::states::{Change, states};
use crate::input::Context;
use crate::schedule::plan::Plan;
use crate::schedule::{adopt, restore};
use crate::trace_event::WrittenLane;

pub(super) fn finish(mut events: Events, context: &mut Context) -> Run {
    if let Some(start) = events.losses.complete_from {
        events.marks.retain(|mark| mark.time >= start);
        events.async_marks.retain(|mark| mark.time >= start);
        events.changes.retain(|&(time, _)| time >= start);
    }
    let gaps = std::mem::take(&mut events.losses).finish();
    let lanes = add_tracks(&mut events, &gaps, context);
    add_operations(&mut events, context);
    add_counters_and_instants(&mut events, context);
    let changes = std::mem::take(&mut events.changes);
    let has_wakeups = changes.iter().any(|(_, change)| matches!(change, Change::Wake(_)));
    let mut threads = states(changes, |tid| events.name_of(tid).to_owned());
    // A thread that seems to wait may have run on any CPU whose events are missing.
    threads.stretches.retain(|stretch| match stretch.state {
        ThreadState::Running(cpu) => !gaps.touch(Some(cpu), stretch.time),
        _ => !gaps.touch(None, stretch.time),
    });

    let mut run = events.run;
    let mut plan = match events.flavour {
        Flavour::Own(plan) => *plan,
        Flavour::Ascend => {
            let message = "this simulator writes 1.8 million cycles as one second, so times are converted back to cycles, to within one cycle";
            context.report(Diagnostic::note("coarse_times", message));
            Plan::of_ids(&lanes)
        }
        Flavour::Kernel => {
            if !threads.is_empty() && !has_wakeups {
                let message = "time spent waiting for a CPU is counted as sleeping; record sched_wakeup events to tell the two apart";
                context.report(Diagnostic::note("no_wakeups", message));
            }
            if run.timeline.tracks.is_empty() {
                add_running_time(&mut run, &threads);
            }
            run.schedule = adopt::if_any(Schedule { threads, ..Schedule::default() });
            return run;
        }
    };
    restore::times(&mut run, 1, plan.zero);
    // A simulator's switches only repeat its tasks.
    adopt::adopt(&mut run, &mut plan, &lanes, context.wants.raw);
    restore::lanes(&mut run, &plan, &lanes);
    run.schedule = adopt::if_any(plan.schedule);
    run
}

/// The threads that several processes use at once, as some simulators' do. A kernel's thread may also
/// begin spans under several pids, but need not say the pid when it ends one.
fn shared_tids(marks: &[Mark]) -> BTreeSet<u32> {
    let mut pids: Map<u32, [BTreeSet<Option<u32>>; 2]> = Map::default();
    for mark in marks {
        pids.entry(mark.tid).or_default()[usize::from(mark.begins.is_none())].insert(mark.pid);
    }
    let shared = pids.into_iter().filter(|(_, [begun, ended])| ended.len() > 1 && ended.is_subset(begun));
    shared.map(|(tid, _)| tid).collect()
}

fn add_tracks(events: &mut Events, gaps: &Gaps, context: &mut Context) -> Vec<WrittenLane> {
    let mut marks = std::mem::take(&mut events.marks);
    if !gaps.is_empty() {
        marks.order_by_key(|mark| mark.time);
    }
    // The time and the CPU of each thread's latest mark.
    let mut latest: Map<u32, (i64, u32)> = Map::default();
    let is_simulated = !matches!(events.flavour, Flavour::Kernel);
    let shared = shared_tids(&marks);
    let mut threads: BTreeMap<(u32, Option<u32>), (Option<u32>, TrackBuilder)> = BTreeMap::new();
    for Mark { time, cpu, tid, pid, begins } in marks {
        let (process, spans) =
            threads.entry((tid, pid.filter(|_| is_simulated || shared.contains(&tid)))).or_default();
        *process = process.or(pid);
        if !gaps.is_empty()
            && let Some((start, earlier_cpu)) = latest.insert(tid, (time, cpu))
            && [earlier_cpu, cpu].into_iter().any(|cpu| gaps.touch(Some(cpu), Interval { start, end: time }))
        {
            spans.gap(start);
        }
        match begins {
            Some((frame, tag)) => spans.begin(time, frame, tag),
            None => spans.end(time, TagId::NONE),
        }
    }

    let mut lanes = Vec::new();
    for ((tid, own_pid), (pid, spans)) in threads {
        let (spans, repairs) = spans.finish(None);
        for (count, code, message) in [
            (
                repairs.unclosed,
                "unclosed_b",
                "skipped spans that have no end, which is normal at the end of a capture",
            ),
            (
                repairs.stray_ends,
                "stray_e",
                "skipped ends that have no matching begin, which is normal at the start of a capture",
            ),
        ] {
            context.report(Diagnostic::note(code, message).times(count));
        }
        if spans.is_empty() {
            continue;
        }
        let own_name = own_pid.and_then(|pid| events.lane_names.get(&(pid, tid)));
        let thread = own_name.map_or(events.name_of(tid), |&name| &events.run.strings[name]).to_owned();
        let group = process_name(events, pid.unwrap_or(tid));
        let name = format!("{group} / {}", with_id(&thread, "thread", tid));
        let location = events.run.add_location(Location { name, group, ..Location::default() });
        let track = Some(events.run.timeline.tracks.len());
        lanes.push(WrittenLane { pid, tid: Some(tid), process: String::new(), thread, track });
        events.run.timeline.tracks.push(Track { location, spans });
    }
    lanes
}

fn add_operations(events: &mut Events, context: &mut Context) {
    let mut marks = std::mem::take(&mut events.async_marks);
    marks.order_by_key(|mark| mark.time);
    let (mut open, mut unpaired) = (Map::<_, VecDeque<_>>::default(), 0);
    for mark in marks {
        let waiting = open.entry(mark.key).or_default();
        if let Some(frame) = mark.starts {
            waiting.push_back((mark.time, frame));
        } else if let Some((start, frame)) = waiting.pop_front() {
            let group = process_name(events, mark.key.0);
            let (span, group) =
                (Span { start, end: mark.time, frame, tag: TagId::NONE }, events.run.strings.intern(&group));
            events.run.timeline.async_spans.push(AsyncSpan { span, group });
        } else {
            unpaired += 1;
        }
    }
    unpaired += open.values().map(VecDeque::len).sum::<usize>();
    let message = "skipped async operations that lack a start or a finish";
    context.report(Diagnostic::note("unpaired_async", message).times(unpaired as u64));
}

fn add_counters_and_instants(events: &mut Events, context: &Context) {
    for ((pid, name), mut samples) in std::mem::take(&mut events.counters) {
        samples.order_by_key(|&(time, _)| time);
        let group = pid.map_or("kernel".to_owned(), |pid| process_name(events, pid));
        events.run.timeline.counters.push(Counter {
            name: events.run.strings[name].to_owned(),
            group,
            samples,
        });
    }
    for (time, pid, frame) in
        std::mem::take(&mut events.instants).into_iter().filter(|_| context.wants.instants)
    {
        let group = process_name(events, pid);
        let group = events.run.strings.intern(&group);
        events.run.timeline.instants.push(Instant { time, frame, tag: TagId::NONE, group, location: None });
    }
}

/// Gives a capture without marks a profile: time on a CPU, by thread name.
fn add_running_time(run: &mut Run, threads: &ThreadStates) {
    if threads.is_empty() {
        return;
    }
    let metric = run.add_metric(Metric { has_stretches: true, ..Metric::new("running", Unit::Nanoseconds) });
    let places = threads.threads.iter().map(|(tid, comm)| {
        let (name, frame) = (with_id(comm, "thread", *tid), run.frame_named(comm));
        let location = run.add_location(Location { name, ..Location::default() });
        Value { path: run.profile.paths.child(PathId::ROOT, frame), location, amount: 0.0 }
    });
    let mut totals: Vec<Value> = places.collect();
    for stretch in threads.stretches.iter().filter(|stretch| matches!(stretch.state, ThreadState::Running(_)))
    {
        let (total, amount) = (&mut totals[stretch.thread as usize], stretch.time.duration() as f64);
        total.amount += amount;
        run.timeline.samples.push(Sample {
            time: stretch.time.start,
            metric,
            value: Value { amount, ..*total },
        });
    }
    run.profile.values_mut(metric).extend(totals.into_iter().filter(|total| total.amount > 0.0));
}

fn process_name(events: &Events, pid: u32) -> String {
    if let Flavour::Own(plan) = &events.flavour
        && let Some(process) = plan.processes.iter().find(|process| process.pid == pid)
    {
        return plan.group(process);
    }
    with_id(events.name_of(pid), "process", pid)
}

fn with_id(name: &str, noun: &str, id: u32) -> String {
    format!("{} ({id})", if name.is_empty() { noun } else { name })
}
