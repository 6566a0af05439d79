//! The fastest path, for events that differ from an earlier one only in their digits.
//!
//! An event's skeleton is its text with every digit turned into `0`. No digit means anything to JSON's grammar,
//! so events with one skeleton are equally valid and have their values in the same places. A program repeats
//! itself, so most events need only be blanked, looked up and compared.

use std::hash::{BuildHasher, Hasher};

use fearless_simd::{Level, Simd, dispatch};
use hashbrown::HashTable;

use super::event::skip_separators;
use super::known::Known;
use crate::json::vectors::{self, BLOCK_BYTES, Block};

/// So many events are searched for before any is read. Each search waits for memory, and this lets the waits overlap.
const LONGEST_RUN: usize = 32;
/// A longer event is parsed.
const LONGEST_BLOCKS: usize = 128;
/// With this many skeletons, or this much of their text, the table starts again.
const MOST_SKELETONS: usize = 1 << 13;
const MOST_BLOCKS: usize = 1 << 16;
/// A search that succeeds earns a credit, and one that fails costs one. Without any, as where every name is
/// new, only one event in [`SPARSE`] is searched for.
const MOST_CREDIT: u32 = 4096;
/// The further cost of learning a skeleton, and of searching in vain for an event's end.
const DEAR: u32 = 8;
const SPARSE: u32 = 32;

#[derive(Debug)]
struct Entry {
    hash: u64,
    /// Its text, and its position in [`Skeletons::known`]. They are set at the second sight, since most text that
    /// comes once never comes again.
    learnt: Option<(Box<[Block]>, u32)>,
}

/// Where a run of known events ends.
pub(super) struct Reach {
    pub end: usize,
    pub next: Sight,
}

/// What stands after a run of known events.
pub(super) enum Sight {
    /// Anything, since the run is as long as it may be or no object follows.
    Unseen,
    /// An object whose skeleton has been seen before, and is worth [`Skeletons::learn`].
    Recurring(Unlearnt),
    New,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Unlearnt {
    hash: u64,
    /// Only a guess, since braces in strings can mislead the search.
    pub length: usize,
}

pub(super) struct Skeletons {
    table: HashTable<Entry>,
    hasher: foldhash::fast::RandomState,
    known: Vec<Known>,
    /// The size of the texts in `table`.
    blocks: usize,
    /// Starts with the skeleton that was last searched for.
    blanked: Box<[Block; LONGEST_BLOCKS]>,
    /// The latest run, as positions in `known` and in the chunk.
    run: Vec<(u32, u32)>,
    credit: u32,
    unsought: u32,
}

impl Skeletons {
    pub fn new() -> Self {
        Self {
            table: HashTable::new(),
            hasher: Default::default(),
            known: Vec::new(),
            blocks: 0,
            blanked: Box::new([Block([0; BLOCK_BYTES]); LONGEST_BLOCKS]),
            run: Vec::with_capacity(LONGEST_RUN),
            credit: MOST_CREDIT,
            unsought: 0,
        }
    }

    /// Calls `visit` with each known event from the object at `start` on, and with its position.
    #[inline]
    pub fn follow(&mut self, chunk: &[u8], start: usize, mut visit: impl FnMut(&mut Known, usize)) -> Reach {
        if self.credit == 0 {
            self.unsought = (self.unsought + 1) % SPARSE;
            if self.unsought > 0 {
                return Reach { end: start, next: Sight::New };
            }
        }
        let reach = dispatch!(Level::new(), simd => self.search_run(simd, chunk, start));
        let earned = MOST_CREDIT.min(self.credit + self.run.len() as u32);
        self.credit = earned.saturating_sub(u32::from(!matches!(reach.next, Sight::Unseen)));
        for (known, at) in self.run.drain(..) {
            visit(&mut self.known[known as usize], at as usize);
        }
        match reach.next {
            Sight::Recurring(skeleton) if self.note(skeleton.hash) => Reach { next: Sight::New, ..reach },
            _ => reach,
        }
    }

    /// Any skeleton that is not learnt counts as recurring here.
    #[inline(always)]
    fn search_run<S: Simd>(&mut self, simd: S, chunk: &[u8], mut at: usize) -> Reach {
        while self.run.len() < LONGEST_RUN && chunk.get(at) == Some(&b'{') {
            let Some((length, digest)) = vectors::blank_digits(simd, &chunk[at..], &mut self.blanked[..])
            else {
                self.credit = self.credit.saturating_sub(DEAR);
                return Reach { end: at, next: Sight::New };
            };
            let mut hasher = self.hasher.build_hasher();
            digest.into_iter().for_each(|word| hasher.write_u128(word));
            let (hash, blocks) = (hasher.finish(), length.div_ceil(BLOCK_BYTES));
            let Some(Entry { learnt: Some((text, known)), .. }) =
                self.table.find(hash, |entry| entry.hash == hash)
            else {
                return Reach { end: at, next: Sight::Recurring(Unlearnt { hash, length }) };
            };
            if !vectors::are_equal(simd, text, &self.blanked[..blocks]) {
                return Reach { end: at, next: Sight::New };
            }
            self.run.push((*known, at as u32));
            at = skip_separators(chunk, at + length);
        }
        Reach { end: at, next: Sight::Unseen }
    }

    /// Notes that a skeleton has been seen. Returns whether this is the first time.
    fn note(&mut self, hash: u64) -> bool {
        if self.table.find(hash, |entry| entry.hash == hash).is_some() {
            return false;
        } else if self.table.len() == MOST_SKELETONS {
            self.forget();
        }
        self.table.insert_unique(hash, Entry { hash, learnt: None }, |entry| entry.hash);
        true
    }

    /// Remembers the skeleton that was last searched for.
    pub fn learn(&mut self, Unlearnt { hash, length }: Unlearnt, known: Known) {
        self.credit = self.credit.saturating_sub(DEAR);
        if self.blocks > MOST_BLOCKS {
            self.forget();
        } else if let Some(entry) = self.table.find_mut(hash, |entry| entry.hash == hash) {
            let text = &self.blanked[..length.div_ceil(BLOCK_BYTES)];
            entry.learnt = Some((text.into(), self.known.len() as u32));
            self.blocks += text.len();
            self.known.push(known);
        }
    }

    pub fn forget(&mut self) {
        self.table.clear();
        self.known.clear();
        self.blocks = 0;
    }
}
