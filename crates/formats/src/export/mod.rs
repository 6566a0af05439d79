//! Writers. The recorder and `convert` share them, and they need none of the readers.

mod chrome;
mod edges;
mod folded;
pub(crate) mod ftrace;
pub(crate) mod header;
mod losses;
pub(crate) mod pprof;
mod runs;
mod speedscope;
mod stacks;
mod tables;

use std::io::Write;

use whyslow_model::trace::{LaneKind, Trace};
use whyslow_model::{Diagnostic, Error, Result};

pub use folded::write_folded;
pub use losses::left_behind;
pub use pprof::write_pprof;
#[cfg(feature = "read")]
pub(crate) use runs::split_id;
pub use runs::{Chosen, trace_of};
pub use speedscope::write_speedscope;

/// A format in which a timeline can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Export {
    /// Chrome Trace Event JSON, for Perfetto. It holds the most.
    Chrome,
    /// The same, with a begin and an end event for each span.
    ChromeRaw,
    /// ftrace text, as Linux writes it.
    Ftrace,
    /// The tasks of each core, as JSON.
    Tasks,
    /// The operations of each core's pipes, as JSON.
    Pipes,
    /// The order of the tasks as a static schedule, in JSON.
    Calendar,
}

/// Fails if `trace` has none of the data that `export` is for.
pub fn require_data(trace: &Trace, export: Export) -> Result<()> {
    let schedule = &trace.schedule;
    let lacks = match export {
        Export::Tasks if schedule.tasks.is_empty() => "tasks, as a simulator records them",
        Export::Calendar if schedule.tasks.is_empty() && schedule.calendar.is_none() => {
            "tasks, as a simulator records them"
        }
        Export::Pipes if !trace.lanes.iter().any(|lane| lane.kind == LaneKind::Pipe) => {
            "operations on pipes, as a simulator records them"
        }
        Export::Chrome | Export::ChromeRaw | Export::Ftrace
            if trace.lanes.is_empty() && trace.gauges.is_empty() && trace.operations.is_empty() =>
        {
            "spans or counters with timestamps (a profile converts to folded, pprof or speedscope)"
        }
        _ => return Ok(()),
    };
    Err(Error::missing_data(format!("this format needs {lacks}, and the input has none")))
}

/// Streams `trace` to `out`. Returns what the format could not hold.
pub fn write_trace(trace: &Trace, export: Export, out: &mut dyn Write) -> Result<Vec<Diagnostic>> {
    let mut notes = losses::of_trace(trace, export);
    let mut out = std::io::BufWriter::with_capacity(64 << 10, out);
    match export {
        Export::Chrome | Export::ChromeRaw | Export::Ftrace => {
            let rows = edges::Rows::of(trace, export != Export::Ftrace);
            notes.extend(rows.note());
            match export {
                Export::Ftrace => ftrace::write(&rows, &mut out)?,
                _ => chrome::write(&rows, export == Export::ChromeRaw, &mut out)?,
            }
        }
        Export::Tasks => tables::write_tasks(&trace.schedule, &mut out)?,
        Export::Pipes => tables::write_pipes(trace, &mut out)?,
        Export::Calendar => tables::write_calendar(&trace.schedule, &mut out)?,
    }
    out.flush()?;
    Ok(notes)
}

/// Writes `text` as a JSON string.
fn quote(out: &mut impl Write, text: &str) -> std::io::Result<()> {
    Ok(serde_json::to_writer(out, text)?)
}
