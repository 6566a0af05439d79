//! Links between a host and its devices, from correlation numbers and never from names.

use whyslow_model::{Link, LinkKind, LocationKind, Map, Run, SpanRef};

/// A recorded wait for device work. Streams are given as indices into the timeline's tracks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sync {
    /// The correlation number of the host call that asked for it.
    pub call: u64,
    /// The stream whose work is awaited.
    pub awaited: usize,
    /// For a wait on an event, the correlation number of the call that recorded the event.
    pub recorded_by: Option<u64>,
    /// The stream that waits, if it is not the host that does.
    pub waiting: Option<usize>,
}

/// A launch link to each piece of device work whose call is recorded, and a dependency for each of `syncs`.
pub(crate) fn device_links(run: &Run, syncs: &[Sync]) -> Vec<Link> {
    let timeline = &run.timeline;
    let correlated = |device: bool| {
        let tracks = timeline.tracks.iter().enumerate();
        let tracks = tracks.filter(move |&(track, _)| on_device(run, SpanRef::new(track, 0)) == device);
        tracks.flat_map(|(position, track)| {
            track.spans.iter().enumerate().filter_map(move |(index, span)| {
                let correlation = timeline.tag(span.tag)?.correlation?;
                (!run.frames[span.frame].role.is_overlay())
                    .then_some((correlation, SpanRef::new(position, index)))
            })
        })
    };
    let mut calls: Map<u64, SpanRef> = Map::default();
    calls.reserve(timeline.tags.len() / 2);
    for (correlation, call) in correlated(false) {
        // A driver call inside a runtime call shares its number. The outer one comes first.
        calls.entry(correlation).or_insert(call);
    }
    let launch =
        |(correlation, to)| Some(Link { from: *calls.get(&correlation)?, to, kind: LinkKind::Launch });
    let launches: Vec<Link> = correlated(true).filter_map(launch).collect();

    // The stream's work that was launched before a call, and after it. A stream runs in launch order.
    let around = |stream: usize, call: u64| {
        let time = timeline.span(*calls.get(&call)?).start;
        let track = |link: &Link| link.to.track as usize;
        let own = &launches[launches.partition_point(|link| track(link) < stream)
            ..launches.partition_point(|link| track(link) <= stream)];
        Some(own.split_at(own.partition_point(|link| timeline.span(link.from).start < time)))
    };
    let dependency = |sync: &Sync| {
        let from = around(sync.awaited, sync.recorded_by.unwrap_or(sync.call))?.0.last()?.to;
        let to = match sync.waiting {
            Some(stream) => around(stream, sync.call)?.1.first()?.to,
            None => *calls.get(&sync.call)?,
        };
        (from.track != to.track).then_some(Link { from, to, kind: LinkKind::Dependency })
    };
    let dependencies: Vec<Link> = syncs.iter().filter_map(dependency).collect();
    let mut links = launches;
    links.extend(dependencies);
    links
}

pub(crate) fn on_device(run: &Run, span: SpanRef) -> bool {
    run.locations[run.timeline.tracks[span.track as usize].location.index()].kind == LocationKind::Stream
}
