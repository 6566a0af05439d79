//! Standard input and pipes, which can be read only once, as files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;

use tempfile::TempDir;

use super::{Input, Progress};
use crate::scratch::Scratch;
use crate::{Error, Result};

/// Bytes copied between two looks at whether to go on.
const STEP_BYTES: u64 = 1 << 20;

/// All that a stream held, in a file of the same name that goes when this is dropped.
#[derive(Debug)]
pub(crate) struct StreamCopy {
    pub path: PathBuf,
    _folder: Scratch,
}

impl StreamCopy {
    /// `None` if `input` is a file or a folder.
    pub fn of(input: &Input, progress: &Progress) -> Result<Option<Self>> {
        let (name, mut stream): (_, Box<dyn Read>) = match input.path() {
            None => ("stdin".as_ref(), Box::new(io::stdin())),
            Some(path) if fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir()) => {
                let file = File::open(path).map_err(|error| Error::from(error).in_file(path.display()))?;
                (path.file_name().unwrap_or(path.as_os_str()), Box::new(file))
            }
            Some(_) => return Ok(None),
        };
        let folder = Scratch::adopt(TempDir::new()?.keep());
        let path = folder.path().join(name);
        let mut file = File::create(&path)?;
        while io::copy(&mut (&mut stream).take(STEP_BYTES), &mut file)? > 0 {
            progress.check()?;
        }
        Ok(Some(Self { path, _folder: folder }))
    }
}
