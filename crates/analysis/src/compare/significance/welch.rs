//! Welch's t-test, for runs too few for ranks and for logs that keep only a mean and a deviation.

use statrs::function::beta::{beta_reg, inv_beta_reg};

use super::{INTERVAL_MISSES, normal_p, normal_quantile};
use crate::stats::sample::Moments;

/// Past this many degrees of freedom, Student's distribution is the normal one to five digits.
const AS_NORMAL: f64 = 1e5;

/// A difference of means, new minus base.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Difference {
    value: f64,
    /// Its standard error.
    pub error: f64,
    freedom: f64,
}

/// `None` unless both sides have a deviation and at least two runs. Without a count of runs, a deviation
/// is the standard error of the mean, or a bound on it.
pub(crate) fn welch(base: Moments, new: Moments) -> Option<Difference> {
    let part = |side: Moments| match side.n {
        None => Some((side.deviation?.powi(2), f64::INFINITY)),
        Some(n @ 2..) => Some((side.deviation?.powi(2) / n as f64, n as f64 - 1.0)),
        Some(_) => None,
    };
    let ((first, first_freedom), (second, second_freedom)) = (part(base)?, part(new)?);
    let (value, variance) = (new.mean - base.mean, first + second);
    let share = if variance > 0.0 { first / variance } else { 0.5 };
    let freedom = 1.0 / (share.powi(2) / first_freedom + (1.0 - share).powi(2) / second_freedom);
    (value.is_finite() && variance.is_finite()).then(|| Difference { value, error: variance.sqrt(), freedom })
}

impl Difference {
    pub fn p(self) -> f64 {
        if self.value == 0.0 { 1.0 } else { student_p(self.value / self.error, self.freedom) }
    }

    /// The 95% interval.
    pub fn interval(self) -> (f64, f64) {
        let half = self.error * student_quantile(self.freedom);
        (self.value - half, self.value + half)
    }
}

/// The chance that a value of Student's distribution is further from zero than `t`.
pub(crate) fn student_p(t: f64, freedom: f64) -> f64 {
    if freedom > AS_NORMAL { normal_p(t) } else { beta_reg(freedom / 2.0, 0.5, freedom / (freedom + t * t)) }
}

/// The half-width of the interval that holds 95% of Student's distribution.
pub(crate) fn student_quantile(freedom: f64) -> f64 {
    if freedom > AS_NORMAL {
        return normal_quantile(INTERVAL_MISSES);
    }
    (freedom * (1.0 / inv_beta_reg(freedom / 2.0, 0.5, INTERVAL_MISSES) - 1.0)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_those_of_the_tables() {
        for (freedom, expected) in [(1.0, 12.706), (4.0, 2.776), (30.0, 2.042), (5e4, 1.960), (1e9, 1.960)] {
            assert!((student_quantile(freedom) - expected).abs() < 1e-3, "{freedom}");
            assert!((student_p(expected, freedom) - 0.05).abs() < 1e-4, "{freedom}");
        }
    }

    #[test]
    fn equal_spreads_pool_their_degrees_of_freedom() {
        let side = |mean| Moments { n: Some(8), mean, deviation: Some(2.0) };
        // The standard error is 1, and 2.145 is the 95% point for 14 degrees of freedom.
        let difference = welch(side(10.0), side(12.145)).unwrap();
        assert!((difference.p() - 0.05).abs() < 1e-4 && difference.interval().0.abs() < 1e-3);
        assert!(welch(side(1.0), Moments { deviation: None, ..side(2.0) }).is_none());
    }
}
