//! How each device of one file spent its time.

use whyslow_model::{
    FrameId, Interval, IntervalSet, LinkKind, LocationKind, Map, OrderedMap, Role, Run, Span, SpanRef,
};

use super::host::Host;

/// One device's time, from its first work to its last.
#[derive(Debug)]
pub(super) struct Device {
    pub name: String,
    pub window: Interval,
    /// Time with a compute kernel running.
    pub compute: i64,
    /// Time with anything running.
    pub busy: i64,
    /// Time with a collective running.
    pub comm: i64,
    /// The part of `comm` with no compute kernel running.
    pub exposed_comm: i64,
    /// Idle time by what the host was doing. The name is empty where it recorded nothing.
    pub idle: OrderedMap<String, Idle>,
    /// (count, total) of compute kernels, by name.
    pub kernels: OrderedMap<String, (usize, i64)>,
}

/// The idle time charged to one host frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct Idle {
    pub role: Role,
    pub time: i64,
    /// The longest of the gaps that it has a part in.
    pub longest_gap: Interval,
}

impl Device {
    pub fn idle_time(&self) -> i64 {
        self.window.duration() - self.busy
    }
}

/// The devices of `run` that did any work in `range`.
pub(super) fn devices(run: &Run, range: Interval) -> Vec<Device> {
    let mut work: OrderedMap<&str, Vec<(SpanRef, Span)>> = OrderedMap::default();
    for (position, track) in run.timeline.tracks.iter().enumerate() {
        let location = &run.locations[track.location.index()];
        if location.kind == LocationKind::Stream {
            let spans = track.spans.iter().enumerate().filter_map(|(index, span)| {
                let works = matches!(run.frames[span.frame].role, Role::Work | Role::Comm | Role::Copy);
                let Interval { start, end } = span.interval().within(range).filter(|_| works)?;
                Some((SpanRef::new(position, index), Span { start, end, ..*span }))
            });
            work.entry(&location.group).or_default().extend(spans);
        }
    }
    if work.is_empty() {
        return Vec::new();
    }
    let launches = run.timeline.links.iter().filter(|link| link.kind == LinkKind::Launch);
    let launchers: Map<SpanRef, usize> = launches.map(|link| (link.to, link.from.track as usize)).collect();
    let mut host = Host::new(run, range);
    work.into_iter().filter_map(|(name, spans)| device(run, name, spans, &launchers, &mut host)).collect()
}

fn device(
    run: &Run,
    name: &str,
    mut spans: Vec<(SpanRef, Span)>,
    launchers: &Map<SpanRef, usize>,
    host: &mut Host<'_>,
) -> Option<Device> {
    spans.sort_by_key(|(_, span)| span.start);
    let window = spans.iter().map(|(_, span)| span.interval()).reduce(Interval::hull)?;
    let role = |span: &Span| run.frames[span.frame].role;
    let covered = |roles: &[Role]| {
        let chosen = spans.iter().filter(|(_, span)| roles.contains(&role(span)));
        chosen.map(|(_, span)| span.interval()).collect::<IntervalSet>().duration()
    };

    let mut idle: OrderedMap<Option<FrameId>, (i64, Interval)> = OrderedMap::default();
    let mut kernels: OrderedMap<FrameId, (usize, i64)> = OrderedMap::default();
    let (mut reach, mut busy) = (window.start, window.duration());
    for (at, span) in &spans {
        if reach < span.start {
            let gap = Interval { start: reach, end: span.start };
            busy -= gap.duration();
            host.split(gap, launchers.get(at).copied(), |frame, part| {
                let (time, longest) = idle.entry(frame).or_insert((0, gap));
                *time += part.duration();
                *longest = longer(*longest, gap);
            });
        }
        reach = reach.max(span.end);
        if role(span) == Role::Work {
            let (count, total) = kernels.entry(span.frame).or_default();
            (*count, *total) = (*count + 1, total.saturating_add(span.duration()));
        }
    }

    let compute = covered(&[Role::Work]);
    let mut device = Device {
        name: name.to_owned(),
        window,
        compute,
        busy,
        comm: covered(&[Role::Comm]),
        exposed_comm: covered(&[Role::Work, Role::Comm]) - compute,
        idle: OrderedMap::default(),
        kernels: OrderedMap::default(),
    };
    for (frame, (time, longest_gap)) in idle {
        let (name, role) = frame.map_or(("", Role::Work), |frame| (run.label(frame), run.frames[frame].role));
        let sum = device.idle.entry(name.to_owned()).or_insert(Idle { role, time: 0, longest_gap });
        sum.time += time;
        sum.longest_gap = longer(sum.longest_gap, longest_gap);
    }
    for (frame, (count, total)) in kernels {
        let sum = device.kernels.entry(run.label(frame).to_owned()).or_default();
        *sum = (sum.0 + count, sum.1.saturating_add(total));
    }
    Some(device)
}

fn longer(kept: Interval, other: Interval) -> Interval {
    if other.duration() > kept.duration() { other } else { kept }
}
