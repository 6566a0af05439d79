//! Searches through JSON text with the widest vectors that the processor has.
//!
//! Each function must be inlined into a caller that `fearless_simd::dispatch!` has compiled for those vectors.
//! The blocks are the same size on every processor, so the answers are too.

use fearless_simd::prelude::*;
use fearless_simd::{i8x64, u8x32, u8x64, u32x8, u32x16};
use whyslow_model::limits;

pub(crate) const BLOCK_BYTES: usize = 64;

/// Text that starts a cache line.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Block(pub [u8; BLOCK_BYTES]);

/// A block of ones and one of zeros. A window on them is a mask for the first bytes of a block.
const KEEP_FIRST: &[u8] = [[0xff; BLOCK_BYTES], [0; BLOCK_BYTES]].as_flattened();

/// How far [`plain_end`] looks. Too short for anything to nest past the limit unseen.
const PLAIN_BYTES: usize = limits::JSON_DEPTH;

/// The 64 bytes from `at`, with zeros past the end of the text.
#[inline(always)]
fn block_at<S: Simd>(simd: S, bytes: &[u8], at: usize) -> u8x64<S> {
    match bytes.get(at..at + BLOCK_BYTES) {
        Some(block) => u8x64::from_slice(simd, block),
        None => u8x64::from_slice(simd, &padded(bytes, at)),
    }
}

#[cold]
fn padded(bytes: &[u8], at: usize) -> [u8; BLOCK_BYTES] {
    let (mut block, rest) = ([0; BLOCK_BYTES], bytes.get(at..).unwrap_or_default());
    block[..rest.len()].copy_from_slice(rest);
    block
}

/// The position of the quote that closes the string whose text starts at `at`, if no escape comes before it.
#[inline(always)]
pub(crate) fn plain_closing<S: Simd>(simd: S, bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        let block = u8x32::from_slice(simd, bytes.get(at..at + 32)?);
        let stops = (block.simd_eq(b'"') | block.simd_eq(b'\\') | block.simd_eq(0)).to_bitmask();
        if stops != 0 {
            at += stops.trailing_zeros() as usize;
            return (bytes[at] == b'"').then_some(at);
        }
        at += 32;
    }
}

/// Finds the end of the small object at `start` by counting the braces outside its strings.
///
/// It declines on anything that could hide damage: an escape, a brace inside a string (a stray quote
/// would otherwise swallow the next event), or a byte that cannot stand outside one.
#[inline(always)]
pub(crate) fn plain_end<S: Simd>(simd: S, bytes: &[u8], start: usize) -> Option<usize> {
    if bytes.get(start + 1) == Some(&b'}') {
        return Some(start + 2);
    }
    let (mut at, mut depth, mut strings) = (start + 1, 1_u32, Strings::default());
    while at < start + PLAIN_BYTES - BLOCK_BYTES {
        let block = block_at(simd, bytes, at);
        let quotes = block.simd_eq(b'"').to_bitmask();
        let inside = strings.inside(quotes);
        // `,-./`, the digits and `:` stand side by side in ASCII.
        let numeric = (block - b',').simd_le(b':' - b',');
        let spacing = block.simd_eq(b' ') | block.simd_eq(b'\n') | block.simd_eq(b'[') | block.simd_eq(b']');
        let hazards = block.simd_eq(b'\\') | block.simd_eq(b'{') | block.simd_eq(0);

        let mut notable =
            (inside & hazards.to_bitmask()) | !(inside | quotes | (numeric | spacing).to_bitmask());
        while notable != 0 {
            let offset = notable.trailing_zeros();
            notable &= notable - 1;
            match *bytes.get(at + offset as usize)? {
                _ if inside >> offset & 1 == 1 => return None,
                b'}' if depth == 1 => return Some(at + offset as usize + 1),
                b'}' => depth -= 1,
                b'{' => depth += 1,
                b'\r' | b'\t' | b't' | b'r' | b'u' | b'e' | b'f' | b'a' | b'l' | b's' | b'n' => {}
                _ => return None,
            }
        }
        at += BLOCK_BYTES;
    }
    None
}

/// Copies the object that `bytes` start with into `blanked`, with each digit turned into `0`. Returns its length and a digest of
/// the copy, or `None` if it does not fit. The end is only a guess, since braces in strings count too.
#[inline(always)]
pub(crate) fn blank_digits<S: Simd>(
    simd: S,
    bytes: &[u8],
    blanked: &mut [Block],
) -> Option<(usize, [u128; 2])> {
    // As in Fletcher's checksum, the second sum makes the order count.
    let (mut depth, mut sum, mut sum_of_sums) = (0, u32x8::splat(simd, 0), u32x8::splat(simd, 0));
    for (number, (text, Block(copy))) in bytes.as_chunks::<BLOCK_BYTES>().0.iter().zip(blanked).enumerate() {
        let block = u8x64::from_slice(simd, text);
        let mut blank = (block - b'0').simd_le(9).select(u8x64::splat(simd, b'0'), block);
        // Only the braces, `|` and `~` come after the letters in ASCII.
        let mut notable = block.bitcast::<i8x64<S>>().simd_gt(b'z' as i8).to_bitmask();
        while notable != 0 {
            let place = notable.trailing_zeros() as usize;
            depth += i32::from(text[place] == b'{') - i32::from(text[place] == b'}');
            if depth == 0 {
                blank &= u8x64::from_slice(simd, &KEEP_FIRST[BLOCK_BYTES - 1 - place..][..BLOCK_BYTES]);
                break;
            }
            notable &= notable - 1;
        }
        blank.store_slice(copy);
        let (low, high) = blank.bitcast::<u32x16<S>>().split();
        sum_of_sums += sum + low;
        sum += low + high;
        sum_of_sums += sum;
        if notable != 0 {
            let digest: u8x32<S> = (sum ^ (sum_of_sums * 0x9e37_79b1)).bitcast();
            let (words, _) = digest.as_slice().as_chunks();
            let length = number * BLOCK_BYTES + notable.trailing_zeros() as usize + 1;
            return Some((length, [words[0], words[1]].map(u128::from_le_bytes)));
        }
    }
    None
}

#[inline(always)]
pub(crate) fn are_equal<S: Simd>(simd: S, one: &[Block], other: &[Block]) -> bool {
    let mut differences = u8x64::splat(simd, 0);
    for (left, right) in one.iter().zip(other) {
        differences |= u8x64::from_slice(simd, &left.0) ^ u8x64::from_slice(simd, &right.0);
    }
    one.len() == other.len() && differences.simd_eq(0).all_true()
}

/// The position after the array at `start`, which is known to be sound, if it holds no string.
#[inline(always)]
pub(crate) fn numbers_end<S: Simd>(simd: S, bytes: &[u8], start: usize) -> Option<usize> {
    let (mut at, mut depth) = (start, 0_u32);
    while at < bytes.len() {
        let block = block_at(simd, bytes, at);
        let mut notable = (block.simd_eq(b'[') | block.simd_eq(b']') | block.simd_eq(b'"')).to_bitmask();
        while notable != 0 {
            let place = at + notable.trailing_zeros() as usize;
            notable &= notable - 1;
            match bytes[place] {
                b'"' => return None,
                b'[' => depth += 1,
                _ if depth <= 1 => return Some(place + 1),
                _ => depth -= 1,
            }
        }
        at += BLOCK_BYTES;
    }
    None
}

/// Calls `visit` with each position in `range` that has the first and last bytes of `word`, until it returns something.
#[inline(always)]
pub(crate) fn find_candidate<S: Simd, T>(
    simd: S,
    bytes: &[u8],
    range: std::ops::Range<usize>,
    word: &[u8],
    mut visit: impl FnMut(usize) -> Option<T>,
) -> Option<T> {
    let (mut at, last) = (range.start, word.len() - 1);
    while at < range.end {
        let starts = block_at(simd, bytes, at).simd_eq(word[0]);
        let mut candidates = (starts & block_at(simd, bytes, at + last).simd_eq(word[last])).to_bitmask();
        while candidates != 0 {
            let place = at + candidates.trailing_zeros() as usize;
            candidates &= candidates - 1;
            if place >= range.end {
                return None;
            }
            if let Some(found) = visit(place) {
                return Some(found);
            }
        }
        at += BLOCK_BYTES;
    }
    None
}

/// Tracks, from block to block, which bytes lie in a string.
#[derive(Default)]
struct Strings {
    /// All ones if the previous block ended inside one.
    carried: u64,
}

impl Strings {
    /// The bytes from each opening quote up to its closing one.
    #[inline(always)]
    fn inside(&mut self, quotes: u64) -> u64 {
        let mut parity = quotes;
        for shift in [1, 2, 4, 8, 16, 32] {
            parity ^= parity << shift;
        }
        let inside = parity ^ self.carried;
        self.carried = (inside >> 63).wrapping_neg();
        inside
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    /// The processor's best level, its baseline, and AVX2 where that lies between them.
    fn levels() -> Vec<Level> {
        let mut levels = vec![Level::baseline(), Level::new()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(Level::new().as_avx2().map(Level::Avx2));
        levels
    }

    #[test]
    fn every_level_finds_the_ends_wherever_they_fall_in_a_block() {
        for (level, length) in levels().into_iter().flat_map(|level| (0..140).map(move |each| (level, each)))
        {
            let (word, numbers) = ("}".repeat(length), "1,".repeat(length));
            let object = format!(r#"{{"{word}": {{"Input": [[{numbers}2], []]}}, "b": true}}"#);
            let text = format!("{object}, {{\"next\": 1{:32}}}", "");
            let (bytes, list, key) = (text.as_bytes(), text.find('[').unwrap(), text.find("Input"));
            dispatch!(level, simd => {
                assert_eq!(plain_closing(simd, bytes, 2), Some(2 + length));
                assert_eq!(plain_end(simd, bytes, 0), Some(object.len()));
                assert_eq!(plain_end(simd, object.as_bytes(), 0), Some(object.len()));
                assert_eq!(plain_end(simd, &bytes[..object.len() - 1], 0), None);
                assert_eq!(numbers_end(simd, bytes, list), text.find("]]}").map(|end| end + 2));
                assert_eq!(find_candidate(simd, bytes, 0..text.len(), b"Input", Some), key);
                assert_eq!(find_candidate(simd, bytes, 0..key.unwrap(), b"Input", Some), None);
                let mut blanked = [Block([1; BLOCK_BYTES]); 8];
                let flat = format!("{}{:64}", object.replacen(&word, &"w".repeat(length), 1), "7");
                let (end, _) = blank_digits(simd, flat.as_bytes(), &mut blanked).unwrap();
                let copy: Vec<u8> = blanked[..end.div_ceil(BLOCK_BYTES)].iter().flat_map(|block| block.0).collect();
                assert_eq!(&copy[..end], flat[..object.len()].replace(['1', '2'], "0").as_bytes());
                assert!(copy[end..].iter().all(|&byte| byte == 0));
                assert!(are_equal(simd, &blanked, &blanked) && !are_equal(simd, &blanked[..7], &blanked[1..]));
                for hazard in ["\\", "{", "\0"] {
                    let damaged = text.replace("Input", hazard);
                    assert_eq!(plain_end(simd, damaged.as_bytes(), 0), None);
                }
            });
        }
    }
}
