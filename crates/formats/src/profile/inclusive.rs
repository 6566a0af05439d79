//! Self values from inclusive ones.

use whyslow_model::Diagnostic;

/// Differences below this share of an inclusive value are the rounding of 64-bit sums.
pub(super) const FLOAT_NOISE: f64 = 1e-12;

/// What is left of `inclusive` after `children`, the sum of theirs. Less than `noise` of it is zero.
#[inline]
pub(super) fn remainder(inclusive: f64, children: f64, noise: f64) -> f64 {
    let own = inclusive - children;
    if own.abs() <= noise * inclusive.abs() { 0.0 } else { own }
}

/// The warning for `count` self values of `metric` below zero.
pub(super) fn negative_values(metric: &str, count: u64) -> Diagnostic {
    let message = format!(
        "some contexts have less {metric} than those below them, so their self value is negative; \
         totals are as the file gives them"
    );
    Diagnostic::warning("negative_self", message).times(count)
}
