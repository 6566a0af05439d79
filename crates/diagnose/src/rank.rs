//! Orders claims by the time that they would save, and puts symptoms under their causes.

use std::any::TypeId;
use std::cmp::Ordering;

use whyslow_model::{Basis, Finding, Map, OrderBy, OrderedMap};

use crate::claim::{Claim, Standing};
use crate::portion::{Piece, Portion};

/// The share of a run from which a known cause goes before larger costs that have none.
const REAL_SIZE: f64 = 0.1;
/// The share of a run below which a hotspot goes after all other costs.
const TRIFLE: f64 = 0.02;
/// The share of a claim's time that others must cover for it to be their symptom.
const COVERED: f64 = 0.5;
const NO_KNOWN_CAUSE: &str = " It matches none of the known causes.";

/// The findings of [`ranked`] claims.
pub(crate) fn rank(claims: Vec<Claim>) -> Vec<Finding> {
    ranked(claims).into_iter().map(|claim| claim.finding).collect()
}

/// Causes first, by gain, and then their symptoms in the same order.
pub(crate) fn ranked(mut claims: Vec<Claim>) -> Vec<Claim> {
    // The claim that explains more takes its time first.
    claims.order_by(|left, right| left.standing.cmp(&right.standing).then(by_size(left, right)));
    let mut ledgers: Map<Option<String>, Ledger> = Map::default();
    let mut causes: Vec<(usize, Claim)> = Vec::new();
    let mut symptoms: Vec<(usize, Claim)> = Vec::new();
    for mut claim in claims {
        let ledger = ledgers.entry(claim.finding.run.clone()).or_default();
        match ledger.overlap(&claim.time) {
            Some(overlap) if overlap.share >= COVERED => {
                ledger.enter(&claim, overlap.cause);
                symptoms.push((overlap.cause, claim));
            }
            overlap => {
                discount(&mut claim.finding, overlap.map_or(0.0, |overlap| overlap.share));
                ledger.enter(&claim, causes.len());
                causes.push((causes.len(), claim));
            }
        }
    }

    causes.order_by(|(_, left), (_, right)| tier(left).cmp(&tier(right)).then(by_size(left, right)));
    if let Some((_, first)) = causes.first_mut()
        && first.standing == Standing::Hotspot
        && first.finding.gain.is_some()
        && first.finding.remedy.is_none()
    {
        first.finding.message += NO_KNOWN_CAUSE;
    }
    let mut positions = vec![0; causes.len()];
    for (position, (cause, _)) in causes.iter().enumerate() {
        positions[*cause] = position;
    }
    symptoms.order_by_key(|(cause, _)| positions[*cause]);
    let symptoms = symptoms.into_iter().map(|(cause, mut claim)| {
        claim.finding.caused_by = Some(positions[cause]);
        claim
    });
    causes.into_iter().map(|(_, claim)| claim).chain(symptoms).collect()
}

/// The parts of the list, in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Failure,
    RealCause,
    Time,
    /// Costs with no gain in time, such as bytes or cache misses.
    OtherCost,
    /// Hotspots so small that they would only hide a cost without a gain, such as threads that mostly sleep.
    Trifle,
    Context,
}

fn tier(claim: &Claim) -> Tier {
    match (claim.standing, &claim.finding.gain) {
        (Standing::Failure, _) => Tier::Failure,
        (Standing::Context, _) => Tier::Context,
        (Standing::Cause, _) if size(claim) >= REAL_SIZE => Tier::RealCause,
        (Standing::Hotspot, Some(gain)) if gain.share < TRIFLE => Tier::Trifle,
        (_, Some(_)) => Tier::Time,
        (_, None) => Tier::OtherCost,
    }
}

/// The share that it would save or, without a gain, the share that is at stake.
fn size(claim: &Claim) -> f64 {
    match (claim.standing, &claim.finding.gain) {
        (Standing::Failure | Standing::Context, _) => 0.0,
        (_, Some(gain)) => gain.share,
        (_, None) => claim.finding.share.unwrap_or(0.0),
    }
}

fn by_size(left: &Claim, right: &Claim) -> Ordering {
    let has_gain = |claim: &Claim| claim.standing != Standing::Context && claim.finding.gain.is_some();
    has_gain(right)
        .cmp(&has_gain(left))
        .then(size(right).total_cmp(&size(left)))
        .then(left.order.cmp(&right.order))
}

/// Takes out of a gain the `share` of its time that an earlier finding holds, so that no time is promised twice.
/// A replay stands as it is, since it is not a sum of pieces.
fn discount(finding: &mut Finding, share: f64) {
    if let Some(gain) = &mut finding.gain
        && gain.basis != Basis::Replay
    {
        gain.amount *= 1.0 - share;
        gain.share *= 1.0 - share;
    }
}

/// How much of each piece of one run's time is accounted for, and by which cause.
#[derive(Default)]
struct Ledger(Map<Piece, Entry>);

struct Entry {
    amount: f64,
    cause: usize,
}

struct Overlap {
    share: f64,
    /// The cause that holds most of it.
    cause: usize,
}

/// A claim's time according to one fact.
#[derive(Default)]
struct Tally {
    whole: f64,
    by_cause: OrderedMap<usize, f64>,
}

impl Ledger {
    fn enter(&mut self, claim: &Claim, cause: usize) {
        for (piece, amount) in claim.time.pieces().chain(claim.explains.pieces()) {
            self.0.entry(piece).or_insert(Entry { amount: 0.0, cause }).amount += amount;
        }
    }

    /// Facts measure the same time in different ways, so the one that shows the largest overlap counts.
    fn overlap(&self, time: &Portion) -> Option<Overlap> {
        let mut tallies: OrderedMap<TypeId, Tally> = OrderedMap::default();
        for (piece, amount) in time.pieces() {
            let tally = tallies.entry(piece.fact).or_default();
            tally.whole += amount;
            if let Some(entry) = self.0.get(&piece) {
                *tally.by_cause.entry(entry.cause).or_default() += amount.min(entry.amount);
            }
        }
        let overlap = |tally: &Tally| {
            let (&cause, _) = tally.by_cause.iter().max_by(|left, right| left.1.total_cmp(right.1))?;
            Some(Overlap { share: tally.by_cause.values().sum::<f64>() / tally.whole, cause })
        };
        tallies.values().filter_map(overlap).max_by(|left, right| left.share.total_cmp(&right.share))
    }
}

#[cfg(test)]
mod tests {
    use whyslow_model::{Gain, Unit};

    use super::*;

    struct Lines;
    struct Waits;

    /// A claim on some of the 100 ns of a run.
    fn claim(standing: Standing, name: &str, lines: &[(u32, f64)]) -> Claim {
        let mut claim = Claim::new(standing, name).about::<Lines>(lines.iter().copied());
        let amount = lines.iter().map(|(_, amount)| amount).sum();
        claim.finding.gain = Gain::new(amount, 100.0, Unit::Nanoseconds, Basis::Bound);
        claim
    }

    fn order(claims: Vec<Claim>) -> Vec<(String, Option<usize>)> {
        rank(claims).into_iter().map(|finding| (finding.message, finding.caused_by)).collect()
    }

    fn listed(findings: &[(&str, Option<usize>)]) -> Vec<(String, Option<usize>)> {
        findings.iter().map(|&(name, cause)| (name.to_owned(), cause)).collect()
    }

    #[test]
    fn a_cause_of_real_size_goes_before_a_larger_hotspot_and_a_small_one_after_it() {
        let claims = vec![
            claim(Standing::Context, "steps", &[]),
            claim(Standing::Cause, "small", &[(1, 4.0)]),
            claim(Standing::Hotspot, "hot", &[(2, 70.0)]),
            claim(Standing::Cause, "real", &[(3, 20.0)]),
            claim(Standing::Failure, "failed", &[]),
        ];
        let expected = [("failed", None), ("real", None), ("hot", None), ("small", None), ("steps", None)];
        assert_eq!(order(claims), listed(&expected));
    }

    #[test]
    fn what_a_cause_explains_is_its_symptom_in_whatever_order_the_rules_ran() {
        let claims = vec![
            claim(Standing::Hotspot, "spin", &[(9, 55.0)]),
            claim(Standing::Loss, "waiting", &[]).about::<Waits>([(0, 50.0)]).explains::<Lines>([(9, 50.0)]),
            claim(Standing::Cause, "late", &[(1, 15.0)]).explains::<Waits>([(0, 45.0)]),
            claim(Standing::Cause, "other", &[(2, 30.0)]),
        ];
        let expected = listed(&[("other", None), ("late", None), ("waiting", Some(1)), ("spin", Some(1))]);
        assert_eq!(order(claims.iter().cloned().rev().collect()), expected);
        assert_eq!(order(claims), expected);
    }

    #[test]
    fn a_tiny_hotspot_does_not_hide_a_cost_without_a_gain() {
        let asleep = Claim::new(Standing::Loss, "asleep").at_stake(98.0, 100.0, Unit::Nanoseconds);
        let claims = vec![claim(Standing::Hotspot, "tiny", &[(1, 0.4)]), asleep];
        assert_eq!(order(claims), listed(&[("asleep", None), ("tiny", None)]));
    }

    #[test]
    fn shared_time_is_promised_once() {
        let findings = rank(vec![
            claim(Standing::Hotspot, "hot", &[(1, 20.0), (2, 60.0)]),
            claim(Standing::Cause, "cause", &[(1, 20.0), (3, 20.0)]),
        ]);
        let gains: Vec<_> = findings.iter().map(|finding| finding.gain.as_ref().unwrap().amount).collect();
        assert_eq!(gains, [40.0, 60.0]);
    }

    #[test]
    fn the_time_of_another_run_is_other_time() {
        let claims = vec![
            claim(Standing::Cause, "old", &[(1, 50.0)]).in_run("a"),
            claim(Standing::Cause, "new", &[(1, 40.0)]).in_run("b"),
        ];
        assert_eq!(order(claims), listed(&[("old", None), ("new", None)]));
    }

    #[test]
    fn only_a_leading_hotspot_says_that_no_cause_is_known() {
        let claims =
            vec![claim(Standing::Hotspot, "a.", &[(1, 50.0)]), claim(Standing::Hotspot, "b.", &[(2, 9.0)])];
        assert_eq!(order(claims), listed(&[(&format!("a.{NO_KNOWN_CAUSE}"), None), ("b.", None)]));
    }
}
