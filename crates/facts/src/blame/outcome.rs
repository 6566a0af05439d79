//! Everything that `blame` finds in one run.

use std::sync::Arc;

use whyslow_model::{
    Interval, Metric, MetricId, OrderBy, OrderEntries, OrderedMap, PathId, Result, Run, limits,
};

use super::cause::{Cause, Computation};
use super::contexts::{Contexts, Site};
use super::costs::Costs;
use super::efficiency::Efficiency;
use super::metric::is_time;
use super::openmp::ThreadIdleness;
use super::ranks::Ranks;
use super::rules::{Rules, call_name};
use super::shifting::Shift;
use super::untraced::whole_tree;

/// The share of all waits above which those of other threads than the main ones are worth a note.
const NOTABLE_SHARE: f64 = 0.05;

#[derive(Debug)]
pub struct Outcome {
    /// One per metric. The first is the one that everything else is about.
    pub accounts: Vec<Account>,
    /// The number of ranks, or of locations in a database of statistics.
    pub ranks: Option<usize>,
    pub threshold: Option<f64>,
    pub efficiency: Option<Efficiency>,
    pub threads: ThreadIdleness,
    /// Whether any frame is a wait, overhead or a parallel region.
    pub is_parallel: bool,
    /// Only for a scaling series.
    pub costs: Option<Costs>,
    /// What the data cannot tell.
    pub limits: Vec<Limit>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// There are no two ranks to compare.
    NoSpread,
    NoWaits,
    /// The source holds sums and variations, and not each rank's values.
    StatisticsOnly,
    /// This share of the time in MPI is on other threads than the main ones.
    OtherThreads(f64),
}

/// Where one metric went. Lists hold the largest first.
#[derive(Debug)]
pub struct Account {
    pub metric: Metric,
    pub total: f64,
    /// By function, each at its costliest call path.
    pub overheads: Vec<(Site, f64)>,
    /// The total of the locations whose waits are blamed.
    pub compared: f64,
    /// By call.
    pub waits: Vec<(Arc<str>, f64)>,
    pub blamed: Vec<Blamed>,
    /// (context, exclusive, inclusive) as the published algorithm states them. Empty by default.
    pub imbalances: Vec<(Site, f64, f64)>,
}

#[derive(Debug)]
pub struct Blamed {
    pub site: Site,
    pub imbalance: f64,
    /// The call with the largest part of it.
    pub call: Arc<str>,
    pub verdict: Verdict,
}

#[derive(Debug)]
pub enum Verdict {
    Cause(Box<Cause>),
    NoLateRank,
    NotExamined,
}

/// What the accounts of all metrics share.
struct Judge<'a> {
    rules: &'a Rules,
    ranks: &'a Ranks,
    shift: &'a Shift,
    communicating: &'a [Option<PathId>],
}

impl Outcome {
    pub fn new(
        run: &Run,
        (id, metric): (Option<MetricId>, Metric),
        range: Option<Interval>,
        rules: &Rules,
        keeps_costs: bool,
    ) -> Result<Self> {
        let tree = whole_tree(run, id, range)?;
        let mut contexts = Contexts::new(run, &tree);
        if let (Some(_), Some(counts)) = (id, &tree.counts) {
            contexts.count_samples(counts);
        }
        let communicating = contexts.outermost(|run, frame| rules.is_communication(run, frame));
        let ranks = Ranks::new(&contexts, &communicating);
        let shift = Shift::new(&contexts, id, &ranks, rules);
        let judge = Judge { rules, ranks: &ranks, shift: &shift, communicating: &communicating };

        let mut accounts = vec![judge.account(&contexts, metric)];
        for (other, metric) in run.tree_metrics().into_iter().filter(|_| rules.published && id.is_some()) {
            if other.is_some()
                && other != id
                && is_time(&metric)
                && let Ok(tree) = run.call_tree(other, range)
            {
                accounts.push(judge.account(&Contexts::new(run, &tree), metric));
            }
        }
        let statistics = id.and_then(|id| run.profile.variations.get(&id));
        let limits = judge.limits(&contexts, &accounts[0], statistics.is_some());
        Ok(Self {
            ranks: statistics
                .map_or(Some(ranks.all.len()).filter(|&count| count > 0), |stated| stated.locations),
            threshold: shift.threshold,
            efficiency: Efficiency::new(&contexts, &ranks, &communicating).filter(|_| statistics.is_none()),
            threads: ThreadIdleness::new(&contexts, &communicating),
            is_parallel: rules.concern(run),
            costs: keeps_costs.then(|| Costs::new(&contexts)),
            accounts,
            limits,
        })
    }
}

impl Account {
    pub fn overhead(&self) -> f64 {
        self.overheads.iter().fold(0.0, |sum, (_, amount)| sum + amount)
    }

    pub fn idleness(&self) -> f64 {
        self.waits.iter().fold(0.0, |sum, (_, amount)| sum + amount)
    }
}

impl Judge<'_> {
    fn account(&self, contexts: &Contexts, metric: Metric) -> Account {
        let (everywhere, compared) =
            (contexts.inclusive(|_| true), contexts.inclusive(|at| self.shift.counts(at)));
        let overhead = contexts.outermost(|run, frame| self.rules.is_overhead(run, frame));
        let paths = || contexts.paths.iter().map(|(path, ..)| path);
        let outermost = paths().filter(|&path| overhead[path.index()] == Some(path));
        let overheads = contexts.by_name(outermost.map(|path| (path, everywhere[path.index()])));

        let mut waits: OrderedMap<&str, f64> = OrderedMap::default();
        let mut blamed: OrderedMap<PathId, OrderedMap<&str, f64>> = OrderedMap::default();
        for wait in paths()
            .filter(|&path| self.shift.is_waiting(path) && !self.shift.is_waiting(contexts.parent(path)))
        {
            let (call, amount) = (call_name(contexts.label(wait)), compared[wait.index()]);
            if amount != 0.0 {
                *waits.entry(call).or_default() += amount;
                *blamed.entry(self.shift.blamed_for(contexts, wait)).or_default().entry(call).or_default() +=
                    amount;
            }
        }
        let mut blamed: Vec<_> = (blamed.into_iter().filter(|_| self.shift.threshold.is_some()))
            .map(|(context, calls)| {
                (context, calls.values().sum::<f64>(), largest_first(calls).swap_remove(0).0)
            })
            .collect();
        blamed.order_by(|left, right| right.1.total_cmp(&left.1));
        let amounts: Vec<_> = blamed.iter().map(|&(context, amount, _)| (context, amount)).collect();

        let verdicts = self
            .verdicts(contexts, &amounts)
            .into_iter()
            .chain(std::iter::repeat_with(|| Verdict::NotExamined));
        let describe = |((context, imbalance, call), verdict)| Blamed {
            site: contexts.site(context),
            imbalance,
            call,
            verdict,
        };
        Account {
            metric,
            total: everywhere[0],
            overheads,
            compared: compared[0],
            waits: largest_first(waits),
            blamed: blamed.into_iter().zip(verdicts).map(describe).collect(),
            imbalances: if self.rules.published { self.imbalances(contexts, &amounts) } else { Vec::new() },
        }
    }

    /// The verdicts on the first of `blamed`.
    fn verdicts(&self, contexts: &Contexts, blamed: &[(PathId, f64)]) -> Vec<Verdict> {
        if blamed.is_empty() || self.ranks.all.len() < 2 {
            return Vec::new();
        }
        let none_yet = |&(context, _): &(PathId, f64)| (context, vec![0.0; self.ranks.all.len()]);
        let mut waits: OrderedMap<PathId, Vec<f64>> =
            blamed.iter().take(limits::EXAMINED_CONTEXTS).map(none_yet).collect();
        for value in contexts.values {
            if let Some((wait, rank)) = self.shift.wait_of(value).zip(self.ranks.of(value.location))
                && let Some(by_rank) = waits.get_mut(&self.shift.blamed_for(contexts, wait))
            {
                by_rank[rank] += value.amount;
            }
        }
        let computation = Computation::new(contexts, self.ranks, self.communicating);
        let causes = waits.into_iter().map(|(context, waits)| computation.cause(context, &waits));
        causes
            .map(|cause| cause.map_or(Verdict::NoLateRank, |cause| Verdict::Cause(Box::new(cause))))
            .collect()
    }

    /// As published, a function that is balanced also has the exclusive imbalance of its loops and lines.
    fn imbalances(&self, contexts: &Contexts, blamed: &[(PathId, f64)]) -> Vec<(Site, f64, f64)> {
        let (functions, mut inclusive) = (contexts.functions(), vec![0.0; contexts.paths.count()]);
        let mut exclusive: OrderedMap<PathId, f64> = OrderedMap::default();
        for &(context, amount) in blamed {
            inclusive[context.index()] += amount;
            *exclusive.entry(context).or_default() += amount;
            let function = functions[context.index()];
            if function != context && self.shift.balanced_function(context) == Some(function) {
                *exclusive.entry(function).or_default() += amount;
            }
        }
        contexts.paths.accumulate(&mut inclusive);
        exclusive.order_by(|_, left, _, right| right.total_cmp(left));
        exclusive
            .into_iter()
            .map(|(context, own)| (contexts.site(context), own, inclusive[context.index()]))
            .collect()
    }

    fn limits(&self, contexts: &Contexts, account: &Account, is_statistics: bool) -> Vec<Limit> {
        let mut limits = Vec::new();
        if self.shift.threshold.is_none() {
            limits.push(Limit::NoSpread);
        } else if account.waits.is_empty() {
            limits.push(Limit::NoWaits);
        } else if is_statistics {
            limits.push(Limit::StatisticsOnly);
        }
        let waiting = contexts.values.iter().filter(|value| self.shift.is_waiting(value.path));
        let uncounted: f64 =
            waiting.filter(|value| !self.shift.counts(value.location)).map(|value| value.amount).sum();
        let share = uncounted / (uncounted + account.idleness());
        if share > NOTABLE_SHARE {
            limits.push(Limit::OtherThreads(share));
        }
        limits
    }
}

fn largest_first(amounts: OrderedMap<&str, f64>) -> Vec<(Arc<str>, f64)> {
    let sorted = amounts.sorted_by(|left_name, left, right_name, right| {
        right.total_cmp(left).then(left_name.cmp(right_name))
    });
    sorted.map(|(name, amount)| (name.into(), amount)).collect()
}
