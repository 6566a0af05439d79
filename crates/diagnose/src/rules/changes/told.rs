//! One comparison of benchmarks, and the sentences that several rules make of its rows.

use whyslow_facts::benchmarks::{is_counter, is_factor_of_time, is_rate};
use whyslow_facts::comparison::{Change, Comparison, Criteria, Question, Test, Verdict, change_text};
use whyslow_facts::engine::{Need, Survey, joint};
use whyslow_facts::history::{History, HistoryQuestion};
use whyslow_facts::log_changes::{LogChanges, Lookup};
use whyslow_facts::names::short_name;
use whyslow_model::{Better, OrderBy, OrderedMap, View, a_few, counted};

use crate::claim::{Claim, Standing};
use crate::rule::Found;

pub(super) const NEEDS: &[Need] = &[joint::<LogChanges>(), joint::<History>()];
pub(super) const VIEWS: &[View] = &[View::Plot("changes"), View::Table("changes")];

/// Changes in one direction that get a finding each.
const MOST_DETAILED: usize = 3;
/// Counters that are quoted beside a change.
const MOST_COUNTERS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sides {
    Inputs,
    /// Two benchmarks of one log. Each such comparison gets one finding.
    Rivals,
    /// The newest commit and those before it. One commit is thin evidence, so only what is sure gets a finding.
    Commits,
}

pub(super) struct Told<'a> {
    pub comparison: &'a Comparison,
    pub sides: Sides,
    criteria: &'a Criteria,
    lookup: &'a Lookup,
    names_side: bool,
}

impl<'a> Told<'a> {
    /// The comparisons in `survey` whose sides are of one of these kinds.
    pub fn all(survey: &'a Survey, kinds: &[Sides]) -> Vec<Self> {
        let mut all = Vec::new();
        if let (Some(logs), Some(Question { criteria, .. })) =
            (survey.get::<LogChanges>(), survey.query.settings())
        {
            let sides = if logs.are_rivals { Sides::Rivals } else { Sides::Inputs };
            let names_side = !logs.are_rivals && logs.comparisons.len() > 1;
            let told = |comparison| Self { comparison, sides, criteria, lookup: &logs.lookup, names_side };
            all.extend(logs.comparisons.iter().map(told));
        }
        if let (Some(History { newest, lookup, .. }), Some(HistoryQuestion { criteria, .. })) =
            (survey.get(), survey.query.settings())
        {
            all.push(Self { comparison: newest, sides: Sides::Commits, criteria, lookup, names_side: true });
        }
        all.retain(|told| kinds.contains(&told.sides));
        all
    }

    /// The first row of each benchmark that passes `test` and is not ignored.
    pub fn rows(&self, test: impl Fn(&Change) -> bool) -> Vec<&'a Change> {
        let mut rows: OrderedMap<&str, &Change> = OrderedMap::default();
        for change in self.comparison.changes.iter().filter(|change| test(change)) {
            if !self.criteria.for_row(&change.name, &change.metric).is_ignored {
                rows.entry(&change.name).or_insert(change);
            }
        }
        rows.into_values().collect()
    }

    /// As [`Self::rows`], among those that benchmarks are judged by.
    pub fn main_rows(&self, test: impl Fn(&Change) -> bool) -> Vec<&'a Change> {
        let is_main = self.comparison.is_main();
        self.rows(|change| is_main(change) && test(change))
    }

    /// The direction of a row's metric, which a thresholds file may have set.
    pub fn direction(&self, change: &Change) -> Better {
        self.criteria.for_row(&change.name, &change.metric).better
    }

    /// The row that sums up a pair of rivals, if they could be compared.
    pub fn rival_row(&self) -> Option<&'a Change> {
        let main = self.comparison.main_metric()?;
        self.comparison.changes.iter().find(|change| change.metric.name == main)
    }

    /// A claim whose evidence is the benchmark of `change`.
    pub fn about(&self, change: &Change, standing: Standing, message: String) -> Claim {
        let claim =
            Claim::new(standing, message).at_path([&change.name]).next(self.lookup.stats(&change.name));
        if self.names_side { claim.in_run(&self.comparison.new) } else { claim }
    }

    /// One claim that the benchmarks of `rows` did `what`. `None` if there are none.
    pub fn listing(&self, rows: &[&Change], standing: Standing, what: &str) -> Option<Claim> {
        let list = a_few(rows.iter().map(|change| change.brief()));
        Some(self.about(
            rows.first()?,
            standing,
            format!("{} {what}: {list}.", counted(rows.len(), "benchmark")),
        ))
    }

    /// A row's figures and the counters beside them, after the benchmark's name and `what` it did.
    pub fn described(&self, change: &Change, standing: Standing, what: &str) -> Claim {
        // A metric such as `qps` is named by its values already.
        let metric = if change.metric.name == change.metric.unit.name() { "it" } else { &change.metric.name };
        let mut message =
            format!("{} {what}: {metric} went from {}", short_name(&change.name), change.values());
        if let Some(relative) = change.relative() {
            message += &format!(", {}", change_text(relative));
        }
        let mut evidence = Vec::from_iter(change.interval_text());
        if change.test == Some(Test::Welch) {
            evidence.push("by Welch's test".to_owned());
        }
        if change.has_moved && change.set_aside > 0 {
            evidence.push(format!("{} ignored", counted(change.set_aside, "outlier")));
        }
        message += &if evidence.is_empty() { ".".to_owned() } else { format!(" ({}).", evidence.join(", ")) };
        let counters = self.counters(change);
        if !counters.is_empty() {
            message += &format!(" Its counters: {}.", counters.join(", "));
        }
        let (base, new) = (change.base.unwrap_or_default(), change.new.unwrap_or_default());
        self.about(change, standing, message).at_stake(
            (new - base).abs(),
            base.abs(),
            change.metric.unit.clone(),
        )
    }

    fn counters(&self, change: &Change) -> Vec<String> {
        let beside = |other: &&Change| {
            other.name == change.name
                && other.metric != change.metric
                && other.is_compared()
                && (is_counter(&other.metric.name) || is_rate(&other.metric.name))
        };
        let mut counters: Vec<&Change> = self.comparison.changes.iter().filter(beside).collect();
        // Time is instructions over IPC over the clock, so those two come first, and then what moved most.
        counters.order_by_key(|other| (!is_factor_of_time(&other.metric.name), !other.size().to_bits()));
        let quote = |other: &&Change| {
            let figure = if is_rate(&other.metric.name) { other.values() } else { other.amount() };
            format!("{} {figure}", other.metric.name)
        };
        counters.iter().take(MOST_COUNTERS).map(quote).collect()
    }

    /// How a rival stands to the baseline.
    pub fn related(&self, change: &Change, relation: &str) -> Claim {
        self.described(
            change,
            Standing::Context,
            &format!("{relation} {}", short_name(&self.comparison.base)),
        )
    }

    /// Claims the benchmarks that got better or worse: the largest changes one by one, and the rest together.
    pub fn moves(&self, verdict: Verdict, standing: impl Fn(&Change) -> Standing, found: &mut Found) {
        if self.sides == Sides::Rivals {
            let Some(change) = self.rival_row().filter(|change| change.verdict == verdict) else { return };
            let [base, new] = [change.base, change.new].map(Option::unwrap_or_default);
            let factor = (new / base).max(base / new);
            let times = if factor.is_finite() && factor >= 1.5 {
                format!("{factor:.2} times ")
            } else {
                String::new()
            };
            return found.claim(self.related(change, &format!("is {times}{} than", verdict.name())));
        }
        let rows = self.rows(|change| change.verdict == verdict && !change.is_advisory);
        let got = format!("got {}", verdict.name());
        let (detailed, rest) = rows.split_at(rows.len().min(MOST_DETAILED));
        detailed.iter().for_each(|change| found.claim(self.described(change, standing(change), &got)));
        if let Some(first) = rest.first() {
            found.claims.extend(self.listing(rest, standing(first), &format!("also {got}")));
        }
    }
}

/// Adds the remedy of recording more runs, where an estimate says how many.
pub(super) fn with_more_runs(claim: Claim, rows: &[&Change]) -> Claim {
    let mut more: Vec<usize> = rows.iter().filter_map(|change| change.more_runs).collect();
    more.order();
    let Some(&typical) = more.get(more.len().saturating_sub(1) / 2) else { return claim };
    let which = match more.len() {
        1 => "it",
        count if more[count - 1] == typical => "them",
        _ => "half of them",
    };
    claim.remedy(format!("Record about {} of each version to settle {which}.", counted(typical, "more run")))
}
