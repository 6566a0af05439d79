//! A call tree keyed by names, so that threads, ranks and files merge.

use whyslow_model::{CallTree, FrameKind, Metric, OrderedMap, Run, StrId, Strings};

use crate::top::OUTSIDE;

/// The position of the root among a [`NamedTree`]'s nodes.
pub(crate) const ROOT: usize = 0;

/// Self values by path of names. A parent's position is below its children's.
#[derive(Debug)]
pub struct NamedTree {
    pub(crate) metric: Metric,
    pub(crate) names: Strings,
    /// (self value, count) by (parent, name).
    nodes: OrderedMap<(usize, StrId), (f64, f64)>,
    /// Whether the source counts its calls or samples.
    pub(crate) is_counted: bool,
}

/// One path of a [`NamedTree`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub parent: usize,
    pub name: StrId,
    pub own: f64,
    pub count: f64,
}

impl NamedTree {
    /// The tree of frames and loops. A line counts towards what holds it.
    pub(crate) fn new(run: &Run, tree: &CallTree<'_>, metric: Metric) -> Self {
        Self::without(run, tree, metric, &[FrameKind::Line]).0
    }

    /// The tree in which frames of the `merged` kinds count towards what holds them, and each path's node.
    pub(super) fn without(
        run: &Run,
        tree: &CallTree<'_>,
        metric: Metric,
        merged: &[FrameKind],
    ) -> (Self, Vec<usize>) {
        let nodes = OrderedMap::from_iter([((usize::MAX, StrId::EMPTY), (0.0, 0.0))]);
        let mut named = Self { metric, names: Strings::default(), nodes, is_counted: tree.counts.is_some() };
        let labels: Vec<Option<StrId>> = run
            .frames
            .iter()
            .map(|frame| {
                (!merged.contains(&frame.kind)).then(|| named.names.intern(&run.strings[frame.label]))
            })
            .collect();
        let mut node_of = vec![ROOT];
        for (_, parent, frame) in tree.paths.iter() {
            let parent = node_of[parent.index()];
            node_of.push(labels[frame.index()].map_or(parent, |label| named.child(parent, label)));
        }
        for value in tree.values.iter() {
            named.nodes[node_of[value.path.index()]].0 += value.amount;
        }
        for value in tree.counts.iter().flat_map(|counts| counts.iter()) {
            named.nodes[node_of[value.path.index()]].1 += value.amount;
        }
        (named, node_of)
    }

    /// Moves the root's values to a node of their own, which can be listed, and returns it.
    pub(super) fn name_outside(&mut self) -> usize {
        let name = self.names.intern(OUTSIDE);
        let node = self.child(ROOT, name);
        let (own, count) = std::mem::take(&mut self.nodes[ROOT]);
        self.nodes[node].0 += own;
        self.nodes[node].1 += count;
        node
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.absorb(other);
    }

    /// Adds `other`, and returns where each of its nodes went.
    pub(super) fn absorb(&mut self, other: Self) -> Vec<usize> {
        let mut node_of = Vec::with_capacity(other.len());
        for position in 0..other.len() {
            let Node { parent, name, own, count } = other.node(position);
            let name = self.names.intern(&other.names[name]);
            let node = if position == ROOT { ROOT } else { self.child(node_of[parent], name) };
            self.nodes[node].0 += own;
            self.nodes[node].1 += count;
            node_of.push(node);
        }
        self.is_counted &= other.is_counted;
        node_of
    }

    /// The number of nodes, the root included.
    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn node(&self, position: usize) -> Node {
        let (&(parent, name), &(own, count)) =
            self.nodes.get_index(position).expect("a position in the tree");
        Node { parent, name, own, count }
    }

    fn child(&mut self, parent: usize, name: StrId) -> usize {
        let entry = self.nodes.entry((parent, name));
        let position = entry.index();
        entry.or_default();
        position
    }
}
