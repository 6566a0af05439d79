//! V8's sampled allocations.

use super::{DEEP, frames, paths, refusal_of, report_on};
use crate::support::codes;

const SAMPLE: &str = include_str!("../../samples/heapprofile/app.heapprofile");

#[test]
fn bytes_go_to_the_calls_that_allocated_them() {
    assert_eq!(paths(&report_on(SAMPLE, "tree")), ["main 8192", "main;remember 6144", "main;parse 1024"]);
    let sorted_keys = serde_json::to_string_pretty(&SAMPLE.parse::<serde_json::Value>().unwrap()).unwrap();
    assert_eq!(frames(&report_on(sorted_keys, "top")), frames(&report_on(SAMPLE, "top")));
}

#[test]
fn a_cut_file_keeps_its_whole_nodes() {
    let report = report_on(&SAMPLE[..SAMPLE.find("parse").unwrap()], "top");
    assert_eq!((frames(&report)[0].as_str(), codes(&report)), ("remember 6144 6144", vec!["cut_short"]));
    assert!(refusal_of(&SAMPLE[..SAMPLE.find("main").unwrap()]).contains("before its first sample"));
}

#[test]
fn calls_nest_to_any_depth() {
    let node = r#"{"callFrame":{"functionName":"f"},"selfSize":1,"children":["#;
    let deep = format!(r#"{{"head":{}{}}}"#, node.repeat(DEEP), "]}".repeat(DEEP));
    assert_eq!(frames(&report_on(deep, "top")), [format!("f {DEEP} {DEEP}")]);
}
