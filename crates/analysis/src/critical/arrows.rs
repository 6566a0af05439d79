//! What waited for what: recorded links, and the waits that only the times show.

use whyslow_model::{FrameId, Interval, Role, Run, SpanRef};

use super::pieces::Lane;
use super::queues::Device;
use crate::gpu::work::{Op, Work, is_stream};

/// Work that starts this long after both its launch and its stream were ready has waited for something.
const UNEXPLAINED_NS: i64 = 10_000;
/// It waited for the work on another stream that ended at most this long before.
const HANDOVER_NS: i64 = 50_000;

/// An instant on a track.
pub(super) type Point = (usize, i64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    /// A host call started device work.
    Launch,
    /// Device work waited for that of another stream.
    Stream,
    /// The host waited for device work.
    Sync,
    /// A thread started because of another.
    Flow,
    /// A thread waited for one that it had started.
    Join,
}

/// `to` cannot come before `from`, and did not.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrow {
    pub from: Point,
    pub to: Point,
    pub reason: Reason,
    /// What the time between them is named after.
    pub frame: Option<FrameId>,
}

pub(super) struct Arrows<'a> {
    run: &'a Run,
    window: Interval,
    found: Vec<Arrow>,
}

impl<'a> Arrows<'a> {
    pub fn find(
        run: &'a Run,
        work: &[Work],
        main: Option<usize>,
        lanes: &[Lane],
        window: Interval,
    ) -> Vec<Arrow> {
        let mut arrows = Self { run, window, found: Vec::new() };
        for link in &run.timeline.links {
            // Those from the host to a device are taken from `work`, which has chosen one for each op.
            if is_stream(run, link.from.track as usize) || !is_stream(run, link.to.track as usize) {
                arrows.add_link(link.from, link.to);
            }
        }
        let devices: Vec<_> = work.iter().map(Device::new).collect();
        devices.iter().for_each(|device| arrows.add_device(device));
        arrows.add_syncs(&devices);
        if let Some(main) = main.filter(|_| !work.is_empty()) {
            let origins = work
                .iter()
                .flat_map(|work| &work.ops)
                .filter_map(|op| Some(op.launch?.origin.track as usize));
            let mut launches = vec![false; lanes.len()];
            origins.for_each(|track| launches[track] = track != main);
            (0..lanes.len())
                .filter(|&track| launches[track])
                .for_each(|worker| arrows.add_handovers(main, worker, lanes));
        }
        arrows.found
    }

    fn add(&mut self, from: Point, to: Point, reason: Reason, frame: Option<FrameId>) {
        if self.window.start <= from.1 && from.1 <= to.1 && to.1 <= self.window.end && from != to {
            self.found.push(Arrow { from, to, reason, frame });
        }
    }

    fn add_link(&mut self, from: SpanRef, to: SpanRef) {
        let (cause, effect) = (self.run.timeline.span(from), self.run.timeline.span(to));
        let [from_device, to_device] = [from, to].map(|span| is_stream(self.run, span.track as usize));
        let blocks =
            !to_device && matches!(self.run.frames[effect.frame].role, Role::Sync | Role::Wait | Role::Comm);
        // A link names spans, not instants, so the cause is placed as late as it can have been.
        let (source, target) = match blocks {
            true if cause.end <= effect.end => (cause.end, effect.end),
            true => (cause.start, effect.end),
            false => (cause.end.min(effect.start).max(cause.start), effect.start),
        };
        let reason = match (to_device, from_device) {
            (true, _) => Reason::Stream,
            (_, true) => Reason::Sync,
            _ => Reason::Flow,
        };
        self.add((from.track as usize, source), (to.track as usize, target), reason, Some(effect.frame));
    }

    fn add_device(&mut self, device: &Device<'_>) {
        for (own, queue) in device.queues.iter().enumerate() {
            // The stream's previous collective has waited for what was done before this.
            let (window, mut fed_until) = (self.window, i64::MIN);
            for (position, op) in
                queue.ops.iter().enumerate().filter(|(_, op)| op.time.within(window).is_some())
            {
                let start = (op.at.track as usize, op.time.start);
                let launched = self.add_launch(op);
                let ready =
                    launched.max(position.checked_sub(1).map(|previous| queue.ops[previous].time.end));
                let was_held = ready.is_none_or(|ready| op.time.start - ready > UNEXPLAINED_NS);
                let mut since = op.time.start - HANDOVER_NS;
                if op.role == Role::Comm {
                    since = since.min(std::mem::replace(&mut fed_until, op.asked_at().min(op.time.start)));
                } else if !was_held {
                    continue;
                }
                let done = device.last_done(since, op.asked_at(), op.time.start);
                for (_, before) in done.filter(|&(other, _)| other != own) {
                    // A collective always waits for the work that produces its data.
                    let feeds = op.role == Role::Comm && before.role != Role::Comm;
                    if feeds || was_held && op.time.start - before.time.end <= HANDOVER_NS {
                        self.add(
                            (before.at.track as usize, before.time.end),
                            start,
                            Reason::Stream,
                            Some(op.frame),
                        );
                    }
                }
            }
        }
    }

    /// Returns when the launch let `op` start.
    fn add_launch(&mut self, op: &Op) -> Option<i64> {
        let origin = op.launch?.origin;
        let (call, host, stream) =
            (self.run.timeline.span(origin), origin.track as usize, op.at.track as usize);
        let launched = if call.end <= op.time.start { call.end } else { call.start };
        self.add((host, launched), (stream, op.time.start), Reason::Launch, Some(op.frame));
        // A copy that begins before its call returns is one that the call waits for.
        if op.role == Role::Copy
            && op.time.start < call.end
            && self.run.frames[call.frame].role == Role::Launch
        {
            let awaited = if op.time.end <= call.end { op.time.end } else { op.time.start };
            self.add((stream, awaited), (host, call.end), Reason::Sync, Some(call.frame));
        }
        Some(launched)
    }

    /// A blocking call is taken to wait for all earlier work that had ended by the time it returned.
    fn add_syncs(&mut self, devices: &[Device<'_>]) {
        let (run, window) = (self.run, self.window);
        let syncs = run.timeline.spans().filter(|(_, span)| {
            run.frames[span.frame].role == Role::Sync && span.interval().within(window).is_some()
        });
        let mut previous: Option<(u32, Interval)> = None;
        for (at, call) in syncs {
            // The thread's previous call has waited for what was done before that began.
            let earlier = previous.replace((at.track, call.interval()));
            let earlier = earlier.filter(|&(track, time)| track == at.track && time.end <= call.end);
            let since = earlier.map_or(i64::MIN, |(_, time)| time.start);
            for (_, op) in devices.iter().flat_map(|device| device.last_done(since, call.start, call.end)) {
                self.add(
                    (op.at.track as usize, op.time.end),
                    (at.track as usize, call.end),
                    Reason::Sync,
                    Some(call.frame),
                );
            }
        }
    }

    /// Where the main thread records nothing new while another that launches work fills most of that
    /// time, as in a backward pass, it has handed over to that thread and waits for it.
    fn add_handovers(&mut self, main: usize, worker: usize, lanes: &[Lane]) {
        let mut spans = &lanes[worker].outermost[..];
        while let Some(&(first, frame)) = spans.first() {
            let (still, piece) = lanes[main].at(first.start, self.window);
            let inside = spans.iter().take_while(|(span, _)| span.end <= still.end).count();
            let is_free = piece.is_none_or(|piece| {
                !matches!(self.run.frames[piece.frame].role, Role::Sync | Role::Launch | Role::Input)
            });
            if let [_, .., (last, _)] = spans[..inside]
                && is_free
            {
                self.add((main, first.start), (worker, first.start), Reason::Flow, Some(frame));
                if last.end - first.start >= still.duration() / 2 {
                    self.add(
                        (worker, last.end),
                        (main, still.end),
                        Reason::Join,
                        piece.map(|piece| piece.frame),
                    );
                }
            }
            spans = &spans[inside.max(1)..];
        }
    }
}
