//! `blame` on Chrome traces of MPI ranks.

use serde_json::{Value, json};

use crate::support::{Folder, columns};

/// Steps of 100 µs, in each of which one rank works for 90 µs and the others for 30.
fn events(rank: u32, late_ranks: &[u32]) -> Vec<Value> {
    let span = |name, start: u32, length: u32| json!({"ph": "X", "pid": rank, "tid": 1, "name": name, "ts": 5000 + start, "dur": length});
    let mut events = vec![span("main", 0, 100 * late_ranks.len() as u32)];
    for (step, &late) in (0..).zip(late_ranks) {
        let work = if late == rank { 90 } else { 30 };
        events.extend([span("solve", 100 * step, work), span("MPI_Barrier", 100 * step + work, 100 - work)]);
    }
    events
}

/// Three ranks, as `all.json` and as a file each in `job`.
fn traces(late_ranks: &[u32]) -> Folder {
    let folder = Folder::new();
    for rank in 0..3 {
        let job = json!({"rank": rank, "world_size": 3});
        let trace = json!({"distributedInfo": job, "traceEvents": events(rank, late_ranks)});
        folder.write(&format!("job/{rank}.json"), trace.to_string());
    }
    folder.write("all.json", (0..3).flat_map(|rank| events(rank, late_ranks)).collect::<Value>().to_string());
    folder
}

#[test]
fn a_culprit_that_changes_is_found_in_one_file_or_a_file_per_rank() {
    let folder = traces(&[2, 0, 2]);
    for (input, [first, last]) in
        [("job", [json!(0), json!(2)]), ("all.json", [json!("process 0"), json!("process 2")])]
    {
        let stragglers = |flags: &str| {
            let report = folder.json(&format!("blame {input} {flags}"));
            folder.follow_findings(&report);
            columns(&report, "stragglers", &["rank", "arrived_last", "made_others_wait", "running"])
        };
        assert_eq!(stragglers(""), json!([[last, 2, 240_000, "solve"], [first, 1, 120_000, "solve"]]));
        assert_eq!(stragglers("--range 100us..150us"), json!([[first, 1, 40_000, "solve"]]));
    }
}

#[test]
fn files_that_are_the_ranks_of_one_job_are_blamed_together() {
    let folder = traces(&[1, 1]);
    assert_eq!(
        columns(&folder.json("blame job"), "blamed", &["imbalance", "cause", "late_rank"]),
        json!([[300_000, ["solve"], 1]])
    );
    let tree = folder.json("tree job --metric imbalance");
    assert_eq!(columns(&tree, "paths", &["path", "self", "min"]), json!([[["main"], 300_000, 20_000]]));
    let top = folder.json("top job --metric imbalance --range 100us..");
    assert_eq!(columns(&top, "frames", &["name", "self"]), json!([["main", 150_000]]));
}
