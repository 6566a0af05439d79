//! Whether two sets of measurements differ, and by how much.

mod correction;
mod interval;
mod rank;
mod welch;

use statrs::function::erf::{erfc, erfc_inv};

pub(crate) use correction::adjust;
pub(crate) use interval::ratio_interval;
pub(crate) use rank::{least_runs, rank_test, smallest_p, untied_cdf};
pub(crate) use welch::{student_p, student_quantile, welch};

/// The chance that a 95% interval misses the truth.
const INTERVAL_MISSES: f64 = 0.05;

/// The chance that a standard normal value is further from zero than `z`.
pub(crate) fn normal_p(z: f64) -> f64 {
    erfc(z.abs() / std::f64::consts::SQRT_2)
}

/// The inverse of [`normal_p`].
pub(crate) fn normal_quantile(p: f64) -> f64 {
    std::f64::consts::SQRT_2 * erfc_inv(p)
}
