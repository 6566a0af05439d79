//! Real profiles, against the figures of the corpus's `expected.json`.

use serde_json::{Value, json};

use crate::support::{Folder, assert_close, row, rows};

/// Each input that has the block `name`, with that block and the factor from its unit to ours.
fn blocks(corpus: &Folder, name: &str) -> Vec<(String, Value, f64)> {
    let expected = corpus.read_json("expected.json");
    let block = |(input, entry): (&String, &Value)| {
        let scale = match entry["unit"].as_str()? {
            "s" => 1e9,
            "us" => 1e3,
            _ => 1.0,
        };
        Some((input.clone(), entry.get(name)?.clone(), scale))
    };
    let blocks: Vec<_> = expected["inputs"].as_object().unwrap().iter().filter_map(block).collect();
    assert!(!blocks.is_empty());
    blocks
}

#[track_caller]
fn assert_near(actual: &Value, expected: &Value, scale: f64, margin: f64, input: &str) {
    let expected = expected.as_f64().unwrap() * scale;
    let is_near =
        actual.as_f64().is_some_and(|actual| (actual - expected).abs() <= margin.max(1e-6 * expected.abs()));
    assert!(is_near, "{input}: {actual} is not {expected}");
}

/// Timestamps are whole nanoseconds, so a sum of spans can be off by a few.
const NANOSECONDS: f64 = 5.0;

#[test]
#[ignore = "needs the corpus"]
fn work_and_overhead() {
    let corpus = Folder::corpus("profiles");
    for (input, expected, scale) in blocks(&corpus, "threads") {
        for (rule, flag) in [("default", ""), ("published", "--overhead pthread")] {
            let report = corpus.json(&format!("blame {input} {flag}"));
            for column in ["work", "overhead"] {
                assert_near(&rows(&report, "totals")[0][column], &expected[rule][column], scale, 0.0, &input);
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn time_in_mpi_its_causes_and_efficiencies() {
    let corpus = Folder::corpus("profiles");
    for (input, expected, scale) in blocks(&corpus, "mpi") {
        let time =
            |actual: &Value, expected: &Value| assert_near(actual, expected, scale, NANOSECONDS, &input);
        let ratio =
            |actual: &Value, expected: &Value, margin| assert_near(actual, expected, 1.0, margin, &input);
        let report = corpus.json(&format!("blame {input}"));
        let totals = &rows(&report, "totals")[0];
        assert_eq!(totals["ranks"], expected["ranks"], "{input}");
        time(&totals["rank_total"], &expected["rank_total"]);
        time(&totals["idleness"], &expected["idleness"]);
        ratio(&totals["threshold"], &expected["threshold"], 1e-6);
        for (call, amount) in expected["by_call"].as_object().unwrap() {
            time(&row(&report, "waits", "name", call.as_str())["time"], amount);
        }
        for (position, expected) in expected["blamed"].as_array().unwrap().iter().enumerate() {
            let (blamed, cause) = (&rows(&report, "blamed")[position], &expected["cause"]);
            let tail = expected["path_tail"].as_array().unwrap();
            assert!(blamed["path"].as_array().unwrap().ends_with(tail), "{input}: {blamed}");
            assert_eq!(
                (&blamed["context"], &blamed["late_rank"]),
                (&expected["context"], &cause["late_rank"]),
                "{input}"
            );
            time(&blamed["imbalance"], &expected["imbalance"]);
            if cause.is_null() {
                assert_eq!(
                    (&blamed["cause"], &blamed["verdict"]),
                    (cause, &json!("no late rank explains this"))
                );
                continue;
            }
            let chain =
                if cause["chain"] == json!([]) { json!([cause["context"]]) } else { cause["chain"].clone() };
            assert_eq!(blamed["cause"], chain, "{input}");
            time(&blamed["excess"], &cause["excess_in_context"]);
            ratio(&blamed["correlation"], &cause["r"], 1e-3);
            ratio(&blamed["explains"], &cause["explains"], 1e-3);
        }
        for column in ["load_balance", "communication", "parallel"] {
            match (&rows(&report, "efficiency")[0][column], &expected["pop"][column]) {
                (actual, Value::Null) => assert!(actual.is_null(), "{input}"),
                (actual, expected) => ratio(actual, expected, 1e-6),
            }
        }
        corpus.follow_findings(&report);

        let published = corpus.json(&format!("blame {input} --published"));
        time(&rows(&published, "totals")[0]["idleness"], &expected["published_idleness"]);
        for (context, amount) in expected["published_imbalance"].as_object().into_iter().flatten() {
            time(&row(&published, "blamed", "context", context.as_str())["imbalance"], amount);
            ratio(&rows(&published, "totals")[0]["threshold"], &expected["published_threshold"], 1e-6);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn scaling_loss() {
    let corpus = Folder::corpus("profiles");
    for (pair, expected) in corpus.read_json("expected.json")["scaling"].as_object().unwrap() {
        let (small, end) = pair.split_once(" -> ").unwrap();
        let stem = small.rfind(if end.starts_with(char::is_numeric) { '-' } else { '/' }).unwrap();
        let (large, kind) = (format!("{}{end}.json", &small[..=stem]), expected["kind"].as_str().unwrap());
        let report = corpus.json(&format!("blame {large} {small} --scaling {kind}"));
        let ratio = |actual: &Value, expected: &Value| assert_near(actual, expected, 1.0, 1e-6, pair);
        let losses = rows(&report, "scaling_loss");
        ratio(&rows(&report, "scaling")[0]["loss"], &expected["loss"]);
        ratio(&losses.iter().map(|row| row["loss"].as_f64().unwrap()).sum::<f64>().into(), &expected["loss"]);
        ratio(&rows(&report, "efficiency")[0]["computation_scaling"], &expected["computation_scaling"]);
        for (actual, expected) in losses.iter().zip(expected["top_by_self"].as_array().unwrap()) {
            assert_eq!(actual["context"], expected[0], "{pair}");
            ratio(&actual["loss"], &expected[1]);
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_trace_with_unaligned_clocks_names_both_planted_ranks() {
    let report = Folder::corpus("profiles").json("blame otf2/ring-eztrace");
    assert_eq!(row(&report, "stragglers", "call", "MPI_Allreduce")["rank"], 2);
    assert_eq!(row(&report, "stragglers", "call", "MPI_Barrier")["rank"], 0);
}

#[test]
#[ignore = "needs the corpus"]
fn lulesh_keeps_its_workers_idle_by_trimming_the_heap() {
    let corpus = Folder::corpus("profiles");
    let report = corpus.json("explain hpctoolkit-v4/lulesh-27ranks");
    let largest = &rows(&report, "blame.idle_threads")[0];
    assert_eq!((&largest["context"], &largest["kind"]), (&json!("__brk"), &json!("serial")));
    // Two workers idle through each second that the main thread spends there.
    assert_close(&largest["idle"], 2.0 * 46.907_161e9, 1e-3);
    corpus.follow_findings(&report);
}
