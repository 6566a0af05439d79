//! The operators, modules and annotations around a host call.

use whyslow_model::{FrameId, PathId, Paths, Role, Run, SpanRef};

/// What encloses one host span.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Origin {
    /// The operators, modules and annotations around it, itself included, in [`Origins::paths`].
    pub path: PathId,
    /// The innermost of those operators.
    pub operator: Option<SpanRef>,
}

pub(super) struct Origins {
    pub paths: Paths,
    /// In the order asked for.
    pub origins: Vec<Origin>,
}

struct Open {
    end: i64,
    frame: FrameId,
    operator: Option<SpanRef>,
}

impl Origins {
    /// Finds what encloses each of `spans`, in one pass over their tracks.
    pub fn of(run: &Run, spans: impl Iterator<Item = Option<SpanRef>>) -> Self {
        let mut origins = Vec::new();
        let mut asked = Vec::new();
        for span in spans {
            asked.extend(span.map(|span| (span, origins.len())));
            origins.push(Origin::default());
        }
        asked.sort_by_key(|&(span, _)| span);

        let roles: Vec<Role> = run.frames.iter().map(|frame| frame.role).collect();
        let mut paths = Paths::default();
        for asked in asked.chunk_by(|left, right| left.0.track == right.0.track) {
            let track = asked[0].0.track as usize;
            let spans = &run.timeline.tracks[track].spans;
            // Most spans launch nothing, so `resolved`, the paths of the first of `open`, grows on demand.
            let (mut open, mut resolved, mut next) = (Vec::<Open>::new(), Vec::new(), 0);
            for &(wanted, position) in asked {
                for (index, span) in spans.iter().enumerate().take(wanted.index as usize + 1).skip(next) {
                    while open
                        .pop_if(|outer| {
                            outer.end < span.end || outer.end <= span.start && span.start < span.end
                        })
                        .is_some()
                    {}
                    resolved.truncate(open.len());
                    let operator = match roles[span.frame.index()] {
                        Role::Operator => Some(SpanRef::new(track, index)),
                        Role::Module | Role::Annotation | Role::Input => {
                            open.last().and_then(|outer| outer.operator)
                        }
                        _ => continue,
                    };
                    open.push(Open { end: span.end, frame: span.frame, operator });
                }
                next = wanted.index as usize + 1;
                let mut path = resolved.last().copied().unwrap_or(PathId::ROOT);
                for outer in &open[resolved.len()..] {
                    path = paths.child(path, outer.frame);
                    resolved.push(path);
                }
                origins[position] = Origin { path, operator: open.last().and_then(|outer| outer.operator) };
            }
        }
        Self { paths, origins }
    }
}
