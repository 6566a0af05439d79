//! The stretch of a file whose critical path is wanted.

use crate::names::short_name;
use crate::selection::Filter;
use crate::steps::Step;
use serde::{Deserialize, Serialize};
use whyslow_model::{Error, Frame, Interval, OrderBy, Result, Run, SpanRef};

use crate::launches::Work;

/// The share of a stretch that work must have waited in its queue for the device to set the pace.
const BACKLOG_SHARE: f64 = 0.1;

#[derive(Debug)]
pub enum Target {
    /// A step from the middle of the file or, with a range or without steps, everything.
    Usual,
    Step(u64),
    /// The spans that match; the one at this position, or else the longest.
    Span(Filter, Option<usize>),
}

/// A stretch, and the track on which its path ends.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stretch {
    pub name: String,
    pub time: Interval,
    pub track: usize,
    /// Whether it is all of the file, so that it ends only when every rank has.
    pub is_whole: bool,
}

impl Target {
    pub fn new(step: Option<u64>, span: Option<&str>, instance: Option<usize>) -> Result<Self> {
        match (step, span, instance) {
            (None, None, None) => Ok(Self::Usual),
            (Some(step), None, None) => Ok(Self::Step(step)),
            (None, Some(_), _) => Ok(Self::Span(Filter::new("--span", span)?, instance)),
            _ => Err(Error::usage("give either --step, or --span with or without --instance")),
        }
    }

    pub(super) fn find(
        &self,
        run: &Run,
        steps: &[Step],
        work: &[Work],
        range: Option<Interval>,
    ) -> Option<Stretch> {
        let within = range.unwrap_or(Interval::ALL);
        let counted = || {
            let spans = run.timeline.spans().filter(|(_, span)| !run.frames[span.frame].role.is_overlay());
            spans.filter_map(move |(at, span)| Some((at, span.interval().within(within)?)))
        };
        let of_span = |at: SpanRef| {
            let span = run.timeline.span(at);
            let name = short_name(&run.strings[run.frames[span.frame].name]);
            Some((name, span.interval().within(within)?, at.track as usize))
        };
        let (name, time, track) = match self {
            Self::Step(number) => of_span(steps.iter().find(|step| step.number == *number)?.at)?,
            Self::Usual if range.is_none() && !steps.is_empty() => of_span(steps[steps.len() / 2].at)?,
            Self::Usual => {
                let mut start = i64::MAX;
                let spans = counted().inspect(|(_, time)| start = start.min(time.start));
                let (last, time) = spans.max_by_key(|(_, time)| (time.end, time.start))?;
                let name = if range.is_some() { "the range" } else { "the whole trace" };
                (name.to_owned(), Interval { start, end: time.end }, last.track as usize)
            }
            Self::Span(pattern, instance) => {
                let matches = |frame: &Frame| {
                    pattern.keeps(&run.strings[frame.name]) || pattern.keeps(&run.strings[frame.label])
                };
                let matching: Vec<bool> = run.frames.iter().map(matches).collect();
                let mut spans: Vec<_> =
                    counted().filter(|(at, _)| matching[run.timeline.span(*at).frame.index()]).collect();
                spans.order_by_key(|(_, time)| time.start);
                let longest = || spans.iter().rev().max_by_key(|(_, time)| time.duration());
                of_span(instance.map_or_else(longest, |instance| spans.get(instance))?.0)?
            }
        };
        let is_whole = matches!(self, Self::Usual) && range.is_none() && steps.is_empty();
        Some(Stretch { name, time, is_whole, track: backlogged_stream(work, time).unwrap_or(track) })
    }

    /// Why no file holds the stretch.
    pub(super) fn not_found(&self) -> Error {
        Error::missing_data(match self {
            Self::Usual => "no span lies in --range".to_owned(),
            Self::Step(number) => {
                format!("no step {number} is recorded; `gpu --table steps` lists those that are")
            }
            Self::Span(_, None) => "no span matches --span; `top` lists the names".to_owned(),
            Self::Span(_, Some(instance)) => {
                format!("fewer than {} spans match --span; --instance counts from 0", instance + 1)
            }
        })
    }
}

/// The stream that, as `time` ends, is running work which has long been queued. The host is then
/// ahead of the device, and it is the device that sets the pace.
fn backlogged_stream(work: &[Work], time: Interval) -> Option<usize> {
    let running = work.iter().flat_map(Work::streams).filter_map(|stream| {
        let op = stream.get(stream.partition_point(|op| op.time.end < time.end))?;
        let waited = op.time.start.min(time.end) - op.launch?.call.end;
        (waited as f64 > BACKLOG_SHARE * time.duration() as f64).then_some(op)
    });
    running.min_by_key(|op| op.time.start).map(|op| op.at.track as usize)
}
