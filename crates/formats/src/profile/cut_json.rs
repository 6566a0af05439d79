//! JSON profiles that end early, read up to their last whole list item.

use serde::de::DeserializeOwned;
use whyslow_model::{Diagnostic, Result, Run, Status};

use crate::input::{CUT_SHORT, Context};
use crate::json::{self, Quotes, Stop, Strict};

/// The document in `bytes`. If they end before it does, it is what they hold, and `run` is cut short.
pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8], run: &mut Run, context: &mut Context) -> Result<T> {
    json::parse(bytes).or_else(|error| {
        let saved = closed(bytes).and_then(|closed| json::parse(&closed).ok()).ok_or(error)?;
        run.info.status = Status::CutShort;
        let message =
            format!("the JSON is cut short at byte {}; figures cover what came before", bytes.len());
        context.report(Diagnostic::warning(CUT_SHORT, message).at_byte(bytes.len() as u64));
        Ok(saved)
    })
}

/// The cut document in `bytes`, ended after a whole item. `None` if it is not cut, or has no such item.
fn closed(bytes: &[u8]) -> Option<Vec<u8>> {
    let document = &bytes[json::document_start(bytes)?..];
    if json::value_end::<Strict>(document, 0) != Err(Stop::Incomplete) {
        return None;
    }
    let kept = &document[..scan(document).0?];
    Some(kept.iter().copied().chain(scan(kept).1.into_iter().rev()).collect())
}

/// Where the last whole item of a member's list ends, and the closing brackets that are owed at the end.
/// A list within a list, such as a stack, is one item.
fn scan(document: &[u8]) -> (Option<usize>, Vec<u8>) {
    let (mut end, mut owed, mut at) = (None, Vec::new(), 0);
    while let Some(&byte) = document.get(at) {
        if matches!(byte, b',' | b']') && owed.ends_with(b"}]") {
            end = Some(at);
        }
        match byte {
            b'"' => at = Strict::closing(document, at + 1, false).unwrap_or(document.len()),
            b'{' => owed.push(b'}'),
            b'[' => owed.push(b']'),
            b'}' | b']' => drop(owed.pop()),
            _ => {}
        }
        at += 1;
    }
    (end, owed)
}
