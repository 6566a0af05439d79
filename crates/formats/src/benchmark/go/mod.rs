//! The text that `go test -bench` prints, which many other harnesses copy.
//!
//! ```text
//! pkg: example.org/codec
//! Unit text-bytes assume=exact
//! BenchmarkEncode/format=json-8    690848    1726 ns/op    48 B/op
//! ```

mod assemble;
mod line;
mod log;

use whyslow_model::{Result, Run};

use super::suite;
use crate::input::{Context, Source};
use crate::registry::{Format, Reader};
use crate::text::{Lines, head_lines};

pub(super) static FORMAT: Format = Format {
    name: "go-bench",
    description: "Go benchmark text, from go test -bench",
    reader: Reader::Stream { recognises, read },
};

fn recognises(head: &[u8]) -> bool {
    let has = |text: &str| memchr::memmem::find(head, text.as_bytes()).is_some();
    (has("Benchmark") || has("goos: ")) && head_lines(head).any(|text| line::is_telling(text.as_bytes()))
}

fn read(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    let mut log = log::Log::default();
    let mut lines = Lines::new(source);
    while let Some(line) = lines.next_line()? {
        log.add(&line, context);
    }
    suite::runs(assemble::suites(log, context), context, "go test runs them only with -bench=.")
}
