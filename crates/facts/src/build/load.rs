//! How many actions run over time.

use whyslow_model::{Interval, OrderBy};

#[derive(Debug, Default)]
pub(super) struct Load {
    /// In order of time.
    steps: Vec<LoadStep>,
}

#[derive(Clone, Copy, Debug, Default)]
struct LoadStep {
    time: i64,
    /// From `time` until the next step.
    running: usize,
    /// The summed time of all actions before `time`.
    work: f64,
    /// The time before `time` that goes to one action if each instant is split among those that run in it.
    share: f64,
}

impl Load {
    pub fn of(times: impl Iterator<Item = Interval>) -> Self {
        let timed = times.filter(|time| time.duration() > 0);
        let mut changes: Vec<(i64, bool)> =
            timed.flat_map(|time| [(time.start, true), (time.end, false)]).collect();
        changes.order();
        let mut load = Self::default();
        for (time, is_start) in changes {
            let mut step = load.at(time);
            step.running = if is_start { step.running + 1 } else { step.running - 1 };
            load.steps.push(step);
        }
        load
    }

    /// The most actions that run at once for longer than `briefest`, or for any time if none last that long.
    pub fn most(&self, briefest: i64) -> usize {
        let lasting = self.steps.windows(2).filter(|pair| pair[1].time - pair[0].time > briefest);
        let most = lasting.map(|pair| pair[0].running).max().filter(|&most| most > 0);
        most.or_else(|| self.steps.iter().map(|step| step.running).max()).unwrap_or(0)
    }

    fn at(&self, time: i64) -> LoadStep {
        let Some(last) = self.steps[..self.steps.partition_point(|step| step.time <= time)].last() else {
            return LoadStep { time, ..LoadStep::default() };
        };
        let since = (time - last.time) as f64;
        LoadStep {
            time,
            running: last.running,
            work: last.work + since * last.running as f64,
            share: last.share + if last.running > 0 { since / last.running as f64 } else { 0.0 },
        }
    }

    pub fn work_until(&self, time: i64) -> f64 {
        self.at(time).work
    }

    /// The part of the build's length that goes to an action which runs during `time`.
    pub fn share_of(&self, time: Interval) -> f64 {
        self.at(time.end).share - self.at(time.start).share
    }
}
