//! A part back as the runs that its source's reader gives for the same wants.
//!
//! Only bytes that a checksum vouches for are decoded, so the indexes in them are those that were written.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use parquet::data_type::{ByteArrayType, Int64Type};
use whyslow_model::{Error, FrameId, Payload, Result, Run, RunInfo, Span, TagId, Wants};
use whyslow_stored::{Part, PartRun, damaged, decode_raw};

use super::part::{self, checksum};
use super::{Manifest, columns, layout};
use crate::input::{Context, Source};
use crate::json;
use crate::registry::{Reader, format_named};

pub(super) fn read(path: &Path, context: &mut Context) -> Result<Vec<Run>> {
    let root = layout::root_of(path).unwrap_or(path);
    if path.exists() && !layout::part_file(path).is_file() {
        // A sound dataset is read part by part, so this only finds out what is wrong with it.
        Manifest::read(root)?;
        return Err(Error::missing_data("the dataset has no parts here"));
    }
    let Part { version, number, spans_checksum, diagnostics, mut runs, raw, source } = part::read(path)?;
    let wants = context.wants.clone();
    let requests_more = !wants.metrics.is_empty() || !wants.arguments.is_empty() || wants.timeline;
    // Version 1 did not keep the lines of functions' definitions, nor what the values stand for.
    let is_outdated = version == 1 && runs.iter().all(|part| part.run.simulation.is_none());
    if let (Some(source), true) = (source, requests_more || is_outdated) {
        return read_source(source, runs, context);
    }
    diagnostics.into_iter().for_each(|diagnostic| context.report(diagnostic));

    if let Some(expected) = spans_checksum {
        let file = layout::table_file(root, "spans", number);
        add_spans(&file, expected, &mut runs, &wants).map_err(|error| error.in_file(file.display()))?;
    }
    if let Some(encoded) = raw.filter(|_| wants.raw) {
        for (part, raw) in runs.iter_mut().zip(decode_raw(&encoded, version)?) {
            part.run = raw.restore(std::mem::take(&mut part.run));
        }
    }
    Ok(runs.into_iter().map(|part| as_wanted(part, &wants)).collect())
}

fn read_source(source: Vec<u8>, stored: Vec<PartRun>, context: &mut Context) -> Result<Vec<Run>> {
    let format = format_named(stored.first().ok_or_else(damaged)?.run.info.format)?;
    let Reader::Stream { read, .. } = format.reader else { return Err(damaged()) };
    let mut runs = read(&mut Source::new(Cursor::new(source), &Default::default())?, context)?;
    for (run, stored) in runs.iter_mut().zip(stored) {
        run.info = RunInfo { duration: run.info.duration, ..stored.run.info };
    }
    Ok(runs)
}

fn add_spans(file: &Path, expected: u32, runs: &mut [PartRun], wants: &Wants) -> Result<()> {
    let bytes = fs::read(crate::input::member(file)?)?;
    if checksum(&bytes) != expected {
        return Err(damaged());
    }
    let tracks = |(run, part): (usize, &PartRun)| {
        part.track_lengths.clone().into_iter().enumerate().map(move |(track, length)| (run, track, length))
    };
    let tracks: Vec<_> = runs.iter().enumerate().flat_map(tracks).collect();
    let mut places =
        tracks.into_iter().flat_map(|(run, track, length)| std::iter::repeat_n((run, track), length));
    let wants_arguments = wants.all_arguments || !wants.arguments.is_empty();
    columns::read(bytes, |group| {
        let [start, duration, frame, tag] =
            ["start", "duration", "frame", "tag"].map(|name| group.column::<Int64Type>(name));
        let (start, duration, frame, tag) = (start?, duration?, frame?, tag?);
        let arguments = wants_arguments.then(|| group.column::<ByteArrayType>("arguments")).transpose()?;
        for (row, (run, track)) in (0..start.len()).zip(&mut places) {
            let timeline = &mut runs[run].run.timeline;
            let (frame, tag) = (FrameId::new(frame[row] as usize), TagId::new(tag[row] as usize));
            let span = Span { start: start[row], end: start[row] + duration[row], frame, tag };
            timeline.tracks[track].spans.push(span);
            if let Some(Ok(object)) = arguments.as_ref().map(|arguments| arguments[row].as_utf8()) {
                timeline.all_arguments.set(tag, object);
            }
        }
        Ok(())
    })
}

/// Drops what was not asked for, since an analysis may take account of whatever it is given.
fn as_wanted(PartRun { mut run, always_has_samples, .. }: PartRun, wants: &Wants) -> Run {
    let timeline = &mut run.timeline;
    for (id, tag) in (1..).zip(&mut timeline.tags).filter(|_| !wants.arguments.is_empty()) {
        let Some(object) = timeline.all_arguments.get(TagId::new(id)) else { continue };
        for key in &wants.arguments {
            if let Some(value) = json::member_at(object.as_bytes(), key) {
                let argument = (run.strings.intern(key), run.strings.intern(&json::value_text(value)));
                tag.arguments = [&tag.arguments[..], &[argument]].concat().into();
            }
        }
    }
    for tag in &mut timeline.tags {
        tag.payload
            .take_if(|payload| !wants.devices || matches!(payload, Payload::Inputs(_)) && !wants.shapes);
    }
    clear_unless(wants.all_arguments, &mut timeline.all_arguments);
    clear_unless(wants.links, &mut timeline.links);
    clear_unless(wants.devices, &mut timeline.memory_peaks);
    clear_unless(wants.counters, &mut timeline.counters);
    clear_unless(wants.instants, &mut timeline.instants);
    let wants_samples = wants.samples || wants.sample_times && run.info.on_request.sample_times;
    clear_unless(wants_samples || always_has_samples, &mut timeline.samples);
    if !wants.communication {
        run.communication = Default::default();
    }
    run
}

fn clear_unless<T: Default>(wanted: bool, list: &mut T) {
    if !wanted {
        *list = T::default();
    }
}
