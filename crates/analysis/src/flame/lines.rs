//! The cost of each function's source lines, which a flame graph folds into the function.

use whyslow_facts::call_tree::MergedPaths;
use whyslow_model::{Cell, FrameKind, OrderBy, OrderedMap};

/// The lines of one metric that a page keeps, the costliest first.
const MOST_LINES: usize = 20_000;

#[derive(PartialEq, Eq, Hash)]
struct Line {
    /// Its name and file.
    function: (String, String),
    name: String,
    number: u32,
}

/// Self and total cost.
#[derive(Default)]
pub(super) struct Lines(OrderedMap<Line, [f64; 2]>);

impl Lines {
    /// `own` holds the self value of each node. A line that is several times in one stack counts once.
    pub fn of(paths: &MergedPaths, own: &[f64]) -> Self {
        let (mut totals, repeats) = (own.to_vec(), paths.repeats());
        paths.accumulate(&mut totals);
        let mut by_frame: OrderedMap<_, (usize, [f64; 2])> = OrderedMap::default();
        for node in
            paths.nodes().filter(|&node| paths.frame(node).kind == FrameKind::Line && totals[node] != 0.0)
        {
            let key = (paths.frame_number(paths.function(node)), paths.frame_number(node));
            let (_, sums) = by_frame.entry(key).or_insert((node, [0.0; 2]));
            sums[0] += own[node];
            sums[1] += if repeats[node] { 0.0 } else { totals[node] };
        }
        let mut lines = Self::default();
        for (node, sums) in by_frame.into_values() {
            let function = paths.frame(paths.function(node));
            let function = (paths.names[function.name].to_owned(), paths.names[function.file].to_owned());
            lines.add(
                Line { function, name: paths.name(node).to_owned(), number: paths.frame(node).line },
                sums,
            );
        }
        lines
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(line, sums)| self.add(line, sums));
    }

    fn add(&mut self, line: Line, [own, total]: [f64; 2]) {
        let sums = self.0.entry(line).or_default();
        *sums = [sums[0] + own, sums[1] + total];
    }

    /// (function, name, self, total), in order of line. `position` finds a function by its name and file.
    pub fn written(&self, position: impl Fn(&str, &str) -> Option<usize>) -> Vec<(usize, &str, Cell, Cell)> {
        let mut lines: Vec<_> = self.0.iter().collect();
        lines.order_by(|(_, left), (_, right)| right[1].abs().total_cmp(&left[1].abs()));
        lines.truncate(MOST_LINES);
        lines.order_by_key(|(line, _)| line.number);
        let placed = lines.into_iter().filter_map(|(Line { function, name, .. }, &[own, total])| {
            Some((position(&function.0, &function.1)?, name.as_str(), own.into(), total.into()))
        });
        placed.collect()
    }
}
