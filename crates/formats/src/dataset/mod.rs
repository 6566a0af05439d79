//! Runs as a folder of Parquet tables, which other programs can query and every command reads back.
//!
//! ```text
//! whyslow-dataset.json        the version and the list of parts
//! spans/00000.parquet         a folder per table, with a file per part
//! parts/job/rank0.json.part   what the tables leave out, at the path of the file that it came from
//! ```
//!
//! `tables` defines the rows, for SQL as well. A part is read as its source was, one item each, so
//! files group into the same runs and memory is bounded alike.

mod columns;
mod layout;
mod manifest;
mod part;
mod read;
pub mod tables;
mod upgrade;
mod write;

pub use layout::holds_only_a_dataset;
pub(crate) use layout::parts_below;
pub use manifest::Manifest;
pub use write::{Whole, write_listing, write_part};

use crate::registry::{Format, Reader};

const ZSTD_LEVEL: i32 = 3;

pub(crate) static FORMAT: Format = Format {
    name: "parquet",
    description: "A dataset that `whyslow convert --to parquet` wrote",
    reader: Reader::Folder { claims: layout::claims, read: read::read },
};

pub(crate) static FORMATS: &[&Format] = &[&FORMAT];
