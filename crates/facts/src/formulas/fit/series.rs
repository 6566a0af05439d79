//! The measurements that a formula is fitted to, and how noisy they are.

pub use whyslow_model::limits::FORMULA_PARAMETERS as MOST_PARAMETERS;

/// The value of each parameter. Unused ones are 0.
pub type Coordinates = [f64; MOST_PARAMETERS];

/// The repetitions at one setting of the parameters.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub at: Coordinates,
    pub mean: f64,
    /// The standard error of the mean, where there were repetitions.
    pub error: Option<f64>,
}

/// What is believed of the points' relative error before any formula is fitted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Noise {
    pub variance: f64,
    /// How many points' worth of evidence that is.
    pub weight: f64,
}

impl Noise {
    const WITHOUT_REPETITIONS: Self = Self { variance: 0.02 * 0.02, weight: 1.0 };
    /// Repetitions that agree do not show that the formula is right.
    const LEAST_VARIANCE: f64 = 0.002 * 0.002;

    pub fn of(points: &[Point]) -> Self {
        let relative = |(point, weight): (&Point, f64)| Some((point.error? * weight).powi(2));
        let known: Vec<f64> = points.iter().zip(weights(points)).filter_map(relative).collect();
        if 2 * known.len() < points.len() {
            return Self::WITHOUT_REPETITIONS;
        }
        let variance = known.iter().sum::<f64>() / known.len() as f64;
        Self { variance: variance.clamp(Self::LEAST_VARIANCE, 1e6), weight: 4.0 }
    }

    /// The belief as a sum of squares.
    pub fn prior(self) -> f64 {
        self.weight * self.variance
    }
}

/// One over each value's size, which makes errors relative.
pub(super) fn weights(points: &[Point]) -> Vec<f64> {
    let floor = floor(points);
    points.iter().map(|point| point.mean.abs().max(floor).recip()).collect()
}

/// The size below which errors count as absolute: an error relative to zero has no meaning.
pub(super) fn floor(points: &[Point]) -> f64 {
    let sizes = || points.iter().map(|point| point.mean.abs()).filter(|&size| size > 0.0);
    let (Some(least), Some(most)) = (sizes().reduce(f64::min), sizes().reduce(f64::max)) else { return 1.0 };
    let has = |sign: f64| points.iter().any(|point| sign * point.mean > 0.0);
    least.max(most * if has(1.0) && has(-1.0) { 0.1 } else { 1e-100 })
}

/// The values that `parameter` takes, rising.
pub fn distinct(points: &[Point], parameter: usize) -> Vec<f64> {
    let mut values: Vec<f64> = points.iter().map(|point| point.at[parameter]).collect();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    values
}
