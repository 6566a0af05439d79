//! Figures by name: whyslow's own, the simulator's counters, and what the user derives from both.

use whyslow_model::GpuCount::*;
use whyslow_model::{Better, Cell, Error, Metric, Result, Simulated, Simulation, Unit, Wants};

use super::cpu::{CpuStretch, Level};
use super::expression::Expression;
use super::gpu::{GpuStretch, ratio};

/// A figure that whyslow defines, for GPUs and for CPUs.
pub(super) struct Figure {
    name: &'static str,
    is_share: bool,
    better: Better,
    gpu: fn(&GpuStretch) -> Option<f64>,
    cpus: fn(CpuStretch) -> Option<f64>,
}

const fn both(
    name: &'static str,
    better: Better,
    gpu: fn(&GpuStretch) -> Option<f64>,
    cpus: fn(CpuStretch) -> Option<f64>,
) -> Figure {
    Figure { name, is_share: false, better, gpu, cpus }
}

const fn gpu(name: &'static str, better: Better, value: fn(&GpuStretch) -> Option<f64>) -> Figure {
    both(name, better, value, |_| None)
}

const fn cpus(name: &'static str, better: Better, value: fn(CpuStretch) -> Option<f64>) -> Figure {
    both(name, better, |_| None, value)
}

const fn share(figure: Figure) -> Figure {
    Figure { is_share: true, ..figure }
}

use Better::{Higher, Lower, Neither};

static FIGURES: &[Figure] = &[
    both("cycles", Lower, |gpu| gpu.count(Cycles), |cpus| cpus.cycles()),
    both("instructions", Neither, |gpu| gpu.count(Instructions), |cpus| cpus.instructions()),
    both(
        "ipc",
        Higher,
        |gpu| gpu.per(Instructions, Cycles),
        |cpus| ratio(cpus.instructions(), cpus.cycles()),
    ),
    share(both("l1d_hit_rate", Higher, |gpu| gpu.l1_hit_rate(), |cpus| cpus.hit_rate(Level::L1Data))),
    share(both("l2_hit_rate", Higher, |gpu| gpu.l2_hit_rate(), |cpus| cpus.hit_rate(Level::L2))),
    gpu("kernel_executions", Neither, |gpu| Some(gpu.launches as f64)),
    gpu("warp_instructions", Neither, |gpu| gpu.count(WarpInstructions)),
    gpu("l1d_accesses", Neither, |gpu| gpu.count(L1Accesses)),
    gpu("l1d_misses", Lower, |gpu| gpu.count(L1Misses)),
    gpu("l1d_pending_hits", Neither, |gpu| gpu.count(L1PendingHits)),
    gpu("l1d_reservation_fails", Lower, |gpu| gpu.count(L1ReservationFails)),
    gpu("l2_accesses", Neither, |gpu| gpu.count(L2Accesses)),
    gpu("l2_misses", Lower, |gpu| gpu.count(L2Misses)),
    gpu("l2_pending_hits", Neither, |gpu| gpu.count(L2PendingHits)),
    gpu("l2_reservation_fails", Lower, |gpu| gpu.count(L2ReservationFails)),
    gpu("l2_bw_gb_per_s", Neither, |gpu| gpu.l2_bandwidth),
    gpu("ldst_stall_cycles", Lower, |gpu| gpu.count(LoadStoreStalls)),
    gpu("mean_active_lanes", Higher, |gpu| gpu.per(ActiveLanes, IssuedSlots)),
    share(gpu("occupancy", Higher, |gpu| gpu.occupancy)),
    share(gpu("core_coverage", Higher, |gpu| gpu.coverage())),
    share(gpu("dram_utilisation", Neither, |gpu| gpu.per(DramBusyCycles, DramCycles))),
    share(gpu("slots_issued", Higher, |gpu| Some(gpu.slots()?.issued))),
    share(gpu("slots_scoreboard", Lower, |gpu| Some(gpu.slots()?.scoreboard))),
    share(gpu("slots_stall", Lower, |gpu| Some(gpu.slots()?.stall))),
    share(gpu("slots_idle", Lower, |gpu| Some(gpu.slots()?.idle))),
    cpus("seconds", Lower, |cpus| cpus.seconds()),
    share(cpus("llc_hit_rate", Higher, |cpus| cpus.hit_rate(Level::Last))),
    cpus("l1d_mpki", Lower, |cpus| cpus.mpki(Level::L1Data)),
    cpus("l1i_mpki", Lower, |cpus| cpus.mpki(Level::L1Instruction)),
    cpus("l2_mpki", Lower, |cpus| cpus.mpki(Level::L2)),
    cpus("llc_mpki", Lower, |cpus| cpus.mpki(Level::Last)),
    cpus("branch_mpki", Lower, |cpus| cpus.branch_mpki()),
];

impl Figure {
    /// The table `summary` puts `total_` before some names, and those are understood too.
    fn named(name: &str) -> Option<&'static Self> {
        let bare =
            name.strip_prefix("total_").filter(|bare| ["cycles", "instructions", "ipc"].contains(bare));
        FIGURES.iter().find(|figure| figure.name == bare.unwrap_or(name))
    }

    fn unit(&self) -> Unit {
        if self.is_share { Unit::Ratio } else { Unit::Count }
    }
}

/// A stretch of a simulation of either kind.
#[derive(Clone, Copy)]
#[expect(clippy::large_enum_variant, reason = "it lives on the stack for one row")]
pub(super) enum Stretch<'a> {
    Gpu(GpuStretch<'a>),
    Cpus(CpuStretch<'a>),
}

impl<'a> Stretch<'a> {
    /// A statistics block or dump by its position, or else the whole run.
    pub fn new(simulation: &'a Simulation, part: Option<usize>) -> Self {
        match (&simulation.machine, part) {
            (Simulated::Gpu(log), None) => Self::Gpu(GpuStretch::whole(log)),
            (Simulated::Gpu(log), Some(part)) => Self::Gpu(GpuStretch::of(log, &log.blocks[part])),
            (Simulated::Cpus(log), None) => Self::Cpus(CpuStretch(&log.dumps)),
            (Simulated::Cpus(log), Some(part)) => Self::Cpus(CpuStretch(&log.dumps[part..=part])),
        }
    }

    fn of_figure(&self, figure: &Figure) -> Option<f64> {
        match self {
            Self::Gpu(gpu) => (figure.gpu)(gpu),
            Self::Cpus(cpus) => (figure.cpus)(*cpus),
        }
    }

    /// The value of one of whyslow's own figures.
    pub fn value(&self, name: &str) -> Option<f64> {
        self.of_figure(Figure::named(name)?)
    }

    /// The same as a cell.
    pub fn cell(&self, name: &str) -> Cell {
        Figure::named(name)
            .and_then(|figure| Some(Cell::amount(self.of_figure(figure)?, &figure.unit())))
            .into()
    }
}

/// The figures that `--metric` and `--derive` ask for, in that order.
#[derive(Clone, Debug, Default)]
pub(super) struct Asked {
    figures: Vec<(Metric, Expression)>,
    /// The positions of the derived ones. Each may use those before it.
    derived: Vec<usize>,
}

impl Asked {
    pub fn new(metric: Option<&str>, derive: &[String]) -> Result<Self> {
        let mut derivations: Vec<(&str, Expression)> = Vec::new();
        for text in derive {
            let wrong = |cause: &str| Error::usage(format!("--derive '{text}': {cause}"));
            let (name, expression) = text
                .split_once('=')
                .filter(|(name, _)| !name.trim().is_empty())
                .ok_or_else(|| wrong("it needs the form NAME=EXPRESSION"))?;
            if derivations.iter().any(|(earlier, _)| *earlier == name.trim()) {
                return Err(wrong("that name is derived twice"));
            }
            derivations.push((name.trim(), Expression::parse(expression).map_err(|cause| wrong(&cause))?));
        }
        let mut asked = Self::default();
        for name in
            metric.iter().flat_map(|names| names.split(',')).map(str::trim).filter(|name| !name.is_empty())
        {
            if asked.metrics().all(|metric| metric.name != name) {
                asked.figures.push((metric_named(name), Expression::of_name(name)));
            }
        }
        for (name, expression) in derivations {
            let figure =
                (Metric { better: Neither, exact: true, ..Metric::new(name, Unit::Count) }, expression);
            let named = asked.metrics().position(|metric| metric.name == name);
            asked.derived.push(named.unwrap_or(asked.figures.len()));
            match named {
                Some(position) => asked.figures[position] = figure,
                None => asked.figures.push(figure),
            }
        }
        Ok(asked)
    }

    pub fn metrics(&self) -> impl Iterator<Item = &Metric> {
        self.figures.iter().map(|(metric, _)| metric)
    }

    /// The figures in the order in which they are worked out.
    fn order(&self) -> impl Iterator<Item = usize> {
        (0..self.figures.len())
            .filter(|position| !self.derived.contains(position))
            .chain(self.derived.iter().copied())
    }

    /// The names that only a log can supply.
    fn counters(&self) -> Vec<&str> {
        let (mut known, mut counters) = (Vec::new(), Vec::new());
        for (metric, expression) in self.order().map(|position| &self.figures[position]) {
            for name in expression.names() {
                if Figure::named(name).is_none() && !known.contains(&name) && !counters.contains(&name) {
                    counters.push(name);
                }
            }
            known.push(metric.name.as_str());
        }
        counters
    }

    pub fn wants(&self) -> Wants {
        Wants { metrics: self.counters().into_iter().map(str::to_owned).collect(), ..Wants::default() }
    }

    /// Refuses a counter that no log prints, which is most likely misspelt.
    pub fn check<'a>(&self, simulations: impl Iterator<Item = &'a Simulation> + Clone) -> Result<()> {
        let with_figures = simulations.filter(|simulation| simulation.instructions().is_some());
        let is_printed = |name: &&str| {
            with_figures.clone().flat_map(|each| &each.counters).any(|counter| counter.name == *name)
        };
        match self.counters().into_iter().find(|name| !is_printed(name)) {
            Some(name) if with_figures.clone().next().is_some() => {
                let own: Vec<_> = FIGURES.iter().map(|figure| figure.name).collect();
                Err(Error::missing_data(format!(
                    "no log prints a counter '{name}'; give its whole name as printed (in --derive, in {{braces}} if it has \
                     spaces or hyphens), or one of {}",
                    own.join(", ")
                )))
            }
            _ => Ok(()),
        }
    }

    /// A value for each of [`Self::metrics`], in one block or dump, or else over the whole run.
    pub fn values(&self, simulation: &Simulation, part: Option<usize>) -> Vec<Option<f64>> {
        let mut values: Vec<Option<Option<f64>>> = vec![None; self.figures.len()];
        for position in self.order() {
            let value_of = |name: &str| {
                let earlier = self
                    .metrics()
                    .zip(&values)
                    .find_map(|(metric, value)| value.filter(|_| metric.name == name));
                earlier.unwrap_or_else(|| match Figure::named(name) {
                    Some(figure) => Stretch::new(simulation, part).of_figure(figure),
                    None => {
                        let counter = simulation.counters.iter().find(|counter| counter.name == name)?;
                        part.map_or(counter.total, |part| *counter.parts.get(part)?)
                    }
                })
            };
            values[position] = Some(self.figures[position].1.evaluate(value_of));
        }
        values.into_iter().map(Option::flatten).collect()
    }
}

/// The metric of one of whyslow's figures, or of a counter, whose name may tell which way is better.
pub(super) fn metric_named(name: &str) -> Metric {
    let lower = name.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let (unit, better) = match Figure::named(name) {
        Some(figure) if figure.name == "cycles" => (Unit::Cycles, Lower),
        Some(figure) => (figure.unit(), figure.better),
        None if has(&["miss", "stall", "fail", "latency", "conflict", "sim_cycle", "numcycles"]) => {
            (Unit::Count, Lower)
        }
        None if has(&["ipc"]) => (Unit::Count, Higher),
        None => (Unit::Count, Neither),
    };
    Metric { better, exact: true, ..Metric::new(name, unit) }
}
