//! `go test -json`, which wraps the same text in events, often less than a line at a time.

use crate::benchmark::document::Value;

const MARK: &[u8] = br#""Action":"output""#;

pub(super) fn are_in(head: &[u8]) -> bool {
    memchr::memmem::find(head, MARK).is_some()
}

/// Joins the output of events into lines.
#[derive(Default)]
pub(super) struct Joiner {
    /// The start of a line whose end has not come yet.
    rest: String,
}

impl Joiner {
    /// The whole lines that `event` completes, each with its line ending.
    pub fn add(&mut self, event: &[u8]) -> String {
        let output = Value(event).get("Output").text();
        let Some((whole, rest)) = output.rfind('\n').map(|end| output.split_at(end + 1)) else {
            self.rest += &output;
            return String::new();
        };
        std::mem::replace(&mut self.rest, rest.to_owned()) + whole
    }
}
