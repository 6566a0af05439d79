//! Inputs that can be read more than once.

use std::fs::{self, File};
use std::io;

use tempfile::TempDir;

use crate::{Error, Inputs, Result};

/// Inputs in which a temporary file stands in for standard input and for each pipe.
#[derive(Debug)]
pub(super) struct Spooled {
    pub inputs: Inputs,
    _folders: Vec<TempDir>,
}

impl Spooled {
    pub fn new(inputs: &Inputs) -> Result<Self> {
        let mut spooled = Self::nothing(inputs);
        for input in &mut spooled.inputs.inputs {
            let (name, mut stream): (_, Box<dyn io::Read>) = match input.path() {
                None => ("stdin".as_ref(), Box::new(io::stdin())),
                Some(path) if fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir()) => {
                    let file =
                        File::open(path).map_err(|error| Error::from(error).in_file(path.display()))?;
                    (path.file_name().unwrap_or(path.as_os_str()), Box::new(file))
                }
                Some(_) => continue,
            };
            let folder = TempDir::new()?;
            let copy = folder.path().join(name);
            io::copy(&mut stream, &mut File::create(&copy)?)?;
            input.path = Some(copy);
            spooled._folders.push(folder);
        }
        Ok(spooled)
    }

    pub fn nothing(inputs: &Inputs) -> Self {
        Self { inputs: inputs.clone(), _folders: Vec::new() }
    }
}
