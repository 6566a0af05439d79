//! What each column of a json-split table means.

use serde::Deserialize;
use whyslow_model::{Diagnostic, Error, Metric, MetricId, OrderBy, Result, Run, Unit, Value};

use crate::input::Context;

/// The columns that can hold the call path, best first. Failing these, any hierarchy does.
const PATHS: [&str; 4] = ["source.function#callpath.address", "path", "region", "function"];
const RANKS: [&str; 2] = ["mpi.rank", "rank"];
const THREADS: [&str; 3] = ["omp.thread.id", "thread.id", "thread"];
/// Columns of numbers that identify rather than measure.
const IDENTIFIERS: [&str; 5] = ["node order", "aggregate.slot", "iteration", ".id", "mpi.world.size"];
/// The parts of a name that mark an inclusive value.
const INCLUSIVE: [&str; 3] = ["inclusive#", ".inclusive", " (inc)"];

#[derive(Deserialize)]
pub(super) struct Metadata {
    is_value: bool,
    #[serde(rename = "attribute.unit")]
    unit: Option<String>,
}

/// A column of measurements.
pub(super) struct Measure {
    pub position: usize,
    pub metric: MetricId,
    is_inclusive: bool,
    /// What turns a value into the metric's unit. Unknown for a time whose unit is not stated.
    scale: Option<f64>,
}

pub(super) struct Columns {
    pub path: usize,
    /// The position, and whether the cell holds the number itself and not a node.
    pub rank: Option<(usize, bool)>,
    pub thread: Option<(usize, bool)>,
    pub measures: Vec<Measure>,
}

impl Columns {
    /// Adds the metrics to `run`: time first, and exclusive before inclusive.
    pub fn new(names: &[String], metadata: &[Metadata], run: &mut Run) -> Result<Self> {
        if names.len() != metadata.len() {
            return Err(Error::malformed("columns and column_metadata differ in length"));
        }
        let find = |wanted: &[&str]| {
            let position = wanted.iter().find_map(|wanted| names.iter().position(|name| name == wanted))?;
            Some((position, metadata[position].is_value))
        };
        let (rank, thread) = (find(&RANKS), find(&THREADS));
        let free =
            || (0..names.len()).filter(|&at| [rank, thread].iter().flatten().all(|&(taken, _)| taken != at));
        let path = find(&PATHS).filter(|&(_, is_value)| !is_value).map(|(position, _)| position);
        let Some(path) = path.or_else(|| free().find(|&position| !metadata[position].is_value)) else {
            return Err(Error::missing_data(
                "no column holds a call path; record with CALI_CONFIG=hatchet-region-profile",
            ));
        };

        let mut found = Vec::new();
        for position in free().filter(|&position| metadata[position].is_value) {
            let name = names[position].to_lowercase();
            let exclusive = INCLUSIVE.iter().fold(name.clone(), |name, mark| name.replace(mark, ""));
            let is_inclusive = exclusive != name;
            let is_repeated =
                is_inclusive && names.iter().any(|other| other.eq_ignore_ascii_case(&exclusive));
            // Extremes do not add up over a tree.
            let is_extreme = name.starts_with("min#") || name.starts_with("max#");
            if !is_repeated && !is_extreme && !IDENTIFIERS.iter().any(|mark| name.contains(mark)) {
                let (unit, scale) = unit_of(&name, metadata[position].unit.as_deref());
                found.push((unit, Measure { position, metric: MetricId::default(), is_inclusive, scale }));
            }
        }
        found.order_by_key(|(unit, measure)| (*unit != Unit::Nanoseconds, measure.is_inclusive));
        let count =
            found.iter().position(|(_, measure)| names[measure.position] == "count").map(MetricId::new);
        let add = |(unit, measure): (Unit, Measure)| {
            let metric = MetricId::new(run.metrics.len());
            let counted_by = count.filter(|&count| count != metric);
            run.metrics.push(Metric { counted_by, ..Metric::new(&names[measure.position], unit) });
            Measure { metric, ..measure }
        };
        Ok(Self { path, rank, thread, measures: found.into_iter().map(add).collect() })
    }

    /// Converts the values of `run` to their metrics' units, and inclusive ones to self values.
    pub fn finish(&self, run: &mut Run, context: &mut Context) {
        for measure in &self.measures {
            let mut values = std::mem::take(run.profile.values_mut(measure.metric));
            let Metric { name, unit, .. } = &run.metrics[measure.metric.index()];
            // Caliper counted whole microseconds before it began to state units, and seconds since.
            let scale = measure.scale.unwrap_or_else(|| {
                if values.iter().all(|value| value.amount.fract() == 0.0) {
                    return 1e3;
                }
                let message = format!(
                    "'{name}' states no unit; its values have fractions, so they are read as seconds"
                );
                context.report(Diagnostic::note("assumed_unit", message));
                1e9
            });
            if *unit == Unit::Nanoseconds {
                values.iter_mut().for_each(|value| value.amount = (value.amount * scale).round());
            }
            if measure.is_inclusive {
                let from_parent = |value: &Value| {
                    let (path, _) =
                        run.profile.paths.split(value.path).filter(|(path, _)| path.index() > 0)?;
                    Some(Value { path, amount: -value.amount, ..*value })
                };
                values.extend(values.iter().filter_map(from_parent).collect::<Vec<_>>());
                values.sort_by_key(|value| (value.location, value.path));
                values.dedup_by(|next, kept| {
                    let is_same = (next.location, next.path) == (kept.location, kept.path);
                    kept.amount += if is_same { next.amount } else { 0.0 };
                    is_same
                });
                // A parent without a row of its own has no time of its own.
                values.retain(|value| value.amount > 0.0);
            }
            *run.profile.values_mut(measure.metric) = values;
        }
    }
}

fn unit_of(name: &str, stated: Option<&str>) -> (Unit, Option<f64>) {
    match stated {
        _ if let Some(factor) = stated.and_then(whyslow_model::time_units::nanoseconds) => {
            (Unit::Nanoseconds, Some(factor))
        }
        Some("Byte" | "bytes") => (Unit::Bytes, Some(1.0)),
        Some(other) => (Unit::Other(other.into()), Some(1.0)),
        None if name.ends_with("duration.ns") => (Unit::Nanoseconds, Some(1.0)),
        None if name.ends_with(".duration") || name == "time" || name == "time (inc)" => {
            (Unit::Nanoseconds, None)
        }
        None => (Unit::Count, Some(1.0)),
    }
}
