//! What PyTorch's profiler says in `args`: correlations, shapes, sizes, collectives, syncs and memory.
//!
//! The keys that stand in most events are searched for, which is several times faster than walking
//! the members. A key inside a string cannot match, because its closing quote would be escaped.

use memchr::memmem::Finder;
use whyslow_model::{Exchange, MemoryPeak, Strings};

use super::event::Bytes;
use crate::json::{self, skip_space};

pub(super) struct Finders {
    correlation: Finder<'static>,
    shapes: Finder<'static>,
    bytes: Finder<'static>,
}

impl Default for Finders {
    fn default() -> Self {
        let [correlation, shapes, bytes] =
            ["\"correlation\"", "\"Input Dims\"", "\"bytes\""].map(Finder::new);
        Self { correlation, shapes, bytes }
    }
}

impl Finders {
    pub fn correlation(&self, args: &[u8]) -> Option<u64> {
        whole_number(&args[value_start(&self.correlation, args)?..])
    }

    pub fn bytes(&self, args: &[u8]) -> Option<u64> {
        whole_number(&args[value_start(&self.bytes, args)?..])
    }

    /// The raw array of an operator's input shapes.
    pub fn shapes(&self, chunk: &[u8], args: Bytes) -> Option<Bytes> {
        let text = args.of(chunk);
        let start = value_start(&self.shapes, text).filter(|&start| text.get(start) == Some(&b'['))?;
        // Shapes hold only numbers and brackets, so they end before the next key or closing brace.
        let rest = &text[start..start + memchr::memchr2(b'"', b'}', &text[start..])?];
        let length = rest.iter().rposition(|&byte| byte == b']')?;
        Some(Bytes::new(args.start() + start, args.start() + start + length + 1))
    }
}

fn value_start(key: &Finder<'_>, args: &[u8]) -> Option<usize> {
    let colon = skip_space(args, key.find(args)? + key.needle().len());
    (args.get(colon) == Some(&b':')).then(|| skip_space(args, colon + 1))
}

/// The number that `text` starts with, quoted or not.
fn whole_number(text: &[u8]) -> Option<u64> {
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
pub(super) fn tidy_shapes(shapes: &str) -> String {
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
            b"Src Rank" | b"Dst Rank" => peer = peer.or(whole_number(value)),
            _ => {}
        }
    }
    if operation.is_empty() {
        return None;
    }
    // A peer is a position in its group. A long list of ranks is abbreviated, and then tells nothing.
    let members: Option<Vec<u32>> = peer.and_then(|_| serde_json::from_str(&ranks).ok());
    let peer = peer.and_then(|peer| match members.filter(|members| !members.is_empty()) {
        Some(members) => members.get(peer as usize).copied(),
        None => peer.try_into().ok(),
    });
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
