//! Everything that is known of one device over some stretch of its time.

use serde::{Deserialize, Serialize};
use whyslow_model::Interval;

use super::idle::Cause;
use super::queues::Queues;
use super::tally::Tally;
use super::times::Times;

/// Figures by name, so that those of several files and devices add up.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub times: Times,
    pub queues: Queues,
    /// Idle time by what the host was doing, for each [`Cause`].
    pub idle: [Tally; Cause::COUNT],
    /// The gap in which each [`Cause`] has most time.
    pub worst_gaps: [Option<Gap>; Cause::COUNT],
    pub kernels: Tally,
    pub collectives: Tally,
    pub copies: Tally,
    pub operators: Tally,
    /// By operator and the shapes of its inputs.
    pub shapes: Tally,
    pub modules: Tally,
    /// The instances of one class of module together.
    pub module_classes: Tally,
    pub annotations: Tally,
    /// The host's time in calls that block on a device, by call and operator.
    pub syncs: Tally,
}

/// A gap that shows a cause well.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Gap {
    pub file: String,
    pub device: String,
    /// The start of the file's first span.
    pub first: i64,
    pub time: Interval,
    /// The cause's part in it.
    pub charged: f64,
}

impl Usage {
    pub fn add(&mut self, other: &Self) {
        self.times.add(&other.times);
        self.queues.add(&other.queues);
        self.idle.iter_mut().zip(&other.idle).for_each(|(tally, more)| tally.add(more));
        for (kept, gap) in self.worst_gaps.iter_mut().zip(&other.worst_gaps) {
            if gap.as_ref().map(|gap| gap.charged) > kept.as_ref().map(|kept| kept.charged) {
                kept.clone_from(gap);
            }
        }
        self.kernels.add(&other.kernels);
        self.collectives.add(&other.collectives);
        self.copies.add(&other.copies);
        self.operators.add(&other.operators);
        self.shapes.add(&other.shapes);
        self.modules.add(&other.modules);
        self.module_classes.add(&other.module_classes);
        self.annotations.add(&other.annotations);
        self.syncs.add(&other.syncs);
    }

    pub fn idle_from(&self, cause: Cause) -> &Tally {
        &self.idle[cause as usize]
    }
}
