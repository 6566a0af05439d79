//! `tree`: where the time went, by call path.

mod named;
mod view;

use std::sync::Arc;

use whyslow_model::{Cell, Diagnostic, Map, Report, Result, Run, StrId, Wants};

pub(crate) use named::NamedTree;

use crate::selection::Filter;
use crate::subject::table_of_runs;
use crate::top::no_call_tree;
use crate::{Analysis, Selection, Summarised};

/// Each row holds its whole path, so listing a chain costs the square of its depth.
const DEFAULT_DEPTH: usize = 1024;

/// The options of `tree`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TreeOptions {
    /// The options that every command shares. The filter keeps the paths through a matching frame
    /// or, bottom-up, those that end in one.
    pub selection: Selection,
    /// Starts from the frames that the time was spent in, and lists their callers below them.
    pub bottom_up: bool,
    /// The deepest level listed, 1,024 by default. Totals include the levels below it.
    pub depth: Option<usize>,
    /// Takes spans as written: overlays count, and steps keep their numbers.
    pub raw: bool,
}

/// The `tree` analysis.
#[derive(Debug)]
pub struct Tree {
    options: TreeOptions,
    filter: Filter,
}

impl Tree {
    /// Checks the options.
    pub fn new(options: &TreeOptions) -> Result<Self> {
        Ok(Self { options: options.clone(), filter: options.selection.name_filter()? })
    }
}

impl Analysis for Tree {
    type Summary = NamedTree;

    fn wants(&self) -> Wants {
        Wants { raw: self.options.raw, ..self.options.selection.wants() }
    }

    fn summarise(&self, run: &Run) -> Result<Option<NamedTree>> {
        let Some((id, metric)) = self.options.selection.tree_metric(run)? else { return Ok(None) };
        Ok(Some(NamedTree::new(run, &run.call_tree(id, self.options.selection.interval(run)?)?, metric)))
    }

    fn report(&self, runs: Vec<Summarised<NamedTree>>, report: &mut Report) -> Result<()> {
        if runs.is_empty() {
            return Err(no_call_tree());
        }
        let TreeOptions { selection, bottom_up, depth, .. } = &self.options;
        let title = if *bottom_up { "Self time, with callers indented below" } else { "Call paths" };
        let mut paths =
            table_of_runs("paths", runs.len(), &["total", "total_share", "self", "count", "path"])
                .titled(title);
        let mut is_deeper = false;
        for run in runs {
            let (subject, tree) = run.merged(NamedTree::merge);
            let listing =
                view::list(&tree, *bottom_up, &self.filter, selection.top, depth.unwrap_or(DEFAULT_DEPTH));
            let (whole, unit) = ((0..tree.len()).map(|node| tree.node(node).own).sum(), &tree.metric.unit);
            let label = Cell::from(subject.info.label);
            let mut names: Map<StrId, Arc<str>> = Map::default();
            let mut path = Vec::new();
            for row in listing.rows {
                path.truncate(row.depth - 1);
                path.push(names.entry(row.name).or_insert_with(|| tree.names[row.name].into()).clone());
                paths.push([
                    label.clone(),
                    Cell::amount(row.total, unit),
                    Cell::share(row.total, whole),
                    Cell::amount(row.own, unit),
                    tree.is_counted.then_some(row.count).into(),
                    Cell::Path(path.clone()),
                ]);
            }
            paths.omitted += listing.omitted;
            is_deeper |= listing.is_deeper;
        }
        if is_deeper && depth.is_none() {
            let message = format!(
                "paths are listed to a depth of {DEFAULT_DEPTH}; totals include the rest, and --depth lists more"
            );
            report.diagnostics.push(Diagnostic::note("depth_limit", message));
        }
        if paths.rows.is_empty() {
            selection.explain_no_rows(report);
        }
        report.tables.push(paths);
        Ok(())
    }
}
