//! Chrome JSON that a simulator, the recorder or `convert` wrote.

use memchr::memmem;
use whyslow_model::trace::LaneKind;
use whyslow_model::{
    Clock, Diagnostic, Interval, Link, LinkKind, LocationKind, Map, QueueDepth, Result, Role, Run, SpanRef,
    Status, TaskKey, Wants,
};

use super::adopt::{self, ARGUMENTS};
use super::plan::Plan;
use super::restore;
use crate::export::{header, split_id};
use crate::input::{Context, Source};
use crate::json;
use crate::registry::{Format, Reader};
use crate::trace_event::{Layout, read_with_layout};

pub(super) static FORMAT: Format = Format {
    name: "sim-trace",
    description: "Chrome JSON with tasks and cycles: whyslow's recorder and convert, the Ascend cost model (PyPTO)",
    reader: Reader::Stream { recognises, read: |source, context| Ok(vec![read(source, context)?]) },
};

/// The Trace Event reader takes each microsecond for this many nanoseconds.
const PER_CYCLE: i64 = 1000;
const SUMMARY_MARK: &[u8] = b"\"Fake Core_0\"";

fn recognises(head: &[u8]) -> bool {
    let Some(document) = json::document_start(head).map(|start| &head[start..]) else { return false };
    let has = |text: &[u8]| memmem::find(document, text).is_some();
    json::has_key(document, header::KEY)
        && json::has_key(document, "processes")
        && json::has_key(document, "hertz")
        || document[1..].trim_ascii_start().starts_with(b"\"whyslow\":{\"version\"")
        || json::has_key(document, "ph") && (has(b"\"Top_Machine\"") || has(SUMMARY_MARK))
}

pub(super) fn read(source: &mut Source, context: &mut Context) -> Result<Run> {
    let is_summary = memmem::find(source.head(), SUMMARY_MARK).is_some();
    let asked = context.wants.clone();
    // Our own header holds the graph and the queues, which other files have as flows and counters.
    let is_foreign = !json::has_key(source.head(), header::KEY);
    let arguments = ARGUMENTS.map(str::to_owned).into();
    let needed = Wants { links: is_foreign, counters: is_foreign, arguments, ..Wants::default() };
    context.wants = Wants { raw: true, ..needed.union(asked.clone()) };
    let outcome = read_with_layout(source, context);
    context.wants = asked;
    let (mut run, layout) = outcome?;

    let mut plan = match &layout.header {
        Some(header) => Plan::of_header(header)?,
        None if is_summary => Plan::of_thread_names(&layout.lanes),
        None => Plan::of_ids(&layout.lanes),
    };
    let scale = if plan.clock == Clock::Nanoseconds { 1 } else { PER_CYCLE };
    restore::times(&mut run, scale, plan.zero);
    run.info.job = None;
    let task_spans = adopt::adopt(&mut run, &mut plan, &layout.lanes, context.wants.raw);
    name_counters(&mut run, &plan);
    if !plan.is_own {
        plan.schedule.edges = graph(&plan, &layout, scale);
        plan.schedule.queues = queues(&run);
        // Counters follow the flows, so with one of them all flows have been read.
        let may_lack_flows = run.info.status != Status::Complete && run.timeline.counters.is_empty();
        if may_lack_flows && plan.schedule.edges.take().is_some() {
            context.report(Diagnostic::warning(
                "graph_lost",
                "some flows are lost, so the task graph is not used",
            ));
        }
    }
    if context.wants.links {
        relink(&mut run, &plan, &layout, &task_spans);
    } else {
        run.timeline.links.clear();
    }
    restore::lanes(&mut run, &plan, &layout.lanes);
    run.schedule = adopt::if_any(plan.schedule);
    Ok(run)
}

fn name_counters(run: &mut Run, plan: &Plan) {
    let groups: Map<u32, String> =
        plan.processes.iter().map(|process| (process.pid, plan.group(process))).collect();
    for counter in &mut run.timeline.counters {
        counter.name.truncate(counter.name.strip_suffix(" size").map_or(counter.name.len(), str::len));
        if let Some(group) = split_id(&counter.group).1.and_then(|pid| groups.get(&pid)) {
            counter.group.clone_from(group);
        }
    }
}

fn queues(run: &Run) -> Vec<QueueDepth> {
    let counters = || run.timeline.counters.iter().filter(|counter| counter.name.contains("Ready"));
    let times =
        counters().flat_map(|counter| &counter.samples).map(|&(time, _)| Interval { start: time, end: time });
    let Some(whole) = times.chain(run.timeline.extent()).reduce(Interval::hull) else { return Vec::new() };
    counters().map(|each| QueueDepth::of(split_id(&each.group).0, &each.name, &each.samples, whole)).collect()
}

/// The flows between tasks. Each leaves the task of its core whose end is nearest, and reaches the one
/// whose start is: the enclosing span would be wrong where times are rounded or tasks overlap.
fn graph(plan: &Plan, layout: &Layout, scale: i64) -> Option<Vec<(TaskKey, TaskKey)>> {
    let mut times = vec![[Vec::new(), Vec::new()]; plan.schedule.cores.len()];
    for task in &plan.schedule.tasks {
        times[task.core as usize][0].push((task.end - i64::from(scale > 1), task.key));
        times[task.core as usize][1].push((task.start, task.key));
    }
    times.iter_mut().flatten().for_each(|times| times.sort_unstable());
    let nearest = |side: usize, (lane, time): (usize, i64)| {
        let (times, time) =
            (&times[plan.core_shown(plan.lane(&layout.lanes[lane])?)? as usize][side], time / scale);
        let after = times.partition_point(|&(other, _)| other < time);
        let neighbours = times[after.saturating_sub(1)..].iter().take(2);
        neighbours.min_by_key(|(other, _)| other.abs_diff(time)).map(|&(_, key)| key)
    };
    let edges: Vec<_> =
        layout.arrows.iter().filter_map(|&[from, to]| nearest(0, from).zip(nearest(1, to))).collect();
    (!edges.is_empty()).then_some(edges)
}

/// Moves the graph's links from the overview to the tasks themselves, and tells launches apart.
fn relink(run: &mut Run, plan: &Plan, layout: &Layout, task_spans: &[SpanRef]) {
    let mut is_drawn_graph = vec![false; run.timeline.tracks.len()];
    for (track, lane) in layout.lanes.iter().filter_map(|lane| lane.track.zip(plan.lane(lane))) {
        is_drawn_graph[track] =
            lane.kind == LaneKind::Overview || lane.kind == LaneKind::Tasks && !plan.is_own;
    }
    let mut links = std::mem::take(&mut run.timeline.links);
    links.retain(|link| !is_drawn_graph[link.from.track as usize]);
    for link in &mut links {
        let location = &run.locations[run.timeline.tracks[link.to.track as usize].location.index()];
        if location.kind == LocationKind::Stream
            && run.frames[run.timeline.span(link.from).frame].role == Role::Launch
        {
            link.kind = LinkKind::Launch;
        }
    }
    let edges = adopt::edge_spans(&plan.schedule, task_spans);
    links.extend(edges.into_iter().map(|(from, to)| Link { from, to, kind: LinkKind::Dependency }));
    links.sort_by_key(|link| (link.to, link.from));
    run.timeline.links = links;
}
