//! The files in `api/`, which list what releases have promised, a line each.

use std::collections::BTreeSet;
use std::fs;

use crate::support::root;

/// Fails if `api/NAME.txt` has a line that `offered` lacks, and also the other way round unless
/// `WHYSLOW_EXTEND_API` is set, which adds the new lines. Nothing here ever takes a line out.
#[track_caller]
pub fn check(name: &str, offered: impl IntoIterator<Item = String>) {
    let path = root().join(format!("api/{name}.txt"));
    let offered: BTreeSet<String> = offered.into_iter().collect();
    let promised: BTreeSet<String> = fs::read_to_string(&path).unwrap().lines().map(str::to_owned).collect();
    let listed = |lines: &mut dyn Iterator<Item = &String>| lines.map(|line| format!("{line}\n")).collect();

    let broken: String = listed(&mut promised.difference(&offered));
    assert!(broken.is_empty(), "api/{name}.txt promises what is gone or has changed:\n{broken}");
    let added: String = listed(&mut offered.difference(&promised));
    if std::env::var_os("WHYSLOW_EXTEND_API").is_some() {
        fs::write(path, listed(&mut offered.iter())).unwrap();
    } else {
        assert!(added.is_empty(), "to promise these for good, run with WHYSLOW_EXTEND_API=1:\n{added}");
    }
}
