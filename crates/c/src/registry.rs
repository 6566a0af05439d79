//! The living recorders.
//!
//! A handle is not a pointer, but a slot and a serial number. Slots are reused and never freed, so a stale
//! handle leads to valid memory with another number in it, even while another thread frees the recorder.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};

use whyslow::record::Clock;
use whyslow::{Error, Result};

use crate::handles::Recording;
use crate::status::Failure;

/// Aligned, so that threads with a recorder each share no cache line.
#[derive(Default)]
#[repr(align(128))]
struct Slot(Mutex<Option<Box<Recording>>>);

type Held = MutexGuard<'static, Option<Box<Recording>>>;

static SLOTS: boxcar::Vec<Slot> = boxcar::Vec::new();
static VACANT: Mutex<Vec<usize>> = Mutex::new(Vec::new());

thread_local! {
    /// Whether this thread holds a recorder while it runs the caller's code.
    static IS_LENDING: Cell<bool> = const { Cell::new(false) };
}

/// A recording, from whyslow_recorder_new().
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct whyslow_recorder {
    opaque: u64,
}

pub fn create(clock: Clock) -> whyslow_recorder {
    static CREATED: AtomicU64 = AtomicU64::new(0);
    let serial = CREATED.fetch_add(1, Relaxed) % u64::from(u32::MAX) + 1;
    let vacant = lock(&VACANT).pop();
    let slot = vacant.unwrap_or_else(|| SLOTS.push(Slot::default()));
    *lock(&SLOTS[slot].0) = Some(Box::new(Recording::new(serial as u32, clock)));
    whyslow_recorder { opaque: serial << 32 | slot as u64 }
}

impl whyslow_recorder {
    /// Gives `body` sole use of the recording.
    #[inline]
    pub fn with<T>(self, body: impl FnOnce(&mut Recording) -> Result<T>) -> Result<T, Failure> {
        let slot = self.slot()?;
        match slot.hold()?.as_deref_mut().filter(|recording| self.names(recording)) {
            None => Err(self.unknown()),
            Some(_) if slot.0.is_poisoned() => Err(Failure::internal("an earlier call spoilt this recorder")),
            Some(recording) => Ok(body(recording)?),
        }
    }

    /// As [`Self::with`], for a `body` that runs the caller's code, which might call us again.
    pub fn lend<T>(self, body: impl FnOnce(&mut Recording) -> Result<T>) -> Result<T, Failure> {
        struct Restore(bool);
        impl Drop for Restore {
            fn drop(&mut self) {
                IS_LENDING.set(self.0);
            }
        }
        self.with(|recording| {
            let _restore = Restore(IS_LENDING.replace(true));
            body(recording)
        })
    }

    pub fn free(self) -> Result<(), Failure> {
        let slot = self.slot()?;
        let recording = slot.hold()?.take_if(|recording| self.names(recording));
        recording.ok_or_else(|| self.unknown())?;
        slot.0.clear_poison();
        lock(&VACANT).push(self.position());
        Ok(())
    }

    fn position(self) -> usize {
        self.opaque as u32 as usize
    }

    #[inline]
    fn slot(self) -> Result<&'static Slot, Failure> {
        SLOTS.get(self.position()).ok_or_else(|| self.unknown())
    }

    fn names(self, recording: &Recording) -> bool {
        u64::from(recording.serial) == self.opaque >> 32
    }

    #[cold]
    fn unknown(self) -> Failure {
        let fault = if self.opaque == 0 { "is null" } else { "was freed, or never made" };
        Error::usage(format!("the recorder {fault}")).into()
    }
}

impl Slot {
    #[inline]
    fn hold(&'static self) -> Result<Held> {
        match self.0.try_lock() {
            Ok(held) => Ok(held),
            // It may be this thread that holds it, or one that waits for this thread.
            Err(TryLockError::WouldBlock) if IS_LENDING.get() => {
                Err(Error::usage("a sink cannot call a recorder that is in use"))
            }
            Err(TryLockError::WouldBlock) => Ok(lock(&self.0)),
            Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
