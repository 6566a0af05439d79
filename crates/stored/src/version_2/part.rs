//! The stored form of a part and of its raw runs.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use whyslow_model::{Diagnostic, Result};

use super::codec::{decode, encode};
use super::run::StoredRun;
use crate::part::{Part, PartRun, VERSION};
use crate::raw::RawRun;

pub fn encode_part(part: Part) -> Result<Vec<u8>> {
    encode(&StoredPart::new(part))
}

pub(crate) fn decode_part(bytes: &[u8]) -> Result<Part> {
    decode(bytes).map(StoredPart::part)
}

pub fn encode_raw(runs: Vec<RawRun>) -> Result<Vec<u8>> {
    let stored = |RawRun { run, lenders }| StoredRawRun { run: run.into(), lenders };
    encode(&runs.into_iter().map(stored).collect::<Vec<_>>())
}

pub(crate) fn decode_raw(bytes: &[u8]) -> Result<Vec<RawRun>> {
    let restored = |StoredRawRun { run, lenders }| RawRun { run: run.into(), lenders };
    Ok(decode::<Vec<_>>(bytes)?.into_iter().map(restored).collect())
}

#[derive(Serialize, Deserialize)]
struct StoredRawRun {
    run: StoredRun,
    lenders: Vec<Option<i64>>,
}

#[derive(Serialize, Deserialize)]
struct StoredPartRun {
    run: StoredRun,
    track_lengths: Vec<usize>,
    always_has_samples: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredPart {
    number: usize,
    spans_checksum: Option<u32>,
    diagnostics: Vec<Diagnostic>,
    runs: Vec<StoredPartRun>,
    raw: Option<ByteBuf>,
    source: Option<ByteBuf>,
}

impl StoredPart {
    fn new(Part { number, spans_checksum, mut diagnostics, runs, raw, source, .. }: Part) -> Self {
        // When it is read, the part is the file.
        diagnostics.iter_mut().for_each(|diagnostic| diagnostic.file = None);
        let stored = |PartRun { run, track_lengths, always_has_samples }| StoredPartRun {
            run: run.into(),
            track_lengths,
            always_has_samples,
        };
        let raw = raw.map(ByteBuf::from);
        let (runs, source) = (runs.into_iter().map(stored).collect(), source.map(ByteBuf::from));
        Self { number, spans_checksum, diagnostics, runs, raw, source }
    }

    fn part(self) -> Part {
        let restored = |StoredPartRun { run, track_lengths, always_has_samples }| PartRun {
            run: run.into(),
            track_lengths,
            always_has_samples,
        };
        Part {
            version: VERSION,
            number: self.number,
            spans_checksum: self.spans_checksum,
            diagnostics: self.diagnostics,
            runs: self.runs.into_iter().map(restored).collect(),
            raw: self.raw.map(ByteBuf::into_vec),
            source: self.source.map(ByteBuf::into_vec),
        }
    }
}
