//! The context tree of `meta.db`: entry points, functions, loops and lines.

use whyslow_model::{Error, Frame, FrameId, FrameKind, Map, PathId, Result, Role, Run, StrId};

use super::file::View;

const HAS_FUNCTION: u8 = 1;
const HAS_LINE: u8 = 2;
const HAS_ADDRESS: u8 = 4;
const CALLED: u8 = 1;
const INLINED: u8 = 2;
const FUNCTION: u8 = 0;
const LOOP: u8 = 1;
/// The bytes of a context before its optional words.
const FIXED_BYTES: u64 = 32;

/// One context. Several share a path when they differ only in their address.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub path: PathId,
    /// The id of the context above. The root's is its own.
    pub parent: u32,
}

/// The contexts by id. The root's is 0.
pub(super) type Contexts = Map<u32, Node>;

pub(super) fn read(meta: View, section: u64, run: &mut Run) -> Result<Contexts> {
    let mut contexts = Contexts::from_iter([(0, Node { path: PathId::ROOT, parent: 0 })]);
    let mut frames = Frames { meta, run, functions: Map::default(), files: Map::default() };
    let start = meta.u64(section)?;
    let entries = meta.array(start, meta.u16(section + 8)?.into(), meta.u8(section + 10)?.into(), 32)?;
    // (record, id of its parent), on a stack of our own since paths can be very deep.
    let mut pending: Vec<(u64, u32)> = entries.map(|entry| (entry, 0)).collect();
    pending.iter().try_for_each(|&(entry, _)| claim_id(meta, entry, &mut contexts))?;
    while let Some((record, parent)) = pending.pop() {
        let frame = if parent == 0 { frames.entry(record)? } else { frames.context(record)? };
        let id = meta.u32(record + 16)?;
        let path = frames.run.profile.paths.child(contexts[&parent].path, frame);
        contexts.insert(id, Node { path, parent });

        let first = meta.pointer(record + 8)?.unwrap_or(0);
        let (mut child, end) = (first, first.saturating_add(meta.u64(record)?));
        while child < end {
            claim_id(meta, child, &mut contexts)?;
            pending.push((child, id));
            child += FIXED_BYTES + 8 * u64::from(meta.u8(child + 23)?);
        }
    }
    Ok(contexts)
}

/// Reserves the id of the context at `record`. One that is met twice would be walked for ever.
fn claim_id(meta: View, record: u64, contexts: &mut Contexts) -> Result<()> {
    let id = meta.u32(record + 16)?;
    match contexts.insert(id, Node { path: PathId::ROOT, parent: 0 }) {
        None => Ok(()),
        Some(_) => Err(Error::malformed(format!(
            "the context tree has a cycle: context {id}, at byte {record}, is reached twice"
        ))),
    }
}

/// Makes frames of contexts. Names are looked up once per offset.
struct Frames<'a> {
    meta: View<'a>,
    run: &'a mut Run,
    functions: Map<u64, Frame>,
    files: Map<u64, StrId>,
}

impl Frames<'_> {
    fn entry(&mut self, record: u64) -> Result<FrameId> {
        let name = self.run.strings.intern(&self.meta.text_at(record + 24)?);
        Ok(self.run.frames.intern(Frame { kind: FrameKind::Entry, ..Frame::named(name) }))
    }

    fn context(&mut self, record: u64) -> Result<FrameId> {
        let meta = self.meta;
        let [flags, relation, construct, _] = meta.u32(record + 20)?.to_le_bytes();
        let (mut frame, mut word, mut address) = (Frame::default(), record + FIXED_BYTES, None);
        if flags & HAS_FUNCTION != 0 {
            frame = self.function(word)?;
            word += 8;
        }
        if flags & HAS_LINE != 0 {
            if frame.file == StrId::EMPTY {
                (frame.file, frame.line) = (self.path(word)?, meta.u32(word + 8)?);
            }
            word += 16;
        }
        if flags & HAS_ADDRESS != 0 && frame.module == StrId::EMPTY {
            (frame.module, address) = (self.path(word)?, Some(meta.u64(word + 8)?));
        }
        frame.kind = match (relation, construct) {
            (INLINED, _) => FrameKind::Inlined,
            (CALLED, _) | (_, FUNCTION) => FrameKind::Function,
            (_, LOOP) => FrameKind::Loop,
            _ => FrameKind::Line,
        };
        if frame.name == StrId::EMPTY {
            self.name_by_place(&mut frame, address);
        }
        Ok(self.run.frames.intern(frame))
    }

    /// The function that the offset at `at` points to.
    fn function(&mut self, at: u64) -> Result<Frame> {
        let meta = self.meta;
        let Some(record) = meta.pointer(at)? else { return Ok(Frame::default()) };
        if let Some(&known) = self.functions.get(&record) {
            return Ok(known);
        }
        let name = meta.text_at(record)?;
        // hpcstruct appends the module to functions without source, as in `memcpy [libc.so.6]`.
        let suffix = name.rsplit_once(" [").filter(|(_, rest)| rest.len() > 1 && rest.ends_with(']'));
        let label = suffix.map_or(&*name, |(label, _)| label);
        let mut frame = Frame {
            name: self.run.strings.intern(&name),
            label: self.run.strings.intern(label),
            module: self.path(record + 8)?,
            file: self.path(record + 24)?,
            line: meta.u32(record + 32)?,
            role: Role::in_parallel_program(label),
            ..Frame::default()
        };
        if name.is_empty() {
            self.name_by_place(&mut frame, Some(meta.u64(record + 16)?));
        }
        self.functions.insert(record, frame);
        Ok(frame)
    }

    /// The path of the module or source file that the offset at `at` points to.
    fn path(&mut self, at: u64) -> Result<StrId> {
        let Some(record) = self.meta.pointer(at)? else { return Ok(StrId::EMPTY) };
        if let Some(&known) = self.files.get(&record) {
            return Ok(known);
        }
        let path = self.run.strings.intern(&self.meta.text_at(record + 8)?);
        self.files.insert(record, path);
        Ok(path)
    }

    fn name_by_place(&mut self, frame: &mut Frame, address: Option<u64>) {
        let last_part = |path: StrId| self.run.strings[path].rsplit('/').next().unwrap_or_default();
        let line = (frame.file != StrId::EMPTY).then(|| format!("{}:{}", last_part(frame.file), frame.line));
        let address = address.map(|address| format!("{}+{address:#x}", last_part(frame.module)));
        let name = match frame.kind {
            FrameKind::Loop => format!("loop {}", line.or(address).as_deref().unwrap_or("<unknown>")),
            FrameKind::Line => line.or(address).unwrap_or("<unknown line>".to_owned()),
            _ => address.or(line).unwrap_or("<unknown procedure>".to_owned()),
        };
        frame.name = self.run.strings.intern(&name);
        frame.label = frame.name;
    }
}
