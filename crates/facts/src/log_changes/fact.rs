//! The comparison of benchmark logs that `compare` asks for.

use std::collections::BTreeSet;

use whyslow_model::{Error, Map, Observed, OrderBy, OrderedSet, Result};

use super::lookup::Lookup;
use super::matching::{Matching, Sampling};
use super::naming::{Naming, logs};
use super::side::{Key, Metrics, Side};
use super::unread::empty_runs;
use crate::benchmarks::{Results, metric_named, with_rates};
use crate::comparison::{Comparison, Group, Question, nothing_in_common, position_named};
use crate::engine::{File, JointFact, Summarised, Survey};
use crate::selection::Filter;

/// The rows of a comparison whose samples are kept, for a page to draw.
const MOST_SAMPLED_ROWS: usize = 2000;
/// Words in the names of settings that differ between any two runs.
const VOLATILE: [&str; 7] = ["date", "time", "commit", "branch", "executable", "load", "mhz"];

#[derive(Debug)]
pub struct LogChanges {
    /// Each side against the base, unless `--filter` leaves it no row.
    pub comparisons: Vec<Comparison>,
    /// One for each comparison.
    pub bases: Vec<Basis>,
    /// Whether the sides are the benchmarks of one log, such as the commands given to hyperfine.
    pub are_rivals: bool,
    pub lookup: Lookup,
}

/// What the verdicts of one comparison rest on.
#[derive(Debug)]
pub struct Basis {
    pub sampling: Sampling,
    /// What is steady on each side and differs between them, such as the CPU.
    pub settings: Vec<Setting>,
    pub samples: Vec<RowSamples>,
}

#[derive(Debug)]
pub struct Setting {
    pub name: String,
    /// In the base and on the new side.
    pub values: [String; 2],
}

#[derive(Debug)]
pub struct RowSamples {
    /// A position in [`Comparison::changes`].
    pub row: usize,
    pub sides: [Observed; 2],
}

impl JointFact for LogChanges {
    type Part = Results;

    fn gather(file: &File<'_>) -> Result<Option<Results>> {
        if file.query.settings::<Question>().is_none() || file.run.simulation.is_some() {
            return Ok(None);
        }
        // The filter waits until the baseline is chosen and the sides are known to overlap.
        Ok(Results::of(file.run, &Filter::default()).map(with_rates))
    }

    fn merge(runs: Vec<Summarised<Results>>, survey: &Survey) -> Result<Option<Self>> {
        let query = &survey.query;
        let Some(question) = query.settings::<Question>() else { return Ok(None) };
        let empty = empty_runs(&runs, survey);
        let Some(mut sides) = question.sides(runs)? else { return Ok(None) };
        if question.inputs.len() > 1 {
            for run in empty {
                if let Some(group) =
                    sides.groups.iter_mut().find(|group| group.paths.contains(&run.subject.input_path))
                {
                    group.runs.push(run);
                }
            }
        }

        let mut metrics = Metrics::default();
        let logs: Vec<_> = sides.groups.iter().map(|group| logs(&group.runs)).collect();
        let naming = Naming::new(&logs);
        let side = |(group, logs): (&Group<Results>, _)| Side::new(&group.label, logs, &naming, &mut metrics);
        let all: Vec<Side<'_>> = sides.groups.iter().zip(logs.iter().map(Vec::as_slice)).map(side).collect();
        let rivals = match &all[..] {
            [only] => rivals(only, question.baseline.as_deref(), &metrics)?,
            _ => Vec::new(),
        };
        let pairs: Vec<[&Side<'_>; 2]> = match &all[..] {
            [_] => rivals.iter().map(<[_; 2]>::each_ref).collect(),
            _ => all[1..].iter().map(|new| [&all[0], new]).collect(),
        };
        let metric =
            query.selection.metric.as_ref().map(|name| metric_named(name, metrics.iter())).transpose()?;
        let keeps = |(name, at): &Key<'_>| {
            metric.as_ref().is_none_or(|metric| metrics.get(*at).name == *metric) && query.filter.keeps(name)
        };

        let are_rivals = !rivals.is_empty();
        let (mut comparisons, mut bases) = (Vec::new(), Vec::new());
        for pair in pairs {
            check_overlap(pair, &metrics)?;
            let matching = Matching {
                sides: pair,
                metrics: &metrics,
                naming: &naming,
                criteria: &question.criteria,
                are_rivals,
            };
            let (comparison, sampling) = matching.compare(keeps);
            if !comparison.changes.is_empty() {
                bases.push(Basis {
                    sampling,
                    settings: differing_settings(pair),
                    samples: samples(&matching, &comparison),
                });
                comparisons.push(comparison);
            }
        }
        let paths: OrderedSet<&String> = sides.groups.iter().flat_map(|group| &group.paths).collect();
        let lookup = Lookup {
            subject: sides.groups[0].runs[0].subject.clone(),
            paths: paths.into_iter().cloned().collect(),
            naming,
            simulations: OrderedSet::default(),
        };
        Ok(Some(Self { comparisons, bases, are_rivals, lookup }))
    }
}

/// Each benchmark of one input beside the first, or beside the one that `baseline` names.
fn rivals<'a>(side: &Side<'a>, baseline: Option<&str>, metrics: &Metrics<'_>) -> Result<Vec<[Side<'a>; 2]>> {
    let names: Vec<&str> = side.names().into_iter().collect();
    if names.len() < 2 || baseline.is_none() && !side.infos().all(|info| info.harness.has_alternatives) {
        return Err(Error::usage(
            "compare needs a base and a new input; within one log of several benchmarks, --baseline NAME \
             compares the others with that one",
        ));
    }
    let base = names[baseline.map_or(Ok(0), |name| position_named(name, &names))?];
    let others = names.iter().filter(|&&name| name != base);
    Ok(others.map(|name| [side.only(base, name, metrics), side.only(name, name, metrics)]).collect())
}

fn check_overlap([base, new]: [&Side<'_>; 2], metrics: &Metrics<'_>) -> Result<()> {
    let has_failed = |name| base.failures.contains_key(name) || new.failures.contains_key(name);
    if base.rows.keys().any(|key| new.rows.contains_key(key)) {
        return Ok(());
    }
    let [in_base, in_new] = [base, new].map(Side::names);
    if in_base.is_disjoint(&in_new) {
        return Err(nothing_in_common("benchmark", [(&base.label, in_base), (&new.label, in_new)]));
    } else if in_base.intersection(&in_new).copied().any(has_failed) {
        return Ok(());
    }
    let described: Vec<_> =
        metrics.iter().map(|metric| format!("{} in {}", metric.name, metric.unit.name())).collect();
    let [in_base, in_new] =
        [base, new].map(|side| side.rows.keys().map(|&(_, at)| &*described[at]).collect());
    Err(nothing_in_common("metric", [(&base.label, in_base), (&new.label, in_new)]))
}

fn samples(matching: &Matching<'_, '_>, comparison: &Comparison) -> Vec<RowSamples> {
    let shown = comparison.changes.iter().take(MOST_SAMPLED_ROWS).enumerate();
    let rows: Map<(&str, &str), usize> =
        shown.map(|(row, change)| ((&*change.name, &*change.metric.name), row)).collect();
    let mut samples = Vec::new();
    for key in matching.sides[0].rows.keys() {
        if let Some(&row) = rows.get(&(&*key.0, &*matching.metrics.get(key.1).name))
            && let [Some(base), Some(new)] = matching.samples(&matching.runs(key))
        {
            samples.push(RowSamples { row, sides: [base.into_owned(), new.into_owned()] });
        }
    }
    samples.order_by_key(|samples| samples.row);
    samples
}

fn differing_settings([base, new]: [&Side<'_>; 2]) -> Vec<Setting> {
    let steady = |side: &Side<'_>, name: &str| {
        let values: BTreeSet<_> = side.infos().filter_map(|info| info.attributes.get(name)).collect();
        if values.len() == 1 { values.first().map(|&value| value.clone()) } else { None }
    };
    let is_volatile =
        |name: &str| name.to_lowercase().split(['-', '_', ' ']).any(|word| VOLATILE.contains(&word));
    let names =
        base.infos().take(1).flat_map(|info| info.attributes.keys()).filter(|name| !is_volatile(name));
    let setting = |name: &String| {
        Some(Setting { name: name.clone(), values: [steady(base, name)?, steady(new, name)?] })
    };
    let cpus = [base, new].map(|side| side.infos().find_map(|info| info.harness.cpu_suffix.as_deref()));
    let cpus = cpus[0].zip(cpus[1]).map(|(base, new)| Setting {
        name: "the number of CPUs".to_owned(),
        values: [base, new].map(|suffix| suffix.strip_prefix('-').unwrap_or("1").to_owned()),
    });
    names.filter_map(setting).chain(cpus).filter(|setting| setting.values[0] != setting.values[1]).collect()
}
