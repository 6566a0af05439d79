//! What was skipped or repaired in a trace, counted by cause.

use std::collections::BTreeMap;

use whyslow_model::{Diagnostic, Severity};

use crate::input::{CUT_SHORT, Context};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    CutShort,
    Damaged,
    TrailingTrace,
    NoTime,
    UntimedKernel,
    NoDuration,
    NegativeDuration,
    UnescapedText,
    UnknownPhase,
    UnreadableCounter,
    UnreadableSamples,
    StrayEnd,
    Unclosed,
    PartialOverlap,
    UnpairedAsync,
    NoPhase,
    Untimed,
    TrailingText,
    SystemTrace,
}

impl Cause {
    fn describe(self) -> (Severity, &'static str, &'static str) {
        use Severity::{Note, Warning};
        match self {
            Self::CutShort => (Warning, CUT_SHORT, "the trace is truncated; every complete event is kept"),
            Self::Damaged => {
                (Warning, "damaged", "skipped text that is not an event; any events in it are lost")
            }
            Self::TrailingTrace => (
                Warning,
                "trailing_events",
                "skipped events after the end of the trace; give each trace a file",
            ),
            Self::NoTime => {
                (Warning, "no_timestamp", "skipped events whose ts is missing, unreadable or out of range")
            }
            Self::UntimedKernel => (
                Warning,
                "untimed_kernel",
                "skipped GPU events at time 0, which marks a record without a time",
            ),
            Self::NoDuration => {
                (Warning, "x_without_dur", "skipped X events whose dur is missing or unreadable")
            }
            Self::NegativeDuration => (Warning, "negative_dur", "skipped X events with a negative dur"),
            Self::UnescapedText => {
                (Warning, "unescaped_text", "kept events with raw quotes, backslashes or bytes in their text")
            }
            Self::UnknownPhase => (Warning, "unknown_phase", "skipped events with an unknown phase (ph)"),
            Self::UnreadableCounter => {
                (Warning, "unreadable_counter", "skipped counter values that are not numbers")
            }
            Self::UnreadableSamples => {
                (Warning, "unreadable_samples", "skipped stack samples that cannot be read")
            }
            Self::StrayEnd => (Warning, "stray_e", "skipped end (E) events that have no matching begin"),
            Self::Unclosed => {
                (Note, "unclosed_b", "begin (B) events without an end were closed at the end of the trace")
            }
            Self::PartialOverlap => (
                Warning,
                "partial_overlap",
                "some spans on one track overlap without nesting; the shared time is counted for the later span",
            ),
            Self::UnpairedAsync => {
                (Note, "unpaired_async", "skipped async operations that lack a begin or an end")
            }
            Self::NoPhase => (Note, "no_phase", "skipped events that have no phase (ph)"),
            Self::Untimed => (Note, "untimed_phase", "skipped object, memory, context and clock events"),
            Self::TrailingText => (Note, "trailing_text", "skipped text after the end of the trace"),
            Self::SystemTrace => (Note, "system_trace", "skipped the kernel trace in systemTraceEvents"),
        }
    }
}

/// For each cause, how often it happened and the first byte concerned.
#[derive(Debug, Default)]
pub(super) struct Trouble(BTreeMap<Cause, (u64, Option<u64>)>);

impl Trouble {
    #[cold]
    pub fn at(&mut self, cause: Cause, byte: u64) {
        self.add(cause, 1, Some(byte));
    }

    pub fn count(&mut self, cause: Cause, count: u64) {
        if count > 0 {
            self.add(cause, count, None);
        }
    }

    /// Takes over the trouble of a later chunk, which starts at `offset`.
    pub fn absorb(&mut self, later: &mut Self, offset: u64) {
        for (cause, (count, byte)) in std::mem::take(&mut later.0) {
            self.add(cause, count, byte.map(|byte| byte + offset));
        }
    }

    /// A chunk's trouble does not all come in order, so the first byte is the least.
    fn add(&mut self, cause: Cause, count: u64, byte: Option<u64>) {
        let (sum, first) = self.0.entry(cause).or_default();
        (*sum, *first) = (*sum + count, first.iter().copied().chain(byte).min());
    }

    /// Whether a part of the file is lost.
    pub fn lost_data(&self) -> bool {
        [Cause::CutShort, Cause::Damaged, Cause::TrailingTrace].iter().any(|cause| self.0.contains_key(cause))
    }

    /// The worst trouble, to explain a trace from which nothing could be saved.
    pub fn worst(&self) -> Option<String> {
        self.diagnostics().next().map(|diagnostic| diagnostic.message)
    }

    pub fn report(&self, context: &mut Context) {
        self.diagnostics().for_each(|diagnostic| context.report(diagnostic));
    }

    fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> {
        self.0.iter().map(|(cause, &(count, byte))| {
            let (severity, code, text) = cause.describe();
            let first = if count > 1 { "first " } else { "" };
            let place = byte.map_or(String::new(), |byte| format!(" ({first}at byte {byte})"));
            let mut diagnostic = Diagnostic::new(severity, code, format!("{text}{place}")).times(count);
            diagnostic.byte = byte;
            diagnostic
        })
    }
}
