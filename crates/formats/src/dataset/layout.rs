//! Where a dataset keeps what.
//!
//! A part goes by the name of its source, `parts/job/rank0.json`, since analyses take labels and order
//! from names. Its file has [`PART_ENDING`] as well, so that nothing takes it for that source.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use whyslow_model::{Error, Result};
use whyslow_stored::{VERSION, damaged};

use super::Manifest;
use super::tables::TABLES;

pub(super) const MANIFEST: &str = "whyslow-dataset.json";
pub(super) const PARTS: &str = "parts";
const PART_ENDING: &str = "part";

pub(super) fn check_version(version: u32) -> Result<()> {
    match version {
        0 => Err(damaged()),
        1..=VERSION => Ok(()),
        _ => Err(Error::usage(format!(
            "this dataset has version {version}, from a newer whyslow; this one reads up to version {VERSION}, so upgrade it"
        ))),
    }
}

pub(super) fn table_file(root: &Path, table: &str, part: usize) -> PathBuf {
    root.join(table).join(format!("{part:05}.parquet"))
}

pub(super) fn part_file(part: &Path) -> PathBuf {
    part.with_added_extension(PART_ENDING)
}

/// The dataset that `path` is, or whose manifest it is, or whose parts it is among.
pub(super) fn root_of(path: &Path) -> Option<&Path> {
    let above_parts = path.ancestors().filter(|above| above.ends_with(PARTS)).filter_map(Path::parent);
    let own = if is_manifest(path) { path.parent()? } else { path };
    std::iter::once(own).chain(above_parts).find(|folder| folder.join(MANIFEST).is_file())
}

pub(super) fn is_manifest(path: &Path) -> bool {
    path.ends_with(MANIFEST)
}

pub(super) fn claims(path: &Path) -> bool {
    root_of(path).is_some()
}

/// The parts at or below `path` with their sizes, if that is a dataset that can be read or lies in one.
pub(crate) fn parts_below(path: &Path) -> Option<Vec<(PathBuf, u64)>> {
    let root = root_of(path)?;
    let parts = if path != root && part_file(path).is_file() {
        vec![path.to_owned()]
    } else {
        let mut parts = Manifest::read(root).ok()?.parts(root);
        parts.retain(|part| is_manifest(path) || part.starts_with(path) || part_file(part) == path);
        parts
    };
    let sized = |part: PathBuf| {
        let bytes = part_file(&part).metadata().map_or(0, |metadata| metadata.len());
        (part, bytes)
    };
    (!parts.is_empty()).then(|| parts.into_iter().map(sized).collect())
}

/// Whether `folder` is empty or is a dataset with nothing else in it, so that it may be replaced.
pub fn holds_only_a_dataset(folder: &Path) -> Result<bool> {
    let is_dataset = folder.join(MANIFEST).is_file();
    for entry in WalkDir::new(folder).min_depth(1) {
        let entry = entry.map_err(std::io::Error::from)?;
        let within = entry.path().strip_prefix(folder).unwrap_or(entry.path());
        if !is_dataset || !could_be_written(within, entry.file_type().is_dir()) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether a conversion makes such a file or folder, at `path` from the dataset's root.
fn could_be_written(path: &Path, is_folder: bool) -> bool {
    let number = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
    let is_of = |table: &str| match is_folder {
        true => path == table,
        false => number.is_some_and(|number| path == table_file(Path::new(""), table, number)),
    };
    let is_part = path.starts_with(PARTS) && (is_folder || path.extension() == Some(PART_ENDING.as_ref()));
    path == MANIFEST || is_part || TABLES.iter().any(|table| is_of(table.name()))
}
