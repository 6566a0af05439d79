//! The findings of `explain`.

use serde_json::{Value, json};

use super::{span, with};
use crate::support::{Folder, columns, kinds, root, rows};

/// Four steps that each load for `loading` µs, then launch a kernel of 100 µs and wait for it.
fn training(loading: u64) -> String {
    let length = loading + 102;
    let mut events = vec![with(span("PyTorch Profiler (0)", 9, 0, 4 * length), json!({"cat": "Trace"}))];
    for step in 0..4 {
        let (start, launch) = (step * length, step * length + loading);
        let call = json!({"cat": "cuda_runtime", "args": {"correlation": step}});
        let kernel = json!({"cat": "kernel", "pid": 0, "args": {"correlation": step}});
        events.extend([
            span(&format!("ProfilerStep#{step}"), 1, start, length),
            span("enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__", 1, start, loading),
            span("aten::stack", 1, start, loading / 2),
            with(span("cudaLaunchKernel", 1, launch, 2), call),
            with(span("gemm", 7, launch + 2, 100), kernel),
        ]);
    }
    json!({"traceEvents": events}).to_string()
}

#[test]
fn slow_loading_is_named_as_starving_the_gpu() {
    let folder = Folder::with(&[("slow.json", &training(200)), ("fast.json", &training(2))]);
    let report = folder.json("slow.json");
    assert_eq!(kinds(&report)[0], "input_starvation");
    assert_eq!(report["findings"][0]["amount"], 600_000);
    assert_eq!(
        columns(&report, "gpu.gpu", &["window", "compute", "idle"]),
        json!([[1_006_000, 400_000, 606_000]])
    );
    assert_eq!(columns(&report, "steps.steps", &["steps", "mean"]), json!([[4, 302_000]]));
    assert!(rows(&report, "top.frames").iter().all(|row| row["name"] != "PyTorch Profiler (0)"));
    folder.follow_findings(&report);

    assert!(!kinds(&folder.json("fast.json")).contains(&"input_starvation"));
}

#[test]
fn a_folder_of_compilations_names_the_costliest_header() {
    let header = |name: &str, start, duration| {
        with(span("Source", 1, start, duration), json!({"args": {"detail": name}}))
    };
    let unit = |mut events: Vec<Value>| {
        events.extend([span("ExecuteCompiler", 1, 0, 100), span("Total ExecuteCompiler", 2, 0, 100)]);
        json!({"traceEvents": events, "beginningOfTime": 1}).to_string()
    };
    let folder = Folder::with(&[
        (
            "build/a.json",
            &unit(vec![header("inner.h", 1, 20), header("common.h", 0, 30), header("once.h", 30, 50)]),
        ),
        ("build/lib/b.json", &unit(vec![header("common.h", 0, 35)])),
    ]);
    let report = folder.json("build");
    let headers = json!([
        ["common.h", 65_000, 45_000, 2],
        ["once.h", 50_000, 50_000, 1],
        ["inner.h", 20_000, 20_000, 1]
    ]);
    assert_eq!(columns(&report, "build.headers", &["name", "total", "self", "units"]), headers);
    let first =
        report["findings"].as_array().unwrap().iter().find(|each| each["kind"] == "costly_header").unwrap();
    assert_eq!((&first["evidence"]["path"], &first["share"]), (&json!(["Source common.h"]), &json!(0.325)));
    folder.follow_findings(&report);
}

#[test]
fn the_readme_shows_what_its_command_prints() {
    let readme = std::fs::read_to_string(root().join("README.md")).unwrap().replace("\r\n", "\n");
    let arguments = readme.lines().find_map(|line| line.strip_prefix("cargo run --release -- ")).unwrap();
    let shown = readme.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    let printed = Folder::at(root()).text(arguments);
    assert!(shown.contains("record.h") && printed.starts_with(shown), "{printed}");
}
