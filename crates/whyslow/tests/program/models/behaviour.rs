use serde_json::{Value, json};

use super::{column, finding};
use crate::support::{Folder, assert_close, codes, kinds, root, row, rows};

/// One run of `program` per size, each with the calls that `calls` gives as (site, microseconds).
fn log(sizes: &[u32], mut calls: impl FnMut(u32) -> Vec<(&'static str, u32)>) -> String {
    let run = |&n: &u32| {
        let call =
            |(site, time)| format!("[::] {site} @ a.c | bytes={} e_mode=rw | latency_us={time}\n", 2 * n);
        format!(
            "[>>] copy | dev=1\n{}[<<] copy | dev=1 n={n}\n",
            calls(n).into_iter().map(call).collect::<String>()
        )
    };
    sizes.iter().map(run).collect()
}

const SIZES: [u32; 5] = [64, 128, 256, 512, 1024];

fn copy(n: u32) -> Vec<(&'static str, u32)> {
    let puts = vec![("put", 4); n as usize / 64];
    [vec![("open", 10)], puts, vec![("sync", 20); usize::from(n > 128)], vec![("close", 1)]].concat()
}

fn behaviour(log: &str, options: &str) -> Value {
    Folder::with(&[("log", log)]).json(&format!("behaviour log {options}"))
}

fn edge<'a>(report: &'a Value, from: &str, to: &str) -> &'a Value {
    let [from, to] = [from, to].map(|site| format!("{site} @ a.c"));
    rows(report, "edges").iter().find(|edge| edge["from"] == *from && edge["to"] == *to).unwrap()
}

#[test]
fn a_loop_and_a_guard_are_learnt_from_one_run_per_size() {
    let folder = Folder::with(&[("log", &log(&SIZES, copy))]);
    let report = folder.json("behaviour log --at n=4096");
    assert_eq!(column(&report, "sites", "count_formula"), ["1", "n / 64", "[n > 128]", "1"]);
    let program = &rows(&report, "programs")[0];
    assert_eq!(program["latency_formula"], "11000 + 62.5 * n + [n > 128] * 20000");
    assert_eq!(
        [&program["latency"], &program["calls"], &program["dominant"]],
        [&json!(287_000), &json!(67), &json!("put @ a.c")]
    );
    assert_eq!(
        [&edge(&report, "put", "sync")["guard"], &edge(&report, "put", "close")["guard"]],
        ["n > 128", "n <= 128"]
    );
    assert_eq!(column(&report, "arguments", "formula")[..2], ["2 * n", "rw"]);
    assert_eq!(rows(&report, "validation")[0]["exact_counts"], 1);
    folder.follow_findings(&folder.json("log"));
    assert_eq!(row(&folder.json("behaviour log --at n=128"), "sites", "site", "sync @ a.c")["calls"], 0);
}

#[test]
fn a_branch_that_no_parameter_explains_gets_a_probability() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut send = || {
        [vec![("send", 2)], vec![("resend", 8); usize::from(random.f64() < 0.25)], vec![("ack", 1)]].concat()
    };
    let log = log(&SIZES.repeat(3), |n| (0..n / 4).flat_map(|_| send()).collect());
    let report = behaviour(&log, "--at n=4096");
    assert!(edge(&report, "send", "resend")["guard"].is_null());
    assert_close(&edge(&report, "send", "resend")["probability"], 0.25, 0.12);
    assert_close(&row(&report, "sites", "site", "resend @ a.c")["calls"], 256.0, 0.12);
    assert_close(&rows(&report, "programs")[0]["latency"], 1024.0 * 5000.0, 0.05);
}

#[test]
fn nested_loops_come_back_as_nested_loops() {
    let round = |n: u32| [[("get", 1), ("add", 1)].repeat(n as usize / 64), vec![("barrier", 5)]].concat();
    let report = behaviour(&log(&SIZES, |n| round(n).repeat(n.ilog2() as usize)), "--at n=4096");
    let steps: Vec<_> = rows(&report, "sequence")
        .iter()
        .map(|step| format!("{} {}", step["times"], step["step"].as_str().unwrap()))
        .collect();
    assert_eq!(steps, ["12 loop:", "64   loop:", "1     get @ a.c", "1     add @ a.c", "1   barrier @ a.c"]);
}

#[test]
fn what_was_not_varied_is_not_predicted() {
    for (sizes, at, advice) in [(&SIZES[..], "dev=2", "dev=2"), (&SIZES[..2], "n=4096", "n=256, n=512")] {
        let report = behaviour(&log(sizes, copy), &format!("--at {at}"));
        assert!(finding(&report, "cannot_tell").contains(advice));
        assert!(rows(&report, "programs")[0]["latency"].is_null());
    }
}

#[test]
fn the_automaton_can_be_drawn() {
    let folder = Folder::with(&[("log", &log(&SIZES, copy).replace("sync", "s\\\"c"))]);
    let dot = folder.text("behaviour log --dot");
    assert!(dot.starts_with("digraph") && dot.matches(" -> ").count() == 7, "{dot}");
    assert!(dot.contains(r#""copy: put @ a.c" -> "copy: s\\\"c @ a.c" [label="n > 128""#), "{dot}");
}

#[test]
fn the_example_of_the_manual_gives_its_counts() {
    let report = Folder::at(root()).json("behaviour examples/models/dedupe.log --at n=65536");
    assert_eq!(column(&report, "sites", "count_formula"), ["1", "n / 256", "[n > 1024]", "1"]);
    assert_eq!(rows(&report, "programs")[0]["dominant"], "check @ dedupe.py");
}

#[test]
fn counts_that_rise_in_steps_are_exact() {
    type Count = fn(u32) -> u32;
    let counts: [(&str, Count); 5] = [
        ("ceil(n / 100)", |n| n.div_ceil(100)),
        ("floor(n / 30)", |n| n / 30),
        ("1 + 2 * ceil(n / 256)", |n| 1 + 2 * n.div_ceil(256)),
        ("floor(log2(n))", u32::ilog2),
        ("min(ceil(n / 64), 20)", |n| n.div_ceil(64).min(20)),
    ];
    for (formula, count) in counts {
        let log = log(&[70, 150, 330, 900, 2500, 6100], |n| vec![("put", 4); count(n) as usize]);
        let report = behaviour(&log, "--at n=100001");
        let (site, calls) = (&rows(&report, "sites")[0], count(100_001));
        assert_eq!((&site["count_formula"], &site["calls"]), (&json!(formula), &json!(calls)));
        assert_close(&site["latency"], 4000.0 * f64::from(calls), 1e-9);
    }
}

#[test]
fn a_chunk_size_may_be_a_parameter() {
    let runs = |chunk: u32| {
        log(&[1000, 2000, 4000, 8000], |n| vec![("put", 4); n.div_ceil(chunk) as usize])
            .replace("dev=1", &format!("chunk={chunk}"))
    };
    let report = behaviour(&[64, 128, 256].map(runs).concat(), "--at n=100000,chunk=48");
    let site = &rows(&report, "sites")[0];
    assert_eq!((&site["count_formula"], &site["calls"]), (&json!("ceil(n / chunk)"), &json!(2084)));
}

#[test]
fn a_weak_prediction_says_so() {
    let report =
        |calls: fn(u32) -> Vec<(&'static str, u32)>| behaviour(&log(&SIZES.repeat(2), calls), "--at n=4096");
    let late = report(|n| [vec![("open", 10)], vec![("spill", n); usize::from(n > 512)]].concat());
    assert!(finding(&late, "few_points").contains("only at n=1024"));
    let erratic = report(|n| vec![("put", 4); (n + n * n % 37) as usize]);
    assert!(finding(&erratic, "approximate_count").contains("put @ a.c"));
    assert_eq!(kinds(&report(copy)), ["dominant_call"]);
}

#[test]
fn a_negative_latency_is_named_and_left_out() {
    let log = log(&SIZES.repeat(2), copy).replacen("latency_us=10", "latency_us=-10", 1);
    let report = behaviour(&log, "--at n=4096");
    assert_eq!(codes(&report), ["negative_latency"]);
    assert_eq!(rows(&report, "programs")[0]["latency"], 287_000);
}

#[test]
fn a_negative_size_is_refused() {
    let folder = Folder::with(&[("log", &log(&[1, 2, 4, 8], |n| vec![("put", n)]))]);
    for command in ["behaviour", "model"] {
        assert!(folder.error(&format!("{command} log --at n=-5")).contains("n=-5 is negative"));
    }
}
