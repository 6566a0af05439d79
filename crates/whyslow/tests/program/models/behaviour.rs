use serde_json::{Value, json};

use super::{column, finding};
use crate::support::{Folder, assert_close, root, row, rows};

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
