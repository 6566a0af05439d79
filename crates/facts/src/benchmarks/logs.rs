//! Benchmark logs side by side, before any comparison.

use whyslow_model::{Better, Error, Metric, OrderBy, Result};

use super::rates::with_rates;
use super::results::{Entry, Results, centre_of, metric_named};
use crate::engine::{File, JointFact, Summarised, Survey};
use crate::names::pattern_for;
use crate::subject::Subject;

/// With more logs than this, what each holds is not worth telling.
const MOST_DESCRIBED: usize = 3;

/// Every log, with the rows that `--filter` and `--metric` keep.
#[derive(Debug)]
pub struct BenchmarkLogs {
    pub logs: Vec<BenchmarkLog>,
    /// Why `--metric` narrowed nothing. Beside other kinds of data that is no error, since it may be theirs.
    pub unknown_metric: Option<Error>,
}

/// The setting of a command that shows a comparison of the same inputs too.
#[derive(Clone, Copy, Debug)]
pub struct BesideComparison;

#[derive(Debug)]
pub struct BenchmarkLog {
    pub subject: Subject,
    /// Its entries are in the order of their metrics.
    pub results: Results,
}

impl BenchmarkLogs {
    /// All logs if they are few, and else none.
    pub fn described(&self) -> &[BenchmarkLog] {
        if self.logs.len() <= MOST_DESCRIBED { &self.logs } else { &[] }
    }
}

impl BenchmarkLog {
    /// The command that shows the benchmark `name`.
    pub fn stats_on(&self, name: &str) -> String {
        self.subject.next("stats", &["--filter", &pattern_for(name)])
    }

    /// The main metric, and each benchmark's centre in it: the best first or, without a direction, the least.
    pub fn ranked(&self) -> Option<(&Metric, Vec<(&str, f64)>)> {
        let (metric, entries) = self.main()?;
        let centres = entries
            .iter()
            .filter_map(|entry| Some((&*entry.name, centre_of(&entry.observed, self.results.centre)?)));
        let mut centres: Vec<_> = centres.collect();
        centres.order_by(|left, right| left.1.total_cmp(&right.1));
        if metric.better == Better::Higher {
            centres.reverse();
        }
        Some((metric, centres))
    }

    /// How many times as good as the worst the best is, where the benchmarks are rivals.
    pub fn lead_of_best(&self) -> Option<f64> {
        if !self.subject.info.harness.has_alternatives {
            return None;
        }
        let (metric, ranked) = self.ranked()?;
        let (best, worst) = (ranked.first()?.1, ranked.last()?.1);
        let factor = (worst / best).max(best / worst);
        (factor.is_finite() && matches!(metric.better, Better::Lower | Better::Higher)).then_some(factor)
    }

    /// The first metric that has any entry, and its entries.
    pub fn main(&self) -> Option<(&Metric, &[Entry])> {
        let entries = self.results.entries.chunk_by(|one, next| one.metric == next.metric).next()?;
        Some((&self.results.metrics[entries[0].metric], entries))
    }
}

impl JointFact for BenchmarkLogs {
    type Part = Results;

    fn gather(file: &File<'_>) -> Result<Option<Results>> {
        // Simulations have tables and findings of their own.
        if file.run.simulation.is_some() {
            return Ok(None);
        }
        Ok(Results::of(file.run, &file.query.filter).map(with_rates))
    }

    fn merge(runs: Vec<Summarised<Results>>, survey: &Survey) -> Result<Option<Self>> {
        let mut logs = Vec::new();
        for Summarised { subject, parts } in runs {
            logs.extend(
                parts
                    .into_iter()
                    .map(|part| BenchmarkLog { subject: subject.clone(), results: part.summary }),
            );
        }
        let mut unknown_metric = None;
        if let Some(wanted) = &survey.query.selection.metric {
            match metric_named(wanted, logs.iter().flat_map(|log| &log.results.metrics)) {
                Ok(name) => logs.iter_mut().for_each(|log| log.results.keep_metric(&name)),
                Err(error) => unknown_metric = Some(error),
            }
        }
        logs.iter_mut().for_each(|log| log.results.entries.order_by_key(|entry| entry.metric));
        Ok(Some(Self { logs, unknown_metric }))
    }
}
