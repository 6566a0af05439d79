//! Runs of pointwise operators, each of which reads and writes whole tensors.

use whyslow_facts::engine::Facts;
use whyslow_facts::kernels::Class;
use whyslow_facts::names::short_name;
use whyslow_facts::torch::{Operation, Pass, Process, Slice};
use whyslow_model::{OrderEntries, OrderedMap, View, a_few};

use crate::rule::{Check, Found, Rule};
use crate::rules::gpu::fix::{Fix, NEEDS, SUBSTANTIAL, Who};

/// A run has at least this many operations, of which at least two compute something.
const SHORTEST_RUN: usize = 3;
/// One fused kernel stands for at most this many.
const LONGEST_FUSION: f64 = 16.0;
/// A fused kernel takes as long as the longest that it replaces. In the backward pass it reads more tensors, and
/// on a CPU it is also held back by arithmetic.
const BACKWARD_FACTOR: f64 = 1.4;
const CPU_FACTOR: f64 = 1.5;
/// On a CPU, a shorter operator costs its call and not its data.
const SHORTEST_ON_CPU_NS: f64 = 30_000.0;
/// Launching a compiled kernel costs as much as this many operators, none of which takes the host longer than this.
const FUSED_LAUNCH: f64 = 2.0;
const LONGEST_LAUNCH_NS: f64 = 200_000.0;

pub(super) const RULES: &[Rule] = &[Rule {
    kind: "unfused_pointwise",
    help: "Pointwise operators and reductions follow each other as separate kernels, and each passes its \
           tensors through memory.",
    views: &[View::Timeline, View::Table("classes")],
    needs: NEEDS,
    check: Check::Run(check),
    #[cfg(test)]
    trial: tests::TRIAL,
}];

fn is_fusable(process: &Process, operation: &Operation) -> bool {
    let call = process.call(operation.call);
    process.signature(operation).class.is_fusable()
        && matches!(operation.pass, Pass::Forward | Pass::Backward | Pass::Recompute)
        && !(operation.handles_scores || call.is_compiled || call.accumulates)
        && !process.kernels_of(operation).iter().any(|kernel| kernel.traits.is_transfer)
}

/// The share of its time that is left of a run after fusing it, if it is long enough for that.
fn keep(process: &Process, run: &[Operation]) -> Option<f64> {
    let shortest = if process.on_device { 0.0 } else { SHORTEST_ON_CPU_NS };
    let working = || run.iter().filter(|operation| operation.time > shortest);
    let computing = working().filter(|operation| process.signature(operation).class != Class::Copy).count();
    if working().count() < SHORTEST_RUN || computing < 2 {
        return None;
    }
    let kernels = (working().count() as f64 / LONGEST_FUSION).ceil();
    let mut fused = kernels * working().map(|operation| operation.time).fold(0.0, f64::max);
    if run[0].pass == Pass::Backward {
        fused *= BACKWARD_FACTOR;
    }
    if !process.on_device {
        fused *= CPU_FACTOR;
    }
    Some(fused / run.iter().map(|operation| operation.time).sum::<f64>()).filter(|&keep| keep < 1.0)
}

/// The host's time for a run, unless it does something else in between.
fn launching(run: &[Operation]) -> Option<Slice> {
    let (first, last) = (run.first()?.host, run.last()?.host);
    let slice = Slice { time: first.time.hull(last.time), ..first };
    (slice.duration() <= LONGEST_LAUNCH_NS * run.len() as f64).then_some(slice)
}

fn check(facts: &Facts, found: &mut Found) {
    let Some(mut fix) = Fix::new(facts) else { return };
    let (mut names, mut count) = (OrderedMap::<&str, f64>::default(), 0.0);
    let mut launches = Vec::new();
    for who @ Who(_, process) in fix.processes().filter(|who| who.1.has_operators) {
        let belong_together = |left: &Operation, right: &Operation| {
            (left.pass, left.host.track) == (right.pass, right.host.track)
                && is_fusable(process, left)
                && is_fusable(process, right)
        };
        for run in process.operations.chunk_by(belong_together) {
            let Some(keep) = keep(process, run) else { continue };
            launches.extend(launching(run).map(|slice| (who, slice, run.len())));
            for operation in run.iter().filter(|operation| operation.time > 0.0) {
                fix.speed_up(who, operation, keep);
                *names.entry(&process.names[process.signature(operation).name]).or_default() +=
                    operation.time;
                count += 1.0;
            }
        }
    }
    // What the host saves counts only beside a real saving on the device. Otherwise the launches are the fault.
    if fix.operations.on_device() && fix.removed() >= SUBSTANTIAL * fix.operations.step_length() {
        for (who, launching, count) in launches {
            fix.also(who, launching, FUSED_LAUNCH / count as f64);
        }
    }
    let Some(saved) = fix.saves(SUBSTANTIAL) else { return };
    names.order_by(|_, left, _, right| right.total_cmp(left));
    let message = format!(
        "{:.0} unfused pointwise operators take {}, since each reads and writes whole tensors in memory. They are {}.",
        fix.each(count),
        fix.takes(),
        a_few(names.keys().map(|name| short_name(name)))
    );
    found.claim(fix.claim(saved, message).remedy(
        "Compile the module with torch.compile, which fuses them, or use built-in operators such as F.gelu and F.rms_norm.",
    ));
}

#[cfg(test)]
mod tests {
    use crate::rules::gpu::scenes::{Job, on_gpu};
    use crate::trial::Trial;

    fn step(job: &mut Job, operators: &[&str]) {
        job.product(2000.0);
        operators.iter().for_each(|name| _ = job.operator(name, "elementwise_kernel", 500.0));
        job.product(2000.0);
    }

    pub const TRIAL: Trial = Trial {
        planted: || {
            on_gpu(|job| step(job, &["aten::pow", "aten::mul", "aten::add", "aten::tanh", "aten::mul"]))
        },
        near_miss: || on_gpu(|job| step(job, &["aten::copy_", "aten::copy_", "aten::copy_", "aten::gelu"])),
        fixed: Some(|| on_gpu(|job| step(job, &["triton_poi_fused_0"]))),
    };
}
