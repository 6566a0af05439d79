//! From the results of a log to runs: names, parameters and metrics.

use whyslow_model::{
    Better, Diagnostic, Map, Metric, OrderBy, OrderedMap, OrderedSet, Parameter, Status, Unit,
};

use super::log::{Key, Log, Results};
use crate::benchmark::suite::Suite;
use crate::benchmark::units::Meaning;
use crate::benchmark::{direction, names};
use crate::input::Context;

/// One suite or, where a benchmark recurs under other settings (`commit: ...`), one per settings.
pub(super) fn suites(mut log: Log, context: &mut Context) -> Vec<Suite> {
    let mut results = std::mem::take(&mut log.results);
    results.values_mut().for_each(|results| results.values.order_by_key(|(unit, _)| *unit));
    let is_split = log.settings.len() > 1 && recurs(&results);
    let naming = Naming::of(&log, &results);
    let metrics: Vec<_> = log.units.iter().map(|unit| metric(&String::from_utf8_lossy(unit), &log)).collect();

    let mut suites: Vec<_> =
        (0..if is_split { log.settings.len() } else { 1 }).map(|_| Suite::default()).collect();
    for (position, suite) in suites.iter_mut().enumerate() {
        describe(suite, &log, position, is_split);
        suite.info.harness.end_mark = log.end_mark();
        suite.info.harness.cpu_suffix = naming.only_suffix();
    }
    let mut ids = Map::default();

    for (key, results) in &results {
        let position = if is_split { key.settings } else { 0 };
        let suite = &mut suites[position];
        let by_unit =
            || results.values.chunk_by(|one, next| one.0 == next.0).map(|values| (values[0].0, values));
        for (unit, _) in by_unit() {
            ids.entry((position, unit)).or_insert_with(|| suite.metric(metrics[unit].0.clone()));
        }
        for name in naming.names(key, results) {
            let benchmark = suite.benchmark(&name);
            let (stem, procs) = naming.split(key, &name);
            (benchmark.family, benchmark.parameters) = names::split(stem, '=');
            if naming.suffixes[key.package].len() > 1 {
                let procs = Parameter::parse(procs.strip_prefix('-').unwrap_or("1"));
                benchmark.parameters.insert("gomaxprocs".to_owned(), procs);
                benchmark.family.get_or_insert_with(|| stem.to_owned());
            }
            for (unit, values) in by_unit() {
                benchmark
                    .samples(ids[&(position, unit)], values.iter().map(|(_, value)| value * metrics[unit].1));
            }
            match &results.outcome {
                Some((true, reason)) => benchmark.fail_runs(results.failed_runs, reason),
                Some((false, reason)) => benchmark.skip(reason),
                None => {}
            }
        }
    }
    if let (Some(line), Some(last)) = (log.failure, suites.last_mut()) {
        last.info.status = Status::Failed;
        let message = "go test failed, so benchmarks may be missing";
        context.report(Diagnostic::warning("harness_failed", message).at_line(line));
    }
    suites
}

fn recurs(results: &OrderedMap<Key, Results>) -> bool {
    let mut seen = OrderedSet::default();
    !results.keys().all(|key| seen.insert((key.package, &key.name)))
}

fn describe(suite: &mut Suite, log: &Log, position: usize, is_split: bool) {
    suite.metric(metric("ns/op", log).0);
    let Some(settings) = log.settings.get_index(position) else { return };
    suite.info.attributes.clone_from(settings);
    if let Some(date) = settings.get("commit-time").filter(|_| !settings.contains_key("date")) {
        suite.attribute("date", date);
    }
    if log.packages.len() == 1 {
        suite.attribute("pkg", &log.packages[0]);
    }
    if is_split {
        let other = &log.settings[usize::from(position == 0)];
        let own = settings.iter().filter(|(key, value)| other.get(*key) != Some(value));
        suite.info.label = own.map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(",");
    }
}

/// The metric of a written unit, and the factor to its base unit. It is named by that base unit,
/// so that `sec/op` meets `ns/op`.
fn metric(written: &str, log: &Log) -> (Metric, f64) {
    // The unit proper is the last word: `p99-ns`, `text-bytes/op`.
    let amount_end = written.find('/').unwrap_or(written.len());
    let is_rate_in_words = amount_end == written.len() && direction::is_spelled_rate(written);
    let dash = if is_rate_in_words { None } else { written[..amount_end].rfind('-') };
    let (prefix, proper) = written.split_at(dash.map_or(0, |dash| dash + 1));
    let meaning = Meaning::of(proper);
    let per = &written[amount_end..];
    let name = match &meaning.unit {
        _ if meaning.factor == 1.0 => written.to_owned(),
        Unit::Nanoseconds => format!("{prefix}ns{per}"),
        Unit::Bytes => format!("{prefix}B{per}"),
        rate => format!("{prefix}{}", rate.name()),
    };
    let mut metric = meaning.metric(name);
    if direction::is_bad(written) {
        metric.better = Better::Lower;
    }
    let facts = [written, &metric.name].map(|unit| log.unit_facts.get(unit));
    for fact in facts.into_iter().flatten().flatten() {
        match fact.as_str() {
            "better=higher" => metric.better = Better::Higher,
            "better=lower" => metric.better = Better::Lower,
            "better=neither" => metric.better = Better::Neither,
            "assume=exact" => metric.exact = true,
            _ => {}
        }
    }
    (metric, meaning.factor)
}

/// Splits `Sort-8` into `Sort` and `-8`, the value of GOMAXPROCS, which is left out when it is 1.
fn without_procs(name: &str) -> (&str, &str) {
    let stem = name.trim_end_matches(|each: char| each.is_ascii_digit());
    match stem.strip_suffix('-') {
        Some(stem) if stem.len() + 1 < name.len() => name.split_at(stem.len()),
        _ => (name, ""),
    }
}

/// The measured names whose last number is not GOMAXPROCS. One CPU gives no ending, so those are the names that
/// others extend by one, or all names of a package that ran on one CPU only.
fn numbered(results: &OrderedMap<Key, Results>) -> OrderedSet<(usize, &[u8])> {
    let measured = results.iter().filter(|(_, results)| !results.values.is_empty());
    let names: OrderedSet<(usize, &str)> =
        measured.filter_map(|(key, _)| Some((key.package, str::from_utf8(&key.name).ok()?))).collect();
    let mut numbered = OrderedSet::default();
    let (mut on_one_cpu, mut on_several) = (OrderedSet::default(), OrderedSet::default());
    for &(package, name) in &names {
        match without_procs(name) {
            (_, "" | "-0" | "-1") => _ = on_one_cpu.insert(package),
            (stem, _) if names.contains(&(package, stem)) => {
                numbered.insert((package, stem.as_bytes()));
                on_several.insert(package);
            }
            // A function's name has no dash of its own.
            (stem, _) if !stem.contains('/') => _ = on_several.insert(package),
            _ => {}
        }
    }
    let alone =
        names.iter().filter(|(package, _)| on_one_cpu.contains(package) && !on_several.contains(package));
    numbered.extend(alone.map(|&(package, name)| (package, name.as_bytes())));
    numbered
}

/// What the whole log says about how each benchmark is named.
struct Naming<'a> {
    packages: &'a OrderedSet<String>,
    /// The GOMAXPROCS endings of each package's results.
    suffixes: Vec<OrderedSet<String>>,
    /// The names that end in a number of their own, as `shards-16` does where it ran on one CPU.
    numbered: OrderedSet<(usize, &'a [u8])>,
    /// The names, without that ending, that more than one package has.
    shared: OrderedSet<String>,
    /// The benchmarks that fail because one below them did.
    parents: OrderedSet<(usize, &'a [u8])>,
}

impl<'a> Naming<'a> {
    fn of(log: &'a Log, results: &'a OrderedMap<Key, Results>) -> Self {
        let mut naming = Self {
            packages: &log.packages,
            suffixes: vec![OrderedSet::default(); log.packages.len()],
            numbered: numbered(results),
            shared: OrderedSet::default(),
            parents: OrderedSet::default(),
        };
        let mut owners: Map<String, usize> = Map::default();
        for (key, results) in results {
            let name = String::from_utf8_lossy(&key.name);
            let (stem, procs) = naming.split(key, &name);
            if !results.values.is_empty() && !naming.suffixes[key.package].contains(procs) {
                naming.suffixes[key.package].insert(procs.to_owned());
            }
            if log.packages.len() > 1 && *owners.entry(stem.to_owned()).or_insert(key.package) != key.package
            {
                naming.shared.insert(stem.to_owned());
            }
            if matches!(results.outcome, Some((true, _))) {
                let above = memchr::memchr_iter(b'/', &key.name).map(|end| (key.package, &key.name[..end]));
                naming.parents.extend(above);
            }
        }
        naming
    }

    /// Splits a name that `key` stands under into its stem and its GOMAXPROCS ending.
    fn split<'n>(&self, key: &Key, name: &'n str) -> (&'n str, &'n str) {
        if self.numbered.contains(&(key.package, &*key.name)) { (name, "") } else { without_procs(name) }
    }

    /// The ending of every name, if there is just one.
    fn only_suffix(&self) -> Option<String> {
        let all: OrderedSet<_> = self.suffixes.iter().flatten().collect();
        if all.len() == 1 { Some(all[0].clone()) } else { None }
    }

    /// The names that `results` stand under. That is one, except that a benchmark which ends in its
    /// trial run is printed without GOMAXPROCS, and stands for each value of it.
    fn names(&self, key: &Key, results: &Results) -> Vec<String> {
        /// More endings than this are parts of names, not values of `-cpu`.
        const MOST_SUFFIXES: usize = 16;
        let written = String::from_utf8_lossy(&key.name);
        let (stem, procs) = self.split(key, &written);
        let suffixes = &self.suffixes[key.package];
        let name = match self.shared.contains(stem) {
            true => format!("{}.{written}", self.packages[key.package]),
            false => written.to_string(),
        };
        let has_ending = !procs.is_empty() && suffixes.contains(procs);
        if !results.values.is_empty() || has_ending {
            vec![name]
        } else if self.parents.contains(&(key.package, &*key.name)) {
            Vec::new()
        } else if (1..=MOST_SUFFIXES).contains(&suffixes.len()) {
            suffixes.iter().map(|suffix| format!("{name}{suffix}")).collect()
        } else {
            vec![name]
        }
    }
}
