//! Links between spans, from flow events and from correlation numbers.

use whyslow_model::{FrameId, Link, LinkKind, Role, Run, Span, SpanRef, StrId};

use super::collector::EventId;
use crate::device_links::{Sync, device_links, on_device};

/// Which span of its lane a flow event belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binding {
    /// The innermost one that covers its time.
    Enclosing,
    /// The first that starts at or after its time.
    Next,
    /// The span that carried it, which starts at its time and has this frame.
    Own(FrameId),
    /// The same span, but as one point of a flow that runs on through others or ends there.
    Begun(FrameId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FlowPoint {
    /// (category, name, id).
    pub flow: (StrId, StrId, EventId),
    pub lane: usize,
    pub time: i64,
    pub binding: Binding,
    pub receives: bool,
    pub sends: bool,
}

/// All the links of `run`. `track_of` gives the track of each lane that has one. With `unique_ids`, as in
/// our own exports, an end that precedes its start cannot be that of an earlier flow.
pub(crate) fn links(
    run: &Run,
    mut points: Vec<FlowPoint>,
    track_of: &[Option<usize>],
    syncs: &[Sync],
    unique_ids: bool,
) -> Vec<Link> {
    let mut bound = Vec::new();
    points.sort_by_key(|point| (point.lane, point.time));
    for points in points.chunk_by(|left, right| left.lane == right.lane) {
        if let Some(track) = track_of[points[0].lane] {
            bind(run, track, points, &mut bound);
        }
    }
    // At one time, a flow's start comes before its end.
    bound.sort_by_key(|(point, _)| (point.flow, point.time, point.receives, !point.sends));

    let mut links = device_links(run, syncs);
    if bound.is_empty() {
        return links;
    }
    for flow in bound.chunk_by_mut(|left, right| left.0.flow == right.0.flow) {
        // A device's clock can be behind the host's, so that work seems to start before its launch.
        if let [(end, at), (start, _)] = &*flow
            && !end.sends
            && !start.receives
            && (unique_ids || on_device(run, *at))
        {
            flow.swap(0, 1);
        }
        let mut sender = None;
        for &(point, span) in &*flow {
            if let Some(from) = sender.filter(|&from| point.receives && from != span) {
                let launch =
                    run.frames[run.timeline.span(from).frame].role == Role::Launch && on_device(run, span);
                links.push(Link {
                    from,
                    to: span,
                    kind: if launch { LinkKind::Launch } else { LinkKind::Dependency },
                });
            }
            // One `flow_out` may feed many `flow_in`s, whereas `f` ends its flow.
            if point.sends || !matches!(point.binding, Binding::Own(_)) {
                sender = point.sends.then_some(span);
            }
        }
    }
    links.sort_by_key(|link| (link.to, link.from));
    links.dedup_by_key(|link| (link.to, link.from));
    links
}

/// Finds the span of each of a track's points, which are in time order.
fn bind(run: &Run, track: usize, points: &[FlowPoint], bound: &mut Vec<(FlowPoint, SpanRef)>) {
    let spans = &run.timeline.tracks[track].spans;
    let counts = |span: &Span| !run.frames[span.frame].role.is_overlay();
    let mut unseen = (0..spans.len()).filter(|&index| counts(&spans[index])).peekable();
    let mut started: Vec<usize> = Vec::new();
    for point in points {
        started.extend(std::iter::from_fn(|| unseen.next_if(|&index| spans[index].start <= point.time)));
        while started.pop_if(|&mut index| spans[index].end < point.time).is_some() {}
        let first = spans.partition_point(|span| span.start < point.time);
        let index = match point.binding {
            Binding::Enclosing => started.last().copied(),
            Binding::Next if spans.get(first).is_some_and(counts) => Some(first),
            Binding::Next => unseen.peek().copied(),
            Binding::Own(frame) | Binding::Begun(frame) => {
                let starting = spans[first..].iter().take_while(|span| span.start == point.time);
                starting.take(64).position(|span| span.frame == frame).map(|offset| first + offset)
            }
        };
        bound.extend(index.map(|index| (*point, SpanRef::new(track, index))));
    }
}
