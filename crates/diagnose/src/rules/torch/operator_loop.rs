//! A Python loop that calls small operators, on a CPU.

use whyslow_facts::engine::Facts;
use whyslow_facts::kernels::Class;
use whyslow_facts::names::short_name;
use whyslow_facts::roofline::Cost;
use whyslow_facts::torch::{Call, Pass, Process};
use whyslow_model::{Map, OrderEntries, OrderedMap, StrId, View, a_few};

use crate::rule::{Check, Found, Rule};
use crate::rules::gpu::fix::{Fix, NEEDS, SUBSTANTIAL, Who, show};

/// How often a step must call one operator from one place. A model's layers repeat theirs too, but no more often
/// than it has parameters or, where no backward pass shows those, than a deep model has layers.
const FEWEST_REPEATS: f64 = 16.0;
const MOST_LAYERS: f64 = 64.0;
/// A longer call does real work.
const SMALL_CALL_NS: f64 = 200_000.0;
/// The cost of a call however little it does, and what is left of the rest when one call does it all.
const CALL_NS: f64 = 10_000.0;
const BATCHED_KEEP: f64 = 0.25;
/// Work beyond this is efficient already, unless it is a product of so few rows that it only streams its weights.
const EFFICIENT_NS: f64 = 25_000.0;
const FEW_ROWS: u64 = 4;

pub(super) const RULES: &[Rule] = &[Rule {
    kind: "operator_loop",
    help: "On a CPU, a Python loop calls small operators, such as `.item()` on each element or the model on \
           each sample, and the calls cost more than their work.",
    views: &[View::Timeline, View::Flame],
    needs: NEEDS,
    check: Check::Run(check),
    #[cfg(test)]
    trial: tests::TRIAL,
}];

#[derive(Default)]
struct Repeats {
    count: f64,
    time: f64,
}

/// For each call, whether it is one of a loop.
fn in_loops(process: &Process) -> Vec<bool> {
    let is_own = |call: &Call| call.pass == Pass::Forward && !call.is_compiled;
    let mut groups: Map<(u32, StrId), Repeats> = Map::default();
    for call in process.calls.iter().filter(|call| is_own(call)) {
        let repeats = groups.entry((call.site, call.name)).or_default();
        repeats.count += 1.0;
        repeats.time += call.host.duration();
    }
    let passes = process.backward_passes().len() as f64;
    let parameters = process.calls.iter().filter(|call| call.accumulates).count() as f64 / passes;
    let layers = if parameters > 0.0 { parameters } else { MOST_LAYERS };
    // Without marked steps, each backward pass is taken for one.
    let steps = if process.steps > 0 { process.steps as f64 } else { passes.max(1.0) };
    let fewest = if process.steps > 0 || passes > 0.0 { layers + 1.0 } else { MOST_LAYERS * MOST_LAYERS };
    let is_repeated = |call: &Call| {
        let Repeats { count, time } = groups[&(call.site, call.name)];
        count / steps >= fewest.max(FEWEST_REPEATS) && time / count <= SMALL_CALL_NS
    };
    let mut in_loop: Vec<bool> = process.calls.iter().map(|call| is_own(call) && is_repeated(call)).collect();
    for (position, call) in process.calls.iter().enumerate() {
        in_loop[position] |= call.forward.is_some_and(|forward| in_loop[forward as usize]);
    }
    in_loop
}

/// The share of one call in a call that does the work of the whole loop.
fn batched_time(process: &Process, call: &Call) -> f64 {
    let is_thin = process.operations_in(&call.operations).iter().any(|operation| {
        let signature = process.signature(operation);
        let sizes = Cost::product_sizes(&process.names[signature.name], &signature.inputs);
        signature.class == Class::Product
            && sizes.is_some_and(|sizes| sizes.iter().any(|&size| size <= FEW_ROWS))
    });
    // A call that takes much longer than the others was interrupted.
    let work =
        (call.host.duration().min(SMALL_CALL_NS) - CALL_NS * call.operations.len().max(1) as f64).max(0.0);
    let wasteful = if is_thin { work } else { work.min(EFFICIENT_NS) };
    work - (1.0 - BATCHED_KEEP) * wasteful
}

fn check(facts: &Facts, found: &mut Found) {
    let Some(mut fix) = Fix::only(facts, false) else { return };
    // There an operator only launches its work, so it is short however much it does.
    if fix.operations.each().any(|process| process.lacks_device) {
        found.unchecked("What the GPU does", "a trace recorded with the profiler's CUDA activity on");
        return;
    }
    let mut names: OrderedMap<&str, Repeats> = OrderedMap::default();
    for who @ Who(_, process) in fix.processes() {
        let calls = process.with_leads().zip(in_loops(process));
        for ((call, slice), _) in calls.filter(|(_, in_loop)| *in_loop) {
            fix.shorten(who, slice, batched_time(process, call) / slice.duration().max(1.0), call.site);
            if call.pass == Pass::Forward {
                fix.explain_frame(&process.sites[call.site as usize].frame, slice.duration());
                let repeats = names.entry(&process.names[call.name]).or_default();
                repeats.count += 1.0;
                repeats.time += slice.duration();
            }
        }
    }
    let Some(saved) = fix.saves(SUBSTANTIAL) else { return };
    names.order_by(|_, left, _, right| right.time.total_cmp(&left.time));
    let (count, time) =
        names.values().fold((0.0, 0.0), |(count, time), each| (count + each.count, time + each.time));
    let message = format!(
        "A Python loop calls {:.0} small operators, of {} each, which takes {}. They are {}.{}",
        fix.each(count),
        show(time / count),
        fix.takes(),
        a_few(names.keys().map(|name| short_name(name))),
        fix.inflation()
    );
    let reads_elements = names.keys().any(|name| matches!(*name, "aten::item" | "aten::is_nonzero"));
    found.claim(fix.claim(saved, message).remedy(if reads_elements {
        "Vectorise the loop: compute on the whole tensor, and read the result once, in place of an .item() for each element."
    } else {
        "Vectorise the loop: call each operator once, on the whole tensor or batch."
    }));
}

#[cfg(test)]
mod tests {
    use crate::rules::gpu::scenes::{Job, on_cpu};
    use crate::trial::Trial;

    fn step(job: &mut Job, calls: usize, time: f64) {
        job.product(2000.0);
        (0..calls).for_each(|_| _ = job.python(4.0).operator("aten::add", "", time));
    }

    pub const TRIAL: Trial = Trial {
        planted: || on_cpu(|job| step(job, 500, 6.0)),
        near_miss: || on_cpu(|job| step(job, 100, 500.0)),
        fixed: Some(|| on_cpu(|job| step(job, 1, 100.0))),
    };
}
