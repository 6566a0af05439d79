//! Call trees of several runs as one quantity per call path.

use whyslow_model::{
    Diagnostic, Moments, OrderBy, OrderedMap, Parameter, RunInfo, StrId, Strings, counted, limits,
};

use super::gather::{Kind, Quantity};
use crate::call_tree::NamedTree;
use crate::formulas::curve::number;
use crate::formulas::obstacle::apart;

/// The name of the sum of all paths.
const TOTAL: &str = "(total)";
/// The parameter that a parallel run has by itself.
const RANKS: &str = "ranks";

pub struct Profiled {
    pub info: RunInfo,
    pub tree: NamedTree,
    pub has_estimated_paths: bool,
    pub ranks: usize,
}

/// One path, over all runs.
#[derive(Default)]
struct Path {
    /// (run, self value per rank). In the other runs it took nothing.
    values: Vec<(usize, f64)>,
    largest_share: f64,
}

/// The total, then the `most` paths that have the largest share of some run. Values are per rank.
pub fn quantities(mut runs: Vec<Profiled>, most: usize, diagnostics: &mut Vec<Diagnostic>) -> Vec<Quantity> {
    let Some(metric) = runs.first().map(|run| run.tree.metric.clone()) else { return Vec::new() };
    runs.retain(|Profiled { info, tree, .. }| {
        let is_alike = (&tree.metric.name, &tree.metric.unit) == (&metric.name, &metric.unit);
        if !is_alike {
            let message =
                format!("{} measures {}, not {}; it is left out", info.label, tree.metric.name, metric.name);
            diagnostics.push(Diagnostic::warning("run_left_out", message));
        }
        is_alike
    });
    add_ranks(&mut runs);
    // An estimate shifts a function's cost between its paths from run to run, which would look like growth.
    let is_by_function = runs.iter().any(|run| run.has_estimated_paths);

    let mut names = Strings::default();
    let mut paths = OrderedMap::from_iter([((usize::MAX, StrId::EMPTY), Path::default())]);
    for (run, Profiled { tree, ranks, .. }) in runs.iter().enumerate() {
        let whole: f64 = (0..tree.len()).map(|node| tree.node(node).own).sum();
        paths[0].values.push((run, whole / *ranks as f64));
        let mut positions = vec![0];
        for node in (1..tree.len()).map(|node| tree.node(node)) {
            let parent = if is_by_function { 0 } else { positions[node.parent] };
            let entry = paths.entry((parent, names.intern(&tree.names[node.name])));
            positions.push(entry.index());
            let path = entry.or_default();
            let earlier = path.values.pop_if(|(last, _)| *last == run).map_or(0.0, |(_, value)| value);
            let value = earlier + node.own / *ranks as f64;
            path.values.push((run, value));
            path.largest_share = path.largest_share.max((value * *ranks as f64 / whole).abs());
        }
    }
    let mut chosen: Vec<usize> = (1..paths.len()).filter(|&path| paths[path].largest_share > 0.0).collect();
    chosen.order_by(|&left, &right| paths[right].largest_share.total_cmp(&paths[left].largest_share));
    if chosen.len() > most {
        let smaller = counted(chosen.len() - most, "smaller call path");
        diagnostics.push(Diagnostic::note(
            "paths_left_out",
            format!("{smaller} are included in the total, but have no formula of their own"),
        ));
    }

    let quantity = |position: usize| {
        let key = |&position: &usize| paths.get_index(position).map(|(&key, _)| key).filter(|_| position > 0);
        let keys = std::iter::successors(key(&position), |(parent, _)| key(parent));
        let mut frames: Vec<&str> =
            keys.take(limits::MODELLED_PATH_FRAMES).map(|(_, name)| &names[name]).collect();
        frames.reverse();
        let mut observations: Vec<_> =
            runs.iter().map(|run| (run.info.parameters.clone(), Moments::of(0.0))).collect();
        paths[position].values.iter().for_each(|&(run, value)| observations[run].1 = Moments::of(value));
        let (name, kind) =
            if position == 0 { (TOTAL.to_owned(), Kind::Total) } else { (frames.join("->"), Kind::Path) };
        Quantity { name, metric: metric.clone(), kind, is_main: true, observations, by_sites: None }
    };
    std::iter::once(0).chain(chosen.into_iter().take(most)).map(quantity).collect()
}

/// Makes the number of ranks a parameter, unless it is fixed or another parameter tells it already.
fn add_ranks(runs: &mut [Profiled]) {
    // A reader may state it too. Where the user has named the same number, that name wins.
    let is_alias = |name: &String| {
        name != RANKS
            && runs.iter().all(|run| run.info.parameters.get(name) == run.info.parameters.get(RANKS))
    };
    if runs[0].info.parameters.keys().any(is_alias) {
        return runs.iter_mut().for_each(|run| drop(run.info.parameters.remove(RANKS)));
    }
    let tells_ranks = |name: &String| {
        let pairs: Option<Vec<_>> =
            runs.iter().map(|run| Some([number(&run.info.parameters, name)?, run.ranks as f64])).collect();
        name == RANKS || pairs.is_some_and(|pairs| apart(pairs.into_iter()).is_some())
    };
    if runs.iter().any(|run| run.ranks != runs[0].ranks) && !runs[0].info.parameters.keys().any(tells_ranks) {
        for run in runs {
            run.info.parameters.insert(RANKS.to_owned(), Parameter::Number(run.ranks as f64));
        }
    }
}
