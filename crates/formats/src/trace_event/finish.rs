//! Collected events made into a run: spans paired, sorted and given roles, and lanes named.

use rayon::prelude::*;
use whyslow_model::{
    AsyncSpan, Counter, Distinct, Error, Frame, FrameId, Instant, Job, LocationKind, Map, OrderBy, Result,
    Role, Run, Span, Status, StrId, Track, TrackBuilder, Window,
};

use super::collector::{Collector, Lane, Written};
use super::envelope::Envelope;
use super::kineto::{self, WrittenSync};
use super::links::{self, Binding};
use super::places::{self, Places};
use super::producers::{self, LaneClass, Producer};
use super::samples;
use super::trouble::{Cause, Trouble};
use crate::device_links::Sync;
use crate::input::Context;
use crate::json;

/// Returns the run, and the track of each lane that has one.
pub(super) fn finish(
    collector: Collector,
    envelope: &Envelope,
    context: &mut Context,
) -> Result<(Run, Vec<Option<usize>>)> {
    let Collector { wants, mut run, written, lanes, process_names, thread_names, mut trouble, .. } =
        collector;
    drop(collector.extras);
    let (lanes, mut builders): (Vec<Lane>, Vec<TrackBuilder>) = lanes.into_iter().unzip();
    let producer = Producer::detect(envelope, &written, &run.strings);
    describe(&mut run, envelope, producer);
    let frames = Default::default();
    let mut meanings = Meanings { producer: (!wants.raw).then_some(producer), written, frames };
    let mut places = Places::new(&run, lanes, process_names, thread_names);

    let (async_ops, unpaired) = collector.async_ops.finish();
    trouble.count(Cause::UnpairedAsync, unpaired);
    for op in async_ops {
        let frame = meanings.frame(&mut run, op.span.frame, LaneClass::Ordinary);
        // clang writes headers as async pairs, though they nest on the compiler's thread.
        if run.frames[frame].role == Role::Include {
            builders[op.lane].push(op.span);
            run.timeline.adopted_spans += 1;
        } else {
            let group = places.process_name(&mut run, places.lanes[op.lane].pid);
            run.timeline.async_spans.push(AsyncSpan { span: Span { frame, ..op.span }, group });
        }
    }

    let track_of = add_tracks(&mut run, builders, collector.latest, &mut meanings, &mut places, &mut trouble);
    let mut points = collector.flow_points;
    for point in &mut points {
        if let Binding::Own(frame) = &mut point.binding {
            let class = places.class(&run, point.lane);
            *frame = meanings.frame(&mut run, *frame, class);
        }
    }
    let find_links = || {
        let syncs = resolve_syncs(&run, &collector.syncs, &places.lanes, &track_of);
        links::links(&run, points, &track_of, &syncs, envelope.member("whyslow").is_some())
    };
    let (links, overlaps) =
        rayon::join(|| wants.links.then(find_links), || partial_overlaps(&run, wants.raw));
    run.timeline.links = links.unwrap_or_default();
    trouble.count(Cause::PartialOverlap, overlaps);
    let peaks = collector.memory_peaks.into_iter();
    run.timeline.memory_peaks = peaks.map(|(device, peak)| (places::gpu_name(device), peak)).collect();
    for ((pid, name), mut samples) in collector.counters {
        samples.order_by_key(|&(time, _)| time);
        let group = places.process_name(&mut run, pid);
        let (name, group) = (run.strings[name].to_owned(), run.strings[group].to_owned());
        run.timeline.counters.push(Counter { name, group, samples });
    }
    for instant in collector.instants {
        let frame = meanings.frame(&mut run, instant.written, LaneClass::Ordinary);
        let process = places.process_name(&mut run, places.lanes[instant.lane].pid);
        let group = if instant.scope == b'g' { StrId::EMPTY } else { process };
        let location = places.locations[instant.lane].filter(|_| !matches!(instant.scope, b'g' | b'p'));
        run.timeline.instants.push(Instant { time: instant.time, frame, tag: instant.tag, group, location });
    }
    for (lane, profile) in collector.v8.into_profiles() {
        let location = places.locate(&mut run, lane, LocationKind::Thread);
        trouble.count(Cause::UnreadableSamples, profile.add_to(&mut run, location, "js"));
    }
    if let (Some(frames), Some(samples)) = (envelope.member("stackFrames"), envelope.member("samples")) {
        let dropped =
            samples::add_stack_samples(&mut run, frames, samples, |run, tid| places.locate_tid(run, tid));
        trouble.count(Cause::UnreadableSamples, dropped);
    }

    if producer.is_kineto {
        note_window(&mut run);
    }
    if collector.latest.is_none() && run.timeline.samples.is_empty() {
        let cause = trouble.worst().map_or(String::new(), |worst| format!(": {worst}"));
        return Err(Error::missing_data(format!("the trace holds no timed events{cause}")));
    }
    if trouble.lost_data() {
        run.info.status = Status::CutShort;
    }
    trouble.report(context);
    Ok((run, track_of))
}

/// Sorts each lane that has spans into a track. Returns the track of each lane.
fn add_tracks(
    run: &mut Run,
    builders: Vec<TrackBuilder>,
    latest: Option<i64>,
    meanings: &mut Meanings,
    places: &mut Places,
    trouble: &mut Trouble,
) -> Vec<Option<usize>> {
    let sorted: Vec<_> = builders.into_par_iter().map(|builder| builder.finish(latest)).collect();
    let mut track_of = vec![None; sorted.len()];
    let first_times = sorted.iter().filter_map(|(spans, _)| spans.iter().find(|span| span.start != 0));
    let first_time = first_times.map(|span| span.start).min().unwrap_or(0);
    for (lane, (mut spans, repairs)) in sorted.into_iter().enumerate() {
        if meanings.producer.is_some_and(|producer| producer.is_kineto) {
            trouble.count(Cause::UntimedKernel, drop_untimed(run, &meanings.written, &mut spans, first_time));
        }
        run.info.has_unclosed_spans |= repairs.unclosed > 0;
        trouble.count(Cause::Unclosed, repairs.unclosed);
        trouble.count(Cause::StrayEnd, repairs.stray_ends);
        if spans.is_empty() {
            continue;
        }
        let class = places.class(run, lane);
        for span in &mut spans {
            span.frame = meanings.frame(run, span.frame, class);
        }
        let work = spans.iter().map(|span| &run.frames[span.frame]).find(|frame| !frame.role.is_overlay());
        let kineto_device = meanings.producer.is_some_and(|producer| producer.is_kineto)
            && work.is_some_and(|frame| {
                producers::device_role(run.strings[frame.category].as_bytes()).is_some()
            });
        let on_device = kineto_device || matches!(class, LaneClass::Device | LaneClass::Collectives);
        let location =
            places.locate(run, lane, if on_device { LocationKind::Stream } else { LocationKind::Thread });
        track_of[lane] = Some(run.timeline.tracks.len());
        run.timeline.tracks.push(Track { location, spans });
    }
    track_of
}

/// The number of spans that overlap another without nesting, where that is a fault.
fn partial_overlaps(run: &Run, is_raw: bool) -> u64 {
    // A parser looks ahead, so a declaration and the header after it overlap in every compilation.
    // Likewise, PyTorch opens an annotation in one Python function and closes it in another, and
    // its compiler marks each phase twice, a moment apart.
    let is_python = |frame: &Frame| !is_raw && &run.strings[frame.category] == producers::PYTHON_FUNCTION;
    let counts = |frame: &Frame| {
        !frame.role.is_overlay() && !matches!(frame.role, Role::Include | Role::Compile) && !is_python(frame)
    };
    let counted: Vec<bool> = run.frames.iter().map(counts).collect();
    run.timeline
        .tracks
        .par_iter()
        .map(|track| track.partial_overlaps(|span| counted[span.frame.index()]))
        .sum()
}

/// CUPTI gives time 0 to a record that it could not time. Such device work has no length, or lies long before
/// `first_time`, at which anything else begins. Returns how many spans were dropped.
fn drop_untimed(run: &Run, written: &[Written], spans: &mut Vec<Span>, first_time: i64) -> u64 {
    const LONG_BEFORE_NS: i64 = 10_000_000_000;
    let at_zero = spans.partition_point(|span| span.start <= 0);
    let is_untimed = |span: &mut Span| {
        let category = &run.strings[written[span.frame.index()].category];
        span.start == 0
            && (span.end == 0 || first_time > LONG_BEFORE_NS)
            && producers::device_role(category.as_bytes()).is_some()
    };
    spans.extract_if(..at_zero, is_untimed).count() as u64
}

/// Finds the tracks of the streams that `syncs` name. A stream without one has no work to wait for.
fn resolve_syncs(
    run: &Run,
    syncs: &[(StrId, WrittenSync)],
    lanes: &[Lane],
    track_of: &[Option<usize>],
) -> Vec<Sync> {
    let numbered = |(lane, track): (&Lane, &Option<usize>)| {
        Some(((lane.pid, run.strings[lane.tid].parse().ok()?), (*track)?))
    };
    let tracks: Map<(StrId, u64), usize> = lanes.iter().zip(track_of).filter_map(numbered).collect();
    let resolve = |&(device, WrittenSync { call, awaited, recorded_by, waiting }): &(StrId, WrittenSync)| {
        let track = |stream| tracks.get(&(device, stream)).copied();
        let waiting = match waiting {
            Some(stream) => Some(track(stream)?),
            None => None,
        };
        Some(Sync { call, awaited: track(awaited)?, recorded_by, waiting })
    };
    syncs.iter().filter_map(resolve).collect()
}

/// Notes which steps of which process the file holds, by which successive windows are recognised.
fn note_window(run: &mut Run) {
    let steps = || run.frames.iter().filter_map(|frame| producers::step_number(&run.strings[frame.name]));
    let host = run.locations.iter().find(|location| location.kind == LocationKind::Thread);
    if let (Some(first), Some(last), Some(host)) = (steps().min(), steps().max(), host) {
        run.info.window = Some(Window { process: host.group.clone(), steps: first..=last });
    }
}

/// Fills in what the members around the events say of the run.
fn describe(run: &mut Run, envelope: &Envelope, producer: Producer) {
    fn number<T: std::str::FromStr>(raw: Option<&[u8]>) -> Option<T> {
        json::value_text(raw?).parse().ok()
    }
    let microseconds =
        number::<i64>(envelope.member("beginningOfTime")).and_then(|time| time.checked_mul(1000));
    run.timeline.origin = number(envelope.member("baseTimeNanoseconds")).or(microseconds);

    let job = envelope.member("distributedInfo").unwrap_or_default();
    if let Some(rank) = number(json::member(job, "rank")) {
        run.info.job = Some(Job::Rank { rank, size: number(json::member(job, "world_size")) });
    } else if producer.is_llvm {
        run.info.job = Some(Job::Piece("compilation"));
    }
    run.timeline.accelerator = envelope.member("deviceProperties").and_then(kineto::accelerator);
    let first_device = envelope.member("deviceProperties").and_then(|list| list.get(1..)).unwrap_or_default();
    if let Some(name) = json::member(first_device.trim_ascii_start(), "name").filter(|name| name != b"\"\"") {
        run.info.attributes.insert("device".to_owned(), json::value_text(name).into_owned());
    }
}

/// The frame that each written identity becomes, on each class of lane.
struct Meanings {
    /// `None` takes spans as written.
    producer: Option<Producer>,
    written: Distinct<Written>,
    /// Empty for a class that no lane has.
    frames: [Vec<Option<FrameId>>; LaneClass::COUNT],
}

impl Meanings {
    #[inline]
    fn frame(&mut self, run: &mut Run, written: FrameId, class: LaneClass) -> FrameId {
        match self.frames[class as usize].get(written.index()) {
            Some(&Some(frame)) => frame,
            _ => self.new_frame(run, written, class),
        }
    }

    #[inline(never)]
    fn new_frame(&mut self, run: &mut Run, written: FrameId, class: LaneClass) -> FrameId {
        let frames = &mut self.frames[class as usize];
        frames.resize(self.written.len(), None);
        let identity = self.written[written.index()];
        let frame = run.frames.intern(match self.producer {
            Some(producer) => producer.frame(identity, class, &mut run.strings),
            None => Frame { category: identity.category, ..Frame::named(identity.name) },
        });
        *frames[written.index()].insert(frame)
    }
}
