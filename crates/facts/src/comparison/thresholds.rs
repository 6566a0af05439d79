//! The checked-in file that sets thresholds and ignores by benchmark.

use std::str::FromStr;

use regex::Regex;
use serde::Deserialize;
use whyslow_model::{Better, Diagnostic, Error, Map, OrderBy, Result};

use super::change::Change;

const VERSION: u32 = 1;

/// Floors, thresholds and ignores by benchmark, parsed from TOML. Sizes are in percent.
///
/// ```toml
/// version = 1
/// threshold = 5
///
/// [[benchmark]]
/// pattern = "^Network"
/// metric = "ns/op"
/// threshold = 20
///
/// [[benchmark]]
/// name = "Flaky-8"
/// ignore = true
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thresholds {
    general: Settings,
    entries: Vec<Entry>,
    /// Positions in `entries`: of those with a name, by name, and of the others.
    named: Map<String, Vec<usize>>,
    unnamed: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Settings {
    pub floor: Option<f64>,
    pub threshold: Option<f64>,
    pub ignore: Option<bool>,
    pub better: Option<Better>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: Option<u32>,
    floor: Option<f64>,
    threshold: Option<f64>,
    #[serde(default)]
    benchmark: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: Option<String>,
    pattern: Option<Pattern>,
    metric: Option<String>,
    floor: Option<f64>,
    threshold: Option<f64>,
    ignore: Option<bool>,
    better: Option<Direction>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Lower,
    Higher,
    Neither,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Regex::new(&text).map(Self).map_err(|_| format!("'{text}' is not a valid regular expression"))
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}

impl FromStr for Thresholds {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let file: File = toml::from_str(text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            Error::usage(format!("line {}: {}", before.matches('\n').count() + 1, error.message()))
        })?;
        if let Some(version) = file.version.filter(|&version| version != VERSION) {
            return Err(Error::usage(format!(
                "it has version {version}, and this whyslow reads version {VERSION}"
            )));
        }
        let sizes = file.benchmark.iter().map(|entry| (entry.floor, entry.threshold));
        for (floor, threshold) in sizes.chain([(file.floor, file.threshold)]) {
            check_percentage("floor", floor)?;
            check_percentage("threshold", threshold)?;
        }
        let general = Settings { floor: file.floor, threshold: file.threshold, ..Settings::default() };
        let mut thresholds = Self { general, entries: file.benchmark, ..Self::default() };
        for (position, entry) in thresholds.entries.iter().enumerate() {
            match &entry.name {
                Some(name) => thresholds.named.entry(name.clone()).or_default().push(position),
                None if entry.pattern.is_some() || entry.metric.is_some() => {
                    thresholds.unnamed.push(position)
                }
                None => return Err(Error::usage("each [[benchmark]] needs a name, a pattern or a metric")),
            }
        }
        Ok(thresholds)
    }
}

#[doc(hidden)]
impl Thresholds {
    pub(super) fn general(&self) -> Settings {
        self.general
    }

    /// What the entries that match say. Later ones override earlier ones, key by key.
    pub(super) fn for_row(&self, benchmark: &str, metric: &str) -> Settings {
        let mut settings = Settings::default();
        for entry in self.matching(benchmark, metric).into_iter().map(|position| &self.entries[position]) {
            let better = entry.better.map(|direction| match direction {
                Direction::Lower => Better::Lower,
                Direction::Higher => Better::Higher,
                Direction::Neither => Better::Neither,
            });
            settings = Settings {
                floor: entry.floor.or(settings.floor),
                threshold: entry.threshold.or(settings.threshold),
                ignore: entry.ignore.or(settings.ignore),
                better: better.or(settings.better),
            };
        }
        settings
    }

    /// Whether an entry that matches asks for this metric by name.
    pub fn names_metric(&self, benchmark: &str, metric: &str) -> bool {
        self.matching(benchmark, metric).into_iter().any(|position| self.entries[position].metric.is_some())
    }

    /// A warning for each entry that none of `changes` matches, which is usually a misspelling.
    pub fn unused<'a>(&self, changes: impl Iterator<Item = &'a Change>) -> Vec<Diagnostic> {
        let mut is_used = vec![false; self.entries.len()];
        changes
            .flat_map(|change| self.matching(&change.name, &change.metric.name))
            .for_each(|at| is_used[at] = true);
        let warning = |(entry, _): (&Entry, bool)| {
            let pattern = entry.pattern.as_ref().map(|pattern| pattern.0.as_str());
            let keys =
                [("name", entry.name.as_deref()), ("pattern", pattern), ("metric", entry.metric.as_deref())];
            let keys: Vec<_> =
                keys.iter().filter_map(|(key, value)| Some(format!("{key} '{}'", (*value)?))).collect();
            let message = format!("no benchmark matches the thresholds entry with {}", keys.join(" and "));
            Diagnostic::warning("unused_threshold", message)
        };
        self.entries.iter().zip(is_used).filter(|(_, is_used)| !is_used).map(warning).collect()
    }

    fn matching(&self, benchmark: &str, metric: &str) -> Vec<usize> {
        let candidates = self.named.get(benchmark).into_iter().flatten().chain(&self.unnamed).copied();
        let matches = |&position: &usize| {
            let entry = &self.entries[position];
            entry.metric.as_ref().is_none_or(|name| name.eq_ignore_ascii_case(metric))
                && entry.pattern.as_ref().is_none_or(|pattern| pattern.0.is_match(benchmark))
        };
        let mut positions: Vec<_> = candidates.filter(matches).collect();
        positions.order();
        positions
    }
}

pub(super) fn check_percentage(setting: &str, value: Option<f64>) -> Result<()> {
    match value {
        Some(value) if !(value.is_finite() && value >= 0.0) => {
            Err(Error::usage(format!("{setting} must be a percentage of zero or more, and is {value}")))
        }
        _ => Ok(()),
    }
}
