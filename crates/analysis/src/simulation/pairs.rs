//! One benchmark under two configurations, and whether the two runs can be compared.

use whyslow_model::{GpuCount, Simulated, Status};

use super::catalogue::Entry;
use super::gpu::ratio;

/// How far the instructions of two runs may differ before they did different work.
pub(super) const SAME_WORK: f64 = 0.01;

#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub benchmark: &'a str,
    pub base: Option<&'a Entry>,
    pub new: Option<&'a Entry>,
}

impl<'a> Pair<'a> {
    /// Both runs, if both completed or, with `admit_limited`, stopped at the same instruction limit.
    pub fn comparable(&self, admit_limited: bool) -> Option<[&'a Entry; 2]> {
        let runs = [self.base?, self.new?];
        let is_complete = runs.iter().all(|run| run.status() == Status::Complete);
        (is_complete || (admit_limited && self.shares_limit())).then_some(runs)
    }

    /// Whether one limit of instructions stopped both runs, so that they did the same work.
    pub fn shares_limit(&self) -> bool {
        let limit = |run: Option<&Entry>| {
            let Simulated::Gpu(log) =
                &run.filter(|run| run.status() == Status::LimitReached)?.simulation.machine
            else {
                return None;
            };
            // A run that fell short of it was stopped by a limit of cycles or blocks.
            log.instruction_limit.filter(|&limit| log.totals.get(GpuCount::Instructions) >= Some(limit))
        };
        limit(self.base).is_some() && limit(self.base) == limit(self.new)
    }

    /// Why the runs are not compared.
    pub fn reason(&self) -> String {
        if self.shares_limit() {
            return "both runs stopped at the same instruction limit; --admit-limited compares what they did"
                .to_owned();
        }
        let trouble = |(side, run): (&str, Option<&Entry>)| match run {
            Some(run) => Some(format!("{side} is {}: {}", run.status().name(), run.trouble()?)),
            None => Some(format!("{side} has no log")),
        };
        let troubles: Vec<_> = [("the baseline", self.base), ("the new side", self.new)]
            .into_iter()
            .filter_map(trouble)
            .collect();
        troubles.join("; ")
    }
}

/// The baseline's cycles over the other's. IPC would mislead wherever the instructions differ.
pub(super) fn speedup(runs: [&Entry; 2]) -> Option<f64> {
    let [base, new] = runs.map(|run| run.simulation.cycles().map(|cycles| cycles as f64));
    ratio(base, new).filter(|&speedup| speedup > 0.0)
}

/// The geometric mean, if there are values and all are positive.
pub(super) fn geomean(values: &[f64]) -> Option<f64> {
    let logarithms: f64 = values.iter().map(|value| value.ln()).sum();
    ratio(Some(logarithms), Some(values.len() as f64)).map(f64::exp)
}
