//! Operators that run on the CPU while a GPU waits for their results.

use whyslow_facts::engine::Facts;
use whyslow_facts::names::short_name;
use whyslow_facts::torch::{Pass, Process};
use whyslow_model::{OrderEntries, OrderedMap, View, a_few};

use crate::rule::{Check, Found, Rule};
use crate::rules::gpu::fix::{Fix, NEEDS, WORTHWHILE, Who};

/// A shorter operator that launches nothing only makes a view.
const WORKING_NS: f64 = 150_000.0;
/// So does one that takes less than this for each operator that it calls, or on a slow host less than so many
/// times what is usual there.
const VIEW_NS: f64 = 20_000.0;
const VIEW_FACTOR: f64 = 5.0;
/// What is left for the host when the GPU does the work.
const LAUNCH_KEEP: f64 = 0.03;

pub(super) const RULES: &[Rule] = &[Rule {
    kind: "tensors_on_cpu",
    help: "In a job with a GPU, tensors are built or computed on the CPU while the GPU waits.",
    views: &[View::Timeline, View::Flame],
    needs: NEEDS,
    check: Check::Run(check),
    #[cfg(test)]
    trial: tests::TRIAL,
}];

/// The host's mean time for an operator, in the calls that use the device and are too short to have waited for it.
fn usual_operator_time(process: &Process) -> f64 {
    let (mut time, mut operators) = (0.0, 0.0);
    for call in process.calls.iter().filter(|call| call.uses_device) {
        if call.host.duration() < WORKING_NS * f64::from(call.operators) {
            time += call.host.duration();
            operators += f64::from(call.operators);
        }
    }
    time / f64::max(operators, 1.0)
}

fn check(facts: &Facts, found: &mut Found) {
    let Some(mut fix) = Fix::only(facts, true) else { return };
    let mut names: OrderedMap<&str, f64> = OrderedMap::default();
    for who @ Who(_, process) in fix.processes() {
        // Where launches are not tied to operators, every operator would seem to run on the CPU.
        if !process.calls[..process.host_calls].iter().any(|call| call.uses_device) {
            continue;
        }
        let view = VIEW_NS.max(VIEW_FACTOR * usual_operator_time(process));
        let own = process.calls.iter().filter(|call| matches!(call.pass, Pass::Forward | Pass::Optimizer));
        for call in own.filter(|call| !call.uses_device && call.host.duration() >= WORKING_NS) {
            let name = &process.names[call.name];
            if name.starts_with("aten::") && call.host.duration() >= view * f64::from(call.operators) {
                fix.shorten(who, call.host, LAUNCH_KEEP, call.site);
                *names.entry(name).or_default() += call.host.duration();
            }
        }
    }
    let Some(saved) = fix.saves(WORTHWHILE) else { return };
    names.order_by(|_, left, _, right| right.total_cmp(left));
    let names = a_few(names.keys().map(|name| short_name(name)));
    let message =
        format!("Tensors are built on the CPU while the GPU waits, by {names}, for {}.", fix.takes());
    let remedy = "Create them on the GPU, with device=\"cuda\", or build them once outside the loop.";
    found.claim(fix.claim(saved, message).remedy(remedy));
}

#[cfg(test)]
mod tests {
    use crate::rules::gpu::scenes::{Job, on_gpu};
    use crate::trial::Trial;

    fn step(job: &mut Job, time: f64) {
        job.within("cpu_op", "aten::randn", |job| _ = job.python(time)).product(3000.0).sync();
    }

    pub const TRIAL: Trial = Trial {
        planted: || on_gpu(|job| step(job, 9000.0)),
        near_miss: || on_gpu(|job| step(job, 100.0)),
        fixed: Some(|| {
            on_gpu(|job| _ = job.operator("aten::randn", "normal_kernel", 50.0).product(3000.0).sync())
        }),
    };
}
