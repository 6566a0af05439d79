//! Small numbers for the raw names that one thread meets.

use std::hash::{BuildHasher, Hasher};

use hashbrown::HashTable;

use super::event::Bytes;

/// Past this many keys a table is emptied between chunks, so unique names are not held twice.
const CROWDED: usize = 1 << 16;

const WORD_BYTES: usize = size_of::<u128>();
/// By length, the bytes of a word that belong to a part.
const MASKS: [u128; WORD_BYTES + 1] = {
    let mut masks = [u128::MAX; WORD_BYTES + 1];
    let mut length = 0;
    while length < WORD_BYTES {
        masks[length] = (1 << (8 * length)) - 1;
        length += 1;
    }
    masks
};

/// Numbers keys of three raw parts, and remembers what each became in the shared collector.
#[derive(Default)]
pub(super) struct Keys {
    table: HashTable<Entry>,
    hasher: foldhash::fast::RandomState,
    /// By key, its parts one after another.
    texts: Vec<(Box<[u8]>, [u32; 3])>,
    /// By key, its number in the collector.
    shared: Vec<Option<u32>>,
    latest: Option<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    sketch: Sketch,
    key: u32,
}

/// The lengths of a key's parts and the start of the first two. For most keys that is all of them,
/// and it is compared and hashed in registers.
#[derive(Clone, Copy)]
struct Sketch {
    words: [u128; 2],
    lengths: [u32; 3],
}

impl PartialEq for Sketch {
    /// The derived comparison goes through memory.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let length = |part: usize| self.lengths[part] ^ other.lengths[part];
        let words = (self.words[0] ^ other.words[0]) | (self.words[1] ^ other.words[1]);
        words as u64 | (words >> 64) as u64 | u64::from(length(0) | length(1) | length(2)) == 0
    }
}

impl Sketch {
    #[inline(always)]
    fn is_whole(&self) -> bool {
        self.lengths[0].max(self.lengths[1]) <= WORD_BYTES as u32 && self.lengths[2] == 0
    }
}

impl Keys {
    /// The number of these `parts` of `buffer`, which are added if new.
    #[inline(always)]
    pub fn number(&mut self, buffer: &[u8], parts: [Bytes; 3]) -> u32 {
        let words = [first_word(buffer, parts[0]), first_word(buffer, parts[1])];
        let sketch = Sketch { words, lengths: [parts[0].len(), parts[1].len(), parts[2].len()] };
        if sketch.is_whole()
            && let Some(entry) =
                self.table.find(short_hash(&self.hasher, words), |entry| entry.sketch == sketch)
        {
            return entry.key;
        }
        self.find_or_add(sketch, parts.map(|part| part.of(buffer)))
    }

    /// As [`Self::number`], for keys that mostly repeat the previous one.
    #[inline(always)]
    pub fn number_in_burst(&mut self, buffer: &[u8], [first, second]: [Bytes; 2]) -> u32 {
        let words = [first_word(buffer, first), first_word(buffer, second)];
        let sketch = Sketch { words, lengths: [first.len(), second.len(), 0] };
        match self.latest {
            Some(latest) if latest.sketch == sketch && sketch.is_whole() => latest.key,
            _ => {
                let key = self.number(buffer, [first, second, Bytes::default()]);
                self.latest.insert(Entry { sketch, key }).key
            }
        }
    }

    #[inline(never)]
    fn find_or_add(&mut self, sketch: Sketch, parts: [&[u8]; 3]) -> u32 {
        let Self { table, hasher, texts, shared, .. } = self;
        let hashed = hash(hasher, sketch, parts);
        if let Some(entry) =
            table.find(hashed, |entry| entry.sketch == sketch && split(&texts[entry.key as usize]) == parts)
        {
            return entry.key;
        }
        let key = texts.len() as u32;
        texts.push((parts.concat().into(), sketch.lengths));
        shared.push(None);
        table.insert_unique(hashed, Entry { sketch, key }, |entry| {
            hash(hasher, entry.sketch, split(&texts[entry.key as usize]))
        });
        key
    }

    /// The shared number of `key`, from `share` the first time.
    #[inline(always)]
    pub fn shared<E>(
        &mut self,
        key: u32,
        share: impl FnOnce([&[u8]; 3]) -> Result<u32, E>,
    ) -> Result<u32, E> {
        match &mut self.shared[key as usize] {
            Some(shared) => Ok(*shared),
            unknown => Ok(*unknown.insert(share(split(&self.texts[key as usize]))?)),
        }
    }

    /// Forgets every key if there are many, and says whether it did. No number given out may be used after that.
    pub fn thin_out(&mut self) -> bool {
        let is_crowded = self.texts.len() > CROWDED;
        if is_crowded {
            *self = Self::default();
        }
        is_crowded
    }
}

fn split((text, [first, second, _]): &(Box<[u8]>, [u32; 3])) -> [&[u8]; 3] {
    let (first, rest) = text.split_at(*first as usize);
    let (second, third) = rest.split_at(*second as usize);
    [first, second, third]
}

/// Up to sixteen bytes of `part`, padded with zeros. Reading past its end avoids a branch on its length.
#[inline(always)]
fn first_word(buffer: &[u8], part: Bytes) -> u128 {
    let length = WORD_BYTES.min(part.len() as usize);
    match buffer.get(part.start()..part.start() + WORD_BYTES).and_then(<[u8]>::first_chunk) {
        Some(bytes) => u128::from_le_bytes(*bytes) & MASKS[length],
        None => part.of(buffer).iter().rev().fold(0, |word, &byte| word << 8 | u128::from(byte)),
    }
}

#[inline(always)]
fn short_hash(state: &foldhash::fast::RandomState, words: [u128; 2]) -> u64 {
    let mut hasher = state.build_hasher();
    hasher.write_u128(words[0]);
    hasher.write_u128(words[1]);
    hasher.finish()
}

fn hash(state: &foldhash::fast::RandomState, sketch: Sketch, parts: [&[u8]; 3]) -> u64 {
    if sketch.is_whole() {
        return short_hash(state, sketch.words);
    }
    let mut hasher = state.build_hasher();
    parts.into_iter().filter(|part| !part.is_empty()).for_each(|part| hasher.write(part));
    hasher.finish()
}
