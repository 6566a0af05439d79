//! The `.metric-db` files: for one thread, a dense big-endian table of nodes by columns.

use std::path::{Path, PathBuf};

use whyslow_model::{Diagnostic, Error, Location, Metric, OrderBy, Result, Run, Status, Value, counted};

use super::experiment::{Column, Experiment, distinct};
use crate::input::{CUT_SHORT, Context, Source};
use crate::profile::inclusive::{FLOAT_NOISE, negative_values};
use crate::profile::units;

const MAGIC: &[u8] = b"HPCPROF-metricdb__";
const HEADER_BYTES: usize = 32;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct File {
    /// Rank and thread, if its name gives them.
    place: Option<(u32, u32)>,
    path: PathBuf,
}

/// The metric-db files in `folder`, in order of rank and thread.
pub(super) fn find(folder: &Path) -> Result<Vec<File>> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some((stem, _)) =
            name.rsplit_once(".metric-db").filter(|_| !name.starts_with('.') && path.is_file())
        {
            files.push(File { place: place(stem), path });
        }
    }
    files.order();
    Ok(files)
}

/// From `PROGRAM-RANK-THREAD-HOST-PID-GENERATION`, where the program's name may hold dashes.
fn place(stem: &str) -> Option<(u32, u32)> {
    let mut fields = stem.rsplit('-').skip(3).map(|field| field.parse().ok());
    let thread = fields.next()??;
    Some((fields.next()??, thread))
}

/// Adds a location and its values for each file. One that is damaged is left out with a warning.
pub(super) fn add(
    files: &[File],
    experiment: &Experiment,
    run: &mut Run,
    context: &mut Context,
) -> Result<()> {
    let columns: Vec<_> = distinct(&experiment.columns).collect();
    let mut first_failure = None;
    for file in files {
        let table =
            Source::open_member(&file.path, &context.progress).and_then(|mut source| source.read_all());
        match table.and_then(|bytes| Table::new(bytes, experiment)) {
            Ok(table) => add_location(file, &table, &columns, experiment, run, context),
            Err(error) => {
                let message = format!("{}; this thread is left out of every figure", error.message);
                context
                    .report(Diagnostic::warning(CUT_SHORT, message).in_file(file.path.display().to_string()));
                run.info.status = Status::CutShort;
                first_failure.get_or_insert(error.in_file(file.path.display()));
            }
        }
    }
    if let Some(error) = first_failure.filter(|_| run.locations.is_empty()) {
        return Err(error);
    }
    let mut ranks: Vec<_> = files.iter().filter_map(|file| Some(file.place?.0)).collect();
    ranks.dedup();
    if let Some(missing) =
        ranks.last().map(|&last| last as usize + 1 - ranks.len()).filter(|&count| count > 0)
    {
        let message =
            format!("there is no metric-db file for {}; figures cover the others", counted(missing, "rank"));
        context.report(Diagnostic::warning("missing_ranks", message));
    }
    Ok(())
}

fn add_location(
    file: &File,
    table: &Table,
    columns: &[&Column],
    experiment: &Experiment,
    run: &mut Run,
    context: &mut Context,
) {
    let location = run.add_location(match file.place {
        Some((rank, thread)) => super::thread_of_rank(rank, thread),
        None => Location {
            name: file.path.file_name().unwrap_or_default().display().to_string(),
            ..Location::default()
        },
    });
    for column in columns {
        let (unit, scale) = units::of_event(&column.name);
        let metric = run.add_metric(Metric::new(&column.name, unit));
        let of_node = |id: Option<usize>| table.value(id?, column.id);
        let values: Vec<f64> = experiment.nodes.iter().map(|node| of_node(node.id).unwrap_or(0.0)).collect();
        let own = experiment.self_values(&values, column.scope, FLOAT_NOISE);
        context
            .report(negative_values(&column.name, own.iter().filter(|(_, own)| *own < 0.0).count() as u64));
        let values = own.into_iter().map(|(path, own)| Value { path, location, amount: own * scale });
        run.profile.values_mut(metric).extend(values);
    }
}

struct Table {
    bytes: Vec<u8>,
    columns: usize,
}

impl Table {
    /// Checks the header against the file's length and against the tree.
    fn new(bytes: Vec<u8>, experiment: &Experiment) -> Result<Self> {
        let Some(header) = bytes.first_chunk::<HEADER_BYTES>().filter(|header| header.starts_with(MAGIC))
        else {
            return Err(Error::malformed("it does not start with a whole metric-db header"));
        };
        let version = String::from_utf8_lossy(&header[MAGIC.len()..24]);
        if !version.starts_with("00.") {
            return Err(Error::malformed(format!(
                "it has version {version}, and only major version 00 is known"
            )));
        }
        let count = |at: usize| u32::from_be_bytes(std::array::from_fn(|byte| header[at + byte])) as usize;
        let (rows, columns) = (count(24), count(28));
        let needed = HEADER_BYTES as u128 + 8 * rows as u128 * columns as u128;
        if (bytes.len() as u128) < needed {
            let message =
                format!("it is truncated: its header promises {needed} bytes, and it has {}", bytes.len());
            return Err(Error::malformed(message));
        }
        if experiment.nodes.iter().any(|node| node.id.is_some_and(|id| id > rows))
            || experiment.columns.iter().any(|column| column.id >= columns)
        {
            return Err(Error::malformed(
                "its table is smaller than experiment.xml says, so it is of another run",
            ));
        }
        if bytes[HEADER_BYTES..needed as usize]
            .as_chunks()
            .0
            .iter()
            .any(|&cell| !f64::from_be_bytes(cell).is_finite())
        {
            return Err(Error::malformed("it holds values that are not numbers"));
        }
        Ok(Self { bytes, columns })
    }

    fn value(&self, id: usize, column: usize) -> Option<f64> {
        let at = HEADER_BYTES + 8 * (id.checked_sub(1)? * self.columns + column);
        Some(f64::from_be_bytes(*self.bytes.get(at..)?.first_chunk()?))
    }
}
