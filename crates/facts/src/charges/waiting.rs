//! Which of a run's time off the CPU holds it up.

use whyslow_model::{Measure, OrderBy, Unit};

use super::attribution::Attribution;
use crate::call_tree::CallCosts;
use crate::classify::Purpose;

/// A busy machine also leaves gaps between samples, so only a lower use of the CPU than this shows waiting.
const WAITING_BELOW: f64 = 0.2;
/// A machine can be so busy that even that is too high. Above this use, samples must also show threads blocking.
const SURELY_WAITING_BELOW: f64 = 0.05;
/// A shorter run is mostly the profiler's own start.
const LEAST_DURATION: f64 = 1e8;
/// Turns cycles into time closely enough to tell a busy program from an idle one.
const CYCLES_PER_NANOSECOND: f64 = 3.0;
/// The share of the samples, and their number, from which a blocking call is taken for the place of the waiting.
const BLOCKING_SHARE: f64 = 0.1;
const BLOCKING_SAMPLES: f64 = 2.0;

/// A run that spends much of its time off the CPU.
#[derive(Clone, Copy, Debug)]
pub struct OffCpu {
    /// In nanoseconds.
    pub duration: f64,
    /// The time on the CPU, as a share of `duration`.
    pub cpu_use: f64,
    pub evidence: Evidence,
    /// The time that nothing gives a place for, in the metric's unit.
    pub unplaced: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// The waits themselves are recorded.
    Recorded,
    /// They follow from the lack of samples.
    Inferred,
    /// Samples are lacking, but a busy machine could be the reason. No time is counted as waiting.
    Gaps,
}

/// By node, the time off the CPU that counts, in the unit of the metric.
pub(super) fn waits(costs: &CallCosts, attributions: &[Attribution]) -> (Vec<f64>, Option<OffCpu>) {
    let mut waits = vec![0.0; attributions.len()];
    let per_nanosecond = match costs.tree.metric.unit {
        Unit::Nanoseconds => 1.0,
        Unit::Cycles => CYCLES_PER_NANOSECOND,
        _ => return (waits, None),
    };
    let (Measure::Cpu, Some(duration)) = (costs.tree.metric.measure, costs.duration) else {
        return (waits, None);
    };
    let cpu = costs.whole() / per_nanosecond;
    let mut off_cpu =
        OffCpu { duration, cpu_use: cpu / duration, evidence: Evidence::Inferred, unplaced: 0.0 };
    let idle = (duration - cpu).max(0.0);
    if let Some(blocked) = &costs.blocked {
        off_cpu.evidence = Evidence::Recorded;
        // On a busy machine the gaps are longer than the waits.
        waits = recorded(blocked, attributions, idle.min(costs.busiest_blocked));
        waits.iter_mut().for_each(|wait| *wait *= per_nanosecond);
        off_cpu.unplaced = std::mem::take(&mut waits[0]);
        let is_mostly_waiting = off_cpu.unplaced + waits.iter().sum::<f64>() > costs.whole();
        return (waits, is_mostly_waiting.then_some(off_cpu));
    }
    if off_cpu.cpu_use >= WAITING_BELOW || duration < LEAST_DURATION {
        return (waits, None);
    }
    if off_cpu.cpu_use >= SURELY_WAITING_BELOW && !is_seen_blocking(costs, attributions) {
        return (waits, Some(OffCpu { evidence: Evidence::Gaps, ..off_cpu }));
    }
    match likeliest_block(costs, attributions) {
        Some((purpose, sampled)) => {
            for (node, _) in attributions.iter().enumerate().filter(|(_, each)| each.purpose == Some(purpose))
            {
                waits[node] = idle * per_nanosecond * costs.tree.own()[node] / sampled;
            }
        }
        None => off_cpu.unplaced = idle * per_nanosecond,
    }
    (waits, Some(off_cpu))
}

/// A thread that sleeps while others work holds nothing up. So waits count only for the time that the whole
/// process was `idle`, and a thread that waits for work comes last. A wait for a lock always counts.
fn recorded(blocked: &[f64], attributions: &[Attribution], idle: f64) -> Vec<f64> {
    let tier = |each: &Attribution| match each.purpose {
        Some(Purpose::Lock | Purpose::Contention | Purpose::Gil) => 0,
        Some(
            Purpose::Wait | Purpose::Futex | Purpose::Bookkeeping | Purpose::Collection | Purpose::Harness,
        ) => 2,
        None => 2,
        Some(_) => 1,
    };
    let mut sums = [0.0; 3];
    blocked.iter().zip(attributions).for_each(|(time, each)| sums[tier(each)] += time);
    let scale = |room: f64, sum: f64| if sum > 0.0 { (room / sum).clamp(0.0, 1.0) } else { 0.0 };
    let scales = [1.0, scale(idle, sums[1]), scale(idle - sums[0] - sums[1], sums[2])];
    blocked.iter().zip(attributions).map(|(time, each)| time * scales[tier(each)]).collect()
}

/// Files are mostly cached, so a call on one blocks only where the kernel is seen to wait.
fn blocking_purpose(each: &Attribution) -> Option<Purpose> {
    each.purpose
        .filter(|&purpose| purpose.blocks() && (purpose != Purpose::FileIo || each.passes(Purpose::Wait)))
}

/// Whether the samples show threads leaving the CPU, and more often than being taken off it.
fn is_seen_blocking(costs: &CallCosts, attributions: &[Attribution]) -> bool {
    let (mut all, mut blocking, mut preempted) = (0.0, 0.0, 0.0);
    for (node, each) in attributions.iter().enumerate() {
        let count = costs.tree.node(node).count;
        all += count;
        if blocking_purpose(each).is_some() || each.purpose == Some(Purpose::Bookkeeping) {
            blocking += count;
        } else if each.passes(Purpose::Interrupt) {
            preempted += count;
        }
    }
    blocking >= BLOCKING_SAMPLES.max(0.5 * BLOCKING_SHARE * all) && blocking > preempted
}

/// The kind of blocking call with most samples, and their weight. A call spends a little CPU time each time
/// that it blocks.
fn likeliest_block(costs: &CallCosts, attributions: &[Attribution]) -> Option<(Purpose, f64)> {
    let mut sums: Vec<(Purpose, f64, f64)> = Vec::new();
    for node in costs.tree.nodes() {
        let Some(purpose) = blocking_purpose(&attributions[node]) else { continue };
        let position = sums.iter().position(|sum| sum.0 == purpose).unwrap_or_else(|| {
            sums.push((purpose, 0.0, 0.0));
            sums.len() - 1
        });
        sums[position].1 += costs.tree.node(node).own;
        sums[position].2 += costs.tree.node(node).count;
    }
    sums.retain(|&(_, amount, count)| amount >= BLOCKING_SHARE * costs.whole() && count >= BLOCKING_SAMPLES);
    let is_telling = |purpose| !matches!(purpose, Purpose::FileIo | Purpose::Wait | Purpose::Futex);
    sums.order_by(|left, right| {
        is_telling(left.0).cmp(&is_telling(right.0)).then(left.1.total_cmp(&right.1))
    });
    sums.pop().map(|(purpose, amount, _)| (purpose, amount))
}
