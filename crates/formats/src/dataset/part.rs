//! The file that holds what a part's tables leave out: a header, then one zstd frame with a checksum.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use whyslow_model::{Diagnostic, Error, Result, Run, limits};

use super::stored::{self, Stored, record};
use super::{VERSION, layout};

const MAGIC: &[u8] = b"whyslow part\n";
pub(super) const ZSTD_LEVEL: i32 = 3;

/// One source file.
pub(super) struct Part {
    /// The name of its files in the tables' folders.
    pub number: usize,
    /// The CRC-32 of its file of spans, if it has any.
    pub spans_checksum: Option<u32>,
    pub diagnostics: Vec<Diagnostic>,
    pub runs: Vec<PartRun>,
    /// Its runs under [`whyslow_model::Wants::raw`], as [`stored::encode`] gives them, if they differ.
    pub raw: Option<stored::Blob>,
    /// The source itself, where it holds counters or labels that are read only when asked for by name.
    pub source: Option<stored::Blob>,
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
    pub fn write(&self, path: &Path) -> Result<()> {
        let plain = stored::encode(self).0;
        check_size(&plain)?;
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = File::create(path)?;
        file.write_all(&[MAGIC, &VERSION.to_le_bytes()].concat())?;
        let mut encoder = zstd::Encoder::new(file, ZSTD_LEVEL)?;
        encoder.include_checksum(true)?;
        encoder.write_all(&plain)?;
        encoder.finish()?;
        Ok(())
    }

    pub fn read(path: &Path) -> Result<Self> {
        let bytes = fs::read(path)?;
        let header = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
        let (&version, frame) = header.ok_or_else(stored::damaged)?;
        layout::check_version(u32::from_le_bytes(version))?;
        // Only what the checksum vouches for is decoded, so its indexes need no checks.
        let mut plain = Vec::new();
        let mut decoder = zstd::Decoder::with_buffer(frame)?.take(limits::IN_MEMORY_BYTES as u64 + 1);
        decoder.read_to_end(&mut plain).map_err(|_| stored::damaged())?;
        check_size(&plain)?;
        Self::take(&mut &plain[..])
    }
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
