//! A full disk, an unreadable file, a growing file or a signal ends a command cleanly.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::json;

use crate::support::{Folder, Outcome, codes, columns, rows};

const SIGINT: i32 = 2;
const SIGKILL: i32 = 9;
const SIGTERM: i32 = 15;

fn events(count: usize) -> String {
    let event = |index| format!(r#"{{"ph":"X","name":"f{index}","pid":1,"tid":1,"ts":{index},"dur":1}},"#);
    (0..count).map(|index| event(index) + "\n").collect()
}

fn trace(count: usize) -> String {
    format!("[{}]", events(count).trim_end_matches([',', '\n']))
}

fn names_in(folder: &Folder, name: &str) -> Vec<String> {
    let entries = folder.path(name).read_dir().unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Runs a line of the shell, in which `$0` is the program.
pub(super) fn shell(folder: &Folder, line: &str) -> Outcome {
    let mut command = Command::new("sh");
    command.args(["-c", line, env!("CARGO_BIN_EXE_whyslow")]).current_dir(folder.path(""));
    command.output().unwrap().into()
}

/// Sends `signal` as soon as `is_ready`, and checks that the program ends by it.
fn stop(mut child: Child, signal: i32, is_ready: impl Fn() -> bool) {
    while !is_ready() {
        assert!(child.try_wait().unwrap().is_none(), "it ended before it could be stopped");
        std::thread::sleep(Duration::from_millis(1));
    }
    let (line, _open_input) = (format!("kill -{signal} {}", child.id()), child.stdin.take());
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().signal(), Some(signal));
}

#[test]
fn a_full_disk_is_an_error() {
    let folder = Folder::with(&[("t.json", &trace(3))]);
    for line in ["top t.json -o /dev/full", "top t.json >/dev/full", "convert t.json --to pprof >/dev/full"] {
        let outcome = shell(&folder, &format!("$0 {line}"));
        assert!(outcome.code == 2 && outcome.stderr.contains("No space left"), "{line}: {}", outcome.stderr);
    }
    assert_eq!(shell(&folder, "$0 top missing 2>/dev/full").code, 2);
}

#[test]
fn a_write_that_fails_midway_leaves_what_was_there() {
    let folder = Folder::with(&[("t.json", &trace(3000)), ("out/old", "as it was")]);
    for line in [
        "top t.json --top 0 -o out/old",
        "convert t.json --to chrome -o out/new",
        "convert t.json --to parquet -o out/new",
    ] {
        let outcome = shell(&folder, &format!("ulimit -f 4; $0 {line}"));
        assert!(outcome.code == 2 && outcome.stderr.contains("too large"), "{line}: {}", outcome.stderr);
        assert_eq!(
            (names_in(&folder, "out"), folder.read("out/old")),
            (vec!["old".into()], "as it was".into())
        );
    }
}

#[test]
fn a_signal_during_a_write_leaves_what_was_there() {
    let folder = Folder::with(&[("t.json", &trace(40_000)), ("out/old", "as it was")]);
    let out = folder.path("out").canonicalize().unwrap();
    for signal in [SIGINT, SIGTERM, SIGKILL] {
        let child = folder.command("top t.json --top 0 -o out/old").spawn().unwrap();
        let descriptors = format!("/proc/{}/fd", child.id());
        stop(child, signal, || {
            let mut open = fs::read_dir(&descriptors).into_iter().flatten().flatten();
            open.any(|each| fs::read_link(each.path()).is_ok_and(|file| file.parent() == Some(&out)))
        });
        assert_eq!(
            (names_in(&folder, "out"), folder.read("out/old")),
            (vec!["old".into()], "as it was".into())
        );
    }
}

#[test]
fn a_signal_removes_an_unfinished_dataset_and_the_copy_of_a_pipe() {
    let folder = Folder::new();
    ["out", "tmp"].iter().for_each(|name| fs::create_dir(folder.path(name)).unwrap());
    for signal in [SIGINT, SIGTERM] {
        let mut command = folder.command("convert - --to parquet -o out/data");
        let child = command.env("TMPDIR", folder.path("tmp")).stdin(Stdio::piped()).spawn().unwrap();
        let is_copying = |name: &String| folder.path(&format!("tmp/{name}/stdin")).exists();
        stop(child, signal, || names_in(&folder, "tmp").iter().any(is_copying));
        assert_eq!([names_in(&folder, "out"), names_in(&folder, "tmp")].concat(), [""; 0]);
    }
}

#[test]
fn a_stream_that_a_shell_appends_to_is_not_replaced() {
    let folder = Folder::with(&[("t.json", &trace(3)), ("summary", "earlier\n")]);
    assert_eq!(shell(&folder, "$0 top t.json -o /dev/stdout >>summary").code, 0);
    assert_eq!(folder.read("summary"), format!("earlier\n{}", folder.text("top t.json")).as_bytes());
}

#[test]
fn what_cannot_be_read_is_an_error_if_named_and_skipped_in_a_folder() {
    let folder = Folder::with(&[("in/t.json", &trace(3))]);
    // Unlike a file without permissions, the start of one's own memory is unreadable even to root.
    let links = [("above", "."), ("gone", "nowhere"), ("loop", "loop"), ("unreadable", "/proc/self/mem")];
    for (name, target) in links {
        symlink(target, folder.path(&format!("in/{name}"))).unwrap();
    }
    assert_eq!(shell(&folder, "mkfifo in/pipe").code, 0);

    let report = folder.json("top in");
    assert_eq!(columns(&report, "runs", &["run", "spans"]), json!([["t.json", 3]]));
    assert_eq!(codes(&report), ["unreadable"; 4]);
    for (name, cause) in
        [("gone", "No such file"), ("loop", "symbolic links"), ("unreadable", "Input/output")]
    {
        let message = folder.error(&format!("top in/{name}"));
        assert!(message.starts_with(&format!("error: in/{name}: ")) && message.contains(cause), "{message}");
    }
    assert!(folder.error("top in/t.json -o in/loop").contains("symbolic links"));
}

#[test]
fn a_pipe_in_place_of_any_file_of_a_folder_does_not_block() {
    let scratch = Folder::new();
    for sound in super::all_samples(&scratch).iter().filter(|sample| sample.path.is_dir()) {
        for position in 0..sound.files().len() {
            let folder = Folder::new();
            let copy = sound.copy_into(&folder.path(""));
            let (file, input) = (copy.files().remove(position), copy.path.display());
            fs::remove_file(&file).unwrap();
            let outcome = shell(&folder, &format!("mkfifo '{}'; timeout 30 $0 '{input}'", file.display()));
            assert!([0, 2].contains(&outcome.code), "{}: {}", file.display(), outcome.code);
        }
    }
}

#[test]
fn a_file_that_is_still_being_written_gives_its_whole_events() {
    let folder = Folder::with(&[("t.json", &format!(r#"{{"traceEvents":[{}{{"ph":"X","na"#, events(100)))]);
    let mut file = File::options().append(true).open(folder.path("t.json")).unwrap();
    let mut child = folder.command("top t.json -q --format json").stdout(Stdio::piped()).spawn().unwrap();
    let mut written = 100;
    while written < 300 && child.try_wait().unwrap().is_none() {
        file.write_all(
            format!(r#"me":"g","pid":1,"tid":1,"ts":{written},"dur":1}},{{"ph":"X","na"#).as_bytes(),
        )
        .unwrap();
        written += 1;
        std::thread::sleep(Duration::from_micros(200));
    }
    let report = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    let spans = rows(&report, "runs")[0]["spans"].as_u64().unwrap();
    assert!((100..=written).contains(&spans));
    assert_eq!(
        (&rows(&report, "totals")[0]["total"], codes(&report)),
        (&json!(spans * 1000), vec!["cut_short"])
    );
}
