//! Tells the repetitions of a scan from the scans of different versions, whose mean would describe neither.

use whyslow_model::{Diagnostic, Map, OrderBy, OrderedSet, counted};

use super::gather::Quantity;
use crate::formulas::target::at_text;

/// The factor between two runs, as a geometric mean over their common points, from which they stay apart.
const APART: f64 = 1.5;

/// Splits `quantity` where its runs disagree. `runs` has the position in `labels` of each observation's run.
pub fn split(
    quantity: Quantity,
    runs: &[usize],
    labels: &[String],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Quantity> {
    let levels = levels(&quantity, runs);
    let versions: Vec<_> = levels.chunk_by(|lower, higher| higher.1 - lower.1 < APART.ln()).collect();
    if versions.len() < 2 {
        return vec![quantity];
    }
    let message = format!(
        "runs differ by more than {APART} times at the same sizes, so they are modelled separately and not as repetitions"
    );
    if !diagnostics.iter().any(|earlier| earlier.message == message) {
        diagnostics.push(Diagnostic::note("runs_apart", message));
    }
    let mut version_of = Map::default();
    let mut parts = Vec::new();
    for members in versions {
        version_of.extend(members.iter().map(|&(run, _)| (run, parts.len())));
        let first = &labels[members.iter().map(|&(run, _)| run).min().unwrap_or_default()];
        let name = match members.len() - 1 {
            0 => format!("{} ({first})", quantity.name),
            more => format!("{} ({first} and {})", quantity.name, counted(more, "other run")),
        };
        parts.push(Quantity {
            name,
            metric: quantity.metric.clone(),
            observations: Vec::new(),
            by_sites: None,
            ..quantity
        });
    }
    for (observation, run) in quantity.observations.into_iter().zip(runs) {
        parts[version_of[run]].observations.push(observation);
    }
    parts
}

/// Each run with its mean log ratio to the first run that has the same point, lowest first.
fn levels(quantity: &Quantity, runs: &[usize]) -> Vec<(usize, f64)> {
    let distinct: OrderedSet<usize> = runs.iter().copied().collect();
    if distinct.len() < 2 {
        return Vec::new();
    }
    let mut first: Map<String, (usize, f64)> = Map::default();
    // By run: the sum of its log ratios, and the points that they are of.
    let mut sums: Map<usize, (f64, f64, OrderedSet<String>)> = Map::default();
    for ((parameters, values), &run) in quantity.observations.iter().zip(runs) {
        let point = at_text(parameters);
        let &mut (earlier, base) = first.entry(point.clone()).or_insert((run, values.mean));
        let ratio = (values.mean / base).ln();
        if earlier != run && ratio.is_finite() {
            let (sum, count, points) = sums.entry(run).or_default();
            (*sum, *count) = (*sum + ratio, *count + 1.0);
            points.insert(point);
        }
    }
    // At one point alone, a slow run is a noisy repetition.
    let level =
        |run| sums.get(&run).filter(|(.., points)| points.len() > 1).map(|(sum, count, _)| sum / count);
    let mut levels: Vec<_> = distinct.into_iter().map(|run| (run, level(run).unwrap_or(0.0))).collect();
    levels.order_by(|left, right| left.1.total_cmp(&right.1));
    levels
}
