//! Rows that the user names.

use whyslow_model::PrintedCounter;

use crate::simulator::scan::number;

/// Counts that no reset touches.
const NEVER_RESET: [&str; 6] = ["simInsts", "sim_insts", "simOps", "sim_ops", "finalTick", "final_tick"];
/// Whole numbers that describe the machine or the host, and count nothing.
const SETTINGS: [&str; 7] =
    ["simFreq", "sim_freq", "host", ".clock", ".voltage", "::min_value", "::max_value"];

struct Followed {
    counter: PrintedCounter,
    is_seen: bool,
    in_dump: Option<f64>,
    before: f64,
}

pub(super) struct Counters(Vec<Followed>);

impl Counters {
    pub fn new(names: &[String]) -> Self {
        let follow = |name: &String| {
            let adds_up = !SETTINGS.iter().any(|part| name.starts_with(part) || name.ends_with(part));
            let counter = PrintedCounter { name: name.clone(), total: None, parts: Vec::new(), adds_up };
            Followed { counter, is_seen: false, in_dump: None, before: 0.0 }
        };
        Self(names.iter().map(follow).collect())
    }

    pub fn begin(&mut self) {
        self.0.iter_mut().for_each(|followed| followed.in_dump = None);
    }

    pub fn take(&mut self, name: &str, value: &[u8]) {
        // A vector may be named without its `::total`.
        let is_named = |wanted: &str| name == wanted || name.strip_suffix("::total") == Some(wanted);
        for followed in self.0.iter_mut().filter(|followed| is_named(&followed.counter.name)) {
            followed.is_seen = true;
            followed.in_dump = number(value);
            // gem5 prints ratios and means with decimals, and counts without.
            followed.counter.adds_up &=
                value.iter().all(u8::is_ascii_digit) || matches!(name, "simSeconds" | "sim_seconds");
        }
    }

    /// Ends a dump, which either `continues` the one before or follows a reset.
    pub fn close(&mut self, continues: bool) {
        for Followed { counter, in_dump, before, .. } in &mut self.0 {
            let is_cumulative =
                counter.adds_up && (continues || NEVER_RESET.contains(&counter.name.as_str()));
            let part = in_dump.map(|now| if is_cumulative { now - *before } else { now });
            counter.total = match (counter.adds_up, counter.parts.is_empty()) {
                (true, _) => counter.total.into_iter().chain(part).reduce(|sum, part| sum + part),
                // A ratio covers the whole run only while there has been no reset.
                (false, is_first) => part
                    .filter(|_| is_first || (continues && counter.total.is_some()) || counter.total == part),
            };
            counter.parts.push(part);
            *before = in_dump.unwrap_or(0.0);
        }
    }

    /// Those that the file prints.
    pub fn finish(self) -> Vec<PrintedCounter> {
        self.0.into_iter().filter(|followed| followed.is_seen).map(|followed| followed.counter).collect()
    }
}
