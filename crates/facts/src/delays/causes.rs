//! Groups the charges by the piece of code that a person would change.

use std::sync::Arc;

use whyslow_model::{FrameId, OrderBy, OrderEntries, OrderedMap, PathId, Role, Source, limits};

use super::charges::{Charged, Charges, Cost};
use super::places::Places;
use super::scope::Scope;
use super::slowdown::slowdown;
use crate::graph::Code;
use crate::waits::WaitKind;
use crate::waits::operation::Operation;

/// The share of its caller's cost from which a callee of a main loop is a cause by itself.
const SEPARATE_SHARE: f64 = 0.2;
/// The share of its caller's cost that a callee must hold to be named.
const DOMINANT_SHARE: f64 = 0.6;

/// Among whom the waiting is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Among {
    Ranks,
    Team,
    Fork,
    Lock,
}

impl Among {
    pub fn of(kind: WaitKind) -> Self {
        match kind {
            WaitKind::Collective | WaitKind::LateSender | WaitKind::LateReceiver => Self::Ranks,
            WaitKind::Barrier => Self::Team,
            WaitKind::Fork => Self::Fork,
            WaitKind::Lock => Self::Lock,
        }
    }
}

/// The code that waits are charged to.
#[derive(Clone, Debug, Default)]
pub struct Culprit {
    /// The call path to it. Empty for time outside any recorded function.
    pub path: Vec<Arc<str>>,
    /// The names by which to know it, outermost first: the piece of code, and what in it holds most of the cost.
    pub names: Vec<Arc<str>>,
    /// Its costliest part, where the cost is spread over many.
    pub largest: Option<Arc<str>>,
    pub is_on_device: bool,
    /// Whether it is the transfer in a call that communicates.
    pub is_transfer: bool,
    /// The innermost of the user's own functions on the path.
    pub source: Option<Source>,
    /// If it is all the code of the late ranks alike: how many times as long as the others they take.
    pub slowdown: Option<f64>,
}

/// The charges to one piece of code.
pub(super) struct Group {
    pub among: Among,
    /// By place.
    pub members: Vec<bool>,
    pub culprit: Culprit,
    pub cost: Cost,
    pub by_process: OrderedMap<usize, f64>,
    pub by_kind: OrderedMap<WaitKind, f64>,
}

/// The `most` costliest groups of each sort that cost at least `least`.
pub(super) fn groups(scope: &Scope<'_>, charges: &Charges, least: f64, most: usize) -> Vec<Group> {
    let (places, mut groups) = (&scope.places, Vec::new());
    for among in [Among::Ranks, Among::Team, Among::Fork, Among::Lock] {
        let mut own = vec![0.0; places.tree.count()];
        charges.among(among).for_each(|(charged, cost)| own[charged.place.index()] += cost.all);
        if own.iter().sum::<f64>() < least.max(f64::MIN_POSITIVE) {
            continue;
        }
        if among == Among::Ranks
            && let Some(slow) = slowdown(scope, charges, &owners(places, &own, 0.0))
        {
            let culprit = Culprit {
                largest: places
                    .codes(slow.largest)
                    .pop()
                    .map(|code| code.label.clone())
                    .filter(|name| is_named(name)),
                slowdown: Some(slow.factor),
                ..Culprit::default()
            };
            own.iter_mut().zip(&slow.members).filter(|(_, is_in)| **is_in).for_each(|(cost, _)| *cost = 0.0);
            groups.push(Group::new(among, slow.members, culprit, charges));
        }
        let owners = owners(places, &own, least);
        for (_, callers) in
            pieces(places, &owners, &own).into_iter().take_while(|&(sum, _)| sum >= least).take(most)
        {
            let mut is_caller = vec![false; own.len()];
            callers.iter().for_each(|owner| is_caller[owner.index()] = true);
            let members =
                owners.iter().zip(&own).map(|(owner, &cost)| is_caller[owner.index()] && cost > 0.0);
            let shares =
                owners.iter().zip(&own).map(|(&owner, &cost)| if owner == callers[0] { cost } else { 0.0 });
            let mut culprit = culprit(places, callers[0], shares.collect());
            if let Some(source) = culprit.source.as_ref().filter(|_| callers.len() > 1) {
                // Its callers differ, so it goes by its own name.
                let own = culprit.names.iter().position(|name| Some(&**name) == source.function.as_deref());
                culprit.names.drain(..own.unwrap_or(0));
            }
            groups.push(Group::new(among, members.collect(), culprit, charges));
        }
    }
    groups
}

impl Charges {
    fn among(&self, among: Among) -> impl Iterator<Item = (&Charged, &Cost)> {
        self.costs.iter().filter(move |(charged, _)| Among::of(charged.kind) == among)
    }
}

impl Group {
    fn new(among: Among, members: Vec<bool>, culprit: Culprit, charges: &Charges) -> Self {
        let (mut sum, mut by_process, mut by_kind) =
            (Cost::default(), OrderedMap::<usize, f64>::default(), OrderedMap::<WaitKind, f64>::default());
        for (charged, cost) in charges.among(among).filter(|(charged, _)| members[charged.place.index()]) {
            sum.all += cost.all;
            sum.of_master += cost.of_master;
            *by_process.entry(charged.process).or_default() += cost.all;
            *by_kind.entry(charged.kind).or_default() += cost.all;
        }
        by_process
            .order_by(|left_key, left, right_key, right| right.total_cmp(left).then(left_key.cmp(right_key)));
        by_kind.order_by(|_, left, _, right| right.total_cmp(left));
        Self { among, members, culprit, cost: sum, by_process, by_kind }
    }
}

/// The pieces of code, costliest first, each with its cost and its owners, costliest first. A function of the user's
/// that holds most of the cost of several owners is one piece, since one change mends all of its calls.
fn pieces(places: &Places<'_>, owners: &[PathId], own: &[f64]) -> Vec<(f64, Vec<PathId>)> {
    #[derive(PartialEq, Eq, Hash)]
    enum Piece {
        Function(FrameId),
        Place(PathId),
    }
    // By place: its cost, with that of the places below it in its group.
    let mut costs = own.to_vec();
    for (place, parent, _) in places.tree.iter().rev().filter(|(place, ..)| owners[place.index()] != *place) {
        costs[parent.index()] += costs[place.index()];
    }
    let (mut functions, mut on_device) = (vec![None; own.len()], vec![false; own.len()]);
    for (place, parent, code) in places.tree.iter() {
        let owner = owners[place.index()].index();
        on_device[place.index()] = on_device[parent.index()] || places.code(code).label.is_empty();
        if costs[place.index()] >= DOMINANT_SHARE * costs[owner] && costs[owner] > 0.0 {
            match places.code(code) {
                each if each.role == Role::Comm || on_device[place.index()] => functions[owner] = None,
                each if is_users(each) && !places.is_container[place.index()] => {
                    functions[owner] = Some(code)
                }
                _ => {}
            }
        }
    }
    let mut costly: Vec<PathId> = (0..own.len()).map(PathId::new).collect();
    costly.retain(|place| owners[place.index()] == *place && costs[place.index()] > 0.0);
    costly.order_by(|left, right| costs[right.index()].total_cmp(&costs[left.index()]));
    let mut pieces: OrderedMap<Piece, (f64, Vec<PathId>)> = OrderedMap::default();
    for owner in costly {
        let (sum, callers) =
            pieces.entry(functions[owner.index()].map_or(Piece::Place(owner), Piece::Function)).or_default();
        *sum += costs[owner.index()];
        callers.push(owner);
    }
    pieces.sorted_by(|_, left, _, right| right.0.total_cmp(&left.0)).map(|(_, piece)| piece).collect()
}

fn is_named(label: &str) -> bool {
    !label.is_empty() && (Operation::of(label) == Operation::Work || label.contains('@'))
}

fn is_users(code: &Code) -> bool {
    !code.is_foreign && is_named(&code.label)
}

/// By place: the place of the group that it belongs to. A container keeps its small callees.
fn owners(places: &Places<'_>, own: &[f64], least: f64) -> Vec<PathId> {
    let mut costs = own.to_vec();
    places.tree.accumulate(&mut costs);
    let mut owners = vec![PathId::ROOT];
    for (place, parent, _) in places.tree.iter() {
        let (cost, owner) = (costs[place.index()], owners[parent.index()]);
        let is_large = cost >= SEPARATE_SHARE * costs[parent.index()] || cost >= 5.0 * least;
        owners.push(if owner == parent && places.is_container[parent.index()] && is_large {
            place
        } else {
            owner
        });
    }
    owners
}

/// `costs` has the own cost of each place of the group at `owner`.
fn culprit(places: &Places<'_>, owner: PathId, mut costs: Vec<f64>) -> Culprit {
    places.tree.accumulate(&mut costs);
    // Parents come before their children, so one pass follows the dominant ones down.
    let mut deepest = owner;
    for (place, parent, _) in places.tree.iter() {
        if parent == deepest && costs[place.index()] >= DOMINANT_SHARE * costs[owner.index()] {
            deepest = place;
        }
    }
    let children = places.tree.iter().filter(|&(_, parent, _)| parent == deepest).map(|(place, ..)| place);
    let largest = children.max_by(|left, right| costs[left.index()].total_cmp(&costs[right.index()]));
    let largest = largest.filter(|place| costs[place.index()] >= SEPARATE_SHARE * costs[owner.index()]);

    let (codes, depth) = (places.codes(deepest), places.codes(owner).len());
    let is_on_device = codes.first().is_some_and(|code| code.label.is_empty());
    let user = codes.iter().rposition(|code| !is_on_device && is_users(code));
    let is_transfer = codes.last().is_some_and(|code| code.role == Role::Comm);
    let mut positions = vec![
        depth.checked_sub(1),
        user.filter(|&user| user >= depth || is_transfer),
        codes.len().checked_sub(1),
    ];
    positions.order();
    positions.dedup();
    let names = positions.into_iter().flatten().map(|position| codes[position]);
    let path = codes.iter().filter(|code| !code.label.is_empty()).map(|code| code.label.clone());
    Culprit {
        path: path.skip(codes.len().saturating_sub(limits::BLAMED_PATH_FRAMES)).collect(),
        names: names
            .filter(|code| code.role == Role::Comm || is_named(&code.label))
            .map(|code| code.label.clone())
            .collect(),
        largest: largest
            .and_then(|place| Some(places.codes(place).pop()?.label.clone()))
            .filter(|label| is_named(label)),
        is_on_device,
        is_transfer,
        source: user.map(|user| Source::new(&codes[user].label, &codes[user].file, codes[user].line)),
        slowdown: None,
    }
}
