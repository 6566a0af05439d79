//! Files written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Result};

/// These may lead to a file, but to one that a shell has opened and others write to as well.
const OPEN_STREAMS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

/// Creates or replaces the file at `path` with what `write` produces.
///
/// If `write` or the disk fails, an existing file is untouched and no new one is left. On Linux that
/// holds even if the process is killed. A device, a pipe or an open stream such as `/dev/stdout`, which
/// cannot be replaced, is written in place.
pub fn write_file(path: impl AsRef<Path>, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let path = path.as_ref();
    let fill = |file: &mut dyn Write| {
        let mut buffered = BufWriter::with_capacity(64 << 10, file);
        write(&mut buffered)?;
        buffered.flush().map_err(Error::from)
    };
    let attempt = || {
        if OPEN_STREAMS.iter().any(|stream| path.starts_with(stream)) {
            return fill(&mut File::options().append(true).open(path)?);
        }
        match fs::metadata(path) {
            Ok(metadata) if !metadata.is_file() => return fill(&mut File::options().write(true).open(path)?),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error.into()),
            _ => {}
        }
        // Resolved, so that a symbolic link's target is replaced and the link stays.
        let mut file = AtomicWriteFile::open(fs::canonicalize(path).as_deref().unwrap_or(path))?;
        fill(&mut file)?;
        Ok(file.commit()?)
    };
    attempt().map_err(|error| error.in_file(path.display()))
}
