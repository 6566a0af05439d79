//! A simulator's JSON lists: tasks by core, operations by pipe, and task graphs.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use whyslow_model::{
    Clock, Diagnostic, Error, Frame, FrameId, Location, LocationKind, Map, Result, Role, Run, Schedule,
    ScheduledCore, Span, Status, TagId, Task, TaskGraph, Track, TrackBuilder, limits,
};

use super::adopt::opcode;
use super::whole::Whole;
use crate::input::{CUT_SHORT, Context, Source};
use crate::json;
use crate::registry::{Format, Reader};

pub(super) static TASKS: Format = Format {
    name: "sim-tasks",
    description: "A simulator's tasks by core (swim.json)",
    reader: Reader::Stream {
        recognises: |head| is_list_with(head, &["blockIdx", "coreType", "tasks"]),
        read: |source, context| Ok(vec![read_cores(source, context)?]),
    },
};

pub(super) static PIPES: Format = Format {
    name: "sim-pipes",
    description: "A simulator's operations by core and pipe (pipe.swim.json)",
    reader: Reader::Stream {
        recognises: |head| is_list_with(head, &["blockIdx", "coreType"]),
        read: |source, context| Ok(vec![read_cores(source, context)?]),
    },
};

pub(super) static GRAPH: Format = Format {
    name: "sim-graph",
    description: "A simulator's task graph (topo.json)",
    reader: Reader::Stream {
        recognises: |head| {
            ["successors", "predecessors"].iter().any(|key| is_list_with(head, &["taskId", key]))
        },
        read: |source, _| Ok(vec![read_graph(source)?]),
    },
};

fn is_list_with(head: &[u8], keys: &[&str]) -> bool {
    let list = json::document_start(head).map(|start| &head[start..]).filter(|document| document[0] == b'[');
    list.is_some_and(|list| keys.iter().all(|key| json::has_key(list, key)) && !json::has_key(list, "ph"))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WrittenCore<'a> {
    block_idx: Whole<u32>,
    core_type: String,
    tasks: Option<Vec<WrittenTask>>,
    #[serde(borrow)]
    pipe_logs: Option<BTreeMap<String, Vec<WrittenOperation<'a>>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WrittenTask {
    seq_no: Option<Whole<u64>>,
    task_id: Whole<u64>,
    sub_graph_id: Option<Whole<i64>>,
    exec_start: Whole<i128>,
    exec_end: Whole<i128>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WrittenOperation<'a> {
    #[serde(borrow)]
    tile_op: Cow<'a, str>,
    exec_start: Whole<i128>,
    exec_end: Whole<i128>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WrittenNode {
    task_id: Whole<u64>,
    predecessors: Option<Vec<Whole<u64>>>,
    successors: Option<Vec<Whole<u64>>>,
    func_name: Option<String>,
    semantic_label: Option<String>,
}

/// A run with no timeline that holds `schedule`.
pub(super) fn run_of(schedule: Schedule) -> Run {
    let mut run = Run { schedule: Some(schedule), ..Run::default() };
    run.info.clock = Clock::Cycles { hertz: None };
    run
}

pub(super) fn read_cores(source: &mut Source, context: &mut Context) -> Result<Run> {
    let bytes = source.read_all()?;
    let (mut run, mut schedule) = (run_of(Schedule::default()), Schedule::default());
    let cores: Vec<WrittenCore> = json::parse(&bytes).or_else(|error| {
        let cores = whole_cores(&bytes);
        if cores.is_empty() {
            return Err(error);
        }
        let message = format!("{}; figures cover only the first {} cores", error.message, cores.len());
        context.report(Diagnostic::warning(CUT_SHORT, message));
        run.info.status = Status::CutShort;
        Ok(cores)
    })?;

    let (mut positions, mut spans) = (Map::default(), Vec::<TrackBuilder>::new());
    let mut functions: Map<Option<i64>, FrameId> = Map::default();
    let mut kinds: Map<String, String> = Map::default();
    for written in cores {
        let kind = written.core_type.trim();
        let kind = kinds.entry(kind.to_uppercase()).or_insert_with(|| kind.to_owned());
        let core = ScheduledCore::new(kind, written.block_idx.0);
        let position = *positions.entry(core.name.clone()).or_insert_with(|| {
            schedule.cores.push(core.clone());
            spans.push(TrackBuilder::default());
            spans.len() - 1
        });
        for task in written.tasks.into_iter().flatten() {
            let key = (task.seq_no.unwrap_or_default().0, task.task_id.0).into();
            let Some((start, end)) = times(task.exec_start, task.exec_end, &key, context) else { continue };
            let is_virtual = core.is_hub();
            let subgraph = task.sub_graph_id.map(|id| id.0).filter(|_| !is_virtual);
            let frame = *functions.entry(subgraph).or_insert_with(|| {
                let name =
                    run.strings.intern(&subgraph.map_or("task".to_owned(), |id| format!("function {id}")));
                run.frames.intern(Frame { role: Role::Task, ..Frame::named(name) })
            });
            spans[position].push(Span { start, end, frame, tag: TagId::NONE });
            schedule.tasks.push(Task {
                key,
                core: position as u32,
                start,
                end,
                subgraph,
                is_virtual,
                ..Task::default()
            });
        }
        for (pipe, operations) in written.pipe_logs.into_iter().flatten() {
            let mut spans = TrackBuilder::default();
            for WrittenOperation { tile_op, exec_start, exec_end } in operations {
                let Some((start, end)) = times(exec_start, exec_end, &tile_op, context) else { continue };
                let label =
                    run.strings.intern(opcode(&tile_op).filter(|_| !context.wants.raw).unwrap_or(&tile_op));
                let frame = run.frames.intern(Frame { label, ..Frame::named(run.strings.intern(&tile_op)) });
                spans.push(Span { start, end, frame, tag: TagId::NONE });
            }
            add_track(&mut run, spans, &core, format!("{} / {pipe}", core.name), LocationKind::Pipe);
        }
    }
    for (core, spans) in schedule.cores.iter().zip(spans) {
        add_track(&mut run, spans, core, core.name.clone(), LocationKind::Core);
    }
    schedule.number_virtual_tasks();
    run.schedule = Some(schedule);
    Ok(run)
}

/// The cores before the first fault.
fn whole_cores(bytes: &[u8]) -> Vec<WrittenCore<'_>> {
    let mut rest = &bytes[json::document_start(bytes).unwrap_or(bytes.len())..];
    let next = || {
        // Passes the bracket or the comma.
        let text = rest.trim_ascii_start().get(1..)?;
        let mut values = serde_json::Deserializer::from_slice(text).into_iter();
        let core = values.next()?.ok()?;
        rest = &text[values.byte_offset()..];
        Some(core)
    };
    std::iter::from_fn(next).collect()
}

fn times(
    Whole(start): Whole<i128>,
    Whole(end): Whole<i128>,
    what: &dyn std::fmt::Display,
    context: &mut Context,
) -> Option<(i64, i64)> {
    let limit = i128::from(limits::TIMESTAMP);
    if -limit <= start && start <= end && end <= limit {
        return Some((start as i64, end as i64));
    }
    let message =
        format!("skipped what ends before it starts or is out of range, such as {what} ({start}..{end})");
    context.report(Diagnostic::warning("bad_times", message));
    None
}

fn add_track(run: &mut Run, spans: TrackBuilder, core: &ScheduledCore, name: String, kind: LocationKind) {
    let (spans, _) = spans.finish(None);
    if !spans.is_empty() {
        let location =
            run.add_location(Location { name, kind, group: core.name.clone(), ..Location::default() });
        run.timeline.tracks.push(Track { location, spans });
    }
}

/// Part of a graph would give a wrong floor with no sign of it, so a damaged one is refused.
pub(super) fn read_graph(source: &mut Source) -> Result<Run> {
    let nodes: Vec<WrittenNode> = json::parse(&source.read_all()?)?;
    if nodes.is_empty() {
        return Err(Error::missing_data("the graph has no tasks"));
    }
    let mut graph = TaskGraph::default();
    for node in nodes {
        let id = node.task_id.0;
        graph.edges.extend(node.predecessors.into_iter().flatten().map(|earlier| (earlier.0, id)));
        graph.edges.extend(node.successors.into_iter().flatten().map(|later| (id, later.0)));
        let label = node.semantic_label.filter(|label| !label.is_empty()).or(node.func_name);
        graph.tasks.insert(id, label.unwrap_or_default().into());
    }
    graph.edges.sort_unstable();
    graph.edges.dedup();
    Ok(run_of(Schedule { graphs: vec![graph], ..Schedule::default() }))
}
