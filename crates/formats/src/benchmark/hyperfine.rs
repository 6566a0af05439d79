//! hyperfine's `--export-json`, in the layouts of versions 1 and 2.

use whyslow_model::{Map, Metric, MetricId, OrderBy, OrderedSet, Parameter, Result, Run, Unit, limits};

use super::document::{self, Document, Value};
use super::exits::{self, Exits};
use super::suite::{self, Benchmark, Suite};
use super::units::{Meaning, SECOND};
use crate::input::{Context, Source};
use crate::registry::{Format, Reader};

pub(super) static FORMAT: Format = Format {
    name: "hyperfine",
    description: "hyperfine --export-json",
    reader: Reader::Stream { recognises, read },
};

/// The keys of hyperfine 2, and the names that hyperfine 1 and perf give the same metrics.
const METRICS: [(&str, &str, Unit); 10] = [
    ("time_wall_clock", "time", Unit::Nanoseconds),
    ("time_user", "user", Unit::Nanoseconds),
    ("time_system", "system", Unit::Nanoseconds),
    ("memory_peak_resident", "memory", Unit::Bytes),
    ("time_cpu", "cpu", Unit::Nanoseconds),
    ("cpu_cycles", "cycles", Unit::Cycles),
    ("instructions", "instructions", Unit::Count),
    ("cache_references", "cache-references", Unit::Count),
    ("cache_misses", "cache-misses", Unit::Count),
    ("branch_misses", "branch-misses", Unit::Count),
];

type MetricIds = [MetricId; METRICS.len()];

fn recognises(head: &[u8]) -> bool {
    document::has_keys(head, &["results", "command", "mean", "user"])
        || document::has_keys(head, &["results", "command", "time_wall_clock"])
}

fn read(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    let bytes = source.read_all()?;
    let documents = document::documents(&bytes, "results", context);
    let suites: Vec<_> = documents.iter().map(|document| suite_of(document, context)).collect();
    suite::runs(suites, context, "hyperfine lists them under \"results\"")
}

fn suite_of(document: &Document, context: &mut Context) -> Suite {
    let mut suite = Suite::default();
    suite.info.harness.has_alternatives = true;
    suite.attribute("date", document.fact("metadata").get("start_time").text());
    for (key, value) in document.fact("metadata").get("platform").members() {
        suite.attribute(&key, value.text());
    }
    let metrics = METRICS.map(|(_, name, unit)| suite.metric(Metric::new(name, unit)));
    let commands: Vec<_> = document.results.iter().map(|&result| Command::of(result)).collect();
    let templates: OrderedSet<_> = commands.iter().map(Command::template).collect();

    let (mut peak_memory, mut statuses) = (0.0, Vec::new());
    for ((&result, command), name) in document.results.iter().zip(&commands).zip(distinct_names(&commands)) {
        let runs = result.get("measurements").elements();
        let has_times = result.get("mean").number().is_some() || !result.get("times").elements().is_empty();
        if command.text.is_empty() || (runs.is_empty() && !has_times) {
            context.report(document::incomplete("a command or times"));
            continue;
        }
        let benchmark = suite.benchmark(&name);
        benchmark.parameters =
            command.parameters.iter().map(|(key, value)| (key.clone(), Parameter::parse(value))).collect();
        benchmark.family = command.family(&templates);
        let codes = match &runs[..] {
            [] => result.get("exit_codes").elements(),
            runs => runs.iter().map(|run| run.get("exit_code")).collect(),
        };
        let exits = Exits::of(&codes);
        if runs.is_empty() {
            add_times(benchmark, result, metrics, &exits);
            add_memory(benchmark, result, metrics[3], &mut peak_memory);
        }
        for (_, &run) in runs.iter().enumerate().filter(|&(position, _)| exits.counts(position)) {
            add_run(benchmark, run, metrics);
        }
        statuses.push(exits.steady);
        exits.record(benchmark);
    }
    let is_shared = statuses.iter().all(|status| *status == statuses[0]);
    for (name, benchmark) in &mut suite.benchmarks {
        let status = benchmark.exit_status;
        if status != 0 && !is_shared && !exits::is_answer(name, status) {
            benchmark.fail_runs(0, format!("exit {status}"));
        }
    }
    suite
}

/// hyperfine 1 keeps each run's wall time, but only the means of user and system time.
fn add_times(benchmark: &mut Benchmark, result: Value, [wall, user, system, ..]: MetricIds, exits: &Exits) {
    let seconds = |value: Value| value.number().map(|seconds| seconds * SECOND);
    let times = result.get("times").elements();
    for (_, &time) in times.iter().enumerate().filter(|&(position, _)| exits.counts(position)) {
        benchmark.sample(wall, seconds(time).unwrap_or(f64::NAN));
    }
    if let (true, Some(mean)) = (times.is_empty(), seconds(result.get("mean"))) {
        benchmark.summary(wall, None, mean, seconds(result.get("stddev")));
    }
    for (metric, key) in [(user, "user"), (system, "system")] {
        if let Some(mean) = seconds(result.get(key)) {
            benchmark.summary(metric, Some(times.len() as u64), mean, None);
        }
    }
}

/// hyperfine 1 reports the `peak` of all commands so far. That hides the memory of one that needs less.
fn add_memory(benchmark: &mut Benchmark, result: Value, memory: MetricId, peak: &mut f64) {
    // Where it cannot measure memory it writes 0.
    let sizes = result.get("memory_usage_byte").elements().into_iter().filter_map(Value::number);
    let sizes: Vec<f64> = sizes.filter(|&size| size > 0.0).collect();
    if sizes.first() == Some(peak) {
        benchmark.missing(memory, "hidden by the peak of an earlier command; measure it alone");
    } else {
        sizes.iter().for_each(|&size| benchmark.sample(memory, size));
    }
    *peak = sizes.into_iter().fold(*peak, f64::max);
}

fn add_run(benchmark: &mut Benchmark, run: Value, metrics: MetricIds) {
    for ((key, ..), metric) in METRICS.iter().zip(metrics) {
        let quantity = run.get(key);
        if let Some(value) = quantity.get("value").number() {
            benchmark.sample(metric, value * Meaning::of(&quantity.get("unit").text()).factor);
        }
    }
}

/// Gives the commands of a scan that was read from CSV, whose families are their own texts, the one
/// that the user typed.
pub(super) fn join_scans(suite: &mut Suite) {
    let command = |benchmark: &Benchmark| {
        let parameters = benchmark.parameters.iter().map(|(key, value)| (key.clone(), value.to_string()));
        Command::new(benchmark.family.clone().unwrap_or_default(), parameters.collect())
    };
    let templates = suite.benchmarks.values().map(|benchmark| command(benchmark).template()).collect();
    for benchmark in suite.benchmarks.values_mut() {
        benchmark.family = command(benchmark).family(&templates);
    }
}

/// A command line, after the values of a scan were put in.
struct Command {
    text: String,
    parameters: Vec<(String, String)>,
}

impl Command {
    fn new(text: String, mut parameters: Vec<(String, String)>) -> Self {
        parameters.order_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        Self { text, parameters }
    }

    fn of(result: Value) -> Self {
        let parameters = result.get("parameters").members();
        let parameters = parameters
            .map(|(key, value)| (key.into(), [value.text(), value.get("value").text()].concat()))
            .collect();
        let name = Some(result.get("name").text()).filter(|name| !name.is_empty());
        Self::new(name.unwrap_or(result.get("command").text()).into(), parameters)
    }

    /// The text with `{name}` wherever a parameter's value stands, by chance or not.
    fn template(&self) -> String {
        let (mut template, mut rest) = (String::new(), self.text.as_str());
        while let Some(next) = rest.chars().next() {
            match self.parameters.iter().find(|(_, value)| !value.is_empty() && rest.starts_with(value)) {
                Some((key, value)) => {
                    template.extend(["{", key, "}"]);
                    rest = &rest[value.len()..];
                }
                None => {
                    template.push(next);
                    rest = &rest[next.len_utf8()..];
                }
            }
        }
        template
    }

    /// What the user typed. In `gzip -1 file1` only the other commands of the scan show that the
    /// second `1` is no parameter, so the template with the fewest holes that fits is taken.
    fn family(&self, templates: &OrderedSet<String>) -> Option<String> {
        let fits = |template: &&String| {
            let fill =
                |text: String, (key, value): &(String, String)| text.replace(&format!("{{{key}}}"), value);
            self.parameters.iter().fold((*template).clone(), fill) == self.text
        };
        self.parameters.first()?;
        let fitting = templates.iter().take(limits::SCANNED_COMMANDS).filter(fits);
        Some(fitting.min_by_key(|template| template.matches('{').count()).cloned().unwrap_or(self.template()))
    }
}

/// Commands with one text are told apart by their parameters or, failing that, by `#2`, `#3`.
fn distinct_names(commands: &[Command]) -> Vec<String> {
    let mut uses: Map<&str, usize> = Map::default();
    commands.iter().for_each(|command| *uses.entry(&command.text).or_default() += 1);
    let mut seen: Map<String, usize> = Map::default();
    let name = |command: &Command| {
        let mut name = command.text.clone();
        if uses[name.as_str()] > 1 && !command.parameters.is_empty() {
            let mut settings: Vec<_> = command.parameters.iter().map(|(k, v)| format!("{k}={v}")).collect();
            settings.order();
            name += &format!(" ({})", settings.join(", "));
        }
        match *seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name} #{count}"),
        }
    };
    commands.iter().map(name).collect()
}
