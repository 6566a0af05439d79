//! A conclusion, with what is at stake and where to look.

use serde::{Serialize, Serializer};

use crate::{Cell, Interval, Unit};

/// Where in the data a finding can be seen.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The file, in a run that has several.
    pub file: Option<String>,
    /// The thread, stream, device or core.
    pub location: Option<String>,
    /// The start of a stretch that shows it, as the file's timestamp.
    pub start: Option<i64>,
    /// The end of that stretch.
    pub end: Option<i64>,
    /// The frame, or the call path from the outermost frame.
    pub path: Vec<String>,
}

/// One conclusion.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// A stable name for the rule that gave it, such as `input_starvation`.
    pub kind: &'static str,
    /// What was found, how much it costs and the usual remedy.
    pub message: String,
    /// What is at stake, in `unit`.
    #[serde(serialize_with = "as_cell")]
    pub amount: Option<f64>,
    /// The unit of `amount`.
    #[serde(serialize_with = "by_name")]
    pub unit: Option<Unit>,
    /// `amount` as a share of the whole that the message names, from 0 to 1.
    pub share: Option<f64>,
    /// The command that shows more.
    pub next: Option<String>,
    /// The label of the run concerned.
    pub run: Option<String>,
    /// Where it can be seen.
    pub evidence: Evidence,
    /// Whether it puts the other findings in doubt, as a failed run does, and so goes before them.
    #[serde(skip)]
    pub urgent: bool,
}

fn as_cell<S: Serializer>(amount: &Option<f64>, out: S) -> Result<S::Ok, S::Error> {
    Cell::from(*amount).serialize(out)
}

fn by_name<S: Serializer>(unit: &Option<Unit>, out: S) -> Result<S::Ok, S::Error> {
    unit.as_ref().map(Unit::name).serialize(out)
}

#[doc(hidden)]
impl Finding {
    pub fn new(kind: &'static str, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            amount: None,
            unit: None,
            share: None,
            next: None,
            run: None,
            evidence: Evidence::default(),
            urgent: false,
        }
    }

    /// `amount` out of `whole` is at stake.
    #[must_use]
    pub fn at_stake(self, amount: f64, whole: f64, unit: Unit) -> Self {
        Self { amount: Some(amount), unit: Some(unit), share: (whole > 0.0).then(|| amount / whole), ..self }
    }

    #[must_use]
    pub fn next(self, command: String) -> Self {
        Self { next: Some(command), ..self }
    }

    #[must_use]
    pub fn in_run(self, label: &str) -> Self {
        Self { run: Some(label.to_owned()), ..self }
    }

    #[must_use]
    pub fn in_file(mut self, file: &str) -> Self {
        self.evidence.file = Some(file.to_owned());
        self
    }

    #[must_use]
    pub fn at_location(mut self, location: &str) -> Self {
        self.evidence.location = Some(location.to_owned());
        self
    }

    #[must_use]
    pub fn during(mut self, interval: Interval) -> Self {
        (self.evidence.start, self.evidence.end) = (Some(interval.start), Some(interval.end));
        self
    }

    #[must_use]
    pub fn at_path(mut self, path: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.evidence.path = path.into_iter().map(Into::into).collect();
        self
    }

    #[must_use]
    pub fn urgent(self) -> Self {
        Self { urgent: true, ..self }
    }
}
