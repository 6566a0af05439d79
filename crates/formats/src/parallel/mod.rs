//! Profiles and traces of parallel programs.

mod caliper;
mod hpctoolkit;
mod otf2;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use whyslow_model::{Frame, OrderedSet, Parameter, Role, Run};

use crate::registry::Format;

pub(crate) static FORMATS: &[&Format] = &[&hpctoolkit::FORMAT, &otf2::FORMAT, &caliper::FORMAT];

/// A function of a parallel program, with the role that its name gives away.
fn function(run: &mut Run, name: &str) -> Frame {
    Frame { role: Role::in_parallel_program(name), ..Frame::named(run.strings.intern(name)) }
}

/// Sets the parameter `ranks`, if the run's locations have any.
fn count_ranks(run: &mut Run) {
    let ranks: OrderedSet<u32> = run.locations.iter().filter_map(|location| location.rank).collect();
    if !ranks.is_empty() {
        run.info.parameters.insert("ranks".to_owned(), Parameter::Number(ranks.len() as f64));
    }
}

/// Whether `path` is a regular file with `magic` at `offset`. A pipe is left unread.
fn has_magic(path: &Path, offset: usize, magic: &[u8]) -> bool {
    let mut head = vec![0; offset + magic.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok()
        && head.ends_with(magic)
}

/// The entries of `folder` whose names end in `extension`, in no order.
fn with_extension(folder: &Path, extension: &'static str) -> impl Iterator<Item = PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(move |path| path.extension().is_some_and(|ending| ending == extension))
}
