//! Whole spans and begin/end events, in any order, made into a track.

use std::cmp::Reverse;

use super::{Span, TagId};
use crate::FrameId;

/// Marks a span whose end event has not been paired yet.
const OPEN: i64 = i64::MIN;
/// How many spans that start together an end chooses among.
const TIED_SPANS: usize = 256;

/// What [`TrackBuilder::finish`] had to decide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TrackRepairs {
    /// Begins with no end.
    pub unclosed: u64,
    /// Ends with no begin. They are ignored.
    pub stray_ends: u64,
}

#[derive(Clone, Debug)]
struct End {
    time: i64,
    /// The number of spans written before it, which orders it among begins at the same time.
    position: u32,
    frame: Option<FrameId>,
    tag: TagId,
    /// Whether events were lost after it, so that it ends every open span.
    is_gap: bool,
}

/// Collects the events of one location.
#[derive(Clone, Debug, Default)]
pub struct TrackBuilder {
    spans: Vec<Span>,
    ends: Vec<End>,
    has_begins: bool,
}

impl TrackBuilder {
    /// Adds a whole span.
    #[inline]
    pub fn push(&mut self, span: Span) {
        self.spans.push(span);
    }

    /// Opens a span.
    pub fn begin(&mut self, time: i64, frame: FrameId, tag: TagId) {
        self.has_begins = true;
        self.spans.push(Span { start: time, end: OPEN, frame, tag });
    }

    /// Closes the innermost span that is open at `time`, which takes `tag` if it has none.
    pub fn end(&mut self, time: i64, tag: TagId) {
        self.ends.push(End { time, position: self.spans.len() as u32, frame: None, tag, is_gap: false });
    }

    /// As [`Self::end`], where `frame` decides between open spans that start together.
    pub fn end_of(&mut self, frame: FrameId, time: i64, tag: TagId) {
        self.ends.push(End {
            time,
            position: self.spans.len() as u32,
            frame: Some(frame),
            tag,
            is_gap: false,
        });
    }

    /// Says that events were lost after `time`. The spans that are open then end there, since a later end
    /// may belong to a begin that was lost.
    pub fn gap(&mut self, time: i64) {
        self.ends.push(End {
            time,
            position: self.spans.len() as u32,
            frame: None,
            tag: TagId::NONE,
            is_gap: true,
        });
    }

    /// Pairs begins with ends, then puts the spans in the order of a [`super::Track`].
    /// A span that never ends is closed at `close_at` or, without that, dropped.
    pub fn finish(mut self, close_at: Option<i64>) -> (Vec<Span>, TrackRepairs) {
        let stray_ends = self.pair();
        let unclosed = if self.has_begins { self.close(close_at) } else { 0 };
        sort(&mut self.spans);
        (self.spans, TrackRepairs { unclosed, stray_ends })
    }

    fn close(&mut self, close_at: Option<i64>) -> u64 {
        let mut unclosed = 0;
        self.spans.retain_mut(|span| {
            if span.end == OPEN {
                unclosed += 1;
                span.end = close_at.map_or(OPEN, |time| time.max(span.start));
            }
            span.end != OPEN
        });
        unclosed
    }

    fn pair(&mut self) -> u64 {
        let mut ends = std::mem::take(&mut self.ends);
        if ends.is_empty() {
            return 0;
        }
        let spans = &mut self.spans;
        let mut begins: Vec<u32> =
            (0..spans.len() as u32).filter(|&index| spans[index as usize].end == OPEN).collect();
        begins.sort_by_key(|&index| spans[index as usize].start);
        ends.sort_by_key(|end| end.time);

        let mut begins = begins.into_iter().peekable();
        let (mut open, mut stray) = (Vec::new(), 0);
        for end in ends {
            let precedes = |&index: &u32| (spans[index as usize].start, index) < (end.time, end.position);
            open.extend(std::iter::from_fn(|| begins.next_if(precedes)));
            if end.is_gap {
                open.drain(..).for_each(|index| spans[index as usize].end = end.time);
                continue;
            }
            let Some(index) = closed_by(&end, &open, spans).map(|place| open.remove(place)) else {
                stray += 1;
                continue;
            };
            let span = &mut spans[index as usize];
            span.end = end.time;
            if span.tag == TagId::NONE {
                span.tag = end.tag;
            }
        }
        stray
    }
}

/// The place in `open` of the span that `end` closes. Times cannot say which of several that start
/// together is the innermost, and some tracers write a child's pair of events before its parent's.
fn closed_by(end: &End, open: &[u32], spans: &[Span]) -> Option<usize> {
    let (last, span) = (open.len().checked_sub(1)?, |place: usize| &spans[open[place] as usize]);
    let tied =
        || (0..=last).rev().take(TIED_SPANS).take_while(|&place| span(place).start == span(last).start);
    let is_named = |place: &usize| Some(span(*place).frame) == end.frame;
    let is_earlier = |place: &usize| open[*place] < end.position;
    let earlier = || tied().filter(is_earlier);
    // A span that begins as another ends may have been written first.
    let before_tied =
        || tied().last()?.checked_sub(1).filter(|place| span(last).start == end.time && is_named(place));
    let named = earlier().find(is_named).or_else(|| tied().find(is_named)).or_else(before_tied);
    named.or_else(|| earlier().next()).or(Some(last))
}

/// A stable sort into track order.
///
/// Most tracers write a span as it ends, so it is out of place only by the spans inside it, and an
/// insertion sort is several times faster than a general one. Other orders soon exhaust its budget.
fn sort(spans: &mut [Span]) {
    const MOVES_PER_SPAN: usize = 32;
    let key = |span: &Span| (span.start, Reverse(span.end));
    let mut budget = 0;
    for next in 1..spans.len() {
        let (span, mut place) = (spans[next], next);
        while place > 0 && key(&spans[place - 1]) > key(&span) {
            spans[place] = spans[place - 1];
            place -= 1;
        }
        spans[place] = span;
        // Little is saved up, so that a few long moves end the attempt.
        match (budget + MOVES_PER_SPAN).min(2 * next + 1024).checked_sub(next - place) {
            Some(left) => budget = left,
            None => return spans.sort_by_key(key),
        }
    }
}
