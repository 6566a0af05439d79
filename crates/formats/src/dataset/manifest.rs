//! The list of a dataset's inputs and their parts.

use std::fs;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use whyslow_model::{Error, OrderedSet, Result};
use whyslow_stored::{VERSION, damaged};

use super::layout::{self, MANIFEST, PARTS};
use crate::input::read_text;
use crate::json;

/// What was converted. Each file has a part at its own path, so folders and names keep their meaning.
#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    inputs: Vec<Converted>,
}

/// An input of the conversion. Paths lie below [`PARTS`], and no input lies within another.
#[derive(Debug, Serialize, Deserialize)]
struct Converted {
    label: Option<String>,
    path: String,
    /// Parts are numbered in this order, through all inputs.
    parts: Vec<String>,
}

impl Manifest {
    /// Of inputs, each given by its label, its path and the paths of its files.
    pub fn new<'a>(inputs: impl Iterator<Item = (Option<String>, &'a Path, Vec<String>)>) -> Self {
        let (mut taken, mut above_taken) = (OrderedSet::<PathBuf>::default(), OrderedSet::default());
        let convert = |(label, source, files): (_, &Path, Vec<String>)| {
            let own = Some(plain(source)).filter(|path| !path.is_empty()).unwrap_or("input".to_owned());
            let is_free = |path: &Path| {
                !above_taken.contains(path) && !path.ancestors().any(|above| taken.contains(above))
            };
            let numbered = (taken.len() + 1..).map(|number| format!("{number}/{own}"));
            let path = std::iter::once(own.clone()).chain(numbered).find(|path| is_free(path.as_ref()));
            let path = path.unwrap_or_default();
            above_taken.extend(Path::new(&path).ancestors().map(PathBuf::from));
            taken.insert(PathBuf::from(&path));

            let mut parts = OrderedSet::default();
            for file in files.iter().map(Path::new) {
                let part = plain(&Path::new(&path).join(plain(file.strip_prefix(source).unwrap_or(file))));
                // Names that are not Unicode can look alike.
                let numbered = (parts.len()..).map(|number| format!("{part}.{number}"));
                std::iter::once(part.clone()).chain(numbered).find(|part| parts.insert(part.clone()));
            }
            Converted { label, path, parts: parts.into_iter().collect() }
        };
        Self { version: VERSION, inputs: inputs.map(convert).collect() }
    }

    /// Writes it into `root`, which makes that folder a dataset.
    pub fn write(&self, root: &Path) -> Result<()> {
        let text = serde_json::to_string_pretty(self).map_err(std::io::Error::from)?;
        Ok(fs::write(root.join(MANIFEST), text + "\n")?)
    }

    /// The paths that stand for the parts of the dataset at `root`, in the order of their numbers.
    pub fn parts(&self, root: &Path) -> Vec<PathBuf> {
        self.inputs.iter().flat_map(|input| &input.parts).map(|part| root.join(PARTS).join(part)).collect()
    }

    /// The labels and paths that stand for the inputs of the dataset `path`, if it is one that can be read.
    pub fn inputs_of(path: &Path) -> Option<Vec<(Option<String>, PathBuf)>> {
        let root = layout::root_of(path).filter(|&root| root == path || layout::is_manifest(path))?;
        let inputs = Self::read(root).ok()?.inputs.into_iter();
        Some(inputs.map(|input| (input.label, root.join(PARTS).join(input.path))).collect())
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
        layout::check_version(version).map_err(|error| error.in_file(root.display()))?;
        let manifest: Self = json::parse(text.as_bytes()).map_err(named)?;
        let is_sound = !manifest.inputs.is_empty() && manifest.inputs.iter().all(Converted::is_sound);
        if is_sound { Ok(manifest) } else { Err(named(damaged())) }
    }
}

impl Converted {
    fn is_sound(&self) -> bool {
        let is_within =
            |part: &String| *part == plain(part.as_ref()) && Path::new(part).starts_with(&self.path);
        !self.parts.is_empty() && self.parts.iter().all(is_within)
    }
}

/// The names in `path`, without anything that could lead out of a folder.
fn plain(path: &Path) -> String {
    let names = path.components().filter(|component| matches!(component, Component::Normal(_)));
    names.map(|name| name.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}
