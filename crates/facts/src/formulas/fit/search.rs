//! Finds the formulas that predict left-out points best, with a price on complexity.

use whyslow_model::{OrderBy, OrderedSet};

use super::candidate::{Candidate, Term};
use super::price;
use super::series::{MOST_PARAMETERS, Noise, Point, weights};
use super::shape::{FIRST_RARE, Factors, SHAPES};
use super::solve::{MOST_TERMS, Solution, Solver};

/// Squared relative errors below this are rounding.
const EXACT: f64 = 1e-20;
/// What stands for the noise where a formula fits exactly.
const EXACT_NOISE: f64 = 1e-12;

/// The search ends when it has tried all changes to this many of the best formulas.
const BEAM: usize = 3;
const MOST_ROUNDS: usize = 40;
/// Formulas kept for intervals, and how far behind the best they may score.
const MOST_KEPT: usize = 16;
const KEPT_WITHIN: f64 = 12.0;

/// Terms in falling order, so that one formula has one form.
type Form = [Factors; MOST_TERMS];
const NO_TERM: Factors = [0; MOST_PARAMETERS];

struct Tried {
    form: Form,
    score: f64,
    price: f64,
    solution: Solution,
    is_expanded: bool,
}

/// The outcome of a search.
pub(super) struct Found {
    /// The best first. At least one.
    pub candidates: Vec<Candidate>,
    /// The best one's price and leave-one-out error.
    pub price: f64,
    pub left_out: f64,
}

struct Search<'a> {
    points: &'a [Point],
    parameters: usize,
    most_terms: usize,
    noise: Noise,
    weights: Vec<f64>,
    /// The values of each shape of each parameter, empty where the shape does not suit.
    shapes: Vec<Vec<f64>>,
    solver: Solver,
    seen: OrderedSet<Form>,
    /// The best first.
    best: Vec<Tried>,
}

/// The best formulas of at most `most_terms` terms. Values must be scaled to about 1.
pub(super) fn search(points: &[Point], parameters: usize, most_terms: usize, noise: Noise) -> Found {
    let weights = weights(points);
    let mut shapes = Vec::with_capacity(parameters * SHAPES.len());
    for parameter in 0..parameters {
        let values = || points.iter().map(move |point| point.at[parameter]);
        let least = values().fold(f64::INFINITY, f64::min);
        shapes.extend(SHAPES.iter().map(|shape| match shape.suits(least) {
            true => values().map(|x| shape.at(x)).collect(),
            false => Vec::new(),
        }));
    }
    let solver = Solver::new(&weights, points.iter().map(|point| point.mean));
    let most_terms = most_terms.min(points.len().saturating_sub(2));
    let (seen, best) = Default::default();
    let mut search = Search { points, parameters, most_terms, noise, weights, shapes, solver, seen, best };
    search.seed();
    for _ in 0..if parameters > 1 { MOST_ROUNDS } else { 0 } {
        let Some(next) = search.best.iter_mut().take(BEAM).find(|tried| !tried.is_expanded) else { break };
        next.is_expanded = true;
        let form = next.form;
        search.change(form);
        search.extend(form);
    }
    search.finish()
}

/// The score of a fit to `points` points. Lower is better.
pub(super) fn score(points: usize, left_out: f64, price: f64, noise: Noise, is_exact: bool) -> f64 {
    let prior = if is_exact { EXACT_NOISE.min(noise.prior()) } else { noise.prior() };
    (points as f64 + noise.weight) * (left_out + prior).ln() + price
}

impl Search<'_> {
    /// Every formula in one parameter, or the sums and products of common shapes in several.
    fn seed(&mut self) {
        self.consider([NO_TERM; MOST_TERMS]);
        for first in 0..self.parameters {
            let last_shape = if self.parameters == 1 { SHAPES.len() as u8 } else { FIRST_RARE };
            for shape in 1..last_shape {
                let term = with(NO_TERM, first, shape);
                self.consider([term, NO_TERM, NO_TERM]);
                for (second, other) in common(self.parameters).filter(|&(second, _)| second >= first) {
                    self.consider([term, with(NO_TERM, second, other), NO_TERM]);
                    if second > first {
                        self.consider([with(term, second, other), NO_TERM, NO_TERM]);
                    }
                }
            }
        }
    }

    /// Tries `form` without each term, and with each factor replaced, alone or wherever it occurs.
    fn change(&mut self, form: Form) {
        for (position, term) in form.into_iter().enumerate().filter(|&(_, term)| term != NO_TERM) {
            self.consider(with(form, position, NO_TERM));
            for parameter in 0..self.parameters {
                let old = term[parameter];
                for new in 0..if old == 0 { FIRST_RARE } else { SHAPES.len() as u8 } {
                    self.consider(with(form, position, with(term, parameter, new)));
                    let replace = |each: Factors| match each != NO_TERM && each[parameter] == old {
                        true => with(each, parameter, new),
                        false => each,
                    };
                    self.consider(form.map(replace));
                }
            }
        }
    }

    /// Tries `form` with one more term: a new one, or one of its own with a factor changed.
    fn extend(&mut self, form: Form) {
        let Some(free) = form.iter().position(|&term| term == NO_TERM) else { return };
        for &term in &form[..=free] {
            for parameter in 0..self.parameters {
                for shape in 0..FIRST_RARE {
                    self.consider(with(form, free, with(term, parameter, shape)));
                }
            }
        }
        if free == 2 {
            self.consider(with(form, free, std::array::from_fn(|each| form[0][each].max(form[1][each]))));
        }
    }

    fn consider(&mut self, mut form: Form) {
        form.order_by(|left, right| right.cmp(left));
        let terms = &form[..form.iter().take_while(|&&term| term != NO_TERM).count()];
        if terms.len() > self.most_terms || !self.seen.insert(form) {
            return;
        }
        let Some(mut price) = price::of_terms(terms, self.parameters) else { return };
        let Some(solution) = self.solve(terms) else { return };
        let count = self.points.len();
        // With one point to spare, small whole numbers fit some formula exactly by chance.
        let is_exact = solution.residual < EXACT * count as f64 && count > 2 * terms.len();
        let sign = if self.points.iter().all(|point| point.mean < 0.0) { -1.0 } else { 1.0 };
        let negative = solution.coefficients[1..].iter().filter(|&&each| sign * each < 0.0).count();
        price += price::NEGATIVE_TERM * negative as f64;
        let faint = (0..terms.len()).filter(|&term| solution.visibility(term) < price::FAINT_BELOW).count();
        price += price::FAINT_TERM * faint as f64;
        if sign * solution.coefficients[0] < 0.0 && !is_exact {
            price += price::NEGATIVE_CONSTANT;
        }
        let score = score(count, if is_exact { 0.0 } else { solution.left_out }, price, self.noise, is_exact);
        let place = self.best.partition_point(|tried| tried.score <= score);
        if place < MOST_KEPT {
            self.best.truncate(MOST_KEPT - 1);
            self.best.insert(place, Tried { form, score, price, solution, is_expanded: false });
        }
    }

    fn solve(&mut self, terms: &[Factors]) -> Option<Solution> {
        for (position, term) in terms.iter().enumerate() {
            let column = self.solver.column(position);
            column.copy_from_slice(&self.weights);
            for (parameter, &shape) in term.iter().enumerate().filter(|&(_, &shape)| shape != 0) {
                let values = &self.shapes[parameter * SHAPES.len() + usize::from(shape)];
                if values.is_empty() {
                    return None;
                }
                column.iter_mut().zip(values).for_each(|(cell, value)| *cell *= value);
            }
        }
        self.solver.solve(terms.len())
    }

    fn finish(mut self) -> Found {
        let Tried { score: least, price, solution: Solution { left_out, .. }, .. } = self.best[0];
        self.best.retain(|tried| tried.score <= least + KEPT_WITHIN);
        let likelihood = |tried: &Tried| ((least - tried.score) / 2.0).exp();
        let whole: f64 = self.best.iter().map(likelihood).sum();
        let candidate = |tried: &Tried| {
            let Solution { coefficients, triangle, residual, .. } = tried.solution;
            let term = |(factors, &coefficient): (&Factors, &f64)| Term {
                coefficient,
                shapes: factors[..self.parameters].iter().map(|&shape| SHAPES[usize::from(shape)]).collect(),
            };
            let width = 1 + tried.form.iter().filter(|&&term| term != NO_TERM).count();
            let forms = std::iter::once(&NO_TERM).chain(&tried.form);
            let freedom = (self.points.len() - width) as f64 + self.noise.weight;
            Candidate {
                weight: likelihood(tried) / whole,
                terms: forms.zip(&coefficients).take(width).map(term).collect(),
                triangle: (0..width)
                    .map(|column| (0..=column).map(|row| triangle[row][column]).collect())
                    .collect(),
                variance: (residual + self.noise.prior()) / freedom,
                freedom,
            }
        };
        Found { candidates: self.best.iter().map(candidate).collect(), price, left_out }
    }
}

fn common(parameters: usize) -> impl Iterator<Item = (usize, u8)> {
    (0..parameters).flat_map(|parameter| (1..FIRST_RARE).map(move |shape| (parameter, shape)))
}

fn with<T, const N: usize>(mut array: [T; N], position: usize, value: T) -> [T; N] {
    array[position] = value;
    array
}
