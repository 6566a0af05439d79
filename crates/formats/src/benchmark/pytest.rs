//! pytest-benchmark's `--benchmark-json` and saved runs.

use whyslow_model::{Result, Run};

use super::document::{self, Document, Value};
use super::suite::{self, Suite};
use super::units::SECOND;
use crate::input::{Context, Source};
use crate::registry::{Format, Reader};

pub(super) static FORMAT: Format = Format {
    name: "pytest-benchmark",
    description: "pytest-benchmark JSON, from --benchmark-json or --benchmark-save",
    reader: Reader::Stream { recognises, read },
};

fn recognises(head: &[u8]) -> bool {
    [["machine_info", "commit_info"], ["benchmarks", "fullname"]]
        .iter()
        .any(|keys| document::has_keys(head, keys))
}

fn read(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    let bytes = source.read_all()?;
    let documents = document::documents(&bytes, "benchmarks", context);
    let suites: Vec<_> = documents.iter().map(|document| suite_of(document, context)).collect();
    suite::runs(suites, context, "pytest-benchmark leaves out tests that fail or are skipped")
}

fn suite_of(document: &Document, context: &mut Context) -> Suite {
    let mut suite = Suite::default();
    describe(&mut suite, document);
    let time = suite.time("time");
    let seconds = |value: Value| value.number().map(|seconds| seconds * SECOND);
    for result in &document.results {
        let (name, stats) = (result.get("fullname").text(), result.get("stats"));
        let Some(mean) = seconds(stats.get("mean")).filter(|_| !name.is_empty()) else {
            context.report(document::incomplete("a name or a mean"));
            continue;
        };
        let benchmark = suite.benchmark(&name);
        benchmark.parameters = result.get("params").parameters();
        benchmark.family = name.split_once('[').map(|(family, _)| family.to_owned());
        match &stats.get("data").elements()[..] {
            [] => benchmark.summary(time, stats.get("rounds").count(), mean, seconds(stats.get("stddev"))),
            rounds => {
                rounds.iter().for_each(|&round| benchmark.sample(time, seconds(round).unwrap_or(f64::NAN)))
            }
        }
    }
    suite
}

fn describe(suite: &mut Suite, document: &Document) {
    let (machine, commit) = (document.fact("machine_info"), document.fact("commit_info"));
    for key in ["machine", "system", "release", "python_implementation", "python_version"] {
        suite.attribute(key, machine.get(key).text());
    }
    suite.attribute("host", machine.get("node").text());
    for key in ["brand", "brand_raw"] {
        suite.attribute("cpu", machine.get("cpu").get(key).text());
    }
    suite.attribute("date", document.fact("datetime").text());
    if !matches!(&*commit.get("id").text(), "unversioned" | "unknown") {
        suite.attribute("commit", commit.get("id").text());
    }
}
