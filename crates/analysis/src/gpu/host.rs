//! What the host was doing at given times.

use whyslow_model::{FrameId, Interval, IntervalSet, Map, Role, Run};

/// A stretch in which one frame of a host thread had the thread to itself.
#[derive(Clone, Copy, Debug)]
struct Activity {
    interval: Interval,
    /// The innermost frame or, during input loading or compiling, the outermost frame that does so.
    frame: FrameId,
}

/// The activities of host threads, worked out for each thread when it is first asked about.
pub(super) struct Host<'a> {
    run: &'a Run,
    /// All the time that will be asked about.
    asked: IntervalSet,
    main: Option<usize>,
    activities: Map<usize, Vec<Activity>>,
}

impl<'a> Host<'a> {
    pub fn new(run: &'a Run, main: Option<usize>, asked: IntervalSet) -> Self {
        Self { run, asked, main, activities: Map::default() }
    }

    /// Splits `gap` among the frames that ran in it: those of the track `launcher` and, where that was
    /// idle too, those of the main thread. `None` stands for time in which neither has a span.
    pub fn split(
        &mut self,
        gap: Interval,
        launcher: Option<usize>,
        mut charge: impl FnMut(Option<FrameId>, Interval),
    ) {
        for track in [launcher, self.main].into_iter().flatten() {
            self.activities.entry(track).or_insert_with(|| activities(self.run, track, &self.asked));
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

fn activities(run: &Run, track: usize, asked: &IntervalSet) -> Vec<Activity> {
    let track = &run.timeline.tracks[track];
    let roles: Vec<Role> = run.frames.iter().map(|frame| frame.role).collect();
    let (mut stretches, mut asked) = (Vec::new(), asked.intervals());
    let keep = |owner, part: Interval| {
        asked = &asked[asked.iter().take_while(|gap| gap.end <= part.start).count()..];
        if asked.first().is_some_and(|gap| gap.start < part.end) {
            stretches.push((owner, part));
        }
    };
    let nested = track.sweep(Interval::ALL, |span| !roles[span.frame.index()].is_overlay(), keep);
    let mut charged: Vec<FrameId> = Vec::with_capacity(nested.len());
    for span in &nested {
        let above = span.parent().map(|parent| charged[parent]);
        let phase = above.filter(|frame| matches!(roles[frame.index()], Role::Input | Role::Compile));
        charged.push(phase.unwrap_or(track.spans[span.index()].frame));
    }
    stretches.into_iter().map(|(owner, interval)| Activity { interval, frame: charged[owner] }).collect()
}
