//! What simulated kernels and CPUs did, and why.

mod bottleneck;
mod catalogue;
mod compare;
mod cpu;
mod explain;
mod expression;
mod figures;
mod gpu;
mod kernel_tables;
mod layout;
mod pairs;
mod pivot;
mod stats;
mod summary;

use whyslow_model::Result;

pub(crate) use compare::SimulationCompare;
pub(crate) use stats::SimulationStats;

use crate::Selection;
use crate::explain::Section;

/// What this adds to `explain`.
pub(crate) fn sections(selection: &Selection) -> Result<Vec<Section>> {
    Ok(vec![Section::new("simulation", explain::SimulationFindings::new(selection)?)])
}
