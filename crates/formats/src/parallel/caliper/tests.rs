use whyslow_model::{Diagnostic, ErrorKind, MetricId, Result, Run, Unit, Wants};

use crate::input::testing;

const NODES: &str = r#"[{"label": "solve", "parent": 1}, {"label": "main"}]"#;

fn read(data: &str, time: &str, metadata: &str, nodes: &str) -> Result<(Run, Vec<Diagnostic>)> {
    let text = format!(
        r#"{{"data": [{data}], "columns": ["mpi.rank", "{time}", "path"], "nodes": {nodes}, "cluster": "home",
            "column_metadata": [{{"is_value": true}}, {{"is_value": true{metadata}}}, {{"is_value": false}}]}}"#
    );
    testing::read(text, Wants::default()).map(|(mut runs, diagnostics)| (runs.remove(0), diagnostics))
}

/// (name of the last frame, self value), in the order of the file.
fn values(run: &Run) -> Vec<(&str, f64)> {
    let name = |path| run.profile.paths.split(path).map_or("", |(_, frame)| run.label(frame));
    run.profile.values(MetricId::new(0)).iter().map(|value| (name(value.path), value.amount)).collect()
}

#[test]
fn rows_become_self_values_in_nanoseconds() {
    let (run, diagnostics) =
        read(r#"[0, 5, 0], [1, "7", 1], [1, 2, null]"#, "sum#time.duration", "", NODES).unwrap();
    assert_eq!(values(&run), [("solve", 5e3), ("main", 7e3), ("", 2e3)]);
    assert_eq!(run.locations.iter().map(|location| location.rank).collect::<Vec<_>>(), [Some(0), Some(1)]);
    assert_eq!((&*run.info.attributes["cluster"], diagnostics), ("home", vec![]));
}

#[test]
fn the_unit_is_the_stated_one_or_follows_from_name_and_values() {
    let first = |time, metadata, value: &str| {
        let (run, _) = read(&format!("[0, {value}, 1]"), time, metadata, NODES).unwrap();
        assert_eq!(run.metrics[0].unit, Unit::Nanoseconds);
        values(&run)[0].1
    };
    assert_eq!(first("time", r#", "attribute.unit": "sec""#, "2"), 2e9);
    assert_eq!(first("sum#time.duration.ns", "", "2"), 2.0);
    assert_eq!(first("sum#time.duration", "", "0.25"), 25e7);
}

#[test]
fn inclusive_time_alone_gives_self_time() {
    let (run, _) = read("[0, 10, 1], [0, 4, 0]", "sum#time.inclusive.duration", "", NODES).unwrap();
    assert_eq!(values(&run), [("main", 6e3), ("solve", 4e3)]);
}

#[test]
fn bad_rows_are_counted_and_a_cycle_is_refused() {
    let (run, diagnostics) =
        read(r#"[0, 5, 0], [0, 5], [0, 5, 9], ["x", 5, 1], [0, "x", 1]"#, "time", "", NODES).unwrap();
    assert_eq!((values(&run).len(), diagnostics[0].code, diagnostics[0].count), (1, "bad_row", 4));
    let circle = r#"[{"label": "a", "parent": 1}, {"label": "b", "parent": 0}]"#;
    assert!(read("[0, 5, 0]", "time", "", circle).unwrap_err().message.contains("cycle"));
}

#[test]
fn another_json_table_is_not_ours() {
    let error = testing::read(r#"{"data": [[1, 2]], "columns": ["a", "b"]}"#, Wants::default()).unwrap_err();
    assert_eq!(error.kind, ErrorKind::UnknownFormat);
}
