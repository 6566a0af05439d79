//! How a device's time divides between computing, communicating, copying and idling.

use serde::{Deserialize, Serialize};
use whyslow_model::{Interval, IntervalSet, Role};

use crate::launches::Work;
use crate::steps::Step;

/// Nanoseconds. Work on several streams at once counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Times {
    /// From the first work or step to the end of the last.
    pub window: f64,
    /// The part of `window` from the start of the first work to the end of the last.
    pub working: f64,
    /// With anything running.
    pub busy: f64,
    pub compute: f64,
    pub comm: f64,
    /// The part of `comm` with no kernel computing.
    pub exposed_comm: f64,
    pub copy: f64,
}

impl Times {
    pub fn idle(&self) -> f64 {
        self.window - self.busy
    }

    /// Time with nothing but copies running.
    pub fn exposed_copy(&self) -> f64 {
        self.busy - self.compute - self.exposed_comm
    }

    pub fn add(&mut self, other: &Self) {
        self.window += other.window;
        self.working += other.working;
        self.busy += other.busy;
        self.compute += other.compute;
        self.comm += other.comm;
        self.exposed_comm += other.exposed_comm;
        self.copy += other.copy;
    }
}

/// The instants at which a device did each kind of work.
pub(super) struct Coverage {
    /// The device's work and the steps.
    pub covered: Interval,
    working: Interval,
    compute: IntervalSet,
    comm: IntervalSet,
    /// The times without a kernel in which a collective runs, and in which anything does.
    exposed_comm: IntervalSet,
    exposed: IntervalSet,
    copy: IntervalSet,
}

impl Coverage {
    pub fn new(work: &Work, steps: &[Step]) -> Self {
        let (mut kernels, mut collectives, mut copies) =
            (Vec::with_capacity(work.ops.len()), Vec::new(), Vec::new());
        let mut working = work.ops[0].time;
        for op in &work.ops {
            working = working.hull(op.time);
            match op.role {
                Role::Comm => collectives.push(op.time),
                Role::Copy => copies.push(op.time),
                _ => kernels.push(op.time),
            }
        }
        let others: IntervalSet = collectives.iter().chain(&copies).copied().collect();
        let [compute, comm, copy] = [kernels, collectives, copies].map(IntervalSet::from);
        Self {
            covered: steps.iter().map(|step| step.time).fold(working, Interval::hull),
            working,
            exposed_comm: comm.without(&compute),
            exposed: others.without(&compute),
            compute,
            comm,
            copy,
        }
    }

    pub fn times(&self, range: Interval) -> Times {
        let compute = self.compute.duration_within(range);
        Times {
            window: self.covered.within(range).map_or(0, Interval::duration) as f64,
            working: self.working.within(range).map_or(0, Interval::duration) as f64,
            busy: (compute + self.exposed.duration_within(range)) as f64,
            compute: compute as f64,
            comm: self.comm.duration_within(range) as f64,
            exposed_comm: self.exposed_comm.duration_within(range) as f64,
            copy: self.copy.duration_within(range) as f64,
        }
    }
}
