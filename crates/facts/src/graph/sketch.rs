//! What the graph keeps of one file: the lanes and arrows around one stretch.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use whyslow_model::{FrameId, FrameKind, Interval, PathId, RecentPaths, Role, Run, Span, Visitor};

use super::arrows::{Arrow, Arrows, Point, Reason, shown_span};
use super::code::{Code, CodeTree, SegmentKind};
use super::lane::Lane;
use super::question::PathQuestion;
use super::target::{Stretch, Target};
use crate::activity::{Activity, is_active};
use crate::classify::Classes;
use crate::engine::File;
use crate::launches::{Launches, Work, is_stream};
use crate::steps::{Step, Steps};
use crate::waits::operation::{Operation, Threads};

/// The most that a wait which did not bind is assumed to take to pass on, once it does.
const GREATEST_LATENCY_NS: i64 = 5_000;
/// The same from one piece of work to the next in a stream's queue.
const QUEUE_LATENCY_NS: i64 = 1_500;
/// The steps of a device that are replayed, so that memory does not grow with the length of its trace.
const MOST_STEPS: usize = 8;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Sketch {
    /// `None` if the file does not hold the stretch that was asked for.
    pub(super) stretch: Option<Stretch>,
    /// The typical steps in the stretch, or 0 if it is not made of those.
    pub(super) steps: usize,
    /// The stretch, and as much around it as another rank's path may run through.
    pub(super) window: Option<Interval>,
    /// The start of the file's first span.
    pub(super) first: i64,
    /// The stretch is over when all these are.
    pub(super) ends: Vec<Point>,
    pub(super) codes: CodeTree,
    /// One for each track.
    pub(super) lanes: Vec<Lane>,
    /// In order of target. Of those with one target, the one that decided its time comes first.
    pub(super) ties: Vec<Tie>,
}

/// An arrow, and how much it mattered.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Tie {
    pub from: Point,
    pub to: Point,
    pub slack: i64,
    /// The slack of the target's own lane: the time for which it waited.
    pub idle: i64,
    pub kind: SegmentKind,
    /// What the time between the two is named after.
    pub code: FrameId,
}

struct Builder<'a> {
    run: &'a Run,
    activity: &'a Activity,
    classes: Arc<Classes>,
    question: Option<&'a PathQuestion>,
    window: Interval,
    tree: CodeTree,
    /// By frame, once it has been seen.
    codes: Vec<Option<FrameId>>,
}

/// Fills a lane while its track is walked.
struct Filler<'a, 'b> {
    builder: &'a mut Builder<'b>,
    recent: &'a mut RecentPaths,
    lane: Lane,
    /// The parent of the outermost spans.
    base: PathId,
    /// The end of the last piece.
    reach: i64,
}

impl Sketch {
    /// `None` if no path is asked for, and the file has neither device work nor anything that synchronises.
    pub(super) fn of(file: &File<'_>) -> Option<Self> {
        Self::for_question(file, file.query.settings::<PathQuestion>())
    }

    /// The typical steps of a file that has a device, whichever stretch is asked about.
    pub(crate) fn of_device_steps(file: &File<'_>) -> Option<Self> {
        let applies = file.range.is_none()
            && !file.index::<Steps>().is_empty()
            && !file.index::<Launches>().devices.is_empty();
        applies.then(|| Self::for_question(file, None))?
    }

    fn for_question(file: &File<'_>, question: Option<&PathQuestion>) -> Option<Self> {
        let run = file.run;
        let tracks = run.timeline.tracks.len();
        let synchronises = || {
            run.frames.iter().any(|frame| match Operation::of(&run.strings[frame.label]) {
                Operation::Work => frame.role == Role::Comm,
                Operation::Threads(Threads::Construct | Threads::Release) => false,
                Operation::Mpi(_) | Operation::Threads(_) => true,
            })
        };
        if tracks == 0
            || question.is_none() && !(0..tracks).any(|track| is_stream(run, track)) && !synchronises()
        {
            return None;
        }
        let (extent, steps, launches) = (file.extent()?, file.index::<Steps>(), file.index::<Launches>());
        let replayed = if question.is_none() { replayed_steps(&steps, file, &launches) } else { Vec::new() };
        let stretch = match (question, replayed.first().zip(replayed.last())) {
            (Some(question), _) => question.target.find(run, &steps, &launches.devices, file.range),
            (None, Some((first, last))) => Some(Stretch {
                name: "a typical step".to_owned(),
                time: first.time.hull(last.time),
                track: first.at.track as usize,
                is_whole: false,
            }),
            (None, None) => Target::Usual.find(run, &[], &[], file.range),
        };
        let mut sketch = Self { first: extent.start, steps: replayed.len(), ..Self::default() };
        let Some(stretch) = stretch else { return Some(sketch) };

        let mut active = vec![Interval { start: stretch.time.start, end: Interval::ALL.end }; tracks];
        sketch.ends.push((stretch.track, stretch.time.end));
        if question.is_none() {
            active.fill(stretch.time);
            sketch.add_ends(run, &launches, &stretch, &mut active);
        }
        let covered = sketch
            .ends
            .iter()
            .fold(stretch.time, |time, &(_, end)| Interval { end: end.max(time.end), ..time });
        let margin =
            if run.info.rank().is_some() { stretch.time.duration() / sketch.steps.max(1) as i64 } else { 0 };
        let around =
            Interval { start: covered.start.saturating_sub(margin), end: covered.end.saturating_add(margin) };
        // The ranks of one file may each have a clock of their own.
        let holds_ranks = launches.devices.is_empty() && run.info.rank().is_none() && question.is_none();
        let window = if holds_ranks { extent } else { around.within(Interval::ALL).unwrap_or(covered) };

        let activity = file.index::<Activity>();
        let codes = vec![None; run.frames.iter().len()];
        let mut builder = Builder {
            run,
            activity: &activity,
            classes: file.index(),
            question: file.query.settings(),
            window,
            tree: CodeTree::default(),
            codes,
        };
        let mut recent = RecentPaths::new(builder.codes.len());
        sketch.lanes = (0..tracks).map(|track| builder.lane(track, active[track], &mut recent)).collect();
        sketch.ties =
            builder.ties(Arrows::find(run, &launches, &steps, &activity, window), stretch.time.start);
        Some(Self { stretch: Some(stretch), window: Some(window), codes: builder.tree, ..sketch })
    }

    /// A stream belongs to the stretch while it runs the work that was launched in it, whatever its backlog.
    fn add_ends(&mut self, run: &Run, launches: &Launches, stretch: &Stretch, active: &mut [Interval]) {
        let is_of_steps = self.steps > 0;
        for stream in launches.devices.iter().flat_map(Work::streams) {
            let track = stream[0].at.track as usize;
            let own = stream
                .iter()
                .filter(|op| !(is_of_steps && op.is_backlog))
                .filter(|op| stretch.time.contains(if is_of_steps { op.asked_at() } else { op.time.start }));
            let time = own.map(|op| op.time).reduce(Interval::hull);
            active[track] = time.unwrap_or(Interval { end: stretch.time.start, ..stretch.time });
            self.ends.extend(time.map(|time| (track, time.end)));
        }
        if !is_of_steps && let Some(main) = launches.main_thread.filter(|_| !launches.devices.is_empty()) {
            // The last span to end may be that of a thread which only sleeps.
            let spans = run.timeline.tracks[main]
                .spans
                .iter()
                .filter(|span| !run.frames[span.frame].role.is_overlay());
            let end = spans.map(|span| span.end).max().unwrap_or(stretch.time.end);
            self.ends[0] = (main, end.clamp(stretch.time.start, stretch.time.end));
        }
    }
}

/// The longest unbroken run of typical steps or, on a device, the middle of it.
fn replayed_steps(steps: &Steps, file: &File<'_>, launches: &Launches) -> Vec<Step> {
    let typical = steps.typical(file.range);
    let position = |step: &Step| steps.partition_point(|other| other.time.start < step.time.start);
    let runs = typical.chunk_by(|left, right| position(left) + 1 == position(right));
    let longest = runs.max_by_key(|run| run.len()).unwrap_or_default();
    let count = if launches.devices.is_empty() { longest.len() } else { longest.len().min(MOST_STEPS) };
    longest[(longest.len() - count) / 2..][..count].to_vec()
}

impl Visitor for Filler<'_, '_> {
    type Open = PathId;

    #[inline]
    fn enter(&mut self, _: usize, span: &Span, parent: Option<PathId>) -> PathId {
        let parent = parent.unwrap_or(self.base);
        self.recent.child(parent, span.frame, || self.builder.path(parent, span.frame))
    }

    #[inline]
    fn own(&mut self, path: PathId, time: Interval) {
        if self.reach < time.start {
            self.lane.push(self.reach, PathId::ROOT);
        }
        self.lane.push(time.start, path);
        self.reach = time.end;
    }
}

impl Builder<'_> {
    fn path(&mut self, parent: PathId, frame: FrameId) -> PathId {
        match self.run.frames[frame].kind {
            // Such a frame only says which thread it is.
            FrameKind::Entry => parent,
            _ => {
                let code = self.code(frame);
                self.tree.paths.child(parent, code)
            }
        }
    }

    fn code(&mut self, id: FrameId) -> FrameId {
        let (run, frame) = (self.run, &self.run.frames[id]);
        *self.codes[id.index()].get_or_insert_with(|| {
            let (name, label) = (&run.strings[frame.name], &run.strings[frame.label]);
            let role = match (frame.role, Operation::of(label)) {
                (_, Operation::Mpi(_)) => Role::Comm,
                (role, _) => role,
            };
            self.tree.intern(Code {
                label: label.into(),
                role,
                file: run.strings[frame.file].into(),
                line: frame.line,
                is_foreign: match role {
                    Role::Work | Role::Module => !self.classes[id].is_user(),
                    _ => role != Role::Annotation,
                },
                what_if: self.question.and_then(|question| question.matching([name, label])),
            })
        })
    }

    fn lane(&mut self, position: usize, active: Interval, recent: &mut RecentPaths) -> Lane {
        let (run, window) = (self.run, self.window);
        let (track, on_device) = (&run.timeline.tracks[position], is_stream(run, position));
        let spans = track.starting_before(window.end).len() - track.starting_before(window.start).len();
        let lane =
            Lane::new(run.locations[track.location.index()].name.clone(), on_device, active, 2 * spans);
        let base = if on_device { self.tree.device } else { PathId::ROOT };
        let mut filler = Filler { builder: self, recent, lane, base, reach: i64::MIN };
        track.walk(window, |span| is_active(run.frames[span.frame].role, on_device), &mut filler);
        let Filler { mut lane, reach, .. } = filler;
        lane.push(reach, PathId::ROOT);
        lane.shrink_to_fit();
        lane
    }

    /// `start` is that of the stretch.
    fn ties(&mut self, mut arrows: Vec<Arrow>, start: i64) -> Vec<Tie> {
        arrows.sort_by_key(|arrow| arrow.to);
        let mut points: Vec<Point> = arrows.iter().flat_map(|arrow| [arrow.from, arrow.to]).collect();
        points.sort();
        let (mut ties, mut passed) = (Vec::with_capacity(arrows.len()), 0);
        for incoming in arrows.chunk_by(|left, right| left.to == right.to) {
            let (track, time) = incoming[0].to;
            passed += points[passed..].iter().take_while(|&&point| point < (track, time)).count();
            let earlier = points[..passed].last().filter(|point| point.0 == track).map(|point| point.1);
            let earlier = earlier.max((start < time).then_some(start)).unwrap_or(self.window.start);
            if earlier < time {
                self.tie(incoming, earlier, &mut ties);
            }
        }
        ties
    }

    /// Adds the ties for `arrows`, which have one target. `earlier` is the last point before it on its track.
    fn tie(&mut self, arrows: &[Arrow], earlier: i64, ties: &mut Vec<Tie>) {
        let (run, (track, time)) = (self.run, arrows[0].to);
        let (activity, spans) = (self.activity.track(run, track), &run.timeline.tracks[track].spans);
        let (piece, span) = activity.at(time - 1);
        let role = span.map(|span| run.frames[spans[shown_span(run, activity, track, span)].frame].role);
        let (previous, on_device) = (earlier.max(piece.start), is_stream(run, track));
        // Whether the piece is a wait for this arrow, which would have been shorter had that come sooner.
        let awaits = |arrow: &Arrow| match (span, arrow.reason) {
            (None, _) => true,
            (Some(_), Reason::Launch | Reason::Stream) => false,
            (Some(_), Reason::Sync | Reason::Join) => true,
            (Some(span), Reason::Flow) => {
                spans[span].end > time || matches!(role, Some(Role::Wait | Role::Comm))
            }
        };
        let awaited =
            (0..arrows.len()).filter(|&arrow| arrows[arrow].from.1 > previous && awaits(&arrows[arrow]));
        let binding = awaited.max_by_key(|&arrow| arrows[arrow].from.1);
        let binding_length = time - binding.map_or(previous, |arrow| arrows[arrow].from.1);
        let slack = |length: i64, latency: i64| length - length.min(binding_length).min(latency);
        let own_latency = if on_device { QUEUE_LATENCY_NS } else { GREATEST_LATENCY_NS };
        let idle = binding.map_or(0, |_| slack(time - previous, own_latency));
        for position in binding.into_iter().chain((0..arrows.len()).filter(|&arrow| Some(arrow) != binding)) {
            let Arrow { from, to, reason, frame } = arrows[position];
            ties.push(Tie {
                from,
                to,
                slack: if Some(position) == binding { 0 } else { slack(time - from.1, GREATEST_LATENCY_NS) },
                idle,
                kind: match reason {
                    Reason::Launch => SegmentKind::LaunchDelay,
                    Reason::Stream => SegmentKind::KernelGap,
                    Reason::Sync => SegmentKind::Sync,
                    Reason::Flow => SegmentKind::DependencyDelay,
                    Reason::Join => SegmentKind::of(role, on_device),
                },
                code: frame.map_or(FrameId::default(), |frame| self.code(frame)),
            });
        }
    }
}
