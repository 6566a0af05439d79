//! The call trees of two sides laid over each other.

use std::ops::Deref;

use whyslow_model::{FrameKind, Map, OrderBy, Role};

use super::average::Runs;
use super::matching::Matching;
use crate::call_tree::{MergedPaths, ROOT};

/// A path is taken as one part, and not split further, if no callee has this share of its difference.
const SPLIT_SHARE: f64 = 0.25;
/// A path that only one side has is code that moved, unless its frames changed by this share of it in all.
const MOVED_BELOW: f64 = 0.5;

/// Base and new, for one path.
#[derive(Clone, Copy, Debug, Default)]
pub struct PathChange {
    pub own: [f64; 2],
    pub total: [f64; 2],
    pub is_present: [bool; 2],
}

/// Every path that counts towards the whole on either side. It is also its [`MergedPaths`].
#[derive(Debug)]
pub struct Overlay {
    paths: MergedPaths,
    /// By node.
    pub changes: Vec<PathChange>,
}

/// A part of the tree that no other overlaps.
#[derive(Clone, Debug)]
pub struct Part {
    pub node: usize,
    pub amounts: [f64; 2],
    pub kind: PartKind,
    /// On which sides the function of `node` runs at all, under any caller.
    pub exists: [bool; 2],
    /// All the nodes that it holds.
    pub nodes: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    /// A path without its callees.
    Itself,
    /// A path with all below it.
    Subtree,
    /// All that loads input, under whatever names. The node is the one that changed most.
    Input,
}

/// New less base.
pub fn change_in([base, new]: [f64; 2]) -> f64 {
    new - base
}

impl Deref for Overlay {
    type Target = MergedPaths;

    fn deref(&self) -> &MergedPaths {
        &self.paths
    }
}

impl Overlay {
    /// With `per_step`, paths start at the steps, and those outside any step are left out. Also returns, by side
    /// and run, where each node of the run's tree went.
    pub(super) fn new(
        sides: [&Runs; 2],
        divisors: [f64; 2],
        matching: &Matching,
        per_step: bool,
    ) -> (Self, [Vec<Vec<Option<usize>>>; 2]) {
        let (mut paths, mut changes) = (MergedPaths::default(), vec![PathChange::default()]);
        let placed = [0, 1].map(|side| {
            let trees = sides[side].runs.iter().map(|run| &run.calls.tree);
            let place = |tree: &crate::call_tree::NamedTree| {
                let mut placed = vec![(!per_step).then_some(ROOT)];
                for node in tree.nodes() {
                    let frame = tree.frame(node);
                    let parent = placed[tree.parent(node)].or((frame.role == Role::Step).then_some(ROOT));
                    placed.push(parent.map(|parent| {
                        let name = matching.name(side, tree.name(node), &tree.names[frame.file]);
                        // The id in `process 4242` differs between any two runs, and would part all paths below it.
                        let has_id = frame.kind == FrameKind::Entry
                            && tree.name(node).contains(|each: char| each.is_ascii_digit());
                        let joint = if frame.kind == FrameKind::Line || has_id {
                            parent
                        } else {
                            paths.child(parent, name, frame.role)
                        };
                        changes.resize(paths.len(), PathChange::default());
                        changes[joint].own[side] += tree.own()[node] / divisors[side];
                        changes[joint].is_present[side] = true;
                        joint
                    }));
                }
                placed
            };
            trees.map(place).collect()
        });
        for node in paths.nodes().rev() {
            for side in 0..2 {
                changes[node].total[side] += changes[node].own[side];
                changes[paths.parent(node)].total[side] += changes[node].total[side];
            }
        }
        (Self { paths, changes }, placed)
    }

    /// By name, the change with the callees included. A recursive frame counts once in a stack.
    pub(super) fn total_changes(&self) -> impl Fn(&str) -> Option<f64> {
        let (mut changes, repeats) = (vec![None; self.names.count()], self.repeats());
        for node in self.nodes().filter(|&node| !repeats[node]) {
            *changes[self.frame(node).name.index()].get_or_insert(0.0) += change_in(self.changes[node].total);
        }
        move |name| changes[self.names.find(name)?.index()]
    }

    /// Cuts the tree into parts, and keeps those that changed by more than `least`. Going down from the root, a
    /// path stays in one piece if it loads input, is new or gone, or has its difference spread thinly over its callees.
    pub(super) fn parts(&self, least: f64) -> Vec<Part> {
        let (mut largest_below, mut has_children) = (vec![0.0_f64; self.len()], vec![false; self.len()]);
        let mut frames = vec![PathChange::default(); self.frame_count()];
        for node in self.nodes() {
            let (parent, change) = (self.parent(node), &self.changes[node]);
            largest_below[parent] = largest_below[parent].max(change_in(change.total).abs());
            has_children[parent] = true;
            let frame = &mut frames[self.frame_number(node)];
            for side in 0..2 {
                frame.own[side] += change.own[side];
                frame.is_present[side] |= change.is_present[side];
            }
        }
        // By node, the position of the part that holds it with its callers.
        let mut holder: Vec<Option<usize>> = vec![None; self.len()];
        let mut parts: Vec<Part> = Vec::new();
        for node in self.nodes() {
            let (parent, change) = (self.parent(node), &self.changes[node]);
            if let Some(part) = holder[parent] {
                holder[node] = Some(part);
                parts[part].nodes.push(node);
                continue;
            }
            let is_spread = largest_below[node].max(change_in(change.own).abs())
                < SPLIT_SHARE * change_in(change.total).abs();
            let kind = match self.frame(node).role {
                Role::Input => PartKind::Input,
                _ if has_children[node]
                    && parent != ROOT
                    && (is_spread || change.is_present != [true; 2]) =>
                {
                    PartKind::Subtree
                }
                _ => PartKind::Itself,
            };
            let amounts = if kind == PartKind::Itself { change.own } else { change.total };
            if kind != PartKind::Itself {
                holder[node] = Some(parts.len());
            } else if change_in(amounts).abs() <= least {
                continue;
            }
            parts.push(Part {
                node,
                amounts,
                kind,
                exists: frames[self.frame_number(node)].is_present,
                nodes: vec![node],
            });
        }
        let size = |part: &Part| change_in(part.amounts).abs();
        let (inputs, mut parts): (Vec<Part>, Vec<Part>) =
            parts.into_iter().partition(|part| part.kind == PartKind::Input);
        parts.retain(|part| size(part) > least && !self.has_only_moved(part, &frames));
        if let Some(largest) = inputs.iter().max_by(|left, right| size(left).total_cmp(&size(right))) {
            let amounts = [0, 1].map(|side| inputs.iter().map(|part| part.amounts[side]).sum());
            let nodes = inputs.iter().flat_map(|part| part.nodes.iter().copied()).collect();
            parts.extend(Some(Part { amounts, nodes, ..largest.clone() }).filter(|all| size(all) > least));
        }
        parts.order_by(|left, right| size(right).total_cmp(&size(left)));
        parts
    }

    /// Whether `part` is on one side only while its functions cost about the same on both: their callers
    /// changed, or were recorded wrongly.
    fn has_only_moved(&self, part: &Part, frames: &[PathChange]) -> bool {
        if self.changes[part.node].is_present == [true; 2] {
            return false;
        }
        let mut by_frame: Map<usize, f64> = Map::default();
        for &node in &part.nodes {
            *by_frame.entry(self.frame_number(node)).or_default() += change_in(self.changes[node].own);
        }
        let net = |(frame, here): (usize, f64)| {
            (change_in(frames[frame].own) * here.signum()).clamp(0.0, here.abs())
        };
        by_frame.into_iter().map(net).sum::<f64>() < MOVED_BELOW * change_in(part.amounts).abs()
    }
}
