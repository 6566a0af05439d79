//! A static schedule: a list per core, kept in step by counters.

use serde::{Deserialize, Serialize};

use super::Schedule;
use crate::{Error, OrderBy, Result};

/// One entry of a core's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CalendarStep {
    /// (counter, value): blocks, before a task, until the counter reaches the value.
    Wait(u32, u64),
    /// (task id, function hash): runs the task.
    Run(u64, Option<u64>),
    /// (counter, value): blocks, after a task, until the counter reaches the value.
    SetWait(u32, u64),
    /// (counter, value): adds 1 to the counter, which should then have the value.
    Set(u32, u64),
}

/// What each core does, in order, with no scheduler.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Calendar {
    /// The number of counters.
    pub counters: u32,
    /// Each core's number and list.
    pub cores: Vec<(u32, Vec<CalendarStep>)>,
}

impl Schedule {
    /// The places of each task's start and end among all starts and ends of real tasks, by position in
    /// [`Self::tasks`]. At one time, ends come first, then tasks of no length, then starts; then by core.
    pub fn event_numbers(&self) -> Vec<[u64; 2]> {
        let mut events = Vec::with_capacity(2 * self.tasks.len());
        for (position, task) in self.tasks.iter().enumerate().filter(|(_, task)| !task.is_virtual) {
            let core = self.cores[task.core as usize].index;
            let (start_turn, end_turn) = if task.start == task.end { (1_u8, 1) } else { (2, 0) };
            events.push((task.start, start_turn, core, position as u32, false));
            events.push((task.end, end_turn, core, position as u32, true));
        }
        events.sort_unstable();
        let mut numbers = vec![[0; 2]; self.tasks.len()];
        for (number, (.., position, is_end)) in (0..).zip(events) {
            numbers[position as usize][usize::from(is_end)] = number;
        }
        numbers
    }

    /// The calendar that repeats the order in which tasks started and ended. It cannot deadlock.
    pub fn derive_calendar(&self) -> Result<Calendar> {
        let numbers = self.event_numbers();
        let mut cores = Vec::new();
        for (core, list) in self.cores.iter().zip(self.by_core(|task| !task.is_virtual)) {
            let tasks = || list.iter().map(|&at| (&self.tasks[at as usize], numbers[at as usize]));
            if let Some(((first, _), (second, _))) =
                tasks().zip(tasks().skip(1)).find(|((_, first), (_, second))| second[0] < first[1])
            {
                let (first, second, core) = (first.key, second.key, &core.name);
                return Err(Error::malformed(format!(
                    "{first} and {second} overlap on {core}, so their calendar would deadlock"
                )));
            }
            let steps = tasks().flat_map(|(task, [start, end])| {
                use CalendarStep::{Run, Set, SetWait, Wait};
                [Wait(0, start), Run(task.key.id, task.hash), SetWait(0, end), Set(0, end + 1)]
            });
            if !core.is_hub() {
                cores.push((core.index, steps.collect()));
            }
        }
        cores.order_by_key(|&(index, _)| index);
        Ok(Calendar { counters: 1, cores })
    }
}
