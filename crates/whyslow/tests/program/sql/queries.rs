//! Queries without a cluster.

use std::fs::File;

use serde_json::json;

use super::{asking, command, error, json, manual, run, worked_queries};
use crate::support::{Folder, Outcome, codes, root, rows};

const NESTED: &str = r#"[
{"ph":"X","name":"outer","ts":0,"dur":10,"pid":1,"tid":1,"args":{"data": {"url": "a b"}, "n": 3}},
{"ph":"X","name":"inner","ts":2,"dur":3,"pid":1,"tid":1},
{"ph":"b","name":"fetch","cat":"net","id":1,"ts":1,"pid":1,"tid":1},
{"ph":"e","name":"fetch","cat":"net","id":1,"ts":8,"pid":1,"tid":1}]"#;

fn nested() -> Folder {
    Folder::with(&[("t.json", NESTED)])
}

#[test]
#[ignore = "needs whyslow-sql"]
fn the_manuals_queries_give_what_it_shows_on_files_and_on_datasets() {
    let (project, scratch) = (Folder::at(root()), Folder::new());
    for (query, input, expected) in worked_queries() {
        let dataset = scratch.path("data").display().to_string();
        project.text(&format!("convert {input} --to parquet -o '{dataset}'"));
        for input in [input, dataset] {
            let outcome = run(&project, &asking(&query, &format!("'{input}' --format csv")));
            assert_eq!(outcome.stdout, expected, "{query} on {input}: {}", outcome.stderr);
        }
    }
}

#[test]
#[ignore = "needs whyslow-sql"]
fn the_manual_lists_every_column() {
    let manual = manual();
    let query = "SELECT table_name, column_name FROM information_schema.columns WHERE column_name <> 'run'";
    let report = json(&nested(), &asking(query, "t.json"));
    assert!(rows(&report, "result").len() > 60);
    for row in rows(&report, "result") {
        let [table, column] = ["table_name", "column_name"].map(|name| row[name].as_str().unwrap());
        let line = manual.lines().find(|line| line.starts_with(&format!("| `{table}` |"))).unwrap();
        assert!(line.contains(&format!(" `{column}`")), "{table}.{column}");
    }
}

#[test]
#[ignore = "needs whyslow-sql"]
fn spans_have_their_nesting_and_arguments() {
    let query = "SELECT name, start, duration, self, depth, parent, arg(arguments, 'data.url') AS url FROM spans ORDER BY id";
    assert_eq!(
        json(&nested(), &asking(query, "t.json"))["tables"]["result"],
        json!([
            {"name": "outer", "start": 0, "duration": 10_000, "self": 7000, "depth": 0, "parent": null, "url": "a b"},
            {"name": "inner", "start": 2000, "duration": 3000, "self": 3000, "depth": 1, "parent": 0, "url": null},
        ])
    );
    let query = "SELECT a.name, p.name, [1.5, NULL] AS list, p.path, a.duration FROM async_spans a, paths p WHERE depth = 1";
    assert_eq!(
        json(&nested(), &asking(query, "t.json"))["tables"]["result"],
        json!([{"name": "fetch", "name_2": "inner", "list": [1.5, null], "path": "outer;inner", "duration": 7000}])
    );
}

#[test]
#[ignore = "needs whyslow-sql"]
fn only_the_needed_columns_are_built() {
    let report = json(&nested(), &asking("EXPLAIN SELECT name FROM spans WHERE depth > 0", "t.json"));
    assert!(report.to_string().contains("ReadExec: spans, columns=[name, depth]"), "{report}");
}

#[test]
#[ignore = "needs whyslow-sql"]
fn a_wrong_query_shows_the_position_and_the_nearest_name() {
    for (query, expected) in [
        ("SELECT name,\n  sum(duraton) FROM spans GROUP BY 1", "line 2, column 7, at `duraton) FROM"),
        ("SELECT name FROM spans ORDER BY duraton", "no column 'duraton'; did you mean 'duration'?"),
        ("SELECT * FROM span", "line 1, column 15, at `span`: no table 'span'; did you mean 'spans'?"),
        ("SELECT name FROM spans WHERE depth = = 1", "line 1, column 38"),
        ("SELECT name FROM", "line 1, column 17"),
        ("SELECT 1; SELECT 2", "one query at a time"),
        ("SELECT 1 / (depth - depth) FROM spans", "Divide by zero"),
    ] {
        let message = error(&nested(), &asking(query, "t.json"));
        assert!(message.contains(expected), "{query}: {message}");
    }
}

#[test]
#[ignore = "needs whyslow-sql"]
fn queries_write_nothing_and_read_only_their_inputs() {
    let folder = Folder::with(&[("t.json", NESTED), ("other.csv", "a\n1\n")]);
    for query in [
        "COPY spans TO 'out.csv'",
        "EXPLAIN ANALYZE COPY (SELECT 1) TO 'out.csv'",
        "CREATE EXTERNAL TABLE o STORED AS CSV LOCATION 'other.csv'",
        "SELECT * INTO more FROM spans",
        "INSERT INTO spans SELECT * FROM spans",
        "DROP TABLE spans",
        "SET datafusion.execution.batch_size = 1",
    ] {
        assert!(error(&folder, &asking(query, "t.json")).contains("read-only"), "{query}");
    }
    assert!(error(&folder, &asking("SELECT * FROM 'other.csv'", "t.json")).contains("no table"));
    assert!(!folder.path("out.csv").exists());
}

#[test]
#[ignore = "needs whyslow-sql"]
fn a_query_comes_from_a_file_or_a_prompt_and_an_input_from_a_pipe() {
    let folder = nested();
    folder
        .write("q.sql", "\u{feff}-- How many?\r\nSELECT run, count(*) AS n\r\nFROM spans GROUP BY run;\r\n");
    let piped = |arguments: &str, file: &str| {
        Outcome::from(
            command(&folder, arguments).stdin(File::open(folder.path(file)).unwrap()).output().unwrap(),
        )
    };
    assert_eq!(piped("sql --file q.sql - --format csv", "t.json").stdout, "run,n\nstdin,2\n");

    folder.write("typed", "SELECT ';' AS a; SELECT nme\nFROM spans;\n-- it's over\nSELECT max(arg(arguments, 'n')) AS n FROM spans");
    let outcome = piped("sql t.json --format csv", "typed");
    assert_eq!((outcome.code, &*outcome.stdout), (2, "a\n;\nn\n3\n"));
    assert!(outcome.stderr.contains("did you mean 'name'?"));
}

#[test]
#[ignore = "needs whyslow-sql"]
fn inputs_are_labelled_skipped_and_cut_as_in_other_commands() {
    let folder =
        Folder::with(&[("in/a.json", NESTED), ("in/b.json", &NESTED[..150]), ("in/README", "Hello.")]);
    let report = json(&folder, &asking("SELECT run, status FROM runs ORDER BY run", "old=in --top 1"));
    let top = folder.json("top old=in");
    assert_eq!((&report["tables"]["runs"], codes(&report)), (&top["tables"]["runs"], codes(&top)));
    assert_eq!(report["tables"]["result"], json!([{"run": "old/a.json", "status": "complete"}]));
    assert_eq!(report["omitted"]["result"], 1);
    assert!(error(&folder, &asking("SELECT 1", "absent.json")).contains("absent.json"));
}

#[test]
#[ignore = "needs whyslow-sql"]
fn the_manual_lists_every_role() {
    let (samples, manual) = (Folder::at(root().join("crates/whyslow/tests/samples")), manual());
    for row in rows(&json(&samples, &asking("SELECT DISTINCT role FROM spans", ".")), "result") {
        assert!(manual.contains(&format!("`{}`", row["role"].as_str().unwrap())), "{row}");
    }
}
