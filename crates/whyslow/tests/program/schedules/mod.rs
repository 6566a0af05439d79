//! The recorder, its exports, their readers, `schedule`, `critical-path` on tasks, and `convert`.

mod analysis;
mod convert;
mod corpus;
#[path = "../../../examples/simulator/engine.rs"]
mod example;
mod ftrace;
mod properties;
mod recorder;
mod viewers;

use serde_json::Value;
use whyslow::record::{Export, Recorder, Save};

const EXPORTS: [Export; 6] =
    [Export::Chrome, Export::ChromeRaw, Export::Ftrace, Export::Tasks, Export::Pipes, Export::Calendar];

fn exported(recorder: &Recorder, export: Export) -> String {
    let mut bytes = Vec::new();
    recorder.write(export, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn exported_json(recorder: &Recorder, export: Export) -> Value {
    serde_json::from_str(&exported(recorder, export)).unwrap()
}

/// The values of `columns` in `row`, as one JSON array.
fn pick(row: &Value, columns: &[&str]) -> Value {
    columns.iter().map(|&column| row[column].clone()).collect()
}
