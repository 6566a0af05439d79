use serde_json::{Value, json};

use crate::support::{Folder, row, rows};

/// Asserts that each figure of `expected` that `actual` has a column for agrees, and returns how many.
#[track_caller]
fn assert_agrees(actual: &Value, expected: &Value, context: &str) -> usize {
    let renamed = [
        ("names", "symbols"),
        ("bottleneck_hint", "bottleneck"),
        ("dram_util_approx", "dram_utilisation"),
        ("sim_seconds", "seconds"),
    ];
    let mut compared = 0;
    for (key, expected) in expected.as_object().unwrap() {
        let column = renamed.iter().find(|(from, _)| from == key).map_or(key.as_str(), |(_, to)| to);
        let Some(actual) = actual.get(column) else { continue };
        let tolerance = match column {
            "dram_utilisation" => 0.01,
            "seconds" => 1e-12,
            _ => 1e-6,
        };
        let is_close = actual
            .as_f64()
            .zip(expected.as_f64())
            .is_some_and(|(actual, expected)| (actual - expected).abs() <= tolerance);
        assert!(is_close || actual == expected, "{context}: {key} is {actual}, not {expected}");
        compared += 1;
    }
    compared
}

fn check_folder(name: &str) {
    let corpus = Folder::corpus(name);
    let report = corpus.json("stats");
    for (file, expected) in corpus.read_json("expected.json")["files"].as_object().unwrap() {
        let of_file =
            |table| rows(&report, table).iter().filter(|row| row["run"] == *file).collect::<Vec<_>>();
        let summary = row(&report, "summary", "run", file.as_str());
        if let Some(kernels) = expected["kernels"].as_array() {
            assert_eq!(assert_agrees(summary, &expected["summary"], file), 8);
            assert!(assert_agrees(summary, expected, file) >= 2);
            assert_eq!(of_file("kernels").len(), kernels.len(), "{file}");
            for (actual, expected) in of_file("kernels").into_iter().zip(kernels) {
                assert!(assert_agrees(actual, expected, file) >= 6);
            }
            continue;
        }
        let dumps = expected["dumps"].as_array().cloned().unwrap_or_else(|| vec![expected.clone()]);
        assert_eq!(of_file("dumps").len(), dumps.len(), "{file}");
        for (actual, expected) in of_file("dumps").into_iter().zip(&dumps) {
            assert!(assert_agrees(actual, expected.get("interval").unwrap_or(expected), file) >= 2);
            assert_eq!(actual["instructions_since_reset"], expected["instructions"], "{file}");
            for (table, column) in [("cpus", "cpu"), ("caches", "cache")] {
                let Some(parts) = expected[table].as_object() else { continue };
                let found: Vec<_> =
                    of_file(table).into_iter().filter(|row| row["dump"] == actual["dump"]).collect();
                assert_eq!(found.len(), parts.len(), "{file}: {table}");
                found.iter().for_each(|row| {
                    assert!(assert_agrees(row, &parts[row[column].as_str().unwrap()], file) >= 3)
                });
            }
        }
    }
    corpus.follow_findings(&corpus.json("explain ."));
}

#[test]
#[ignore = "needs the corpus"]
fn real_logs_give_their_known_figures() {
    check_folder("sim-logs");
}

#[test]
#[ignore = "needs the corpus"]
fn awkward_logs_give_their_known_figures() {
    check_folder("awkward/sim-logs");
}

#[test]
#[ignore = "needs the corpus"]
fn real_experiments_give_their_known_speed_ups() {
    let corpus = Folder::corpus("sim-logs");
    for (folder, expected) in corpus.read_json("expected.json")["comparisons"].as_object().unwrap() {
        let command = format!("compare {folder} --baseline {}", expected["baseline"]);
        let (complete, all) = (corpus.json(&command), corpus.json(&format!("{command} --admit-limited")));
        for (report, key) in [(&complete, "geomean_speedup_complete_runs"), (&all, "geomean_speedup_all")] {
            assert_eq!(
                assert_agrees(&rows(report, "geomeans")[0], &json!({"speedup": expected[key]}), folder),
                1
            );
        }
        for (name, expected) in expected["benchmarks"].as_object().unwrap() {
            assert_eq!(assert_agrees(row(&all, "changes", "name", name.as_str()), expected, name), 2);
        }
    }
}
