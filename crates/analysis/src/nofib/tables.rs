//! The list of tables, and the figure that each takes from a program.

use std::collections::BTreeMap;

use whyslow_model::{Error, GhcStats, NofibLog, NofibProgram, OrderBy, OrderedSet, Result, Timing};

use super::cell::Cell;
use super::options::NamedLog;
use super::real::Precision::{self, Double, Single};

#[derive(Clone, Copy)]
pub(super) enum Source {
    BinarySize,
    /// The mean over runs, truncated.
    Count(fn(&GhcStats) -> Option<u64>),
    /// The mean over runs, which may be too small to compare with.
    Time(fn(&GhcStats) -> Option<f64>),
    /// One of cachegrind's counts, from the first run.
    Simulated(usize),
    /// The CPU counter that the table is named after.
    Counter,
    ModuleSize,
    CompileTime,
    CompileAllocation,
}

const STANDARD: [(&str, &str, Source); 24] = [
    ("Binary Sizes", "Size", Source::BinarySize),
    ("Allocations", "Allocs", Source::Count(|stats| stats.allocated)),
    ("Run Time", "Runtime", Source::Time(run_time)),
    ("Elapsed Time", "Elapsed", Source::Time(|stats| total(stats, |phase| phase.elapsed))),
    ("Mutator Time", "MutTime", Source::Time(|stats| Some(stats.mutator?.cpu))),
    ("Mutator Elapsed Time", "MutETime", Source::Time(|stats| Some(stats.mutator?.elapsed))),
    ("GC Time", "GCTime", Source::Time(|stats| Some(stats.gc?.cpu))),
    ("GC Elapsed Time", "GCETime", Source::Time(|stats| Some(stats.gc?.elapsed))),
    ("GC(0) Count", "GC0Count", Source::Count(|stats| stats.collections[0])),
    ("GC(0) Time", "GC0Time", Source::Time(|stats| Some(stats.generations[0]?.cpu))),
    ("GC(0) Elapsed Time", "GC0ETime", Source::Time(|stats| Some(stats.generations[0]?.elapsed))),
    ("GC(1) Count", "GC1Count", Source::Count(|stats| stats.collections[1])),
    ("GC(1) Time", "GC1Time", Source::Time(|stats| Some(stats.generations[1]?.cpu))),
    ("GC(1) Elapsed Time", "GC1ETime", Source::Time(|stats| Some(stats.generations[1]?.elapsed))),
    ("GC Work", "GCWork", Source::Count(gc_work)),
    ("GC work balance", "Balance", Source::Time(|stats| stats.balance)),
    ("Instructions", "Instrs", Source::Simulated(0)),
    ("Memory Reads", "Reads", Source::Simulated(1)),
    ("Memory Writes", "Writes", Source::Simulated(2)),
    ("Cache Misses", "Misses", Source::Simulated(3)),
    ("Total Memory in use", "TotalMem", Source::Count(|stats| stats.memory)),
    ("Module Sizes", "Mod Size", Source::ModuleSize),
    ("Compile Times", "Comp. Time", Source::CompileTime),
    ("Compile Allocations", "Comp. Alloc", Source::CompileAllocation),
];

pub(super) struct Table<'a> {
    pub title: &'a str,
    pub short_name: &'a str,
    pub source: Source,
}

/// Every table, in the order of text output: the mutator's counters, the collector's, then the rest.
pub(super) fn all(logs: &[NamedLog]) -> Vec<Table<'_>> {
    let names: OrderedSet<&str> =
        logs.iter().flat_map(|named| &named.log.counters).map(String::as_str).collect();
    let mut counters: Vec<_> = names.into_iter().map(|name| (name, name, Source::Counter)).collect();
    counters.order_by_key(|(name, ..)| name.starts_with("GC"));
    counters
        .into_iter()
        .chain(STANDARD)
        .map(|(title, short_name, source)| Table { title, short_name, source })
        .collect()
}

pub(super) fn named<'a>(tables: &'a [Table<'a>], name: &str) -> Result<&'a Table<'a>> {
    // From the end, so that no counter hides a standard table.
    tables.iter().rfind(|table| table.title == name || table.short_name == name).ok_or_else(|| {
        let names: Vec<_> = tables.iter().map(|table| table.short_name).collect();
        Error::usage(format!("there is no table '{name}'; the tables are {}", names.join(", ")))
    })
}

/// Under cachegrind, times mean little.
pub(super) fn usual_summary(base: &NofibLog) -> [&'static str; 5] {
    match base.programs.values().next().and_then(|first| simulated(first, 0)) {
        Some(_) => ["Size", "Allocs", "Instrs", "Reads", "Writes"],
        None => ["Size", "Allocs", "Runtime", "Elapsed", "TotalMem"],
    }
}

impl Table<'_> {
    pub fn is_per_module(&self) -> bool {
        matches!(self.source, Source::ModuleSize | Source::CompileTime | Source::CompileAllocation)
    }

    pub fn is_counter(&self) -> bool {
        matches!(self.source, Source::Counter)
    }

    pub fn is_time(&self) -> bool {
        matches!(self.source, Source::Time(_) | Source::CompileTime)
    }

    /// The program's figure, or why it has none. Modules are summed.
    pub fn cell(&self, program: &NofibProgram) -> Cell {
        let figure = match self.source {
            Source::BinarySize => return program.binary_size.map_or(Cell::Blank, whole),
            Source::Count(count) => {
                let counts: Vec<u128> = program.runs.iter().filter_map(count).map(u128::from).collect();
                let mean = counts.iter().sum::<u128>().checked_div(counts.len() as u128);
                mean.map(|value| Cell::Whole { value, is_mean: true })
            }
            Source::Time(time) => mean(&program.runs.iter().filter_map(time).collect::<Vec<_>>(), Single),
            Source::Simulated(which) => simulated(program, which).map(whole),
            Source::Counter => program.counters.get(self.title).and_then(|values| mean(values, Double)),
            _ => return self.modules(program).into_values().reduce(add).unwrap_or(Cell::NoResult),
        };
        figure.unwrap_or(match program.last_failure {
            Some(failure) => Cell::Failed(failure),
            None if program.runs.is_empty() => Cell::Blank,
            None => Cell::NoResult,
        })
    }

    /// The figure of each of the program's modules.
    pub fn modules<'p>(&self, program: &'p NofibProgram) -> BTreeMap<&'p str, Cell> {
        let compiled = |cell: fn(&GhcStats) -> Option<Cell>| {
            program
                .compilations
                .iter()
                .filter_map(|(module, stats)| Some((module.as_str(), cell(stats)?)))
                .collect()
        };
        match self.source {
            Source::CompileTime => compiled(|stats| run_time(stats).map(seconds)),
            Source::CompileAllocation => compiled(|stats| stats.allocated.map(whole)),
            _ => program.module_sizes.iter().map(|(module, &size)| (module.as_str(), whole(size))).collect(),
        }
    }
}

pub(super) fn run_time(stats: &GhcStats) -> Option<f64> {
    total(stats, |phase| phase.cpu)
}

/// nofib-analyse does not take it from the oldest form of line, which has neither of these fields.
fn gc_work(stats: &GhcStats) -> Option<u64> {
    stats.gc_work.filter(|_| stats.memory.is_some() || stats.balance.is_some())
}

fn total(stats: &GhcStats, time: fn(Timing) -> f64) -> Option<f64> {
    Some(Single.sum(stats.phases()?.map(time)))
}

fn simulated(program: &NofibProgram, which: usize) -> Option<u64> {
    program.runs.iter().find_map(|stats| stats.simulated[which])
}

fn mean(values: &[f64], precision: Precision) -> Option<Cell> {
    let (value, deviation) = precision.mean_and_deviation(values);
    (!values.is_empty()).then_some(Cell::Real { value, deviation: Some(deviation), precision })
}

fn whole(value: u64) -> Cell {
    Cell::Whole { value: value.into(), is_mean: false }
}

fn seconds(value: f64) -> Cell {
    Cell::Real { value, deviation: None, precision: Single }
}

fn add(sum: Cell, module: Cell) -> Cell {
    match (sum, module) {
        (Cell::Whole { value: sum, is_mean }, Cell::Whole { value, .. }) => {
            Cell::Whole { value: sum + value, is_mean }
        }
        (Cell::Real { value: sum, .. }, Cell::Real { value, .. }) => seconds(Single.round(sum + value)),
        _ => sum,
    }
}
