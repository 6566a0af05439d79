//! Chrome JSON that a simulator, the recorder or `convert` wrote.

use memchr::memmem;
use whyslow_model::trace::{LaneKind, Process};
use whyslow_model::{
    Clock, Diagnostic, Interval, Link, LinkKind, LocationKind, Map, QueueDepth, Result, Role, Run, SpanRef,
    Status, StrId, TaskKey, Wants,
};

use super::adopt::{self, ARGUMENTS};
use super::plan::Plan;
use super::{ranks, restore};
use crate::export::{header, split_id};
use crate::input::{Context, Source};
use crate::json;
use crate::registry::{Format, Reader};
use crate::trace_event::{Layout, read_with_layout};

pub(super) static FORMAT: Format = Format {
    name: "sim-trace",
    description: "Chrome JSON with tasks and cycles: whyslow's recorder and convert, the Ascend cost model (PyPTO)",
    reader: Reader::Stream { recognises, read: read_ranks },
};

/// The Trace Event reader takes each microsecond for this many nanoseconds.
const PER_CYCLE: i64 = 1000;
/// How far back from an overlay the span around it is looked for.
const OVERLAYS_AT_ONCE: usize = 64;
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

/// The whole file as one run.
pub(super) fn read(source: &mut Source, context: &mut Context) -> Result<Run> {
    Ok(read_runs(source, context, false)?.swap_remove(0))
}

/// A run for each rank that `convert` merged, as if from the files that they came from.
fn read_ranks(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    read_runs(source, context, true)
}

fn read_runs(source: &mut Source, context: &mut Context, by_rank: bool) -> Result<Vec<Run>> {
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
    if !by_rank || !plan.schedule.cores.is_empty() {
        plan.ranks.clear();
    }
    let scale = if plan.clock == Clock::Nanoseconds { 1 } else { PER_CYCLE };
    restore::times(&mut run, scale, plan.zero);
    run.info.job = None;
    run.timeline.accelerator = plan.accelerator.take();
    let task_spans = adopt::adopt(&mut run, &mut plan, &layout.lanes, context.wants.raw);
    let owners = name_groups(&mut run, &plan, &layout);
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
    if !plan.ranks.is_empty() {
        return Ok(ranks::split(run, &plan.ranks, &owners));
    }
    run.schedule = adopt::if_any(plan.schedule);
    Ok(vec![run])
}

/// Names the processes of all that has no track as those of tracks are named. Returns their ranks.
fn name_groups(run: &mut Run, plan: &Plan, layout: &Layout) -> ranks::Owners {
    let by_pid: Map<u32, &Process> = plan.processes.iter().map(|process| (process.pid, process)).collect();
    // A name that holds its id is not followed by it.
    let pids: Map<&str, u32> = layout
        .lanes
        .iter()
        .filter(|lane| !lane.process.is_empty())
        .filter_map(|lane| Some((&*lane.process, lane.pid?)))
        .collect();
    let find = |group: &str| {
        let pid = pids.get(group).copied().or(split_id(group).1);
        pid.and_then(|pid| by_pid.get(&pid))
            .map_or((group.to_owned(), None), |process| (plan.group(process), process.rank))
    };
    let counters = run.timeline.counters.iter_mut().map(|counter| {
        counter.name.truncate(counter.name.strip_suffix(" size").map_or(counter.name.len(), str::len));
        let (group, rank) = find(&counter.group);
        counter.group = group;
        rank
    });
    let counters = counters.collect();
    let mut rename = |group: &mut StrId| {
        let (name, rank) = find(&run.strings[*group]);
        *group = run.strings.intern(&name);
        rank
    };
    let operations =
        run.timeline.async_spans.iter_mut().map(|operation| rename(&mut operation.group)).collect();
    let instants = run.timeline.instants.iter_mut().map(|instant| rename(&mut instant.group)).collect();
    ranks::Owners { counters, operations, instants }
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

/// Flows were bound before spans had roles, so one may have hit an overlay inside the span that it means.
fn beneath_overlays(run: &Run, at: SpanRef) -> SpanRef {
    let (track, time) = (at.track as usize, run.timeline.span(at).start);
    let spans = run.timeline.tracks[track].spans[..=at.index as usize].iter().enumerate();
    let mut covering = spans.rev().take(OVERLAYS_AT_ONCE).filter(|(_, span)| span.end >= time);
    let found = covering.find(|(_, span)| !run.frames[span.frame].role.is_overlay());
    found.map_or(at, |(index, _)| SpanRef::new(track, index))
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
        (link.from, link.to) = (beneath_overlays(run, link.from), beneath_overlays(run, link.to));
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
