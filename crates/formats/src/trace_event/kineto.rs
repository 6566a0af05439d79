//! What PyTorch's profiler says in `args`: correlations, shapes, sizes, collectives, syncs and memory.
//!
//! The keys that stand in most events are searched for, which is several times faster than walking
//! the members. A key inside a string cannot match, because its closing quote would be escaped.

use fearless_simd::Simd;
use memchr::memmem;
use whyslow_model::{Accelerator, Exchange, Inputs, MemoryPeak, Strings};

use super::event::Bytes;
use crate::json::{self, Strict, skip_space, value_end, vectors};

const SHAPES: &[u8] = b"\"Input Dims\"";
const TYPES: &[u8] = b"\"Input type\"";
const VALUES: &[u8] = b"\"Concrete Inputs\"";

/// The text of `args` from the value of `correlation` on.
#[inline(always)]
pub(super) fn correlation<S: Simd>(simd: S, chunk: &[u8], args: Bytes) -> Option<Bytes> {
    const KEY: &[u8] = b"\"correlation\"";
    let is_key = |at: usize| chunk[at - 1..].starts_with(KEY).then_some(at - 1);
    let key = vectors::find_candidate(simd, chunk, args.start() + 1..args.end(), &KEY[1..], is_key)?;
    let value = value_after(chunk, key + KEY.len()).filter(|&value| value < args.end())?;
    Some(Bytes::new(value, args.end()))
}

pub(super) fn bytes(args: &[u8]) -> Option<u64> {
    number(args, "bytes")
}

/// The part of `args` that describes an operator's inputs, if it has their shapes. Its members stand side by
/// side, so the same inputs give the same text.
#[inline(always)]
pub(super) fn inputs<S: Simd>(simd: S, chunk: &[u8], args: Bytes) -> Option<Bytes> {
    const WORD: &[u8] = b"Input";
    let (mut first, mut last_end, mut has_shapes) = (usize::MAX, 0, false);
    let visit = |word: usize| {
        let has_key = |key: &[u8], before: usize| {
            word.checked_sub(before)
                .filter(|&start| chunk[start..].starts_with(key))
                .map(|start| (start, start + key.len()))
        };
        let shapes = has_key(SHAPES, 1);
        has_shapes |= shapes.is_some();
        let found = shapes.or_else(|| has_key(TYPES, 1)).or_else(|| has_key(VALUES, b"\"Concrete ".len()));
        if let Some((start, end)) = found {
            (first, last_end) = (first.min(start), end);
        }
        None::<()>
    };
    vectors::find_candidate(simd, chunk, args.start()..args.end(), WORD, visit);
    let value =
        value_after(chunk, last_end).filter(|&value| has_shapes && chunk.get(value) == Some(&b'['))?;
    let end = match vectors::numbers_end(simd, chunk, value) {
        Some(end) => end,
        None => value_end::<Strict>(chunk, value).ok()?,
    };
    (end <= args.end()).then(|| Bytes::new(first, end))
}

/// Reads what [`inputs`] found.
pub(super) fn read_inputs(text: &str, strings: &mut Strings) -> Inputs {
    let list = |key: &[u8]| {
        let start = value_after(text.as_bytes(), memmem::find(text.as_bytes(), key)? + key.len())?;
        text.get(start..value_end::<Strict>(text.as_bytes(), start).ok()?)
            .filter(|list| list.starts_with('['))
    };
    let [shapes, types, values] = [SHAPES, TYPES, VALUES].map(|key| list(key).unwrap_or_default());
    Inputs {
        shapes: strings.intern(&tidy_shapes(shapes)),
        types: strings.intern(types),
        values: strings.intern(values),
    }
}

/// Where the value starts whose key ends at `key_end`.
#[inline(always)]
fn value_after(text: &[u8], key_end: usize) -> Option<usize> {
    let colon = skip_space(text, key_end);
    (text.get(colon) == Some(&b':')).then(|| skip_space(text, colon + 1))
}

/// The number that `text` starts with, quoted or not.
#[inline]
pub(super) fn whole_number(text: &[u8]) -> Option<u64> {
    let text = text.strip_prefix(b"\"").unwrap_or(text);
    let mut digits =
        text.iter().take_while(|byte| byte.is_ascii_digit()).map(|digit| u64::from(digit - b'0'));
    let first = digits.next()?;
    digits.try_fold(first, |number, digit| number.checked_mul(10)?.checked_add(digit))
}

fn number(args: &[u8], key: &str) -> Option<u64> {
    whole_number(json::member(args, key)?)
}

/// Shapes in one spelling, however the file was indented.
fn tidy_shapes(shapes: &str) -> String {
    shapes.split_whitespace().collect::<String>().replace(',', ", ")
}

/// What a collective's kernel, or the `record_param_comms` around its launch, says of it.
pub(super) fn exchange(args: &[u8], strings: &mut Strings) -> Option<Exchange> {
    let (mut operation, mut group, mut ranks, mut kind) = Default::default();
    let (mut elements, mut group_size, mut peer) = (None, None, None);
    for (key, value) in json::members(args) {
        match key {
            b"Collective name" => operation = json::value_text(value),
            b"Process Group Name" => group = json::value_text(value),
            b"Process Group Ranks" => ranks = json::value_text(value),
            b"dtype" => kind = json::value_text(value),
            b"In msg nelems" | b"Out msg nelems" => elements = elements.max(whole_number(value)),
            b"Group size" => group_size = whole_number(value).and_then(|size| size.try_into().ok()),
            // PyTorch has already turned the position in the group into a rank of the job.
            b"Src Rank" | b"Dst Rank" => {
                peer = peer.or(whole_number(value).and_then(|rank| rank.try_into().ok()))
            }
            _ => {}
        }
    }
    if operation.is_empty() {
        return None;
    }
    Some(Exchange {
        operation: strings.intern(&operation),
        group: strings.intern([group, ranks].join(" ").trim()),
        group_size,
        bytes: elements.zip(element_bytes(&kind)).and_then(|(elements, size)| elements.checked_mul(size)),
        peer,
    })
}

fn element_bytes(kind: &str) -> Option<u64> {
    Some(match kind {
        "Byte" | "Char" | "Bool" | "QInt8" | "QUInt8" => 1,
        "Half" | "BFloat16" | "Short" | "UInt16" => 2,
        "Float" | "Int" | "UInt32" | "ComplexHalf" | "QInt32" => 4,
        "Double" | "Long" | "UInt64" | "ComplexFloat" => 8,
        "ComplexDouble" => 16,
        _ if kind.starts_with("Float8") => 1,
        _ => return None,
    })
}

/// A `cuda_sync` record, with streams by their numbers.
#[derive(Clone, Copy, Debug)]
pub(super) struct WrittenSync {
    pub call: u64,
    pub awaited: u64,
    pub recorded_by: Option<u64>,
    pub waiting: Option<u64>,
}

/// `None` for a wait on a whole device, which the times alone show.
pub(super) fn sync(args: &[u8]) -> Option<WrittenSync> {
    let (call, stream) = (number(args, "correlation")?, number(args, "stream"));
    let on_event = |waiting| {
        let recorded_by = Some(number(args, "wait_on_cuda_event_record_corr_id")?);
        Some(WrittenSync { call, awaited: number(args, "wait_on_stream")?, recorded_by, waiting })
    };
    match json::member(args, "cuda_sync_kind")? {
        b"\"Stream Sync\"" => Some(WrittenSync { call, awaited: stream?, recorded_by: None, waiting: None }),
        b"\"Event Sync\"" => on_event(None),
        b"\"Stream Wait Event\"" => on_event(Some(stream?)),
        _ => None,
    }
}

/// The device and its memory in use after a `[memory]` event. `None` for the host's memory.
pub(super) fn memory(args: &[u8]) -> Option<(u64, MemoryPeak)> {
    let device = number(args, "Device Id").filter(|_| number(args, "Device Type") != Some(0))?;
    Some((
        device,
        MemoryPeak { allocated: number(args, "Total Allocated")?, reserved: number(args, "Total Reserved") },
    ))
}

/// The model that all entries of `deviceProperties` have.
pub(super) fn accelerator(properties: &[u8]) -> Option<Accelerator> {
    let describe = |device: &serde_json::Value| {
        let small = |key: &str| u32::try_from(device[key].as_u64()?).ok();
        Accelerator {
            name: device["name"].as_str().unwrap_or_default().to_owned(),
            capability: small("computeMajor").zip(small("computeMinor")),
            processors: small("numSms"),
            memory: device["totalGlobalMem"].as_u64(),
        }
    };
    let devices: Vec<serde_json::Value> = serde_json::from_slice(properties).ok()?;
    let mut devices = devices.iter().map(describe);
    devices.next().filter(|first| devices.all(|other| other.name == first.name))
}
