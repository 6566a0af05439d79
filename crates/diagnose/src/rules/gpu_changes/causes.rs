//! A cause of slowness that one run has and the other lacks.

use whyslow_facts::delays::Delays;
use whyslow_facts::device::Devices;
use whyslow_facts::device_changes::PairedRuns;
use whyslow_facts::engine::{Facts, Survey, need};
use whyslow_facts::graph::Graph;
use whyslow_facts::torch::Operations;
use whyslow_model::{Finding, OrderBy, Unit, View};

use crate::claim::{Claim, Standing};
use crate::diagnosis::findings_in;
use crate::rule::{Check, Found, Group, Rule};
use crate::rules::gpu::fix::{WORTHWHILE, show};
use crate::rules::{gpu, ranks, torch};

static DIAGNOSED: &[&Group] = &[&gpu::GROUP, &torch::GROUP, &ranks::ON_DEVICES];
/// A cause is gone if at most this share of it is left.
const LEFT_SHARE: f64 = 0.4;
/// It is named if it accounts for this share of the difference between the steps.
const EXPLAINED_SHARE: f64 = 0.25;

pub(super) const RULES: &[Rule] = &[Rule {
    kind: "cause_change",
    help: "A known cause of slowness is in the slower of two runs and not in the faster, so it came or went.",
    views: &[View::Difference],
    needs: &[need::<Operations>(), need::<Devices>(), need::<Graph>(), need::<Delays>()],
    check: Check::Joint(check),
    #[cfg(test)]
    trial: tests::TRIAL,
}];

fn check(survey: &Survey, found: &mut Found) {
    for pair in PairedRuns::of(survey) {
        compare(&pair, found);
    }
}

/// The run of a side whose step is of middle length, with that length.
fn middle<'a>(runs: &[&'a Facts]) -> Option<(&'a Facts, f64)> {
    let mut runs: Vec<_> =
        runs.iter().filter_map(|&run| Some((run, run.get::<Operations>()?.step_length()))).collect();
    runs.order_by(|left, right| left.1.total_cmp(&right.1));
    runs.get(runs.len() / 2).copied()
}

fn gain(finding: &Finding) -> f64 {
    finding.gain.as_ref().map_or(0.0, |gain| gain.amount)
}

fn compare(pair: &PairedRuns<'_>, found: &mut Found) {
    let (Some(base), Some(new)) = (middle(&pair.base), middle(&pair.new)) else { return };
    let has_steps = |run: &Facts| run.get::<Operations>().is_some_and(Operations::has_steps);
    let (came, difference) = (new.1 > base.1, (new.1 - base.1).abs());
    let ((slower, length), (faster, _)) = if came { (new, base) } else { (base, new) };
    if difference < WORTHWHILE * length || has_steps(slower) != has_steps(faster) {
        return;
    }
    let remaining = findings_in(faster, DIAGNOSED);
    let is_cause = |finding: &Finding| finding.caused_by.is_none() && finding.remedy.is_some();
    for cause in findings_in(slower, DIAGNOSED).into_iter().filter(is_cause) {
        let function = |finding: &Finding| finding.source.as_ref().and_then(|source| source.function.clone());
        // One of the runs may have been recorded without stacks.
        let is_same = |other: &&Finding| {
            other.kind == cause.kind
                && function(other).zip(function(&cause)).is_none_or(|(left, right)| left == right)
        };
        let left: f64 = remaining.iter().filter(is_same).map(gain).sum();
        if left > LEFT_SHARE * gain(&cause) || gain(&cause) < EXPLAINED_SHARE * difference {
            continue;
        }
        let amount = (gain(&cause) - left).min(difference);
        let message = match came {
            true => format!("A new cause costs about {}. {}", show(amount), cause.message),
            false => {
                format!("A cause is gone, which saves about {}. In the base: {}", show(amount), cause.message)
            }
        };
        let mut claim = Claim::new(Standing::Context, message).at_stake(amount, base.1, Unit::Nanoseconds);
        let gains =
            [("the fix's gain in the slower run", gain(&cause)), ("less its gain in the faster run", -left)];
        claim =
            claim.made_of("of the difference between the steps", gains).less("what exceeds that difference");
        claim = claim.in_run(pair.label).at_source(cause.source).next(slower.subject.next("explain", &[]));
        found.claim(match cause.remedy {
            Some(remedy) if came => claim.remedy(remedy),
            _ => claim,
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::gpu::scenes::gpu_trace;
    use crate::scene::Scene;
    use crate::trial::Trial;

    /// Runs with these times of transposing and of computing.
    fn runs(times: [(f64, f64); 2]) -> Scene {
        Scene::runs(times.map(|(moving, working)| {
            gpu_trace(|job| _ = job.kernel("nchwToNhwcKernel", moving).product(working))
        }))
    }

    pub const TRIAL: Trial = Trial {
        planted: || runs([(10.0, 3000.0), (2000.0, 3000.0)]),
        near_miss: || runs([(2000.0, 3000.0), (2000.0, 5000.0)]),
        fixed: None,
    };
}
