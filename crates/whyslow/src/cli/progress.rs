//! A progress bar on standard error, for loads that take long enough to wonder about.

use std::io::IsTerminal;
use std::sync::mpsc::{self, RecvTimeoutError::Timeout};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::Progress;

const DELAY: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

/// Runs `work`, showing `progress` if that is `wanted` and a person is watching.
pub fn watch<T>(progress: &Progress, wanted: bool, work: impl FnOnce() -> T) -> T {
    if !wanted || !std::io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        // Dropping the sender, as the work ends, stops the bar.
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            if finished.recv_timeout(DELAY) != Err(Timeout) {
                return;
            }
            let template = match progress.bytes_total() {
                0 => "reading {bytes} at {bytes_per_sec}",
                _ => "reading {bar:30} {bytes} of {total_bytes}, {eta} left",
            };
            let style = ProgressStyle::with_template(template).expect("the templates are valid");
            let bar = ProgressBar::new(progress.bytes_total()).with_style(style);
            while finished.recv_timeout(TICK) == Err(Timeout) {
                bar.set_position(progress.bytes_read());
            }
            bar.finish_and_clear();
        });
        work()
    })
}
