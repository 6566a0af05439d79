//! Applies rules to facts.

use rayon::prelude::*;
use whyslow_facts::call_tree::CallCosts;
use whyslow_facts::engine::{Facts, Need, Survey};
use whyslow_model::{Diagnostic, Finding};

use crate::claim::{Claim, Standing};
use crate::exhibits::is_same_sum;
use crate::portion::Portion;
use crate::rank::{rank, ranked};
use crate::rule::{Check, Found, Group, Rule, Unchecked};

/// What the rules made of the facts.
#[derive(Debug, Default)]
pub struct Diagnosis {
    /// Causes first, and then their symptoms.
    pub findings: Vec<Finding>,
    /// What could not be examined, each once.
    pub unchecked: Vec<Unchecked>,
    /// Remarks on the quality of the recordings, each once.
    pub remarks: Vec<Diagnostic>,
    /// By finding: the time that it is about, and the further time that it explains.
    portions: Vec<[Portion; 2]>,
}

impl Diagnosis {
    /// The part of each node of `costs` that the finding at `position` counts, if those parts are all of its amount.
    pub fn in_call_tree(&self, position: usize, costs: &CallCosts) -> Option<Vec<f64>> {
        let amount = self.findings[position].amount.filter(|&amount| amount > 0.0)?;
        let portion =
            self.portions[position].iter().find(|each| is_same_sum(each.sum::<CallCosts>(), amount))?;
        Some((0..costs.tree.len()).map(|node| portion.amount::<CallCosts>(node)).collect())
    }
}

/// The facts that the rules of `groups` read.
pub fn needs_of<'a>(groups: &'a [&Group]) -> impl Iterator<Item = &'static Need> + 'a {
    groups.iter().flat_map(|group| group.rules()).flat_map(|rule| rule.needs)
}

/// Applies the rules of `groups`, and ranks what they find.
pub fn diagnose(survey: &Survey, groups: &[&Group]) -> Diagnosis {
    apply(survey, groups.iter().flat_map(|group| group.rules()))
}

pub(crate) fn apply<'a>(survey: &Survey, rules: impl Iterator<Item = &'a Rule>) -> Diagnosis {
    let rules: Vec<&Rule> = rules.collect();
    let by_rule: Vec<Found> =
        rules.par_iter().with_max_len(1).map(|rule| found_in_all(rule, survey)).collect();
    let mut all = Found::default();
    by_rule.into_iter().for_each(|found| add_found(&mut all, found));
    let (findings, portions) =
        ranked(all.claims).into_iter().map(|claim| (claim.finding, [claim.time, claim.explains])).unzip();
    Diagnosis { findings, unchecked: all.unchecked, remarks: all.remarks, portions }
}

/// What one rule finds in all the runs, with its claims completed.
fn found_in_all(rule: &Rule, survey: &Survey) -> Found {
    let mut all = Found::default();
    let mut keep = |found: Found, run: Option<&Facts>| {
        let claims = found.claims.into_iter().map(|claim| completed(claim, rule, run)).collect();
        add_found(&mut all, Found { claims, ..found });
    };
    match rule.check {
        Check::Run(check) => survey.runs.iter().for_each(|run| keep(found_by(check, run), Some(run))),
        Check::Joint(check) => keep(found_by(check, survey), None),
    }
    all
}

/// What the rules of `groups` that look at each run alone find in `run`.
pub(crate) fn findings_in(run: &Facts, groups: &[&Group]) -> Vec<Finding> {
    let mut claims = Vec::new();
    for rule in groups.iter().flat_map(|group| group.rules()) {
        if let Check::Run(check) = rule.check {
            claims.extend(
                found_by(check, run).claims.into_iter().map(|claim| completed(claim, rule, Some(run))),
            );
        }
    }
    rank(claims)
}

fn found_by<T>(check: fn(&T, &mut Found), facts: &T) -> Found {
    let mut found = Found::default();
    check(facts, &mut found);
    found
}

/// Fills in what follows from the rule, the run and the saving.
fn completed(mut claim: Claim, rule: &Rule, run: Option<&Facts>) -> Claim {
    let finding = &mut claim.finding;
    finding.kind = rule.kind;
    finding.urgent = claim.standing == Standing::Failure;
    finding.views = rule.views;
    if let Some(run) = run {
        finding.run = Some(run.subject.info.label.clone());
    }
    if let (Some(saving), Some(unit)) = (&claim.saving, &finding.unit) {
        finding.gain = saving.gain(unit.clone());
    }
    claim
}

fn add_found(all: &mut Found, more: Found) {
    all.claims.extend(more.claims);
    add_new(&mut all.unchecked, more.unchecked);
    add_new(&mut all.remarks, more.remarks);
}

fn add_new<T: PartialEq>(known: &mut Vec<T>, more: Vec<T>) {
    for item in more {
        if !known.contains(&item) {
            known.push(item);
        }
    }
}
