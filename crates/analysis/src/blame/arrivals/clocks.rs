//! A trace's spans on one clock, even if each rank stamped them with its own.

use whyslow_model::{Awaits, Collective, Interval, Run, SpanRef};

use crate::blame::ranks::Ranks;

pub(super) struct Clocks<'a> {
    run: &'a Run,
    ranks: &'a Ranks,
    /// By rank: how far its clock is ahead.
    offsets: Vec<i64>,
}

impl<'a> Clocks<'a> {
    /// Takes the timestamps as they are, unless a rank leaves one of the run's barrier-like collectives
    /// before another has entered it. Ranks leave those together, so the median difference of their
    /// exits is then the difference of their clocks.
    pub fn new(run: &'a Run, ranks: &'a Ranks) -> Self {
        let mut clocks = Self { run, ranks, offsets: vec![0; ranks.all.len()] };
        let blocks_all = |collective: &&Collective| {
            collective.awaits == Awaits::All
                && collective.members.iter().all(|member| member.enters == member.waits)
        };
        let barriers = run.communication.collectives.iter().filter(blocks_all);
        if barriers.clone().all(|barrier| clocks.is_possible(barrier)) {
            return clocks;
        }
        let mut leads: Vec<Vec<i64>> = vec![Vec::new(); ranks.all.len()];
        for barrier in barriers.filter(|barrier| barrier.members.len() == ranks.all.len()) {
            let first_exit = run.timeline.span(barrier.members[0].waits).end;
            for member in &barrier.members {
                if let Some(rank) = clocks.rank(member.waits) {
                    leads[rank].push(run.timeline.span(member.waits).end - first_exit);
                }
            }
        }
        for (offset, mut leads) in clocks.offsets.iter_mut().zip(leads).filter(|(_, leads)| !leads.is_empty())
        {
            let middle = leads.len() / 2;
            *offset = *leads.select_nth_unstable(middle).1;
        }
        clocks
    }

    /// The largest difference between two ranks' clocks that was corrected.
    pub fn skew(&self) -> f64 {
        let offsets = || self.offsets.iter().map(|&offset| offset as f64);
        offsets().fold(0.0, f64::max) - offsets().fold(0.0, f64::min)
    }

    pub fn rank(&self, span: SpanRef) -> Option<usize> {
        self.ranks.of(self.run.timeline.tracks[span.track as usize].location)
    }

    /// The time of `span` on the common clock.
    pub fn interval(&self, span: SpanRef) -> Interval {
        let offset = self.rank(span).map_or(0, |rank| self.offsets[rank]);
        let shifted = |time: i64| time.saturating_sub(offset).clamp(Interval::ALL.start, Interval::ALL.end);
        let span = self.run.timeline.span(span);
        Interval { start: shifted(span.start), end: shifted(span.end) }
    }

    /// Whether every member of `barrier` has entered it before the first leaves.
    pub fn is_possible(&self, barrier: &Collective) -> bool {
        let last_entry = barrier.members.iter().map(|member| self.interval(member.enters).start).max();
        last_entry <= barrier.members.iter().map(|member| self.interval(member.waits).end).min()
    }
}
