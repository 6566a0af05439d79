//! The actions of a build, how many ran at once, and the chains of them that kept job slots idle.

use whyslow_model::{Interval, Map, OrderBy, Result, Role, Run, SpanRef, Wants};

use super::load::Load;
use super::recognise::has_actions;
use crate::engine::{Fact, Facts, File, Part, Query};

/// How long after one action's end the tool may take to start the next, in nanoseconds. Cargo also rounds its
/// times to 10 ms, so an action can seem to start that much before the one that it waited for has ended.
const HANDOVER: i64 = 30_000_000;
const ROUNDING: i64 = 10_000_000;
/// The mean number of free slots from which an action held the build up by itself.
const IDLE_SLOTS: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Action {
    pub name: String,
    pub time: Interval,
}

/// Actions of the critical path, each of which started when the one before it had ended.
#[derive(Debug)]
pub struct Chain {
    /// At least one, in order.
    pub actions: Vec<Action>,
}

impl Chain {
    pub fn length(&self) -> f64 {
        self.actions.iter().map(|action| action.time.duration() as f64).sum()
    }

    pub fn time(&self) -> Interval {
        self.actions.iter().map(|action| action.time).fold(self.actions[0].time, Interval::hull)
    }

    pub fn longest(&self) -> &Action {
        self.actions.iter().max_by_key(|action| action.time.duration()).expect("a chain has an action")
    }
}

#[derive(Debug)]
pub struct Actions {
    /// In order of their ends.
    pub all: Vec<Action>,
    /// From the start of the build to its end.
    pub time: Interval,
    /// The start of the file's first span.
    pub file_start: i64,
    /// The number of jobs that the tool was allowed or, where it does not say, the most that ran at once.
    pub slots: usize,
    /// The stretches of the critical path during which slots were free, in order.
    pub chains: Vec<Chain>,
    /// Whether the tool marked the path itself. It is then one chain, whatever the slots did.
    pub is_marked: bool,
    pub(super) load: Load,
}

impl Actions {
    /// The mean number of actions that ran during `time`.
    pub fn running(&self, time: Interval) -> f64 {
        (self.load.work_until(time.end) - self.load.work_until(time.start)) / time.duration().max(1) as f64
    }

    /// The length that the build would have if no action depended on another.
    pub fn floor(&self) -> f64 {
        let longest = self.all.iter().map(|action| action.time.duration()).max().unwrap_or(0);
        (self.load.work_until(self.time.end) / self.slots as f64).max(longest as f64)
    }

    pub(super) fn of(run: &Run, range: Interval) -> Option<Self> {
        if !has_actions(run) {
            return None;
        }
        let with_role = |role: Role| -> Vec<(SpanRef, Action)> {
            let spans = run.timeline.spans().filter(|(_, span)| run.frames[span.frame].role == role);
            let actions = spans.filter_map(|(at, span)| {
                Some((
                    at,
                    Action { name: run.label(span.frame).to_owned(), time: span.interval().within(range)? },
                ))
            });
            let mut actions: Vec<_> = actions.collect();
            actions.order_by_key(|(_, action)| (action.time.end, action.time.start));
            actions
        };
        let (spans, all): (Vec<SpanRef>, Vec<Action>) = with_role(Role::Action).into_iter().unzip();
        let marked: Vec<Action> =
            with_role(Role::CriticalPath).into_iter().map(|(_, action)| action).collect();
        let extent = run.timeline.extent()?;
        let load = Load::of(all.iter().map(|action| action.time));
        // A tool that states its number of jobs has a location for each, also for those that stayed idle.
        let states_jobs = marked.is_empty() && run.locations.len() > run.timeline.tracks.len();
        let slots = if states_jobs { run.locations.len() } else { load.most(ROUNDING) };
        let mut actions = Self {
            all,
            time: extent.within(range)?,
            file_start: extent.start,
            slots: slots.max(1),
            chains: Vec::new(),
            is_marked: !marked.is_empty(),
            load,
        };
        actions.chains = match actions.is_marked {
            true => vec![Chain { actions: marked }],
            false => actions.idle_chains(actions.critical_path(&stated_causes(run, &spans))),
        };
        Some(actions)
    }

    /// Goes back from the last action, each time to the one whose end let it start.
    fn critical_path(&self, stated: &Map<usize, usize>) -> Vec<Action> {
        let mut path: Vec<Action> = Vec::new();
        let mut next = self.all.len().checked_sub(1);
        while let Some(position) = next {
            let mut action = self.all[position].clone();
            if let Some(later) = path.last() {
                action.time.end = action.time.end.min(later.time.start);
            }
            let start = action.time.start;
            let ended = self.all[..position].partition_point(|other| other.time.end <= start + ROUNDING);
            // Without a stated cause that ended just then, it waited for a slot or for an unstated dependency.
            let latest = (0..ended).rev().find(|&other| self.all[other].time.start < start);
            let cause = stated.get(&position).copied().filter(|&cause| {
                let time = self.all[cause].time;
                time.start < start && start <= time.end + HANDOVER
            });
            next = cause.or(latest);
            path.push(action);
        }
        path.reverse();
        path
    }

    fn idle_chains(&self, path: Vec<Action>) -> Vec<Chain> {
        // With one slot, nothing tells a dependency from the wait for that slot.
        let keeps_slots_idle = |action: &Action| self.running(action.time) + IDLE_SLOTS <= self.slots as f64;
        let chains = path.split(|action| !keeps_slots_idle(action)).filter(|actions| !actions.is_empty());
        chains.map(|actions| Chain { actions: actions.to_vec() }).collect()
    }
}

/// By position, the action that the tool says each one waited for last.
fn stated_causes(run: &Run, spans: &[SpanRef]) -> Map<usize, usize> {
    let positions: Map<SpanRef, usize> = spans.iter().copied().zip(0..).collect();
    let links = run.timeline.links.iter();
    links.filter_map(|link| Some((*positions.get(&link.to)?, *positions.get(&link.from)?))).collect()
}

impl Fact for Actions {
    type Part = Self;

    fn wants(_query: &Query) -> Wants {
        Wants { links: true, ..Wants::default() }
    }

    fn gather(file: &File<'_>) -> Result<Option<Self>> {
        Ok(Self::of(file.run, file.range.unwrap_or(Interval::ALL)))
    }

    /// A build is one file.
    fn merge(parts: Vec<Part<Self>>, _run: &Facts) -> Result<Option<Self>> {
        Ok(parts.into_iter().next().map(|part| part.summary))
    }
}
