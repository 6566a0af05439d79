//! Everything that `history` finds.

use whyslow_model::{Diagnostic, Error, Metric, OrderBy, OrderedMap, Result};

use super::latest;
use super::order::{Commit, Order, OrderSource, Ordered, commits};
use super::simulations::Named;
use super::steps::{LEAST_SIDE, Step};
use super::tracks::{Track, tracks, value};
use crate::benchmarks::{Results, metric_named, with_rates};
use crate::comparison::{Change, Comparison, Criteria, DeadRun, Death, Verdict};
use crate::engine::{File, JointFact, Summarised, Survey};
use crate::log_changes::lookup::Lookup;
use crate::log_changes::matching::Matching;
use crate::log_changes::naming::Naming;
use crate::log_changes::outcome::explain_absence;
use crate::log_changes::side::{Key, Metrics, Side};
use crate::log_changes::unread::empty_runs;
use crate::selection::Filter;

const DEFAULT_WINDOW: usize = 20;

/// The setting that `history` gives. [`History`] gathers nothing without it.
#[derive(Clone, Debug, Default)]
pub struct HistoryQuestion {
    pub criteria: Criteria,
    pub order: Order,
    /// Compare the newest commit with up to this many earlier ones.
    pub window: Option<usize>,
}

#[derive(Debug)]
pub struct History {
    /// Those that have results, the oldest first.
    pub commits: Vec<CommitInfo>,
    pub order: OrderSource,
    /// What is doubtful about that order.
    pub warnings: Vec<Diagnostic>,
    /// The most pressing first.
    pub steps: Vec<Stepped>,
    /// The newest commit against the commits before it.
    pub newest: Comparison,
    /// Those that stepped come first.
    pub tracks: Vec<Plotted>,
    pub lookup: Lookup,
}

#[derive(Debug)]
pub struct CommitInfo {
    pub label: String,
    /// The file or folder that holds it, or the first of several.
    pub path: String,
    /// Whether `path` holds all of it.
    pub is_in_one_place: bool,
    pub hash: Option<String>,
    pub date: Option<String>,
    pub files: usize,
}

/// A step of one benchmark, as a change from the level before it to the level after it.
#[derive(Debug)]
pub struct Stepped {
    pub change: Change,
    /// The position of the last commit at the old level.
    pub previous: usize,
    /// The position of the first commit at the new level.
    pub first: usize,
}

/// The values of one metric of one benchmark.
#[derive(Debug)]
pub struct Plotted {
    pub name: String,
    pub metric: Metric,
    /// The position of each value's commit.
    pub commits: Vec<usize>,
    pub values: Vec<f64>,
}

impl JointFact for History {
    type Part = Results;

    fn gather(file: &File<'_>) -> Result<Option<Results>> {
        if file.query.settings::<HistoryQuestion>().is_none() {
            return Ok(None);
        }
        // A simulation is filtered once it has its name.
        let filter = if file.run.simulation.is_some() { &Filter::default() } else { &file.query.filter };
        Ok(Results::of(file.run, filter).map(with_rates).map(Results::into_centres))
    }

    fn merge(mut runs: Vec<Summarised<Results>>, survey: &Survey) -> Result<Option<Self>> {
        let query = &survey.query;
        let Some(question) = query.settings::<HistoryQuestion>() else { return Ok(None) };
        runs.extend(empty_runs(&runs, survey));
        let Ordered { mut commits, source, warnings, unmeasured } = commits(&runs, &question.order)?;
        let dead_at_end: Vec<DeadRun> = commits
            .iter()
            .rev()
            .take_while(|commit| commit.is_empty())
            .map(|commit| DeadRun { file: commit.path.clone(), death: Death::NoResults })
            .collect();
        commits.retain(|commit| !commit.is_empty());
        if commits.len() < 2 {
            return Err(Error::missing_data(
                "a history needs the logs of several commits, and only one holds results",
            ));
        }

        let named = Named::new(&commits, &query.filter);
        let logs = named.logs();
        let (naming, mut metrics) = (Naming::new(&logs), Metrics::default());
        let sides: Vec<_> = commits
            .iter()
            .zip(&logs)
            .map(|(commit, logs)| Side::new(&commit.label, logs, &naming, &mut metrics))
            .collect();
        let metric =
            query.selection.metric.as_ref().map(|name| metric_named(name, metrics.iter())).transpose()?;
        let families = tracks(&sides, &metrics, metric.as_deref(), &question.criteria);
        let matching = Matching {
            sides: [&sides[sides.len() - 2], &sides[sides.len() - 1]],
            metrics: &metrics,
            naming: &naming,
            criteria: &question.criteria,
            are_rivals: false,
        };
        let window = question.window.unwrap_or(DEFAULT_WINDOW);
        let mut newest = newest(&matching, &families, sides.len() - 1, window, metric.as_deref());
        newest.dead_runs.splice(..0, dead_at_end);
        newest.unmeasured = unmeasured;
        let steps = stepped(&families, &metrics, &question.criteria);

        let mut tracks: Vec<Track<'_>> = families.into_iter().flatten().collect();
        tracks.order_by_key(|track| track.steps.is_empty());
        let plotted = |Track { key: (name, metric), commits, values, .. }: Track<'_>| Plotted {
            name: name.into_owned(),
            metric: metrics.get(metric).clone(),
            commits,
            values,
        };
        let tracks = tracks.into_iter().map(plotted).collect();
        let recent = commits[commits.len() - 2..].iter().flat_map(|commit| &commit.runs);
        let lookup = Lookup {
            subject: runs[0].subject.clone(),
            paths: recent.flat_map(|run| run.subject.paths.clone()).collect(),
            naming,
            simulations: named.simulations.clone(),
        };
        let commits = commits.iter().map(described).collect();
        Ok(Some(Self { commits, order: source, warnings, steps, newest, tracks, lookup }))
    }
}

fn described(commit: &Commit<'_>) -> CommitInfo {
    CommitInfo {
        label: commit.label.clone(),
        path: commit.path.clone(),
        is_in_one_place: commit.runs.iter().all(|run| run.subject.info.file.starts_with(&commit.path)),
        hash: commit.hash().map(str::to_owned),
        date: commit.written_date().map(str::to_owned),
        files: commit.runs.len(),
    }
}

fn stepped(families: &[Vec<Track<'_>>], metrics: &Metrics<'_>, criteria: &Criteria) -> Vec<Stepped> {
    let mut stepped = Vec::new();
    for Track { key: (name, position), commits, steps, .. } in families.iter().flatten() {
        for &Step { split, before, after } in steps {
            let metric = metrics.get(*position);
            let own = criteria.for_row(name, metric);
            let verdict = Verdict::of_move(after > before, own.better).unwrap_or(Verdict::CannotTell);
            let mut change = Change::new(&**name, metric.clone(), verdict);
            (change.base, change.new, change.p) = (Some(before), Some(after), split.p);
            change.is_advisory = own.is_ignored || metrics.is_derived(*position);
            stepped.push((
                *position,
                Stepped { change, previous: commits[split.at - 1], first: commits[split.at] },
            ));
        }
    }
    stepped.order_by_key(|(metric, step)| (step.change.verdict, *metric, !step.change.size().to_bits()));
    stepped.into_iter().map(|(_, step)| step).collect()
}

/// The commit at `last` against the trailing baseline. What vanished or fails is told from the commit before.
fn newest<'a>(
    matching: &Matching<'_, 'a>,
    families: &[Vec<Track<'a>>],
    last: usize,
    window: usize,
    metric: Option<&str>,
) -> Comparison {
    let Matching { sides, metrics, criteria, .. } = *matching;
    let mut changes: OrderedMap<&Key<'a>, Change> = OrderedMap::default();
    for (position, family) in families.iter().enumerate() {
        let is_judged = |track: &&Track<'a>| {
            track.commits.ends_with(&[last])
                && track.values.len() > 1
                && !matching.runs(&track.key)[1].files.is_empty()
        };
        let tracks: Vec<_> = family.iter().filter(is_judged).collect();
        let judged = latest::judge(&tracks, metrics.get(position), window, last < LEAST_SIDE, criteria);
        for (track, mut change) in tracks.iter().zip(judged) {
            change.is_advisory |= metrics.is_derived(position);
            changes.insert(&track.key, change);
        }
    }
    let keys = sides.iter().flat_map(|side| side.rows.keys());
    for key in keys.filter(|key| metric.is_none_or(|name| metrics.get(key.1).name == name)) {
        changes.entry(key).or_insert_with(|| {
            let mut change = Change::new(&*key.0, metrics.get(key.1).clone(), Verdict::CannotTell);
            let runs = matching.runs(key);
            [change.base, change.new] = [0, 1].map(|side| value(sides[side], &runs[side]));
            explain_absence(&mut change, key, sides, &runs);
            change
        });
    }
    let changes = changes.into_iter().map(|(key, change)| (key.1, change)).collect();
    Comparison { base: "the trailing baseline".to_owned(), ..matching.comparison(changes) }
}
