//! Launches whose device work the profiler failed to record.

use whyslow_model::{Frame, Role, Run, Span, partition_near};

use crate::launches::Launches;

/// What a call into the runtime does, as far as it matters here.
#[derive(Clone, Copy, PartialEq)]
enum Call {
    StartsKernel,
    /// From here to the end of the capture, launches build a graph and start nothing.
    BeginsCapture,
    EndsCapture,
    Other,
}

/// The starts of those launches, in order. Work that was launched after the last recorded one is not lost: it
/// ran after the trace ended.
pub(super) fn lost_launches(run: &Run, launches: &Launches) -> Vec<i64> {
    let ops = || launches.devices.iter().flat_map(|work| &work.ops);
    let Some(last) = ops().filter_map(|op| op.launch).map(|launch| launch.call.start).max() else {
        return Vec::new();
    };
    let correlation = |span: &Span| run.timeline.tag(span.tag)?.correlation;
    let mut recorded: Vec<u64> = ops().filter_map(|op| correlation(run.timeline.span(op.at))).collect();
    // Each stream gives them in order, and this sort merges such runs.
    recorded.sort();

    let calls: Vec<Call> = run.frames.iter().map(|frame| call(run, frame)).collect();
    let (mut lost, mut near) = (Vec::new(), 0);
    for track in &run.timeline.tracks {
        let (mut is_capturing, mut previous_end) = (false, i64::MIN);
        for (position, span) in track.spans.iter().enumerate() {
            match calls[span.frame.index()] {
                Call::BeginsCapture => is_capturing = true,
                Call::EndsCapture => is_capturing = false,
                // A driver's launch inside the runtime's is the same launch.
                Call::StartsKernel if span.end > previous_end => {
                    previous_end = span.end;
                    let has_work = |number| {
                        near = partition_near(&recorded, near, |&other| other < number);
                        recorded.get(near) == Some(&number)
                    };
                    if !is_capturing
                        && span.start < last
                        && correlation(span).is_some()
                        && !correlations_inside(run, &track.spans[position..]).any(has_work)
                    {
                        lost.push(span.start);
                    }
                }
                _ => {}
            }
        }
    }
    lost.sort_unstable();
    lost
}

/// The correlation numbers of the first of `spans`, and of the calls that it holds.
fn correlations_inside<'a>(run: &'a Run, spans: &'a [Span]) -> impl Iterator<Item = u64> {
    let inside = spans.iter().take_while(|span| span.end <= spans[0].end);
    inside.filter_map(|span| run.timeline.tag(span.tag)?.correlation)
}

fn call(run: &Run, frame: &Frame) -> Call {
    let name = &run.strings[frame.label];
    if frame.role != Role::Launch {
        Call::Other
    } else if name.contains("StreamBeginCapture") {
        Call::BeginsCapture
    } else if name.contains("StreamEndCapture") {
        Call::EndsCapture
    } else if name.contains("Launch") && (name.contains("Kernel") || name.contains("Graph")) {
        Call::StartsKernel
    } else {
        Call::Other
    }
}
