//! `convert --to parquet`, and reading what it writes.

mod corpus;
mod writing;

use serde_json::Value;

use crate::support::{Folder, codes, root, rows};

/// The tables of a command's report and the kinds of its findings, or its exit status. File names,
/// which a dataset changes, stand only in the rest.
fn results(folder: &Folder, command: &str, input: &str) -> Value {
    let outcome = folder.run(&format!("{command} '{input}' --format json"));
    let Ok(report) = serde_json::from_str::<Value>(&outcome.stdout) else { return outcome.code.into() };
    let findings = report["findings"].as_array().unwrap().iter();
    let findings: Vec<_> = findings.map(|finding| [&finding["kind"], &finding["amount"]]).collect();
    serde_json::json!({ "tables": report["tables"], "findings": findings })
}

fn example(name: &str) -> String {
    root().join("examples").join(name).display().to_string()
}

#[test]
fn commands_give_the_same_results_as_on_the_source() {
    let of_job = ["gpu", "top", "top --raw", "top --raw --by thread", "top --by arg:stream", "critical-path"];
    let cases: [(&str, &[&str]); 4] = [
        ("sql/job", &of_job),
        ("build", &["explain", "tree", "top --raw --by category", "top --range 1ms..9ms"]),
        ("blame/heat.json", &["blame", "top --by rank"]),
        ("sql/bench.txt", &["stats"]),
    ];
    for (name, commands) in cases {
        let (folder, source) = (Folder::new(), example(name));
        folder.text(&format!("convert '{source}' --to parquet -o data"));
        for command in commands {
            let expected = results(&folder, command, &source);
            assert!(expected.is_object(), "{command} {name}");
            assert_eq!(results(&folder, command, "data"), expected, "{command} {name}");
        }
        folder.follow_findings(&folder.json("explain data"));
    }
}

#[test]
fn two_jobs_stay_two_runs_and_paths_still_give_parameters() {
    let folder = Folder::new();
    for (job, rank) in [("n8", 0), ("n8", 1), ("n16", 0), ("n16", 1)] {
        let trace = std::fs::read(example(&format!("sql/job/rank{rank}.json"))).unwrap();
        folder.write(&format!("jobs/{job}/rank{rank}.json"), trace);
    }
    folder.text("convert jobs --to parquet -o data");
    folder.text("convert data --to parquet -o again");
    let command = r"top --param-from '/n(?<n>\d+)/'";
    let expected = results(&folder, command, "jobs");
    assert_eq!(rows(&expected, "runs").len(), 2);
    assert_eq!(results(&folder, command, "data"), expected);
    assert_eq!(results(&folder, command, "again"), expected);
    let part = folder.json("top data/parts/jobs/n8/rank1.json.part");
    assert_eq!(
        part["tables"]["totals"][0]["total"],
        folder.json("top jobs/n8/rank1.json")["tables"]["totals"][0]["total"]
    );
}

#[test]
fn damage_to_the_source_is_still_reported() {
    let trace = std::fs::read_to_string(example("sql/job/rank0.json")).unwrap();
    let folder = Folder::with(&[("cut.json", &trace[..trace.len() / 2])]);
    folder.text("convert cut.json --to parquet -o data");
    let report = folder.json("top data");
    assert_eq!(codes(&report), codes(&folder.json("top cut.json")));
    assert_eq!(rows(&report, "runs")[0]["status"], "cut_short");
}

/// `version-1/data` was written from `version-1/sources`, which hold something of each part of the model.
/// If this fails, the stored form has changed and needs a new version.
#[test]
fn a_dataset_of_version_1_reads_as_its_sources_do() {
    let folder = Folder::at(root().join("crates/whyslow/tests/program/datasets/version-1"));
    for command in ["explain", "top", "top --raw", "gpu", "stats", "schedule", "behaviour"] {
        let expected = results(&folder, command, "sources");
        assert!(expected.is_object(), "{command}");
        assert_eq!(results(&folder, command, "data"), expected, "{command}");
    }
}
