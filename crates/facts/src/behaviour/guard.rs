//! Conditions on parameters that say whether something happens.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};
use whyslow_model::{OrderBy, Parameter, Parameters};

use crate::formulas::curve::number;

/// With enough tests any accident can be explained, so each needs this many runs behind it.
const RUNS_PER_TEST: f64 = 4.0;
const MOST_TESTS: usize = 6;

/// Whether something happened at a setting.
pub type Example<'a> = (&'a Parameters, bool);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Test {
    Is(String),
    IsNot(String),
    Above(f64),
    AtMost(f64),
}

/// Alternatives, each of tests that must all hold. The default has none, and always holds.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Guard(Vec<Vec<(String, Test)>>);

impl Test {
    fn holds(&self, parameters: &Parameters, name: &str) -> bool {
        let is =
            |word: &String| matches!(parameters.get(name), Some(Parameter::Word(value)) if value == word);
        match self {
            Self::Is(word) => is(word),
            Self::IsNot(word) => !is(word),
            Self::Above(bound) => number(parameters, name).is_some_and(|value| value > *bound),
            Self::AtMost(bound) => number(parameters, name).is_some_and(|value| value <= *bound),
        }
    }
}

impl Guard {
    /// A guard that is right about every example, if `runs` runs justify one so long.
    pub fn learn(examples: &[Example<'_>], runs: f64) -> Option<Self> {
        let mut guard = Self::default();
        if examples.iter().all(|example| example.1) {
            return Some(guard);
        }
        let mut budget = ((runs / RUNS_PER_TEST) as usize).clamp(1, MOST_TESTS);
        let mut open = examples.to_vec();
        while open.iter().any(|example| example.1) {
            let (mut covered, mut tests) = (open.clone(), Vec::new());
            while covered.iter().any(|example| !example.1) {
                budget = budget.checked_sub(1)?;
                let (name, test) = best_test(&covered)?;
                covered.retain(|example| test.holds(example.0, &name));
                tests.push((name, test));
            }
            open.retain(|example| !tests.iter().all(|(name, test)| test.holds(example.0, name)));
            guard.0.push(tests);
        }
        Some(guard).filter(|guard| !guard.is_always())
    }

    pub fn is_always(&self) -> bool {
        self.0.is_empty()
    }

    pub fn holds(&self, at: &Parameters) -> bool {
        self.is_always() || self.0.iter().any(|tests| tests.iter().all(|(name, test)| test.holds(at, name)))
    }

    /// `None` if it always holds.
    pub fn text(&self) -> Option<String> {
        (!self.is_always()).then(|| self.to_string())
    }
}

/// How many examples are against and for.
type Votes = [f64; 2];

/// The test with the most information gain on the examples for, as in the rule learner FOIL.
fn best_test(examples: &[Example<'_>]) -> Option<(String, Test)> {
    let mut all = Votes::default();
    examples.iter().for_each(|example| all[usize::from(example.1)] += 1.0);
    let purity = |[against, support]: Votes| (support / (against + support)).ln();
    let rest = |whole: Votes, part: Votes| [whole[0] - part[0], whole[1] - part[1]];
    let (mut best, mut most) = (None, 0.0);
    for name in examples.iter().flat_map(|example| example.0.keys()).collect::<BTreeSet<_>>() {
        let mut offer = |test: Test, votes: Votes| {
            let gain = votes[1] * (purity(votes) - purity(all));
            if gain > most {
                (best, most) = (Some((name.clone(), test)), gain);
            }
        };
        let (mut words, mut numbers) = (BTreeMap::<&String, Votes>::new(), Vec::new());
        for &(parameters, happened) in examples {
            match parameters.get(name) {
                Some(Parameter::Word(word)) => words.entry(word).or_default()[usize::from(happened)] += 1.0,
                Some(&Parameter::Number(value)) => numbers.push((value, usize::from(happened))),
                None => {}
            }
        }
        words.iter().for_each(|(&word, &votes)| offer(Test::Is(word.clone()), votes));
        words.iter().for_each(|(&word, &votes)| offer(Test::IsNot(word.clone()), rest(all, votes)));

        numbers.order_by(|left, right| left.0.total_cmp(&right.0));
        let (mut numeric, mut below) = (Votes::default(), Votes::default());
        numbers.iter().for_each(|&(_, side)| numeric[side] += 1.0);
        for equal in numbers.chunk_by(|left, right| left.0 == right.0) {
            equal.iter().for_each(|&(_, side)| below[side] += 1.0);
            offer(Test::Above(equal[0].0), rest(numeric, below));
            offer(Test::AtMost(equal[0].0), below);
        }
    }
    best
}

impl fmt::Display for Guard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let test = |(name, test): &(String, Test)| match test {
            Test::Is(word) => format!("{name} == {word}"),
            Test::IsNot(word) => format!("{name} != {word}"),
            Test::Above(bound) => format!("{name} > {bound}"),
            Test::AtMost(bound) => format!("{name} <= {bound}"),
        };
        let alternatives =
            self.0.iter().map(|tests| tests.iter().map(test).collect::<Vec<_>>().join(" and "));
        out.write_str(&alternatives.collect::<Vec<_>>().join(" or "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn learn(rule: impl Fn(u32, &str) -> bool) -> Option<String> {
        let grid = (1..=8).flat_map(|n| ["a", "b", "c"].map(|mode| (n, mode)));
        let setting = |(n, mode): (u32, &str)| {
            let pairs = [("n", Parameter::Number(n.into())), ("mode", Parameter::parse(mode))];
            (Parameters::from(pairs.map(|(name, value)| (name.to_owned(), value))), rule(n, mode))
        };
        let settings: Vec<_> = grid.map(setting).collect();
        let examples: Vec<_> =
            settings.iter().map(|(parameters, happened)| (parameters, *happened)).collect();
        Guard::learn(&examples, 24.0).map(|guard| guard.to_string())
    }

    #[test]
    fn rules_are_recovered_and_accidents_are_not_explained() {
        assert_eq!(learn(|_, mode| mode != "b").unwrap(), "mode != b");
        assert_eq!(learn(|n, mode| n > 4 && mode == "a").unwrap(), "mode == a and n > 4");
        assert_eq!(learn(|n, _| !(3..=7).contains(&n)).unwrap(), "n <= 2 or n > 7");
        assert_eq!(learn(|n, mode| (n + u32::from(mode == "a")).is_multiple_of(2)), None);
    }
}
