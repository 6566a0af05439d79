//! How the costs with a known purpose changed in each function.

use whyslow_model::{OrderBy, OrderedMap, Source};

use super::average::Runs;
use super::matching::Matching;
use super::overlay::change_in;
use crate::charges::Charges;
use crate::classify::{Language, Purpose};

/// What one function spends on one thing, on both sides. The words are those of the side where it costs more.
#[derive(Clone, Debug)]
pub struct ChargeChange {
    /// `None` where the callers are lost.
    pub function: Option<String>,
    pub purpose: Purpose,
    pub language: Language,
    /// The library function that stands for the purpose.
    pub named: Option<String>,
    pub source: Option<Source>,
    /// Base and new, for one run.
    pub amounts: [f64; 2],
    /// Its nodes in the overlay.
    pub nodes: Vec<usize>,
    largest: f64,
}

/// The largest change first. `placed` has, by side and run, the overlay's node for each node of the run's tree.
pub(super) fn charge_changes(
    sides: [&Runs; 2],
    matching: &Matching,
    placed: &[Vec<Vec<Option<usize>>>; 2],
) -> Vec<ChargeChange> {
    let mut changes: OrderedMap<(Option<String>, Option<Purpose>), ChargeChange> = OrderedMap::default();
    for (position, side) in sides.into_iter().enumerate() {
        for (run, placed) in side.runs.iter().zip(&placed[position]) {
            let tree = &run.calls.tree;
            for charge in Charges::of(&run.calls).charges {
                let Some(purpose) = charge.purpose else { continue };
                let place = charge.place.filter(|_| charge.is_own_code);
                let function = place.map(|place| {
                    let frame = tree.frame(tree.function(place));
                    matching.name(position, &tree.names[frame.name], &tree.names[frame.file]).to_owned()
                });
                let change =
                    changes.entry((function.clone(), purpose.family())).or_insert_with(|| ChargeChange {
                        function,
                        purpose,
                        language: charge.language,
                        named: None,
                        source: None,
                        amounts: [0.0; 2],
                        nodes: Vec::new(),
                        largest: 0.0,
                    });
                let amount = charge.amount - charge.waited;
                change.amounts[position] += amount / side.runs.len() as f64;
                change.nodes.extend(charge.pieces.iter().filter_map(|&(node, _)| placed[node]));
                if amount > change.largest {
                    (change.largest, change.purpose) = (amount, purpose);
                    change.named = charge.named.map(|node| tree.name(node).to_owned());
                    change.source = place.map(|place| tree.source(place));
                }
            }
        }
    }
    let mut changes: Vec<_> = changes.into_values().collect();
    for change in &mut changes {
        change.nodes.order();
        change.nodes.dedup();
    }
    changes.order_by_key(|change| !change_in(change.amounts).abs().to_bits());
    changes
}
