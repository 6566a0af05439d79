//! A dataset of each released version stays readable.
//!
//! `version-1/data` was written from `sources/*` beside it, which hold something of each part of the model.
//! It is never written again: if a test here fails, the format has changed and needs a new version.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::schema::types::Type;

use super::{COMMANDS, assert_same};
use crate::support::{Folder, root};

fn version_1() -> Folder {
    Folder::at(root().join("crates/whyslow/tests/program/datasets/version-1"))
}

#[test]
fn a_dataset_of_version_1_reads_as_its_sources_do() {
    let folder = version_1();
    for entry in folder.path("sources").read_dir().unwrap() {
        let source = format!("sources/{}", entry.unwrap().file_name().display());
        let dataset = format!("data/parts/{source}");
        let answered = COMMANDS.iter().filter(|command| assert_same(&folder, command, &source, &dataset));
        assert!(answered.count() > 0, "{source}");
    }
}

fn schemas(dataset: &Path) -> BTreeMap<String, Type> {
    let files = dataset.read_dir().unwrap().map(|entry| entry.unwrap().path().join("00000.parquet"));
    let schema = |file| {
        let reader = SerializedFileReader::new(file).unwrap();
        let schema = reader.metadata().file_metadata().schema().clone();
        (schema.name().to_owned(), schema)
    };
    files.flat_map(File::open).map(schema).collect()
}

#[test]
fn what_is_written_as_version_1_has_its_tables_and_columns() {
    let (old, new) = (version_1(), Folder::new());
    old.text(&format!("convert sources --to parquet -o '{}'", new.path("data").display()));
    assert_eq!(new.read_json("data/whyslow-dataset.json")["version"], 1);
    assert_eq!(schemas(&old.path("data")).len(), 9);
    assert_eq!(schemas(&new.path("data")), schemas(&old.path("data")));
}
