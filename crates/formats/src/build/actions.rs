//! A build's actions made into a timeline with a track for each job slot.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use whyslow_model::{Frame, Interval, Location, LocationId, OrderBy, Role, Run, Span, SpanRef, TagId, Track};

/// One command that the build tool ran.
pub(super) struct Action {
    pub name: String,
    pub time: Interval,
}

/// The run of `actions`, and the span of each. The logs do not say which slot ran an action, so each goes to
/// the first one that is free.
pub(super) fn timeline(actions: &[Action]) -> (Run, Vec<SpanRef>) {
    let mut run = Run::default();
    let mut order: Vec<usize> = (0..actions.len()).collect();
    order.order_by_key(|&position| (actions[position].time.start, Reverse(actions[position].time.end)));
    let mut spans = vec![SpanRef::new(0, 0); actions.len()];
    let mut busy_until: BinaryHeap<Reverse<(i64, usize)>> = BinaryHeap::new();
    let mut free: BinaryHeap<Reverse<usize>> = BinaryHeap::new();
    for position in order {
        let Action { name, time } = &actions[position];
        while let Some(&Reverse((end, slot))) = busy_until.peek()
            && end <= time.start
        {
            busy_until.pop();
            free.push(Reverse(slot));
        }
        let slot = match free.pop() {
            Some(Reverse(slot)) => slot,
            None => {
                let location = add_slot(&mut run);
                run.timeline.tracks.push(Track { location, spans: Vec::new() });
                run.timeline.tracks.len() - 1
            }
        };
        busy_until.push(Reverse((time.end, slot)));
        let frame = run.frames.intern(Frame { role: Role::Action, ..Frame::named(run.strings.intern(name)) });
        let track = &mut run.timeline.tracks[slot].spans;
        spans[position] = SpanRef::new(slot, track.len());
        track.push(Span { start: time.start, end: time.end, frame, tag: TagId::NONE });
    }
    (run, spans)
}

pub(super) fn add_slot(run: &mut Run) -> LocationId {
    let name = format!("job {}", run.locations.len() + 1);
    run.add_location(Location { name, group: "build".to_owned(), ..Location::default() })
}
