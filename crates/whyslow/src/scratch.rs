//! Folders that hold unfinished work, and must not outlive the process.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A folder that is removed with all it holds when this is dropped, or when the program is interrupted.
#[derive(Debug)]
pub(crate) struct Scratch(PathBuf);

impl Scratch {
    /// Takes over a folder that exists.
    pub fn adopt(folder: PathBuf) -> Self {
        folders().push(folder.clone());
        Self(folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut folders = folders();
        let _ = fs::remove_dir_all(&self.0);
        folders.retain(|folder| *folder != self.0);
    }
}

/// Runs `steps`, which move things in or out of a [`Scratch`], so that no interruption comes between them.
pub(crate) fn uninterrupted<T>(steps: impl FnOnce() -> T) -> T {
    let _held = folders();
    steps()
}

/// Removes every [`Scratch`] and calls `end`, which ends the process before any work goes on in them.
#[cfg(all(feature = "cli", unix))]
pub(crate) fn remove_all_then(end: impl FnOnce()) {
    /// Other threads may still be adding files.
    const ATTEMPTS: usize = 8;
    let folders = folders();
    for folder in folders.iter() {
        (0..ATTEMPTS).any(|_| fs::remove_dir_all(folder).is_ok());
    }
    end();
}

fn folders() -> MutexGuard<'static, Vec<PathBuf>> {
    FOLDERS.lock().unwrap_or_else(PoisonError::into_inner)
}
