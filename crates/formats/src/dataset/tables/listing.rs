//! What was read: the tables `runs`, `files` and `locations`.

use serde::{Deserialize, Serialize};
use whyslow_model::{Cell, Interval, LocationId, LocationKind, Parameters, RunInfo, Status, Wants};

use super::Source;
use super::definition::{Definition, Rows, integer, run, stated, text};

/// One run of one file, as a first reading of all inputs found it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Its position among all entries. Those of one run are neighbours.
    pub number: u64,
    /// The label of the run that it belongs to.
    pub run: String,
    /// What the file says of itself.
    pub info: RunInfo,
    /// The files that it stands for.
    pub files: usize,
    /// Its locations, counted as in every report.
    pub locations: usize,
    /// Its spans, counted as in every report.
    pub spans: usize,
    /// From its first timestamp to its last.
    pub extent: Option<Interval>,
}

pub(super) static RUNS: Definition<()> = Definition {
    name: "runs",
    columns: &[
        run(),
        text("format", |source, _| Some(source.entry.info.format.into())),
        text("status", |source, _| Some(source.entry.info.status.name().into())),
        integer("files", |source, _| Some(source.entry.files as i64)),
        integer("locations", |source, _| Some(source.entry.locations as i64)),
        integer("spans", |source, _| Some(source.entry.spans as i64)),
        text("clock", |source, _| Some(source.entry.info.clock.unit().name().to_owned().into())),
        text("parameters", |source, _| Some(object_of(&source.entry.info.parameters).into())),
        text("attributes", |source, _| {
            serde_json::to_string(&source.entry.info.attributes).ok().map(Into::into)
        }),
    ],
    rows: Rows::Listing(whole_runs, ()),
    wants: |_| Wants::default(),
};

pub(super) static FILES: Definition<()> = Definition {
    name: "files",
    columns: &[
        run(),
        integer("rank", |source, _| source.entry.info.rank().map(Into::into)),
        text("file", |source, _| Some(source.entry.info.file.as_str().into())),
        text("status", |source, _| Some(source.entry.info.status.name().into())),
        integer("spans", |source, _| Some(source.entry.spans as i64)),
        integer("start", |source, _| Some(source.entry.extent?.start)),
        integer("duration", |source, _| Some(source.entry.extent?.duration())),
    ],
    rows: Rows::Listing(<[Entry]>::to_vec, ()),
    wants: |_| Wants::default(),
};

pub(super) static LOCATIONS: Definition<usize> = Definition {
    name: "locations",
    columns: &[
        integer("id", |source, &at| Some(source.id(at))),
        run(),
        integer("rank", |source, &at| rank_of(source, LocationId::new(at))),
        text("name", |source, &at: &usize| Some(source.run.locations[at].name.as_str().into())),
        text("kind", |source, &at: &usize| Some(kind_name(source.run.locations[at].kind).into())),
        text("process", |source, &at: &usize| stated(&source.run.locations[at].group)),
        integer("thread", |source, &at: &usize| source.run.locations[at].thread.map(Into::into)),
    ],
    rows: Rows::Data(|source, take| (0..source.run.locations.len()).try_for_each(take)),
    wants: |_| Wants::default(),
};

/// The rank of a location, or else that of its file.
pub(super) fn rank_of(source: &Source<'_>, location: LocationId) -> Option<i64> {
    let own = source.run.locations.get(location.index()).and_then(|location| location.rank);
    own.or(source.entry.info.rank()).map(Into::into)
}

pub(super) fn object_of(parameters: &Parameters) -> String {
    let cells = parameters.iter().map(|(name, value)| (name.clone(), Cell::from(value)));
    serde_json::to_string(&Cell::Map(cells.collect())).unwrap_or_default()
}

fn whole_runs(entries: &[Entry]) -> Vec<Entry> {
    let whole = |files: &[Entry]| {
        let mut entry = files[0].clone();
        entry.files = files.len();
        entry.locations = files.iter().map(|file| file.locations).sum();
        entry.spans = files.iter().map(|file| file.spans).sum();
        entry.info.status = files.iter().map(|file| file.info.status).fold(Status::Complete, Status::max);
        entry
    };
    entries.chunk_by(|left, right| left.run == right.run).map(whole).collect()
}

fn kind_name(kind: LocationKind) -> &'static str {
    match kind {
        LocationKind::Thread => "thread",
        LocationKind::Stream => "stream",
        LocationKind::Core => "core",
        LocationKind::Pipe => "pipe",
    }
}
