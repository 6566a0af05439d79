//! What version 1 kept of a benchmark harness, all of it as attributes.

use whyslow_model::{Centre, RunInfo};

pub(super) fn upgrade(info: &mut RunInfo) {
    let has = |key: &str, value: &str| info.attributes.get(key).is_some_and(|own| own == value);
    info.harness.has_alternatives = has("alternatives", "true");
    if has("centre", "mean") {
        info.harness.centre = Centre::Mean;
    }
    crate::benchmark::identify(info);
}
