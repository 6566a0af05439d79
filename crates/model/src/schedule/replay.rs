//! Runs a calendar, to time it or to find that it deadlocks.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::{Calendar, CalendarStep, Schedule};
use crate::{Interval, Map, OrderBy};

/// A core that waits for a value that its counter never reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockedCore {
    /// The value.
    pub awaited: u64,
    /// The core's number.
    pub core: u32,
    /// The position in its list, from 0.
    pub entry: usize,
    /// Whether the entry is a `setWait`, and not a `wait`.
    pub after_task: bool,
    /// The counter's number.
    pub counter: u32,
    /// Where the counter stopped.
    pub reached: u64,
}

/// What happened when a calendar ran.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Replay {
    /// From the first start to the last end, unless it deadlocked or a task's length is not known.
    pub span: Option<i64>,
    /// How many tasks started.
    pub started: usize,
    /// The last value of counter 0.
    pub counter: u64,
    /// Least awaited value first. Empty unless it deadlocked.
    pub blocked: Vec<BlockedCore>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    /// An addition to this counter becomes visible.
    Add(u32),
    /// The core at this position goes on.
    Resume(usize),
}

#[derive(Default)]
struct Counter {
    value: u64,
    /// (awaited value, position of the core).
    waiting: BinaryHeap<Reverse<(u64, usize)>>,
}

impl Calendar {
    /// Runs it with the task lengths of `schedule`. An addition is seen `delay` later.
    pub fn replay(&self, schedule: &Schedule, delay: i64) -> Replay {
        let start_adds = self.counts_starts();
        let mut lengths = Lengths::of(schedule);
        let mut counters: Map<u32, Counter> = Map::default();
        let mut next = vec![0; self.cores.len()];
        let mut events: BinaryHeap<_> =
            (0..next.len()).map(|at| Reverse((0_i64, Event::Resume(at)))).collect();
        let (mut extent, mut started, mut is_timed) = (None::<Interval>, 0, true);

        while let Some(Reverse((now, event))) = events.pop() {
            let core = match event {
                Event::Resume(core) => core,
                Event::Add(counter) => {
                    let counter = counters.entry(counter).or_default();
                    counter.value += 1;
                    while let Some(&Reverse((awaited, core))) = counter.waiting.peek()
                        && awaited <= counter.value
                    {
                        counter.waiting.pop();
                        events.push(Reverse((now, Event::Resume(core))));
                    }
                    continue;
                }
            };
            let (index, steps) = &self.cores[core];
            let add = |counter| Reverse((now.saturating_add(delay), Event::Add(counter)));
            while let Some(&step) = steps.get(next[core]) {
                if let CalendarStep::Wait(counter, value) | CalendarStep::SetWait(counter, value) = step {
                    let counter = counters.entry(counter).or_default();
                    if counter.value < value {
                        counter.waiting.push(Reverse((value, core)));
                        break;
                    }
                }
                next[core] += 1;
                if let CalendarStep::Set(counter, _) = step {
                    events.push(add(counter));
                } else if let CalendarStep::Run(id, _) = step {
                    let length = lengths.take(*index, id);
                    let ran = Interval { start: now, end: now.saturating_add(length.unwrap_or(0)) };
                    is_timed &= length.is_some() && ran.end < i64::MAX;
                    started += 1;
                    extent = Some(extent.map_or(ran, |extent| extent.hull(ran)));
                    events.extend(start_adds.then(|| add(0)));
                    events.push(Reverse((ran.end, Event::Resume(core))));
                    break;
                }
            }
        }

        let mut blocked = Vec::new();
        for (&counter, Counter { value, waiting }) in &counters {
            blocked.extend(waiting.iter().map(|&Reverse((awaited, at))| {
                let ((core, steps), entry) = (&self.cores[at], next[at]);
                let after_task = matches!(steps[entry], CalendarStep::SetWait(..));
                BlockedCore { awaited, core: *core, entry, after_task, counter, reached: *value }
            }));
        }
        blocked.order();
        Replay {
            span: extent.filter(|_| is_timed && blocked.is_empty()).map(Interval::duration),
            started,
            counter: counters.get(&0).map_or(0, |counter| counter.value),
            blocked,
        }
    }

    /// Starting a task adds to the counter only in the form with one counter and one wait per task.
    fn counts_starts(&self) -> bool {
        let waits_twice =
            |pair: &[CalendarStep]| matches!(pair, [CalendarStep::Wait(..), CalendarStep::Wait(..)]);
        self.counters <= 1 && !self.cores.iter().any(|(_, steps)| steps.windows(2).any(waits_twice))
    }
}

/// Task lengths by id. A calendar does not name batches, so an id that several batches use is matched
/// with the tasks that had it on the same core, in order.
struct Lengths {
    by_id: Map<u64, Option<i64>>,
    repeated: Map<(u32, u64), VecDeque<i64>>,
}

impl Lengths {
    fn of(schedule: &Schedule) -> Self {
        let (mut by_id, mut repeated) = (Map::default(), Map::<_, VecDeque<_>>::default());
        for task in schedule.real_tasks() {
            by_id.entry(task.key.id).and_modify(|length| *length = None).or_insert(Some(task.duration()));
        }
        let lists = schedule.by_core(|task| !task.is_virtual && by_id[&task.key.id].is_none());
        for (core, list) in schedule.cores.iter().zip(lists) {
            for task in list.into_iter().map(|at| &schedule.tasks[at as usize]) {
                repeated.entry((core.index, task.key.id)).or_default().push_back(task.duration());
            }
        }
        Self { by_id, repeated }
    }

    fn take(&mut self, core: u32, id: u64) -> Option<i64> {
        self.by_id.get(&id)?.or_else(|| self.repeated.get_mut(&(core, id))?.pop_front())
    }
}
