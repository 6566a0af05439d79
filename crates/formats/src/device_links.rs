//! Links between a host and its devices, from correlation numbers and never from names.

use std::cell::Cell;

use whyslow_model::{Link, LinkKind, LocationKind, Run, SpanRef, partition_near};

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
    let mut calls: Vec<(u64, SpanRef)> = Vec::with_capacity(timeline.tags.len());
    correlated(false).for_each(|call| calls.push(call));
    // A driver call inside a runtime call shares its number. The outer one comes first, and stays first.
    calls.sort_by_key(|&(correlation, _)| correlation);
    // Each stream asks for nearly rising numbers.
    let near = Cell::new(0);
    let call_of = |correlation: u64| {
        near.set(partition_near(&calls, near.get(), |&(other, _)| other < correlation));
        calls.get(near.get()).filter(|&&(other, _)| other == correlation).map(|&(_, call)| call)
    };
    let mut launches = Vec::with_capacity(timeline.tags.len().saturating_sub(calls.len()));
    correlated(true).for_each(|(correlation, to)| {
        launches.extend(call_of(correlation).map(|from| Link { from, to, kind: LinkKind::Launch }));
    });

    // The stream's work that was launched before a call, and after it. A stream runs in launch order.
    let around = |stream: usize, call: u64| {
        let time = timeline.span(call_of(call)?).start;
        let track = |link: &Link| link.to.track as usize;
        let own = &launches[launches.partition_point(|link| track(link) < stream)
            ..launches.partition_point(|link| track(link) <= stream)];
        Some(own.split_at(own.partition_point(|link| timeline.span(link.from).start < time)))
    };
    let dependency = |sync: &Sync| {
        let from = around(sync.awaited, sync.recorded_by.unwrap_or(sync.call))?.0.last()?.to;
        let to = match sync.waiting {
            Some(stream) => around(stream, sync.call)?.1.first()?.to,
            None => call_of(sync.call)?,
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
