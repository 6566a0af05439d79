//! HPCToolkit's databases up to 2022: `experiment.xml`, and a `.metric-db` file per thread.
//!
//! `experiment` reads the tree. The values come from `metric_db` or, where those files are missing,
//! from the rounded ones in the XML, by `inline`.

mod experiment;
mod inline;
mod metric_db;

use std::path::{Path, PathBuf};

use whyslow_model::{Diagnostic, Location, Result, Run, Status};

use crate::input::{CUT_SHORT, Context, Source};
use crate::registry::{Format, Reader};

pub(super) static FORMAT: Format = Format {
    name: "hpctoolkit-xml",
    description: "HPCToolkit's legacy database: a folder with experiment.xml and .metric-db files",
    reader: Reader::Folder { claims, read },
};

fn claims(path: &Path) -> bool {
    let is_ours = |source: Source| memchr::memmem::find(source.head(), b"HPCToolkitExperiment").is_some();
    experiment_file(path).is_some_and(|file| Source::open(&file, &Default::default()).is_ok_and(is_ours))
}

/// The XML file that `path` is, or holds. Never a pipe, which a look at its start would use up.
fn experiment_file(path: &Path) -> Option<PathBuf> {
    if path.is_dir() {
        let names = ["experiment.xml", "experiment.xml.gz", "experiment.xml.zst", "experiment.xml.xz"];
        return names.iter().map(|name| path.join(name)).find(|file| file.is_file());
    }
    let is_xml = path.file_name()?.to_string_lossy().to_lowercase().contains(".xml");
    (is_xml && path.is_file()).then(|| path.to_owned())
}

fn read(path: &Path, context: &mut Context) -> Result<Vec<Run>> {
    let file = experiment_file(path).unwrap_or_else(|| path.to_owned());
    let bytes = Source::open(&file, &context.progress)?.read_all()?;
    let mut run = Run::default();
    let experiment = experiment::read(&String::from_utf8_lossy(&bytes), &mut run)
        .map_err(|error| error.in_file(file.display()))?;
    drop(bytes);
    if let Some(cut) = &experiment.cut {
        run.info.status = Status::CutShort;
        let message = format!("{cut}; what the lost calls took is shown as `{}`", experiment::CUT_OFF);
        context.report(Diagnostic::warning(CUT_SHORT, message).in_file(file.display().to_string()));
    }

    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let files = if experiment.columns.is_empty() { Vec::new() } else { metric_db::find(folder)? };
    if files.is_empty() {
        inline::add(&experiment, &mut run, context).map_err(|error| error.in_file(file.display()))?;
    } else {
        metric_db::add(&files, &experiment, &mut run, context)?;
    }
    Ok(vec![run])
}

fn thread_of_rank(rank: u32, thread: u32) -> Location {
    Location {
        name: format!("rank {rank} / thread {thread}"),
        group: format!("rank {rank}"),
        rank: Some(rank),
        thread: Some(thread),
        ..Location::default()
    }
}
