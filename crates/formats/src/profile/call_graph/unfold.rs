//! An acyclic call graph as a tree.
//!
//! Each path that reaches a function takes its share of that function's own cost and calls. Dividing
//! every path in proportion would make exponentially many, so only large shares are; the small ones
//! are handed out whole, in turn. Either way each function and each call keeps its exact cost.

use whyslow_model::{Error, ErrorKind, OrderBy, OrderedMap, PathId, Paths, Result, limits};

use super::cycles::Flow;
use super::frames::GraphFrames;

/// The least share of the whole cost that is divided in proportion.
const LEAST_DIVIDED: f64 = 1e-4;

#[derive(Default)]
pub(super) struct Tree {
    pub costs: Vec<(PathId, f64)>,
    pub calls: Vec<(PathId, f64)>,
}

/// `order` lists the functions, callers first.
pub(super) fn unfold(flow: &Flow, order: &[usize], graph: &GraphFrames, paths: &mut Paths) -> Result<Tree> {
    let frames = &graph.functions;
    let least = LEAST_DIVIDED * flow.own.iter().flatten().map(|(_, own)| own.abs()).sum::<f64>();
    let most_paths = paths.count() + limits::UNFOLDED_PATHS;
    let mut tree = Tree::default();
    // The paths that end in each function, with their inclusive costs.
    let mut reaching: Vec<Vec<(PathId, f64)>> = vec![Vec::new(); frames.len()];
    let mut heaviest: Vec<Option<PathId>> = vec![None; frames.len()];
    for &function in order {
        let (lines, arcs) = (&flow.own[function], &flow.arcs[function]);
        // Memory that is freed has a cost below zero, which cannot flow.
        let negative: f64 = lines.iter().map(|(_, cost)| cost.min(0.0)).sum();
        let uses: Vec<f64> =
            arcs.iter().map(|arc| arc.cost).chain(lines.iter().map(|(_, cost)| cost.max(0.0))).collect();
        let mut sources = std::mem::take(&mut reaching[function]);
        // What no recorded call brings starts here, as in a thread's first function.
        let uncalled = uses.iter().sum::<f64>() - sources.iter().map(|(_, cost)| cost).sum::<f64>();
        if uncalled > 0.0 || sources.is_empty() && negative < 0.0 {
            sources.push((paths.child(PathId::ROOT, frames[function]), uncalled));
        }
        sources.order_by(|left, right| right.1.total_cmp(&left.1));
        heaviest[function] = sources.first().map(|&(path, _)| path);
        if negative < 0.0 {
            tree.costs.extend(heaviest[function].map(|path| (path, negative)));
        }

        // For each arc, the cost and the calls handed out so far.
        let mut given = vec![(0.0, 0.0); arcs.len()];
        for ((source, used), cost) in divide(sources.iter().map(|&(_, cost)| cost).collect(), uses, least) {
            let Some(arc) = arcs.get(used) else {
                let (line, _) = lines[used - arcs.len()];
                tree.costs.push((graph.at_line(sources[source].0, function, line, paths), cost));
                continue;
            };
            let site = graph.at_line(sources[source].0, function, arc.from, paths);
            let path = paths.child(site, frames[arc.callee]);
            reaching[arc.callee].push((path, cost));
            let (cost_so_far, calls_so_far) = &mut given[used];
            *cost_so_far += cost;
            let calls = (arc.count * *cost_so_far / arc.cost).round() - *calls_so_far;
            *calls_so_far += calls;
            tree.calls.extend((calls > 0.0).then_some((path, calls)));
        }
        if paths.count() > most_paths {
            let message =
                format!("its call graph unfolds into more than {} paths, the limit", limits::UNFOLDED_PATHS);
            return Err(Error::new(ErrorKind::Limit, message));
        }
    }
    // Recursive calls have no cost left to follow, and count where their callee is heaviest.
    for arc in flow.arcs.iter().flatten().filter(|arc| arc.cost == 0.0 && arc.count > 0.0) {
        let path = heaviest[arc.callee].unwrap_or_else(|| paths.child(PathId::ROOT, frames[arc.callee]));
        tree.calls.push((path, arc.count));
    }
    Ok(tree)
}

/// Meets `uses` from `sources`, which are largest first. Returns the amounts by (source, use).
fn divide(mut sources: Vec<f64>, mut uses: Vec<f64>, least: f64) -> OrderedMap<(usize, usize), f64> {
    let whole: f64 = sources.iter().sum();
    let mut by_size: Vec<(usize, f64)> =
        uses.iter().copied().enumerate().filter(|&(_, size)| size > 0.0).collect();
    by_size.order_by(|left, right| right.1.total_cmp(&left.1));
    let mut parts: OrderedMap<(usize, usize), f64> = OrderedMap::default();
    for (source, left) in sources.iter_mut().enumerate() {
        let supply = *left;
        // Whole numbers keep the sums exact.
        let shares = by_size.iter().map(|&(used, size)| (used, (size * supply / whole).floor()));
        for (used, part) in shares.take_while(|&(_, part)| part >= least.max(1.0)) {
            parts.insert((source, used), part);
            *left -= part;
            uses[used] -= part;
        }
    }
    let mut open = by_size.iter().map(|&(used, _)| used).peekable();
    for (source, mut left) in sources.into_iter().enumerate() {
        while left > 0.0
            && let Some(&used) = open.peek()
        {
            let part = left.min(uses[used]);
            if part > 0.0 {
                *parts.entry((source, used)).or_default() += part;
                left -= part;
                uses[used] -= part;
            }
            open.next_if(|_| uses[used] <= 0.0);
        }
    }
    parts
}
