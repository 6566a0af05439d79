//! Small numbers for the raw names that one thread meets.

use std::hash::{BuildHasher, Hasher};

use hashbrown::HashTable;

/// Past this many keys a table is emptied between chunks, so unique names are not held twice.
const CROWDED: usize = 1 << 16;

/// Numbers keys of `N` raw parts, and remembers what each became in the shared collector.
pub(super) struct Keys<const N: usize> {
    table: HashTable<u32>,
    hasher: foldhash::fast::RandomState,
    arena: Vec<u8>,
    entries: Vec<Entry<N>>,
}

struct Entry<const N: usize> {
    start: usize,
    lengths: [u32; N],
    shared: Option<u32>,
}

impl<const N: usize> Keys<N> {
    pub fn new() -> Self {
        Self { table: HashTable::new(), hasher: Default::default(), arena: Vec::new(), entries: Vec::new() }
    }

    /// The number of `parts`, which are added if new.
    #[inline(always)]
    pub fn number(&mut self, parts: [&[u8]; N]) -> u32 {
        let hash = hash(&self.hasher, parts);
        let matches = |&key: &u32| {
            let known = self.entries[key as usize].parts(&self.arena);
            (0..N).all(|part| same(known[part], parts[part]))
        };
        match self.table.find(hash, matches) {
            Some(&key) => key,
            None => self.insert(hash, parts),
        }
    }

    #[cold]
    fn insert(&mut self, hashed: u64, parts: [&[u8]; N]) -> u32 {
        let key = self.entries.len() as u32;
        let lengths = parts.map(|part| part.len() as u32);
        self.entries.push(Entry { start: self.arena.len(), lengths, shared: None });
        parts.iter().for_each(|part| self.arena.extend_from_slice(part));
        let rehash = |&key: &u32| hash(&self.hasher, self.entries[key as usize].parts(&self.arena));
        self.table.insert_unique(hashed, key, rehash);
        key
    }

    /// The shared number of `key`, from `share` the first time.
    #[inline(always)]
    pub fn shared<E>(
        &mut self,
        key: u32,
        share: impl FnOnce([&[u8]; N]) -> Result<u32, E>,
    ) -> Result<u32, E> {
        let entry = &mut self.entries[key as usize];
        match entry.shared {
            Some(shared) => Ok(shared),
            None => Ok(*entry.shared.insert(share(entry.parts(&self.arena))?)),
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
    #[inline(always)]
    fn parts<'a>(&self, arena: &'a [u8]) -> [&'a [u8]; N] {
        let mut rest = &arena[self.start..];
        std::array::from_fn(|part| {
            let bytes;
            (bytes, rest) = rest.split_at(self.lengths[part] as usize);
            bytes
        })
    }
}

#[inline(always)]
fn hash<const N: usize>(state: &foldhash::fast::RandomState, parts: [&[u8]; N]) -> u64 {
    let mut hasher = state.build_hasher();
    for part in parts {
        hasher.write(part);
    }
    hasher.finish()
}

/// Equality that settles the short ids and names of most events without a call to `memcmp`.
#[inline(always)]
fn same(left: &[u8], right: &[u8]) -> bool {
    let length = left.len();
    length == right.len()
        && match length {
            0 => true,
            1..4 => {
                left[0] == right[0] && left[length / 2] == right[length / 2] && left.last() == right.last()
            }
            4..8 => {
                left.first_chunk::<4>() == right.first_chunk() && left.last_chunk::<4>() == right.last_chunk()
            }
            8..=16 => {
                left.first_chunk::<8>() == right.first_chunk() && left.last_chunk::<8>() == right.last_chunk()
            }
            _ => left == right,
        }
}
