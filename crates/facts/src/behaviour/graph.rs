//! Which site follows which, and the order and loops that this implies.

use std::ops::RangeInclusive;

use whyslow_model::{Map, OrderBy, OrderEntries, OrderedMap, OrderedSet, Setting, StrId};

/// The start of a run as a source, and its end as a target.
const OUTSIDE: StrId = StrId::EMPTY;

#[derive(Debug)]
pub struct Graph {
    /// The successors of each site and of the start, the most frequent last.
    pub successors: OrderedMap<StrId, Vec<StrId>>,
    predecessors: Map<StrId, Vec<StrId>>,
    /// Each site before those that follow it, loops apart.
    pub order: Vec<StrId>,
}

impl Graph {
    pub fn new(settings: &[&Setting]) -> Self {
        let mut taken: OrderedMap<(StrId, StrId), f64> = OrderedMap::default();
        for (&edge, moments) in settings.iter().flat_map(|setting| &setting.edges) {
            *taken.entry(edge).or_default() += moments.sum();
        }
        taken.order_by(|_, left, _, right| left.total_cmp(right));
        let mut graph =
            Self { successors: OrderedMap::default(), predecessors: Map::default(), order: Vec::new() };
        for &(from, to) in taken.keys() {
            graph.successors.entry(from).or_default().push(to);
            graph.predecessors.entry(to).or_default().push(from);
        }
        // Reverse postorder. A loop's exit is rarer than its body, so is visited first and placed last.
        let (mut seen, mut stack) = (OrderedSet::from_iter([OUTSIDE]), vec![(OUTSIDE, 0)]);
        while let Some((site, next)) = stack.pop() {
            match graph.successors.get(&site).and_then(|successors| successors.get(next)) {
                Some(&successor) => {
                    stack.push((site, next + 1));
                    stack.extend(seen.insert(successor).then_some((successor, 0)));
                }
                None => graph.order.extend((site != OUTSIDE).then_some(site)),
            }
        }
        graph.order.reverse();
        graph
    }

    /// The sites of `wanted` from which `site` is reached without passing another of them.
    pub fn nearest_before(&self, site: StrId, wanted: &OrderedSet<StrId>) -> Vec<StrId> {
        let (mut reached, mut next) = (OrderedSet::from_iter([site]), 0);
        while let Some(&site) = reached.get_index(next) {
            if !wanted.contains(&site) {
                reached.extend(self.predecessors.get(&site).into_iter().flatten());
            }
            next += 1;
        }
        reached.into_iter().filter(|site| wanted.contains(site)).collect()
    }

    /// The loops over several sites, as positions in [`Self::order`]. They nest, outer ones first.
    pub fn loops(&self) -> Vec<RangeInclusive<usize>> {
        let positions: Map<StrId, usize> = self.order.iter().copied().zip(0..).collect();
        let edges =
            self.successors.iter().flat_map(|(from, targets)| targets.iter().map(move |to| (from, to)));
        let spans = edges.filter_map(|(from, to)| Some((*positions.get(to)?, *positions.get(from)?)));
        let mut back: Vec<_> = spans.filter(|(first, last)| first < last).collect();
        back.order_by_key(|&(first, last)| (first, std::cmp::Reverse(last)));
        let (mut loops, mut open) = (Vec::<(usize, usize)>::new(), Vec::<usize>::new());
        for (first, last) in back {
            open.retain(|&outer| loops[outer].1 >= first);
            // Loops that cross are one loop with several ways back.
            let crosses = open.iter().any(|&outer| loops[outer].1 < last);
            open.iter().for_each(|&outer| loops[outer].1 = loops[outer].1.max(last));
            if !crosses {
                open.push(loops.len());
                loops.push((first, last));
            }
        }
        loops.into_iter().map(|(first, last)| first..=last).collect()
    }
}
