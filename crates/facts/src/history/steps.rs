//! Finds where a sequence of values steps from one level to another.
//!
//! The test statistic is the largest standardised rank sum over all splits. Its p is an upper bound on
//! the permutation p, which needs no random numbers and reaches as far into the tail as a large suite asks.

use std::f64::consts::TAU;
use std::ops::Range;

use whyslow_model::OrderBy;

use crate::comparison::{reaches, relative};
use crate::statistics::{median, normal_p, untied_cdf};

/// The fewest values on either side of a tested split.
pub const LEAST_SIDE: usize = 5;
/// Shorter windows cannot give a p small enough to be worth testing.
const SHORTEST_WINDOW: usize = 14;
/// A rank sum that is less than this many deviations from its mean is never significant.
const LEAST_DEVIATIONS: f64 = 2.0;

/// A step before the value at `at`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Split {
    pub at: usize,
    /// There is none for an exact metric, whose steps need no test.
    pub p: Option<f64>,
}

/// A split, with the medians of the stretches on either side of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Step {
    pub split: Split,
    pub before: f64,
    pub after: f64,
}

/// The most significant split of `values`.
///
/// A rise that is later undone hardly shows in any split of the whole, so overlapping windows of half,
/// a quarter and so on are searched too. Each size gets half as much of alpha as the one above it.
pub(super) fn best_split(values: &[f64]) -> Option<Split> {
    let mut best: Option<(f64, usize, Range<usize>)> = None;
    let sizes = (0..usize::BITS).map(|level| (level, values.len() >> level));
    let sizes: Vec<_> =
        sizes.take_while(|&(level, length)| level == 0 || length >= SHORTEST_WINDOW).collect();
    for &(level, length) in &sizes {
        let windows = (2_usize << level) - 1;
        let parts_of_alpha = windows as f64 * 2_f64.powi((level as i32 + 1).min(sizes.len() as i32 - 1));
        for window in 0..windows {
            let start = (values.len() - length) * window / (windows - 1).max(1);
            if let Some((p, at)) = rank_split(&values[start..start + length])
                && best.as_ref().is_none_or(|best| p * parts_of_alpha < best.0)
            {
                best = Some((p * parts_of_alpha, at, start..start + length));
            }
        }
    }
    let (p, at, window) = best?;
    Some(Split { at: window.start + locate(&values[window], at), p: Some(p.min(1.0)) })
}

/// The steps of `values`, given their significant `first` split. Further ones must reach `level`.
pub(super) fn all_steps(values: &[f64], first: Split, level: f64, floor: f64) -> Vec<Step> {
    let mut splits = vec![first];
    let mut pending = vec![0..first.at, first.at..values.len()];
    while let Some(Range { start, end }) = pending.pop() {
        if let Some(split) = best_split(&values[start..end]).filter(|split| split.p <= Some(level)) {
            splits.push(Split { at: start + split.at, ..split });
            pending.extend([start..start + split.at, start + split.at..end]);
        }
    }
    splits.order_by_key(|split| split.at);
    // Each is placed again now that its neighbours are known, and no other step blurs its two levels.
    for position in 0..splits.len() {
        let start = position.checked_sub(1).map_or(0, |before| splits[before].at);
        let end = splits.get(position + 1).map_or(values.len(), |after| after.at);
        splits[position].at = start + locate(&values[start..end], splits[position].at - start);
    }
    loop {
        let steps = measure(values, &splits);
        let sizes = steps.iter().map(|step| relative(step.before, step.after).abs()).enumerate();
        match sizes.min_by(|left, right| left.1.total_cmp(&right.1)) {
            Some((smallest, size)) if !reaches(size, floor) => splits.remove(smallest),
            _ => return steps,
        };
    }
}

/// The steps of an exact metric: every move from one value to the next that reaches `floor`.
pub(super) fn exact_steps(values: &[f64], floor: f64) -> Vec<Step> {
    let step = |at: usize| Step { split: Split { at, p: None }, before: values[at - 1], after: values[at] };
    (1..values.len())
        .map(step)
        .filter(|step| reaches(relative(step.before, step.after).abs(), floor))
        .collect()
}

/// The level of a stretch, which is never empty.
fn level_of(values: &[f64]) -> f64 {
    median(values.iter().copied()).unwrap_or_default()
}

fn measure(values: &[f64], splits: &[Split]) -> Vec<Step> {
    let bounds: Vec<_> =
        [0].into_iter().chain(splits.iter().map(|split| split.at)).chain([values.len()]).collect();
    let levels: Vec<_> = bounds.windows(2).map(|pair| level_of(&values[pair[0]..pair[1]])).collect();
    splits
        .iter()
        .zip(levels.windows(2))
        .map(|(&split, pair)| Step { split, before: pair[0], after: pair[1] })
        .collect()
}

/// p and the position of the split with the largest standardised rank sum.
fn rank_split(values: &[f64]) -> Option<(f64, usize)> {
    let n = values.len();
    let mut order: Vec<usize> = (0..n).collect();
    order.sort_unstable_by(|&left, &right| values[left].total_cmp(&values[right]));
    // Mid-ranks, less their mean.
    let (mut ranks, mut below) = (vec![0.0; n], 0);
    for tied in order.chunk_by(|&left, &right| values[left] == values[right]) {
        tied.iter().for_each(|&at| ranks[at] = (2.0 * below as f64 + tied.len() as f64 - n as f64) / 2.0);
        below += tied.len();
    }
    let deviation = |at: usize| (at as f64 * (n - at) as f64 * (n + 1) as f64 / 12.0).sqrt();
    let splits = LEAST_SIDE..=n.checked_sub(LEAST_SIDE)?;
    let mut sum: f64 = ranks[..LEAST_SIDE - 1].iter().sum();
    let scores = splits.clone().map(|at| {
        sum += ranks[at - 1];
        (sum.abs() / deviation(at), at)
    });
    let (z, at) =
        scores.max_by(|left, right| left.0.total_cmp(&right.0)).filter(|(z, _)| *z >= LEAST_DEVIATIONS)?;

    // The sum of each split's own tail is tight in short windows.
    let tail = |at: usize| {
        let most_u = at as f64 * (n - at) as f64 / 2.0 - z * deviation(at) + 1e-9;
        if most_u < 0.0 { Some(0.0) } else { untied_cdf(at, n - at).map(|cdf| 2.0 * cdf[most_u as usize]) }
    };
    let normal_tail = normal_p(z);
    let summed: f64 = splits.map(|at| tail(at).unwrap_or(normal_tail)).sum();
    // In long ones, Miller and Siegmund's limit for a maximally selected statistic is.
    let density = (-z * z / 2.0).exp() / TAU.sqrt();
    let span = 2.0 * ((n - LEAST_SIDE) as f64 / LEAST_SIDE as f64).ln();
    Some((summed.min(density * ((z - 1.0 / z) * span + 4.0 / z)), at))
}

/// The split that puts the values nearest to the two medians that `near` gives. Unlike the rank sum, it
/// is not drawn towards the middle, and may lie at the very edge.
fn locate(values: &[f64], near: usize) -> usize {
    let (before, after) = (level_of(&values[..near]), level_of(&values[near..]));
    let mut cost = 0.0;
    let costs = (1..values.len()).map(|at| {
        cost += (values[at - 1] - before).abs() - (values[at - 1] - after).abs();
        (cost, at.abs_diff(near), at)
    });
    costs
        .min_by(|left, right| left.0.total_cmp(&right.0).then(left.1.cmp(&right.1)))
        .map_or(near, |best| best.2)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps_in(levels: &[(usize, f64)], seed: u64) -> Vec<usize> {
        let mut random = fastrand::Rng::with_seed(seed);
        let values = levels.iter().flat_map(|&(count, level)| std::iter::repeat_n(level, count));
        let values: Vec<f64> = values.map(|level| level + random.f64()).collect();
        let first = best_split(&values).filter(|split| split.p <= Some(0.001));
        first
            .map_or(Vec::new(), |first| all_steps(&values, first, 0.001, 0.02))
            .iter()
            .map(|step| step.split.at)
            .collect()
    }

    #[test]
    fn steps_are_found_at_their_commits() {
        for seed in 0..20 {
            assert_eq!(steps_in(&[(60, 100.0)], seed), [0; 0]);
            assert_eq!(steps_in(&[(9, 100.0), (51, 105.0)], seed), [9]);
            assert_eq!(steps_in(&[(20, 100.0), (20, 110.0), (20, 100.0)], seed), [20, 40]);
            assert_eq!(steps_in(&[(15, 100.0), (30, 110.0), (12, 130.0)], seed), [15, 45]);
            assert_eq!(steps_in(&[(30, 100.0), (30, 101.0)], seed), [0; 0], "below the floor");
        }
    }

    #[test]
    fn p_is_no_smaller_than_that_of_shuffling() {
        let mut random = fastrand::Rng::with_seed(3);
        for length in [10, 24, 70] {
            let mut values: Vec<f64> = (0..length).map(f64::from).collect();
            let mut is_alarm = || {
                random.shuffle(&mut values);
                best_split(&values).is_some_and(|split| split.p <= Some(0.05))
            };
            let alarms = (0..2000).filter(|_| is_alarm()).count();
            assert!((10..=115).contains(&alarms), "{alarms} alarms in 2,000 at length {length}");
        }
    }
}
