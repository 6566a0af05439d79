//! The output of the real nofib-analyse, and logs with CPU counters.

use serde_json::Value;

use crate::support::Folder;

#[test]
#[ignore = "needs the corpus"]
fn golden_runs_give_the_same_bytes_and_its_aborts_are_gone() {
    let corpus = Folder::corpus("benchmarks/nofib");
    let commands = String::from_utf8(corpus.read("golden/commands.tsv")).unwrap();
    let mut compared = 0;
    for line in commands.lines().skip(1) {
        let [file, status, arguments] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let output = corpus.text(&format!("nofib {arguments}"));
        if status == "0" {
            assert!(output.as_bytes() == corpus.read(&format!("golden/{file}")), "{file} differs");
            compared += 1;
        }
    }
    assert_eq!(compared, 25);
}

#[test]
#[ignore = "needs the corpus"]
fn counters_are_matched_by_name() {
    let corpus = Folder::corpus("benchmarks/nofib/papi");
    let expected = corpus.read_json("expected.json");
    for (case, expected) in expected.as_object().unwrap().iter().filter(|(case, _)| *case != "_about") {
        let logs = format!("{case}/old.log {case}/new.log");
        let page = corpus.run(&format!("nofib {logs}"));
        let (counters, _) = page.stdout.split_once("\n\nBinary Sizes").unwrap();
        let blocks: Vec<_> = counters.split("\n\n").skip(2).collect();
        let titles: Vec<_> = blocks.iter().copied().step_by(2).collect();
        assert_eq!(Value::from(titles), expected["table_order"], "{case}");
        let is_any_ignored = expected["counters_ignored"]["new"] != Value::Array(Vec::new());
        assert_eq!(page.stderr.contains("counters of boyer are ignored"), is_any_ignored, "{case}");
        if ["basic", "line-forms"].contains(&case.as_str()) {
            let patched = String::from_utf8(corpus.read(&format!("{case}/patched-output.txt"))).unwrap();
            assert_eq!(counters, patched.trim_end());
        }

        for block in blocks.chunks(2) {
            let table = &expected["tables"][block[0]];
            assert_change(block[1].rsplit(' ').next().unwrap(), &table["geomean_change_pct"]);
            let [changes, means] = ["percent", "none"]
                .map(|how| corpus.text(&format!("nofib --csv={} --normalise={how} {logs}", block[0])));
            assert_eq!(means.lines().count(), table["rows"].as_object().unwrap().len());
            for (change, means) in changes.lines().zip(means.lines()) {
                let cells: Vec<_> = means.split(',').collect();
                let row = &table["rows"][cells[0]];
                assert_eq!(
                    [1, 2].map(|at| cells[at].parse().ok()),
                    [0, 1].map(|at| row["mean"][at].as_f64()),
                    "{case}"
                );
                assert_change(change.rsplit(',').next().unwrap(), &row["change_pct"]);
            }
        }
    }
}

#[track_caller]
fn assert_change(cell: &str, expected: &Value) {
    let shown = cell.trim().strip_suffix('%').map(|change| change.parse::<f64>().unwrap());
    assert_eq!(shown, expected.as_f64().map(|change| (change * 10.0).round() / 10.0));
}
