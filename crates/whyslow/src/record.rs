//! A trace recorder for simulators. It is all that is built without this crate's default features.
//!
//! ```
//! use whyslow::record::{Clock, Export, Machine, Recorder, Save, Task};
//!
//! let mut trace = Recorder::new(Clock::Hertz(1_800_000_000));
//! let core = trace.machine(Machine::core("matrix", 0))?;
//! let cube = trace.pipe(core, "cube")?;
//! trace.task(core, Task::new(1).label("load"), 0..400)?;
//! trace.begin_task(core, Task::new(2).label("multiply"), 900)?;
//! trace.span(cube, "matmul", 950..1400)?;
//! trace.end(core, 1500)?;
//! trace.task_flow(1, 2)?;
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("trace.json");
//! trace.save(Export::Chrome, path)?;
//! # Ok::<(), whyslow::Error>(())
//! ```

use std::io::Write;
use std::path::Path;

pub use whyslow_formats::export::Export;
use whyslow_formats::export::write_trace;
pub use whyslow_model::{Diagnostic, Severity, TaskKey};
use whyslow_record::view;
pub use whyslow_record::{
    Cache, Checkpoint, Clock, Label, Lane, LaneKind, Machine, MachineId, Queue, Recorder, SpanId, Task,
};

use crate::{Error, Result, write_file};

/// The names under which [`Save::save_all`] writes.
const FILES: [(Export, &str); 5] = [
    (Export::Calendar, "_simulate.global.calendar.json"),
    (Export::Chrome, "_simulate.perfetto.trace.json"),
    (Export::Ftrace, "_simulate.smartperf.trace"),
    (Export::Tasks, "_simulate.swim.json"),
    (Export::Pipes, "_simulate.pipe.swim.json"),
];

mod sealed {
    pub trait Sealed {}
    impl Sealed for super::Recorder {}
}

/// The exports of a [`Recorder`]. They stream, change nothing, and give the same bytes each time.
///
/// Each returns what is amiss in the recording, such as spans left open, and what the format cannot hold.
pub trait Save: sealed::Sealed {
    /// Writes one export to `out`.
    fn write(&self, export: Export, out: &mut dyn Write) -> Result<Vec<Diagnostic>>;

    /// Writes one export to a file, whole or not at all.
    fn save(&self, export: Export, path: impl AsRef<Path>) -> Result<Vec<Diagnostic>>;

    /// Writes five exports into `folder`, which is made if need be. `whyslow FOLDER` reads them as one run.
    fn save_all(&self, folder: impl AsRef<Path>) -> Result<Vec<Diagnostic>>;
}

impl Save for Recorder {
    fn write(&self, export: Export, out: &mut dyn Write) -> Result<Vec<Diagnostic>> {
        let (trace, mut notes) = view(self);
        notes.extend(write_trace(&trace, export, out)?);
        Ok(notes)
    }

    fn save(&self, export: Export, path: impl AsRef<Path>) -> Result<Vec<Diagnostic>> {
        let mut notes = Vec::new();
        write_file(path, |out| self.write(export, out).map(|more| notes = more))?;
        Ok(notes)
    }

    fn save_all(&self, folder: impl AsRef<Path>) -> Result<Vec<Diagnostic>> {
        let folder = folder.as_ref();
        std::fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder.display()))?;
        let (trace, mut notes) = view(self);
        // Only the calendar can be refused. It goes first, so that a folder never mixes two runs.
        for (export, name) in FILES {
            write_file(folder.join(name), |out| {
                write_trace(&trace, export, out).map(|more| notes.extend(more))
            })?;
        }
        // What one format cannot hold, another does.
        notes.retain(|note| note.code != "not_held");
        notes.dedup();
        Ok(notes)
    }
}
