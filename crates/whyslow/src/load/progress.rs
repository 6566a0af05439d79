//! What another thread can see of a command, and how it can stop it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use whyslow_formats::Meter;

use crate::Result;

/// How far reading has come. Clones share their figures, so another thread can watch.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub(crate) meter: Arc<Meter>,
    total: Arc<AtomicU64>,
}

impl Progress {
    /// The bytes read from disk so far.
    pub fn bytes_read(&self) -> u64 {
        self.meter.bytes.load(Relaxed)
    }

    /// The size on disk of the files to read. Standard input adds nothing to it.
    pub fn bytes_total(&self) -> u64 {
        self.total.load(Relaxed)
    }

    /// Makes every command that reports here fail with [`crate::ErrorKind::Cancelled`], now and later.
    ///
    /// Reading stops at its next block, and an analysis at its next file.
    pub fn cancel(&self) {
        self.meter.is_cancelled.store(true, Relaxed);
    }

    pub(crate) fn set(&self, read: u64, total: u64) {
        self.meter.bytes.store(read, Relaxed);
        self.total.store(total, Relaxed);
    }

    /// Fails once cancelled.
    pub(crate) fn check(&self) -> Result<()> {
        self.meter.check()
    }
}
