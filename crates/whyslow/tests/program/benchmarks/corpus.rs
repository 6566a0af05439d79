//! The readers' figures on real logs.

use serde_json::Value;

use crate::support::{Folder, assert_close, row, rows};

/// Our metric for one of `expected.json`, and the factor from its unit to ours.
fn metric_for(expected: &str) -> (&str, f64) {
    match expected {
        "MB/s" => ("B/s", 1e6),
        "wall s" | "s" => ("time", 1e9),
        "ns" => ("time", 1.0),
        "time elapsed s" | "elapsed s" => ("elapsed", 1e9),
        "task-clock" | "task-clock ms" => ("task-clock", 1e6),
        _ => expected
            .split_once(' ')
            .map_or((expected, 1.0), |(name, unit)| (name, if unit == "s" { 1e9 } else { 1.0 })),
    }
}

#[track_caller]
fn result<'a>(report: &'a Value, name: &str, metric: &str) -> &'a Value {
    let found = rows(report, "benchmarks").iter().find(|row| row["name"] == name && row["metric"] == metric);
    found.unwrap_or_else(|| panic!("no {metric} of {name}"))
}

#[test]
#[ignore = "needs the corpus"]
fn both_sides_of_every_pair_have_the_expected_counts_and_centres() {
    let corpus = Folder::corpus("benchmarks");
    let expected = corpus.read_json("expected.json");
    let is_pooled =
        |pair: &&Value| pair["note"].as_str().is_some_and(|note| note.contains("every iteration pooled"));
    let mut checked = 0;
    for pair in expected["pairs"].as_array().unwrap().iter().filter(|pair| !is_pooled(pair)) {
        for (side, key) in ["old", "new"].into_iter().enumerate() {
            let input = pair[key].as_str().unwrap().replace("/**/", "@").replace("/sample.json", "");
            let report = corpus.json(&format!("stats {input}"));
            let centre = if pair["centre"] == "mean" { "mean" } else { "centre" };
            for (metric, table) in pair["metrics"].as_object().unwrap() {
                let (metric, factor) = metric_for(metric);
                for (name, figures) in table["rows"].as_object().unwrap() {
                    let actual = result(&report, name, metric);
                    assert_eq!(actual["n"], figures["n"][side], "{input}: {metric} of {name}");
                    assert_close(&actual[centre], figures["centre"][side].as_f64().unwrap() * factor, 1e-6);
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 800);
}

#[test]
#[ignore = "needs the corpus"]
fn perf_stat_is_read_in_every_locale() {
    let corpus = Folder::corpus("benchmarks");
    let expected = corpus.read_json("expected.json");
    let files = expected["single_files"].as_object().unwrap();
    let locales: Vec<_> = files.iter().filter(|(file, _)| file.contains("locale-")).collect();
    assert_eq!(locales.len(), 6);
    for (file, figures) in locales {
        let report = corpus.json(&format!("stats {file}"));
        for (metric, value) in
            figures.as_object().unwrap().iter().filter(|(metric, _)| *metric != "running_pct")
        {
            let (metric, factor) = metric_for(metric);
            assert_close(
                &result(&report, "command", metric)["centre"],
                value.as_f64().unwrap() * factor,
                1e-9,
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn summaries_failures_and_absent_figures_are_told_apart() {
    let corpus = Folder::corpus("benchmarks");
    let expected = &corpus.read_json("expected.json")["single_files"];
    let read = |file: &str| (corpus.json(&format!("stats {file}")), &expected[file]);
    let number = |value: &Value| value.as_f64().unwrap();

    let (report, figures) = read("perf-stat/repeat-table.txt");
    assert_close(&result(&report, "command", "elapsed")["mean"], number(&figures["mean"]) * 1e9, 1e-4);

    let (report, figures) = read("perf-stat/dbms-multiplexed.txt");
    let cycles = result(&report, "command", "cycles");
    assert_eq!([&cycles["min"], &cycles["max"]].map(number), [0, 1].map(|at| number(&figures["cycles"][at])));
    assert!(result(&report, "command", "LLC-loads")["centre"].is_null());

    let (report, figures) = read("criterion/new.txt");
    assert_eq!(
        figures["benchmarks"],
        rows(&report, "benchmarks").iter().filter(|row| row["metric"] == "time").count()
    );
    assert_close(
        &result(&report, "same", "time")["centre"],
        number(&figures["same ns [low, estimate, high]"][1]),
        1e-9,
    );

    let (report, _) = read("hyperfine/failed-and-single-run.json");
    assert_eq!(row(&report, "benchmarks", "name", "gzip -c missing.txt")["status"], "failed");
    assert_eq!(result(&report, "sleep 0.01", "time")["n"], 1);

    let (report, figures) = read("nofib/recorded/empty-memory-field.log");
    assert_close(&result(&report, "queens", "Allocs")["centre"], number(&figures["queens Allocs"]), 0.0);
    assert!(rows(&report, "benchmarks").iter().all(|row| row["metric"] != "TotalMem"));
}
