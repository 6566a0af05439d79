//! One step that takes much longer than the others.

use whyslow_facts::engine::{Facts, need};
use whyslow_facts::range::TimeRange;
use whyslow_facts::statistics::median;
use whyslow_facts::step_times::StepTimes;
use whyslow_model::{OrderBy, View};

use crate::claim::{Claim, Standing};
use crate::rule::{Check, Found, Rule};
use crate::saving::Saving;

/// How many times the median a step must take to stand out.
const SLOW_FACTOR: f64 = 1.3;
/// With fewer steps, none of them is the usual one.
const FEWEST_STEPS: usize = 3;

pub(super) const RULES: &[Rule] = &[Rule {
    kind: "slow_step",
    help: "One step takes at least 1.3 times as long as the median step.",
    views: &[View::Timeline, View::Plot("gpu-steps"), View::Table("steps")],
    needs: &[need::<StepTimes>()],
    check: Check::Run(check),
    #[cfg(test)]
    trial: tests::TRIAL,
}];

fn check(facts: &Facts, found: &mut Found) {
    let Some(times) = facts.get::<StepTimes>() else { return };
    let Some(slowest) = times.steps.last() else { return };
    let (length, median) = (slowest.paced, median(times.paces()).unwrap_or(0.0));
    if slowest.steps_in_file < FEWEST_STEPS || median <= 0.0 || length < SLOW_FACTOR * median {
        return;
    }
    let unit = facts.subject.info.clock.unit();
    let message = format!(
        "{} takes {}, {:.1} times the median step ({}).{}",
        slowest.name,
        unit.show(length),
        length / median,
        unit.show(median),
        if slowest.position == 0 { " A first step is often warm-up." } else { "" }
    );
    let (amount, whole) = (length - median, times.paces().sum::<f64>() / times.files as f64);
    let mut steps: Vec<_> = times.steps.iter().filter(|step| step.file == slowest.file).collect();
    steps.order_by_key(|step| step.position);
    let position = steps.iter().position(|step| step.position == slowest.position).unwrap_or(0);
    let lengths = steps.iter().map(|step| (&step.name, step.paced));
    let range = TimeRange::argument(slowest.time, slowest.file_start);
    found.claim(
        Claim::new(Standing::Loss, message)
            .at_stake(amount, whole, unit)
            .above("more than the median step", lengths, position, ("the median", median))
            .saves(Saving::Bound { amount, whole })
            .in_file(&slowest.file)
            .during(slowest.time)
            .next(facts.subject.next_on(&[&slowest.file], "top", &["--range", &range])),
    );
}

#[cfg(test)]
mod tests {
    use crate::rules::steps::scenes::steps_of;
    use crate::trial::Trial;

    pub const TRIAL: Trial = Trial {
        planted: || steps_of(&[10.0, 10.0, 30.0, 10.0]),
        near_miss: || steps_of(&[10.0, 10.0, 12.0, 10.0]),
        fixed: Some(|| steps_of(&[10.0; 4])),
    };
}
