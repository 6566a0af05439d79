//! The stored forms of a run and of what most runs hold.

use whyslow_model::*;

use super::{Stored, choice, damaged, record, stored_as};

record! {
    Run {
        info, strings, frames, locations, metrics, timeline, profile, stated_totals, sample_labels, series,
        communication, simulation, schedule, calls, nofib; saved_models, has_estimated_paths,
    }
    RunInfo {
        label, format, file, modified, parameters, attributes, status, clock, job, window;
        duration, on_request, harness, has_unclosed_spans,
    }
    Window { process, steps }
    Frame { name, label, category, module, file, line, kind, role }
    Location { name, kind, group, rank, thread }
    Metric { name, unit, better, exact, counted_by; measure, base_total, has_stretches }
    Value { path, location, amount }
    Variation { locations, by_path }
    Series { name, family, parameters, metric, observed; ending }

    Timeline {
        tracks, adopted_spans, async_spans, tags, all_arguments, links, counters, instants, memory_peaks,
        samples, origin; accelerator
    }
    Interval { start, end }
    Span { start, end, frame, tag }
    SpanRef { track, index }
    AsyncSpan { span, group }
    Tag { correlation, arguments, payload }
    Inputs { shapes; types, values }
    Exchange { operation, group, group_size, bytes, peer }
    Link { from, to, kind }
    Counter { name, group, samples }
    Instant { time, frame, tag, group, location }
    MemoryPeak { allocated, reserved }
    Sample { time, metric, value }
}

choice! {
    Parameter { 0: Number(number), 1: Word(word) }
    Status { 0: Complete, 1: CutShort, 2: Failed, 3: LimitReached, 4: Incomplete, 5: NoKernels, 6: Deadlock }
    Clock { 0: Nanoseconds, 1: Cycles { hertz } }
    Job { 0: Rank { rank, size }, 1: Piece(kind) }
    FrameKind { 0: Function, 1: Inlined, 2: Loop, 3: Line, 4: Entry }
    Role {
        0: Work, 1: Overlay, 2: CriticalPath, 3: Wait, 4: Comm, 5: Launch, 6: Copy, 7: Step, 8: Task, 9: Input,
        10: Include, 11: Sync, 12: Operator, 13: Module, 14: Annotation, 15: Compile,
    }
    LocationKind { 0: Thread, 1: Stream, 2: Core, 3: Pipe }
    Better { 0: Lower, 1: Higher, 2: Neither }
    Observed { 0: Samples(values), 1: Summary { n, mean, deviation }, 2: Missing(why), 3: Failed(why) }
    Payload { 0: Inputs(inputs), 1: Bytes(count), 2: Exchange(exchange) }
    LinkKind { 0: Launch, 1: Dependency, 2: Message }
}

macro_rules! ids {
    ($($id:ty),*) => {$(stored_as!($id, usize, Self::new);)*};
}
ids!(StrId, FrameId, LocationId, MetricId, PathId, TagId);

stored_as!(Unit, (bool, String), |(is_other, name)| match name.as_str() {
    _ if is_other => Self::Other(name.into()),
    "ns" => Self::Nanoseconds,
    "cycles" => Self::Cycles,
    "bytes" => Self::Bytes,
    "ratio" => Self::Ratio,
    "%" => Self::Percent,
    _ => Self::Count,
});

stored_as!(Strings, Vec<String>, |texts| {
    let mut strings = Self::default();
    texts.iter().for_each(|text| _ = strings.intern(text));
    strings
});

stored_as!(ArgumentTexts, Vec<Box<str>>, Self::from_list);

stored_as!(Frames, Vec<Frame>, |list| {
    let mut frames = Self::default();
    list.into_iter().for_each(|frame| _ = frames.intern(frame));
    frames
});

impl Stored for Profile {
    fn take(bytes: &mut &[u8]) -> Result<Self> {
        let mut profile = Self::default();
        for (parent, frame) in Vec::take(bytes)? {
            profile.paths.child(parent, frame);
        }
        for (metric, values) in Vec::take(bytes)? {
            *profile.values_mut(metric) = values;
        }
        profile.variations = Stored::take(bytes)?;
        Ok(profile)
    }
}

/// A field at a time, and starts as differences.
impl Stored for Track {
    fn take(bytes: &mut &[u8]) -> Result<Self> {
        let (location, length): (_, usize) = Stored::take(bytes)?;
        let (mut spans, mut start) = (Vec::new(), 0);
        for _ in 0..length {
            start += i64::take(bytes)?;
            spans.push(Span { start, end: start, frame: FrameId::default(), tag: TagId::NONE });
        }
        for span in &mut spans {
            span.end += u64::take(bytes)? as i64;
        }
        for span in &mut spans {
            (span.frame, span.tag) = Stored::take(bytes)?;
        }
        Ok(Self { location, spans })
    }
}

impl Stored for Diagnostic {
    fn take(bytes: &mut &[u8]) -> Result<Self> {
        let severity = [Severity::Note, Severity::Warning, Severity::Error][usize::take(bytes)?.min(2)];
        let mut each = Self::new(severity, Stored::take(bytes)?, String::take(bytes)?);
        (each.line, each.byte, each.count) = Stored::take(bytes)?;
        Ok(each)
    }
}
