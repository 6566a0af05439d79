use serde_json::json;

use super::column;
use super::logs::*;
use crate::support::{Folder, rows};

#[test]
fn each_kind_of_counter_follows_its_own_rule() {
    let folder = Folder::with(&[("a", &log(&[FILL, SCAN]))]);
    let expected = [
        ("L1D_total_cache_misses", json!([10, 150]), json!(160)),
        ("L1D_total_cache_miss_rate", json!([0.1, 0.5]), json!(0.4)),
        ("gpu_sim_cycle", json!([1000, 3000]), json!(4000)),
        ("gpu_ipc", json!([8, 2]), json!(3.5)),
        ("L2_BW", json!([1.5, 2.5]), json!(9.25)),
        ("n_req", json!([20, 300]), json!(320)),
        ("bw_util", json!([0.1, 0.2]), json!(0.175)),
        ("W0_Scoreboard", json!([1000, 18000]), json!(19000)),
        ("gpgpu_simulation_time", json!([61, 1]), json!(62)),
        ("Total_core_cache_stats_breakdown[GLOBAL_ACC_R][HIT]", json!([90, 150]), json!(240)),
        ("Total_core_cache_stats_breakdown[LOCAL_ACC_W][TOTAL_ACCESS]", json!([0, 0]), json!(0)),
        ("fork_figure", json!([1, 2]), json!(2)),
    ];
    let names: Vec<_> = expected.iter().map(|(name, ..)| *name).collect();
    let report = folder.json(&format!("stats a --metric {}", names.join(",")));
    for (name, parts, total) in expected {
        assert_eq!(
            (column(&report, "kernels", name), &rows(&report, "summary")[0][name]),
            (parts, &total),
            "{name}"
        );
    }
}

#[test]
fn derived_figures_use_counters_own_figures_and_each_other() {
    let folder =
        Folder::with(&[("a", &log(&[FILL, SCAN])), ("b", &log(&[FILL]).replace("fork_figure", "other"))]);
    let report = folder.json(
        "stats --derive 'mpki = 1000 * L1D_total_cache_misses / instructions' --derive 'x=mpki*fork_figure'",
    );
    assert_eq!(column(&report, "kernels", "mpki"), json!([1.25, 25, 1.25]));
    assert_eq!(column(&report, "kernels", "x"), json!([1.25, 50, null]));
}

#[test]
fn a_wrong_name_or_expression_is_an_error_that_names_it() {
    let folder = Folder::with(&[("a", &log(&[FILL]))]);
    assert!(folder.error("stats --metric L2_B").contains("no log prints a counter 'L2_B'"));
    assert!(folder.error("stats --derive 'x=cycles/'").contains("ends where a name or a number should come"));
    assert!(folder.error("stats --derive cycles").contains("NAME=EXPRESSION"));
}
