//! The output of `make` in GHC's nofib suite, which banners cut into chunks.
//!
//! ```text
//! ==nofib== queens: time to run queens follows...
//! <<ghc: 122925176 bytes, 120 GCs (118 + 2), ... 0.008 GC (0.033 elapsed) :ghc>>
//! ```

mod chunk;
mod series;
mod stats;

use whyslow_model::{Diagnostic, NofibLog, OrderedSet, Result, Run};

use self::chunk::{Chunk, Counters};
use super::suite;
use crate::input::{Context, Source};
use crate::registry::{Format, Reader};
use crate::text::{Lines, head_lines};

pub(super) static FORMAT: Format = Format {
    name: "nofib",
    description: "A log of GHC's nofib suite, with or without CPU counters",
    reader: Reader::Stream { recognises, read },
};

fn recognises(head: &[u8]) -> bool {
    memchr::memmem::find(head, b"==nofib").is_some()
        && head_lines(head).any(|line| Chunk::begin(&line).is_some())
}

fn read(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    let (mut log, mut counters) = (NofibLog::default(), Counters::default());
    let mut chunk: Option<Chunk> = None;
    let mut lines = Lines::new(source);
    let mut last_line = 0;
    while let Some(line) = lines.next_line()? {
        last_line = line.number;
        // A log that was copied from a web page has no-break spaces.
        let text = String::from_utf8_lossy(line.bytes).replace('\u{a0}', " ");
        if let Some(next) = Chunk::begin(&text) {
            chunk.replace(next).into_iter().for_each(|chunk| chunk.finish(&mut log, &mut counters));
        } else if chunk.as_mut().is_some_and(|chunk| chunk.add(text.trim_end(), line.is_terminated).is_none())
        {
            context
                .report(if line.is_terminated { suite::unreadable_at } else { suite::cut_at }(line.number));
        }
    }
    if let Some(chunk) = chunk {
        if chunk.awaits_run() && context.diagnostics.find_mut(crate::input::CUT_SHORT).is_none() {
            context.report(suite::cut_at(last_line));
        }
        chunk.finish(&mut log, &mut counters);
    }
    merge_counters(&mut log, counters, context);

    let mut runs = suite::runs([series::suite(&log)], context, "a nofib log is all that make printed")?;
    runs[0].nofib = Some(log);
    Ok(runs)
}

/// Joins the lists of each program's runs by name, if they all have the same names.
fn merge_counters(log: &mut NofibLog, counters: Counters, context: &mut Context) {
    let mut ignored = Vec::new();
    for (name, lists) in counters {
        let names: Vec<OrderedSet<_>> =
            lists.iter().map(|list| list.iter().map(|(name, _)| name).collect()).collect();
        if names.iter().any(|each| *each != names[0]) {
            ignored.push(name);
            continue;
        }
        let program = log.programs.entry(name).or_default();
        for (counter, values) in lists.into_iter().flatten() {
            log.counters.insert(counter.clone());
            program.counters.entry(counter).or_default().extend(values);
        }
    }
    if !ignored.is_empty() {
        let message = format!(
            "the CPU counters of {} are ignored: the runs count different events",
            ignored.join(", ")
        );
        context.report(Diagnostic::warning("counters_differ", message));
    }
}
