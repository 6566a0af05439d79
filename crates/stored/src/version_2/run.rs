//! The stored form of a run and its frames.

use std::time::SystemTime;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer, Serialize};
use whyslow_model::*;

use super::profile::StoredProfile;
use super::timeline::StoredTimeline;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct StoredRun {
    info: RunInfo,
    strings: Strings,
    frames: Vec<StoredFrame>,
    locations: Vec<Location>,
    metrics: Vec<Metric>,
    timeline: StoredTimeline,
    profile: StoredProfile,
    stated_totals: Vec<(MetricId, FrameId, f64)>,
    has_estimated_paths: bool,
    sample_labels: Vec<(LocationId, StrId, StrId)>,
    series: Vec<Series>,
    communication: Communication,
    simulation: Option<Simulation>,
    schedule: Option<Schedule>,
    calls: Option<Calls>,
    nofib: Option<NofibLog>,
    saved_models: Option<String>,
}

impl From<Run> for StoredRun {
    fn from(mut run: Run) -> Self {
        run.info.modified.take_if(|time| *time < SystemTime::UNIX_EPOCH);
        Self {
            info: run.info,
            strings: run.strings,
            frames: run.frames.iter().map(|&frame| frame.into()).collect(),
            locations: run.locations,
            metrics: run.metrics,
            timeline: run.timeline.into(),
            profile: run.profile.into(),
            stated_totals: run.stated_totals,
            has_estimated_paths: run.has_estimated_paths,
            sample_labels: run.sample_labels,
            series: run.series,
            communication: run.communication,
            simulation: run.simulation,
            schedule: run.schedule,
            calls: run.calls,
            nofib: run.nofib,
            saved_models: run.saved_models,
        }
    }
}

impl From<StoredRun> for Run {
    fn from(stored: StoredRun) -> Self {
        let mut run = Self {
            info: stored.info,
            strings: stored.strings,
            frames: Frames::default(),
            locations: stored.locations,
            metrics: stored.metrics,
            timeline: stored.timeline.into(),
            profile: stored.profile.into(),
            stated_totals: stored.stated_totals,
            has_estimated_paths: stored.has_estimated_paths,
            sample_labels: stored.sample_labels,
            series: stored.series,
            communication: stored.communication,
            simulation: stored.simulation,
            schedule: stored.schedule,
            calls: stored.calls,
            nofib: stored.nofib,
            saved_models: stored.saved_models,
        };
        for (position, frame) in stored.frames.into_iter().enumerate() {
            let frame = Frame::from(frame);
            // Frames that differ only in what a later release added must still keep their own ids.
            if run.frames.intern(frame).index() != position {
                let name = run.strings.intern(&format!("{} #{position}", &run.strings[frame.name]));
                run.frames.intern(Frame { name, ..frame });
            }
        }
        run
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredFrame {
    name: StrId,
    label: StrId,
    category: StrId,
    module: StrId,
    file: StrId,
    line: u32,
    #[serde(deserialize_with = "known_or_default")]
    kind: FrameKind,
    #[serde(deserialize_with = "known_or_default")]
    role: Role,
}

impl From<Frame> for StoredFrame {
    fn from(Frame { name, label, category, module, file, line, kind, role }: Frame) -> Self {
        Self { name, label, category, module, file, line, kind, role }
    }
}

impl From<StoredFrame> for Frame {
    fn from(StoredFrame { name, label, category, module, file, line, kind, role }: StoredFrame) -> Self {
        Self { name, label, category, module, file, line, kind, role }
    }
}

/// The variant of the stored name, or the default if a later release added it.
fn known_or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    input: D,
) -> Result<T, D::Error> {
    let known: Result<T, D::Error> = T::deserialize(String::deserialize(input)?.into_deserializer());
    Ok(known.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::codec::{decode, encode};
    use super::*;

    #[test]
    fn roles_and_fields_may_be_added_or_absent() {
        let frames =
            json!([{ "name": 1, "role": "Wait" }, { "name": 1 }, { "name": 1, "role": "New", "column": 7 }]);
        let stored = json!({ "strings": ["", "f"], "frames": frames, "energy": [1.5] });
        let run = Run::from(decode::<StoredRun>(&encode(&stored).unwrap()).unwrap());
        let roles: Vec<_> = run.frames.iter().map(|frame| frame.role).collect();
        assert_eq!(roles, [Role::Wait, Role::Work, Role::Work]);
    }
}
