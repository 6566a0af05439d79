//! The text of raw JSON strings.

use std::borrow::Cow;

/// The text between a string's quotes. If its escapes are not valid it is taken as written, since
/// the writer evidently did not escape: `lib\torch\utils` is a path and holds no tab.
pub(crate) fn unescape(raw: &[u8]) -> Cow<'_, str> {
    // Checking valid text this way is several times faster.
    let text = str::from_utf8(raw).map_or_else(|_| String::from_utf8_lossy(raw), Cow::Borrowed);
    if !text.contains('\\') {
        return text;
    }
    decode(&text).map_or(text, Cow::Owned)
}

/// Whether a strict parser would refuse the text between a string's quotes.
pub(crate) fn is_damaged(raw: &[u8]) -> bool {
    let needs_decoding = |text: &str| text.contains(|each: char| each < ' ' || each == '\\' || each == '"');
    !str::from_utf8(raw).is_ok_and(|text| !needs_decoding(text) || decode(text).is_some())
}

/// The text of a raw string, or any other raw value as written.
pub(crate) fn value_text(raw: &[u8]) -> Cow<'_, str> {
    match raw {
        [b'"', inner @ .., b'"'] => unescape(inner),
        _ => String::from_utf8_lossy(raw),
    }
}

/// A raw object without the white space between its members. Their values stay as written.
pub(crate) fn compact(object: &[u8]) -> Option<String> {
    let mut text = Vec::with_capacity(object.len());
    for (key, value) in super::members(object) {
        let opening: &[u8] = if text.is_empty() { b"{\"" } else { b",\"" };
        [opening, key, b"\":", value].into_iter().for_each(|piece| text.extend_from_slice(piece));
    }
    if text.is_empty() {
        return None;
    }
    text.push(b'}');
    Some(
        String::from_utf8(text)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()),
    )
}

fn decode(text: &str) -> Option<String> {
    serde_json::from_str(&format!("\"{text}\"")).ok()
}
