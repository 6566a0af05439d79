//! Which part of a device's step grew or shrank.

use whyslow_facts::device::{Cause, Devices};
use whyslow_facts::device_changes::{DeviceChanges, PartChange, StepPart};
use whyslow_facts::engine::{Survey, need};
use whyslow_facts::waits::Waits;
use whyslow_model::{OrderBy, Unit, View};

use crate::claim::{Claim, Standing};
use crate::rule::{Check, Found, Rule};
use crate::rules::gpu::fix::show;

/// The share of the base's time by which a part must change to be named.
const NAMED_SHARE: f64 = 0.02;
const MOST_NAMED: usize = 3;

pub(super) const RULES: &[Rule] = &[Rule {
    kind: "gpu_change",
    help: "The parts of a GPU's step that grew or shrank most: computing, communication, copies and each kind of idle time.",
    views: &[View::Table("gpu_changes")],
    needs: &[need::<Devices>(), need::<Waits>()],
    check: Check::Joint(check),
    #[cfg(test)]
    trial: tests::TRIAL,
}];

fn describe(change: &PartChange) -> String {
    let part = match change.part {
        StepPart::Compute => "computing",
        StepPart::ExposedComm => "exposed communication",
        StepPart::ExposedCopy => "exposed copies",
        StepPart::Idle(Cause::Input) => "waiting for data loading",
        StepPart::Idle(Cause::Sync) => "idle after syncs",
        StepPart::Idle(Cause::Launch) => "waiting for launches",
        StepPart::Idle(Cause::Queued) => "gaps between queued kernels",
        StepPart::Idle(Cause::Unknown) => "idle before work with no recorded launch",
        StepPart::Idle(Cause::Lost) => "work whose records are lost",
        StepPart::StragglerWait => "waiting for other ranks",
    };
    format!("{part} from {} to {}", show(change.base), show(change.new))
}

fn check(survey: &Survey, found: &mut Found) {
    let Some(changes) = DeviceChanges::of(survey) else { return };
    let over = if changes.is_by_step { "in a typical step" } else { "over the whole trace" };
    for mut pair in changes.pairs {
        let adding = pair.parts.iter().filter(|change| change.part != StepPart::StragglerWait);
        let whole: f64 = adding.map(|change| change.base).sum();
        pair.parts.retain(|change| change.difference().abs() >= NAMED_SHARE * whole);
        pair.parts.order_by(|left, right| right.difference().abs().total_cmp(&left.difference().abs()));
        let Some(largest) = pair.parts.first() else { continue };
        let described: Vec<String> = pair.parts.iter().take(MOST_NAMED).map(describe).collect();
        let claim = Claim::new(Standing::Context, format!("On the GPU, {over}: {}.", described.join("; ")));
        let claim = claim.at_stake(largest.difference().abs(), whole, Unit::Nanoseconds);
        let claim = claim.changed([largest.base, largest.new]);
        found.claim(claim.in_order(usize::MAX).in_run(pair.label).next(pair.new.subject.next("gpu", &[])));
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::gpu::scenes::gpu_trace;
    use crate::scene::Scene;
    use crate::trial::Trial;

    fn products(times: [f64; 2]) -> Scene {
        Scene::runs(times.map(|time| gpu_trace(|job| _ = job.product(time))))
    }

    pub const TRIAL: Trial = Trial {
        planted: || products([3000.0, 4000.0]),
        near_miss: || products([3000.0, 3030.0]),
        fixed: None,
    };
}
