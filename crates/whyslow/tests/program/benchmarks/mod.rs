//! Benchmark logs, through `whyslow stats`.

mod corpus;

use serde_json::json;

use crate::support::{Folder, codes, row, rows};

fn write_criterion(folder: &Folder, root: &str, baseline: &str, nanoseconds: f64) {
    let place = format!("{root}/sum/a_b/{baseline}");
    let identity = json!({"full_id": "sum/a:b", "directory_name": "sum/a_b", "throughput": {"Bytes": 100}});
    let sample =
        json!({"iters": [1.0, 2.0, 3.0], "times": [nanoseconds, 2.0 * nanoseconds, 30.0 * nanoseconds]});
    folder.write(&format!("{place}/benchmark.json"), identity.to_string());
    folder.write(&format!("{place}/sample.json"), sample.to_string());
}

#[test]
fn a_criterion_folder_gives_its_last_run_or_a_named_baseline() {
    let folder = Folder::new();
    for (baseline, nanoseconds) in [("new", 50.0), ("base", 50.0), ("main", 20.0)] {
        write_criterion(&folder, "criterion", baseline, nanoseconds);
    }
    let latest = folder.json("stats criterion");
    let time = row(&latest, "benchmarks", "metric", "time");
    assert_eq!((&time["name"], time["centre"].as_f64()), (&json!("sum/a:b"), Some(50.0)));
    assert_eq!(row(&latest, "benchmarks", "metric", "throughput")["centre"].as_f64(), Some(2e9));
    for input in ["criterion@main", "criterion/sum@main", "criterion/sum/a_b/main"] {
        assert_eq!(
            rows(&folder.json(&format!("stats {input}")), "benchmarks")[0]["centre"].as_f64(),
            Some(20.0)
        );
    }
    assert!(codes(&folder.json("stats criterion@base")).contains(&"same_baseline"));
    assert!(folder.error("stats criterion@old").contains("base, main, new"));
}

#[test]
fn criterion_folders_side_by_side_are_a_run_each() {
    let folder = Folder::new();
    write_criterion(&folder, "runs/1", "new", 50.0);
    write_criterion(&folder, "runs/2", "new", 60.0);
    assert_eq!(rows(&folder.json("stats runs"), "runs").len(), 2);
}

#[test]
fn named_columns_pick_the_tables_out_of_a_folder() {
    let folder =
        Folder::with(&[("runs/a.csv", "test,ms\nload,2\nload,4\n"), ("runs/notes.txt", "by hand\n")]);
    for from in ["", "--from csv"] {
        let report = folder.json(&format!("stats runs {from} --csv-columns name=test,value=ms,unit=ms"));
        assert_eq!(row(&report, "benchmarks", "name", "load")["centre"].as_f64(), Some(3e6));
        assert!(codes(&report).contains(&"skipped"));
        folder.follow_findings(&report);
    }
}
