//! The call trees of two sides laid over each other.

use std::sync::Arc;

use whyslow_model::{Metric, OrderedMap, Role, StrId, Strings};

use super::average::{Average, Runs};
use crate::pictures::flame::Flame;

/// A path is taken as one cause, and not split further, if no callee has this share of its difference.
const SPLIT_SHARE: f64 = 0.25;
const ROOT: usize = 0;

/// Base and new, for one path.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    pub own: [f64; 2],
    pub total: [f64; 2],
    pub is_present: [bool; 2],
    role: Role,
}

/// Every path that counts towards the whole on either side. Parents come before their children.
pub(super) struct Overlay {
    names: Strings,
    nodes: OrderedMap<(usize, StrId), Node>,
}

/// A part of the tree that no other cause overlaps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cause {
    pub node: usize,
    pub amounts: [f64; 2],
    pub kind: CauseKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CauseKind {
    /// A path without its callees.
    Itself,
    /// A path with all below it.
    Subtree,
    /// All that loads input, under whatever names. The node is the one that changed most.
    Input,
}

pub(super) fn difference([base, new]: [f64; 2]) -> f64 {
    new - base
}

impl Overlay {
    /// With `per_step`, paths start at the steps, and those outside any step are left out.
    pub fn new(sides: [(&Runs, &Average<'_>); 2], per_step: bool) -> Self {
        let root = ((usize::MAX, StrId::EMPTY), Node::default());
        let mut overlay = Self { names: Strings::default(), nodes: OrderedMap::from_iter([root]) };
        for (side, (runs, average)) in sides.into_iter().enumerate() {
            for tree in runs.runs.iter().map(|run| &run.tree) {
                let mut placed = vec![(!per_step).then_some(ROOT)];
                for node in (1..tree.len()).map(|position| tree.node(position)) {
                    let name = &tree.names[node.name];
                    let role = average.frames.get(name).map_or(Role::Work, |frame| frame.role);
                    let parent = placed[node.parent].or((role == Role::Step).then_some(ROOT));
                    placed.push(parent.map(|parent| {
                        let entry = overlay.nodes.entry((parent, overlay.names.intern(name)));
                        let (position, joint) = (entry.index(), entry.or_default());
                        joint.own[side] += node.own / average.divisor;
                        joint.is_present[side] = true;
                        joint.role = role;
                        position
                    }));
                }
            }
        }
        for position in (1..overlay.nodes.len()).rev() {
            let parent = overlay.parent(position);
            for side in 0..2 {
                overlay.nodes[position].total[side] += overlay.nodes[position].own[side];
                overlay.nodes[parent].total[side] += overlay.nodes[position].total[side];
            }
        }
        overlay
    }

    /// Every path but the root, with its position.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &Node)> {
        self.nodes.values().enumerate().skip(1)
    }

    pub fn node(&self, position: usize) -> &Node {
        &self.nodes[position]
    }

    pub fn name(&self, position: usize) -> &str {
        &self.names[self.key(position).1]
    }

    pub fn parent(&self, position: usize) -> usize {
        self.key(position).0
    }

    /// The positions from `position` up to its outermost caller.
    pub fn ancestry(&self, position: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(position), |&at| Some(self.parent(at)).filter(|&parent| parent != ROOT))
    }

    /// Each name once, so that the rows of a table can share them.
    pub fn shared_names(&self) -> impl Fn(usize) -> Arc<str> {
        let names: Vec<Arc<str>> =
            (0..self.names.count()).map(|id| self.names[StrId::new(id)].into()).collect();
        move |position| names[self.key(position).1.index()].clone()
    }

    /// The tree with a metric for each side, which `metrics` names.
    pub fn flame(&self, metrics: [Metric; 2]) -> Flame {
        let (mut flame, mut nodes) = (Flame::default(), vec![0]);
        for (position, node) in self.iter() {
            nodes.push(flame.child(nodes[self.parent(position)], self.name(position), node.role));
        }
        for (side, metric) in metrics.iter().enumerate() {
            flame.add(metric, self.iter().map(|(position, node)| (nodes[position], node.own[side])));
        }
        flame
    }

    /// Cuts the tree into causes. Going down from the root, a path stays in one piece if it loads
    /// input, is on one side only, or has its difference spread thinly over its callees.
    pub fn causes(&self) -> Vec<Cause> {
        let count = self.nodes.len();
        let (mut largest_below, mut children) = (vec![0.0_f64; count], vec![0_u32; count]);
        for (position, node) in self.iter() {
            let parent = self.parent(position);
            largest_below[parent] = largest_below[parent].max(difference(node.total).abs());
            children[parent] += 1;
        }
        let mut is_covered = vec![false; count];
        let (mut causes, mut inputs) = (Vec::new(), Vec::new());
        for (position, node) in self.iter() {
            let parent = self.parent(position);
            is_covered[position] = is_covered[parent];
            if is_covered[position] {
                continue;
            }
            let size = difference(node.total).abs();
            let is_spread = largest_below[position].max(difference(node.own).abs()) < SPLIT_SHARE * size;
            let is_whole = node.role == Role::Input
                || children[position] > 0 && parent != ROOT && (is_spread || node.is_present != [true; 2]);
            is_covered[position] = is_whole;
            let (amounts, kind) =
                if is_whole { (node.total, CauseKind::Subtree) } else { (node.own, CauseKind::Itself) };
            if node.role == Role::Input { &mut inputs } else { &mut causes }.push(Cause {
                node: position,
                amounts,
                kind,
            });
        }
        let size = |cause: &Cause| difference(cause.amounts).abs();
        if let Some(largest) = inputs.iter().max_by(|left, right| size(left).total_cmp(&size(right))) {
            let amounts = [0, 1].map(|side| inputs.iter().map(|cause| cause.amounts[side]).sum());
            causes.push(Cause { node: largest.node, amounts, kind: CauseKind::Input });
        }
        causes.sort_by(|left, right| size(right).total_cmp(&size(left)));
        causes
    }

    fn key(&self, position: usize) -> (usize, StrId) {
        *self.nodes.get_index(position).expect("a position in the tree").0
    }
}
