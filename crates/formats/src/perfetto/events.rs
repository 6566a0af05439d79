//! Track events, gathered into a run.

use serde_json::Value;
use whyslow_model::{
    AsyncSpan, Counter, Diagnostic, Error, Frame, FrameId, Instant, Map, OrderBy, OrderedMap, OrderedSet,
    Result, Run, Span, Status, StrId, Strings, Tag, TagId, Track, TrackBuilder, Wants, limits,
};

use super::clocks::BOOT_TIME;
use super::kernel::Kernel;
use super::proto::{Annotation, Packet, TrackEvent, Unread};
use super::sequences::{Sequence, Sequences};
use super::tracks::Tracks;
use crate::input::Context;
use crate::trace_event::{Binding, EventId, FlowPoint, links};

/// What a run of slices nests on: a track, or for Chrome's older async events, an operation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Lane {
    Track(u64),
    Operation { pid: Option<i32>, id: u64, frame: FrameId },
}

/// The sequence of a packet, and which of its states the packet belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Writer {
    sequence: u32,
    generation: u64,
}

/// A counter's value, or its change.
struct Reading {
    time: i64,
    value: f64,
    writer: Writer,
}

#[derive(Default)]
pub(super) struct Events {
    wants: Wants,
    run: Run,
    sequences: Sequences,
    tracks: Tracks,
    lanes: OrderedMap<Lane, TrackBuilder>,
    flows: Vec<FlowPoint>,
    counters: OrderedMap<u64, Vec<Reading>>,
    /// With their tracks.
    instants: Vec<(u64, Instant)>,
    latest: Option<i64>,
    lost: u64,
    /// For each sequence, the lanes that it has written to since its last loss, with the latest time.
    written: Map<u32, OrderedMap<usize, i64>>,
    gaps: u64,
    kernel: Kernel,
    unread: OrderedSet<&'static str>,
}

impl Events {
    pub fn new(wants: Wants) -> Self {
        Self { wants, ..Self::default() }
    }

    pub fn add(&mut self, mut packet: Packet) -> Result<()> {
        packet.track.take().into_iter().for_each(|track| self.tracks.describe(track));
        self.unread.extend(packet.unread.as_ref().map(Unread::name));
        packet.process_tree.take().into_iter().for_each(|tree| self.kernel.name_threads(tree));
        if let Some(bundle) = packet.kernel_events.take() {
            self.kernel.add(bundle, |time| self.sequences.system.timestamp(BOOT_TIME, time.into()));
        }
        let id = packet.sequence.unwrap_or(0);
        // The first packet of every sequence has this flag too.
        if packet.previous_dropped
            && let Some(lanes) = self.written.remove(&id)
        {
            lanes.into_iter().for_each(|(lane, time)| self.lanes[lane].gap(time));
            self.gaps += 1;
        }
        let state = self.sequences.update(&packet, &mut self.run.strings);
        let Some(event) = &packet.track_event else { return Ok(()) };
        let absolute = event.absolute_microseconds.and_then(nanoseconds);
        let Some((sequence, time)) = state.and_then(|(sequence, time)| Some((sequence, absolute.or(time)?)))
        else {
            self.lost += 1;
            return Ok(());
        };
        if event.name.as_ref().is_some_and(|name| name.len() > limits::NAME_BYTES) {
            return Err(Error::too_large("a name", limits::NAME_BYTES));
        }
        let track = event.track.or(sequence.default_track).unwrap_or(0);
        let frame = self.run.frames.intern(frame(event, sequence, &mut self.run.strings));
        let tag = tag(&event.annotations, sequence, &self.wants, &mut self.run);
        self.latest = self.latest.max(Some(time));
        let writer = Writer { sequence: id, generation: sequence.generation };
        self.file(event, writer, track, Span { start: time, end: time, frame, tag });
        Ok(())
    }

    /// Files `event`, whose time, frame and tag are those of `span`.
    fn file(&mut self, event: &TrackEvent, writer: Writer, track: u64, span: Span) {
        let Span { start: time, frame, tag, .. } = span;
        let legacy = event.legacy.clone().unwrap_or_default();
        let phase =
            *b"?BEiC".get(event.kind as usize).filter(|_| event.kind != 0).unwrap_or(&(legacy.phase as u8));
        let id = legacy.global_id.or(legacy.local_id).or(legacy.unscoped_id).unwrap_or(0);
        let lane = match phase {
            b'b' | b'e' | b'S' | b'F' => Lane::Operation {
                pid: self.tracks.pid(track).filter(|_| legacy.global_id.is_none()),
                id,
                frame,
            },
            _ => Lane::Track(track),
        };
        let entry = self.lanes.entry(lane);
        let (lane, builder) = (entry.index(), entry.or_default());
        self.written.entry(writer.sequence).or_default().insert(lane, time);
        match phase {
            b'B' | b'b' | b'S' => builder.begin(time, frame, tag),
            b'E' | b'e' | b'F' => builder.end(time, tag),
            b'X' => match legacy
                .duration_microseconds
                .and_then(nanoseconds)
                .filter(|length| (0..=limits::TIMESTAMP - time).contains(length))
            {
                Some(length) => builder.push(Span { end: time + length, ..span }),
                None => self.lost += 1,
            },
            b'C' if self.wants.counters => {
                let value = event.double_counter_value.or(event.counter_value.map(|value| value as f64));
                self.counters.entry(track).or_default().extend(
                    value.filter(|value| value.is_finite()).map(|value| Reading { time, value, writer }),
                );
            }
            b'i' | b'I' | b'R' | b'n' if self.wants.instants => {
                self.instants
                    .push((track, Instant { time, frame, tag, group: StrId::EMPTY, location: None }));
            }
            _ => {}
        }
        if self.wants.links {
            let passing = event.flows.iter().chain(&event.old_flows).map(|&id| (id, true, true));
            let ending =
                event.ending_flows.iter().chain(&event.old_ending_flows).map(|&id| (id, true, false));
            let of_legacy = matches!(phase, b's' | b't' | b'f').then_some((id, phase != b's', phase != b'f'));
            for (id, receives, sends) in passing.chain(ending).chain(of_legacy) {
                let flow = (
                    StrId::EMPTY,
                    StrId::EMPTY,
                    EventId { text: self.run.strings.intern(&id.to_string()), pid: None },
                );
                let binding = if phase == b'B' { Binding::Begun(frame) } else { Binding::Enclosing };
                self.flows.push(FlowPoint { flow, lane, time, binding, receives, sends });
            }
        }
    }

    pub fn finish(self, context: &mut Context) -> Result<Run> {
        let Self { mut run, tracks, latest, .. } = self;
        let unread = Vec::from_iter(self.unread).join(", ");
        if latest.is_none() && self.kernel.is_empty() {
            let other = if unread.is_empty() {
                String::new()
            } else {
                format!(", only {unread}, which are not read")
            };
            return Err(Error::missing_data(format!(
                "the trace holds no track events and no ftrace events{other}; record with the data source track_event or linux.ftrace"
            )));
        } else if !unread.is_empty() {
            context
                .report(Diagnostic::note("unread_data", format!("some data sources are not read: {unread}")));
        }
        let (mut track_of, mut locations) = (Vec::new(), Map::default());
        let (mut unclosed, mut stray, mut unpaired) = (0, 0, 0);
        for (lane, builder) in self.lanes {
            let (uuid, is_async) = match lane {
                Lane::Track(uuid) => (Some(uuid), tracks.is_async(uuid)),
                Lane::Operation { .. } => (None, true),
            };
            let (spans, repairs) = builder.finish(latest.filter(|_| !is_async));
            track_of.push((!is_async && !spans.is_empty()).then_some(run.timeline.tracks.len()));
            if let Some(uuid) = uuid.filter(|_| !is_async) {
                (unclosed, stray) = (unclosed + repairs.unclosed, stray + repairs.stray_ends);
                if !spans.is_empty() {
                    let location = *locations.entry(uuid).or_insert(run.add_location(tracks.location(uuid)));
                    run.timeline.tracks.push(Track { location, spans });
                }
            } else {
                unpaired += repairs.unclosed + repairs.stray_ends;
                let group = run.strings.intern(&uuid.map(|uuid| tracks.group(uuid)).unwrap_or_default());
                run.timeline.async_spans.extend(spans.into_iter().map(|span| AsyncSpan { span, group }));
            }
        }
        run.info.has_unclosed_spans = unclosed > 0;
        run.timeline.links = links(&run, self.flows, &track_of, &[], false);
        for (uuid, instant) in self.instants {
            let group = run.strings.intern(&tracks.group(uuid));
            run.timeline.instants.push(Instant { group, location: locations.get(&uuid).copied(), ..instant });
        }
        run.timeline.counters =
            self.counters.into_iter().map(|(uuid, samples)| counter(&tracks, uuid, samples)).collect();

        let lost = "skipped events with no usable time, or whose names were lost with earlier packets";
        context.report(Diagnostic::warning("lost_events", lost).times(self.lost));
        context.report(
            Diagnostic::warning("stray_e", "skipped slice ends that have no matching begin").times(stray),
        );
        context.report(
            Diagnostic::note("unclosed_b", "slices without an end were closed at the end of the trace")
                .times(unclosed),
        );
        context.report(
            Diagnostic::note("unpaired_async", "skipped async operations that lack a begin or an end")
                .times(unpaired),
        );
        let message = "packets were lost, so the slices that were open end at the last event before the loss; \
                       record with a larger buffer";
        context.report(Diagnostic::warning("lost_packets", message).times(self.gaps));
        if self.gaps > 0 {
            run.info.status = Status::CutShort;
        }
        Ok(if self.kernel.is_empty() { run } else { self.kernel.add_to(run, context) })
    }
}

fn nanoseconds(microseconds: i64) -> Option<i64> {
    microseconds.checked_mul(1000).filter(|time| time.unsigned_abs() <= limits::TIMESTAMP as u64)
}

/// Text that is written out, or else interned in `table`.
fn text(
    written: Option<&Vec<u8>>,
    id: Option<&u64>,
    table: &Map<u64, StrId>,
    strings: &mut Strings,
) -> Option<StrId> {
    written.map(|bytes| strings.intern(&String::from_utf8_lossy(bytes))).or_else(|| table.get(id?).copied())
}

fn frame(event: &TrackEvent, sequence: &Sequence, strings: &mut Strings) -> Frame {
    let name = text(event.name.as_ref(), event.name_id.as_ref(), &sequence.names, strings);
    let category = text(event.categories.first(), event.category_ids.first(), &sequence.categories, strings);
    Frame { category: category.unwrap_or_default(), ..Frame::named(name.unwrap_or_default()) }
}

/// The tag of an event with these annotations, if any of them is wanted.
fn tag(annotations: &[Annotation], sequence: &Sequence, wants: &Wants, run: &mut Run) -> TagId {
    if !wants.all_arguments && wants.arguments.is_empty() {
        return TagId::NONE;
    }
    let (mut all, mut arguments) = (serde_json::Map::new(), Vec::new());
    for (key, value) in
        annotations.iter().filter_map(|each| argument(each, sequence, &run.strings)).collect::<Vec<_>>()
    {
        if wants.arguments.contains(&key) {
            let shown = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            arguments.push((run.strings.intern(&key), run.strings.intern(&shown)));
        }
        all.extend(wants.all_arguments.then_some((key, value)));
    }
    if arguments.is_empty() && all.is_empty() {
        return TagId::NONE;
    }
    let tag = run.timeline.add_tag(Tag { arguments: arguments.into(), ..Tag::default() });
    if !all.is_empty() {
        run.timeline.all_arguments.set(tag, &Value::Object(all).to_string());
    }
    tag
}

fn argument(annotation: &Annotation, sequence: &Sequence, strings: &Strings) -> Option<(String, Value)> {
    let text = |written: &Option<Vec<u8>>, id: Option<u64>, table: &Map<u64, StrId>| match written {
        Some(bytes) => Some(String::from_utf8_lossy(bytes).into_owned()),
        None => Some(strings[*table.get(&id?)?].to_owned()),
    };
    let Annotation { name, name_id, boolean, unsigned, signed, double, text_id, .. } = annotation;
    let values = [
        text(&annotation.text, *text_id, &sequence.annotation_values).map(Value::from),
        boolean.map(Value::from),
        unsigned.map(Value::from),
        signed.map(Value::from),
        double.map(Value::from),
    ];
    text(name, *name_id, &sequence.annotation_names).zip(values.into_iter().flatten().next())
}

fn counter(tracks: &Tracks, uuid: u64, readings: Vec<Reading>) -> Counter {
    let descriptor = tracks.counter(uuid).cloned().unwrap_or_default();
    let (mut sums, mut samples) = (Map::<Writer, f64>::default(), Vec::new());
    for Reading { time, mut value, writer } in readings {
        if descriptor.is_incremental {
            value = *sums.entry(writer).and_modify(|sum| *sum += value).or_insert(value);
        }
        samples.push((time, value * descriptor.multiplier.unwrap_or(1) as f64));
    }
    samples.order_by_key(|&(time, _)| time);
    Counter { name: tracks.own_name(uuid), group: tracks.group(uuid), samples }
}
