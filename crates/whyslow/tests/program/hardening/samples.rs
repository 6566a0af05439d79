//! Our own inputs of every format, in `tests/samples/FORMAT/`. The fuzzer starts from them too.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use whyslow::{Cell, Inputs};

/// One input: a file, or a folder that is read as a whole.
pub struct Sample {
    pub format: String,
    pub path: PathBuf,
}

impl Sample {
    /// The files that it consists of, in order.
    pub fn files(&self) -> Vec<PathBuf> {
        let entries = WalkDir::new(&self.path).sort_by_file_name().into_iter().map(Result::unwrap);
        entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
    }

    /// A copy in `folder`, under the same name.
    pub fn copy_into(&self, folder: &Path) -> Self {
        for file in self.files() {
            let copy = folder.join(file.strip_prefix(self.path.parent().unwrap()).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(file, copy).unwrap();
        }
        Self { format: self.format.clone(), path: folder.join(self.path.file_name().unwrap()) }
    }
}

/// The name of every format that can be read.
pub fn formats() -> Vec<String> {
    let name = |row: &Vec<Cell>| match &row[0] {
        Cell::Text(name) => name.to_string(),
        other => panic!("{other:?} is no name"),
    };
    whyslow::formats().table("formats").unwrap().rows.iter().map(name).collect()
}

/// The samples of `format` in `root`, of which there must be some. A dataset is written to `scratch`.
pub fn samples_of(format: &str, root: &Path, scratch: &Path) -> Vec<Sample> {
    let mut paths: Vec<_> = if format == "parquet" {
        let sources = Inputs::new(["trace-event/job", "go-bench"].map(|source| root.join(source)));
        whyslow::write_dataset(&sources, scratch.join("dataset")).unwrap();
        vec![scratch.join("dataset")]
    } else {
        root.join(format).read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
    };
    assert!(!paths.is_empty(), "the format {format} needs a sample in {}", root.join(format).display());
    paths.sort();
    paths.into_iter().map(|path| Sample { format: format.to_owned(), path }).collect()
}
