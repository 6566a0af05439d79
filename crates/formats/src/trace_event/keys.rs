//! Small numbers for the raw names that one thread meets.

use std::hash::{BuildHasher, Hasher};

use hashbrown::HashTable;

/// Past this many keys a table is emptied between chunks, so unique names are not held twice.
const CROWDED: usize = 1 << 16;
/// The length up to which a [`Sketch`] holds all of a part.
const SKETCHED_BYTES: usize = 16;

/// Numbers keys of `N` raw parts, and remembers what each became in the shared collector.
pub(super) struct Keys<const N: usize> {
    table: HashTable<u32>,
    hasher: foldhash::fast::RandomState,
    arena: Vec<u8>,
    entries: Vec<Entry<N>>,
    /// By key. Apart from `entries`, so that the collector's look-ups stay in cache.
    shared: Vec<Option<u32>>,
    latest: u32,
}

struct Entry<const N: usize> {
    sketches: [Sketch; N],
    /// Where its parts stand in the arena, one after another.
    start: usize,
}

/// A part's length and its first and last bytes, which settle most comparisons in registers.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Sketch {
    ends: (u64, u64),
    length: usize,
}

impl Sketch {
    #[inline(always)]
    fn of(part: &[u8]) -> Self {
        let ends = if let (Some(first), Some(last)) = (part.first_chunk(), part.last_chunk()) {
            (u64::from_le_bytes(*first), u64::from_le_bytes(*last))
        } else if let (Some(first), Some(last)) = (part.first_chunk(), part.last_chunk()) {
            (u32::from_le_bytes(*first).into(), u32::from_le_bytes(*last).into())
        } else {
            (part.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)), 0)
        };
        Self { ends, length: part.len() }
    }
}

impl<const N: usize> Keys<N> {
    pub fn new() -> Self {
        let (table, hasher, arena, entries, shared) = Default::default();
        Self { table, hasher, arena, entries, shared, latest: 0 }
    }

    /// The number of `parts`, which are added if new.
    #[inline(always)]
    pub fn number(&mut self, parts: [&[u8]; N]) -> u32 {
        let mut sketches = [Sketch::of(&[]); N];
        let mut is_long = false;
        for index in 0..N {
            sketches[index] = Sketch::of(parts[index]);
            is_long |= parts[index].len() > SKETCHED_BYTES;
        }
        let matches =
            |entry: &Entry<N>| entry.sketches == sketches && (!is_long || entry.holds(&self.arena, parts));
        if !self.entries.get(self.latest as usize).is_some_and(matches) {
            let hash = hash(&self.hasher, &sketches, parts);
            let known =
                self.table.iter_hash(hash).find(|&&key| matches(&self.entries[key as usize])).copied();
            self.latest = known.unwrap_or_else(|| self.insert(hash, parts));
        }
        self.latest
    }

    #[cold]
    fn insert(&mut self, hashed: u64, parts: [&[u8]; N]) -> u32 {
        let key = self.entries.len() as u32;
        self.entries.push(Entry { sketches: parts.map(Sketch::of), start: self.arena.len() });
        self.shared.push(None);
        parts.iter().for_each(|part| self.arena.extend_from_slice(part));
        self.table.insert_unique(hashed, key, |&key| {
            let entry = &self.entries[key as usize];
            hash(&self.hasher, &entry.sketches, entry.parts(&self.arena))
        });
        key
    }

    /// The shared number of `key`, from `share` the first time.
    #[inline(always)]
    pub fn shared<E>(
        &mut self,
        key: u32,
        share: impl FnOnce([&[u8]; N]) -> Result<u32, E>,
    ) -> Result<u32, E> {
        match &mut self.shared[key as usize] {
            Some(shared) => Ok(*shared),
            unknown => Ok(*unknown.insert(share(self.entries[key as usize].parts(&self.arena))?)),
        }
    }

    /// Forgets every key if there are many. No number given out may be used after this.
    pub fn thin_out(&mut self) {
        if self.entries.len() > CROWDED {
            *self = Self::new();
        }
    }
}

impl<const N: usize> Entry<N> {
    fn parts<'a>(&self, arena: &'a [u8]) -> [&'a [u8]; N] {
        let mut rest = &arena[self.start..];
        self.sketches.map(|sketch| rest.split_off(..sketch.length).unwrap_or_default())
    }

    /// Whether the parts that are longer than their sketches are the same too.
    #[inline(never)]
    fn holds(&self, arena: &[u8], parts: [&[u8]; N]) -> bool {
        self.parts(arena)
            .iter()
            .zip(parts)
            .all(|(known, part)| part.len() <= SKETCHED_BYTES || *known == part)
    }
}

#[inline(always)]
fn hash<const N: usize>(
    state: &foldhash::fast::RandomState,
    sketches: &[Sketch; N],
    parts: [&[u8]; N],
) -> u64 {
    let mut hasher = state.build_hasher();
    for (sketch, part) in sketches.iter().zip(parts) {
        match part.len() {
            0 => {}
            1..=SKETCHED_BYTES => {
                hasher.write_u128(u128::from(sketch.ends.0) << 64 | u128::from(sketch.ends.1))
            }
            _ => hasher.write(part),
        }
    }
    hasher.finish()
}
