use serde_json::{Value, json};

use super::column;
use super::logs::*;
use crate::support::{Folder, codes, columns, row, rows};

#[test]
fn a_run_that_did_not_complete_is_marked_and_keeps_its_finished_kernels() {
    let begun = unfinished(&[], &[FILL]);
    let deadlock = "GPGPU-Sim uArch: ERROR ** deadlock detected: last writeback core 3 @ gpu_sim_cycle 20 (+ gpu_tot_sim_cycle 4294868296) (70 cycles ago)\n";
    let folder = Folder::with(&[
        ("deadlock", &format!("{begun}{}{deadlock}", launch("_Z1kv"))),
        ("incomplete", &format!("{begun}{}", launch("_Z1kv"))),
        ("limit_reached", &format!("{begun}{LIMIT}{EXIT}")),
        ("no_kernels", &log(&[])),
        ("other", "not a log"),
        ("unmarked", &begun),
    ]);
    let report = folder.json("stats");
    assert_eq!(
        column(&report, "runs", "status"),
        json!(["deadlock", "incomplete", "limit_reached", "no_kernels", "complete"])
    );
    assert_eq!(column(&report, "summary", "total_cycles"), json!([1000, 1000, 1000, null, 1000]));
    assert_eq!(
        codes(&report),
        ["deadlock", "cut_short", "limit_reached", "no_kernels", "skipped", "no_exit_marker"]
    );
    assert!(row(&report, "summary", "run", "deadlock")["reason"].as_str().unwrap().contains("in k()"));
}

#[test]
fn a_log_cut_between_kernels_gives_no_silent_speed_up() {
    let cut = unfinished(&[], &[FILL]) + "GPGPU-Sim PTX: Setting up argu";
    let folder =
        Folder::with(&[("whole", &log(&[FILL, SCAN])), ("v4", &cut), ("v3", &cut.replace("4.2.0", "3.2.2"))]);
    assert_eq!(
        columns(&folder.json("compare whole v4"), "changes", &["verdict", "speedup"]),
        json!([["failed", null]])
    );
    assert_eq!(codes(&folder.json("stats v3")), ["ends_within_line"]);
}

#[test]
fn a_log_cut_at_any_byte_gives_no_wrong_figure() {
    let (whole, first) = (log(&[FILL, SCAN]), unfinished(&[], &[FILL]).len());
    let folder = Folder::new();
    (first..=whole.len()).for_each(|length| folder.write(&format!("{length:05}"), &whole[..length]));
    let report = folder.json("stats");
    let right = [json!([1000, 8000, 0.9, 0.8]), json!([4000, 14000, 0.6, 0.8])];
    for summary in rows(&report, "summary") {
        let figures =
            ["total_cycles", "total_instructions", "l1d_hit_rate", "l2_hit_rate"].map(|name| &summary[name]);
        let agrees = |right: &Value| {
            figures.iter().enumerate().all(|(at, figure)| figure.is_null() || **figure == right[at])
        };
        assert!(right.iter().any(agrees), "{summary}");
        assert!(summary["status"] == "incomplete" || right.contains(&json!(figures)), "{summary}");
    }
    assert_eq!(rows(&report, "summary").len(), whole.len() - first + 1);
}

#[test]
fn what_else_is_in_the_stream_disturbs_nothing() {
    let clean = log(&[FILL, SCAN]);
    let is_option = |line: &str| line.starts_with('-');
    let each_line = |change: &dyn Fn(&str) -> Vec<u8>| clean.lines().flat_map(change).collect::<Vec<u8>>();
    let chatter =
        b"\xff\x00 deadlock detected, my_kernel_name = x, old_gpu_tot_sim_cycle = 7, exit detected\n";
    let variants = [
        clean.replace('\t', "").into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.trim_end().as_bytes().to_vec(),
        each_line(&|line| format!("{}{line}\n", if is_option(line) { "" } else { "50% done" }).into_bytes()),
        each_line(&|line| [line.as_bytes(), b"\n", chatter].concat()),
        each_line(&|line| format!("2026-01-02T03:04:05.6Z \x1b[32m{line}\x1b[0m\n").into_bytes()),
    ];
    let tables = |content: &[u8]| {
        let folder = Folder::new();
        folder.write("a.log", content);
        folder.json("stats a.log")["tables"].clone()
    };
    let expected = tables(clean.as_bytes());
    for variant in variants {
        assert_eq!(tables(&variant), expected, "{}", String::from_utf8_lossy(&variant));
    }
}
