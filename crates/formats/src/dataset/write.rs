//! One source file as its Parquet files and its part.

use std::fs::File;
use std::io;
use std::mem::take;
use std::path::Path;

use whyslow_model::{Diagnostic, Result, Run, Timeline, Wants};
use whyslow_stored::{Part, PartRun, RawRun, VERSION, encode_raw};

use super::layout::table_file;
use super::tables::{self, Entry, Source, TABLES};
use super::{columns, part};
use crate::input::{self, Context, Item, Meter, Origin, Twin};
use crate::registry::recognise;
use crate::trace_event;

/// Writes the tables `runs` and `files` into the dataset at `root`.
pub fn write_listing(root: &Path, entries: &[Entry]) -> Result<()> {
    let nothing = Run::default();
    for table in TABLES {
        if let Some(rows) = table.listing(entries) {
            let sources: Vec<_> = rows.iter().map(|entry| Source { entry, run: &nothing }).collect();
            columns::write(&table_file(root, table.name(), 0), *table, &sources, true, &Meter::default())?;
        }
    }
    Ok(())
}

/// All that a dataset keeps of one item.
pub struct Whole {
    /// With everything that can be asked for.
    pub runs: Vec<Run>,
    /// What its reader reported.
    pub diagnostics: Vec<Diagnostic>,
    raw: Option<Vec<u8>>,
    always_have_samples: Vec<bool>,
}

impl Whole {
    /// Reads `item`, which gave so many `runs` if it has been read before.
    pub fn read(item: &Item, runs: Option<usize>, mut context: Context) -> Result<Self> {
        let csv_columns = context.wants.csv_columns.take();
        context.wants = Wants { csv_columns: csv_columns.clone(), ..Wants::everything() };
        context.twin = Twin::Wanted;
        let runs = match runs {
            Some(count) => tables::read_listed(item, &mut context, count)?,
            None => item.read(&mut context)?,
        };
        let diagnostics = take(&mut context.diagnostics).into_vec();
        context.wants = Wants { csv_columns, raw: true, all_arguments: true, ..Wants::default() };
        let (raw, always_have_samples) = raw_runs(item, &runs, &mut context)?;
        Ok(Self { runs, diagnostics, raw, always_have_samples })
    }

    /// Whether the runs of the whole of `file` are listed just as those of a plain reading. That is so for
    /// traces, whereas a profile has a start and an end only once its samples are asked for.
    pub fn is_listed_alike(file: &Path) -> bool {
        let source = input::Source::open(file, &Default::default());
        source.is_ok_and(|source| {
            recognise(source.head()).is_some_and(|it| it.name == trace_event::FORMAT.name)
        })
    }
}

/// Writes the `whole` of `item` as `part`, which has this `number` in the dataset at `root`.
/// `listed` has an entry for each of its runs.
pub fn write_part(
    (root, part, number): (&Path, &Path, usize),
    item: &Item,
    listed: &[Entry],
    whole: Whole,
    meter: &Meter,
) -> Result<()> {
    let Whole { mut runs, diagnostics, raw, always_have_samples } = whole;
    let sources: Vec<_> = listed.iter().zip(&runs).map(|(entry, run)| Source { entry, run }).collect();
    for table in TABLES.iter().filter(|table| table.listing(&[]).is_none()) {
        // The first part's files always exist, so that a query on an empty table finds its columns.
        let file = table_file(root, table.name(), number);
        columns::write(&file, *table, &sources, number == 0, meter)?;
    }
    let has_spans = runs.iter().any(|run| !run.timeline.tracks.is_empty());
    let spans_checksum = has_spans.then(|| checksum_of(&table_file(root, "spans", number))).transpose()?;
    let source = match &item.origin {
        Origin::Path(path) if runs.iter().any(has_more_on_request) => source_of(path)?,
        _ => None,
    };
    runs.iter_mut().zip(listed).for_each(|(run, entry)| run.info = entry.info.clone());
    let runs = runs.into_iter().zip(always_have_samples).map(without_spans).collect();
    part::write(Part { version: VERSION, number, spans_checksum, diagnostics, runs, raw, source }, part)
}

/// The encoded raw runs, unless they are the same as the `usual` ones, and whether each has samples unasked.
fn raw_runs(item: &Item, usual: &[Run], context: &mut Context) -> Result<(Option<Vec<u8>>, Vec<bool>)> {
    let has_samples = |run: &Run| !run.timeline.samples.is_empty();
    let may_differ =
        usual.iter().any(|run| !(run.timeline.tracks.is_empty() && run.timeline.async_spans.is_empty()));
    let (plain, as_raw): (_, fn(Run, &Timeline) -> RawRun) = match take(&mut context.twin) {
        Twin::Given(twin) if usual.len() == 1 => (vec![*twin], RawRun::of_twin),
        _ if may_differ || usual.iter().any(has_samples) => {
            (tables::read_listed(item, context, usual.len())?, RawRun::new)
        }
        _ => return Ok((None, vec![false; usual.len()])),
    };
    let always_have_samples = plain.iter().map(has_samples).collect();
    let raw = plain.into_iter().zip(usual).map(|(raw, usual)| as_raw(raw, &usual.timeline));
    Ok((may_differ.then(|| encode_raw(raw.collect())).transpose()?, always_have_samples))
}

fn checksum_of(file: &Path) -> Result<u32> {
    let mut reader = flate2::CrcReader::new(File::open(file)?);
    io::copy(&mut reader, &mut io::sink())?;
    Ok(reader.crc().sum())
}

/// Whether naming a counter or a label, or asking for a timeline, would make the run's reader keep more.
fn has_more_on_request(run: &Run) -> bool {
    let has_weights = run.profile.metrics().next().is_some();
    run.simulation.is_some()
        || run.info.on_request.sample_labels
        || run.info.format == "speedscope" && has_weights
}

fn source_of(path: &Path) -> Result<Option<Vec<u8>>> {
    if super::layout::claims(path) {
        return Ok(part::read(path)?.source);
    }
    let mut source = input::Source::open(path, &Default::default())?;
    Ok(Some(zstd::encode_all(&mut source, super::ZSTD_LEVEL)?))
}

fn without_spans((mut run, always_has_samples): (Run, bool)) -> PartRun {
    let mut track_lengths = Vec::new();
    for track in 0..run.timeline.tracks.len() {
        let spans = take(&mut run.timeline.tracks[track].spans);
        spans.iter().for_each(|span| run.timeline.all_arguments.set(span.tag, ""));
        track_lengths.push(spans.len());
    }
    PartRun { run, track_lengths, always_has_samples }
}
