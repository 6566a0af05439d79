//! Why measurements give no formula, and which measurement would.

use std::fmt;

use serde::{Deserialize, Serialize};
use whyslow_model::OrderBy;

use super::fit::{FEWEST_VALUES, Point, distinct};

/// A power that no shape reaches.
const STEEPEST: f64 = 4.5;
/// How many times a value must rise for its steepness to be more than noise.
const LEAST_RISE: f64 = 2.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Obstacle {
    /// No numeric parameter takes more than one value. Holds one that has a value, if any does.
    NothingVaries(Option<(String, f64)>),
    TooFewValues {
        parameter: String,
        values: Vec<f64>,
    },
    /// Two parameters only change together. `apart` is a setting that would separate them.
    MoveTogether {
        parameters: [String; 2],
        apart: [f64; 2],
    },
    /// The only parameter's largest values each raise the result as its `power` or more would.
    TooSteep {
        parameter: String,
        power: f64,
    },
}

impl Obstacle {
    /// Whether sizes were varied at all, so that the user may have hoped for a formula.
    pub fn is_about_sizes(&self) -> bool {
        !matches!(self, Self::NothingVaries(_))
    }

    /// What stands in the way of fitting `points`, whose parameters have these `names`.
    pub fn of(points: &[Point], names: &[String]) -> Option<Self> {
        let pairs = (0..names.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
        let together = |pair: [usize; 2]| {
            let apart = apart(points.iter().map(|point| pair.map(|parameter| point.at[parameter])))?;
            Some(Self::MoveTogether { parameters: pair.map(|parameter| names[parameter].clone()), apart })
        };
        let too_few = |(parameter, name): (usize, &String)| {
            let values = distinct(points, parameter);
            (values.len() < FEWEST_VALUES).then(|| Self::TooFewValues { parameter: name.clone(), values })
        };
        names.iter().enumerate().find_map(too_few).or_else(|| pairs.into_iter().find_map(together))
    }

    /// Growth that outruns every shape twice in a row, which a change point does not. The best formula
    /// for that can be a constant, as no relative error of one exceeds 100%.
    pub fn of_steepness(points: &[Point], names: &[String]) -> Option<Self> {
        let [parameter] = names else { return None };
        let mut points: Vec<_> = points.iter().map(|point| (point.at[0], point.mean)).collect();
        points.order_by(|left, right| left.0.total_cmp(&right.0));
        let &[first, second, third] = points.last_chunk()?;
        let power = |from: (f64, f64), to: (f64, f64)| {
            let has_risen = from.0 > 0.0 && from.1 > 0.0 && to.1 > LEAST_RISE * from.1;
            has_risen.then(|| (to.1 / from.1).log(to.0 / from.0))
        };
        let power = power(first, second)?.min(power(second, third)?);
        (power > STEEPEST).then(|| Self::TooSteep { parameter: parameter.clone(), power })
    }
}

/// If each value of one parameter fixes the other, which only rises or only falls with it: a setting
/// off that line, made of values that were measured.
pub fn apart(pairs: impl Iterator<Item = [f64; 2]>) -> Option<[f64; 2]> {
    let mut pairs: Vec<_> = pairs.collect();
    pairs.order_by(|left, right| left[0].total_cmp(&right[0]).then(left[1].total_cmp(&right[1])));
    pairs.dedup();
    let steps = || pairs.windows(2).map(|pair| [pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]]);
    let is_function = (0..2).any(|parameter| steps().all(|step| step[parameter] != 0.0));
    let is_monotonic = steps().all(|step| step[1] >= 0.0) || steps().all(|step| step[1] <= 0.0);
    let (first, last) = (pairs.first()?, pairs.last()?);
    (is_function && is_monotonic && first[0] != last[0] && first[1] != last[1]).then_some([last[0], first[1]])
}

/// `n=8, n=16`: what continues `values` until there are `wanted` of them.
pub fn next_values(name: &str, values: &[f64], wanted: usize) -> String {
    let last = values.last().copied().unwrap_or(0.0).max(0.5);
    let doubled = (1..=wanted.saturating_sub(values.len())).map(|times| last * f64::from(1 << times));
    doubled.map(|value| format!("{name}={value}")).collect::<Vec<_>>().join(", ")
}

/// The number of values that advice asks for: enough for a shape, a back-test and one to spare.
pub const ADVISED_VALUES: usize = 5;

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NothingVaries(None) => write!(
                out,
                "no numeric parameter varies. Measure at {ADVISED_VALUES} sizes; --param-from takes a size from each path"
            ),
            Self::NothingVaries(Some((name, value))) => write!(
                out,
                "no numeric parameter varies. Measure at more values of one, such as {}",
                next_values(name, &[*value], ADVISED_VALUES)
            ),
            Self::TooFewValues { parameter, values } => write!(
                out,
                "{parameter} has only {} values, which any shape fits. Measure also at {}",
                values.len(),
                next_values(parameter, values, ADVISED_VALUES)
            ),
            Self::MoveTogether { parameters: [first, second], apart } => write!(
                out,
                "{first} and {second} only move together, so either could be the cause. Measure also at \
                 {first}={},{second}={}; or, if one follows from the other, add --ignore {second}",
                apart[0], apart[1]
            ),
            Self::TooSteep { parameter, power } => write!(
                out,
                "the largest values grow as {parameter}^{power:.1} or faster, which no formula here follows and \
                 may be exponential. To test that, give 2^{parameter} as the parameter"
            ),
        }
    }
}
