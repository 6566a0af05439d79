use serde_json::Value;

use super::{finding, holds};
use crate::support::{Folder, assert_close, row, rows};

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().unwrap().iter().filter(|(key, _)| !key.starts_with('_'))
}

/// `{"n": 4}` as `--at` takes it.
fn at(target: &Value) -> String {
    let pairs: Vec<_> =
        entries(target).map(|(name, value)| format!("{name}={value}").replace('"', "")).collect();
    format!("--at {}", pairs.join(","))
}

#[test]
#[ignore = "needs the corpus"]
fn every_format_gives_each_series_a_formula_or_a_reason() {
    let folder = Folder::corpus("models");
    for (file, expected) in entries(&folder.read_json("expected.json")["inputs"]) {
        if file.ends_with("experiment3_neg.txt") {
            assert!(folder.error(&format!("model {file}")).contains("4 parameters"));
            continue;
        }
        let report = folder.json(&format!("model {file}"));
        // Extra-P rejects the file in which one metric lacks points. Both metrics get a formula here.
        let series = expected["extrap_models"].as_object().map_or(2, |models| models.len());
        let table = if file.ends_with("input2.json") { "undecided" } else { "models" };
        assert_eq!(rows(&report, table).len(), series, "{file}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn awkward_series_get_their_leading_term_and_value() {
    let folder = Folder::corpus("awkward/models");
    for (file, expected) in entries(&folder.read_json("expected.json")) {
        for (name, truth) in entries(&expected["callpaths"]) {
            let report = folder.json(&format!("model {file} {}", at(&truth["target"])));
            let leading = &row(&report, "models", "name", name.as_str())["leading"];
            assert!(
                *leading == truth["leading"] || leading.is_null() && name == "lookup",
                "{name}: {leading}"
            );
            let [value, tolerance] =
                ["value_at_target", "tolerance_pct"].map(|key| truth[key].as_f64().unwrap());
            assert_close(
                &row(&report, "predictions", "name", name.as_str())["value"],
                value,
                tolerance / 100.0,
            );
        }
    }
    assert_eq!(folder.run("model flat_one_slow_point.jsonl --expect 1").code, 0);
}

#[test]
#[ignore = "needs the corpus"]
fn real_back_tests_beat_extra_p_and_their_intervals_hold() {
    let corpus = Folder::corpus("models");
    for (file, expected) in entries(&corpus.read_json("expected.json")["backtests"]) {
        let text = String::from_utf8(corpus.read(file)).unwrap();
        let smaller: Vec<_> = text.lines().filter(|line| !line.contains("\"p\":512")).collect();
        let points = entries(&expected["series"]).next().unwrap().1["points"].as_array().unwrap();
        let target =
            |point: &Value| point.get(1).map_or("--at p=512".to_owned(), |n| format!("--at p=512,n={n}"));
        let targets: Vec<_> = points.iter().map(target).collect();
        let report = Folder::with(&[("input", &smaller.join("\n"))])
            .json(&format!("model input {}", targets.join(" ")));

        let (mut errors, mut held) = (Vec::new(), 0.0);
        for (name, series) in entries(&expected["series"]) {
            let predictions = rows(&report, "predictions").iter().filter(|row| row["name"] == *name);
            for (prediction, actual) in predictions.zip(series["actual"].as_array().unwrap()) {
                let actual = actual.as_f64().unwrap();
                errors.push((prediction["value"].as_f64().unwrap() / actual - 1.0).abs() * 100.0);
                held += f64::from(holds(prediction, actual));
            }
        }
        errors.sort_by(f64::total_cmp);
        let (peer, count) = (&expected["summary"]["extrap"], errors.len());
        assert_eq!(peer["predictions"], count);
        let median = (errors[(count - 1) / 2] + errors[count / 2]) / 2.0;
        assert!(median <= peer["median_err_pct"].as_f64().unwrap(), "{file}: {median}");
        assert!(held >= 0.8 * count as f64, "{file}: {held} of {count}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn generated_programs_are_predicted_at_four_times_their_size() {
    let folder = Folder::corpus("models/generated");
    for (name, program) in entries(&folder.read_json("truth.json")["programs"]) {
        for truth in program["targets"].as_array().unwrap() {
            let report = folder.json(&format!("behaviour {name}.txt {}", at(&truth["params"])));
            let (counts, times) = if name == "retry" { (0.1, 0.1) } else { (0.0, 0.02) };
            let whole = &rows(&report, "programs")[0];
            assert_close(&whole["calls"], truth["total_calls"].as_f64().unwrap(), counts);
            assert_close(&whole["latency"], truth["total_latency_us"].as_f64().unwrap() * 1e3, times);
            assert_eq!(whole["dominant"], truth["dominant"]);
            for (site, guard) in entries(&program["guards"]) {
                assert_eq!(row(&report, "sites", "site", site.as_str())["guard"], *guard);
            }
            for (site, formula) in
                entries(&program["count_formulas"]).filter(|(site, _)| !site.starts_with("resend"))
            {
                assert_eq!(row(&report, "sites", "site", site.as_str())["count_formula"], *formula);
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_weak_scaling_study_is_modelled_in_its_ranks_under_either_name() {
    let folder = Folder::corpus("profiles/caliper-json");
    let files =
        ["001", "008", "027", "064", "125", "216"].map(|ranks| format!("lulesh-weak-{ranks}.json")).join(" ");
    let by_ranks = folder.json(&format!("model {files} --at ranks=512"));
    let by_name = folder.json(&format!(r"model {files} --param-from 'weak-(?<p>\d+)' --at p=512"));
    assert_eq!(rows(&by_ranks, "predictions")[0]["value"], rows(&by_name, "predictions")[0]["value"]);
    assert!(
        rows(&by_name, "predictions")[1..3]
            .iter()
            .any(|path| path["name"].as_str().unwrap().ends_with("MPI_Allreduce"))
    );
    assert!(finding(&by_name, "grows_fastest").contains("p=512"));
}
