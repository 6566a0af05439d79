//! The templates whose instances together cost a build most.

use whyslow_facts::build::Compilations;
use whyslow_facts::engine::{Facts, need};
use whyslow_facts::names::short_name;
use whyslow_model::{OrderEntries, OrderedMap, View, counted, percent};

use super::places::{COSTLY_SHARE, places};
use crate::claim::{Claim, Standing};
use crate::rule::{Check, Found, Rule};
use crate::saving::Saving;

const MOST_FINDINGS: usize = 2;

pub(super) const RULES: &[Rule] = &[Rule {
    kind: "costly_template",
    help: "The instances of one template take 5% of compile time or more, with all that they instantiate in turn.",
    views: &[View::Table("templates")],
    needs: &[need::<Compilations>()],
    check: Check::Run(check),
    #[cfg(test)]
    trial: tests::TRIAL,
}];

fn check(facts: &Facts, found: &mut Found) {
    let Some(build) = facts.get::<Compilations>() else { return };
    // The outermost template is the one that the user's code asks for.
    let mut outermost: OrderedMap<&str, f64> = OrderedMap::default();
    for (place, time) in &build.places {
        if let Some(template) = &place.template {
            *outermost.entry(template).or_default() += time;
        }
    }
    outermost
        .retain(|name, time| *time >= COSTLY_SHARE * build.time.max(1.0) && facts.query.filter.keeps(name));
    outermost.order_by(|_, left, _, right| right.total_cmp(left));
    let unit = facts.subject.info.clock.unit();
    for (name, time) in outermost.into_iter().take(MOST_FINDINGS) {
        let message = format!(
            "Instantiating {} takes {} over {}, {} of compile time ({}).",
            short_name(name),
            unit.show(time),
            counted(build.templates[name].count, "instantiation"),
            percent(time / build.time),
            unit.show(build.time),
        );
        let pattern =
            format!("^Instantiate[A-Za-z]* {}", regex::escape(name.split("<…>").next().unwrap_or(name)));
        found.claim(
            Claim::new(Standing::Cause, message)
                .at_stake(time, build.time, unit.clone())
                .saves(Saving::Bound { amount: time, whole: build.time })
                .about::<Compilations>(places(build, |place| place.template.as_deref() == Some(name)))
                .remedy(
                    "Use it with fewer distinct arguments, or instantiate it in one source file and declare it \
                     `extern template` elsewhere.",
                )
                .next(facts.subject.next("top", &["--filter", &pattern, "--sort", "total"])),
        );
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::build::scenes::{activity, compilation};
    use crate::scene::Scene;
    use crate::trial::Trial;

    /// Each instance alone is far too small for a finding.
    fn instances(count: u32, name: fn(u32) -> String) -> Scene {
        let instance = |at: u32| activity("InstantiateClass", &name(at), 1.0 + f64::from(at), 1.0);
        Scene::file(compilation(100.0 + f64::from(count), (0..count).map(instance)))
    }

    pub const TRIAL: Trial = Trial {
        planted: || instances(50, |at| format!("Grid<{at}, Cell<int>>")),
        near_miss: || instances(50, |at| format!("Grid{at}<Cell<int>>")),
        fixed: Some(|| instances(1, |at| format!("Grid<{at}, Cell<int>>"))),
    };
}
