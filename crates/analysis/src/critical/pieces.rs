//! A track cut into the stretches that each have one innermost span.

use whyslow_model::{FrameId, Interval, Role, Run};

use crate::gpu::work::is_stream;

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub time: Interval,
    /// The innermost frame or, inside input loading, the frame that loads.
    pub frame: FrameId,
    /// When the innermost span ends.
    pub span_end: i64,
    /// What a what-if multiplies it by: that of the innermost span around it that one matches.
    pub factor: f64,
}

/// What one track did in a window.
#[derive(Debug)]
pub(super) struct Lane {
    pub pieces: Vec<Piece>,
    /// The spans that no other holds.
    pub outermost: Vec<(Interval, FrameId)>,
}

impl Lane {
    /// `factors` gives, by frame, the factor of those that a what-if matches.
    pub fn new(run: &Run, position: usize, window: Interval, factors: &[Option<f64>]) -> Self {
        let (track, on_device) = (&run.timeline.tracks[position], is_stream(run, position));
        let role = |frame: FrameId| run.frames[frame].role;
        // A wait that a stream records as a task is a gap like any other.
        let counts = |role: Role| !(role.is_overlay() || on_device && role == Role::Wait);
        let mut stretches = Vec::new();
        let nested =
            track.sweep(window, |span| counts(role(span.frame)), |owner, time| stretches.push((owner, time)));

        let (mut owners, mut outermost) = (Vec::<Piece>::with_capacity(nested.len()), Vec::new());
        for place in &nested {
            let (span, parent) = (&track.spans[place.index()], place.parent().map(|parent| owners[parent]));
            let loader = parent.map(|parent| parent.frame).filter(|&frame| role(frame) == Role::Input);
            let factor = factors[span.frame.index()].or(parent.map(|parent| parent.factor)).unwrap_or(1.0);
            owners.push(Piece {
                time: span.interval(),
                frame: loader.unwrap_or(span.frame),
                span_end: span.end,
                factor,
            });
            outermost.extend(parent.is_none().then_some((span.interval(), span.frame)));
        }
        Self {
            pieces: stretches.into_iter().map(|(owner, time)| Piece { time, ..owners[owner] }).collect(),
            outermost,
        }
    }

    /// The piece that `time` lies in or, if it lies in none, the gap.
    pub fn at(&self, time: i64, window: Interval) -> (Interval, Option<&Piece>) {
        let next = self.pieces.partition_point(|piece| piece.time.end <= time);
        match self.pieces.get(next) {
            Some(piece) if piece.time.start <= time => (piece.time, Some(piece)),
            after => {
                let start = next.checked_sub(1).map_or(window.start, |before| self.pieces[before].time.end);
                (Interval { start, end: after.map_or(window.end, |piece| piece.time.start) }, None)
            }
        }
    }
}
