//! How fast simulated CPUs ran, and the likely reason.

use whyslow_facts::engine::{Survey, joint};
use whyslow_facts::simulation::{CpuStretch, Entry, Simulations, Stretch, name_filter};
use whyslow_model::{OrderBy, RenameCounts, Unit, View, a_few, percent};

use super::common::described;
use crate::claim::{Claim, Standing};
use crate::rule::{Check, Found, Rule};

pub(super) const RULES: &[Rule] = &[Rule {
    kind: "simulated_cpu",
    help: "The IPC of simulated CPUs, their misses and pipeline stalls, and the likely bottleneck.",
    views: &[View::Table("summary")],
    needs: &[joint::<Simulations>()],
    check: Check::Joint(check),
    #[cfg(test)]
    trial: tests::TRIAL,
}];

/// A figure that names the likely bottleneck once it reaches a threshold.
struct Sign {
    figure: &'static str,
    least: f64,
    bottleneck: &'static str,
    remedy: &'static str,
}

const fn sign(figure: &'static str, least: f64, bottleneck: &'static str, remedy: &'static str) -> Sign {
    Sign { figure, least, bottleneck, remedy }
}

/// The first that is met counts.
const SIGNS: [Sign; 8] = [
    sign("dram_utilisation", 0.6, "DRAM bandwidth is", "Move fewer bytes, or add memory channels."),
    sign("llc_mpki", 5.0, "Misses to memory are", "Improve locality or prefetching."),
    sign("branch_mpki", 10.0, "Mispredicted branches are", "Try a better branch predictor."),
    sign("l2_mpki", 5.0, "L2 misses are", "Improve locality or prefetching."),
    sign("l1i_mpki", 10.0, "Instruction fetch is", "Try a larger instruction cache."),
    sign("rename_blocked", 0.15, "The back end is", "Enlarge the structure that is full most often."),
    sign("rename_serializing", 0.15, "Serializing instructions are", "Make fewer system calls and fences."),
    sign("rename_starved", 0.3, "The front end is", "Try a wider fetch, or a better branch predictor."),
];
const MISSES: [(&str, &str); 5] = [
    ("l1d_mpki", "L1D"),
    ("l1i_mpki", "L1I"),
    ("l2_mpki", "L2"),
    ("llc_mpki", "LLC"),
    ("branch_mpki", "branches"),
];
/// The share of the rename stage's cycles from which a kind of stall is named.
const NOTABLE_STALL: f64 = 0.05;

fn check(survey: &Survey, found: &mut Found) {
    let filter = name_filter(&survey.query);
    let entries = described(survey).into_iter().filter(|entry| entry.matches(&filter));
    entries.filter_map(claim).for_each(|claim| found.claim(claim));
}

fn claim(entry: &Entry) -> Option<Claim> {
    let cpus = CpuStretch(entry.dumps());
    let whole = Stretch::Cpus(cpus);
    let cycles = cpus.cycles()?;
    let mut message = speed(cpus)?;
    let misses: Vec<_> = MISSES
        .iter()
        .filter_map(|(figure, kind)| Some(format!("{kind} {:.2}", whole.value(figure)?)))
        .collect();
    if !misses.is_empty() {
        message += &format!(" Misses per thousand instructions: {}.", misses.join(", "));
    }
    message.extend(cpus.rename().and_then(stalls));
    let sign = SIGNS.iter().find(|sign| whole.value(sign.figure) >= Some(sign.least));
    if let Some(sign) = sign {
        message += &format!(" {} the likely bottleneck.", sign.bottleneck);
    }
    if cpus.0.iter().any(|dump| dump.follows_reset == Some(true)) {
        message += &format!(
            " These figures add up {} dumps. If one is warm-up, choose another with `whyslow stats --dump N`.",
            cpus.0.len()
        );
    }
    let claim = Claim::new(Standing::Hotspot, message)
        .at_stake(cycles, cycles, Unit::Cycles)
        .in_run(entry.label())
        .next(entry.subject.next("stats", &[]));
    Some(match (sign, cpus.rename().and_then(fullest)) {
        (Some(Sign { figure: "rename_blocked", .. }), Some(structure)) => {
            claim.remedy(format!("Try a larger {structure}."))
        }
        (Some(sign), _) => claim.remedy(sign.remedy),
        (None, _) => claim,
    })
}

fn speed(cpus: CpuStretch) -> Option<String> {
    let show = |value| Unit::Count.show(value);
    let (instructions, ipc) = (show(cpus.instructions()?), show(cpus.ipc()?));
    if let [dump] = cpus.0
        && dump.is_mix()
    {
        let mut each: Vec<_> = dump.cpus.iter().filter_map(|cpu| Some((&cpu.name, cpu.ipc()?))).collect();
        each.order_by(|left, right| left.1.total_cmp(&right.1));
        let listed = a_few(each.iter().map(|(name, ipc)| format!("{name} {}", show(*ipc))));
        return Some(format!(
            "{} cores run {instructions} instructions at a summed IPC of {ipc}. The IPCs, from the lowest, are {listed}.",
            dump.cpus.len()
        ));
    }
    let working =
        cpus.0.iter().map(|dump| dump.cpus.iter().filter(|cpu| cpu.instructions > Some(0)).count()).max()?;
    let together = if working > 1 { format!(" for {working} CPUs together") } else { String::new() };
    Some(format!(
        "{instructions} instructions take {}, an IPC of {ipc}{together}.",
        Unit::Cycles.show(cpus.cycles()?)
    ))
}

/// The structure that the rename stage found full most often.
fn fullest(counts: RenameCounts) -> Option<&'static str> {
    let (structure, times) =
        RenameCounts::STRUCTURES.into_iter().zip(counts.full).max_by_key(|&(_, times)| times)?;
    (times > 0).then_some(structure)
}

fn stalls(counts: RenameCounts) -> Option<String> {
    let back_end = fullest(counts)
        .map_or("the back end".to_owned(), |structure| format!("the back end (mostly a full {structure})"));
    let mut kinds = [
        (counts.blocked, back_end.as_str()),
        (counts.starved, "the front end"),
        (counts.squashing, "squashes of wrong paths"),
        (counts.serializing, "serializing instructions"),
    ];
    kinds.order_by_key(|&(cycles, _)| std::cmp::Reverse(cycles));
    let shares = kinds.iter().map(|&(cycles, what)| (cycles as f64 / counts.cycles() as f64, what));
    let named: Vec<_> = shares
        .filter(|&(share, _)| share >= NOTABLE_STALL)
        .map(|(share, what)| format!("{} for {what}", percent(share)))
        .collect();
    (!named.is_empty())
        .then(|| format!(" The rename stage is stalled for part of its cycles: {}.", named.join(", ")))
}

#[cfg(test)]
mod tests {
    use crate::rules::simulators::scenes::dump;
    use crate::scene::Scene;
    use crate::trial::Trial;

    pub const TRIAL: Trial = Trial {
        planted: || Scene::file(dump("system.cpu.numCycles 2000\nsystem.cpu.committedInsts 1000\n")),
        near_miss: || Scene::file(dump("system.dram.busUtil 75.00\n")),
        fixed: None,
    };
}
