//! The evidence could not have shown a regression.

use whyslow_facts::engine::{Survey, joint};
use whyslow_facts::gate::Gate;
use whyslow_model::{OrderBy, counted};

use super::wording::{VIEWS, fails, fails_for, for_each_side};
use crate::rule::{Check, Found, Rule};

pub(super) const RULES: &[Rule] = &[Rule {
    kind: "gate_too_few_runs",
    help: "A benchmark has too few runs to show any change, or nothing was compared, so a pass would mean nothing.",
    views: VIEWS,
    needs: &[joint::<Gate>()],
    check: Check::Joint(check),
    #[cfg(test)]
    trial: tests::TRIAL,
}];

fn check(survey: &Survey, found: &mut Found) {
    for_each_side(survey, found, |reasons| {
        let mut large: Vec<_> = reasons.blind.iter().filter(|change| change.is_large()).cloned().collect();
        large.order_by_key(|change| !change.size().to_bits());
        let claim = fails_for(&large, "changed a lot, which only more runs can confirm")
            .or_else(|| fails_for(&reasons.blind, "had too few runs for a verdict"))?;
        let record = match reasons.blind.iter().filter_map(|change| change.more_runs).max() {
            Some(more) => format!("Record {}", counted(more, "more run")),
            None => "Record each run and not only the mean".to_owned(),
        };
        Some(claim.remedy(format!("{record}, or pass --allow-few-runs.")))
    });
    for_each_side(survey, found, |reasons| {
        let claim =
            fails(&format!("the newest commit in the list, {}, has no log", reasons.unmeasured.as_ref()?));
        Some(
            claim.remedy(
                "Run its benchmarks, or pass --allow-few-runs to judge the newest commit that has one.",
            ),
        )
    });
    for_each_side(survey, found, |reasons| {
        let remedy = "Check the inputs and --filter, or pass --allow-few-runs.";
        reasons.has_nothing_compared.then(|| fails("nothing has a figure on both sides").remedy(remedy))
    });
}

#[cfg(test)]
mod tests {
    use crate::rules::changes::scenes::{gated, go};
    use crate::trial::Trial;

    pub const TRIAL: Trial = Trial {
        planted: || gated(go("A", 100.0), "BenchmarkA 1 100 ns/op\n".to_owned()),
        near_miss: || gated(go("A", 100.0), go("A", 100.0)),
        fixed: None,
    };
}
