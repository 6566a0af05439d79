//! The line of statistics that GHC's runtime prints, read by the labels of its fields.

use std::sync::LazyLock;

use regex::Regex;
use whyslow_model::{GhcStats, Timing};

use crate::benchmark::written::pattern;

/// The values of CPU counters in one run, by name.
pub(super) type CounterList = Vec<(String, Vec<f64>)>;

static COUNTER: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\(\s*"([^"]+)"\s*,\s*\[([^\]]*)\]\s*\)"#));

/// `None` if the line is cut or damaged. A field that is empty, or unknown to us, is passed over.
pub(super) fn parse(line: &str) -> Option<(GhcStats, CounterList)> {
    let body = line.split_once(':')?.1.rsplit_once(":ghc").filter(|(_, end)| end.ends_with(">>"))?.0;
    let (fields, list) = body.split_at(body.find('[').unwrap_or(body.len()));
    let mut stats = GhcStats::default();
    for field in fields.split(',').map(str::trim) {
        let (value, label) = field.split_at(field.find(|each| !matches!(each, '0'..='9' | '.' | '-'))?);
        let count = value.parse::<u64>().ok();
        let (label, aside) = label.trim().split_once(" (").unwrap_or((label.trim(), ""));
        let timing =
            || Some(Timing { cpu: finite(value)?, elapsed: finite(aside.strip_suffix("elapsed)")?)? });
        match label {
            "bytes" => stats.allocated = count,
            "bytes GC work" => stats.gc_work = count,
            "M in use" | "MiB in use" => stats.memory = count.and_then(|count| count.checked_mul(1 << 20)),
            "GCs" => {
                let (young, old) = aside.trim_end_matches(')').split_once('+').unwrap_or_default();
                stats.collections = [young, old].map(|count| count.trim().parse().ok());
            }
            "INIT" => stats.init = timing(),
            "MUT" => stats.mutator = timing(),
            "GC" => stats.gc = timing(),
            "GC(0)" => stats.generations[0] = timing(),
            "GC(1)" => stats.generations[1] = timing(),
            "balance" => stats.balance = finite(value),
            "instructions" => stats.simulated[0] = count,
            "memory reads" => stats.simulated[1] = count,
            "memory writes" => stats.simulated[2] = count,
            "L2 cache misses" => stats.simulated[3] = count,
            _ => {}
        }
    }
    (stats.allocated.is_some() || stats.mutator.is_some()).then_some((stats, counters(list)?))
}

/// Reads `[("PAPI_TOT_CYC",[1000,1010]),...]`.
fn counters(text: &str) -> Option<CounterList> {
    let counter = |parts: regex::Captures| {
        let values = parts[2].split(',').filter(|value| !value.trim().is_empty());
        Some((parts[1].to_owned(), values.map(finite).collect::<Option<_>>()?))
    };
    let list: CounterList = COUNTER.captures_iter(text).map(counter).collect::<Option<_>>()?;
    (2 * list.len() == text.matches('"').count()).then_some(list)
}

fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|value: &f64| value.is_finite())
}
