//! The list of options that follows the banner: `-gpgpu_n_clusters      15 # number of clusters`.

use whyslow_model::SimulatorOptions;

use crate::simulator::scan::split;

/// After this many other lines in a row, the list is over.
const MOST_OTHER_LINES: u32 = 16;

#[derive(Default)]
pub(super) struct OptionList {
    lines: Vec<u8>,
    /// How many more lines may be something else.
    patience: u32,
}

impl OptionList {
    pub fn begin(&mut self) {
        self.patience = MOST_OTHER_LINES;
    }

    pub fn is_listing(&self) -> bool {
        self.patience > 0
    }

    /// Keeps `line` if it is one of the list.
    pub fn take(&mut self, line: &[u8]) -> bool {
        if !self.is_listing() {
            return false;
        }
        let Some((name, value)) = option(line) else {
            self.patience -= 1;
            return false;
        };
        [name, b"\t", value, b"\n"].iter().for_each(|part| self.lines.extend_from_slice(part));
        self.begin();
        true
    }

    /// The options. Equal ones share the memory of those of the run `before`.
    pub fn finish(&self, before: Option<&SimulatorOptions>) -> SimulatorOptions {
        let same = before.filter(|before| before.text().as_bytes() == self.lines);
        same.cloned().unwrap_or_else(|| SimulatorOptions::new(&String::from_utf8_lossy(&self.lines)))
    }
}

fn option(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let line @ [b'-', b'a'..=b'z' | b'A'..=b'Z', ..] = line.trim_ascii_start() else { return None };
    let setting = match split(line, "#") {
        Some((setting, _)) => setting,
        // The header of a trace looks alike: `-grid dim = (8,1,1)`.
        None if split(line, " = ").is_some() => return None,
        None => line,
    };
    let (name, value) = setting.split_at(setting.iter().position(u8::is_ascii_whitespace)?);
    Some((name, value.trim_ascii()))
}
