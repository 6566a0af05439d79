//! The evidence of a finding that is about nodes of the call tree, made from those very nodes.

use whyslow_facts::call_tree::{NamedTree, OUTSIDE, ROOT};
use whyslow_model::{Bar, Exhibit, Finding, FrameKind, OrderBy, OrderedMap, Source};

use super::Flame;

/// `amounts` holds the finding's part of each node of `tree`.
pub(crate) fn illustrate(finding: &mut Finding, tree: &NamedTree, amounts: &[f64]) {
    finding.exhibits.extend(finding.source.as_ref().and_then(|source| by_line(tree, amounts, source)));
    finding.exhibits.push(by_function(tree, amounts));
    let run = finding.run.as_deref().unwrap_or_default();
    finding.picture = Some(Flame::of_part(tree, amounts).into_picture("finding", run));
}

/// The self costs of the functions that hold the finding's time, beside those of the largest others.
fn by_function(tree: &NamedTree, amounts: &[f64]) -> Exhibit {
    let mut bars: OrderedMap<usize, Bar> = OrderedMap::default();
    for (node, (&own, &marked)) in tree.own().iter().zip(amounts).enumerate() {
        let function = tree.function(node);
        let name = if function == ROOT { OUTSIDE } else { tree.name(function) };
        add(bars.entry(tree.frame_number(function)).or_insert_with(|| Bar::new(name, 0.0, 0.0)), own, marked);
    }
    Exhibit::new("by the function that spends it", bars.into_values().collect())
}

/// The lines of the function at `source`, each with all that it calls. `None` if no line of it is recorded.
fn by_line(tree: &NamedTree, amounts: &[f64], source: &Source) -> Option<Exhibit> {
    let function = source.function.as_deref()?;
    let name = tree.names.find(function)?;
    // By node: the innermost node of the function on the way to it, which is a line wherever one is recorded.
    let mut holders = vec![ROOT];
    let mut bars: OrderedMap<usize, Bar> = OrderedMap::default();
    let mut elsewhere = amounts[ROOT];
    for node in tree.nodes() {
        let is_place =
            tree.frame(node).kind != FrameKind::Loop && tree.frame(tree.function(node)).name == name;
        let holder = if is_place { node } else { holders[tree.parent(node)] };
        holders.push(holder);
        if holder == ROOT {
            elsewhere += amounts[node];
            continue;
        }
        let bar = bars.entry(tree.frame_number(holder)).or_insert_with(|| match tree.frame(holder).kind {
            FrameKind::Line => {
                Bar { source: Some(tree.source(holder)), ..Bar::new(tree.name(holder), 0.0, 0.0) }
            }
            _ => Bar::new("(no line)", 0.0, 0.0),
        });
        add(bar, tree.own()[node], amounts[node]);
    }
    if !bars.values().any(|bar| bar.source.is_some() && bar.marked > 0.0) {
        return None;
    }
    let bars = bars.into_values().chain([Bar::new("(in other functions)", elsewhere, elsewhere)]);
    let title = format!("by source line of {}", whyslow_facts::names::short_name(function));
    let mut exhibit = Exhibit::new(title, bars.collect());
    let place = |bar: &Bar| bar.source.as_ref().map(|source| (source.file.clone(), source.line));
    exhibit.bars.order_by_key(|bar| (bar.source.is_none(), place(bar)));
    Some(exhibit)
}

/// A finding may also count time off the CPU, which the tree's own values lack.
fn add(bar: &mut Bar, own: f64, marked: f64) {
    bar.whole += own.max(marked);
    bar.marked += marked;
}
