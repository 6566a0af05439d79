//! Device memory that is given back to the driver and taken again in every step.

use whyslow_facts::engine::Facts;
use whyslow_facts::names::short_name;
use whyslow_facts::torch::EventKind;
use whyslow_model::{OrderEntries, OrderedMap, View, a_few};

use crate::rule::{Check, Found, Rule};
use crate::rules::gpu::fix::{Fix, NEEDS, WORTHWHILE, Who};

/// Parts of the names of the calls that give memory back.
const FREEING: [&str; 4] = ["Free", "Release", "Unmap", "Unregister"];
/// In a trace without steps, a call with this share of their time is the start of the driver.
const ONE_OFF_SHARE: f64 = 0.25;

pub(super) const RULES: &[Rule] = &[Rule {
    kind: "allocator_churn",
    help: "Each step frees device memory and allocates it again, so the caching allocator does not cache.",
    views: &[View::Timeline, View::Flame],
    needs: NEEDS,
    check: Check::Run(check),
    #[cfg(test)]
    trial: tests::TRIAL,
}];

fn check(facts: &Facts, found: &mut Found) {
    let Some(mut fix) = Fix::only(facts, true) else { return };
    let (mut names, mut count, mut frees) = (OrderedMap::<&str, f64>::default(), 0.0, 0.0);
    let mut longest: f64 = 0.0;
    for who @ Who(_, process) in fix.processes() {
        // Memory is allocated wherever it is next needed, so the line to change is the one that frees it.
        let frees_memory = |name| FREEING.iter().any(|word| process.names[name].contains(word));
        let events = || process.events_of(EventKind::Allocation);
        let Some(site) = events().find(|event| frees_memory(event.name)).map(|event| event.site) else {
            continue;
        };
        for event in events() {
            fix.shorten(who, event.host, 0.0, site);
            *names.entry(&process.names[event.name]).or_default() += event.host.duration();
            count += 1.0;
            longest = longest.max(event.host.duration());
            frees += f64::from(frees_memory(event.name));
        }
    }
    // A program that is starting allocates what it needs once.
    if fix.each(frees) < 1.0
        || !fix.operations.has_steps() && (frees < count / 3.0 || longest > ONE_OFF_SHARE * fix.time())
    {
        return;
    }
    let Some(saved) = fix.saves(WORTHWHILE) else { return };
    names.order_by(|_, left, _, right| right.total_cmp(left));
    let message = format!(
        "Device memory is freed and allocated again and again: {:.0} calls of {} take {}.",
        fix.each(count),
        a_few(names.keys().map(|name| short_name(name))),
        fix.takes()
    );
    found.claim(fix.claim(saved, message).remedy(if fix.operations.each().any(|process| process.has_operators) {
        "Remove torch.cuda.empty_cache() from the loop. If there is none, memory is nearly full: use less, or set \
         PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True."
    } else {
        "Allocate the buffers once and reuse them, or take them from a pool with cudaMallocAsync."
    }));
}

#[cfg(test)]
mod tests {
    use crate::rules::gpu::scenes::{Job, on_gpu};
    use crate::trial::Trial;

    fn step(job: &mut Job, calls: &[&str]) {
        calls.iter().for_each(|name| _ = job.within("cuda_runtime", name, |job| _ = job.python(2000.0)));
        job.product(3000.0).sync();
    }

    pub const TRIAL: Trial = Trial {
        planted: || on_gpu(|job| step(job, &["cudaFree", "cudaMalloc"])),
        near_miss: || on_gpu(|job| step(job, &["cudaMalloc"])),
        fixed: Some(|| on_gpu(|job| step(job, &[]))),
    };
}
