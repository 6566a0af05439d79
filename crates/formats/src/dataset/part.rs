//! The file that holds what a part's tables leave out.
//!
//! It is [`MAGIC`], the version and the CRC-32 of the rest as little-endian words, and a zstd frame.

use std::fs;
use std::io::Read;
use std::path::Path;

use whyslow_model::{Diagnostic, Error, Result, Run, limits};

use super::stored::{self, Blob, Stored, damaged, record};
use super::{VERSION, ZSTD_LEVEL, layout};

const MAGIC: &[u8] = b"whyslow part\n";

/// One source file.
pub(super) struct Part {
    /// The name of its files in the tables' folders.
    pub number: usize,
    /// The CRC-32 of its file of spans, if it has any.
    pub spans_checksum: Option<u32>,
    pub diagnostics: Vec<Diagnostic>,
    pub runs: Vec<PartRun>,
    /// A [`super::raw::RawRun`] for each run, encoded, unless the file has no spans.
    pub raw: Option<Blob>,
    /// The source itself, compressed, where it holds what is read only on request.
    pub source: Option<Blob>,
}

pub(super) struct PartRun {
    /// With empty tracks, whose spans are in the table.
    pub run: Run,
    pub track_lengths: Vec<usize>,
    /// Whether its reader keeps samples that nobody asked for.
    pub always_has_samples: bool,
}

record!(Part { number, spans_checksum, diagnostics, runs, raw, source });
record!(PartRun { run, track_lengths, always_has_samples });

impl Part {
    pub fn write(&self, part: &Path) -> Result<()> {
        let path = &layout::part_file(part);
        let plain = stored::encode(self).0;
        check_size(&plain)?;
        let frame = zstd::encode_all(&plain[..], ZSTD_LEVEL)?;
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        Ok(fs::write(
            path,
            [MAGIC, &VERSION.to_le_bytes(), &checksum(&frame).to_le_bytes(), &frame].concat(),
        )?)
    }

    pub fn read(part: &Path) -> Result<Self> {
        let path = layout::part_file(part);
        let read = || Self::decode(&fs::read(crate::input::member(&path)?)?);
        read().map_err(|error| error.in_file(path.display()))
    }

    fn decode(bytes: &[u8]) -> Result<Self> {
        let (version, rest) = bytes.strip_prefix(MAGIC).and_then(split_word).ok_or_else(damaged)?;
        layout::check_version(version)?;
        let (_, frame) =
            split_word(rest).filter(|&(sum, frame)| sum == checksum(frame)).ok_or_else(damaged)?;
        let mut plain = Vec::new();
        let mut decoder = zstd::Decoder::with_buffer(frame)?.take(limits::IN_MEMORY_BYTES as u64 + 1);
        decoder.read_to_end(&mut plain).map_err(|_| damaged())?;
        check_size(&plain)?;
        stored::decode(&plain)
    }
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
