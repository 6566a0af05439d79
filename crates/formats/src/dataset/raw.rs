//! A file's runs under [`Wants::raw`], which for most traces differ from its usual runs only in their frames.

use whyslow_model::{Frame, FrameId, Frames, Result, Run, Span, Wants};

use super::stored::{self, Blob, Stored, choice, damaged};

pub(super) enum Raw {
    /// The usual runs.
    Same,
    /// The usual runs, each with these frames in place of its own.
    Reframed(Vec<Vec<Frame>>),
    /// Runs of their own, encoded.
    Whole(Blob),
}

choice!(Raw { 0: Same, 1: Reframed(frames), 2: Whole(runs) });

impl Raw {
    /// `plain` was read with nothing but [`Wants::raw`]. `read` reads the file again, which few need.
    pub fn new(
        usual: &mut [Run],
        plain: &[Run],
        read: impl FnOnce(Wants) -> Result<Vec<Run>>,
    ) -> Result<Self> {
        let frames = usual.iter_mut().zip(plain).map(|(usual, plain)| written_frames(usual, plain));
        Ok(match frames.collect() {
            Some(frames) => Self::Reframed(frames),
            None => {
                let wants = Wants { raw: true, samples: true, all_arguments: true, ..Wants::default() };
                Self::Whole(stored::encode(&read(wants)?))
            }
        })
    }
}

/// What stands in `plain` for each frame of `usual`, with its text added to the strings of `usual`.
/// `None` if the two differ in more than that.
fn written_frames(usual: &mut Run, plain: &Run) -> Option<Vec<Frame>> {
    let shape = |run: &Run| {
        let tracks = run.timeline.tracks.iter().map(|track| (track.location, track.spans.len()));
        (tracks.collect::<Vec<_>>(), run.timeline.async_spans.len(), run.timeline.adopted_spans)
    };
    if shape(usual) != shape(plain) || usual.locations != plain.locations || usual.profile.paths.count() > 1 {
        return None;
    }
    let mut written: Vec<Option<FrameId>> = vec![None; usual.frames.iter().len()];
    for (span, raw) in all_spans(usual).zip(all_spans(plain)) {
        if span.interval() != raw.interval()
            || *written[span.frame.index()].get_or_insert(raw.frame) != raw.frame
        {
            return None;
        }
    }
    let copy = |frame: Frame| {
        let [name, label, category, module, file] =
            [frame.name, frame.label, frame.category, frame.module, frame.file]
                .map(|text| usual.strings.intern(&plain.strings[text]));
        Frame { name, label, category, module, file, ..frame }
    };
    Some(written.into_iter().map(|id| id.map(|id| plain.frames[id]).unwrap_or_default()).map(copy).collect())
}

fn all_spans(run: &Run) -> impl Iterator<Item = &Span> {
    let of_tracks = run.timeline.tracks.iter().flat_map(|track| &track.spans);
    of_tracks.chain(run.timeline.async_spans.iter().map(|operation| &operation.span))
}

/// Gives `run` its part of [`Raw::Reframed`].
pub(super) fn reframe(run: &mut Run, frames: Vec<Frame>) {
    run.frames = Frames::default();
    let ids: Vec<FrameId> = frames.into_iter().map(|frame| run.frames.intern(frame)).collect();
    let timeline = &mut run.timeline;
    let of_tracks = timeline.tracks.iter_mut().flat_map(|track| &mut track.spans);
    let spans = of_tracks.chain(timeline.async_spans.iter_mut().map(|operation| &mut operation.span));
    let of_instants = timeline.instants.iter_mut().map(|instant| &mut instant.frame);
    spans.map(|span| &mut span.frame).chain(of_instants).for_each(|frame| *frame = ids[frame.index()]);
}
