//! hyperfine's `--export-json`.

use whyslow_model::{Map, Metric, OrderedSet, Result, Run, Unit};

use super::document::{self, Value};
use super::suite::{self, Suite};
use super::units::SECOND;
use crate::input::{Context, Source};
use crate::registry::{Format, Reader};

pub(super) static FORMAT: Format = Format {
    name: "hyperfine",
    description: "hyperfine --export-json",
    reader: Reader::Stream { recognises, read },
};

/// More command lines than anyone scans at once.
const MOST_TEMPLATES: usize = 256;

fn recognises(head: &[u8]) -> bool {
    document::has_keys(head, &["results", "command", "mean", "user"])
}

fn read(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    let bytes = source.read_all()?;
    let documents = document::documents(&bytes, "results", context);
    let suites: Vec<_> = documents.iter().map(|document| suite_of(&document.results, context)).collect();
    suite::runs(suites, context, "hyperfine lists them under \"results\"")
}

fn suite_of(results: &[Value], context: &mut Context) -> Suite {
    let mut suite = Suite::default();
    suite.attribute("alternatives", "true");
    let [wall, user, system] = ["time", "user", "system"].map(|name| suite.time(name));
    let memory = suite.metric(Metric::new("memory", Unit::Bytes));
    let commands: Vec<_> = results.iter().map(|&result| Command::of(result)).collect();
    let templates: OrderedSet<_> = commands.iter().map(Command::template).collect();

    for ((result, command), name) in results.iter().zip(&commands).zip(distinct_names(&commands)) {
        let times = result.get("times").elements();
        if command.text.is_empty() || (times.is_empty() && result.get("mean").number().is_none()) {
            context.report(document::incomplete("a command or times"));
            continue;
        }
        let benchmark = suite.benchmark(&name);
        benchmark.parameters = result.get("parameters").parameters();
        benchmark.family = command.family(&templates);

        let seconds = |value: Value| value.number().map(|seconds| seconds * SECOND);
        times.iter().for_each(|&time| benchmark.sample(wall, seconds(time).unwrap_or(f64::NAN)));
        if let (true, Some(mean)) = (times.is_empty(), seconds(result.get("mean"))) {
            benchmark.summary(wall, None, mean, seconds(result.get("stddev")));
        }
        for (metric, key) in [(user, "user"), (system, "system")] {
            if let Some(mean) = seconds(result.get(key)) {
                benchmark.summary(metric, Some(times.len() as u64), mean, None);
            }
        }
        // Where hyperfine cannot measure memory it writes 0.
        let sizes = result.get("memory_usage_byte").elements().into_iter().filter_map(Value::number);
        sizes.filter(|&size| size > 0.0).for_each(|size| benchmark.sample(memory, size));
        match result.get("exit_codes").elements().into_iter().find(|code| code.number() != Some(0.0)) {
            Some(code) if code.number().is_some() => benchmark.fail(format!("exit {}", code.text())),
            Some(_) => benchmark.fail("killed by a signal"),
            None => {}
        }
    }
    suite
}

/// A command line, after the values of a scan were put in.
struct Command {
    text: String,
    parameters: Vec<(String, String)>,
}

impl Command {
    fn of(result: Value) -> Self {
        let parameters = result.get("parameters").members();
        let mut parameters: Vec<(String, String)> =
            parameters.map(|(key, value)| (key.into(), value.text().into())).collect();
        parameters.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        Self { text: result.get("command").text().into(), parameters }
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
        let fitting = templates.iter().take(MOST_TEMPLATES).filter(fits);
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
            settings.sort();
            name += &format!(" ({})", settings.join(", "));
        }
        match *seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name} #{count}"),
        }
    };
    commands.iter().map(name).collect()
}
