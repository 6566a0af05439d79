//! What an analysis asks of readers.

use crate::OrderBy;
use serde::{Deserialize, Serialize};

/// The optional parts of a run that an analysis will look at. Readers skip the others, which is
/// where much of their speed comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wants {
    /// Spans exactly as written: no roles, no labels, nothing moved between tracks.
    pub raw: bool,
    /// [`crate::Timeline::links`].
    pub links: bool,
    /// [`crate::Tag::payload`] and [`crate::Timeline::memory_peaks`].
    pub devices: bool,
    /// Also [`crate::Payload::Inputs`], which most events of a trace have.
    pub shapes: bool,
    /// [`crate::Run::communication`].
    pub communication: bool,
    /// [`crate::Timeline::counters`].
    pub counters: bool,
    /// [`crate::Timeline::instants`].
    pub instants: bool,
    /// [`crate::Timeline::samples`], from formats where they only repeat the profile with times.
    pub samples: bool,
    /// The same, only where that costs little: see [`OnRequest::sample_times`].
    pub sample_times: bool,
    /// Spans for a timeline that is to be written, also of events that are otherwise added up as weights.
    pub timeline: bool,
    /// The span arguments to keep, by key.
    pub arguments: Vec<String>,
    /// [`crate::Timeline::all_arguments`].
    pub all_arguments: bool,
    /// The metrics that the user named, for formats that hold too many to keep them all.
    pub metrics: Vec<String>,
    /// Which column of a CSV file is what, as the user wrote it.
    pub csv_columns: Option<String>,
}

/// What a file holds that its reader gives only when it is asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct OnRequest {
    /// Labels of samples, for [`Wants::arguments`].
    pub sample_labels: bool,
    /// The times of samples, for [`Wants::sample_times`].
    pub sample_times: bool,
}

impl Wants {
    /// All that can be asked for without naming it.
    pub fn everything() -> Self {
        Self {
            raw: false,
            links: true,
            communication: true,
            devices: true,
            shapes: true,
            counters: true,
            instants: true,
            samples: true,
            sample_times: true,
            timeline: false,
            arguments: Vec::new(),
            all_arguments: true,
            metrics: Vec::new(),
            csv_columns: None,
        }
    }

    /// What either of two analyses wants.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        let join = |mut names: Vec<String>, more: Vec<String>| {
            names.extend(more);
            names.order();
            names.dedup();
            names
        };
        Self {
            raw: self.raw && other.raw,
            links: self.links || other.links,
            devices: self.devices || other.devices,
            shapes: self.shapes || other.shapes,
            communication: self.communication || other.communication,
            counters: self.counters || other.counters,
            instants: self.instants || other.instants,
            samples: self.samples || other.samples,
            sample_times: self.sample_times || other.sample_times,
            timeline: self.timeline || other.timeline,
            arguments: join(self.arguments, other.arguments),
            all_arguments: self.all_arguments || other.all_arguments,
            metrics: join(self.metrics, other.metrics),
            csv_columns: self.csv_columns.or(other.csv_columns),
        }
    }
}
