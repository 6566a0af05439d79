//! The stored form of a timeline.

use serde::{Deserialize, Serialize};
use whyslow_model::*;

use super::profile::StoredValues;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct StoredTimeline {
    tracks: Vec<StoredTrack>,
    adopted_spans: usize,
    async_spans: Vec<AsyncSpan>,
    tags: StoredTags,
    all_arguments: Vec<Box<str>>,
    links: StoredLinks,
    counters: Vec<Counter>,
    instants: Vec<Instant>,
    memory_peaks: Vec<(String, MemoryPeak)>,
    accelerator: Option<Accelerator>,
    samples: StoredSamples,
    origin: Option<i64>,
}

impl From<Timeline> for StoredTimeline {
    fn from(timeline: Timeline) -> Self {
        Self {
            tracks: timeline.tracks.into_iter().map(StoredTrack::new).collect(),
            adopted_spans: timeline.adopted_spans,
            async_spans: timeline.async_spans,
            tags: StoredTags::new(timeline.tags),
            all_arguments: timeline.all_arguments.to_list(),
            links: StoredLinks::new(&timeline.links),
            counters: timeline.counters,
            instants: timeline.instants,
            memory_peaks: timeline.memory_peaks,
            accelerator: timeline.accelerator,
            samples: StoredSamples::new(&timeline.samples),
            origin: timeline.origin,
        }
    }
}

impl From<StoredTimeline> for Timeline {
    fn from(stored: StoredTimeline) -> Self {
        Self {
            tracks: stored.tracks.into_iter().map(StoredTrack::track).collect(),
            adopted_spans: stored.adopted_spans,
            async_spans: stored.async_spans,
            tags: stored.tags.rows(),
            all_arguments: ArgumentTexts::from_list(stored.all_arguments),
            links: stored.links.rows(),
            counters: stored.counters,
            instants: stored.instants,
            memory_peaks: stored.memory_peaks,
            accelerator: stored.accelerator,
            samples: stored.samples.rows(),
            origin: stored.origin,
        }
    }
}

/// Times, each as its difference from the one before, which compresses well.
#[derive(Default, Serialize, Deserialize)]
struct Steps(Vec<i64>);

impl Steps {
    fn new(times: impl Iterator<Item = i64>) -> Self {
        let mut last = 0;
        Self(times.map(|time| time.wrapping_sub(std::mem::replace(&mut last, time))).collect())
    }

    fn times(self) -> impl Iterator<Item = i64> {
        self.0.into_iter().scan(0_i64, |time, step| {
            *time = time.wrapping_add(step);
            Some(*time)
        })
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredTrack {
    location: LocationId,
    starts: Steps,
    durations: Vec<i64>,
    frames: Vec<FrameId>,
    tags: Vec<TagId>,
}

impl StoredTrack {
    fn new(Track { location, spans }: Track) -> Self {
        let (durations, frames, tags) =
            spans.iter().map(|span| (span.duration(), span.frame, span.tag)).collect();
        Self { location, starts: Steps::new(spans.iter().map(|span| span.start)), durations, frames, tags }
    }

    fn track(self) -> Track {
        let columns = self.starts.times().zip(self.durations).zip(self.frames).zip(self.tags);
        let span = |(((start, duration), frame), tag)| Span { start, end: start + duration, frame, tag };
        Track { location: self.location, spans: columns.map(span).collect() }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredTags {
    correlations: Vec<Option<u64>>,
    arguments: Vec<Arguments>,
    payloads: Vec<Option<Payload>>,
}

impl StoredTags {
    fn new(tags: Vec<Tag>) -> Self {
        let rows = tags.into_iter().map(|tag| (tag.correlation, tag.arguments, tag.payload));
        let (correlations, arguments, payloads) = rows.collect();
        Self { correlations, arguments, payloads }
    }

    fn rows(self) -> Vec<Tag> {
        let columns = self.correlations.into_iter().zip(self.arguments).zip(self.payloads);
        columns.map(|((correlation, arguments), payload)| Tag { correlation, arguments, payload }).collect()
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredLinks {
    /// A track, and a position in it.
    from: Vec<(u32, u32)>,
    to: Vec<(u32, u32)>,
    kinds: Vec<LinkKind>,
}

impl StoredLinks {
    fn new(links: &[Link]) -> Self {
        let pair = |span: SpanRef| (span.track, span.index);
        let (from, to, kinds) =
            links.iter().map(|link| (pair(link.from), pair(link.to), link.kind)).collect();
        Self { from, to, kinds }
    }

    fn rows(self) -> Vec<Link> {
        let span = |(track, index)| SpanRef { track, index };
        let columns = self.from.into_iter().zip(self.to).zip(self.kinds);
        columns.map(|((from, to), kind)| Link { from: span(from), to: span(to), kind }).collect()
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredSamples {
    times: Steps,
    metrics: Vec<MetricId>,
    values: StoredValues,
}

impl StoredSamples {
    fn new(samples: &[Sample]) -> Self {
        Self {
            times: Steps::new(samples.iter().map(|sample| sample.time)),
            metrics: samples.iter().map(|sample| sample.metric).collect(),
            values: samples.iter().map(|sample| sample.value).collect(),
        }
    }

    fn rows(self) -> Vec<Sample> {
        let columns = self.times.times().zip(self.metrics).zip(self.values.rows());
        columns.map(|((time, metric), value)| Sample { time, metric, value }).collect()
    }
}
