//! HPCToolkit's database format 4: a folder of `meta.db`, `profile.db`, `cct.db` and `trace.db`.
//!
//! `meta.db` describes the metrics (`metrics`) and the context tree (`tree`). `profile.db` holds each
//! thread's values (`profiles`) and `trace.db` its samples (`trace`). `cct.db` only repeats the values.

mod file;
mod metrics;
mod profiles;
mod trace;
mod tree;

use std::path::Path;

use whyslow_model::{Diagnostic, Error, Result, Run};

use self::file::{Database, Kind};
use super::{count_ranks, has_magic, with_extension};
use crate::input::Context;
use crate::registry::{Format, Reader};

pub(super) static FORMAT: Format = Format {
    name: "hpctoolkit",
    description: "HPCToolkit database, format 4: a folder with meta.db, profile.db and trace.db",
    reader: Reader::Folder { claims, read },
};

const KINDS: [Kind; 4] = [file::META, file::PROFILE, file::CONTEXTS, file::TRACE];

fn claims(path: &Path) -> bool {
    is_database(path) || is_measurements(path)
}

fn is_database(path: &Path) -> bool {
    let is_ours = |file: &Path| has_magic(file, 0, file::MAGIC);
    if path.is_dir() {
        KINDS.iter().any(|kind| is_ours(&path.join(kind.name)))
    } else {
        KINDS.iter().any(|kind| path.ends_with(kind.name)) && is_ours(path)
    }
}

/// Whether it is what `hpcrun` writes, which lacks names and lines until `hpcprof` has run.
fn is_measurements(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "hpcrun")
        || with_extension(path, "hpcrun").next().is_some()
}

fn read(path: &Path, context: &mut Context) -> Result<Vec<Run>> {
    let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    if !is_database(path) {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder }.display();
        return Err(Error::missing_data(format!(
            "these are raw HPCToolkit measurements, not a database yet; run `hpcstruct {folder}`, then \
             `hpcprof -o database {folder}`, then `whyslow database`"
        )));
    }
    let mut run = Run::default();
    if folder != path {
        run.info.label = folder.file_name().unwrap_or_default().display().to_string();
    }

    let mut meta = Database::open(folder, file::META)?;
    let bytes = meta.read_whole()?;
    let described = describe(file::View::whole(&bytes), &mut run);
    let (id_kinds, metrics, contexts) = described.map_err(|error| meta.blame(error))?;
    drop(bytes);

    let mut profiles = Database::open(folder, file::PROFILE)?;
    let layout = profiles::Layout { id_kinds: &id_kinds, metrics: &metrics, contexts: &contexts };
    let locations = profiles::read(&mut profiles, &layout, &mut run, context);
    let locations = locations.map_err(|error| profiles.blame(error))?;
    count_ranks(&mut run);

    for kind in [file::CONTEXTS, file::TRACE].into_iter().filter(|kind| folder.join(kind.name).exists()) {
        let outcome = Database::open(folder, kind).and_then(|mut database| {
            if kind.name != file::TRACE.name || !context.wants.samples {
                return Ok(());
            }
            trace::read(&mut database, &contexts, &locations, &mut run, context)
        });
        if let Err(error) = outcome {
            run.timeline.samples.clear();
            let message = format!("{}; it is left out, and the profile is whole without it", error.message);
            let file = folder.join(kind.name).display().to_string();
            context.report(Diagnostic::warning("unreadable", message).in_file(file));
        }
    }
    Ok(vec![run])
}

/// Reads `meta.db`: the names of the kinds of identifier, the metrics and the context tree.
fn describe(meta: file::View, run: &mut Run) -> Result<(Vec<String>, Vec<metrics::Stored>, tree::Contexts)> {
    let [general, id_names, metrics, tree] = [0, 1, 2, 3].map(|index| meta.u64(file::section_pointer(index)));
    run.info.attributes.insert("title".to_owned(), meta.text_at(general?)?.into_owned());
    let id_names = id_names?;
    let names = meta.array(meta.u64(id_names)?, meta.u8(id_names + 8)?.into(), 8, 8)?;
    let id_kinds = names.map(|name| Ok(meta.text_at(name)?.into_owned())).collect::<Result<_>>()?;
    Ok((id_kinds, metrics::read(meta, metrics?, run)?, tree::read(meta, tree?, run)?))
}
