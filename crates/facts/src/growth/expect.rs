//! `--expect`: whether growth is clearly worse than a stated bound.

use std::sync::LazyLock;

use regex::Regex;
use whyslow_model::{Error, OrderBy, Parameter, Result, Unit};

use super::fitted::Model;
use super::measured;
use crate::formulas::curve::{Curve, number};
use crate::formulas::fit::{Candidate, FEWEST_VALUES, Shape};
use crate::formulas::formula::Factors;
use crate::formulas::target::LOOK_AHEAD;

/// How likely the formulas that break the bound must be, together.
const CLEARLY: f64 = 0.99;
/// From this on, the bound is in doubt.
const SUSPECT: f64 = 0.9;
/// How many times what the bound allows the value must grow. Caches alone cost about this much.
const EXCESS: f64 = 1.25;
/// The name that stands for the parameter of a formula that has only one.
const ANY_PARAMETER: &str = "n";

/// One factor at the start of a term: `n`, `n^2`, `log(n)^2`, `log n`, `sqrt(n)`, `n^(2/3)`, `3`.
static FACTOR: LazyLock<Regex> = LazyLock::new(|| {
    let (name, number) = (r"[\p{L}_][\w.]*", r"\d+(?:\.\d+)?");
    let base = format!(
        r"(?<function>log2|log10|log|lg|ln|sqrt)(?:\s*\(\s*(?<inner>{name})\s*\)|\s+(?<bare>{name}))|(?<name>{name})|{number}"
    );
    let power =
        format!(r"\s*(?:\^|\*\*)\s*(?:(?<power>-?{number})|\((?<top>-?{number})(?:/(?<bottom>{number}))?\))");
    Regex::new(&format!(r"^\s*(?<operator>[*/·+]?)\s*(?:{base})(?:{power})?\s*"))
        .expect("the pattern is valid")
});

/// The most that a value may grow in each parameter.
#[derive(Clone, Debug)]
pub struct Expectation {
    pub text: String,
    /// Empty for a constant, which bounds every parameter.
    pub bounds: Factors,
}

/// Whether a result, or a part of a whole, comes to matter at the sizes that are looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Size {
    Negligible,
    /// Its interval reaches down to a negligible share.
    Doubtful,
    Large,
}

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Worse,
    CannotTell,
    /// It is a part that grows faster than the bound, and still costs next to nothing.
    Negligible,
    Within,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Within => "within",
            Self::Negligible => "negligible",
            Self::Worse => "worse",
            Self::CannotTell => "cannot_tell",
        }
    }
}

impl Expectation {
    pub fn parse(text: &str) -> Result<Self> {
        let invalid = || {
            Error::usage(format!(
                "--expect takes growth such as 1, n, n*log(n), n^2/p or sqrt(n), not '{text}'"
            ))
        };
        let text = text.trim();
        let inside = text.strip_prefix("O(").and_then(|rest| rest.strip_suffix(')'));
        let plain = inside.unwrap_or(text).replace('²', "^2").replace('³', "^3");
        let (mut rest, mut terms) = (plain.as_str(), vec![Factors::new()]);
        loop {
            let found = FACTOR.captures(rest).ok_or_else(invalid)?;
            let part = |name| found.name(name).map(|part| part.as_str());
            let value = |name| part(name).and_then(|part| part.parse::<f64>().ok());
            let power = value("power").or(value("top")).unwrap_or(1.0) / value("bottom").unwrap_or(1.0);
            let power = if part("operator") == Some("/") { -power } else { power };
            let shape = match part("function") {
                _ if !power.is_finite() => return Err(invalid()),
                None => Shape { poly: power, log: 0 },
                Some("sqrt") => Shape { poly: power / 2.0, log: 0 },
                Some(_) if power >= 0.0 => Shape { poly: 0.0, log: power.ceil() as u8 },
                Some(_) => return Err(invalid()),
            };
            if part("operator") == Some("+") {
                terms.push(Factors::new());
            }
            if let (Some(name), Some(term)) =
                (part("name").or(part("inner")).or(part("bare")), terms.last_mut())
            {
                term.entry(name.to_owned()).and_modify(|old| *old = old.times(shape)).or_insert(shape);
            }
            rest = &rest[found[0].len()..];
            if rest.is_empty() {
                break;
            }
        }
        let mut bounds = Factors::new();
        for (name, shape) in terms.into_iter().flatten() {
            bounds
                .entry(name)
                .and_modify(|most| *most = if shape > *most { shape } else { *most })
                .or_insert(shape);
        }
        Ok(Self { text: text.to_owned(), bounds })
    }

    /// Whether `name` in the bound stands for a parameter of `curve`.
    pub fn applies(name: &str, curve: &Curve) -> bool {
        curve.parameters.iter().any(|each| each == name)
            || name == ANY_PARAMETER && curve.parameters.len() == 1
    }

    fn bound(&self, curve: &Curve, parameter: usize) -> Option<Shape> {
        let any = self.bounds.get(ANY_PARAMETER).filter(|_| curve.parameters.len() == 1);
        let named = self.bounds.get(&curve.parameters[parameter]).or(any).copied();
        named.or(self.bounds.is_empty().then_some(Shape::FLAT))
    }

    /// The verdict on a result that grows at least as `power` of its only parameter.
    pub fn judge_power(&self, parameter: &str, power: f64) -> Verdict {
        let named = self.bounds.get(parameter).or(self.bounds.get(ANY_PARAMETER)).copied();
        // At small sizes a logarithm can look like a further power.
        match named.or(self.bounds.is_empty().then_some(Shape::FLAT)) {
            Some(bound) if power > bound.poly + f64::from(bound.log) + 1.0 => Verdict::Worse,
            _ => Verdict::CannotTell,
        }
    }

    pub(super) fn judge(&self, model: &Model, size: Size) -> Verdict {
        let curve = &model.curve;
        let judge = |parameter| {
            let bound = self.bound(curve, parameter)?;
            let chance = if excess(curve, parameter, bound) > EXCESS {
                chance_above(curve, parameter, bound)
            } else {
                0.0
            };
            let is_worse = chance >= CLEARLY && is_borne_out(model, bound)
                || model.is_sum_of_sites()
                    && surely_outgrows(model, &curve.parameters[parameter], bound) == Some(true);
            let is_suspect = is_worse || chance >= SUSPECT;
            Some(match size {
                Size::Large if is_worse => Verdict::Worse,
                Size::Negligible if is_suspect => Verdict::Negligible,
                // Three values seldom rule a shape out, so passing says little.
                _ if is_suspect || curve.fit.axes[parameter].values.len() <= FEWEST_VALUES => {
                    Verdict::CannotTell
                }
                _ => Verdict::Within,
            })
        };
        (0..curve.parameters.len()).filter_map(judge).min().unwrap_or(Verdict::CannotTell)
    }
}

/// The weight of the formulas that break `bound`.
fn chance_above(curve: &Curve, parameter: usize, bound: Shape) -> f64 {
    let is_above = |candidate: &&Candidate| {
        let rising = candidate.terms.iter().filter(|term| term.coefficient > 0.0);
        Shape::fastest(rising.map(|term| term.shapes[parameter])) > bound
    };
    curve.fit.candidates().iter().filter(is_above).map(|candidate| candidate.weight).sum()
}

/// Whether the measurements agree that `bound` is broken, where they can be asked. A model file has none.
fn is_borne_out(model: &Model, bound: Shape) -> bool {
    let curve = &model.curve;
    let mut points = curve.points.clone();
    points
        .retain(|point| point.at[0] > 0.0 && curve.fit.last_change().is_none_or(|start| point.at[0] > start));
    if curve.parameters.len() > 1
        || curve.fit.is_exact
        || bound <= Shape::FLAT
        || points.len() < FEWEST_VALUES
    {
        return true;
    }
    points.order_by(|left, right| left.at[0].total_cmp(&right.at[0]));
    let feels_caches = matches!(model.unit(), Unit::Nanoseconds | Unit::Cycles);
    measured::outgrows(&points, bound, if feels_caches { EXCESS } else { 1.0 })
}

/// Whether even the low end of the prediction a little beyond the range outgrows `bound`.
fn surely_outgrows(model: &Model, parameter: &str, bound: Shape) -> Option<bool> {
    let mut at = model.curve.beyond(1.0);
    let largest = number(&at, parameter)?;
    let allowed = model.predict(&at)?.high * bound.at(LOOK_AHEAD * largest) / bound.at(largest);
    at.insert(parameter.to_owned(), Parameter::Number(LOOK_AHEAD * largest));
    Some(model.predict(&at)?.low > EXCESS * allowed)
}

/// The most by which the formula outgrows `bound`, from a measured value to a little beyond the range.
fn excess(curve: &Curve, parameter: usize, bound: Shape) -> f64 {
    let (Some(largest), Some(best)) = (curve.coordinates(&curve.beyond(1.0)), curve.fit.candidates().first())
    else {
        return 0.0;
    };
    let relative = |x: f64| {
        let mut at = largest;
        at[parameter] = x;
        best.value(&at) / bound.at(x)
    };
    // After a change point only the last formula speaks of growth: a step is not a shape.
    let start = curve.fit.last_change();
    let values = curve.fit.axes[parameter].values.iter().filter(|&&x| start.is_none_or(|start| x > start));
    let least = values.map(|&x| relative(x)).filter(|&ratio| ratio > 0.0).fold(f64::INFINITY, f64::min);
    relative(LOOK_AHEAD * largest[parameter]) / least
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_are_read_as_people_write_them() {
        let bound =
            |text| Expectation::parse(text).unwrap().bounds.get("n").map(|shape| (shape.poly, shape.log));
        for text in ["n*log(n)", "O(n log n)", "2 * n * log2(n) + n", "log(n)*n/p"] {
            assert_eq!(bound(text), Some((1.0, 1)), "{text}");
        }
        for text in ["n^(3/2)", "n**1.5", "n*sqrt(n)", "n²/sqrt(n)"] {
            assert_eq!(bound(text), Some((1.5, 0)), "{text}");
        }
        assert_eq!(bound("O(1)"), None);
        for text in ["", "2^n", "n*", "n^(1/0)", "exp(n)", "n!"] {
            assert!(Expectation::parse(text).is_err(), "{text}");
        }
    }
}
