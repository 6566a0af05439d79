//! The output of ChampSim, of which the region of interest is read.

use std::collections::BTreeMap;
use std::sync::Arc;

use whyslow_model::{
    CpuLog, Diagnostic, Dump, Error, Map, OrderedMap, PrintedCounter, Result, Run, Simulated, SimulatedCache,
    SimulatedCpu, Simulation, SimulatorOptions, Status,
};

use super::reduce::into_run;
use super::scan::{after, count, has_line, leading_count, number};
use crate::input::{CUT_SHORT, Context, Source};
use crate::registry::{Format, Reader};
use crate::text::Lines;

const BANNER: &str = "*** ChampSim";
const REGION: &str = "Region of Interest Statistics";
/// The settings follow the banner within this many lines.
const SETTING_LINES: u64 = 12;

pub(super) static FORMAT: Format = Format {
    name: "champsim",
    description: "The output of ChampSim",
    reader: Reader::Stream { recognises, read },
};

fn recognises(head: &[u8]) -> bool {
    has_line(head, BANNER, is_banner)
        || (has_line(head, REGION, |line| line == REGION)
            && has_line(head, "cumulative IPC:", |line| line.starts_with("CPU")))
}

/// Forks put their own name in it.
fn is_banner(line: &str) -> bool {
    line.contains(BANNER) && line.contains("Simulator") && line.trim_end().ends_with("***")
}

fn read(source: &mut Source, context: &mut Context) -> Result<Vec<Run>> {
    let (mut lines, mut runs, mut log) = (Lines::new(source), Vec::new(), None::<Log>);
    while let Some(line) = lines.next_line()? {
        let text = String::from_utf8_lossy(line.bytes);
        if is_banner(&text) {
            let next = Log { banner_line: line.number, ..Log::default() };
            runs.extend(log.replace(next).map(|log| log.finish(context)));
        } else if text.contains(REGION) {
            log.get_or_insert_default().begin_region();
        } else if let Some(log) = &mut log {
            log.last_line = line.number;
            // A number at the very end of a file may have lost digits.
            if line.is_terminated {
                log.take(text.trim(), &context.wants.metrics);
            } else if log.region.as_ref().is_some_and(|region| !region.has_ended) && !text.trim().is_empty() {
                let message = "the last line has no line ending, so it may be cut, and is left out";
                context.report(Diagnostic::note("ends_within_line", message).at_line(line.number));
            }
        }
    }
    runs.extend(log.map(|log| log.finish(context)));
    if runs.is_empty() {
        Err(Error::malformed("it holds no banner or statistics of ChampSim"))
    } else {
        Ok(runs)
    }
}

#[derive(Default)]
struct Log {
    banner_line: u64,
    last_line: u64,
    options: String,
    has_deadlocked: bool,
    /// The CPUs that have reached the end of the region, by number.
    finished: BTreeMap<u64, SimulatedCpu>,
    region: Option<Region>,
}

#[derive(Default)]
struct Region {
    cpus: Vec<SimulatedCpu>,
    caches: OrderedMap<(String, usize), SimulatedCache>,
    /// How often each cache's name has come. Without `cpu0` in it, the nth time is for the nth CPU.
    seen: Map<String, usize>,
    counters: OrderedMap<String, Vec<f64>>,
    /// Whether what follows the caches has begun.
    has_ended: bool,
}

impl Log {
    fn begin_region(&mut self) {
        self.region = Some(Region { cpus: self.finished.values().cloned().collect(), ..Region::default() });
    }

    fn take(&mut self, line: &str, metrics: &[String]) {
        self.has_deadlocked |= line.contains("DEADLOCK!");
        if let Some(region) = &mut self.region {
            region.has_ended |= line.starts_with("DRAM Statistics");
            region.take_cpu(line).or_else(|| region.take_cache(line));
            region.take_counters(line, metrics);
        } else if let Some((number, rest)) = after(line.as_bytes(), "inished CPU ").and_then(leading_count) {
            self.finished.extend(cpu(number, rest).map(|cpu| (number, cpu)));
        } else if self.last_line <= self.banner_line + SETTING_LINES
            && let Some((name, value)) = line.split_once(": ").filter(|_| !line.contains("CPU "))
        {
            self.options += &format!("{}\t{}\n", name.trim(), value.trim());
        }
    }

    fn finish(self, context: &mut Context) -> Run {
        let Region { cpus, caches, counters, has_ended, .. } = self.region.unwrap_or_default();
        let has_last_level = |cpu| caches.keys().any(|(name, owner)| name.contains("LLC") && *owner == cpu);
        let (status, trouble) = match cpus.len().checked_sub(1) {
            _ if self.has_deadlocked => (Status::Deadlock, Some("it deadlocked")),
            None => {
                (Status::Incomplete, Some("the log ends before the statistics of the region of interest"))
            }
            Some(last) if !has_last_level(last) && !has_ended => {
                (Status::Incomplete, Some("the log ends before the statistics of the last-level cache"))
            }
            Some(_) => (Status::Complete, None),
        };
        if let Some(trouble) = trouble {
            let code = if status == Status::Incomplete { CUT_SHORT } else { status.name() };
            context.report(Diagnostic::warning(code, trouble).at_line(self.last_line));
        }

        let instructions = cpus.iter().filter_map(|cpu| cpu.instructions).reduce(u64::saturating_add);
        let is_used = |cache: &SimulatedCache| cache.accesses > 0 && cache.cpu < Some(cpus.len());
        let caches = caches.into_values().filter(is_used).collect();
        let dump = (!cpus.is_empty()).then(|| Dump { instructions, cpus, caches, ..Dump::default() });
        let counter = |(name, values): (String, Vec<f64>)| {
            // Each CPU prints its own: counts add up, and of ratios the mean is taken.
            let adds_up = values.iter().all(|value| value.fract() == 0.0);
            let total = Some(values.iter().sum::<f64>() / if adds_up { 1.0 } else { values.len() as f64 });
            PrintedCounter { name, total, parts: vec![total], adds_up }
        };
        let simulation = Simulation {
            options: SimulatorOptions::new(&self.options),
            machine: Simulated::Cpus(Arc::new(CpuLog { dumps: dump.into_iter().collect() })),
            counters: counters.into_iter().map(counter).collect(),
            trouble: trouble.map(str::to_owned),
        };
        into_run(simulation, status, None)
    }
}

fn count_after(line: &str, key: &str) -> Option<u64> {
    count(after(line.as_bytes(), key)?)
}

fn cpu(number: u64, line: &[u8]) -> Option<SimulatedCpu> {
    let [cycles, instructions] = ["cycles:", "instructions:"].map(|key| after(line, key).and_then(count));
    Some(SimulatedCpu { name: format!("cpu{number}"), cycles: cycles?, instructions, branch_mpki: None })
}

impl Region {
    /// `CPU 0 cumulative IPC: 0.36 instructions: 100 cycles: 276`, or `CPU 0 Branch Prediction ... MPKI: 52.9`.
    fn take_cpu(&mut self, line: &str) -> Option<()> {
        let (which, rest) = leading_count(line.strip_prefix("CPU ")?.as_bytes())?;
        let known = self.cpus.get_mut(usize::try_from(which).ok()?);
        if rest.starts_with(b" cumulative IPC") {
            match known {
                Some(known) => *known = cpu(which, rest)?,
                None => self.cpus.push(cpu(which, rest)?),
            }
        } else if rest.starts_with(b" Branch Prediction") {
            known?.branch_mpki = number(after(rest, "MPKI:")?);
        }
        Some(())
    }

    /// `L1D TOTAL ACCESS: 9 HIT: 7 MISS: 2`. Newer versions call that cache `cpu0_L1D` or `cpu0->cpu0_L1D`.
    fn take_cache(&mut self, line: &str) -> Option<()> {
        let mut words = line.split_whitespace();
        let (written, kind @ ("TOTAL" | "LOAD")) = (words.next()?, words.next()?) else { return None };
        let (accesses, misses) = (count_after(line, "ACCESS:")?, count_after(line, "MISS:")?);
        let times = self.seen.entry(written.to_owned()).or_default();
        *times += usize::from(kind == "TOTAL");
        let name = bare_name(written);
        let named_cpu = written.rsplit_once("cpu").and_then(|(_, rest)| count(rest.as_bytes()));
        let cpu = named_cpu.map_or(times.checked_sub(1), |cpu| cpu.try_into().ok())?;
        let new = || SimulatedCache { name: name.to_owned(), cpu: Some(cpu), ..SimulatedCache::default() };
        let cache = self.caches.entry((name.to_owned(), cpu)).or_insert_with(new);
        if kind == "TOTAL" {
            cache.accesses = cache.accesses.saturating_add(accesses);
            cache.misses = cache.misses.saturating_add(misses);
        } else {
            cache.load_misses = Some(cache.load_misses.unwrap_or(0).saturating_add(misses));
        }
        Some(())
    }

    /// A figure's name is the words that start its line and its own key: `LLC_LOAD_MISS`.
    fn take_counters(&mut self, line: &str, metrics: &[String]) {
        let Some((first, _)) = line.split_once(':').filter(|_| !metrics.is_empty()) else { return };
        let first: Vec<_> = bare_name(first).split_whitespace().collect();
        let mut key = first.clone();
        for field in line.split(':').skip(1) {
            let mut words = field.split_whitespace();
            let value = words.next().and_then(|value| number(value.as_bytes()));
            for metric in metrics
                .iter()
                .filter(|metric| metric.replace([' ', '.'], "_").eq_ignore_ascii_case(&key.join("_")))
            {
                self.counters.entry(metric.clone()).or_default().extend(value);
            }
            // In the lines of CPUs and caches, the first two words say whose figures they are.
            key = first.iter().copied().take(2.min(first.len().saturating_sub(1))).chain(words).collect();
        }
        self.counters.retain(|_, values| !values.is_empty());
    }
}

/// `text` without the `cpu0->` and `cpu0_` that newer versions put before a cache's name.
fn bare_name(text: &str) -> &str {
    let text = text.split_once("->").map_or(text, |(_, rest)| rest);
    text.split_once('_').filter(|(cpu, _)| cpu.starts_with("cpu")).map_or(text, |(_, rest)| rest)
}
