//! Where a dataset keeps what, and the manifest that lists its parts.

use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use whyslow_model::{Error, OrderedSet, Result};

use super::VERSION;
use super::stored::damaged;
use super::tables::TABLES;
use crate::input::read_text;
use crate::json;

const MANIFEST: &str = "whyslow-dataset.json";
const PARTS: &str = "parts";

/// The list of a dataset's parts.
#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    /// Paths below [`PARTS`], in the order of their numbers.
    parts: Vec<String>,
}

impl Manifest {
    /// Gives each source a part at its own path, so that folders and `--param-from` keep their meaning.
    pub fn new<'a>(sources: impl Iterator<Item = &'a str>) -> Self {
        let mut parts = OrderedSet::default();
        for source in sources {
            let names = Path::new(source).components().filter_map(|component| match component {
                Component::Normal(name) => name.to_str(),
                _ => None,
            });
            let path = names.collect::<Vec<_>>().join("/");
            let stem = if path.is_empty() { "input" } else { path.strip_suffix(".part").unwrap_or(&path) };
            let numbered = (parts.len()..).map(|number| format!("{stem}.{number}.part"));
            std::iter::once(format!("{stem}.part")).chain(numbered).find(|name| parts.insert(name.clone()));
        }
        Self { version: VERSION, parts: parts.into_iter().collect() }
    }

    /// Writes it into `root`, which makes that folder a dataset.
    pub fn write(&self, root: &Path) -> Result<()> {
        let text = serde_json::to_string_pretty(self).map_err(std::io::Error::from)?;
        Ok(fs::write(root.join(MANIFEST), text + "\n")?)
    }

    pub(super) fn read(root: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let file = root.join(MANIFEST);
        let text = read_text(&file)?;
        let named = |error: Error| error.in_file(file.display());
        let Versioned { version } = json::parse(text.as_bytes()).map_err(named)?;
        check_version(version).map_err(|error| error.in_file(root.display()))?;
        json::parse(text.as_bytes()).map_err(named)
    }

    pub(super) fn part_file(&self, root: &Path, part: usize) -> PathBuf {
        root.join(PARTS).join(&self.parts[part])
    }
}

pub(super) fn check_version(version: u32) -> Result<()> {
    match version {
        0 => Err(damaged()),
        VERSION => Ok(()),
        _ => Err(Error::usage(format!(
            "this dataset has version {version}, from a newer whyslow; this one reads version {VERSION}, so upgrade it"
        ))),
    }
}

pub(super) fn table_file(root: &Path, table: &str, part: usize) -> PathBuf {
    root.join(table).join(format!("{part:05}.parquet"))
}

/// The dataset that `path` is, or whose parts it is among.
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

/// The parts at or below `path`, if that is a dataset that can be read or lies in one.
pub(crate) fn parts_below(path: &Path) -> Option<Vec<PathBuf>> {
    let root = root_of(path)?;
    let manifest = Manifest::read(root).ok()?;
    let files = (0..manifest.parts.len()).map(|part| manifest.part_file(root, part));
    let files: Vec<_> = files.filter(|file| is_manifest(path) || file.starts_with(path)).collect();
    (!files.is_empty()).then_some(files)
}

/// Whether `folder` is empty or is a dataset with nothing else in it, so that it may be replaced.
pub fn holds_only_a_dataset(folder: &Path) -> Result<bool> {
    let is_dataset = folder.join(MANIFEST).is_file();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        let is_ours = name == MANIFEST || name == PARTS || TABLES.iter().any(|table| name == table.name());
        if !is_dataset || !is_ours {
            return Ok(false);
        }
    }
    Ok(true)
}
