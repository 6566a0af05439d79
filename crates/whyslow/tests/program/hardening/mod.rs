//! What holds for every format: files as people save them, damage, limits, and clean endings.

mod damage;
#[cfg(target_os = "linux")]
mod endings;
mod limits;
mod options;
mod questions;
pub mod samples;
mod variants;

use std::path::{Path, PathBuf};

use samples::Sample;

use crate::support::Folder;

fn samples_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples")
}

/// The samples of every format. It fails if a format has none.
pub fn all_samples(scratch: &Folder) -> Vec<Sample> {
    let of_format = |format: String| samples::samples_of(&format, &samples_folder(), &scratch.path(""));
    samples::formats().into_iter().flat_map(of_format).collect()
}
