//! Google Benchmark's JSON and console output.

mod console;
mod json;
mod rows;

use whyslow_model::{Result, Run};

use super::{document, suite};
use crate::input::{Context, Source};
use crate::registry::{Format, Reader};

pub(super) static FORMAT: Format = Format {
    name: "google-benchmark",
    description: "Google Benchmark JSON or console output",
    reader: Reader::Stream { recognises, read },
};

fn recognises(head: &[u8]) -> bool {
    is_json(head) || console::recognises(head)
}

fn is_json(head: &[u8]) -> bool {
    [["benchmarks", "cpu_time", "iterations"], ["context", "num_cpus", "mhz_per_cpu"]]
        .iter()
        .any(|keys| document::has_keys(head, keys))
}

fn read(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    let suites = match is_json(source.head()) {
        true => json::suites(&source.read_all()?, context),
        false => vec![console::suite(source, context)?],
    };
    suite::runs(suites, context, "check --benchmark_filter")
}
