//! Calls that only their order ties to those of other ranks, and which of them belong together.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use whyslow_model::{OrderBy, OrderedMap, OrderedSet};

use super::types::Call;

/// How far the differences between two ranks' clocks may wander in one recording.
const DRIFT_NS: i64 = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Library {
    /// Kernels on a device, such as NCCL's.
    Device,
    /// A library with threads of its own on the host, such as gloo.
    Host,
    Mpi,
}

/// One rank's part in a collective, or its end of a send and receive.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Turn {
    /// Named after the operation if that is recorded, else after the kernel.
    pub call: Call,
    pub library: Library,
    pub(super) channel: u32,
    /// The number of the step that launched it.
    pub step: Option<u64>,
    pub is_typical: bool,
    /// Whether it lies in the range that the user selected.
    pub is_selected: bool,
    pub bytes: Option<u64>,
    pub group_size: Option<u32>,
    /// How much of it is waiting for other ranks. `None` if it was not matched, and for MPI.
    pub wait: Option<i64>,
}

/// Turns on one channel happen in the same order on each of its ranks. A group is empty if it is not recorded.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Channel {
    Group {
        library: Library,
        group: Arc<str>,
        operation: Arc<str>,
    },
    /// The sends and receives of a group: from one rank to another if that is recorded, else all of
    /// them, which pairs up only in a group of two.
    Pair {
        library: Library,
        group: Arc<str>,
        ends: Option<(u32, u32)>,
    },
}

/// Positions of turns: those of one rank in order, or one of each rank.
pub(super) type Lineup = Vec<usize>;

/// The k-th turns of all `ranks`, if they recorded the same steps and as many turns. Otherwise the same
/// for each step by itself, among the ranks that recorded it, so that one lost turn does not shift all
/// the later ones and one truncated file does not hide the others' waits.
pub(super) fn line_up(turns: &[Turn], ranks: &[Lineup]) -> Vec<Lineup> {
    let steps = |own: &Lineup| own.iter().filter_map(|&turn| turns[turn].step).collect::<OrderedSet<u64>>();
    let numbered: Vec<_> = ranks.iter().map(steps).filter(|steps| !steps.is_empty()).collect();
    if numbered.iter().all(|steps| *steps == numbered[0])
        && let Some(instances) = in_order(ranks)
    {
        return instances;
    }
    let mut by_step: OrderedMap<u64, Vec<Lineup>> = OrderedMap::default();
    for (position, own) in ranks.iter().enumerate() {
        for (turn, step) in own.iter().filter_map(|&turn| Some((turn, turns[turn].step?))) {
            by_step.entry(step).or_insert_with(|| vec![Vec::new(); ranks.len()])[position].push(turn);
        }
    }
    by_step.values_mut().for_each(|ranks| ranks.retain(|own| !own.is_empty()));
    by_step.values().filter(|ranks| ranks.len() > 1).filter_map(|ranks| in_order(ranks)).flatten().collect()
}

fn in_order(ranks: &[Lineup]) -> Option<Vec<Lineup>> {
    let count = ranks[0].len();
    let instance = |position| ranks.iter().map(|own| own[position]).collect();
    ranks.iter().all(|own| own.len() == count).then(|| (0..count).map(instance).collect())
}

/// Splits `instances` of a collective whose group is not recorded, where they must be those of several groups.
///
/// If some ranks leave before others enter, they are in another group or their clock is behind. It is the
/// former if `one_clock` stamped them all, or if the lag between them changes.
pub(super) fn split_groups(turns: &[Turn], instances: Vec<Lineup>, one_clock: bool) -> Vec<Lineup> {
    let Some(size) = instances.first().map(Vec::len) else { return instances };
    if size < 4 || instances.iter().any(|instance| instance.len() != size) {
        return instances;
    }
    let mut votes: OrderedMap<Vec<Lineup>, usize> = OrderedMap::default();
    for groups in instances.iter().filter_map(|instance| leave_apart(turns, instance)) {
        *votes.entry(groups).or_default() += 1;
    }
    let Some((groups, _)) = votes.iter().max_by_key(|(_, count)| **count) else { return instances };
    let end = |turn: usize| turns[turn].call.time.end;
    // How far apart the members of one group may be seen to leave.
    let margin = |instance: &Lineup| {
        instance.iter().map(|&turn| turns[turn].call.time.duration()).min().unwrap_or(0).max(DRIFT_NS)
    };
    let lag = |instance: &Lineup| end(instance[groups[1][0]]) - end(instance[groups[0][0]]);
    let lag_changes =
        |instance: &Lineup| lag(instance).abs_diff(lag(&instances[0])) > margin(instance) as u64;
    let leave_together = |instance: &Lineup| {
        let is_near = |group: &Lineup, member: usize| {
            end(instance[member]).abs_diff(end(instance[group[0]])) <= margin(instance) as u64
        };
        groups.iter().all(|group| group.iter().all(|&member| is_near(group, member)))
    };
    let is_most = |test: &dyn Fn(&Lineup) -> bool| {
        2 * instances.iter().filter(|instance| test(instance)).count() >= instances.len()
    };
    if !(is_most(&leave_together) && (one_clock || is_most(&lag_changes))) {
        return instances;
    }
    let part = |instance: &Lineup, group: &Lineup| group.iter().map(|&member| instance[member]).collect();
    instances.iter().flat_map(|instance| groups.iter().map(move |group| part(instance, group))).collect()
}

/// The positions in `instance` by when they leave, if some leave before others enter and none leaves alone.
fn leave_apart(turns: &[Turn], instance: &Lineup) -> Option<Vec<Lineup>> {
    let time = |member: usize| turns[instance[member]].call.time;
    let mut members: Lineup = (0..instance.len()).collect();
    members.order_by_key(|&member| time(member).end);
    if members.iter().all(|&member| time(member).start <= time(members[0]).end) {
        return None;
    }
    let widest = members.windows(2).map(|pair| time(pair[1]).end - time(pair[0]).end).max()?;
    let together = |&left: &usize, &right: &usize| time(right).end - time(left).end <= widest / 8;
    let mut groups: Vec<Lineup> = members.chunk_by(together).map(<[usize]>::to_vec).collect();
    groups.iter_mut().for_each(|group| group.order());
    groups.order();
    (groups.len() > 1 && groups.iter().all(|group| group.len() > 1)).then_some(groups)
}
