//! How much sooner the stretch would end after a change. It takes one pass over the nodes.

use whyslow_model::{Interval, Map};

use super::change::{Change, Scaled};
use super::fact::{End, Graph, GraphFile};
use super::network::{Edge, NONE, Network};
use super::question::WhatIf;

/// Times are those of one typical step where there are steps, and else of the whole trace.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Replayed {
    /// Negative if the change costs time.
    pub saved: f64,
    pub whole: f64,
    /// Whether ranks that are not recorded may leave less.
    pub is_bound: bool,
}

impl Replayed {
    pub fn share(&self) -> f64 {
        self.saved / self.whole
    }
}

/// By node.
struct Edited {
    /// How much longer the work takes since the lane's previous node.
    growth: Vec<f64>,
    is_unblocked: Vec<bool>,
}

/// A replay with what-ifs, with all that it takes to walk back along its critical path.
pub(super) struct Rerun {
    pub length: f64,
    /// By call path.
    pub factors: Vec<f64>,
    growth: Vec<f64>,
    shifts: Vec<f64>,
}

impl Rerun {
    /// The one of the ends of `file` that comes last.
    pub fn last_end<'a>(&self, file: &'a GraphFile) -> Option<&'a End> {
        let first = file.ends.first().map(|end| end.time.saturating_sub(end.offset))?;
        let time = |end: &End| {
            end.time.saturating_sub(end.offset).saturating_sub(first) as f64 + self.shifts[end.node as usize]
        };
        file.ends.iter().rev().max_by(|left, right| time(left).total_cmp(&time(right)))
    }

    /// The edge that decides the time of `node`, unless its own lane does.
    pub fn binding<'a>(&self, network: &'a Network, node: usize) -> Option<&'a Edge> {
        let idle = network.nodes[node].idle as f64;
        let along = network.previous(node).map(|before| self.shifts[before] + self.growth[node] - idle);
        let demand = |edge: &Edge| self.shifts[edge.from as usize] - edge.slack as f64;
        let edges = network.edges(node).iter().filter(|edge| edge.from != NONE);
        let latest = edges.rev().max_by(|left, right| demand(left).total_cmp(&demand(right)))?;
        along.is_none_or(|along| demand(latest) > along).then_some(latest)
    }
}

impl Graph {
    /// `None` if the graph lacks dependencies.
    pub fn replay(&self, change: &Change) -> Option<Replayed> {
        if self.lacks_dependencies {
            return None;
        }
        let mut edited = self.unedited();
        for file in &self.files {
            let Some(edits) = change.0.get(&file.id) else { continue };
            let mut scaled: Vec<&Scaled> =
                edits.scaled.iter().filter(|each| each.track < file.lanes.len()).collect();
            scaled.sort_by_key(|each| (each.track, each.time.start));
            for own in scaled.chunk_by(|left, right| left.track == right.track) {
                self.scale(
                    file.lanes.start + own[0].track,
                    own.iter().map(|each| (each.time, each.factor)),
                    &mut edited,
                );
            }
            for &(track, time) in edits.unblocked.iter().filter(|(track, _)| *track < file.lanes.len()) {
                self.unblock(file.lanes.start + track, time, &mut edited);
            }
        }
        let shifts = self.shifts(edited);
        let saved = |file: &GraphFile| saved(file, &shifts) / file.steps.max(1) as f64;
        let whole = |file: &GraphFile| self.length(file) / file.steps.max(1) as f64;
        let (saved, whole) = if self.files.iter().any(|file| file.steps > 0) {
            // Ranks keep pace with each other, so the one that gains most shows what every later step gains.
            // A rank whose steps are in several files gains their mean.
            let mut ranks: Map<Option<u32>, (f64, f64)> = Map::default();
            let files = || self.files.iter().filter(|file| file.steps > 0);
            for file in files() {
                let (sum, count) = ranks.entry(file.id.rank).or_default();
                (*sum, *count) = (*sum + saved(file), *count + 1.0);
            }
            let most = ranks.values().map(|(sum, count)| sum / count).reduce(f64::max)?;
            (most, files().map(whole).sum::<f64>() / files().count() as f64)
        } else {
            (self.files.iter().map(saved).reduce(f64::min)?, self.files.iter().map(whole).reduce(f64::max)?)
        };
        (whole > 0.0).then_some(Replayed { saved: saved.round(), whole, is_bound: self.is_partial })
    }

    /// The stretch of `own` with the factors of `what_if` applied on every rank.
    pub(super) fn replay_what_if(&self, own: &GraphFile, what_if: &[WhatIf]) -> Rerun {
        let (factors, mut edited) = (self.factors(what_if), self.unedited());
        for (position, lane) in self.lanes.iter().enumerate() {
            let pieces = lane.pieces(lane.active).map(|(time, path)| (time, factors[path.index()]));
            self.scale(position, pieces.filter(|&(_, factor)| factor != 1.0), &mut edited);
        }
        let (growth, shifts) = (edited.growth.clone(), self.shifts(edited));
        let length = (own.stretch.time.duration() as f64 - saved(own, &shifts)).max(0.0).round();
        Rerun { length, factors, growth, shifts }
    }

    /// By call path.
    fn factors(&self, what_if: &[WhatIf]) -> Vec<f64> {
        let mut factors = vec![1.0];
        for (_, parent, code) in self.codes.paths.iter() {
            factors.push(
                self.codes.code(code).what_if.map_or(factors[parent.index()], |each| what_if[each].factor),
            );
        }
        factors
    }

    /// The stretches that `what_if` changes, each with its file, track and factor.
    pub(crate) fn scaled_by(&self, what_if: &[WhatIf]) -> Vec<(&GraphFile, usize, Interval, f64)> {
        let (factors, mut scaled) = (self.factors(what_if), Vec::new());
        for file in &self.files {
            for (track, lane) in self.lanes[file.lanes.clone()].iter().enumerate() {
                let pieces = lane.pieces(lane.active).filter(|(_, path)| factors[path.index()] != 1.0);
                scaled.extend(pieces.map(|(time, path)| (file, track, time, factors[path.index()])));
            }
        }
        scaled
    }

    /// The stretch on the host or, if that is longer, on a stream that works off a backlog.
    pub fn length(&self, file: &GraphFile) -> f64 {
        let streams = self.lanes[file.lanes.clone()].iter().filter(|lane| lane.is_stream && file.steps > 0);
        streams.map(|lane| lane.active.duration()).fold(file.stretch.time.duration(), i64::max) as f64
    }

    fn unedited(&self) -> Edited {
        let nodes = self.network.nodes.len();
        Edited { growth: vec![0.0; nodes], is_unblocked: vec![false; nodes] }
    }

    /// `stretches` come in order of start.
    fn scale(&self, lane: usize, stretches: impl Iterator<Item = (Interval, f64)>, edited: &mut Edited) {
        let (range, active) = (self.network.lanes[lane].clone(), self.lanes[lane].active);
        let (nodes, growth) = (&self.network.nodes[range.clone()], &mut edited.growth[range]);
        let (mut next, mut reach) = (1, active.start);
        for (time, factor) in stretches {
            let (start, end) = (time.start.max(reach), time.end.min(active.end));
            reach = reach.max(end);
            next += nodes[next..].iter().take_while(|node| node.time <= start).count();
            for node in (next..nodes.len()).take_while(|&node| nodes[node - 1].time < end) {
                let worked = end.min(nodes[node].time - nodes[node].idle) - start.max(nodes[node - 1].time);
                growth[node] += worked.max(0) as f64 * (factor - 1.0);
            }
        }
    }

    fn unblock(&self, lane: usize, time: Interval, edited: &mut Edited) {
        let (range, active) = (self.network.lanes[lane].clone(), self.lanes[lane].active);
        let nodes = &self.network.nodes[range.clone()];
        let first = nodes.partition_point(|node| node.time <= time.start.max(active.start));
        let end = nodes.partition_point(|node| node.time <= time.end.min(active.end)).max(first);
        edited.is_unblocked[range][first..end].fill(true);
    }

    /// By node: how much later it comes, which is the most that any of its edges demands.
    fn shifts(&self, edited: Edited) -> Vec<f64> {
        // Each node's shift takes the place of its growth.
        let (network, mut shifts) = (&self.network, edited.growth);
        for node in network.order.iter().map(|&node| node as usize) {
            let along = |before: usize| shifts[before] + shifts[node] - network.nodes[node].idle as f64;
            let edges = if edited.is_unblocked[node] { &[] } else { network.edges(node) };
            let across = edges.iter().map(|edge| match edge.from {
                NONE => -edge.slack as f64,
                from => shifts[from as usize] - edge.slack as f64,
            });
            shifts[node] = across.chain(network.previous(node).map(along)).reduce(f64::max).unwrap_or(0.0);
        }
        shifts
    }
}

/// How much sooner the last of the ends of `file` comes.
fn saved(file: &GraphFile, shifts: &[f64]) -> f64 {
    let times = || file.ends.iter().map(|end| end.time.saturating_sub(end.offset));
    let last = times().max().unwrap_or(0);
    let moved = times()
        .zip(&file.ends)
        .map(|(time, end)| time.saturating_sub(last) as f64 + shifts[end.node as usize]);
    0.0 - moved.reduce(f64::max).unwrap_or(0.0)
}
