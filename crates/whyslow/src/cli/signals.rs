//! Leaves nothing behind when the program is stopped.

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

use crate::scratch;

/// Ctrl-C and `kill` still end the process by their signal, which is how a shell knows to stop its loop.
/// A limit on file size, whose signal would end it too, becomes an error of the write.
pub(super) fn end_cleanly() {
    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM, SIGXFSZ]) else { return };
    let watch = move || {
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            scratch::remove_all_then(|| _ = emulate_default_handler(signal));
        }
    };
    // Where no thread can start, no work can either, and that is reported.
    let _ = std::thread::Builder::new().spawn(watch);
}
