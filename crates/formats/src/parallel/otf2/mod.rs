//! OTF2, as Score-P, EZTrace, TAU and lo2s write it.
//!
//! An archive is an anchor `NAME.otf2`, global `definitions` in `NAME.def`, and in the folder `NAME`
//! each location's `events` and `local` definitions. All but the anchor are chunks of `records`.
//! `matching` joins the ranks' MPI `calls` into collectives and messages.

mod calls;
mod definitions;
mod events;
mod local;
mod matching;
mod records;
mod stack;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use whyslow_model::{Diagnostic, Error, OrderBy, Result, Run, Status, Track};

use self::definitions::Definitions;
use super::{count_ranks, has_magic, with_extension};
use crate::input::{CUT_SHORT, Context, Source};
use crate::registry::{Format, Reader};

pub(super) static FORMAT: Format = Format {
    name: "otf2",
    description: "OTF2 trace archive: Score-P, EZTrace, TAU, lo2s",
    reader: Reader::Folder { claims: |path| !anchors(path).is_empty(), read },
};

const ANCHOR_BYTES: usize = 30;
/// The anchor's codes for plain files, and for no compression.
const POSIX_FILES: u8 = 1;
const UNCOMPRESSED: u8 = 1;

/// What the anchor says of the other files.
struct Archive {
    /// The anchor's path without its ending.
    stem: PathBuf,
    event_chunk: u64,
    definition_chunk: u64,
}

/// The anchors in the folder `path`, or that of the archive which `path` is a part of.
fn anchors(path: &Path) -> Vec<PathBuf> {
    let is_anchor = |path: &PathBuf| has_magic(path, 2, b"OTF2\0");
    let beside = |folder: &Path| folder.components().as_path().with_added_extension("otf2");
    let mut found: Vec<PathBuf> = match path.extension().and_then(|ending| ending.to_str()) {
        _ if path.is_dir() => with_extension(path, "otf2").chain([beside(path)]).collect(),
        Some("def" | "evt") => {
            [path.with_extension("otf2")].into_iter().chain(path.parent().map(beside)).collect()
        }
        _ => vec![path.to_owned()],
    };
    found.retain(is_anchor);
    found.order();
    found
}

fn read(path: &Path, context: &mut Context) -> Result<Vec<Run>> {
    let anchors = anchors(path);
    let read_one = |anchor: &PathBuf| {
        let archive = Archive::open(anchor, context).map_err(|error| error.in_file(anchor.display()))?;
        let mut run = archive.read(context)?;
        if anchors.len() > 1 {
            run.info.label = archive.stem.display().to_string();
        }
        Ok(run)
    };
    anchors.iter().map(read_one).collect()
}

impl Archive {
    fn open(anchor: &Path, context: &Context) -> Result<Self> {
        let source = Source::open(anchor, &context.progress)?;
        let Some(head) = source.head().first_chunk::<ANCHOR_BYTES>() else {
            return Err(Error::malformed(format!("the anchor is truncated at byte {}", source.head().len())));
        };
        let size_at = |at: usize| u64::from_le_bytes(std::array::from_fn(|index| head[at + index]));
        if head[1] != records::LITTLE_ENDIAN {
            return Err(Error::malformed("the archive is big-endian, which cannot be read"));
        } else if head[28] != POSIX_FILES || head[29] > UNCOMPRESSED {
            return Err(Error::malformed(
                "the archive is in SION containers or compressed; record with SCOREP_TRACING_USE_SION=false",
            ));
        }
        Ok(Self { stem: anchor.with_extension(""), event_chunk: size_at(12), definition_chunk: size_at(20) })
    }

    fn read(&self, context: &mut Context) -> Result<Run> {
        let mut run = Run::default();
        let file = self.stem.with_added_extension("def");
        let definitions = Definitions::read(&file, self.definition_chunk, &mut run, context);
        let definitions = definitions.map_err(|error| error.in_file(file.display()))?;
        let shared = &*context;
        let read_location = |place: &definitions::Place| events::read(self, place.id, &definitions, shared);
        let recorded: Vec<_> = definitions.places.par_iter().map(read_location).collect();

        let mut calls = Vec::new();
        for (place, recorded) in definitions.places.iter().zip(recorded) {
            let file = self.file_of(place.id, "evt").display().to_string();
            let events::Recorded { spans, calls: own_calls, diagnostics } = match recorded {
                Ok(recorded) => recorded,
                // A location without events need not have a file.
                Err(_) if place.events == 0 && !Path::new(&file).exists() => continue,
                Err(error) => {
                    let message = format!("{}; {} is left out", error.message, place.location.name);
                    let lost =
                        Diagnostic::warning(CUT_SHORT, message).in_file(error.file.unwrap_or(file.clone()));
                    events::Recorded { diagnostics: vec![lost], ..Default::default() }
                }
            };
            for diagnostic in diagnostics {
                if diagnostic.code == CUT_SHORT {
                    run.info.status = Status::CutShort;
                }
                context.report(diagnostic);
            }
            if !spans.is_empty() {
                let location = run.add_location(place.location.clone());
                calls.push((place.location.rank, own_calls));
                run.timeline.tracks.push(Track { location, spans });
            }
        }
        if run.timeline.tracks.is_empty() {
            let message = "no event of the archive could be read: its .evt files are missing, damaged or enter no region";
            return Err(Error::missing_data(message).in_file(self.stem.display()));
        }
        run.communication = matching::join(calls, &definitions, context);
        count_ranks(&mut run);
        Ok(run)
    }

    fn file_of(&self, location: u64, extension: &str) -> PathBuf {
        self.stem.join(format!("{location}.{extension}"))
    }
}
