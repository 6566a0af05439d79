//! Verdicts on the benchmarks of one configuration. Simulations are exact, so one run a side settles each.

use whyslow_model::{Metric, OrderBy, OrderedSet, Status, Unit};

use super::asked::Asked;
use super::catalogue::Catalogue;
use super::entry::Entry;
use super::pairs::{Measure, Pair, Runs};
use crate::comparison::{Change, Comparison, Criteria, Verdict, judge_exact};

/// One configuration against the baseline.
#[derive(Debug)]
pub struct Side<'a> {
    pub pairs: Vec<Pair<'a>>,
    /// Those of `pairs` whose runs can be compared, by benchmark.
    pub compared: Vec<(&'a str, Runs<'a>)>,
}

/// What goes with a row of a comparison.
#[derive(Clone, Copy, Debug, Default)]
pub struct Details {
    /// Whether the row says if its benchmark got faster, or why that is not known.
    pub decides: bool,
    pub speedup: Option<f64>,
    pub harmonic_speedup: Option<f64>,
    pub instruction_ratio: Option<f64>,
    /// Whether the figures cover only the start of both runs.
    pub is_limited: bool,
}

impl<'a> Side<'a> {
    /// Each configuration of `catalogue` but the first, against that.
    pub fn all(catalogue: &'a Catalogue, admit_limited: bool) -> Vec<Self> {
        let (configs, benchmarks) = (catalogue.configs(), catalogue.by_benchmark());
        let side = |config: &&str| {
            let pairs = benchmarks.iter().map(|(&benchmark, runs)| Pair {
                benchmark,
                base: runs.get(configs[0]).copied(),
                new: runs.get(config).copied(),
            });
            let pairs: Vec<_> = pairs.filter(|pair| pair.base.or(pair.new).is_some()).collect();
            let compared = pairs
                .iter()
                .filter_map(|pair| Some((pair.benchmark, pair.comparable(admit_limited)?)))
                .collect();
            Self { pairs, compared }
        };
        configs.iter().skip(1).map(side).collect()
    }

    /// The verdicts, and the details of each.
    pub(super) fn judge(
        &self,
        [base, new]: [&str; 2],
        asked: &Asked,
        criteria: &Criteria,
        admit_limited: bool,
    ) -> (Comparison, Vec<Details>) {
        let mut rows = Vec::new();
        for pair in &self.pairs {
            match pair.comparable(admit_limited) {
                Some(runs) => rows.extend(rows_of(pair, runs, asked, criteria)),
                None => rows.push((
                    left_out(pair, Measure::Cycles.metric()),
                    Details { decides: true, ..Details::default() },
                )),
            }
        }
        rows.order_by(|(left, of_left), (right, of_right)| {
            let key = |change: &Change, details: &Details| {
                (change.metric.unit != Unit::Cycles, !details.decides, change.verdict)
            };
            key(left, of_left).cmp(&key(right, of_right)).then(right.size().total_cmp(&left.size()))
        });
        let is_used = |measure: &Measure| self.compared.iter().any(|(_, runs)| runs.measure() == *measure);
        let main = Measure::ALL
            .into_iter()
            .filter(is_used)
            .chain([Measure::Cycles])
            .map(|measure| measure.metric().name);
        let metrics: OrderedSet<_> = main.chain(asked.metrics().map(|metric| metric.name.clone())).collect();
        let (changes, details) = rows.into_iter().unzip();
        let comparison = Comparison {
            base: base.to_owned(),
            new: new.to_owned(),
            changes,
            metrics: metrics.into_iter().collect(),
            ..Comparison::default()
        };
        (comparison, details)
    }
}

fn rows_of(pair: &Pair, runs: Runs, asked: &Asked, criteria: &Criteria) -> Vec<(Change, Details)> {
    let plain = Details { is_limited: pair.shares_limit(), ..Details::default() };
    let row = |measure: Measure| {
        let decides = measure == runs.measure();
        let details = Details {
            decides,
            speedup: runs.speedup_in(measure),
            harmonic_speedup: if decides { runs.harmonic_speedup() } else { None },
            instruction_ratio: runs.instruction_ratio(),
            ..plain
        };
        let mut change = judged(pair, measure.metric(), runs.values(measure), criteria);
        if !decides {
            change.is_advisory = true;
            change.note = Some(format!("{} decides", runs.measure().metric().name));
        }
        (change, details)
    };
    let mut rows = vec![row(runs.measure())];
    if runs.measure() == Measure::Time && runs.speedup_in(Measure::Cycles).is_some() {
        rows.push(row(Measure::Cycles));
    }
    let [base, new] = runs.0.map(|run| asked.values(&run.simulation, None));
    for (metric, (base, new)) in asked.metrics().zip(base.into_iter().zip(new)) {
        if rows.iter().all(|(change, _)| change.metric.name != metric.name) {
            rows.push((judged(pair, metric.clone(), [base, new], criteria), plain));
        }
    }
    rows
}

fn judged(pair: &Pair, metric: Metric, [base, new]: [Option<f64>; 2], criteria: &Criteria) -> Change {
    let mut change = Change {
        base,
        new,
        n_base: Some(1),
        n_new: Some(1),
        ..Change::new(pair.benchmark, metric, Verdict::CannotTell)
    };
    if change.is_compared() {
        judge_exact(&mut change, criteria);
    } else {
        change.note =
            Some(format!("not in {}", if base.or(new).is_some() { "one of the logs" } else { "either log" }));
    }
    if pair.shares_limit() {
        let limited = "limited: both runs stopped at the same instruction limit";
        change.note = Some(change.note.map_or(limited.to_owned(), |note| format!("{limited}; {note}")));
    }
    change
}

/// The row of a benchmark that is not compared. It has no figures, so no geomean takes it in.
fn left_out(pair: &Pair, metric: Metric) -> Change {
    let (base, new) = (pair.base.map(Entry::status), pair.new.map(Entry::status));
    let verdict = match (base, new) {
        (None, Some(Status::Complete | Status::LimitReached)) => Verdict::Added,
        (_, None) => Verdict::Removed,
        (Some(Status::Complete), _) => Verdict::Failed,
        (_, Some(Status::Complete | Status::LimitReached)) => Verdict::CannotTell,
        _ => Verdict::Failed,
    };
    // What failed in the baseline too is no news to a gate.
    let is_advisory = base.is_some_and(|base| base > Status::LimitReached);
    Change { note: Some(pair.reason()), is_advisory, ..Change::new(pair.benchmark, metric, verdict) }
}
