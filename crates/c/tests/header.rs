//! The committed header is current, and keeps every promise in `api.txt`.
//!
//! `WHYSLOW_UPDATE=1` rewrites the header and adds new declarations to `api.txt`. It never removes one.

use std::collections::BTreeSet;
use std::fs;

const HEADER: &str = "include/whyslow.h";
const SNAPSHOT: &str = "tests/api.txt";

fn generated() -> String {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate().unwrap();
    let mut header = Vec::new();
    bindings.write(&mut header);
    String::from_utf8(header).unwrap()
}

fn is_updating() -> bool {
    std::env::var_os("WHYSLOW_UPDATE").is_some()
}

/// A line for each constant, type, function and field. A struct that cannot grow also has its length.
fn promises(header: &str) -> BTreeSet<String> {
    let mut promises = BTreeSet::new();
    let mut declaration = Vec::new();
    for line in header.lines().filter(|line| !line.trim().starts_with("//")) {
        if line.starts_with("#define") {
            promises.insert(line.to_owned());
        } else if !line.starts_with('#') && !line.contains("extern \"C\"") {
            declaration.extend(line.split_whitespace());
        }
        let text = declaration.join(" ");
        if !text.ends_with(';') || text.contains('{') != text.contains('}') {
            continue;
        }
        declaration.clear();
        let parts = text.strip_prefix("typedef struct { ").and_then(|text| text.split_once("; } "));
        let Some((body, name)) = parts else {
            promises.insert(text);
            continue;
        };
        let fields: Vec<_> = body.split("; ").collect();
        let name = name.trim_end_matches(';');
        promises.extend(fields.iter().enumerate().map(|(at, field)| format!("{name} field {at}: {field}")));
        if fields[0] != "uint32_t size" {
            promises.insert(format!("{name} fields: {}", fields.len()));
        }
    }
    promises
}

fn broken(header: &str) -> Vec<String> {
    let (snapshot, kept) = (fs::read_to_string(SNAPSHOT).unwrap(), promises(header));
    snapshot.lines().filter(|&promise| !kept.contains(promise)).map(str::to_owned).collect()
}

#[test]
fn the_header_is_current() {
    if is_updating() {
        fs::write(HEADER, generated()).unwrap();
    }
    let committed = fs::read_to_string(HEADER).unwrap();
    assert!(committed.lines().eq(generated().lines()), "{HEADER} is out of date: set WHYSLOW_UPDATE=1");
}

#[test]
fn the_api_only_grows() {
    let header = generated();
    assert_eq!(broken(&header), [""; 0], "these were promised, and are gone or changed");
    if is_updating() {
        let lines: Vec<_> = promises(&header).into_iter().collect();
        fs::write(SNAPSHOT, lines.join("\n") + "\n").unwrap();
    }
}

#[test]
fn the_snapshot_tells_breaks_from_additions() {
    let header = generated();
    for (old, new, is_break) in [
        ("whyslow_pop(", "whyslow_take(", true),
        ("uint64_t hertz", "uint32_t hertz", true),
        ("WHYSLOW_ERROR_IO 2", "WHYSLOW_ERROR_IO 9", true),
        ("typedef int32_t whyslow_status", "typedef int64_t whyslow_status", true),
        ("uint32_t pid;", "uint32_t rank;\nuint32_t pid;", true),
        ("} whyslow_task_key;", "uint64_t rank;\n} whyslow_task_key;", true),
        ("} whyslow_task_options;", "uint64_t rank;\n} whyslow_task_options;", false),
        ("whyslow_status whyslow_pop(", "void whyslow_peek(void);\nwhyslow_status whyslow_pop(", false),
    ] {
        assert!(header.contains(old), "{old}");
        assert_eq!(promises(&header).is_subset(&promises(&header.replace(old, new))), !is_break, "{new}");
    }
}
