//! Files that are copied from a console or a CI log, where every line has a prefix or a colour.
//!
//! [`crate::text::Lines`] drops the time stamps that nothing else looks like, wherever they stand. This
//! is for prefixes that only their number gives away, and for JSON, which is not read by lines.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::LazyLock;

use regex::bytes::Regex;
use whyslow_model::limits;

use crate::json;
use crate::text::plain_line;

static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    let prefixes = [
        // Jenkins' console and `ts`: `12:00:01`, `Jan 02 12:00:01`.
        r"([A-Z][a-z]{2} [ \d]\d )?\d\d:\d\d:\d\d(\.\d+)?( |$)",
        // `docker build`: `#12 3.456`.
        r"#\d+ (\d+\.\d+( |$))?",
        // `docker compose`: `bench-1  |`.
        r"[\w.-]+[-_]\d+ +\|( |$)",
        // `gh run view --log`: the job, the step and a time stamp.
        r"[^\t]+\t[^\t]+\t(\xef\xbb\xbf)?\d{4}-\d\d-\d\dT[\d:.]+Z ",
    ];
    Regex::new(&format!("(?-u)^({})", prefixes.join("|"))).expect("the pattern is valid")
});

/// Whether a file that starts with `head` can be understood only through [`Cleaned`].
pub(super) fn needs_cleaning(head: &[u8]) -> bool {
    if json::document_start(head).is_some() || head.contains(&0) {
        return false;
    }
    let lines = head.split(|&byte| byte == b'\n').take(limits::PREAMBLE_LINES).map(plain_line);
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    2 * lines.iter().filter(|line| PREFIX.is_match(line)).count() > lines.len()
        || json::document_start(&lines.join(&b'\n')).is_some()
}

/// The same lines without their prefixes and colours.
pub(super) struct Cleaned<R> {
    lines: BufReader<R>,
    line: Cursor<Vec<u8>>,
}

impl<R: Read> Cleaned<R> {
    pub fn new(bytes: R) -> Self {
        Self { lines: BufReader::new(bytes), line: Cursor::default() }
    }

    /// Returns false at the end.
    fn advance(&mut self) -> io::Result<bool> {
        let mut raw = Vec::new();
        (&mut self.lines).take(limits::RECORD_BYTES as u64).read_until(b'\n', &mut raw)?;
        let (text, ending) = raw.split_at(raw.len() - usize::from(raw.ends_with(b"\n")));
        self.line =
            Cursor::new([&*plain_line(&PREFIX.replace(&plain_line(text), &b""[..])), ending].concat());
        Ok(!raw.is_empty())
    }
}

impl<R: Read> Read for Cleaned<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.line.fill_buf()?.is_empty() && self.advance()? {}
        self.line.read(buffer)
    }
}
