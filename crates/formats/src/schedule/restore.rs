//! Undoes what a writer did to suit viewers.

use std::cmp::Reverse;

use whyslow_model::{Map, Run, SpanRef, limits};

use super::plan::Plan;
use crate::trace_event::WrittenLane;

/// Divides every time by `scale`, and adds `zero`.
pub(super) fn times(run: &mut Run, scale: i64, zero: i64) {
    if (scale, zero) == (1, 0) {
        return;
    }
    let timeline = &mut run.timeline;
    timeline.origin = timeline.origin.map(|origin| origin.saturating_sub(zero)).filter(|&origin| origin != 0);
    let spans = timeline.tracks.iter_mut().flat_map(|track| &mut track.spans);
    let spans = spans.chain(timeline.async_spans.iter_mut().map(|operation| &mut operation.span));
    let ends = spans.flat_map(|span| [&mut span.start, &mut span.end]);
    let samples = timeline.counters.iter_mut().flat_map(|counter| &mut counter.samples).map(|(time, _)| time);
    let instants = timeline.instants.iter_mut().map(|instant| &mut instant.time);
    for time in ends.chain(samples).chain(instants) {
        *time = time.div_euclid(scale).saturating_add(zero).clamp(-limits::TIMESTAMP, limits::TIMESTAMP);
    }
    for track in &mut timeline.tracks {
        // Only fractions of a cycle, which no simulator writes, can have changed the order.
        track.spans.sort_by_key(|span| (span.start, Reverse(span.end)));
    }
}

/// Moves the spans of extra threads back to their lanes, so that shared time is counted once again.
pub(super) fn lanes(run: &mut Run, plan: &Plan, written: &[WrittenLane]) {
    if plan.extra_threads.is_empty() {
        return;
    }
    let track_of: Map<_, _> =
        written.iter().filter_map(|lane| Some(((lane.pid?, lane.tid?), lane.track?))).collect();
    let mut tracks = std::mem::take(&mut run.timeline.tracks);
    let mut home: Vec<usize> = (0..tracks.len()).collect();
    for &[pid, tid, first] in &plan.extra_threads {
        if let Some((&extra, &own)) = track_of.get(&(pid, tid)).zip(track_of.get(&(pid, first))) {
            home[extra] = own;
        }
    }
    // Each track's spans, with where they were; and where each has gone.
    let (mut gathered, mut moved) = (vec![Vec::new(); tracks.len()], Vec::new());
    for (from, track) in tracks.iter_mut().enumerate() {
        moved.push(vec![SpanRef::new(0, 0); track.spans.len()]);
        let spans = std::mem::take(&mut track.spans).into_iter().enumerate();
        gathered[home[from]].extend(spans.map(|(index, span)| (span, from, index)));
    }
    for (mut track, mut spans) in tracks.into_iter().zip(gathered).filter(|(_, spans)| !spans.is_empty()) {
        spans.sort_by_key(|(span, ..)| (span.start, Reverse(span.end)));
        for (span, from, index) in spans {
            moved[from][index] = SpanRef::new(run.timeline.tracks.len(), track.spans.len());
            track.spans.push(span);
        }
        run.timeline.tracks.push(track);
    }
    for end in run.timeline.links.iter_mut().flat_map(|link| [&mut link.from, &mut link.to]) {
        *end = moved[end.track as usize][end.index as usize];
    }
}
