//! Measurements taken at several problem sizes.

mod annotated;
mod extra_p;
mod results;
mod saved;

use crate::registry::Format;

pub(crate) static FORMATS: &[&Format] = &[
    &saved::FORMAT,
    &extra_p::lines::TALPAS,
    &extra_p::lines::JSON_LINES,
    &extra_p::document::FORMAT,
    &extra_p::text::FORMAT,
    &annotated::FORMAT,
];

/// Whether `head` is a manual's page, which may quote a log without being one.
fn is_markdown(head: &[u8]) -> bool {
    memchr::memmem::find(head, b"\n```").is_some()
}
