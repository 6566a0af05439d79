//! The stored form of a profile.

use serde::{Deserialize, Serialize};
use whyslow_model::{FrameId, LocationId, MetricId, PathId, Profile, Value, Variation};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct StoredProfile {
    /// The parent and the last frame of each path but the root.
    parents: Vec<PathId>,
    frames: Vec<FrameId>,
    values: Vec<(MetricId, StoredValues)>,
    variations: Vec<(MetricId, Variation)>,
}

impl From<Profile> for StoredProfile {
    fn from(profile: Profile) -> Self {
        let (parents, frames) = profile.paths.iter().map(|(_, parent, frame)| (parent, frame)).unzip();
        let of_metric = |metric| (metric, profile.values(metric).iter().copied().collect());
        let values = profile.metrics().map(of_metric).collect();
        Self { parents, frames, values, variations: profile.variations.into_iter().collect() }
    }
}

impl From<StoredProfile> for Profile {
    fn from(stored: StoredProfile) -> Self {
        let mut profile = Self::default();
        for (parent, frame) in stored.parents.into_iter().zip(stored.frames) {
            profile.paths.child(parent, frame);
        }
        for (metric, values) in stored.values {
            profile.values_mut(metric).extend(values.rows());
        }
        profile.variations.extend(stored.variations);
        profile
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct StoredValues {
    paths: Vec<PathId>,
    locations: Vec<LocationId>,
    amounts: Vec<f64>,
}

impl StoredValues {
    pub fn rows(self) -> impl Iterator<Item = Value> {
        let columns = self.paths.into_iter().zip(self.locations).zip(self.amounts);
        columns.map(|((path, location), amount)| Value { path, location, amount })
    }
}

impl FromIterator<Value> for StoredValues {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let rows = values.into_iter().map(|Value { path, location, amount }| (path, location, amount));
        let (paths, locations, amounts) = rows.collect();
        Self { paths, locations, amounts }
    }
}
