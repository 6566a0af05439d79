//! Fits a formula to numbers, and predicts from it with an interval.

mod candidate;
mod price;
mod search;
mod segments;
mod series;
mod shape;
mod solve;

use serde::{Deserialize, Serialize};
use whyslow_model::{OrderBy, Unit};

pub use candidate::Candidate;
use segments::{Segment, candidates_at, value};
use series::Noise;
pub use series::{Coordinates, MOST_PARAMETERS, Point, distinct};
pub use shape::Shape;

/// The values of a parameter that a shape needs: one more than a term and a constant take.
pub const FEWEST_VALUES: usize = 3;

/// The 95% quantile of the normal distribution, which turns a typical error into half an interval.
const TYPICAL_TO_BOUND: f64 = 1.645;
/// The least error assumed per doubling beyond the range, since programs change in ways that no
/// measurement announced. This is for the fewest values; it shrinks quickly with each further one.
const DRIFT: f64 = 0.2;

/// Relative differences below this come from arithmetic, not from the program.
const ROUNDING: f64 = 1e-8;

/// What was measured of one parameter, and how well its largest value is predicted from the others.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Axis {
    /// Rising.
    pub values: Vec<f64>,
    /// The root mean square of the back-test's errors, as logarithms of ratios.
    pub backtest: Option<f64>,
}

/// A value with its 90% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// As in `4.1 ms (90% interval 3.9 ms to 4.4 ms)`.
    pub fn show(self, unit: &Unit) -> String {
        match [self.value, self.low, self.high].map(|each| unit.show(each)) {
            [value, low, high] if low == high => value,
            [value, low, high] => format!("{value} (90% interval {low} to {high})"),
        }
    }

    /// The value and both bounds through `change`, which must keep their order.
    #[must_use]
    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self { value: change(self.value), low: change(self.low), high: change(self.high) }
    }
}

/// The formulas of one series, with all that is needed to predict from them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fit {
    pub axes: Vec<Axis>,
    pub segments: Vec<Segment>,
    /// What values were divided by, so that no unit overflows.
    pub scale: f64,
    /// See [`series::floor`].
    floor: f64,
    /// The variance of the relative error of a point's mean.
    noise: f64,
    /// Whether no value was below zero.
    never_negative: bool,
    /// Whether the formulas give every point to rounding.
    pub is_exact: bool,
    /// Lower is better. Comparable between fits to proportional values.
    pub score: f64,
}

impl Fit {
    /// Fits at least one point, each with a finite mean and its own coordinates. With `may_have_lead_in`, the
    /// smallest sizes are set aside if the others clearly follow a simpler formula.
    pub fn new(points: &[Point], parameters: usize, may_have_lead_in: bool) -> Self {
        let largest = points.iter().map(|point| point.mean.abs()).fold(0.0, f64::max);
        let scale = if largest > 0.0 { largest } else { 1.0 };
        let scaled = |point: &Point| Point {
            at: point.at,
            mean: point.mean / scale,
            error: point.error.map(|error| error / scale),
        };
        let mut points: Vec<Point> = points.iter().map(scaled).collect();
        points.order_by(|left, right| left.at[0].total_cmp(&right.at[0]));
        let (noise, floor) = (Noise::of(&points), series::floor(&points));
        let skipped = if may_have_lead_in && parameters == 1 { segments::lead_in(&points, noise) } else { 0 };
        let (lead_in, settled) = points.split_at(skipped);
        let (mut segments, score) = segments::segments(settled, parameters, noise);
        segments.splice(..0, segments::of_lead_in(lead_in, noise));
        let is_met = |point: &Point| {
            let miss = (value(&segments, &point.at) - point.mean).abs().max(point.error.unwrap_or(0.0));
            miss <= ROUNDING * point.mean.abs().max(floor)
        };
        let is_exact = points.len() >= FEWEST_VALUES.min(1 + 2 * parameters) && settled.iter().all(is_met);
        let axis = |parameter| {
            let values = distinct(&points, parameter);
            let largest = (values.len() > FEWEST_VALUES).then(|| values[values.len() - 1]);
            let backtest = largest.map(|largest| backtest(settled, parameters, parameter, largest, floor));
            Axis { values, backtest }
        };
        Self {
            axes: (0..parameters).map(axis).collect(),
            segments,
            scale,
            floor,
            noise: noise.variance,
            never_negative: points.iter().all(|point| point.mean >= 0.0),
            is_exact,
            score,
        }
    }

    /// The formulas that hold at the largest sizes, the best first.
    pub fn candidates(&self) -> &[Candidate] {
        self.segments.last().map_or(&[], |segment| &segment.candidates)
    }

    /// The last value measured before the last change point.
    pub fn last_change(&self) -> Option<f64> {
        self.segments.iter().filter_map(|segment| segment.until).next_back()
    }

    /// The value of the best formula.
    pub fn value(&self, at: &Coordinates) -> f64 {
        value(&self.segments, at) * self.scale
    }

    /// Whether a constant term of this size, before scaling, is only rounding.
    pub fn is_rounding(&self, constant: f64) -> bool {
        constant.abs() <= ROUNDING * self.floor
    }

    /// The worst parameter's back-test error, relative to the value.
    pub fn backtest_error(&self) -> Option<f64> {
        self.axes.iter().filter_map(|axis| axis.backtest).reduce(f64::max).map(f64::exp_m1)
    }

    /// `None` where the formula is undefined.
    pub fn predict(&self, at: &Coordinates) -> Option<Estimate> {
        let value = Some(value(&self.segments, at)).filter(|value| (value * self.scale).is_finite())?;
        let (mut low, mut high) = (value, value);
        if !self.is_exact || self.axes.iter().any(|axis| axis.backtest.is_none_or(|error| error > 1e-6)) {
            (low, high) = candidate::interval(candidates_at(&self.segments, at), at, self.floor)?;
            let doubt = TYPICAL_TO_BOUND * self.extrapolation_error(at);
            let size = value.abs().max(if value > 0.0 && self.never_negative { 0.0 } else { self.floor });
            low = value - (value - low).hypot(size * (-doubt).exp_m1());
            high = value + (high - value).hypot(size * doubt.exp_m1());
        }
        let least = if self.never_negative { 0.0 } else { f64::NEG_INFINITY };
        Some(Estimate { value, low, high }.map(|each| each.max(least) * self.scale))
    }

    /// The typical error, as a logarithm, that going beyond the measured range adds. It is what the
    /// back-test missed by, apart from noise, and it grows like a random walk with the distance.
    fn extrapolation_error(&self, at: &Coordinates) -> f64 {
        let variance = |(axis, &x): (&Axis, &f64)| {
            let [first, .., before, last] = axis.values[..] else { return 0.0 };
            let doublings = match first > 0.0 && x > 0.0 {
                true => (x / last).log2().max((first / x).log2()),
                false => {
                    ((x - last).max(first - x).max(0.0) / (last - first)).ln_1p() / std::f64::consts::LN_2
                }
            };
            let step = if before > 0.0 { (last / before).log2() } else { 1.0 };
            let missed = axis.backtest.map_or(0.0, |error| (error * error - self.noise).max(0.0));
            let drift = DRIFT / ((axis.values.len() + 1).saturating_sub(FEWEST_VALUES).max(1) as f64).powi(2);
            doublings.max(0.0) * (missed / step + drift * drift)
        };
        self.axes.iter().zip(at).map(variance).sum::<f64>().sqrt()
    }
}

/// Searches again without the points at which `parameter` is `largest`, and predicts those.
fn backtest(points: &[Point], parameters: usize, parameter: usize, largest: f64, floor: f64) -> f64 {
    let (hidden, shown): (Vec<Point>, Vec<Point>) =
        points.iter().partition(|point| point.at[parameter] == largest);
    let (segments, _) = segments::segments(&shown, parameters, Noise::of(&shown));
    let error = |point: &Point| {
        let predicted = value(&segments, &point.at);
        match predicted / point.mean {
            ratio if ratio > 0.0 && ratio.is_finite() => ratio.ln(),
            _ => ((predicted - point.mean).abs() / point.mean.abs().max(floor)).min(f64::MAX).ln_1p(),
        }
    };
    (hidden.iter().map(|point| error(point).powi(2)).sum::<f64>() / hidden.len() as f64).sqrt()
}
