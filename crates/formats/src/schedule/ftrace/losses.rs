//! The stretches of a capture in which a CPU's events are missing.

use std::collections::BTreeMap;

use whyslow_model::{Interval, Map, OrderBy};

#[derive(Default)]
pub(super) struct Losses {
    /// The time of each CPU's latest event.
    latest: Map<u32, i64>,
    /// The CPUs that have lost events since their latest.
    interrupted: Vec<u32>,
    /// Whether the ring buffers were full, so that each CPU has lost what came before its first event.
    pub is_overwritten: bool,
    /// Whether the next event is the first that is left of its CPU.
    pub starts_buffer: bool,
    /// The time before which only some of the CPUs have events.
    pub complete_from: Option<i64>,
    gaps: BTreeMap<u32, Vec<Interval>>,
}

impl Losses {
    pub fn interrupt(&mut self, cpu: u32) {
        if !self.interrupted.contains(&cpu) {
            self.interrupted.push(cpu);
        }
    }

    pub fn note_event(&mut self, cpu: u32, time: i64) {
        let before = self.latest.insert(cpu, time);
        if std::mem::take(&mut self.starts_buffer) {
            self.complete_from = self.complete_from.max(Some(time));
        }
        let was_interrupted = self.interrupted.extract_if(.., |each| *each == cpu).count() > 0;
        if was_interrupted || self.is_overwritten && before.is_none() {
            let start = before.unwrap_or(Interval::ALL.start);
            self.gaps.entry(cpu).or_default().push(Interval { start, end: time });
        }
    }

    pub fn finish(self) -> Gaps {
        let all = self.gaps.values().flatten().copied().collect();
        Gaps {
            on_any: disjoint(all),
            by_cpu: self.gaps.into_iter().map(|(cpu, gaps)| (cpu, disjoint(gaps))).collect(),
        }
    }
}

/// Each list is in order of time.
pub(super) struct Gaps {
    by_cpu: Map<u32, Vec<Interval>>,
    on_any: Vec<Interval>,
}

impl Gaps {
    pub fn is_empty(&self) -> bool {
        self.on_any.is_empty()
    }

    /// Whether `cpu`, or without one any CPU, lost events inside `time`.
    pub fn touch(&self, cpu: Option<u32>, time: Interval) -> bool {
        let Some(gaps) = cpu.map_or(Some(&self.on_any), |cpu| self.by_cpu.get(&cpu)) else { return false };
        gaps.get(gaps.partition_point(|gap| gap.end <= time.start)).is_some_and(|gap| gap.start < time.end)
    }
}

fn disjoint(mut gaps: Vec<Interval>) -> Vec<Interval> {
    gaps.order_by_key(|gap| gap.start);
    gaps.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    gaps
}
