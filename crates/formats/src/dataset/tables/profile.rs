//! Values by call path and by benchmark: the tables `paths` and `measures`.

use std::sync::Arc;

use whyslow_model::{
    CallTree, Frame, FrameId, FrameKind, LocationId, Metric, MetricId, Observed, PathId, Paths, Result,
    Series, Wants,
};

use super::definition::{Definition, Rows, integer, number, run, sequence, stated, text};
use super::listing::{object_of, rank_of};
use super::timeline::role_name;
use super::{Sink, Source};

/// The frames that the column `path` shows, since its size would otherwise be quadratic in depth.
const SHOWN_DEPTH: usize = 256;
/// The name of the root, as in `top`.
const OUTSIDE: &str = "(outside any frame)";

/// A call tree in one metric.
struct Tree {
    metric: Metric,
    paths: Arc<Paths>,
    /// What is added to its paths' ids: those of spans follow those of the run's profile.
    first: usize,
    /// For each path, the frame that `top` counts it towards: a loop or line has that of its function.
    holders: Vec<Option<FrameId>>,
}

/// A path of a tree.
#[derive(Clone)]
struct Node(Arc<Tree>, PathId);

impl Node {
    fn id(&self, source: &Source<'_>) -> i64 {
        source.id(self.0.first + self.1.index())
    }

    fn frame(&self, source: &Source<'_>) -> Frame {
        self.0.paths.split(self.1).map(|(_, frame)| source.run.frames[frame]).unwrap_or_default()
    }

    fn name<'a>(&self, source: &Source<'a>) -> &'a str {
        self.0.holders[self.1.index()].map_or(OUTSIDE, |frame| source.run.label(frame))
    }

    fn shown(&self, source: &Source<'_>) -> String {
        let steps =
            std::iter::successors(self.0.paths.split(self.1), |&(parent, _)| self.0.paths.split(parent));
        let mut names: Vec<_> =
            steps.take(SHOWN_DEPTH + 1).map(|(_, frame)| source.run.label(frame)).collect();
        if let Some(beyond) = names.get_mut(SHOWN_DEPTH) {
            *beyond = "…";
        }
        names.reverse();
        names.join(";")
    }
}

/// Calls `take` with the tree of each metric that passes `keep`.
fn each_tree(
    source: &Source<'_>,
    keep: impl Fn(Option<MetricId>) -> bool,
    mut take: impl FnMut(Arc<Tree>, &CallTree<'_>) -> Result<()>,
) -> Result<()> {
    let profiled = Arc::new(source.run.profile.paths.clone());
    for (id, metric) in source.run.tree_metrics().into_iter().filter(|&(id, _)| keep(id)) {
        let values = source.run.call_tree(id, None)?;
        let (paths, first) = match id {
            Some(_) => (profiled.clone(), 0),
            None => (Arc::new(values.paths.as_ref().clone()), profiled.count()),
        };
        let mut holders = vec![None];
        for (_, parent, frame) in paths.iter() {
            let is_inside = matches!(source.run.frames[frame].kind, FrameKind::Loop | FrameKind::Line);
            holders.push(holders[parent.index()].filter(|_| is_inside).or(Some(frame)));
        }
        take(Arc::new(Tree { metric, paths, first, holders }), &values)?;
    }
    Ok(())
}

#[derive(Clone)]
pub(super) struct PathRow {
    node: Node,
    depth: u32,
    count: Option<f64>,
    own: f64,
    total: f64,
}

pub(super) static PATHS: Definition<PathRow> = Definition {
    name: "paths",
    columns: &[
        sequence("id", |source, row| Some(row.node.id(source))),
        run(),
        integer("rank", |source, _| source.entry.info.rank().map(Into::into)),
        text("name", |source, row| Some(row.node.name(source).into())),
        text("written_name", |source, row| stated(&source.run.strings[row.node.frame(source).name])),
        text("kind", |source, row| {
            (row.node.1 != PathId::ROOT).then(|| kind_name(row.node.frame(source).kind).into())
        }),
        text("path", |source, row: &PathRow| Some(row.node.shown(source).into())).only_queried(),
        sequence("parent", |source, PathRow { node: Node(tree, path), .. }| {
            let (parent, _) = tree.paths.split(*path).filter(|&(parent, _)| parent != PathId::ROOT)?;
            Some(source.id(tree.first + parent.index()))
        }),
        integer("depth", |_, row| Some(row.depth.into())),
        text("role", |source, row| Some(role_name(row.node.frame(source).role).into())),
        text("module", |source, row| stated(&source.run.strings[row.node.frame(source).module])),
        text("file", |source, row| stated(&source.run.strings[row.node.frame(source).file])),
        integer("line", |source, row| Some(row.node.frame(source).line.into()).filter(|&line| line > 0)),
        text("metric", |_, row| Some(row.node.0.metric.name.as_str().into())),
        text("unit", |_, row| Some(row.node.0.metric.unit.name().into())),
        number("count", |_, row| row.count),
        number("self", |_, row| Some(row.own)),
        number("total", |_, row| Some(row.total)),
    ],
    rows: Rows::Data(paths),
    wants: |_| Wants::default(),
};

fn kind_name(kind: FrameKind) -> &'static str {
    match kind {
        FrameKind::Function => "function",
        FrameKind::Inlined => "inlined",
        FrameKind::Loop => "loop",
        FrameKind::Line => "line",
        FrameKind::Entry => "entry",
    }
}

fn paths(source: &Source<'_>, take: &mut Sink<'_, PathRow>) -> Result<()> {
    let shown = source.run.profile.metrics().next();
    each_tree(
        source,
        |metric| metric.is_none() || metric == shown,
        |tree, values| {
            let by_path = |values: &[whyslow_model::Value]| {
                let mut sums = vec![0.0; tree.paths.count()];
                values.iter().for_each(|value| sums[value.path.index()] += value.amount);
                sums
            };
            let (own, counts) = (by_path(&values.values), values.counts.as_deref().map(by_path));
            let mut total = own.clone();
            tree.paths.accumulate(&mut total);
            // The root is a row only for what the source puts in no frame.
            total[0] = own[0];
            let root = (own[0] != 0.0).then_some((PathId::ROOT, PathId::ROOT));
            let mut depths = vec![0; own.len()];
            for (path, parent) in
                root.into_iter().chain(tree.paths.iter().map(|(path, parent, _)| (path, parent)))
            {
                let at = path.index();
                depths[at] = if parent == PathId::ROOT { 0 } else { depths[parent.index()] + 1 };
                let (node, count) = (Node(tree.clone(), path), counts.as_ref().map(|counts| counts[at]));
                take(PathRow { node, depth: depths[at], count, own: own[at], total: total[at] })?;
            }
            Ok(())
        },
    )
}

#[derive(Clone)]
pub(super) struct Measure {
    of: Measured,
    value: Option<f64>,
}

#[derive(Clone)]
enum Measured {
    Path(Node, LocationId),
    /// The position of a series, and the repetition.
    Series(usize, Option<usize>),
}

impl Measure {
    fn place(&self) -> Option<(&Node, LocationId)> {
        if let Measured::Path(node, location) = &self.of { Some((node, *location)) } else { None }
    }

    fn series<'a>(&self, source: &Source<'a>) -> Option<&'a Series> {
        if let Measured::Series(at, _) = self.of { Some(&source.run.series[at]) } else { None }
    }

    fn metric<'a>(&'a self, source: &Source<'a>) -> &'a Metric {
        match &self.of {
            Measured::Path(node, _) => &node.0.metric,
            Measured::Series(at, _) => &source.run.metrics[source.run.series[*at].metric.index()],
        }
    }
}

pub(super) static MEASURES: Definition<Measure> = Definition {
    name: "measures",
    columns: &[
        run(),
        integer("rank", |source, row| match row.place() {
            Some((_, location)) => rank_of(source, location),
            None => source.entry.info.rank().map(Into::into),
        }),
        text("name", |source, row| match &row.of {
            Measured::Path(node, _) => Some(node.name(source).into()),
            Measured::Series(at, _) => Some(source.run.series[*at].name.as_str().into()),
        }),
        text("metric", |source, row| Some(row.metric(source).name.as_str().into())),
        text("unit", |source, row| Some(row.metric(source).unit.name().into())),
        number("value", |_, row| row.value),
        sequence("path", |source, row| Some(row.place()?.0.id(source))),
        integer("location", |source, row| Some(source.id(row.place()?.1.index()))),
        integer("repetition", |_, row| {
            if let Measured::Series(_, Some(at)) = row.of { Some(at as i64) } else { None }
        }),
        integer("n", |source, row| match row.series(source)?.observed {
            Observed::Summary { n, .. } => n?.try_into().ok(),
            _ => None,
        }),
        number("deviation", |source, row| match row.series(source)?.observed {
            Observed::Summary { deviation, .. } => deviation,
            _ => None,
        }),
        text("problem", |source, row| match &row.series(source)?.observed {
            Observed::Missing(why) => Some(format!("missing: {why}").into()),
            Observed::Failed(why) => Some(format!("failed: {why}").into()),
            _ => None,
        }),
        text("parameters", |source, row| {
            let mut parameters = source.entry.info.parameters.clone();
            parameters.extend(row.series(source)?.parameters.clone());
            Some(object_of(&parameters).into())
        }),
    ],
    rows: Rows::Data(measures),
    wants: |_| Wants::default(),
};

fn measures(source: &Source<'_>, take: &mut Sink<'_, Measure>) -> Result<()> {
    each_tree(
        source,
        |_| true,
        |tree, values| {
            values.values.iter().try_for_each(|value| {
                take(Measure {
                    of: Measured::Path(Node(tree.clone(), value.path), value.location),
                    value: Some(value.amount),
                })
            })
        },
    )?;
    for (at, series) in source.run.series.iter().enumerate() {
        let mut add = |repetition, value| take(Measure { of: Measured::Series(at, repetition), value });
        match &series.observed {
            Observed::Samples(values) => values
                .iter()
                .enumerate()
                .try_for_each(|(repetition, &value)| add(Some(repetition), Some(value))),
            Observed::Summary { mean, .. } => add(None, Some(*mean)),
            Observed::Missing(_) | Observed::Failed(_) => add(None, None),
        }?;
    }
    Ok(())
}
