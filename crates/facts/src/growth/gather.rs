//! What is measured of one run.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use whyslow_model::{Metric, Moments, Observed, Parameters, Run, Series, Unit};

use crate::behaviour::{Program, Recorded, Sites, validations};
use crate::call_tree::NamedTree;

/// How many times the median a repetition must be to count as a stall of the machine.
pub const STALL: f64 = 3.0;
/// The unit of a benchmark that states how often it runs, not how long it takes.
const OPERATION_RATE: &str = "ops/s";

/// What the value of a formula stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A benchmark's or a program's result.
    Result,
    /// The sum of a call tree.
    Total,
    /// The self value of a call path, and so a share of that sum.
    Path,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Result => "result",
            Self::Total => "total",
            Self::Path => "path",
        }
    }
}

/// One metric of one benchmark or call path, at every setting.
pub struct Quantity {
    pub name: String,
    pub metric: Metric,
    pub kind: Kind,
    /// Whether this is the first metric of its name.
    pub is_main: bool,
    pub observations: Vec<(Parameters, Moments)>,
    pub by_sites: Option<Arc<SiteSum>>,
}

/// An annotated program's latency as the sum over its call sites. Counts are exact, so this sees a small
/// site that will take over where a formula of the noisy total does not.
#[derive(Debug, Serialize, Deserialize)]
pub struct SiteSum {
    pub sites: Sites,
    pub backtest_error: Option<f64>,
}

impl SiteSum {
    pub fn of(program: &Program) -> Self {
        let errors = validations(program).into_iter().filter_map(|validation| validation.latency_error);
        Self { sites: Sites::of(&program.settings), backtest_error: errors.reduce(f64::max) }
    }
}

impl Quantity {
    /// Whether both have the same metric and values.
    pub fn equals(&self, other: &Self) -> bool {
        let [own, others] =
            [self, other].map(|each| each.observations.iter().map(|(at, values)| (at, values.mean)));
        (&self.metric.name, &self.metric.unit) == (&other.metric.name, &other.metric.unit) && own.eq(others)
    }
}

/// What `model` keeps of a file.
#[derive(Debug, Default)]
pub struct Measurements {
    pub results: Vec<Measured>,
    pub tree: Option<NamedTree>,
    /// Whether the tree's paths were estimated from a call graph, which measures only functions.
    pub has_estimated_paths: bool,
    /// One for each measurement.
    pub calls: Vec<Recorded>,
    /// The text of a model file.
    pub saved: Option<String>,
    /// The ranks that the tree covers.
    pub ranks: usize,
    /// The names of all metrics, for a message.
    pub metrics: Vec<String>,
}

#[derive(Debug)]
pub struct Measured {
    pub family: String,
    pub metric: Metric,
    pub parameters: Parameters,
    /// How many values were read, stalls included. 0 for a summary.
    pub repetitions: usize,
    /// Or why there is no value.
    pub values: Result<Moments, String>,
}

/// The results of `run` in the metrics that `keeps` accepts.
pub fn series(run: &Run, keeps: impl Fn(&Metric) -> bool) -> Vec<Measured> {
    let mut measured = Vec::new();
    let time_per_operation = Metric::new("time_per_op", Unit::Nanoseconds);
    for series in &run.series {
        let metric = &run.metrics[series.metric.index()];
        // Shapes and bounds describe costs, so a rate of operations is first fitted as the time of one.
        if metric.unit.name() == OPERATION_RATE && keeps(&time_per_operation) {
            let times = inverted(&series.observed);
            measured.extend(times.map(|times| result(series, &time_per_operation, &times)));
        }
        if keeps(metric) {
            measured.push(result(series, metric, &series.observed));
        }
    }
    measured
}

/// Nanoseconds per operation, from operations per second that are all above zero.
fn inverted(rates: &Observed) -> Option<Observed> {
    let time = |&rate: &f64| (rate > 0.0).then_some(1e9 / rate);
    match rates {
        Observed::Samples(rates) => rates.iter().map(time).collect::<Option<_>>().map(Observed::Samples),
        Observed::Summary { n, mean: rate, deviation } => time(rate).map(|mean| Observed::Summary {
            n: *n,
            mean,
            deviation: deviation.map(|deviation| mean * deviation / rate),
        }),
        Observed::Missing(_) | Observed::Failed(_) => None,
    }
}

fn result(series: &Series, metric: &Metric, observed: &Observed) -> Measured {
    Measured {
        family: series.family.clone().unwrap_or_else(|| series.name.clone()),
        metric: metric.clone(),
        parameters: series.parameters.clone(),
        repetitions: if let Observed::Samples(samples) = observed { samples.len() } else { 0 },
        values: match observed {
            Observed::Samples(samples) => Ok(without_stalls(samples)),
            &Observed::Summary { n: Some(n @ 1..), mean, deviation: Some(deviation) } => {
                Ok(Moments { count: n as f64, mean, squares: deviation * deviation * (n - 1) as f64 })
            }
            &Observed::Summary { mean, .. } => Ok(Moments::of(mean)),
            Observed::Missing(reason) | Observed::Failed(reason) => {
                Err(format!("{} ({reason})", series.name))
            }
        },
    }
}

/// Leaves out the few repetitions that are far above the rest, as one of them would set the mean.
fn without_stalls(samples: &[f64]) -> Moments {
    let mut sorted = samples.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let median = sorted.get(sorted.len() / 2).copied().filter(|&median| median > 0.0);
    let usual = sorted.partition_point(|&sample| median.is_none_or(|median| sample <= STALL * median));
    let mut moments = Moments::default();
    let kept = if 4 * usual >= 3 * sorted.len() { usual } else { sorted.len() };
    sorted[..kept].iter().for_each(|&sample| moments.merge(Moments::of(sample)));
    moments
}

/// The sum over each annotated program's calls.
pub fn sums(recorded: &Recorded) -> impl Iterator<Item = Measured> {
    let settings = recorded.calls.settings.iter().filter(|setting| setting.latency.count > 0.0);
    settings.map(|setting| Measured {
        family: setting.program.clone(),
        metric: recorded.metric.clone(),
        parameters: setting.parameters.clone(),
        repetitions: 0,
        values: Ok(setting.latency),
    })
}
