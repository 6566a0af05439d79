//! Queries without a cluster.

use std::fs::File;

use serde_json::json;

use super::{JOB, asking, command, error, json, manual, run, worked_queries};
use crate::support::{Folder, Outcome, codes, columns, root, rows};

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
fn other_types_come_as_the_nearest_json() {
    let query = "SELECT 9007199254740993::DECIMAL(38, 0) AS whole, 1.5::DECIMAL(4, 2) AS part, 1.0 / 0 AS infinite, \
                 DATE '2020-01-02' AS day, map {'a': 1} AS map, {b: [2]} AS object";
    assert_eq!(
        json(&nested(), &asking(query, "t.json"))["tables"]["result"],
        json!([{
            "whole": 9_007_199_254_740_993_i64, "part": 1.5, "infinite": null, "day": "2020-01-02",
            "map": {"a": 1}, "object": {"b": [2]},
        }])
    );
}

#[test]
#[ignore = "needs whyslow-sql"]
fn subtotals_are_whole_and_sorted_after_a_filter_on_a_grouped_column() {
    let query = "SELECT rank, role, count(*) AS n FROM spans WHERE role = 'step' GROUP BY ROLLUP (rank, role) ORDER BY 1, 2";
    for options in ["", "--memory-limit 100M"] {
        let outcome = run(&Folder::at(root()), &asking(query, &format!("{JOB} --format csv {options}")));
        assert_eq!(outcome.stdout, "rank,role,n\n0,step,2\n0,,2\n1,step,2\n1,,2\n,,4\n", "{options}");
    }
}

#[test]
#[ignore = "needs whyslow-sql"]
fn loops_and_lines_have_the_name_of_their_function() {
    let profile =
        Folder::at(root().join("crates/whyslow/tests/program/datasets/version-1/sources/hpctoolkit-xml"));
    let query = "SELECT name, sum(self) AS self FROM paths GROUP BY name ORDER BY self DESC";
    let by_name = |report, table| columns(&report, table, &["name", "self"]);
    assert_eq!(
        by_name(json(&profile, &asking(query, ".")), "result"),
        by_name(profile.json("top ."), "frames")
    );
    let query = "SELECT DISTINCT kind FROM paths WHERE name <> written_name ORDER BY kind";
    assert_eq!(
        json(&profile, &asking(query, "."))["tables"]["result"],
        json!([{"kind": "line"}, {"kind": "loop"}])
    );
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs whyslow-sql"]
fn a_prompt_goes_on_after_the_engine_is_killed() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    let folder = nested();
    let mut prompt = command(&folder, "sql t.json --format csv");
    let mut prompt = prompt.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut typed, mut shown) =
        (prompt.stdin.take().unwrap(), BufReader::new(prompt.stdout.take().unwrap()).lines());
    writeln!(typed, "SELECT 1 AS first;").unwrap();
    assert_eq!(shown.next().unwrap().unwrap(), "first");

    let kill = format!("kill -s KILL $(cat /proc/{}/task/*/children)", prompt.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    // The first may still meet the dying engine.
    writeln!(typed, "SELECT 1; SELECT max(name) FROM spans;").unwrap();
    drop(typed);
    assert_eq!(shown.map(Result::unwrap).last().unwrap(), "outer");
    prompt.wait().unwrap();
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
        ("FROM spans", "selects no columns"),
        ("SELECT 1 FROM spans WHERE name = \"inner\"", "Text goes in single quotes"),
        ("SELECT arguments->>'n' FROM spans", "arg(arguments, 'name') gives"),
        ("SELECT sum(name) FROM spans", "sum cannot take a value of type String; cast it"),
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

    for (script, code) in [("/* done; */;\n/* over */", 0), ("SELECT 'open;", 2), ("/* open; SELECT 2;", 2)] {
        folder.write("typed", format!("\u{feff}-- First.\nSELECT 1 AS a;\n{script}"));
        let outcome = piped("sql t.json --format csv", "typed");
        assert_eq!((outcome.code, &*outcome.stdout), (code, "a\n1\n"), "{script}: {}", outcome.stderr);
    }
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
