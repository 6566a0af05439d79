//! The figures of simulated CPUs and their caches.

use whyslow_model::{Cell, Dump, SimulatedCache, Table, Unit};

use super::gpu::{hit_rate, ratio};
use crate::subject::table_of_runs;

/// The caches that are summed for one figure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    L1Data,
    L1Instruction,
    L2,
    Last,
}

impl Level {
    /// Paths are the user's own, so this goes by the usual names.
    fn of(cache: &SimulatedCache) -> Option<Self> {
        let names = [
            ("tb", None),
            ("tlb", None),
            ("ptw", None),
            ("l0", None),
            ("l1d", Some(Self::L1Data)),
            ("l1i", Some(Self::L1Instruction)),
            ("l2", Some(Self::L2)),
            ("l3", Some(Self::Last)),
            ("llc", Some(Self::Last)),
            ("dcache", Some(Self::L1Data)),
            ("icache", Some(Self::L1Instruction)),
        ];
        let path = cache.name.to_lowercase();
        path.rsplit('.').find_map(|part| names.iter().find(|(name, _)| part.contains(name)))?.1
    }
}

/// Some dumps, taken together.
#[derive(Clone, Copy)]
pub(super) struct CpuStretch<'a>(pub &'a [Dump]);

impl CpuStretch<'_> {
    fn sum(self, figure: impl Fn(&Dump) -> Option<f64>) -> Option<f64> {
        self.0.iter().map(figure).sum::<Option<f64>>().filter(|_| !self.0.is_empty())
    }

    pub fn cycles(self) -> Option<f64> {
        self.sum(|dump| Some(dump.cycles()? as f64))
    }

    pub fn instructions(self) -> Option<f64> {
        self.sum(|dump| Some(dump.instructions? as f64))
    }

    pub fn seconds(self) -> Option<f64> {
        self.sum(|dump| dump.seconds)
    }

    fn of_caches(self, level: Level, count: fn(&SimulatedCache) -> u64) -> Option<f64> {
        let caches =
            self.0.iter().flat_map(|dump| &dump.caches).filter(|cache| Level::of(cache) == Some(level));
        caches.map(|cache| count(cache) as f64).reduce(|sum, more| sum + more)
    }

    pub fn hit_rate(self, level: Level) -> Option<f64> {
        hit_rate(self.of_caches(level, |cache| cache.misses), self.of_caches(level, |cache| cache.accesses))
    }

    pub fn mpki(self, level: Level) -> Option<f64> {
        per_thousand(self.of_caches(level, |cache| cache.misses), self.instructions())
    }

    pub fn branch_mpki(self) -> Option<f64> {
        let cpus = self.0.iter().flat_map(|dump| &dump.cpus);
        let weighted = cpus.filter_map(|cpu| Some((cpu.branch_mpki?, cpu.instructions? as f64)));
        let (missed, instructions) =
            weighted.fold((0.0, 0.0), |(missed, all), (mpki, count)| (missed + mpki * count, all + count));
        ratio(Some(missed), Some(instructions))
    }
}

fn per_thousand(events: Option<f64>, instructions: Option<f64>) -> Option<f64> {
    ratio(Some(1000.0 * events?), instructions)
}

/// The tables `cpus` and `caches`.
pub(super) struct CpuTables {
    pub cpus: Table,
    pub caches: Table,
}

impl CpuTables {
    pub fn new(runs: usize) -> Self {
        let cpus = ["dump", "cycles", "instructions", "ipc", "branch_mpki", "cpu"];
        let caches = ["dump", "accesses", "misses", "miss_rate", "mpki", "load_mpki", "cpu", "cache"];
        Self {
            cpus: table_of_runs("cpus", runs, &cpus).titled("CPUs"),
            caches: table_of_runs("caches", runs, &caches)
                .titled("Caches, with misses per thousand instructions"),
        }
    }

    /// Adds at most `top` rows to each table, of the CPUs and caches whose names it `keeps`.
    pub fn add(&mut self, run: &Cell, dumps: &[Dump], top: usize, keeps: impl Fn(&str) -> bool) {
        let (mut cpus, mut caches) = (Vec::new(), Vec::new());
        let amount = |count: Option<u64>| count.map(|count| count as f64);
        for (number, dump) in (1..).zip(dumps) {
            for cpu in dump.cpus.iter().filter(|cpu| keeps(&cpu.name)) {
                let (cycles, instructions) = (cpu.cycles as f64, amount(cpu.instructions));
                cpus.push([
                    run.clone(),
                    Cell::Integer(number),
                    Cell::amount(cycles, &Unit::Count),
                    instructions.into(),
                    ratio(instructions, Some(cycles)).into(),
                    cpu.branch_mpki.into(),
                    cpu.name.as_str().into(),
                ]);
            }
            for cache in dump.caches.iter().filter(|cache| keeps(&cache.name)) {
                let owner = cache.cpu.map(|cpu| &dump.cpus[cpu]);
                let instructions = amount(owner.map_or(dump.instructions, |cpu| cpu.instructions));
                let (accesses, misses) = (cache.accesses as f64, cache.misses as f64);
                caches.push([
                    run.clone(),
                    Cell::Integer(number),
                    accesses.into(),
                    misses.into(),
                    Cell::share(misses, accesses),
                    per_thousand(Some(misses), instructions).into(),
                    per_thousand(amount(cache.load_misses), instructions).into(),
                    owner.map(|cpu| cpu.name.as_str()).into(),
                    cache.name.as_str().into(),
                ]);
            }
        }
        self.cpus.push_top(cpus.into_iter(), top);
        self.caches.push_top(caches.into_iter(), top);
    }
}
