//! Files written whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Result};

/// Creates or replaces the file at `path` with what `write` produces.
///
/// If `write` or the disk fails, an existing file is untouched and no new one is left. A device or a
/// pipe, which cannot be replaced, is written in place.
pub fn write_file(path: impl AsRef<Path>, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let path = path.as_ref();
    let fill = |file: &mut dyn Write| {
        let mut buffered = BufWriter::with_capacity(64 << 10, file);
        write(&mut buffered)?;
        buffered.flush().map_err(Error::from)
    };
    let attempt = || {
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return fill(&mut File::options().write(true).open(path)?);
        }
        // Resolved, so that a symbolic link's target is replaced and the link stays.
        let mut file = AtomicWriteFile::open(fs::canonicalize(path).as_deref().unwrap_or(path))?;
        fill(&mut file)?;
        Ok(file.commit()?)
    };
    attempt().map_err(|error| error.in_file(path.display()))
}
