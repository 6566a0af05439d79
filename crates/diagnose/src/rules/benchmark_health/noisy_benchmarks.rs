//! Benchmarks whose runs spread widely.

use whyslow_facts::benchmarks::{BenchmarkLogs, spread};
use whyslow_facts::engine::{Survey, joint};
use whyslow_facts::names::short_name;
use whyslow_model::{OrderBy, View, a_few, counted, percent};

use crate::claim::{Claim, Standing};
use crate::rule::{Check, Found, Rule};

/// A spread above this hides the changes of a few percent that gates look for.
const NOISY: f64 = 0.1;

pub(super) const RULES: &[Rule] = &[Rule {
    kind: "noisy_benchmarks",
    help: "The standard deviation of a benchmark's runs is more than 10% of their mean.",
    views: &[View::Plot("benchmarks"), View::Table("benchmarks")],
    needs: &[joint::<BenchmarkLogs>()],
    check: Check::Joint(check),
    #[cfg(test)]
    trial: tests::TRIAL,
}];

fn check(survey: &Survey, found: &mut Found) {
    let Some(all) = survey.get::<BenchmarkLogs>() else { return };
    for log in all.described() {
        let Some((_, entries)) = log.main() else { continue };
        let spreads =
            entries.iter().filter_map(|entry| Some((spread(&entry.observed)?, entry.name.as_str())));
        let mut noisy: Vec<_> = spreads.filter(|(spread, _)| *spread > NOISY).collect();
        noisy.order_by(|left, right| right.0.total_cmp(&left.0));
        let Some(&(_, noisiest)) = noisy.first() else { continue };
        let message = format!(
            "The runs of {} vary by more than {:.0}%, which hides smaller changes: {}.",
            counted(noisy.len(), "benchmark"),
            100.0 * NOISY,
            a_few(noisy.iter().map(|&(spread, name)| format!("{} ({})", short_name(name), percent(spread))))
        );
        let claim =
            Claim::new(Standing::Context, message).remedy("Use a quieter machine, a warm-up or longer runs.");
        found.claim(claim.in_run(&log.subject.info.label).at_path([noisiest]).next(log.stats_on(noisiest)));
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::changes::scenes::log;
    use crate::scene::Scene;
    use crate::trial::Trial;

    pub const TRIAL: Trial = Trial {
        planted: || Scene::file(log("A", [88.0, 100.0, 112.0], "ns/op")),
        near_miss: || Scene::file(log("A", [91.0, 100.0, 109.0], "ns/op")),
        fixed: None,
    };
}
