//! `perf stat` in any locale: its table, `-x` and `-j`. Each report in a file is one sample.

mod count;
mod machine;
mod report;
mod table;

use whyslow_model::{Diagnostic, Result, Run, limits};

use self::count::Count;
use self::report::Reports;
use super::{suite, written};
use crate::input::{Context, Source};
use crate::registry::{Format, Reader};
use crate::text::{Lines, head_lines};

pub(super) static FORMAT: Format = Format {
    name: "perf-stat",
    description: "perf stat, as a table or from -x or -j",
    reader: Reader::Stream { recognises, read },
};

const HEADING: &str = "Performance counter stats for ";

fn recognises(head: &[u8]) -> bool {
    let has = |text: &str| memchr::memmem::find(head, text.as_bytes()).is_some();
    let is_count = |line: &str| {
        table::is_interval_heading(line) || machine::json(line).or_else(|| machine::separated(line)).is_some()
    };
    let is_frame = |line: &str| line.trim_start().starts_with(HEADING) || table::seconds(line).is_some();
    ((has(HEADING) || has("seconds time elapsed")) && head_lines(head).any(|line| is_frame(&line)))
        || head_lines(head).take(limits::PREAMBLE_LINES).any(|line| line.len() < 1000 && is_count(&line))
}

fn read(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    let mut reports = Reports::default();
    let mut lines = Lines::new(source);
    let mut last_line = 0;
    while let Some(line) = lines.next_line()? {
        last_line = line.number;
        let text = String::from_utf8_lossy(line.bytes);
        let text = text.trim();
        if let Some(date) = text.strip_prefix("# started on ") {
            reports.start(written::date(date));
        } else if let Some(subject) = text.strip_prefix(HEADING) {
            let (command, runs) = table::subject(subject);
            reports.heading(command, runs);
        } else if let Some(count) = table::seconds(text) {
            reports.add(count);
        } else if let Some(elapsed) = table::measurement(text) {
            reports.current.measurements.push(elapsed);
        } else if let Some(count) = count(text, reports.current.is_open(), line.is_terminated) {
            warn_if_scaled(&count, line.number, context);
            reports.add(count);
        } else if !line.is_terminated
            && text.starts_with(|first: char| first.is_ascii_digit() || "<{".contains(first))
        {
            context.report(suite::cut_at(line.number));
        } else if machine::is_damaged(text) {
            context.report(suite::unreadable_at(line.number));
        }
    }
    if reports.current.is_open() {
        context.report(suite::cut_at(last_line));
    }
    suite::runs([reports.finish()], context, "perf stat writes them to standard error, or to the file of -o")
}

fn count(text: &str, is_in_table: bool, is_whole: bool) -> Option<Count> {
    let of_table = || table::count(text, is_in_table).filter(|_| is_whole || text.contains('#'));
    machine::json(text).or_else(of_table).or_else(|| machine::separated(text))
}

fn warn_if_scaled(count: &Count, line: u64, context: &mut Context) {
    if let Some(share) = count.running_pct.filter(|&share| share < 100.0 && count.value.is_ok()) {
        let message = format!(
            "{} was counted for {share}% of the time, so perf estimated it; count fewer events at once",
            count.event
        );
        context.report(Diagnostic::warning("multiplexed", message).at_line(line));
    }
}
