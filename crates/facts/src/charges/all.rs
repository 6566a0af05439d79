//! A run's costs, cut into charges that do not overlap.

use whyslow_model::{Map, Measure, OrderBy, OrderedMap, Result, Role};

use super::attribution::{Attribution, attribute};
use super::charge::{Charge, Heaviest};
use super::quality::Quality;
use super::waiting::{OffCpu, waits};
use crate::call_tree::{CallCosts, ROOT};
use crate::classify::{Language, Purpose};
use crate::engine::{Fact, Facts, File, Need, Part, need};

/// Every library allocates, moves and compares. That is the purpose of a call only from this share of it.
const INCIDENTAL_BELOW: f64 = 0.35;
/// The share of a function's memory costs from which they are put down to page faults, or else to copying.
const FAULTING_SHARE: f64 = 0.5;
const COPYING_SHARE: f64 = 0.35;

#[derive(Debug)]
pub struct Charges {
    /// The largest first.
    pub charges: Vec<Charge>,
    /// What shares are of: the values of the metric, and the time off the CPU that holds the run up. Threads
    /// that only wait for others are left out.
    pub whole: f64,
    pub off_cpu: Option<OffCpu>,
    pub quality: Quality,
    attributions: Vec<Attribution>,
}

/// What tells charges apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    /// The number of the function's frame, or 0 where the callers are lost.
    function: usize,
    purpose: Option<Purpose>,
}

/// One node's part of a charge.
#[derive(Clone, Copy)]
struct Piece {
    node: usize,
    place: usize,
    amount: f64,
}

impl Charges {
    pub fn of(costs: &CallCosts) -> Self {
        let mut attributions = attribute(costs);
        drop_incidental_purposes(costs, &mut attributions);
        let (waits, off_cpu) = waits(costs, &attributions);
        let quality = Quality::of(costs, &attributions);
        let mut all = Self { charges: Vec::new(), whole: 0.0, off_cpu, quality, attributions };

        let mut groups = all.group(costs, &waits);
        join_memory_to_its_cause(&mut groups);
        let charge = |(key, pieces): (Key, Vec<Piece>)| all.charge(costs, key.purpose, &pieces, &waits);
        all.charges = groups.into_iter().map(charge).collect();
        all.charges.order_by(|left, right| right.amount.total_cmp(&left.amount));
        all.share_out_collection();

        let sizes = costs.scale();
        let idle: f64 =
            all.charges.iter().filter(|charge| is_idle(costs, charge)).map(|charge| charge.amount).sum();
        let unplaced = off_cpu.map_or(0.0, |off_cpu| off_cpu.unplaced);
        all.whole = sizes + waits.iter().sum::<f64>() + unplaced - if idle < sizes { idle } else { 0.0 };
        all
    }

    /// The part of `charge` that lies below a function with `purpose`.
    pub fn part_in(&self, charge: &Charge, purpose: Purpose) -> f64 {
        let pieces = charge.pieces.iter().filter(|(node, _)| self.attributions[*node].passes(purpose));
        pieces.map(|(_, amount)| amount).sum()
    }

    /// The charges with `purpose`, the largest first.
    pub fn with(&self, purpose: Option<Purpose>) -> impl Iterator<Item = &Charge> {
        self.charges.iter().filter(move |charge| charge.purpose == purpose)
    }

    fn group(&self, costs: &CallCosts, waits: &[f64]) -> OrderedMap<Key, Vec<Piece>> {
        let tree = &costs.tree;
        let mut groups: OrderedMap<Key, Vec<Piece>> = OrderedMap::default();
        for (node, each) in self.attributions.iter().enumerate() {
            let amount = tree.own()[node] + waits[node];
            if amount <= 0.0 {
                continue;
            }
            let purpose = each.purpose.and_then(Purpose::family);
            let is_by_compiler = matches!(purpose, Some(Purpose::Allocation | Purpose::Search));
            let place = match purpose {
                _ if each.landmark != ROOT => each.landmark,
                Some(_) if is_by_compiler => each.outer_owner,
                None if each.owner == ROOT => each.leaf,
                _ => each.owner,
            };
            let purpose = if each.landmark == ROOT { purpose } else { None };
            // A list of imports has no callers, and each module in it is a cost of its own.
            let is_module =
                place == ROOT && purpose == Some(Purpose::Import) && costs.class(each.named).is_installed;
            let function = tree.frame_number(tree.function(if is_module { each.named } else { place }));
            // Each address without a symbol is a frame of its own, and too small to tell anything.
            let function = if costs.class(place).is_stripped { usize::MAX } else { function };
            groups.entry(Key { function, purpose }).or_default().push(Piece { node, place, amount });
        }
        groups
    }

    fn charge(&self, costs: &CallCosts, family: Option<Purpose>, pieces: &[Piece], waits: &[f64]) -> Charge {
        let tree = &costs.tree;
        let sum = |value: &dyn Fn(&Piece) -> f64| pieces.iter().map(value).sum::<f64>();
        let amount = sum(&|piece| piece.amount);
        let purpose = family.map(|family| self.refine(family, pieces, amount));
        let places = pieces.iter().map(|piece| (tree.frame_number(piece.place), piece.place, piece.amount));
        let place = Heaviest::among(places).node().filter(|&place| place != ROOT);
        let named = |piece: &Piece| {
            let each = &self.attributions[piece.node];
            let node = if purpose.is_some() { each.named } else { each.call };
            let fits = purpose.is_none_or(|purpose| each.purpose.is_some_and(|own| stands_for(own, purpose)));
            (fits && node != ROOT).then(|| (tree.frame_number(node), node, piece.amount))
        };
        let named = Heaviest::among(pieces.iter().filter_map(named)).node();
        let is_own_code = place.is_some_and(|place| costs.class(place).is_user());
        let language = match place.map(|place| costs.class(place).language) {
            Some(language) if is_own_code && language != Language::C => language,
            _ => self.quality.language,
        };
        let is_own = |piece: &Piece| {
            let (each, function) = (&self.attributions[piece.node], tree.function(piece.node));
            // Small helpers that the compiler inlined are the function's own instructions.
            let is_inlined = each.purpose.is_none()
                && costs.class(each.call).is_inlined
                && costs.class(function).is_inlined;
            match is_own_code {
                true => each.call == ROOT || is_inlined,
                false => function == piece.place || piece.place == ROOT && function == each.named,
            }
        };
        let heaviest = pieces.iter().max_by(|left, right| left.amount.total_cmp(&right.amount));
        Charge {
            place,
            is_own_code,
            purpose,
            language,
            named,
            heaviest: heaviest.map_or(ROOT, |piece| piece.node),
            amount,
            at_place: sum(&|piece| {
                if place.is_some_and(|place| tree.frame_number(place) == tree.frame_number(piece.place)) {
                    piece.amount
                } else {
                    0.0
                }
            }),
            waited: sum(&|piece| waits[piece.node]),
            own: sum(&|piece| if is_own(piece) { piece.amount } else { 0.0 }),
            collection: 0.0,
            count: tree.is_counted.then(|| sum(&|piece| tree.node(piece.node).count)),
            pieces: pieces.iter().map(|piece| (piece.node, piece.amount)).collect(),
        }
    }

    /// The purpose that speaks for a family's costs.
    fn refine(&self, family: Purpose, pieces: &[Piece], amount: f64) -> Purpose {
        let share = |purpose: Purpose| {
            let is_part = |piece: &&Piece| {
                self.attributions[piece.node].purpose.is_some_and(|own| stands_for(own, purpose))
            };
            pieces.iter().filter(is_part).map(|piece| piece.amount).sum::<f64>() / amount
        };
        match family {
            Purpose::Allocation if share(Purpose::PageFault) >= FAULTING_SHARE => Purpose::PageFault,
            Purpose::Allocation if share(Purpose::Copy) >= COPYING_SHARE => Purpose::Copy,
            Purpose::Search if share(Purpose::Comparison) > 0.5 => Purpose::Comparison,
            _ => family,
        }
    }

    /// A collector that runs on threads of its own is driven by those who allocate.
    fn share_out_collection(&mut self) {
        let background = self.with(Some(Purpose::Collection)).filter(|charge| !charge.is_own_code);
        let background: f64 = background.map(|charge| charge.amount).sum();
        if background == 0.0 {
            return;
        }
        let allocating: Vec<f64> =
            self.charges.iter().map(|charge| self.part_in(charge, Purpose::Allocation)).collect();
        let all: f64 = allocating.iter().sum();
        for (charge, allocating) in self.charges.iter_mut().zip(allocating).filter(|(_, part)| *part > 0.0) {
            charge.collection = background * allocating / all;
        }
    }
}

/// Whether a function with the purpose `own` is evidence of `purpose`.
fn stands_for(own: Purpose, purpose: Purpose) -> bool {
    use Purpose::*;
    own == purpose || matches!((own, purpose), (Move, Copy) | (Mapping, PageFault) | (Contention, Lock))
}

/// Whether `charge` is the time of threads that wait for the others, which a profile of wall time also holds.
fn is_idle(costs: &CallCosts, charge: &Charge) -> bool {
    let is_marked = charge.place.is_some_and(|place| costs.tree.frame(place).role == Role::Wait);
    match costs.tree.metric.measure {
        Measure::Wall => costs.threads > 1 && charge.purpose == Some(Purpose::Wait) && !is_marked,
        Measure::Blocked => charge.purpose == Some(Purpose::Harness),
        _ => false,
    }
}

/// Forgets the allocations, moves and comparisons that are a small part of the library call that makes them.
fn drop_incidental_purposes(costs: &CallCosts, attributions: &mut [Attribution]) {
    let is_basic = |each: &Attribution| {
        each.owner != ROOT
            && each.purpose.is_some_and(|purpose| purpose.is_basic() && each.named != each.call)
    };
    // By call: its cost, and the part that is basic or that has no purpose.
    let mut calls: Map<usize, (f64, f64)> = Map::default();
    for (each, own) in attributions.iter().zip(costs.tree.own()).filter(|(_, own)| **own > 0.0) {
        let (all, basic) = calls.entry(each.call).or_default();
        *all += own;
        if each.purpose.is_some_and(|purpose| purpose != Purpose::Work) {
            *basic += own;
        }
    }
    for each in attributions.iter_mut().filter(|each| is_basic(each)) {
        if calls.get(&each.call).is_some_and(|(all, basic)| *basic < INCIDENTAL_BELOW * all) {
            each.purpose = None;
        }
    }
}

/// A function that builds strings or patterns also frees them, and the one fix removes both.
fn join_memory_to_its_cause(groups: &mut OrderedMap<Key, Vec<Piece>>) {
    use Purpose::*;
    let sum = |pieces: &Vec<Piece>| pieces.iter().map(|piece| piece.amount).sum::<f64>();
    let memory: Vec<Key> = groups.keys().copied().filter(|key| key.purpose == Some(Allocation)).collect();
    for key in memory {
        let causes = [Compilation, Concatenation, Formatting, Serialisation, Exception, Logging];
        let keys = causes.map(|purpose| Key { purpose: Some(purpose), ..key });
        let sizes = keys.into_iter().filter_map(|key| Some((key, sum(groups.get(&key)?))));
        if let Some((cause, size)) = sizes.max_by(|left, right| left.1.total_cmp(&right.1))
            && size > sum(&groups[&key])
            && let Some(pieces) = groups.swap_remove(&key)
        {
            groups[&cause].extend(pieces);
        }
    }
}

impl Fact for Charges {
    type Part = ();

    const NEEDS: &'static [Need] = &[need::<CallCosts>()];

    fn gather(_file: &File<'_>) -> Result<Option<()>> {
        Ok(Some(()))
    }

    fn merge(_parts: Vec<Part<()>>, run: &Facts) -> Result<Option<Self>> {
        Ok(run.get::<CallCosts>().map(Self::of).filter(|charges| charges.whole > 0.0))
    }
}
