//! Benchmarks whose runs are too few for any test.

use whyslow_facts::comparison::Change;
use whyslow_facts::engine::Survey;
use whyslow_model::{OrderBy, a_few, counted};

use super::told::{NEEDS, Sides, Told, VIEWS, with_more_runs};
use crate::claim::Standing;
use crate::rule::{Check, Found, Rule};

pub(super) const RULES: &[Rule] = &[Rule {
    kind: "too_few_runs",
    help: "A benchmark has too few runs for a verdict. Large changes are still named first.",
    views: VIEWS,
    needs: NEEDS,
    check: Check::Joint(check),
    #[cfg(test)]
    trial: tests::TRIAL,
}];

fn check(survey: &Survey, found: &mut Found) {
    for told in Told::all(survey, &[Sides::Inputs]) {
        let mut rows = told.main_rows(|change| change.has_too_few_runs && change.is_compared());
        rows.order_by_key(|change| !change.size().to_bits());
        let large = &rows[..rows.partition_point(|change| change.is_large())];
        let claim = match large.first() {
            Some(largest) => Some(told.about(largest, Standing::Context, large_changes(large, rows.len()))),
            None => told.listing(&rows, Standing::Context, "had too few runs for any verdict"),
        };
        found.claims.extend(claim.map(|claim| with_more_runs(claim, &rows)));
    }
}

fn large_changes(large: &[&Change], all: usize) -> String {
    let mut message = format!(
        "{} changed by more than noise usually explains: {}. It takes more runs to confirm that.",
        counted(large.len(), "benchmark"),
        a_few(large.iter().map(|change| change.brief()))
    );
    if all > large.len() {
        message += &format!(
            " {} changed less, and cannot be judged either.",
            counted(all - large.len(), "other benchmark")
        );
    }
    message
}

#[cfg(test)]
mod tests {
    use crate::rules::changes::scenes::{compared, log};
    use crate::trial::Trial;

    fn first(runs: u32, from: f64) -> String {
        log("A", (0..runs).map(|run| from + f64::from(run)), "ns/op")
    }

    pub const TRIAL: Trial = Trial {
        planted: || compared(first(3, 100.0), first(3, 181.0)),
        near_miss: || compared(first(4, 100.0), first(4, 181.0)),
        fixed: None,
    };
}
