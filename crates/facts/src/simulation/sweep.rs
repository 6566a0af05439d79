//! The same work on many configurations: which is fastest, and which option matters most.

use whyslow_model::{Map, OrderBy, OrderedMap, Status};

use super::catalogue::Catalogue;
use super::entry::Entry;
use super::factors::{Factor, factors, names_work};
use super::pairs::{Runs, SAME_WORK};
use crate::statistics::mean;

/// Fewer configurations are a comparison, not a sweep.
const FEWEST_POINTS: usize = 3;

#[derive(Debug)]
pub struct Sweep {
    /// The fastest first.
    pub points: Vec<Point>,
    /// The largest first.
    pub effects: Vec<Effect>,
    /// The labels of the runs that another configuration does the same work faster than.
    pub outdone: Vec<String>,
}

/// One configuration.
#[derive(Debug)]
pub struct Point {
    pub name: String,
    /// Its time over that of the fastest configuration, as a geometric mean over its benchmarks.
    pub slowdown: f64,
    pub benchmarks: usize,
    /// Its value of each option that the sweep varies.
    pub options: Vec<(String, String)>,
}

/// What one option does to the time.
#[derive(Debug)]
pub struct Effect {
    pub option: String,
    /// How many other options always change with it.
    pub companions: usize,
    pub best: String,
    pub worst: String,
    /// Of the best value over the worst, as a geometric mean.
    pub speedup: f64,
    /// Whether that is between runs that differ in nothing else.
    pub is_isolated: bool,
}

struct Measured<'a> {
    entry: &'a Entry,
    point: &'a str,
    /// Runs with the same number did the same work.
    work: usize,
    /// The logarithm of its time over that of the first run of this work.
    time: f64,
}

impl Sweep {
    pub(super) fn of(catalogue: &Catalogue) -> Option<Self> {
        if catalogue.entries.len() < FEWEST_POINTS {
            return None;
        }
        let has_configs = catalogue.configs().len() > 1;
        let runs = measured(catalogue, has_configs);
        let mut by_point: OrderedMap<&str, Vec<usize>> = OrderedMap::default();
        runs.iter()
            .enumerate()
            .for_each(|(position, run)| by_point.entry(run.point).or_default().push(position));
        if by_point.len() < FEWEST_POINTS {
            return None;
        }
        let (entries, names): (Vec<_>, Vec<_>) = runs.iter().map(|run| (run.entry, run.point)).unzip();
        let factors = factors(&entries, &names);
        // With neither, these may be different programs that were stopped after equally many instructions.
        if factors.is_empty() && !has_configs {
            return None;
        }

        let mut least: Map<usize, f64> = Map::default();
        for run in &runs {
            least.entry(run.work).and_modify(|least| *least = least.min(run.time)).or_insert(run.time);
        }
        let behind = |run: &Measured| run.time - least[&run.work];
        let point = |(name, own): (&str, Vec<usize>)| Point {
            name: name.to_owned(),
            slowdown: mean(own.iter().map(|&run| behind(&runs[run]))).unwrap_or(0.0).exp(),
            benchmarks: own.len(),
            options: factors
                .iter()
                .map(|factor| (factor.name.clone(), factor.values[factor.levels[own[0]]].clone()))
                .collect(),
        };
        let mut points: Vec<_> = by_point.into_iter().map(point).collect();
        // A configuration that completed fewer benchmarks cannot be said to beat one that completed more.
        points.order_by(|left, right| {
            let by_coverage =
                if has_configs { right.benchmarks.cmp(&left.benchmarks) } else { std::cmp::Ordering::Equal };
            by_coverage.then(left.slowdown.total_cmp(&right.slowdown))
        });
        let best = points[0].slowdown;
        points.iter_mut().for_each(|point| point.slowdown /= best);

        let mut effects: Vec<_> =
            (0..factors.len()).filter_map(|factor| effect(&runs, &factors, factor)).collect();
        effects.order_by(|left, right| right.speedup.total_cmp(&left.speedup));
        let mut fastest: Map<usize, &str> = Map::default();
        for run in runs.iter().filter(|run| behind(run) == 0.0) {
            fastest.entry(run.work).or_insert(run.entry.label());
        }
        let outdone = runs.iter().filter(|run| fastest.get(&run.work) != Some(&run.entry.label()));
        Some(Self { points, effects, outdone: outdone.map(|run| run.entry.label().to_owned()).collect() })
    }
}

/// The complete runs whose work some other run did too.
fn measured(catalogue: &Catalogue, has_configs: bool) -> Vec<Measured<'_>> {
    let mut firsts: Vec<&Entry> = Vec::new();
    let mut works: Map<String, Vec<usize>> = Map::default();
    let mut runs = Vec::new();
    for entry in catalogue.entries.iter().filter(|entry| entry.status() == Status::Complete) {
        let programs = || {
            entry
                .simulation
                .options
                .iter()
                .filter(|(name, _)| names_work(name))
                .map(|(_, value)| value)
                .collect()
        };
        let known = works.entry(if has_configs { entry.benchmark.clone() } else { programs() }).or_default();
        let is_same = |&&work: &&usize| {
            has_configs
                || Runs([firsts[work], entry])
                    .instruction_ratio()
                    .is_none_or(|ratio| (ratio - 1.0).abs() <= SAME_WORK)
        };
        let work = known.iter().find(is_same).copied().unwrap_or_else(|| {
            known.push(firsts.len());
            firsts.push(entry);
            firsts.len() - 1
        });
        if let Some(speedup) = Runs([firsts[work], entry]).speedup() {
            let point = if has_configs { &entry.config } else { &entry.benchmark };
            runs.push(Measured { entry, point, work, time: -speedup.ln() });
        }
    }
    let mut sizes = vec![0; firsts.len()];
    runs.iter().for_each(|run| sizes[run.work] += 1);
    runs.retain(|run| sizes[run.work] > 1);
    runs
}

/// Compares runs that differ in this option alone or, if there are none, all runs of the same work.
fn effect(runs: &[Measured], factors: &[Factor], position: usize) -> Option<Effect> {
    let factor = &factors[position];
    let with_groups = |is_isolated: bool| {
        let mut groups: OrderedMap<(usize, Vec<usize>), Vec<usize>> = OrderedMap::default();
        for (at, run) in runs.iter().enumerate() {
            let others = factors.iter().enumerate().filter(|(other, _)| is_isolated && *other != position);
            groups
                .entry((run.work, others.map(|(_, other)| other.levels[at]).collect()))
                .or_default()
                .push(at);
        }
        // For each value, how far its runs lie above the mean of their group.
        let mut offsets = vec![Vec::new(); factor.values.len()];
        for group in groups
            .values()
            .filter(|group| group.iter().any(|&at| factor.levels[at] != factor.levels[group[0]]))
        {
            let centre = mean(group.iter().map(|&at| runs[at].time))?;
            group.iter().for_each(|&at| offsets[factor.levels[at]].push(runs[at].time - centre));
        }
        let means: Vec<_> = factor
            .values
            .iter()
            .zip(offsets)
            .filter_map(|(value, offsets)| Some((value, mean(offsets)?)))
            .collect();
        let (best, least) = *means.iter().min_by(|left, right| left.1.total_cmp(&right.1))?;
        let (worst, most) = *means.iter().max_by(|left, right| left.1.total_cmp(&right.1))?;
        Some(Effect {
            option: factor.name.clone(),
            companions: factor.companions,
            best: best.clone(),
            worst: worst.clone(),
            speedup: (most - least).exp(),
            is_isolated,
        })
    };
    with_groups(true).or_else(|| with_groups(false))
}
