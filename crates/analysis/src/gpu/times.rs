//! How a device's time divides between computing, communicating, copying and idling.

use serde::{Deserialize, Serialize};
use whyslow_model::{Cell, Interval, IntervalSet, Role, Unit};

use super::work::{Op, Work};

/// Nanoseconds. Work on several streams at once counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Times {
    pub window: f64,
    /// With anything running.
    pub busy: f64,
    pub compute: f64,
    pub comm: f64,
    /// The part of `comm` with no kernel computing.
    pub exposed_comm: f64,
    pub copy: f64,
}

impl Times {
    pub const COLUMNS: [&str; 9] = [
        "window",
        "compute",
        "non_compute",
        "idle",
        "comm",
        "exposed_comm",
        "overlap_pct",
        "copy",
        "exposed_copy",
    ];

    pub fn idle(&self) -> f64 {
        self.window - self.busy
    }

    /// Time with nothing but copies running.
    pub fn exposed_copy(&self) -> f64 {
        self.busy - self.compute - self.exposed_comm
    }

    pub fn add(&mut self, other: &Self) {
        self.window += other.window;
        self.busy += other.busy;
        self.compute += other.compute;
        self.comm += other.comm;
        self.exposed_comm += other.exposed_comm;
        self.copy += other.copy;
    }

    /// The cells of [`Self::COLUMNS`].
    pub fn cells(&self) -> [Cell; 9] {
        let overlap = Cell::amount(100.0 * (self.comm - self.exposed_comm) / self.comm, &Unit::Percent);
        let [window, compute, non_compute, idle] =
            [self.window, self.compute, self.busy - self.compute, self.idle()].map(time);
        [
            window,
            compute,
            non_compute,
            idle,
            time(self.comm),
            time(self.exposed_comm),
            overlap,
            time(self.copy),
            time(self.exposed_copy()),
        ]
    }
}

pub(crate) fn time(nanoseconds: f64) -> Cell {
    Cell::amount(nanoseconds, &Unit::Nanoseconds)
}

/// The instants at which a device did each kind of work.
pub(super) struct Coverage {
    window: Interval,
    busy: IntervalSet,
    compute: IntervalSet,
    comm: IntervalSet,
    compute_or_comm: IntervalSet,
    copy: IntervalSet,
}

impl Coverage {
    pub fn new(work: &Work) -> Self {
        let covered = |role| work.ops.iter().filter(|op| op.role == role).map(|op: &Op| op.time).collect();
        let union = |left: &IntervalSet, right: &IntervalSet| {
            left.intervals().iter().chain(right.intervals()).copied().collect()
        };
        let [compute, comm, copy] = [Role::Work, Role::Comm, Role::Copy].map(covered);
        let compute_or_comm = union(&compute, &comm);
        Self {
            window: work.window(),
            busy: union(&compute_or_comm, &copy),
            compute,
            comm,
            compute_or_comm,
            copy,
        }
    }

    pub fn times(&self, range: Interval) -> Times {
        let length = |set: &IntervalSet| set.within(range).map(Interval::duration).sum::<i64>() as f64;
        let compute = length(&self.compute);
        Times {
            window: self.window.within(range).map_or(0, Interval::duration) as f64,
            busy: length(&self.busy),
            compute,
            comm: length(&self.comm),
            exposed_comm: length(&self.compute_or_comm) - compute,
            copy: length(&self.copy),
        }
    }
}
