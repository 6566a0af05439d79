//! Formulas in named parameters, as people read them.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

use whyslow_model::{OrderBy, OrderedMap};

use super::fit::Shape;

/// A sum of terms. A condition in brackets, `[n > 128]`, is 1 where it holds and 0 elsewhere.
#[derive(Clone, Debug, Default)]
pub struct Formula(Vec<Summand>);

#[derive(Clone, Debug)]
struct Summand {
    conditions: Vec<String>,
    coefficient: f64,
    factors: Factors,
    /// How it grows in the parameters. It differs from `factors` where one of those is a function.
    growth: Factors,
}

/// The shape in each parameter that matters.
pub type Factors = BTreeMap<String, Shape>;

impl Formula {
    pub fn term(coefficient: f64, factors: Factors) -> Self {
        Self(vec![Summand { conditions: Vec::new(), coefficient, growth: factors.clone(), factors }])
    }

    /// A function that is no shape, written as `text`, such as `ceil(n / 100)`.
    pub fn function(text: String, growth: Factors) -> Self {
        let factors = [(text, Shape::LINEAR)].into();
        Self(vec![Summand { conditions: Vec::new(), coefficient: 1.0, factors, growth }])
    }

    /// The fastest-growing factor in each parameter.
    pub fn growth(&self) -> Factors {
        let mut fastest = Factors::new();
        for (name, &shape) in
            self.0.iter().filter(|summand| summand.coefficient > 0.0).flat_map(|summand| &summand.growth)
        {
            let most = fastest.entry(name.clone()).or_insert(shape);
            *most = Shape::fastest([*most, shape].into_iter());
        }
        fastest
    }

    pub fn constant(value: f64) -> Self {
        Self::term(value, Factors::new())
    }

    /// This where `condition` holds, and 0 elsewhere.
    #[must_use]
    pub fn when(mut self, condition: &str) -> Self {
        self.0.iter_mut().for_each(|summand| summand.require(condition));
        self
    }

    #[must_use]
    pub fn plus(mut self, other: Self) -> Self {
        for new in other.0 {
            match self.0.iter_mut().find(|old| old.conditions == new.conditions && old.factors == new.factors)
            {
                Some(old) => old.coefficient += new.coefficient,
                None => self.0.push(new),
            }
        }
        self
    }

    pub fn times(&self, other: &Self) -> Self {
        let product = |left: &Summand, right: &Summand| {
            let mut product = Summand { coefficient: left.coefficient * right.coefficient, ..left.clone() };
            right.conditions.iter().for_each(|condition| product.require(condition));
            multiply(&mut product.factors, &right.factors);
            multiply(&mut product.growth, &right.growth);
            Self(vec![product])
        };
        let products = self.0.iter().flat_map(|left| other.0.iter().map(move |right| product(left, right)));
        products.fold(Self::default(), Self::plus)
    }
}

/// Multiplies `factors` by `more`.
pub fn multiply(factors: &mut Factors, more: &Factors) {
    for (name, &shape) in more {
        factors.entry(name.clone()).and_modify(|old| *old = old.times(shape)).or_insert(shape);
    }
    factors.retain(|_, shape| *shape != Shape::FLAT);
}

/// As in `n * log2(n) and p`, or `1` for a constant.
pub fn growth_text(growth: &Factors) -> String {
    let text =
        |(name, shape): (&String, &Shape)| Formula::term(1.0, [(name.clone(), *shape)].into()).to_string();
    if growth.is_empty() { "1".to_owned() } else { growth.iter().map(text).collect::<Vec<_>>().join(" and ") }
}

impl Summand {
    fn require(&mut self, condition: &str) {
        if !self.conditions.iter().any(|known| known == condition) {
            self.conditions.push(condition.to_owned());
        }
    }

    /// Without its sign and conditions: `2.5 * n^2 / p`.
    fn magnitude(&self) -> String {
        let (mut above, mut below) = (Vec::new(), Vec::new());
        for (name, &Shape { poly, log }) in &self.factors {
            if poly != 0.0 {
                if poly > 0.0 { &mut above } else { &mut below }.push(power(name, poly.abs()));
            }
            if log > 0 {
                above.push(power(&format!("log2({name})"), log.into()));
            }
        }
        let (size, divisor) = (self.coefficient.abs(), self.coefficient.abs().recip());
        if !above.is_empty()
            && (1.5..1e7).contains(&divisor)
            && (divisor / divisor.round() - 1.0).abs() < 1e-11
        {
            below.push(divisor.round().to_string());
        } else if above.is_empty() || number(size) != "1" {
            above.insert(0, number(size));
        }
        [vec![above.join(" * ")], below].concat().join(" / ")
    }
}

fn power(base: &str, exponent: f64) -> String {
    let is_whole =
        |&denominator: &f64| ((exponent * denominator).round() - exponent * denominator).abs() < 1e-6;
    match [1.0, 2.0, 3.0, 4.0].into_iter().find(is_whole) {
        _ if exponent == 1.0 => base.to_owned(),
        _ if exponent == 0.5 => format!("sqrt({base})"),
        Some(denominator) if denominator > 1.0 => {
            format!("{base}^({:.0}/{denominator})", exponent * denominator)
        }
        _ => format!("{base}^{}", number(exponent)),
    }
}

/// Four significant digits at any scale, and whole numbers in full.
fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    match value.abs() {
        size if (1e4..1e9).contains(&size) => format!("{value:.0}"),
        size if size == 0.0 || (1e-3..1e4).contains(&size) => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

fn sum(summands: &[&Summand]) -> String {
    let mut text = String::new();
    for summand in summands {
        text += match (text.is_empty(), summand.coefficient < 0.0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        text += &summand.magnitude();
    }
    text
}

impl fmt::Display for Formula {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut summands: Vec<_> = self.0.iter().filter(|summand| summand.coefficient != 0.0).collect();
        summands.order_by_key(|summand| !summand.conditions.is_empty());
        let mut groups: OrderedMap<&[String], Vec<&Summand>> = OrderedMap::default();
        summands.into_iter().for_each(|summand| groups.entry(&summand.conditions).or_default().push(summand));
        let fastest = |summand: &Summand| Shape::fastest(summand.factors.values().copied());
        for summands in groups.values_mut() {
            let size = |summand: &Summand| (summand.factors.len(), fastest(summand));
            summands.order_by(|left, right| size(left).partial_cmp(&size(right)).unwrap_or(Ordering::Equal));
        }
        let group = |(conditions, summands): (&&[String], &Vec<&Summand>)| {
            let brackets = format!("[{}]", conditions.join("] * ["));
            match sum(summands) {
                sum if conditions.is_empty() => sum,
                sum if sum == "1" => brackets,
                sum if summands.len() == 1 => format!("{brackets} * {sum}"),
                sum => format!("{brackets} * ({sum})"),
            }
        };
        let groups: Vec<_> = groups.iter().map(group).collect();
        if groups.is_empty() { out.write_str("0") } else { out.write_str(&groups.join(" + ")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn term(coefficient: f64, name: &str, poly: f64, log: u8) -> Formula {
        Formula::term(coefficient, Factors::from([(name.to_owned(), Shape { poly, log })]))
    }

    #[test]
    fn formulas_read_as_people_write_them() {
        let count = term(1.0 / 64.0, "n", 1.0, 1);
        assert_eq!(count.to_string(), "n * log2(n) / 64");
        let each = Formula::constant(-3.0).plus(term(2.969_78e-8, "p", -2.0 / 3.0, 0));
        assert_eq!(each.to_string(), "-3 + 2.97e-8 / p^(2/3)");
        let guarded = Formula::constant(128.0).plus(term(64.0, "n", -1.0, 0)).when("p > 2");
        assert_eq!(count.times(&guarded).to_string(), "[p > 2] * (log2(n) + 2 * n * log2(n))");
        assert_eq!(Formula::default().to_string(), "0");
    }
}
