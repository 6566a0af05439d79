//! What an ELF file says of its code: functions, source lines, and how to find a caller.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use framehop::ExplicitModuleSectionInfo;
use gimli::{EndianRcSlice, LittleEndian, Reader};
use object::{
    Architecture, CompressionFormat, Object, ObjectSection, ObjectSegment, ObjectSymbol, ObjectSymbolTable,
    ReadCache, SymbolIndex, SymbolKind,
};
use whyslow_model::{OrderBy, limits};

use super::bytes::Fields;
use super::symbols::{Binding, Symbol, Symbols};
use crate::input::member;

type Elf<'a> = object::File<'a, &'a ReadCache<File>>;

/// A function that is active at an address.
pub(super) struct Place {
    /// As the compiler wrote it. `None` if it is not stated.
    pub function: Option<String>,
    pub file: String,
    pub line: u32,
}

pub(super) struct Binary {
    /// The bytes of each segment in the file, and the address of its first.
    segments: Vec<(Range<u64>, u64)>,
    pub symbols: Symbols,
    lines: Option<addr2line::Context<EndianRcSlice<LittleEndian>>>,
    /// Until the unwinder takes them.
    pub unwind_tables: Option<ExplicitModuleSectionInfo<Rc<[u8]>>>,
}

impl Binary {
    /// The file at `path`, if it is ELF and has `build_id`. `debug_files` lists where the debug information
    /// of a build id and a linked name may be.
    pub fn open(
        path: &Path,
        build_id: Option<&[u8]>,
        debug_files: impl Fn(&[u8], Option<&str>) -> Vec<PathBuf>,
    ) -> Option<Self> {
        let cache = open(path)?;
        let elf = parse(&cache, build_id)?;
        let segment = |segment: object::Segment<'_, '_, _>| {
            let (start, length) = segment.file_range();
            (start..start.saturating_add(length), segment.address())
        };
        let mut binary = Self {
            segments: elf.segments().map(segment).collect(),
            symbols: Symbols::default(),
            lines: lines(&elf),
            unwind_tables: Some(unwind_tables(&elf)),
        };
        let mut symbols: Vec<_> = functions(&elf).chain(stubs(&elf).unwrap_or_default()).collect();
        if let (None, Ok(Some(own_id))) = (&binary.lines, elf.build_id()) {
            let link = elf.gnu_debuglink().ok().flatten().and_then(|(name, _)| str::from_utf8(name).ok());
            for cache in debug_files(own_id, link).iter().filter_map(|path| open(path)) {
                if let Some(debug) = parse(&cache, Some(own_id)) {
                    symbols.extend(functions(&debug));
                    binary.lines = lines(&debug);
                    break;
                }
            }
        }
        binary.symbols = Symbols::new(symbols);
        Some(binary)
    }

    /// The address, as the binary counts them, of a byte of its file.
    pub fn address_of(&self, offset: u64) -> Option<u64> {
        let (bytes, address) = self.segments.iter().find(|(bytes, _)| bytes.contains(&offset))?;
        address.checked_add(offset - bytes.start)
    }

    /// The functions that are active at `address`, innermost first. All but the last were inlined.
    pub fn places(&self, address: u64) -> Vec<Place> {
        let mut places = Vec::new();
        let frames = self.lines.as_ref().and_then(|lines| lines.find_frames(address).skip_all_loads().ok());
        let Some(mut frames) = frames else { return places };
        while let Ok(Some(frame)) = frames.next() {
            let (file, line) = frame.location.map_or((None, None), |place| (place.file, place.line));
            places.push(Place {
                function: frame.function.and_then(|name| Some(name.raw_name().ok()?.into_owned())),
                file: file.unwrap_or_default().to_owned(),
                line: line.unwrap_or(0),
            });
        }
        places
    }

    /// Whether the compiler has stated that it did not optimise the code at `address`.
    pub fn is_unoptimised(&self, address: u64) -> bool {
        let is_stated = || {
            let unit = self.lines.as_ref()?.find_dwarf_and_unit(address).skip_all_loads()?;
            let mut entries = unit.entries();
            let producer = entries.next_dfs().ok()??.attr_value(gimli::DW_AT_producer)?;
            Some(lacks_optimisation(&unit.attr_string(producer).ok()?.to_string_lossy().ok()?))
        };
        is_stated().unwrap_or(false)
    }
}

/// GCC lists its options after its name: `GNU C17 12.2.0 -mtune=generic -g -O2`. Other compilers seldom do.
fn lacks_optimisation(producer: &str) -> bool {
    let lists_options =
        ["GNU C", "GNU Fortran"].iter().any(|name| producer.starts_with(name)) && producer.contains(" -g");
    lists_options
        && producer.split(' ').rfind(|word| word.starts_with("-O")).is_none_or(|level| level == "-O0")
}

fn open(path: &Path) -> Option<ReadCache<File>> {
    Some(ReadCache::new(File::open(member(path).ok()?).ok()?))
}

fn parse<'a>(cache: &'a ReadCache<File>, build_id: Option<&[u8]>) -> Option<Elf<'a>> {
    let elf = Elf::parse(cache).ok()?;
    let Some(recorded) = build_id else { return Some(elf) };
    is_same_build(recorded, elf.build_id().ok()??).then_some(elf)
}

/// perf keeps 20 bytes of an id, and its older versions pad a shorter one with zeros.
pub(super) fn is_same_build(recorded: &[u8], own: &[u8]) -> bool {
    let padded = |id: &[u8]| std::array::from_fn::<u8, 20, _>(|at| id.get(at).copied().unwrap_or(0));
    padded(recorded) == padded(own)
}

fn functions<'a>(elf: &'a Elf<'_>) -> impl Iterator<Item = Symbol> + 'a {
    let defined = elf
        .symbols()
        .chain(elf.dynamic_symbols())
        .filter(|symbol| symbol.kind() == SymbolKind::Text && !symbol.is_undefined());
    defined.filter_map(|symbol| {
        let binding = match (symbol.is_weak(), symbol.is_global()) {
            (true, _) => Binding::Weak,
            (false, true) => Binding::Global,
            (false, false) => Binding::Local,
        };
        // `clock_gettime@@GLIBC_2.17` is one version of a function.
        let name = symbol.name().ok()?.split('@').next()?.into();
        Some(Symbol { start: symbol.address(), size: symbol.size(), name, binding })
    })
}

/// The stubs through which it calls functions of libraries, such as `strlen@plt`.
fn stubs(elf: &Elf<'_>) -> Option<Vec<Symbol>> {
    const STUB_BYTES: u64 = 16;
    const RELOCATION_BYTES: usize = 24;
    let first = match (elf.architecture(), elf.section_by_name(".plt.sec")) {
        (Architecture::X86_64, Some(stubs)) => stubs.address(),
        (Architecture::X86_64, None) => elf.section_by_name(".plt")?.address().checked_add(STUB_BYTES)?,
        (Architecture::Aarch64, _) => elf.section_by_name(".plt")?.address().checked_add(2 * STUB_BYTES)?,
        _ => return None,
    };
    let (relocations, table) = (section(elf, ".rela.plt")?, elf.dynamic_symbol_table()?);
    let slot = |bytes| {
        let mut fields = Fields(bytes);
        Some((fields.u64()?, SymbolIndex((fields.u64()? >> 32) as usize)))
    };
    let mut slots: Vec<_> = relocations.chunks_exact(RELOCATION_BYTES).filter_map(slot).collect();
    slots.order_by_key(|&(address, _)| address);
    let stub = |((_, index), position): ((u64, SymbolIndex), u64)| {
        let name = table.symbol_by_index(index).and_then(|symbol| symbol.name()).unwrap_or_default();
        let name = format!("{}@plt", whyslow_model::demangled_name(name)).into();
        Symbol {
            start: first.wrapping_add(position * STUB_BYTES),
            size: STUB_BYTES,
            name,
            binding: Binding::Global,
        }
    };
    Some(slots.into_iter().zip(0..).map(stub).collect())
}

fn lines(elf: &Elf<'_>) -> Option<addr2line::Context<EndianRcSlice<LittleEndian>>> {
    if elf.section_by_name(".debug_info")?.file_range()?.1 == 0 {
        return None;
    }
    let load = |id: gimli::SectionId| {
        // Where variables live takes much room, and says nothing of lines.
        let is_needed = !id.name().starts_with(".debug_loc") && !id.name().starts_with(".debug_mac");
        let bytes = if is_needed { section(elf, id.name()) } else { None };
        Ok::<_, gimli::Error>(EndianRcSlice::new(bytes.unwrap_or_default(), LittleEndian))
    };
    addr2line::Context::from_dwarf(gimli::Dwarf::load(load).ok()?).ok()
}

fn unwind_tables(elf: &Elf<'_>) -> ExplicitModuleSectionInfo<Rc<[u8]>> {
    let addresses =
        |name| elf.section_by_name(name).map(|own| own.address()..own.address().saturating_add(own.size()));
    ExplicitModuleSectionInfo {
        text_svma: addresses(".text"),
        got_svma: addresses(".got"),
        eh_frame_svma: addresses(".eh_frame"),
        eh_frame: section(elf, ".eh_frame"),
        eh_frame_hdr_svma: addresses(".eh_frame_hdr"),
        eh_frame_hdr: section(elf, ".eh_frame_hdr"),
        debug_frame: section(elf, ".debug_frame"),
        ..ExplicitModuleSectionInfo::default()
    }
}

/// The bytes of a section, decompressed. `None` also if they are more than the limit.
fn section(elf: &Elf<'_>, name: &str) -> Option<Rc<[u8]>> {
    let section = elf.section_by_name(name)?;
    let size = section.compressed_file_range().ok()?.uncompressed_size;
    if size > limits::IN_MEMORY_BYTES as u64 {
        return None;
    }
    let stored = section.compressed_data().ok()?;
    let decoder: Box<dyn Read> = match stored.format {
        CompressionFormat::None => return Some(stored.data.into()),
        CompressionFormat::Zlib => Box::new(flate2::bufread::ZlibDecoder::new(stored.data)),
        CompressionFormat::Zstandard => Box::new(zstd::Decoder::with_buffer(stored.data).ok()?),
        _ => return None,
    };
    let mut bytes = Vec::new();
    decoder.take(size).read_to_end(&mut bytes).ok()?;
    Some(bytes.into())
}
