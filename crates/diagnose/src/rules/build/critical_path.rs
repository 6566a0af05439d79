//! Actions of a build that run one after another while job slots are idle.

use whyslow_facts::build::{Action, Actions, Chain};
use whyslow_facts::engine::{Facts, need};
use whyslow_facts::names::short_name;
use whyslow_facts::range::TimeRange;
use whyslow_model::{OrderBy, Unit, View, counted, percent};

use crate::claim::{Claim, Standing};
use crate::rule::{Check, Found, Rule};
use crate::saving::Saving;

/// The share of the build that running a chain's actions side by side must be able to save.
const LEAST_GAIN: f64 = 0.15;
/// The share of the slots that may be busy during an action for others to fit beside it.
const ROOMY: f64 = 0.6;
const MOST_NAMED: usize = 3;

pub(super) const RULES: &[Rule] = &[Rule {
    kind: "critical_path",
    help: "Actions of a build run one after another while job slots are idle. The gain is what running them \
           side by side could save.",
    views: &[View::Timeline, View::TimelineSearch, View::Table("critical_path")],
    needs: &[need::<Actions>()],
    check: Check::Run(check),
    #[cfg(test)]
    trial: tests::TRIAL,
}];

fn check(facts: &Facts, found: &mut Found) {
    let Some(build) = facts.get::<Actions>() else { return };
    let (whole, unit) = (build.time.duration() as f64, facts.subject.info.clock.unit());
    for chain in &build.chains {
        let longest = chain.longest();
        let amount = overlappable(build, chain).min(whole - build.floor());
        if amount < LEAST_GAIN * whole && !build.is_marked {
            continue;
        }
        let lengths =
            chain.actions.iter().map(|action| (short_name(&action.name), action.time.duration() as f64));
        let range = TimeRange::argument(longest.time, build.file_start);
        found.claim(
            Claim::new(Standing::Cause, describe(build, chain, &unit))
                .at_stake(chain.length(), whole, unit.clone())
                .made_of("of the chain, by action", lengths)
                .saves(Saving::Bound { amount, whole })
                .about::<Actions>(chain.actions.iter().map(|action| (&action.name, action.time.duration() as f64)))
                .remedy(
                    "Remove the dependencies between them that are not needed, so that they run side by side. \
                     More cores will not shorten a chain.",
                )
                .during(longest.time)
                .at_path([&longest.name])
                .next(facts.subject.next("tree", &["--range", &range])),
        );
    }
}

/// What running the chain's actions side by side would save. The build's last action needs all the others, and
/// one that keeps most slots busy has no room for them.
fn overlappable(build: &Actions, chain: &Chain) -> f64 {
    let has_room = |action: &&Action| {
        action.time.end < build.time.end && build.running(action.time) <= ROOMY * build.slots as f64
    };
    let lengths = chain.actions.iter().filter(|action| build.is_marked || has_room(action));
    let lengths: Vec<f64> = lengths.map(|action| action.time.duration() as f64).collect();
    lengths.iter().sum::<f64>() - lengths.iter().copied().fold(0.0, f64::max)
}

fn describe(build: &Actions, chain: &Chain, unit: &Unit) -> String {
    let mut named: Vec<&Action> = chain.actions.iter().collect();
    named.order_by_key(|action| -action.time.duration());
    named.truncate(MOST_NAMED);
    named.order_by_key(|action| action.time.start);
    let named: Vec<String> = named
        .iter()
        .map(|action| format!("{} ({})", short_name(&action.name), unit.show(action.time.duration() as f64)))
        .collect();
    let whole = build.time.duration() as f64;
    let busy = match build.all.is_empty() {
        true => String::new(),
        false => format!(
            ", while {:.1} of {} are busy",
            build.running(chain.time()),
            counted(build.slots, "job slot")
        ),
    };
    format!(
        "A chain of {} runs one after another for {}, {} of the build's {}{busy}. The longest of them, in order, are {}.",
        counted(chain.actions.len(), "action"),
        unit.show(chain.length()),
        percent(chain.length() / whole.max(1.0)),
        unit.show(whole),
        named.join(", "),
    )
}

#[cfg(test)]
mod tests {
    use crate::rules::build::scenes::ninja;
    use crate::trial::Trial;

    pub const TRIAL: Trial = Trial {
        planted: || ninja(&[("a.h", 0, 500), ("b.h", 500, 1000), ("x.o", 1000, 1200), ("y.o", 1000, 1200)]),
        // The actions follow each other too, but only because every slot is taken.
        near_miss: || ninja(&[("a.o", 0, 500), ("b.o", 0, 500), ("c.o", 500, 1000), ("d.o", 500, 1000)]),
        fixed: Some(|| ninja(&[("a.h", 0, 500), ("b.h", 0, 500), ("x.o", 500, 700), ("y.o", 500, 700)])),
    };
}
