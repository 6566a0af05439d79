//! The centre and spread of repeated measurements.

use whyslow_model::Observed;

/// The median of values in ascending order, of which there is at least one.
pub(crate) fn median_of_sorted(sorted: &[f64]) -> f64 {
    f64::midpoint(sorted[(sorted.len() - 1) / 2], sorted[sorted.len() / 2])
}

/// The median of at least one value.
pub(crate) fn median(values: &[f64]) -> f64 {
    median_of_sorted(&sorted(values))
}

pub(crate) fn sorted(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted
}

/// What a set of repetitions comes to without their order statistics.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moments {
    pub n: Option<u64>,
    pub mean: f64,
    /// The sample standard deviation.
    pub deviation: Option<f64>,
}

impl Moments {
    pub fn of(values: &[f64]) -> Self {
        let n = values.len() as f64;
        // Summing distances from the first value keeps equal values exactly equal to their mean.
        let mean = values[0] + values.iter().map(|value| value - values[0]).sum::<f64>() / n;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Self {
            n: Some(values.len() as u64),
            mean,
            deviation: (n > 1.0).then(|| (squares / (n - 1.0)).sqrt()),
        }
    }

    pub fn of_observed(observed: &Observed) -> Option<Self> {
        match *observed {
            Observed::Samples(ref values) => Some(Self::of(values)),
            Observed::Summary { n, mean, deviation } => Some(Self { n, mean, deviation }),
            _ => None,
        }
    }
}

/// The figure that stands for a benchmark's repetitions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Centre {
    #[default]
    Median,
    /// Where a coarse clock makes most times equal, so that a median moves in whole ticks.
    Mean,
}

impl Centre {
    /// It is the mean, whichever is asked for, where the source kept no more.
    pub fn of(self, observed: &Observed) -> Option<f64> {
        match observed {
            Observed::Samples(values) if self == Self::Median => Some(median(values)),
            _ => Moments::of_observed(observed).map(|moments| moments.mean),
        }
    }
}

/// The number of repetitions, where it is known.
pub(crate) fn repetitions(observed: &Observed) -> Option<usize> {
    match observed {
        Observed::Samples(values) => Some(values.len()),
        Observed::Summary { n, .. } => n.map(|n| n as usize),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn centre_and_spread() {
        assert_eq!((median(&[9.0, 1.0, 2.0]), median(&[4.0, 1.0, 2.0, 9.0])), (2.0, 3.0));
        assert_eq!(Moments::of(&[1.0, 3.0, 5.0]), Moments { n: Some(3), mean: 3.0, deviation: Some(2.0) });
        assert_eq!(Moments::of(&[0.1; 7]).deviation, Some(0.0));
        assert_eq!(Moments::of(&[5.0]).deviation, None);
    }
}
