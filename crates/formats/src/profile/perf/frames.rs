//! The frames of perf's lines, remembered by their text so that each is parsed once.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use whyslow_model::{Frame, FrameId, FrameKind, Run};

use super::syntax::{around_offset, symbol_and_module};

struct Entry {
    /// In [`KnownFrames::texts`]: what stood before the offset, then what stood after it.
    text: Range<usize>,
    hash: u64,
    frame: FrameId,
}

/// Offsets are no part of the key, which keeps the table small enough for the processor's cache.
#[derive(Default)]
pub(super) struct KnownFrames {
    entries: HashTable<Entry>,
    texts: Vec<u8>,
    hasher: RandomState,
    /// Whether any line so far named a module.
    pub have_modules: bool,
}

impl KnownFrames {
    /// The frame of `text`, which follows a line's address, if it has been seen.
    #[inline]
    pub fn find(&self, text: &[u8]) -> Option<FrameId> {
        let (before, after) = around_offset(text);
        let is_same = |entry: &Entry| {
            self.texts[entry.text.clone()].split_at_checked(before.len()) == Some((before, after))
        };
        self.entries.find(self.hasher.hash_one((before, after)), is_same).map(|entry| entry.frame)
    }

    /// The frame of `text`, which is added to `run` if new.
    pub fn intern(&mut self, text: &[u8], run: &mut Run) -> FrameId {
        if let Some(frame) = self.find(text) {
            return frame;
        }
        let decoded = String::from_utf8_lossy(text);
        let (symbol, module) = symbol_and_module(&decoded);
        self.have_modules |= module.is_some();
        let named = Frame::named(run.strings.intern(symbol));
        let frame = run.frames.intern(match module {
            Some("inlined") => Frame { kind: FrameKind::Inlined, ..named },
            None | Some("[unknown]") => named,
            Some(module) => Frame { module: run.strings.intern(module), ..named },
        });

        let (start, (before, after)) = (self.texts.len(), around_offset(text));
        self.texts.extend([before, after].concat());
        let hash = self.hasher.hash_one((before, after));
        self.entries
            .insert_unique(hash, Entry { text: start..self.texts.len(), hash, frame }, |entry| entry.hash);
        frame
    }
}
