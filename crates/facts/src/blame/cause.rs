//! The late rank behind a blamed context, and the code in which it does more than the others.

use std::sync::Arc;

use whyslow_model::{FrameKind, OrderBy, PathId, Value, limits};

use super::contexts::{Contexts, Site};
use super::ranks::{Rank, Ranks};

/// The share of the blamed context's excess that a context below it must hold to be the cause instead.
const LEAST_SHARE_OF_EXCESS: f64 = 0.5;
/// Ranks that do more in the cause must wait less, by at least this correlation.
const WEAKEST_CORRELATION: f64 = -0.5;
const LEAST_EXPLAINED: f64 = 0.1;

#[derive(Debug)]
pub struct Cause {
    pub late: Rank,
    /// The other ranks that spend more than the mean in the cause, slowest first.
    pub others: Vec<Rank>,
    pub site: Site,
    /// From below the blamed context to the cause, or the blamed context itself if that is the cause.
    pub chain: Vec<Arc<str>>,
    /// The late rank's time in the cause, less the mean.
    pub excess: f64,
    /// Each rank's time in the cause.
    pub by_rank: Vec<(Rank, f64)>,
    /// Between the ranks' time in the cause and their wait.
    pub correlation: f64,
    /// The share of the wait that the late rank's extra work can account for.
    pub explains: f64,
    /// Whether the excess is so few samples that chance may have given it.
    pub may_be_noise: bool,
    /// If the late rank makes up for the excess in other calls of the same function: the innermost step of the
    /// chain that it is slower in over all its calls.
    pub in_all_calls: Option<Box<Cause>>,
}

/// The computation of each rank's main thread, ordered so that any subtree's is one slice.
pub struct Computation<'a> {
    contexts: &'a Contexts<'a>,
    ranks: &'a Ranks,
    /// By path: its position in preorder, and the number of paths in its subtree.
    subtrees: Vec<(usize, usize)>,
    preorder: Vec<PathId>,
    values: Vec<&'a Value>,
    /// By path: the inclusive mean over ranks.
    means: Vec<f64>,
}

impl<'a> Computation<'a> {
    /// `communicating` marks the paths within MPI.
    pub fn new(contexts: &'a Contexts, ranks: &'a Ranks, communicating: &[Option<PathId>]) -> Self {
        let count = contexts.paths.count();
        let mut sizes = vec![1.0; count];
        contexts.paths.accumulate(&mut sizes);
        let (mut subtrees, mut preorder) = (vec![(0, count)], vec![PathId::ROOT; count]);
        let mut next_child = vec![1];
        for (path, parent, _) in contexts.paths.iter() {
            let (start, size) = (next_child[parent.index()], sizes[path.index()] as usize);
            next_child[parent.index()] += size;
            next_child.push(start + 1);
            subtrees.push((start, size));
            preorder[start] = path;
        }
        let computes = |value: &&Value| {
            communicating[value.path.index()].is_none() && ranks.led_by(value.location).is_some()
        };
        let mut values: Vec<&Value> = contexts.values.iter().filter(computes).collect();
        values.sort_unstable_by_key(|value| (subtrees[value.path.index()].0, value.location));
        let mut means = vec![0.0; count];
        values.iter().for_each(|value| means[value.path.index()] += value.amount);
        contexts.paths.accumulate(&mut means);
        means.iter_mut().for_each(|sum| *sum /= ranks.all.len() as f64);
        Self { contexts, ranks, subtrees, preorder, values, means }
    }

    /// The cause of the waits blamed on `blamed`, of which `waits` holds each rank's.
    /// `None` if no late rank explains them.
    pub fn cause(&self, blamed: PathId, waits: &[f64]) -> Option<Cause> {
        let in_blamed = self.by_rank(blamed);
        let late = (0..in_blamed.len())
            .rev()
            .max_by(|&left, &right| in_blamed[left].total_cmp(&in_blamed[right]))?;
        let whole_excess = in_blamed[late] - self.means[blamed.index()];
        let explains = (waits.len() as f64 * whole_excess / waits.iter().sum::<f64>()).min(1.0);
        if explains < LEAST_EXPLAINED {
            return None;
        }
        let (chain, slower) = self.descend(blamed, late, LEAST_SHARE_OF_EXCESS * whole_excess);
        let describe = |chain| self.describe(blamed, chain, late, explains, waits);
        let in_all_calls = if slower < chain.len() { describe(&chain[..slower]).map(Box::new) } else { None };
        Some(Cause { in_all_calls, ..describe(&chain)? })
    }

    /// `None` if the ranks that spend more at the end of `chain` do not wait less.
    fn describe(
        &self,
        blamed: PathId,
        chain: &[PathId],
        late: usize,
        explains: f64,
        waits: &[f64],
    ) -> Option<Cause> {
        let cause = chain.last().copied().unwrap_or(blamed);
        let (in_cause, mean) = (self.by_rank(cause), self.means[cause.index()]);
        let may_be_noise = in_cause[late] - mean < self.contexts.noise(mean, in_cause.len());
        let correlation = Some(correlation(&in_cause, waits)).filter(|&r| r <= WEAKEST_CORRELATION)?;

        let mut others: Vec<usize> =
            (0..in_cause.len()).filter(|&rank| rank != late && in_cause[rank] > mean).collect();
        others.order_by(|&left, &right| in_cause[right].total_cmp(&in_cause[left]));
        let shown = if chain.is_empty() {
            &[blamed][..]
        } else {
            &chain[chain.len().saturating_sub(limits::BLAMED_PATH_FRAMES)..]
        };
        Some(Cause {
            late: self.ranks.all[late].clone(),
            others: others.into_iter().map(|rank| self.ranks.all[rank].clone()).collect(),
            site: self.contexts.site(cause),
            chain: shown.iter().map(|&path| self.contexts.label(path).into()).collect(),
            excess: in_cause[late] - mean,
            by_rank: self.ranks.all.iter().cloned().zip(in_cause).collect(),
            correlation,
            explains,
            may_be_noise,
            in_all_calls: None,
        })
    }

    /// Steps down from `path` to the child in which rank `late` has most excess, while that is at least `least`.
    /// Also returns the number of steps up to the last that has so much in all its calls below `path`.
    fn descend(&self, mut path: PathId, late: usize, least: f64) -> (Vec<PathId>, usize) {
        let own = self.within(path).iter().filter(|value| self.ranks.led_by(value.location) == Some(late));
        let mut sum = 0.0;
        let mut running_sums = vec![(0, 0.0)];
        for value in own {
            sum += value.amount;
            running_sums.push((self.subtrees[value.path.index()].0 + 1, sum));
        }
        let sum_before =
            |position| running_sums[running_sums.partition_point(|&(end, _)| end <= position) - 1].1;
        let excess = |path: PathId| {
            let (start, size) = self.subtrees[path.index()];
            sum_before(start + size) - sum_before(start) - self.means[path.index()]
        };
        // A rank may only reach a function by another way than the others do, and be no slower in it.
        let (first, size) = self.subtrees[path.index()];
        let excess_in_all_calls = |call: PathId| {
            let frame = |path| self.contexts.paths.split(path).map(|(_, frame)| frame);
            let (function, mut position, mut sum) = (frame(call), first + 1, 0.0);
            while let Some(&next) =
                self.preorder[position..first + size].iter().find(|&&next| frame(next) == function)
            {
                sum += excess(next);
                position = self.subtrees[next.index()].0 + self.subtrees[next.index()].1;
            }
            sum
        };
        let mut chain = Vec::new();
        while let Some((child, _)) = (self.children(path).map(|child| (child, excess(child))))
            .reduce(|best, next| if next.1 > best.1 { next } else { best })
            .filter(|&(_, excess)| excess >= least)
        {
            chain.push(child);
            path = child;
        }
        let innermost = chain.iter().rev().take(limits::BLAMED_PATH_FRAMES);
        let slower = chain.len() - innermost.take_while(|&&step| excess_in_all_calls(step) < least).count();
        (chain, slower)
    }

    /// The frames and loops next below `path`, looking through lines.
    fn children(&self, path: PathId) -> impl Iterator<Item = PathId> {
        let (start, size) = self.subtrees[path.index()];
        let mut position = start + 1;
        std::iter::from_fn(move || {
            let is_line =
                |path: &PathId| self.contexts.frame(*path).is_some_and(|frame| frame.kind == FrameKind::Line);
            let child = *self.preorder[position..start + size].iter().find(|path| !is_line(path))?;
            position = self.subtrees[child.index()].0 + self.subtrees[child.index()].1;
            Some(child)
        })
    }

    fn within(&self, path: PathId) -> &[&'a Value] {
        let (start, size) = self.subtrees[path.index()];
        let first_from =
            |position| self.values.partition_point(|value| self.subtrees[value.path.index()].0 < position);
        &self.values[first_from(start)..first_from(start + size)]
    }

    fn by_rank(&self, path: PathId) -> Vec<f64> {
        let mut sums = vec![0.0; self.ranks.all.len()];
        for value in self.within(path) {
            if let Some(rank) = self.ranks.led_by(value.location) {
                sums[rank] += value.amount;
            }
        }
        sums
    }
}

/// Pearson's. NaN if either side is constant.
fn correlation(left: &[f64], right: &[f64]) -> f64 {
    let centred = |values: &[f64]| {
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        values.iter().map(|value| value - mean).collect::<Vec<_>>()
    };
    let dot =
        |left: &[f64], right: &[f64]| left.iter().zip(right).map(|(left, right)| left * right).sum::<f64>();
    let (left, right) = (centred(left), centred(right));
    (dot(&left, &right) / (dot(&left, &left) * dot(&right, &right)).sqrt()).clamp(-1.0, 1.0)
}
