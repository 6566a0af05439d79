//! Parallel regions that the tracer did not mark, found from when the workers ran.
//!
//! EZTrace misses the combined loops that GCC emits for any schedule but the static one. A worker runs nothing
//! outside a region, so one has started whenever a worker goes on after a pause.

use whyslow_model::{FrameId, FrameKind, Interval, OrderBy, OrderedSet, Run, Span};

use super::calls::{Construct, RecordedThread};
use super::operation::{Operation, Threads};
use super::types::Call;

/// A worker that records nothing for this long is idle.
const LEAST_PAUSE_NS: i64 = 500_000;

/// Adds such regions to the constructs of `team`, which are the tracks of one process with the main one first.
/// `operations` has one for each frame.
pub(super) fn add_regions(
    run: &Run,
    operations: &[Operation],
    team: &[usize],
    threads: &mut [RecordedThread],
) {
    let Some((&main, workers)) = team.split_first() else { return };
    let is_region = |span: &Span| {
        matches!(operations[span.frame.index()], Operation::Threads(Threads::Region | Threads::ImplicitTask))
    };
    let is_work = |span: &Span| {
        operations[span.frame.index()] == Operation::Work && run.frames[span.frame].kind != FrameKind::Entry
    };
    let mut loose: Vec<Vec<(usize, &Span)>> =
        workers.iter().map(|&track| outermost(run, track, is_region, is_work)).collect();
    // Workers are known by running what the main thread runs too.
    let of_workers: OrderedSet<FrameId> = loose.iter().flatten().map(|(_, span)| span.frame).collect();
    let of_main = outermost(run, main, is_region, |span| of_workers.contains(&span.frame));
    let shared: OrderedSet<FrameId> = of_main.iter().map(|(_, span)| span.frame).collect();
    loose.iter_mut().for_each(|spans| spans.retain(|(_, span)| shared.contains(&span.frame)));

    let mut forks: Vec<i64> = Vec::new();
    for spans in &loose {
        let resumed = spans.windows(2).filter(|pair| pair[1].1.start - pair[0].1.end >= LEAST_PAUSE_NS);
        forks.extend(
            spans.first().into_iter().chain(resumed.map(|pair| &pair[1])).map(|(_, span)| span.start),
        );
    }
    forks.order();
    // A thread that wakes late starts no region: one starts only when nobody is in the middle of a span.
    let everyone: Vec<&[(usize, &Span)]> =
        std::iter::once(&of_main).chain(&loose).map(Vec::as_slice).collect();
    let mut previous = i64::MIN;
    forks.retain(|&fork| {
        let is_new = everyone.iter().all(|spans| {
            let before = &spans[..spans.partition_point(|(_, span)| span.start < fork)];
            before.last().is_none_or(|(_, span)| span.end <= fork || is_just_begun(span, fork))
        }) && everyone.iter().any(|spans| {
            let ended = &spans[..spans.partition_point(|(_, span)| span.end <= fork)];
            previous == i64::MIN || ended.last().is_some_and(|(_, span)| span.end > previous)
        });
        previous = if is_new { fork } else { previous };
        is_new
    });

    for (&track, spans) in team.iter().zip(everyone) {
        let region_of = |span: &Span| forks.partition_point(|&fork| fork < span.end);
        let own = &mut threads[track].constructs;
        // A marked region or a long pause in between ends the main thread's part too.
        let follows = |left: &(usize, &Span), right: &(usize, &Span)| {
            region_of(left.1) == region_of(right.1) && right.1.start - left.1.end < LEAST_PAUSE_NS
        };
        for part in spans.chunk_by(follows).filter(|part| region_of(part[0].1) > 0) {
            let time = Interval { start: part[0].1.start, end: part[part.len() - 1].1.end };
            let call = Call { thread: track as u32, span: part[0].0 as u32, name: 0, time };
            own.push(Construct { call, kind: Threads::Region, inner: None, worked_until: i64::MIN });
        }
        own.order_by_key(|construct| construct.call.span);
    }
}

fn is_just_begun(span: &Span, time: i64) -> bool {
    time - span.start <= (span.duration() / 4).min(10 * LEAST_PAUSE_NS)
}

/// The spans of `track` outside any region that pass `keep` and lie in no other such span, with their indices.
fn outermost(
    run: &Run,
    track: usize,
    is_region: impl Fn(&Span) -> bool,
    keep: impl Fn(&Span) -> bool,
) -> Vec<(usize, &Span)> {
    let (mut found, mut reach) = (Vec::new(), i64::MIN);
    for (index, span) in run.timeline.tracks[track].spans.iter().enumerate() {
        if span.start >= reach && (is_region(span) || keep(span)) {
            reach = span.end;
            found.extend((!is_region(span)).then_some((index, span)));
        }
    }
    found
}
