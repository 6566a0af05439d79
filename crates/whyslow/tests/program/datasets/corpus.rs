//! Real files through Parquet and back, and other programs on a dataset.

use std::process::Command;

use serde_json::Value;

use super::{example, results};
use crate::support::{Folder, rows};

const FOLDERS: [&str; 7] =
    ["trace-event", "profiles", "sim-logs", "sim-traces", "benchmarks", "models", "awkward"];

#[test]
#[ignore = "needs the corpus"]
fn every_input_survives_the_round_trip() {
    let commands = [
        "explain",
        "top",
        "top --raw --by category",
        "tree --top 200",
        "gpu",
        "blame",
        "stats",
        "schedule",
        "behaviour",
    ];
    for name in FOLDERS {
        let (folder, source) = (Folder::new(), Folder::corpus(name).path("").display().to_string());
        folder.text(&format!("convert '{source}' --to parquet -o data"));
        for command in commands {
            let [expected, actual] = [&source, "data"].map(|input| results(&folder, command, input));
            assert!(command != "explain" || expected.is_object(), "{name}");
            for (table, rows) in expected["tables"].as_object().into_iter().flatten() {
                assert!(actual["tables"][table] == *rows, "{command} {name}: the table {table} differs");
            }
            assert!(actual == expected, "{command} {name}");
        }
    }
}

#[test]
#[ignore = "needs Python with duckdb, pandas, pyarrow and polars"]
fn duckdb_pandas_and_polars_agree_with_top() {
    const SCRIPT: &str = r#"
import json, os, duckdb, pandas, polars
for table in set(os.listdir("data")) - {"parts", "whyslow-dataset.json"}:
    files = f"data/{table}/*.parquet"
    shapes = {duckdb.sql(f"FROM '{files}'").df().shape, pandas.read_parquet(f"data/{table}").shape, polars.read_parquet(files).shape}
    assert len(shapes) == 1, (table, shapes)
print(json.dumps([
    dict(duckdb.sql("SELECT name, sum(self) FROM 'data/spans/*.parquet' GROUP BY name").fetchall()),
    pandas.read_parquet("data/spans").groupby("name")["self"].sum().to_dict(),
    dict(polars.read_parquet("data/spans/*.parquet").group_by("name").agg(polars.col("self").sum()).rows()),
]))"#;
    let folder = Folder::new();
    folder.text(&format!("convert '{}' --to parquet -o data", example("sql/job")));
    let output = Command::new("python3").args(["-c", SCRIPT]).current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let top = folder.json("top data");
    let by_name = rows(&top, "frames")
        .iter()
        .map(|row| (row["name"].as_str().unwrap().to_owned(), row["self"].clone()));
    let expected = Value::Object(by_name.collect());
    assert_eq!(serde_json::from_slice::<Vec<Value>>(&output.stdout).unwrap(), vec![expected; 3]);
}
