//! Logs of GPGPU-Sim, Accel-Sim, gem5 and ChampSim.

mod comparing;
mod corpus;
mod counters;
mod cpus;
mod damage;
mod gpu;
mod logs;

use serde_json::Value;

use crate::support::rows;

/// The values of one column of a table, as a JSON array.
fn column(report: &Value, table: &str, name: &str) -> Value {
    rows(report, table).iter().map(|row| row[name].clone()).collect()
}
