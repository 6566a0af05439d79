//! The standard output of GPGPU-Sim 3 and 4, and of Accel-Sim.
//!
//! Nine lines in ten say nothing that is kept, so the reader searches for phrases and never looks at
//! the lines between. That also finds a line which the simulated program's own output precedes.

mod block;
mod breakdown;
mod kernels;
mod log;
mod odometer;
mod options;
mod phrases;
mod printed;

use whyslow_model::{Error, Result, Run};

use self::kernels::Names;
use self::log::Log;
use self::phrases::{Needles, Phrase};
use super::scan::{after, has_line};
use crate::input::{Context, Source};
use crate::registry::{Format, Reader};
use crate::text::{Line, Lines};

pub(super) static FORMAT: Format = Format {
    name: "gpgpu-sim",
    description: "The output of GPGPU-Sim 3 or 4, or of Accel-Sim",
    reader: Reader::Stream { recognises, read },
};

fn recognises(head: &[u8]) -> bool {
    let has_count = |key: &str| {
        let value =
            |line: &str| line.strip_prefix(key)?.trim_start().strip_prefix('=')?.trim().chars().next();
        has_line(head, key, |line| value(line).is_some_and(|first| first.is_ascii_digit()))
    };
    has_line(head, "*** GPGPU-Sim Simulator Version ", |line| line.ends_with("***"))
        || has_line(head, "GPGPU-Sim PTX: pushing kernel '", |line| line.starts_with("GPGPU-Sim"))
        || (has_count("gpu_tot_sim_cycle") && has_count("gpu_tot_sim_insn"))
}

fn read(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    let metrics = context.wants.metrics.clone();
    let mut log = Log::new(&metrics);
    let needles = Needles::new(log.printed_keys())?;
    let (mut lines, mut names, mut runs) = (Lines::new(source), Names::default(), Vec::new());
    let mut last_line = 0;
    loop {
        let mut needle = usize::MAX;
        let find = |unread: &[u8]| {
            let found = needles.for_log(log.has_streams()).find(unread)?;
            needle = found.pattern().as_usize();
            Some(found.start())
        };
        let position = if log.options.is_listing() { None } else { lines.skip_to(find) };
        let first = position.map(|position| (needle, position));
        let Some(Line { number, bytes, is_terminated }) = lines.next_line()? else { break };
        last_line = number;
        if is_terminated && log.options.take(bytes) {
            continue;
        }
        for (phrase, rest) in phrases::in_line(bytes, first) {
            if phrase.is_a_message() && after(bytes, "GPGPU-Sim").is_none() {
                continue;
            } else if phrase == Phrase::Banner && log.has_begun() {
                let run =
                    std::mem::replace(&mut log, Log::new(&metrics)).finish(runs.last(), number, context);
                runs.push(run);
            }
            // A number at the very end of a file may have lost digits.
            if is_terminated || !phrase.ends_in_number() {
                log.take(phrase, bytes, rest, &mut names);
            }
        }
        if is_terminated {
            log.take_printed(bytes);
        } else {
            log.ends_within_line();
        }
    }
    if !log.has_begun() {
        return Err(Error::malformed("it holds no banner, launch or statistics of GPGPU-Sim"));
    }
    let run = log.finish(runs.last(), last_line, context);
    runs.push(run);
    Ok(runs)
}
