//! Makes the [`Process`] of a file.

use whyslow_model::{Frame, Interval, IntervalSet, LinkKind, OrderBy, Payload, Role, Run, SpanRef};

use super::attention::mark_scores;
use super::calls::Lister;
use super::host_work::Finder;
use super::meaning::Meaning;
use super::overhead::Marker;
use super::process::{Compiling, Process};
use super::record::{Event, EventKind, Pass, Site, Slice, Uses};
use super::sites::Sites;
use crate::activity::Activity;
use crate::classify::Classes;
use crate::device::Choice;
use crate::engine::File;
use crate::launches::{Launches, Op, is_stream};
use crate::steps::{Step, Steps};

/// What the profiler adds to each call that it records, roughly.
const PYTHON_CALL_NS: f64 = 450.0;
const OPERATOR_NS: f64 = 800.0;
const SHAPES_NS: f64 = 350.0;
const RUNTIME_CALL_NS: f64 = 1_500.0;
/// No capture of a Python stack takes longer, and an operator needs the rest by itself.
const LONGEST_CAPTURE_NS: i64 = 400_000;
const SHORTEST_OPERATOR_NS: i64 = 5_000;
/// How the names of the calls start that cannot run on a CPU.
const DEVICE_ONLY: [&str; 6] = [
    "nccl:",
    "aten::cudnn_convolution",
    "aten::cudnn_batch_norm",
    "aten::miopen_",
    "aten::_flash_attention_",
    "aten::_efficient_attention_",
];

/// `None` for a file with neither operators nor device work.
pub(super) fn list(file: &File<'_>) -> Option<Process> {
    let run = file.run;
    let has_operators = run.frames.iter().any(|frame| frame.role == Role::Operator);
    if !has_operators && !(0..run.timeline.tracks.len()).any(|track| is_stream(run, track)) {
        return None;
    }
    let (launches, activity, classes) =
        (file.index::<Launches>(), file.index::<Activity>(), file.index::<Classes>());
    let extent = file.extent()?;
    let examined = Examined::of(file, &launches, extent)?;
    let op_count = launches.devices.iter().map(|work| work.ops.len()).sum();
    let process = Process {
        first: extent.start,
        steps: examined.steps.len(),
        length: examined.length,
        windows: match &examined.steps[..] {
            [] => examined.scope.intervals().to_vec(),
            steps => steps.iter().map(|step| step.time).collect(),
        },
        on_device: !launches.devices.is_empty(),
        lacks_device: launches.devices.is_empty() && run.frames.iter().any(|frame| needs_device(run, frame)),
        accelerator: run.timeline.accelerator.clone(),
        main_thread: launches.main_thread.map(|track| track as u32),
        has_operators,
        has_shapes: run.timeline.tags.iter().any(|tag| matches!(tag.payload, Some(Payload::Inputs(_)))),
        has_stacks: run.frames.iter().any(|frame| frame.role == Role::Module || is_python(run, frame)),
        // Room that is not used costs little, whereas growing copies the lists.
        calls: Vec::with_capacity(op_count),
        operations: Vec::with_capacity(op_count),
        kernels: Vec::with_capacity(op_count),
        ..Process::default()
    };

    let meanings: Vec<Meaning> = run.frames.iter().map(|frame| Meaning::of(run, frame)).collect();
    let ops = || launches.devices.iter().flat_map(|work| &work.ops);
    let blocking =
        ops().filter_map(|op| op.blocked_call(run)).chain(launches.syncs.iter().copied()).collect();
    let busy = ops().map(|op| op.time).collect();
    let mut lister = Lister::new(run, &meanings, process, Sites::new(run, &classes), busy, blocking);
    let mut launched: Vec<Vec<(u32, &Op)>> = vec![Vec::new(); run.timeline.tracks.len()];
    for op in ops() {
        if let Some(SpanRef { track, index }) = op.launch.map(|launch| launch.origin) {
            launched[track as usize].push((index, op));
        }
    }
    for (track, launched) in launched.iter_mut().enumerate() {
        let spans = &run.timeline.tracks[track].spans;
        let runs_backward =
            || spans.iter().any(|span| matches!(meanings[span.frame.index()], Meaning::BackwardNode { .. }));
        if Some(track) == launches.main_thread || !launched.is_empty() || runs_backward() {
            launched.sort_by_key(|(origin, op)| (*origin, op.time.start));
            lister.walk(track, activity.track(run, track), &examined.scope, launched);
            add_overhead(run, track, &examined.scope, &mut lister.process);
        }
    }
    lister.process.host_calls = lister.process.calls.len();
    let is_examined =
        |op: &&Op| examined.scope.within(Interval { end: op.time.start + 1, ..op.time }).next().is_some();
    ops()
        .filter(|op| op.launch.is_none() && !op.is_backlog)
        .filter(is_examined)
        .for_each(|op| lister.add_unlaunched(op));

    link_backward(run, &mut lister.process);
    mark_scores(&mut lister.process);
    add_uses(&mut lister.process);
    if let Some(track) = launches.main_thread {
        let activity = activity.track(run, track);
        let host_work =
            Finder { lister: &mut lister, classes: &classes, track, activity }.find(&examined.scope);
        let (mut compiling, first) = compiling(run, track, &examined.selected);
        compiling.site = first.map_or(Site::UNKNOWN, |span| lister.sites.of(track, activity, span));
        (lister.process.host_work, lister.process.compiling) = (host_work, compiling);
    }
    Some(Process { sites: lister.sites.finish(), ..lister.process })
}

/// The part of a file that is listed.
struct Examined {
    /// The steps in the selection, and those of them that are typical.
    selected: Vec<Step>,
    steps: Vec<Step>,
    scope: IntervalSet,
    length: f64,
}

impl Examined {
    fn of(file: &File<'_>, launches: &Launches, extent: Interval) -> Option<Self> {
        let (all, range) = (file.index::<Steps>(), file.range.unwrap_or(Interval::ALL));
        let chosen = file.query.settings::<Choice>().and_then(|choice| choice.step);
        let mut selected = all.to_vec();
        selected.retain(|step| {
            step.time.within(range) == Some(step.time) && chosen.is_none_or(|number| number == step.number)
        });
        let steps = if chosen.is_some() { selected.clone() } else { all.typical(file.range) };
        if steps.is_empty() {
            let time = extent.within(range).filter(|_| chosen.is_none())?;
            return Some(Self {
                selected,
                steps,
                scope: IntervalSet::from_iter([time]),
                length: time.duration() as f64,
            });
        }
        let scope: IntervalSet = steps.iter().map(|step| step.time).collect();
        let is_examined = |step: &Step| steps.binary_search_by_key(&step.at, |each| each.at).is_ok();
        let on_devices = launches.devices.iter().map(|work| {
            let windows = all.iter().zip(work.step_windows(&all)).filter(|(step, _)| is_examined(step));
            windows.map(|(_, window)| window.duration()).sum::<i64>()
        });
        let length = on_devices.max().unwrap_or(scope.duration()) as f64;
        Some(Self { selected, steps, scope, length })
    }
}

/// A machine may have a device that the program leaves alone, so only the calls tell.
fn needs_device(run: &Run, frame: &Frame) -> bool {
    let name = &run.strings[frame.label];
    let is_kernel_launch = frame.role == Role::Launch && name.contains("Launch");
    is_kernel_launch || DEVICE_ONLY.iter().any(|start| name.starts_with(start))
}

fn is_python(run: &Run, frame: &Frame) -> bool {
    run.strings[frame.file].ends_with(".py")
}

fn add_overhead(run: &Run, track: usize, scope: &IntervalSet, process: &mut Process) {
    let spans = &run.timeline.tracks[track].spans;
    let position = |time: i64| spans.partition_point(|span| span.start < time);
    let cost = |frame: &Frame| match frame.role {
        Role::Operator if process.has_shapes => OPERATOR_NS + SHAPES_NS,
        Role::Operator => OPERATOR_NS,
        Role::Launch | Role::Sync => RUNTIME_CALL_NS,
        _ => PYTHON_CALL_NS,
    };
    let costs: Vec<f64> = run.frames.iter().map(cost).collect();
    let inside =
        scope.intervals().iter().flat_map(|window| &spans[position(window.start)..position(window.end)]);
    let is_marked = !process.on_device && process.main_thread == Some(track as u32);
    let mut marker = Marker::default();
    for span in inside {
        let cost = costs[span.frame.index()];
        process.overhead += cost;
        if is_marked && marker.marks(span.start, cost) {
            process.overhead_marks.push(span.start);
        }
    }
}

fn add_uses(process: &mut Process) {
    for (first, operation) in (0..).zip(&process.operations).filter(|(_, operation)| operation.time > 0.0) {
        let signature = &mut process.signatures[operation.signature as usize];
        let uses = signature.uses.get_or_insert(Uses { first, count: 0, time: 0.0 });
        uses.count += 1;
        uses.time += operation.time;
    }
}

/// Gives each backward call the forward call, and so the site, that its flow comes from.
fn link_backward(run: &Run, process: &mut Process) {
    let mut nodes = Vec::new();
    for (from, forward, backward) in calls_of_flows(run, process) {
        let (site, pass) = (process.call(forward).site, process.call(forward).pass);
        let call = &mut process.calls[backward as usize];
        if call.pass == Pass::Backward && pass == Pass::Forward {
            (call.forward, call.site) = (Some(forward), site);
            nodes.push((forward, Slice { track: from.track, time: run.timeline.span(from).interval() }));
        }
    }
    for event in &mut process.events {
        event.site = event.call.map_or(event.site, |call| process.calls[call as usize].site);
    }
    if !process.has_stacks && process.events_of(EventKind::Pass(Pass::NanCheck)).next().is_some() {
        infer_stack_captures(process, nodes);
    }
}

/// For each flow between operators: the span that it comes from, and the calls at its two ends.
fn calls_of_flows(run: &Run, process: &Process) -> Vec<(SpanRef, u32, u32)> {
    let is_operator = |at: SpanRef| run.frames[run.timeline.span(at).frame].role == Role::Operator;
    let flows = run.timeline.links.iter().filter(|link| link.kind != LinkKind::Launch);
    let flows: Vec<_> = flows.filter(|link| is_operator(link.to) && is_operator(link.from)).collect();
    if flows.is_empty() {
        return Vec::new();
    }
    let mut by_start: Vec<u32> = (0..process.calls.len() as u32).collect();
    let start = |call: u32| (process.call(call).host.track, process.call(call).host.time.start);
    by_start.order_by_key(|&call| start(call));
    let call_of = |at: SpanRef| {
        let span = run.timeline.span(at);
        let call =
            *by_start[..by_start.partition_point(|&call| start(call) <= (at.track, span.start))].last()?;
        let host = process.call(call).host;
        (host.track == at.track && span.end <= host.time.end).then_some(call)
    };
    flows.iter().filter_map(|link| Some((link.from, call_of(link.from)?, call_of(link.to)?))).collect()
}

/// Anomaly detection captures a stack in each operator that makes a node. Where that is not recorded, the
/// shortest of those operators show how long it takes.
fn infer_stack_captures(process: &mut Process, mut nodes: Vec<(u32, Slice)>) {
    nodes.order_by_key(|(_, slice)| slice.time.duration());
    let Some((_, short)) = nodes.get(nodes.len() / 4) else { return };
    let capture = (short.time.duration() - SHORTEST_OPERATOR_NS).clamp(0, LONGEST_CAPTURE_NS);
    for (call, Slice { track, time }) in nodes {
        let host = Slice { track, time: Interval { end: time.end.min(time.start + capture), ..time } };
        let (name, site) = (process.call(call).name, process.call(call).site);
        process.events.push(Event { kind: EventKind::StackCapture, name, host, site, call: Some(call) });
    }
}

/// Also the first span that counts.
fn compiling(run: &Run, track: usize, steps: &[Step]) -> (Compiling, Option<usize>) {
    if !run.frames.iter().any(|frame| frame.role == Role::Compile) {
        return (Compiling::default(), None);
    }
    let spans = run.timeline.tracks[track].spans.iter().enumerate();
    let spans: Vec<_> = spans.filter(|(_, span)| run.frames[span.frame].role == Role::Compile).collect();
    let busy: IntervalSet = spans.iter().map(|(_, span)| span.interval()).collect();
    let compiled = |step: &Step| busy.duration_within(step.time) as f64;
    // The first step compiles by right, and so may the second, once it sees which sizes vary.
    let leading = steps.iter().take_while(|step| compiled(step) > 0.0).count();
    let warm_up = if leading == steps.len() && leading > 1 { 0 } else { leading.min(2) };
    let steps = &steps[warm_up..];
    let first = steps.first().and_then(|step| spans.iter().find(|(_, span)| span.start >= step.time.start));
    let compiling = Compiling {
        steps: steps.iter().filter(|step| compiled(step) > 0.0).count(),
        all_steps: steps.len(),
        time: steps.iter().map(compiled).sum(),
        all_time: steps.iter().map(|step| step.time.duration() as f64).sum(),
        site: Site::UNKNOWN,
    };
    (compiling, first.map(|(index, _)| *index))
}
