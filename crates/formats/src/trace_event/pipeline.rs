//! Reads, parses and collects the event array on several threads at once.
//!
//! Each thread reads (and so inflates) the next chunk under a lock, cut where an event seems to
//! start. It parses the chunk by itself, then waits for the baton, which passes from chunk to chunk
//! in file order. If the previous chunk did not end between events the guess was wrong, and the
//! holder of the baton parses the text again from the true position. So the result depends on
//! neither the guesses nor the number of threads.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use whyslow_model::{Error, ErrorKind, Result, Wants, limits};

use super::batch::{Batch, Outcome};
use super::collector::Collector;
use crate::input::{Context, Source};

const FIRST_CHUNK_BYTES: usize = 64 << 10;

/// Text from the file, and where in the file it starts.
#[derive(Debug, Default)]
pub(super) struct Text {
    pub offset: u64,
    pub bytes: Vec<u8>,
}

/// How the event array ended.
#[derive(Debug)]
pub(super) enum Ending {
    /// With its bracket, followed by this text.
    Closed(Text),
    /// With the file, between two events, at this byte.
    Open(u64),
    /// With the file, inside the event that starts at this byte.
    InEvent(u64),
    /// With the file, in damage that has been reported.
    InDamage,
}

/// Collects the events of an array whose text starts with `first` and goes on in `source`.
pub(super) fn collect(
    source: &mut Source,
    first: Text,
    context: &Context,
    chunk_bytes: usize,
) -> Result<(Collector, Ending)> {
    let (pass, baton) = sync_channel(1);
    let collector = Collector::new(context.wants.clone());
    let joiner =
        Joiner { collector, ending: Ending::Open(first.offset), pending: Text::default(), retry_at: 0 };
    pass.send(Ok(Box::new(joiner))).expect("the receiver is alive");
    let splitter = Mutex::new(Splitter { source, carry: first, chunk_bytes, finished: false, baton });

    std::thread::scope(|scope| {
        for _ in 1..context.threads {
            scope.spawn(|| work(&splitter, &context.wants));
        }
        work(&splitter, &context.wants);
    });
    let splitter = splitter.into_inner().expect("the scope has passed on any panic");
    let joiner = splitter.baton.recv().expect("the last chunk passes the baton on")?;
    Ok((joiner.collector, joiner.ending))
}

type Baton = Result<Box<Joiner>>;

fn work(splitter: &Mutex<Splitter<'_>>, wants: &Wants) {
    let mut batch = Batch::new(wants);
    let mut buffer = Vec::new();
    while let Some((chunk, baton, pass)) = splitter.lock().ok().and_then(|mut next| next.take(&mut buffer)) {
        let parsed = chunk.map(|chunk| (batch.parse(&buffer[..chunk.length], false, chunk.is_last), chunk));
        // The baton is only ever dropped by a thread that panicked.
        let Ok(joiner) = baton.recv() else { return };
        let joined = joiner.and_then(|mut joiner| {
            let (outcome, chunk) = parsed?;
            joiner.join(&mut batch, &buffer[..chunk.length], chunk, outcome)?;
            Ok(joiner)
        });
        let failed = joined.is_err();
        if pass.send(joined).is_err() || failed {
            return;
        }
    }
}

#[derive(Clone, Copy)]
struct Chunk {
    offset: u64,
    length: usize,
    is_last: bool,
}

struct Splitter<'a> {
    source: &'a mut Source,
    /// The text after the previous cut.
    carry: Text,
    /// The size that chunks grow to.
    chunk_bytes: usize,
    finished: bool,
    /// Where the baton arrives once the chunks handed out so far are joined.
    baton: Receiver<Baton>,
}

impl Splitter<'_> {
    /// Puts the next chunk at the start of `buffer`, and gives its place in the relay.
    fn take(&mut self, buffer: &mut Vec<u8>) -> Option<(Result<Chunk>, Receiver<Baton>, SyncSender<Baton>)> {
        if self.finished {
            return None;
        }
        let chunk = self.read(buffer);
        self.finished = chunk.as_ref().map_or(true, |chunk| chunk.is_last);
        let (pass, next) = sync_channel(1);
        Some((chunk, std::mem::replace(&mut self.baton, next), pass))
    }

    fn read(&mut self, buffer: &mut Vec<u8>) -> Result<Chunk> {
        let carried = self.carry.bytes.len();
        // A small file should not pay for large buffers.
        let growing = usize::try_from(self.carry.offset / 4).unwrap_or(usize::MAX).max(FIRST_CHUNK_BYTES);
        let full = carried + self.chunk_bytes.min(growing);
        buffer.resize(full.max(buffer.len()), 0);
        buffer[..carried].copy_from_slice(&self.carry.bytes);
        let filled = carried + self.source.fill(&mut buffer[carried..full])?;
        let is_last = filled < full;
        let cut = if is_last { None } else { likely_event_start(&buffer[carried..filled]) };
        let chunk =
            Chunk { offset: self.carry.offset, length: cut.map_or(filled, |cut| carried + cut), is_last };
        self.carry.offset += chunk.length as u64;
        self.carry.bytes.clear();
        self.carry.bytes.extend_from_slice(&buffer[chunk.length..filled]);
        Ok(chunk)
    }
}

/// The last `{` that follows a `}` and does not seem to open an element of some array in `args`.
fn likely_event_start(text: &[u8]) -> Option<usize> {
    const KEYS: [&[u8]; 9] =
        [b"ph\"", b"name\"", b"cat\"", b"pid\"", b"tid\"", b"ts\"", b"dur\"", b"args\"", b"tdur\""];
    memchr::memrchr_iter(b'{', text).find(|&at| {
        let before = text[..at].trim_ascii_end();
        let key = text[at + 1..].trim_ascii_start().strip_prefix(b"\"").unwrap_or_default();
        before.strip_suffix(b",").unwrap_or(before).trim_ascii_end().ends_with(b"}")
            && KEYS.iter().any(|known| key.starts_with(known))
    })
}

/// The state that passes from chunk to chunk.
struct Joiner {
    collector: Collector,
    /// How the array ends if nothing more follows.
    ending: Ending,
    /// The unfinished event, and any chunks added to it since.
    pending: Text,
    /// The length at which `pending` is parsed again. It doubles, so a huge event costs linear time.
    retry_at: usize,
}

impl Joiner {
    /// Adds a chunk that `batch` has parsed, with this `outcome`, as if it started between events.
    fn join(&mut self, batch: &mut Batch<'_>, text: &[u8], chunk: Chunk, outcome: Outcome) -> Result<()> {
        match &mut self.ending {
            Ending::Open(_) => self.accept(batch, text, chunk.offset, outcome),
            Ending::InDamage => {
                let outcome = batch.parse(text, true, chunk.is_last);
                self.accept(batch, text, chunk.offset, outcome)
            }
            Ending::InEvent(_) => {
                self.pending.bytes.extend_from_slice(text);
                if self.pending.bytes.len() < self.retry_at && !chunk.is_last {
                    return Ok(());
                }
                let pending = std::mem::take(&mut self.pending);
                let outcome = batch.parse(&pending.bytes, false, chunk.is_last);
                self.accept(batch, &pending.bytes, pending.offset, outcome)
            }
            Ending::Closed(tail) if tail.bytes.len() > limits::IN_MEMORY_BYTES => {
                Err(Error::too_large("the text after the events", limits::IN_MEMORY_BYTES))
            }
            Ending::Closed(tail) => {
                tail.bytes.extend_from_slice(text);
                Ok(())
            }
        }
    }

    fn accept(&mut self, batch: &mut Batch<'_>, text: &[u8], offset: u64, outcome: Outcome) -> Result<()> {
        self.collector.add(&mut batch.harvest, text, offset)?;
        let from = |at: usize| Text { offset: offset + at as u64, bytes: text[at..].to_vec() };
        self.ending = match outcome {
            Outcome::Consumed => Ending::Open(offset + text.len() as u64),
            Outcome::InDamage => Ending::InDamage,
            Outcome::Closed(at) => Ending::Closed(from(at)),
            Outcome::Unfinished(at) if text.len() - at > limits::RECORD_BYTES => {
                let event = format!("the event at byte {}", offset + at as u64);
                return Err(Error::too_large(event, limits::RECORD_BYTES));
            }
            Outcome::Unfinished(at) => {
                self.pending = from(at);
                self.retry_at = (2 * self.pending.bytes.len()).min(limits::RECORD_BYTES + 1);
                Ending::InEvent(self.pending.offset)
            }
            Outcome::TooDeep(at) => return Err(too_deep(offset + at as u64)),
        };
        Ok(())
    }
}

pub(super) fn too_deep(byte: u64) -> Error {
    let message = format!("the JSON at byte {byte} nests deeper than the limit of {}", limits::JSON_DEPTH);
    Error::new(ErrorKind::Limit, message)
}
