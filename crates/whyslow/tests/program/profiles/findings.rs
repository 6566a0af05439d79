//! What `explain` says of a profile beyond its largest frames.

use super::{refusal_of, report_on};
use crate::support::{Folder, kinds};

#[test]
fn time_in_a_runtime_is_put_down_to_the_programs_own_caller() {
    let stacks = "main.main;main.join;runtime.concatstrings;runtime.memmove 70\nruntime.bgsweep;runtime.lock;runtime.lock2 30\n";
    let report = report_on(stacks, "explain");
    let findings = report["findings"].to_string();
    assert!(findings.contains("all of it under main.join."), "{findings}");
    assert!(findings.contains("all of it under runtime.bgsweep."), "{findings}");
    assert!(!findings.contains("in the runtime and libraries"), "{findings}");
}

#[test]
fn time_that_is_spread_over_a_runtime_adds_up_under_its_caller_and_the_collector() {
    let spread =
        |parent: &str, each: u32| (0..10).map(|n| format!("{parent};runtime.f{each}_{n} {each}\n")).collect();
    let stacks: [String; 3] =
        [spread("main.main;main.join", 5), spread("runtime.gcBgMarkWorker", 4), "main.main 10\n".into()];
    let folder = Folder::with(&[("stacks", &stacks.concat())]);
    let report = folder.json("stacks");
    let message = |place: usize| report["findings"][place]["message"].as_str().unwrap();
    assert!(message(0).starts_with("main.join spends at least 50 (50.0%) in the runtime"), "{}", message(0));
    assert!(message(1).starts_with("The garbage collector takes 40 (40.0%)."), "{}", message(1));
    folder.follow_findings(&report);
}

#[test]
fn of_two_functions_with_equal_instructions_the_one_that_misses_the_cache_is_named() {
    let profile = |misses: u32| {
        format!(
            "cmd: ./app\nevents: Ir D1mr DLmr\nfl=a.c\nfn=by_row\n1 500000 10 1\nfn=by_column\n2 500000 {misses} 1\nsummary: 1000000 {} 2\n",
            misses + 10
        )
    };
    let folder = Folder::with(&[("many", &profile(39_990)), ("few", &profile(990))]);
    let report = folder.json("many");
    let first = &report["findings"][0];
    assert_eq!((kinds(&report)[0], &first["amount"]), ("misses", &39_990.into()));
    assert_eq!(first["evidence"]["path"][0], "by_column");
    folder.follow_findings(&report);
    assert!(!kinds(&folder.json("few")).contains(&"misses"));
}

#[test]
fn a_profile_that_needs_converting_names_the_tool() {
    assert!(refusal_of(b"go 1.21 trace\0\0\0").contains("go tool trace"));
    assert!(refusal_of(b"\xfb)\x03\xfa\x06app.py\xe9\x01\0\0\0").contains("pyprof2calltree"));
    assert!(refusal_of("desc: (none)\ncmd: ./app\ntime_unit: i\n").contains("--xtree-memory"));
}
