//! The file that holds what a part's tables leave out.
//!
//! It is [`MAGIC`], the version and the CRC-32 of the rest as little-endian words, and a zstd frame.

use std::fs;
use std::io::Read;
use std::path::Path;

use whyslow_model::{Error, Result, limits};
use whyslow_stored::{Part, VERSION, damaged, decode_part, encode_part};

use super::upgrade::upgrade;
use super::{ZSTD_LEVEL, layout};

const MAGIC: &[u8] = b"whyslow part\n";

pub(super) fn write(contents: Part, part: &Path) -> Result<()> {
    let path = &layout::part_file(part);
    let plain = encode_part(contents)?;
    check_size(&plain)?;
    let frame = zstd::encode_all(&plain[..], ZSTD_LEVEL)?;
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(fs::write(path, [MAGIC, &VERSION.to_le_bytes(), &checksum(&frame).to_le_bytes(), &frame].concat())?)
}

pub(super) fn read(part: &Path) -> Result<Part> {
    let path = layout::part_file(part);
    let read = || decode(&fs::read(crate::input::member(&path)?)?);
    read().map_err(|error| error.in_file(path.display()))
}

fn decode(bytes: &[u8]) -> Result<Part> {
    let (version, rest) = bytes.strip_prefix(MAGIC).and_then(split_word).ok_or_else(damaged)?;
    layout::check_version(version)?;
    let (_, frame) = split_word(rest).filter(|&(sum, frame)| sum == checksum(frame)).ok_or_else(damaged)?;
    let mut plain = Vec::new();
    let mut decoder = zstd::Decoder::with_buffer(frame)?.take(limits::IN_MEMORY_BYTES as u64 + 1);
    decoder.read_to_end(&mut plain).map_err(|_| damaged())?;
    check_size(&plain)?;
    let mut part = decode_part(&plain, version)?;
    if version == 1 {
        part.runs.iter_mut().for_each(|stored| upgrade(&mut stored.run));
    }
    Ok(part)
}

fn split_word(bytes: &[u8]) -> Option<(u32, &[u8])> {
    bytes.split_first_chunk().map(|(&word, rest)| (u32::from_le_bytes(word), rest))
}

pub(super) fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

fn check_size(plain: &[u8]) -> Result<()> {
    match plain.len() > limits::IN_MEMORY_BYTES {
        true => Err(Error::too_large("a part of a dataset", limits::IN_MEMORY_BYTES)),
        false => Ok(()),
    }
}
