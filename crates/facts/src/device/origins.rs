//! The operators, modules and annotations around a host call.

use whyslow_model::{PathId, Paths, RecentPaths, Role, Run, SpanRef};

use crate::activity::Activity;

/// What encloses one host span.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Origin {
    /// The operators, modules and annotations around it, itself included, in [`Origins::paths`].
    pub path: PathId,
    /// The innermost of those operators.
    pub operator: Option<SpanRef>,
}

/// An [`Origin`] on a known track, in half the space: its path, and its operator's index plus one.
type Brief = (PathId, u32);

const UNKNOWN: Brief = (PathId::ROOT, u32::MAX);

/// Finds what encloses spans. No span is looked at twice.
pub(super) struct Origins<'a> {
    run: &'a Run,
    activity: &'a Activity,
    pub paths: Paths,
    recent: RecentPaths,
    /// By track, once it is met, and by span.
    known: Vec<Vec<Brief>>,
    unknown: Vec<usize>,
}

impl<'a> Origins<'a> {
    pub fn new(run: &'a Run, activity: &'a Activity) -> Self {
        let (recent, known) =
            (RecentPaths::new(run.frames.iter().len()), vec![Vec::new(); run.timeline.tracks.len()]);
        Self { run, activity, paths: Paths::default(), recent, known, unknown: Vec::new() }
    }

    pub fn of(&mut self, span: SpanRef) -> Origin {
        let Self { run, activity, paths, recent, known, unknown } = self;
        let track = span.track as usize;
        let (spans, known) = (&run.timeline.tracks[track].spans, &mut known[track]);
        if known.is_empty() {
            *known = vec![UNKNOWN; spans.len()];
        }
        let (mut path, mut operator) = Brief::default();
        for index in activity.track(run, track).ancestors(span.index as usize) {
            if known[index] != UNKNOWN {
                (path, operator) = known[index];
                break;
            }
            unknown.push(index);
        }
        while let Some(index) = unknown.pop() {
            let frame = spans[index].frame;
            let role = run.frames[frame].role;
            if matches!(role, Role::Operator | Role::Module | Role::Annotation | Role::Input) {
                path = recent.child(path, frame, || paths.child(path, frame));
            }
            if role == Role::Operator {
                operator = index as u32 + 1;
            }
            known[index] = (path, operator);
        }
        Origin { path, operator: operator.checked_sub(1).map(|index| SpanRef { index, ..span }) }
    }
}
