//! The logs of benchmark tools and simulators as runs with parameters.

use serde_json::json;

use super::{SIZES, finding, model};
use crate::support::{Folder, assert_close, columns, row};

#[test]
fn go_and_google_benchmark_names_give_the_size() {
    let go = SIZES.map(|n| format!("BenchmarkSort/n={n}-8 100 {} ns/op\n", n * n)).concat();
    let result = |n: f64| {
        json!({"name": format!("Sort/n:{n}"), "run_type": "iteration", "iterations": 9,
               "real_time": n * n, "cpu_time": n * n, "time_unit": "ns"})
    };
    let google = json!({"context": {"num_cpus": 2}, "benchmarks": SIZES.map(result)}).to_string();
    for input in [go, google] {
        assert_close(&row(&model(&input, "--at n=1e4"), "predictions", "name", "Sort")["value"], 1e8, 1e-9);
    }
}

#[test]
fn two_versions_are_modelled_apart_and_repetitions_together() {
    let log =
        |law: fn(f64) -> f64| SIZES.map(|n| format!("BenchmarkJoin/n={n} 9 {} ns/op\n", law(n))).concat();
    let (old, again, new) = (log(|n| n * n), log(|n| 1.2 * n * n), log(|n| 5.0 * n));
    let folder = Folder::with(&[("old", &old), ("again", &again), ("new", &new)]);
    let formulas =
        |inputs: &str| columns(&folder.json(&format!("model {inputs}")), "models", &["name", "formula"]);
    assert_eq!(formulas("old new"), json!([["Join (old)", "n^2"], ["Join (new)", "5 * n"]]));
    assert_eq!(formulas("old again"), json!([["Join", "1.1 * n^2"]]));
    assert_eq!(formulas("old new again")[0], json!(["Join (old and 1 other run)", "1.1 * n^2"]));
    let report = folder.json("old new");
    assert_eq!(report["tables"]["model.models"].as_array().unwrap().len(), 2);
    folder.follow_findings(&report);
}

#[test]
fn a_rate_of_operations_is_fitted_and_judged_as_a_time() {
    let result = |n: f64| {
        let rate = 1e9 / (5.0 * n * n.log2());
        json!({"jmhVersion": "1.37", "benchmark": "Sort.run", "mode": "thrpt", "params": {"n": n.to_string()},
               "primaryMetric": {"score": rate, "scoreUnit": "ops/s", "rawData": [[rate], [rate]]}})
    };
    let folder = Folder::with(&[("jmh.json", &json!(SIZES.map(result)).to_string())]);
    let report = folder.json("model jmh.json --expect 'n*log(n)'");
    assert_eq!(row(&report, "models", "metric", "time_per_op")["formula"], "5 * n * log2(n)");
    assert_eq!(folder.run("model jmh.json --expect n").code, 1);
}

#[test]
fn a_simulators_cycles_have_one_total() {
    let folder = Folder::new();
    for n in SIZES {
        let kernel = |(name, uid, cycles, total): (&str, u32, f64, f64)| {
            format!(
                "kernel_name = {name}\nkernel_launch_uid = {uid}\ngpu_sim_cycle = {cycles}\ngpu_sim_insn = 9\n\
                 gpu_tot_sim_cycle = {total}\ngpu_tot_sim_insn = {}\n",
                9 * uid
            )
        };
        let kernels = [("fill", 1, n, n), ("multiply", 2, n * n, n + n * n)].map(kernel).concat();
        let log =
            format!("*** GPGPU-Sim Simulator Version 4.0.0 ***\n{kernels}GPGPU-Sim: *** exit detected ***\n");
        folder.write(&format!("runs/n{n}.log"), log);
    }
    let report = folder.json(r"model runs --param-from 'n(?<n>\d+)' --metric cycles");
    assert_eq!(
        columns(&report, "models", &["name", "kind", "formula"]),
        json!([["simulation", "total", "n + n^2"], ["multiply", "path", "n^2"], ["fill", "path", "n"]])
    );
    assert!(finding(&report, "grows_fastest").starts_with("multiply"));
}

#[test]
fn a_hyperfine_scan_saved_as_csv_is_one_series() {
    let line = |n: u32| format!("sort -k1 {n},{0},0.001,{0},0.1,0.1,0.1,0.1,{n}\n", f64::from(n) / 100.0);
    let lines = [100, 200, 400, 800, 1600].map(line).concat();
    let scan = format!("command,mean,stddev,median,user,system,min,max,parameter_n\n{lines}");
    let report = Folder::with(&[("scan.csv", &scan)]).json("model scan.csv");
    assert_eq!(row(&report, "models", "name", "sort -k1 {n}")["leading"]["n"]["poly"], 1);
}
