//! Benchmarks that got far worse in some of their runs, which a median hides.

use whyslow_facts::comparison::change_text;
use whyslow_facts::engine::Survey;
use whyslow_facts::names::short_name;
use whyslow_model::{OrderBy, a_few, counted};

use super::told::{NEEDS, Sides, Told, VIEWS};
use crate::claim::Standing;
use crate::rule::{Check, Found, Rule};

pub(super) const RULES: &[Rule] = &[Rule {
    kind: "slow_tail",
    help: "Two or more new runs of a benchmark are at least twice as bad as the base's median, and the base has no such runs or clearly fewer.",
    views: VIEWS,
    needs: NEEDS,
    check: Check::Joint(check),
    #[cfg(test)]
    trial: tests::TRIAL,
}];

fn check(survey: &Survey, found: &mut Found) {
    for told in Told::all(survey, &[Sides::Inputs]) {
        let mut rows = told.main_rows(|change| change.tail.is_some());
        rows.order_by_key(|change| change.tail.map(|tail| !tail.cost().to_bits()));
        let Some((change, tail)) = rows.first().and_then(|&change| Some((change, change.tail?))) else {
            continue;
        };
        let mut message = format!(
            "{} has a slow tail: in {}, {} of {} new runs are {:.1} times as bad as the base's median, against {} of {} \
         base runs. On average that is {}, while the median is {}.",
            short_name(&change.name),
            change.metric.name,
            tail.new.count,
            tail.new.runs,
            tail.factor,
            tail.base.count,
            tail.base.runs,
            change_text(tail.cost()),
            change.amount()
        );
        if rows.len() > 1 {
            let others = a_few(rows[1..].iter().map(|change| change.brief_tail()));
            message +=
                &format!(" The same shows in {}: {others}.", counted(rows.len() - 1, "other benchmark"));
        }
        let (standing, remedy) = if tail.is_significant {
            (Standing::Loss, "Profile a slow run and a fast one, and compare the two profiles.")
        } else {
            (Standing::Context, "Run both sides again, since a busy machine can do this too.")
        };
        let base = change.base.unwrap_or_default();
        let claim = told.about(change, standing, message).at_stake(
            tail.cost() * base,
            base,
            change.metric.unit.clone(),
        );
        found.claim(claim.remedy(remedy));
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::changes::scenes::{compared, with_slow_runs};
    use crate::trial::Trial;

    pub const TRIAL: Trial = Trial {
        planted: || compared(with_slow_runs(0), with_slow_runs(4)),
        near_miss: || compared(with_slow_runs(3), with_slow_runs(4)),
        fixed: None,
    };
}
