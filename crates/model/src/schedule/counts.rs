//! What queues and caches did, summed up.

use serde::{Deserialize, Serialize};

use crate::Interval;

/// How full a queue was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct QueueDepth {
    /// The machine that it belongs to.
    pub machine: String,
    /// Its name.
    pub name: String,
    /// The depth averaged over the whole recording, unless that has no length.
    pub mean: Option<f64>,
    /// The greatest depth.
    pub peak: f64,
    /// The least depth. Below zero, pushes are missing.
    pub least: f64,
    /// The depth at the end.
    pub last: f64,
}

impl QueueDepth {
    /// Sums up (time, depth) samples that are ordered by time and lie in `whole`. It starts empty.
    pub fn of(machine: &str, name: &str, samples: &[(i64, f64)], whole: Interval) -> Self {
        let ends = samples.iter().skip(1).map(|&(time, _)| time).chain([whole.end]);
        let area: f64 =
            samples.iter().zip(ends).map(|(&(time, depth), end)| depth * (end - time) as f64).sum();
        let depths = || samples.iter().map(|&(_, depth)| depth);
        Self {
            machine: machine.to_owned(),
            name: name.to_owned(),
            mean: (whole.duration() > 0).then(|| area / whole.duration() as f64),
            peak: depths().fold(0.0, f64::max),
            least: depths().fold(0.0, f64::min),
            last: depths().next_back().unwrap_or(0.0),
        }
    }
}

/// How often a cache hit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CacheUse {
    /// The machine that it belongs to.
    pub machine: String,
    /// Its name.
    pub name: String,
    /// The accesses that hit.
    pub hits: u64,
    /// The accesses that missed.
    pub misses: u64,
}
