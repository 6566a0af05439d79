//! Traces as runs, with their parameters in their paths.

use serde_json::json;

use super::{column, finding};
use crate::support::{Folder, assert_close, codes, row, rows};

const SIZE: &str = r"--param-from 'n(?<n>\d+)'";

/// `main` holds `load`, of 1000·n µs, then n calls of `scan`, of n µs each.
fn trace(n: u32) -> String {
    let span = |name, start: u32, length: u32| json!({"ph": "X", "pid": 1, "tid": 1, "name": name, "ts": start, "dur": length});
    let scans = (0..n).map(|each| span("scan", 1000 * n + each * n, n));
    let spans = [span("main", 0, 1000 * n + n * n + 5), span("load", 0, 1000 * n)];
    json!({"traceEvents": spans.into_iter().chain(scans).collect::<Vec<_>>()}).to_string()
}

fn traces() -> Folder {
    let folder = Folder::new();
    [4, 8, 16, 32, 64].iter().for_each(|&n| folder.write(&format!("runs/n{n}.json"), trace(n)));
    folder
}

#[test]
fn call_paths_are_ranked_by_their_share_at_the_target() {
    let folder = traces();
    folder.write("runs/n128.json", &trace(128)[..900]);
    let report = folder.json(&format!("model runs {SIZE} --at n=3000"));
    assert_eq!(column(&report, "predictions", "name"), ["(total)", "main->scan", "main->load", "main"]);
    assert_close(&rows(&report, "predictions")[1]["share"], 0.75, 1e-3);
    assert!(codes(&report).contains(&"run_left_out"));
    folder.follow_findings(&report);
}

#[test]
fn explain_speaks_of_growth_only_with_parameters() {
    let folder = traces();
    assert!(finding(&folder.json(&format!("runs {SIZE}")), "grows_fastest").starts_with("main->scan"));
    assert!(folder.json("runs")["tables"]["model.models"].is_null());
    assert!(finding(&folder.json("model runs"), "cannot_tell").contains("--param-from"));
}

#[test]
fn behaviour_learns_from_spans() {
    let report = traces().json(&format!("behaviour runs {SIZE} --at n=2000"));
    assert_eq!(column(&report, "sequence", "site"), ["main", "load", "scan"]);
    let scan = row(&report, "sites", "site", "scan");
    assert_eq!((&scan["count_formula"], &scan["calls"]), (&json!("n"), &json!(2000)));
    assert_close(&scan["latency"], 4e9, 1e-9);
}
