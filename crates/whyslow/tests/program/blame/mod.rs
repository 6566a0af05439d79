//! `blame`, and the readers of parallel profiles and traces.

mod corpus;
mod hpctoolkit;
mod otf2;
mod profiles;
mod write_hpctoolkit;
mod write_otf2;

use serde_json::Value;

use crate::support::rows;

/// The named columns of every row of a table.
#[track_caller]
fn cells(report: &Value, table: &str, columns: &[&str]) -> Value {
    let picked = |row: &Value| columns.iter().map(|&column| row[column].clone()).collect::<Value>();
    rows(report, table).iter().map(picked).collect()
}

fn kinds(report: &Value) -> Vec<&str> {
    report["findings"].as_array().unwrap().iter().map(|each| each["kind"].as_str().unwrap()).collect()
}
