//! One side of a comparison: the results of its files, by benchmark and metric.

use std::borrow::Cow;

use whyslow_model::{Map, Metric, Observed, OrderedMap, RunInfo, Unit};

use super::naming::{File, Naming};
use crate::stats::Results;
use crate::stats::sample::Centre;

/// A benchmark, and a position in [`Metrics`].
pub(crate) type Key<'a> = (Cow<'a, str>, usize);

/// The metrics of all sides, each with whether it is a derived rate. The base's main one comes first.
#[derive(Default)]
pub(crate) struct Metrics<'a>(OrderedMap<(&'a str, &'a Unit), (&'a Metric, bool)>);

impl<'a> Metrics<'a> {
    /// The position of each of a file's metrics, which are added if new.
    fn positions(&mut self, results: &'a Results) -> Vec<usize> {
        let position = |(index, metric): (usize, &'a Metric)| {
            let entry = self.0.entry((&metric.name, &metric.unit));
            let position = entry.index();
            entry.or_insert((metric, index >= results.first_derived));
            position
        };
        results.metrics.iter().enumerate().map(position).collect()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &'a Metric> {
        self.0.values().map(|&(metric, _)| metric)
    }

    pub fn get(&self, position: usize) -> &'a Metric {
        self.0[position].0
    }

    pub fn is_derived(&self, position: usize) -> bool {
        self.0[position].1
    }
}

/// What some files hold.
#[derive(Clone, Default)]
pub(crate) struct Side<'a> {
    pub label: String,
    pub infos: Vec<&'a RunInfo>,
    /// What each file that has the benchmark and metric observed.
    pub rows: OrderedMap<Key<'a>, Vec<&'a Observed>>,
    /// The benchmarks that failed in any file, with the reason.
    pub failures: Map<Cow<'a, str>, &'a str>,
    pub centre: Centre,
}

impl<'a> Side<'a> {
    pub fn new(label: &str, files: &[File<'a>], naming: &Naming<'a>, metrics: &mut Metrics<'a>) -> Self {
        let mut side = Self { label: label.to_owned(), ..Self::default() };
        for &(info, results) in files {
            side.infos.push(info);
            side.centre = results.centre;
            let positions = metrics.positions(results);
            for entry in &results.entries {
                let name = naming.qualified(&entry.name, info);
                if let Observed::Failed(reason) = &entry.observed {
                    side.failures.entry(name.clone()).or_insert(reason);
                }
                side.rows.entry((name, positions[entry.metric])).or_default().push(&entry.observed);
            }
        }
        side
    }

    /// The rows of the benchmark `name`, under the name `shown`.
    pub fn only(&self, name: &str, shown: &str, metrics: &Metrics<'_>) -> Self {
        let key = |name: &str, metric| (Cow::from(name.to_owned()), metric);
        let row = |metric| Some((key(shown, metric), self.rows.get(&key(name, metric))?.clone()));
        let failure = self.failures.get(name).map(|&reason| (shown.to_owned().into(), reason));
        Self {
            label: name.to_owned(),
            infos: Vec::new(),
            rows: (0..metrics.iter().len()).filter_map(row).collect(),
            failures: failure.into_iter().collect(),
            centre: self.centre,
        }
    }

    /// What the files measured for `key`. A failure in one of them is not hidden by the others.
    pub fn measured(&self, key: &Key<'a>) -> Vec<&'a Observed> {
        let files =
            self.rows.get(key).filter(|files| !files.iter().any(|file| matches!(file, Observed::Failed(_))));
        files.into_iter().flatten().copied().filter(|file| !matches!(file, Observed::Missing(_))).collect()
    }

    /// Why `key` has no figure, if a file says.
    pub fn excuse(&self, key: &Key<'a>) -> Option<&'a str> {
        self.rows.get(key)?.iter().find_map(|observed| match observed {
            Observed::Missing(reason) => Some(reason.as_str()),
            _ => None,
        })
    }
}

/// The measurements of several files as one set: a centre for each file, or else all their runs.
pub(crate) fn combine<'a>(
    files: &[&'a Observed],
    by_file: bool,
    centre: Centre,
) -> Option<Cow<'a, Observed>> {
    let values = |observed: &&Observed| match observed {
        Observed::Samples(values) if !by_file => values.clone(),
        _ => Vec::from_iter(centre.of(observed)),
    };
    match files {
        [] => None,
        [only] => Some(Cow::Borrowed(only)),
        _ => Some(Cow::Owned(Observed::Samples(files.iter().flat_map(values).collect()))),
    }
}
