//! What was measured.

use serde::{Deserialize, Serialize};

use crate::Unit;

crate::id! {
    /// An index into [`crate::Run::metrics`].
    MetricId
}

/// The direction in which a metric improves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Better {
    /// Less is better, as with time.
    #[default]
    Lower,
    /// More is better, as with throughput.
    Higher,
    /// The metric describes, and neither direction is a regression.
    Neither,
}

/// A measured quantity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Metric {
    /// The name that `--metric` takes.
    pub name: String,
    /// The unit of its values.
    pub unit: Unit,
    /// The direction in which it improves.
    pub better: Better,
    /// Whether a repeated run gives the same value, so that one run is enough for a verdict.
    pub exact: bool,
    /// The metric that holds the number of samples or calls behind each value.
    pub counted_by: Option<MetricId>,
}

impl Metric {
    /// A noisy metric of which less is better.
    pub fn new(name: impl Into<String>, unit: Unit) -> Self {
        Self { name: name.into(), unit, better: Better::Lower, exact: false, counted_by: None }
    }
}
