//! A file or standard input as plain bytes, whatever it was compressed or encoded with.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use encoding_rs_io::DecodeReaderBytesBuilder;
use whyslow_model::{Error, ErrorKind, Result, limits};

/// Compressed bytes fetched at a time.
const FETCH_BYTES: usize = 64 << 10;

type Stream = Box<dyn Read + Send>;

/// Decompressed bytes, with UTF-16 turned into UTF-8 and no byte order mark.
///
/// Where compressed data is cut or corrupt, the bytes end early and [`Self::damage`] says why, so a
/// reader saves what it can without knowing of compression.
pub(crate) struct Source {
    head: Cursor<Vec<u8>>,
    rest: Stream,
    compressed: bool,
    path: Option<PathBuf>,
    /// Bytes taken from the file.
    stored: Arc<AtomicU64>,
    /// Bytes taken from `rest`.
    produced: u64,
    damage: Option<String>,
}

impl Source {
    pub fn open(path: &Path, progress: &Arc<AtomicU64>) -> Result<Self> {
        let open = || {
            Ok::<_, Error>(Self { path: Some(path.to_owned()), ..Self::new(File::open(path)?, progress)? })
        };
        open().map_err(|error| error.in_file(path.display()))
    }

    pub fn new(bytes: impl Read + Send + 'static, progress: &Arc<AtomicU64>) -> Result<Self> {
        let stored = Arc::<AtomicU64>::default();
        let counted = Counted { bytes, totals: [stored.clone(), progress.clone()] };
        let (plain, compressed) = decompress(Box::new(counted))?;
        let rest = Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(plain));
        let mut source =
            Self { head: Cursor::default(), rest, compressed, path: None, stored, produced: 0, damage: None };
        let mut head = Vec::new();
        source.append(&mut head, limits::HEAD_BYTES)?;
        source.head = Cursor::new(head);
        Ok(source)
    }

    #[cfg(test)]
    pub fn of(bytes: &[u8]) -> Self {
        Self::new(Cursor::new(bytes.to_vec()), &Arc::default()).unwrap()
    }

    /// The first bytes, however much has been read.
    pub fn head(&self) -> &[u8] {
        self.head.get_ref()
    }

    /// The file that holds these bytes as they are, for a format that must seek in them.
    pub fn plain_file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| !self.compressed && path.is_file())
    }

    /// Why decompression stopped early, if it did, and after how many bytes.
    pub fn damage(&self) -> Option<(&str, u64)> {
        Some((self.damage.as_deref()?, self.produced))
    }

    /// Appends `count` bytes to `buffer`, or fewer at the end. Returns how many.
    pub fn append(&mut self, buffer: &mut Vec<u8>, count: usize) -> Result<usize> {
        Ok(self.take(count as u64).read_to_end(buffer)?)
    }

    /// Everything that is left, for formats that cannot be streamed.
    pub fn read_all(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if self.append(&mut bytes, limits::IN_MEMORY_BYTES + 1)? > limits::IN_MEMORY_BYTES {
            return Err(Error::too_large("the file, which must be held in memory,", limits::IN_MEMORY_BYTES));
        }
        Ok(bytes)
    }

    /// Fills `buffer`, or part of it at the end. Returns how many bytes.
    pub fn fill(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let mut filled = 0;
        while let count @ 1.. = self.read(&mut buffer[filled..])? {
            filled += count;
        }
        Ok(filled)
    }

    fn check_expansion(&self) -> io::Result<()> {
        let by_ratio = self.stored.load(Relaxed).saturating_mul(limits::EXPANSION_RATIO);
        if self.produced <= by_ratio.clamp(limits::EXPANSION_GRACE_BYTES, limits::DECOMPRESSED_BYTES) {
            return Ok(());
        }
        let message = format!(
            "it expands to more than {} times its size or {} GiB, the limit for compressed input; \
             if that is expected, decompress it into a pipe",
            limits::EXPANSION_RATIO,
            limits::DECOMPRESSED_BYTES >> 30
        );
        Err(io::Error::other(Error::new(ErrorKind::Limit, message)))
    }
}

/// The text of a file that an option names, such as a list of thresholds, decoded as any input is.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = Source::open(path, &Arc::default()).and_then(|mut source| source.read_all());
    Ok(String::from_utf8_lossy(&bytes.map_err(|error| error.in_file(path.display()))?).into_owned())
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let from_head = self.head.read(buffer)?;
        if from_head > 0 || buffer.is_empty() || self.damage.is_some() {
            return Ok(from_head);
        }
        match self.rest.read(buffer) {
            Ok(count) if self.compressed => {
                self.produced += count as u64;
                self.check_expansion().map(|()| count)
            }
            Err(error) if self.compressed && error.raw_os_error().is_none() => {
                self.damage = Some(error.to_string());
                Ok(0)
            }
            other => other,
        }
    }
}

/// Removes each layer of compression, told by its magic number. Returns whether there was any.
fn decompress(mut stream: Stream) -> Result<(Stream, bool)> {
    for layer in 0..=limits::COMPRESSION_LAYERS {
        let mut magic = Vec::new();
        let peeked = (&mut stream).take(6).read_to_end(&mut magic);
        peeked.map_err(|error| match layer {
            0 => Error::from(error),
            _ => Error::malformed(format!("the compressed data is damaged from its start ({error})")),
        })?;
        let whole = Cursor::new(magic.clone()).chain(stream);
        let buffered = |whole| io::BufReader::with_capacity(FETCH_BYTES, whole);
        stream = match magic[..] {
            [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(buffered(whole))),
            // The second form is a skippable frame, with which pzstd starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                let mut decoder = zstd::Decoder::with_buffer(buffered(whole))?;
                decoder.window_log_max(limits::COMPRESSION_WINDOW_LOG)?;
                Box::new(decoder)
            }
            [0xfd, b'7', b'z', b'X', b'Z', 0] => {
                Box::new(liblzma::bufread::XzDecoder::new_multi_decoder(buffered(whole)))
            }
            _ => return Ok((Box::new(whole), layer > 0)),
        };
    }
    let message = format!("it is compressed more than {} times over", limits::COMPRESSION_LAYERS);
    Err(Error::new(ErrorKind::Limit, message))
}

struct Counted<R> {
    bytes: R,
    totals: [Arc<AtomicU64>; 2],
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        for total in &self.totals {
            total.fetch_add(count as u64, Relaxed);
        }
        Ok(count)
    }
}
