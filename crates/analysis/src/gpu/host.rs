//! What the host was doing while a device sat idle.

use whyslow_model::{FrameId, Interval, LocationKind, Map, Role, Run};

/// A stretch in which one frame of a host thread had the thread to itself.
#[derive(Clone, Copy, Debug)]
pub(super) struct Activity {
    pub interval: Interval,
    /// The innermost frame or, during input loading, the outermost frame that loads.
    pub frame: FrameId,
}

/// The activities of host threads, worked out for each thread when it is first asked about.
pub(super) struct Host<'a> {
    run: &'a Run,
    range: Interval,
    /// The track that drives the work: the one with the steps, or else with the most spans.
    main: Option<usize>,
    activities: Map<usize, Vec<Activity>>,
}

impl<'a> Host<'a> {
    pub fn new(run: &'a Run, range: Interval) -> Self {
        let tracks = run.timeline.tracks.iter().enumerate();
        let threads =
            tracks.filter(|(_, track)| run.locations[track.location.index()].kind == LocationKind::Thread);
        let main = threads.max_by_key(|(_, track)| {
            let has = |role| track.spans.iter().any(|span| run.frames[span.frame].role == role);
            (has(Role::Step), has(Role::Launch), track.spans.len())
        });
        Self { run, range, main: main.map(|(position, _)| position), activities: Map::default() }
    }

    /// Splits `gap` among the frames that ran in it: those of `launcher`, the track that launched the
    /// work which ends the gap, and where that was idle too, those of the main thread.
    /// `None` stands for time in which neither has a span.
    pub fn split(
        &mut self,
        gap: Interval,
        launcher: Option<usize>,
        mut charge: impl FnMut(Option<FrameId>, Interval),
    ) {
        for track in [launcher, self.main].into_iter().flatten() {
            self.activities.entry(track).or_insert_with(|| activities(self.run, track, self.range));
        }
        let of = |track: Option<usize>| track.map_or(&[][..], |track| &self.activities[&track]);
        cover(of(launcher), gap, &mut |frame, part| match frame {
            Some(_) => charge(frame, part),
            None => cover(of(self.main), part, &mut charge),
        });
    }
}

/// Calls `each` for the pieces of `gap`, in order, with the activity's frame where there is one.
fn cover(activities: &[Activity], gap: Interval, each: &mut impl FnMut(Option<FrameId>, Interval)) {
    let first = activities.partition_point(|activity| activity.interval.end <= gap.start);
    let mut now = gap.start;
    for activity in &activities[first..] {
        let Some(part) = activity.interval.within(gap) else { break };
        if now < part.start {
            each(None, Interval { start: now, end: part.start });
        }
        each(Some(activity.frame), part);
        now = part.end;
    }
    if now < gap.end {
        each(None, Interval { start: now, end: gap.end });
    }
}

fn activities(run: &Run, track: usize, range: Interval) -> Vec<Activity> {
    let track = &run.timeline.tracks[track];
    let role = |frame: FrameId| run.frames[frame].role;
    let mut stretches = Vec::new();
    let nested = track.sweep(
        range,
        |span| !role(span.frame).is_overlay(),
        |owner, part| stretches.push((owner, part)),
    );
    let mut charged: Vec<FrameId> = Vec::with_capacity(nested.len());
    for span in &nested {
        let loader = span.parent().map(|parent| charged[parent]).filter(|&frame| role(frame) == Role::Input);
        charged.push(loader.unwrap_or(track.spans[span.index()].frame));
    }
    stretches.into_iter().map(|(owner, interval)| Activity { interval, frame: charged[owner] }).collect()
}
