//! Simulated benchmarks that got slower or faster, and what else changed with them.

use std::sync::Arc;

use whyslow_facts::comparison::{Change, Verdict};
use whyslow_facts::engine::{Survey, joint};
use whyslow_facts::names::short_name;
use whyslow_facts::simulation::{Measure, Runs, SimulationChanges, Stretch, matched_kernels, unit_of};
use whyslow_model::{OrderBy, OrderedMap, View, a_few, percent};

use crate::claim::{Claim, Standing};
use crate::rule::{Check, Found, Rule};

/// The benchmarks that get a finding: of a single configuration, or else of all, with one for each at most.
const MOST_BENCHMARKS: usize = 3;
/// The figures that are quoted if they moved by more than [`NOTABLE_MOVE`].
const SYMPTOMS: [(&str, &str); 6] = [
    ("l1d_hit_rate", "L1D hits"),
    ("l2_hit_rate", "L2 hits"),
    ("occupancy", "occupancy"),
    ("llc_mpki", "LLC misses per thousand instructions"),
    ("branch_mpki", "mispredictions per thousand instructions"),
    ("instructions", "instructions"),
];
const NOTABLE_MOVE: f64 = 0.05;

pub(super) const RULES: &[Rule] = &[
    Rule {
        kind: "regression",
        help: "A simulated benchmark takes longer than in the baseline.",
        views: &[View::Plot("speedups"), View::Plot("changes"), View::Table("changes")],
        needs: &[joint::<SimulationChanges>()],
        check: Check::Joint(|survey, found| check(survey, found, Verdict::Worse)),
        #[cfg(test)]
        trial: tests::SLOWER,
    },
    Rule {
        kind: "improvement",
        help: "A simulated benchmark takes less time than in the baseline.",
        views: &[View::Plot("speedups"), View::Plot("changes"), View::Table("changes")],
        needs: &[joint::<SimulationChanges>()],
        check: Check::Joint(|survey, found| check(survey, found, Verdict::Better)),
        #[cfg(test)]
        trial: tests::FASTER,
    },
];

fn check(survey: &Survey, found: &mut Found, verdict: Verdict) {
    let Some(changes) = survey.get::<SimulationChanges>() else { return };
    let several = changes.comparisons.len() > 1;
    let mut moved = Vec::new();
    for ((comparison, details), side) in changes.comparisons.iter().zip(&changes.details).zip(changes.sides())
    {
        let rows = comparison.changes.iter().zip(details).filter(|(_, details)| details.decides);
        let mut own: Vec<_> = rows
            .map(|(change, _)| change)
            .filter(|change| matches!(change.verdict, Verdict::Better | Verdict::Worse))
            .collect();
        own.order_by(|left, right| right.size().total_cmp(&left.size()));
        own.truncate(if several { 1 } else { MOST_BENCHMARKS });
        for change in own.into_iter().filter(|change| change.verdict == verdict) {
            let runs = side.compared.iter().find(|(benchmark, _)| *benchmark == change.name);
            moved.extend(runs.map(|&(_, runs)| (&comparison.new, change, runs)));
        }
    }
    moved.order_by(|(_, left, _), (_, right, _)| right.size().total_cmp(&left.size()));
    // The finding on a large sweep says more than its many similar changes do.
    let most =
        if changes.comparisons.len() > MOST_BENCHMARKS && changes.sweep.is_some() { 1 } else { usize::MAX };
    for (config, change, runs) in moved.into_iter().take(most) {
        let prefix = if several { format!("{config}: ") } else { String::new() };
        found.claim(claim(&prefix, change, runs));
    }
}

fn claim(prefix: &str, change: &Change, runs: Runs) -> Claim {
    let (base, new) = (change.base.unwrap_or(0.0), change.new.unwrap_or(0.0));
    let figures = match runs.measure() {
        Measure::WeightedSpeedup => of_mix(runs, new),
        _ => format!("{} ({}).", change.values(), change.amount()),
    };
    let message = format!(
        "{prefix}{} is {}: {figures}{}{}",
        change.name,
        if change.verdict == Verdict::Worse { "slower" } else { "faster" },
        main_kernel(runs).unwrap_or_default(),
        symptoms(runs).unwrap_or_default()
    );
    let claim = Claim::new(Standing::Loss, message)
        .at_stake((new - base).abs(), base, change.metric.unit.clone())
        .at_path([&change.name]);
    let files = runs.0.map(|run| run.subject.info.file.as_str());
    if files.contains(&"-") { claim } else { claim.next(runs.0[0].subject.next_on(&files, "stats", &[])) }
}

fn of_mix(runs: Runs, weighted: f64) -> String {
    let mut cores = runs.cores();
    cores.order_by(|left, right| left.speedup().total_cmp(&right.speedup()));
    format!(
        "the weighted speed-up is {weighted:.3} and the harmonic speed-up {:.3}. The speed-ups of the cores, from the lowest, are {}.",
        runs.harmonic_speedup().unwrap_or(f64::NAN),
        a_few(cores.iter().map(|core| format!("{} {:.3}", core.name, core.speedup())))
    )
}

/// The kernel that moved most in the direction of the whole run, if there are several.
fn main_kernel(runs: Runs) -> Option<String> {
    let mut rises: OrderedMap<Arc<str>, f64> = OrderedMap::default();
    for launch in matched_kernels(runs) {
        *rises.entry(launch.name.clone()).or_default() += launch.rise();
    }
    if rises.len() < 2 || runs.measure() != Measure::Cycles {
        return None;
    }
    let rise = runs.0[1].cycles()? - runs.0[0].cycles()?;
    let (name, share) = rises
        .iter()
        .map(|(name, own)| (name, own / rise))
        .max_by(|left, right| left.1.total_cmp(&right.1))?;
    let amount = if share > 1.0 {
        "more than the whole change".to_owned()
    } else {
        format!("{} of that", percent(share))
    };
    Some(format!(" {} accounts for {amount}.", short_name(name)))
}

fn symptoms(runs: Runs) -> Option<String> {
    let stretches = runs.0.map(|run| Stretch::new(&run.simulation, None));
    let moved = SYMPTOMS.iter().filter_map(|(figure, what)| {
        let show = |value| unit_of(figure).show(value);
        match stretches.each_ref().map(|stretch| stretch.value(figure)) {
            [Some(base), Some(new)] => ((new - base).abs() > NOTABLE_MOVE * base)
                .then(|| format!("{what} from {} to {}", show(base), show(new))),
            [Some(base), None] => Some(format!("{what} in the baseline only ({})", show(base))),
            [None, Some(new)] => Some(format!("{what} on the new side only ({})", show(new))),
            [None, None] => None,
        }
    });
    let moved: Vec<_> = moved.collect();
    (!moved.is_empty()).then(|| format!(" What else moved: {}.", moved.join(", ")))
}

#[cfg(test)]
mod tests {
    use crate::rules::simulators::changes::scenes::taking;
    use crate::trial::Trial;

    pub const SLOWER: Trial =
        Trial { planted: || taking(&[700, 900]), near_miss: || taking(&[700, 700]), fixed: None };
    pub const FASTER: Trial =
        Trial { planted: || taking(&[900, 700]), near_miss: || taking(&[700, 700]), fixed: None };
}
