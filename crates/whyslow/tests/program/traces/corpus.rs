//! Real traces, and constructed traps, against their expected figures.

use serde_json::{Value, json};

use crate::support::{Folder, codes, columns, row, rows};

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let entries = object.as_object().unwrap();
    assert!(!entries.is_empty());
    entries.iter()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Checks whichever of the figures of spans as written `expected` states.
fn check_spans(folder: &Folder, file: &str, expected: &Value) {
    let report = folder.json(&format!("top {file} --raw"));
    let run = &rows(&report, "runs")[0];
    for (ours, theirs) in
        [("spans", "spans"), ("locations", "tracks"), ("start", "first_ns"), ("end", "last_ns")]
    {
        assert!(
            expected[theirs].is_null() || run[ours] == expected[theirs],
            "{file}: {ours} is {}",
            run[ours]
        );
    }
    assert!(
        expected["self_sum_ns"].is_null() || rows(&report, "totals")[0]["total"] == expected["self_sum_ns"],
        "{file}"
    );
    for frame in ["top_self", "top_total", "by_self"].iter().flat_map(|key| list(&expected[key])) {
        check_frame(&report, frame, file);
    }
    if let Some(irregular) = expected["irregular"].as_object() {
        for code in ["partial_overlap", "unclosed_b", "x_without_dur", "stray_e", "negative_dur"] {
            let count = list(&report["diagnostics"])
                .iter()
                .find(|each| each["code"] == code)
                .map(|each| &each["count"]);
            assert_eq!(count, irregular.get(code), "{file}: {code}");
        }
    }
    for (ours, theirs) in [("count", "count"), ("total", "total_ns")] {
        let sum: u64 = rows(&report, "async").iter().map(|row| row[ours].as_u64().unwrap()).sum();
        assert!(
            expected["async_pairs"].is_null() || expected["async_pairs"][theirs] == sum,
            "{file}: async {ours}"
        );
    }
}

fn check_frame(report: &Value, expected: &Value, file: &str) {
    let frame = row(report, "frames", "name", expected["name"].clone());
    let ours = [&frame["count"], &frame["self"], &frame["total"]];
    assert_eq!(ours, [&expected["count"], &expected["self_ns"], &expected["total_ns"]], "{file}: {frame}");
}

#[test]
#[ignore = "needs the corpus"]
fn every_trace_gives_its_expected_spans() {
    let folder = Folder::corpus("trace-event");
    for (file, expected) in entries(&folder.read_json("expected.json")["files"]) {
        check_spans(&folder, file, expected);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_trace_is_explained_without_its_overlays() {
    let folder = Folder::corpus("trace-event");
    for (file, expected) in entries(&folder.read_json("expected.json")["files"]) {
        let report = folder.json(file);
        assert!(!list(&report["findings"]).is_empty(), "{file}");
        folder.follow_findings(&report);
        if !list(&expected["steps"]).is_empty() {
            let longest = list(&expected["steps"]).iter().map(|step| step["dur_ns"].as_u64()).max().unwrap();
            assert_eq!(
                columns(&report, "steps.steps", &["steps", "max"]),
                json!([[list(&expected["steps"]).len(), longest]]),
                "{file}"
            );
        }

        let top = folder.json(&format!("top {file}"));
        let is_overlay =
            |name: &str| name.starts_with("PyTorch Profiler") || name.starts_with("Total ") || name == "Free";
        assert!(
            rows(&top, "frames").iter().all(|frame| !is_overlay(frame["name"].as_str().unwrap())),
            "{file}"
        );
        // Steps are merged and clang's spans are split by detail, so their rows are not the expected ones.
        let comparable = |frame: &&Value| {
            !file.starts_with("clang") && !frame["name"].as_str().unwrap().starts_with("ProfilerStep#")
        };
        for theirs in list(&expected["top_self_without_overlays"]).iter().filter(comparable) {
            // The expected totals count a recursive frame at every level, as only `--raw` does.
            let ours = row(&top, "frames", "name", theirs["name"].clone());
            assert_eq!(
                (&ours["count"], &ours["self"]),
                (&theirs["count"], &theirs["self_ns"]),
                "{file}: {ours}"
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn stack_samples_give_their_expected_weights() {
    let folder = Folder::corpus("trace-event");
    let files = &folder.read_json("expected.json")["files"];
    let chrome = folder.json("top chrome116-devtools.json.gz");
    assert_eq!(
        row(&chrome, "totals", "metric", "js_samples")["total"],
        files["chrome116-devtools.json.gz"]["v8_samples"]
    );

    let expected = &files["chrome-perf-samples.json.gz"]["samples"];
    let report = folder.json("top chrome-perf-samples.json.gz --metric cycles:HG");
    assert_eq!(rows(&report, "totals")[0]["total"], expected["weight"]);
    for leaf in list(&expected["top_leaf"]) {
        let frame = row(&report, "frames", "name", leaf["name"].clone());
        assert_eq!((&frame["count"], &frame["self"]), (&leaf["count"], &leaf["weight"]));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn data_loading_is_blamed_before_its_fix_and_not_after() {
    let folder = Folder::corpus("trace-event");
    assert_eq!(
        folder.json("kineto-resnet50-before-workers0.json.gz")["findings"][0]["kind"],
        "input_starvation"
    );
    let after = folder.json("kineto-resnet50-after-workers4.json.gz");
    assert!(list(&after["findings"]).iter().all(|finding| finding["kind"] != "input_starvation"));
}

#[test]
#[ignore = "needs the corpus"]
fn the_traps_give_their_expected_figures() {
    let folder = Folder::corpus("awkward/trace-event");
    let cases = &folder.read_json("expected.json")["cases"];
    for (file, expected) in entries(cases).filter(|(file, _)| file.ends_with(".json")) {
        check_spans(&folder, file, expected);
    }

    let unescaped = folder.json("top unescaped-names.json");
    assert_eq!(codes(&unescaped), ["unescaped_text"]);
    for time in list(&cases["unescaped-names.json"]["damaged_names_self_ns"]) {
        row(&unescaped, "frames", "self", time.clone());
    }

    let (clang, expected) = (folder.json("top clang-async-source.json"), &cases["clang-async-source.json"]);
    assert_eq!(rows(&clang, "totals")[0]["total"], expected["compile_ns"]);
    for header in list(&expected["headers"]) {
        let frame = row(&clang, "frames", "name", format!("Source {}", header["detail"].as_str().unwrap()));
        assert_eq!((&frame["self"], &frame["total"]), (&header["self_ns"], &header["total_ns"]));
    }
}
