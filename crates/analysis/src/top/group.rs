//! What makes a row of `top`.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use whyslow_model::{Error, Frame, Job, Location, Result, Run, StrId};

/// The row of what has no value to be grouped by.
pub(super) const UNGROUPED: &str = "(none)";

/// The name of the row, or path, for values that lie outside every frame.
pub(crate) const OUTSIDE: &str = "(outside any frame)";

/// What rows are grouped by. Parsed from `name`, `category`, `module`, `file`, `thread`, `rank` or `arg:KEY`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Group {
    /// The frame's name.
    #[default]
    Name,
    /// The producer's category.
    Category,
    /// The executable or library.
    Module,
    /// The source file.
    File,
    /// The thread, stream or core.
    Thread,
    /// The rank of a parallel job.
    Rank,
    /// The value of a span argument or a pprof label. Dots reach into nested objects.
    Argument(String),
}

impl FromStr for Group {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(key) =
            ["arg:", "args.", "arg=", "label:"].iter().find_map(|prefix| text.strip_prefix(prefix))
        {
            return Ok(Self::Argument(key.to_owned()));
        }
        match text.to_lowercase().as_str() {
            "name" => Ok(Self::Name),
            "category" | "cat" => Ok(Self::Category),
            "module" | "dso" => Ok(Self::Module),
            "file" => Ok(Self::File),
            "rank" => Ok(Self::Rank),
            "thread" | "location" => Ok(Self::Thread),
            _ => Err(Error::usage(format!(
                "cannot group by '{text}'; use name, category, module, file, thread, rank or arg:{text}"
            ))),
        }
    }
}

impl fmt::Display for Group {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name => out.write_str("name"),
            Self::Category => out.write_str("category"),
            Self::Module => out.write_str("module"),
            Self::File => out.write_str("file"),
            Self::Rank => out.write_str("rank"),
            Self::Thread => out.write_str("thread"),
            Self::Argument(key) => write!(out, "arg:{key}"),
        }
    }
}

/// Rows are keyed by an index: of a location when grouped by place, else of a string.
impl Group {
    pub(super) fn is_place(&self) -> bool {
        matches!(self, Self::Thread | Self::Rank)
    }

    /// The key of the values outside every frame. No other is larger.
    pub(super) fn outside_key(run: &Run) -> usize {
        run.strings.count().max(run.locations.len())
    }

    pub(super) fn frame_key(&self, frame: &Frame) -> usize {
        match self {
            Self::Category => frame.category.index(),
            Self::Module => frame.module.index(),
            Self::File => frame.file.index(),
            _ => frame.label.index(),
        }
    }

    pub(super) fn row_name(&self, run: &Run, key: usize) -> String {
        match self {
            _ if key == Self::outside_key(run) => OUTSIDE.to_owned(),
            Self::Thread => location_name(run, &run.locations[key]),
            Self::Rank => {
                let rank = run.info.rank().or(run.locations[key].rank);
                rank.map_or(UNGROUPED.to_owned(), |rank| format!("rank {rank}"))
            }
            _ if *self != Self::Name && key == StrId::EMPTY.index() => UNGROUPED.to_owned(),
            _ => run.strings[StrId::new(key)].to_owned(),
        }
    }
}

/// A location's name, told apart from those of the same job's other files.
fn location_name(run: &Run, location: &Location) -> String {
    match run.info.job {
        Some(Job::Rank { rank, size }) if size != Some(1) => format!("rank {rank} / {}", location.name),
        _ => location.name.clone(),
    }
}
