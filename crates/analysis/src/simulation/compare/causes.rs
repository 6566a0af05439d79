//! What lies behind a change: the options that differ, and the kernels that account for it.

use std::sync::Arc;

use whyslow_model::{Cell, GpuCount, Map, OrderedMap, Table};

use super::changes::Side;
use crate::simulation::bottleneck::Bottleneck;
use crate::simulation::catalogue::Entry;
use crate::simulation::figures::Stretch;
use crate::simulation::gpu::{GpuStretch, ratio};
use crate::stats::hide_empty_columns;
use crate::subject::table_of_runs;

/// An option's name, and its value on each side that lists it.
pub(super) type Difference<'a> = (&'a str, [Option<&'a str>; 2]);

/// The options that differ, each with the number of benchmarks in which it does so.
pub(super) fn differing_options<'a>(side: &Side<'a>) -> OrderedMap<Difference<'a>, usize> {
    let mut differences = OrderedMap::default();
    for pair in &side.pairs {
        let Some(options) =
            pair.base.zip(pair.new).map(|(base, new)| [&base.simulation.options, &new.simulation.options])
        else {
            continue;
        };
        if options[0] == options[1] || options.iter().any(|options| options.is_empty()) {
            continue;
        }
        let mut values: OrderedMap<&str, [Option<&str>; 2]> = OrderedMap::default();
        for (position, options) in options.into_iter().enumerate() {
            options.iter().for_each(|(name, value)| values.entry(name).or_default()[position] = Some(value));
        }
        for difference in values.into_iter().filter(|(_, [base, new])| base != new) {
            *differences.entry(difference).or_default() += 1;
        }
    }
    // An option that only one build knows says less than one that was changed.
    differences
        .sort_by_key(|(_, values): &Difference, &count| (values.contains(&None), std::cmp::Reverse(count)));
    differences
}

pub(super) fn options_table(sides: &[Side], top: usize) -> Table {
    let mut table = table_of_runs("options", sides.len(), &["option", "base", "new", "benchmarks"]);
    for side in sides {
        let row = |((name, [base, new]), count): (Difference, usize)| {
            [side.comparison.new.as_str().into(), name.into(), base.into(), new.into(), Cell::from(count)]
        };
        table.push_top(differing_options(side).into_iter().map(row), top);
    }
    table.titled("Options that differ")
}

/// The same launch of one kernel on both sides, or on the one that has it.
pub(super) struct Matched<'a> {
    pub name: Arc<str>,
    /// Which launch of that kernel it is, from 1.
    pub occurrence: usize,
    pub sides: [Option<GpuStretch<'a>>; 2],
}

impl Matched<'_> {
    fn cycles(&self) -> [Option<f64>; 2] {
        self.sides.map(|side| side?.count(GpuCount::Cycles))
    }

    /// The cycles that the new side takes more.
    pub fn rise(&self) -> f64 {
        let [base, new] = self.cycles();
        new.unwrap_or(0.0) - base.unwrap_or(0.0)
    }
}

/// The launches of two runs, matched by name and occurrence.
pub(super) fn matched_kernels<'a>(runs: [&'a Entry; 2]) -> Vec<Matched<'a>> {
    let mut matched: OrderedMap<(Arc<str>, usize), [Option<GpuStretch>; 2]> = OrderedMap::default();
    for (side, log) in runs.into_iter().enumerate().filter_map(|(side, run)| Some((side, run.gpu()?))) {
        let mut launches: Map<Arc<str>, usize> = Map::default();
        for block in &log.blocks {
            let name = log.name_of(block);
            let occurrence = *launches.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            matched.entry((name, occurrence)).or_default()[side] = Some(GpuStretch::of(log, block));
        }
    }
    matched.into_iter().map(|((name, occurrence), sides)| Matched { name, occurrence, sides }).collect()
}

pub(super) fn kernels_table(sides: &[Side], top: usize) -> Table {
    const RATES: [&str; 4] = ["base_l1d_hit_rate", "new_l1d_hit_rate", "base_l2_hit_rate", "new_l2_hit_rate"];
    let figures = [
        "benchmark",
        "base",
        "new",
        "change",
        "change_share",
        "speedup",
        "base_bottleneck",
        "new_bottleneck",
    ];
    let mut table =
        table_of_runs("kernels", sides.len(), &[&figures[..], &RATES, &["occurrence", "name"]].concat());
    for side in sides {
        let mut launches = Vec::new();
        for &(benchmark, runs) in &side.compared {
            let matched = matched_kernels(runs);
            let rise: f64 = matched.iter().map(Matched::rise).sum();
            let base = runs[0].simulation.cycles().unwrap_or(0).max(1) as f64;
            launches.extend(
                matched.into_iter().map(|launch| (launch.rise().abs() / base, benchmark, rise, launch)),
            );
        }
        launches.sort_by(|left, right| right.0.total_cmp(&left.0));
        let row = |(_, benchmark, rise, launch): (f64, &str, f64, Matched)| {
            let [base, new] = launch.cycles();
            let mut row = vec![
                side.comparison.new.as_str().into(),
                benchmark.into(),
                base.into(),
                new.into(),
                launch.rise().into(),
            ];
            row.extend([Cell::share(launch.rise(), rise), ratio(base, new).into()]);
            row.extend(
                launch.sides.map(|side| side.as_ref().and_then(Bottleneck::of).map(Bottleneck::name).into()),
            );
            for rate in ["l1d_hit_rate", "l2_hit_rate"] {
                row.extend(launch.sides.map(|side| side.map(|side| Stretch::Gpu(side).cell(rate)).into()));
            }
            row.extend([launch.occurrence.into(), Cell::Text(launch.name)]);
            row
        };
        table.push_top(launches.into_iter().map(row), top);
    }
    hide_empty_columns(&mut table);
    let table = table.machine_only(&RATES).headed(&[("speedup", "speed-up"), ("occurrence", "launch")]);
    table.titled("Kernels, in cycles, with their share of their benchmark's change")
}
