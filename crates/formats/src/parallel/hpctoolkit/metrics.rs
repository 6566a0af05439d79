//! The metrics of `meta.db`, and the numbers under which `profile.db` stores their values.

use whyslow_model::{Error, Metric, MetricId, OrderBy, Result, Run, Unit};

use super::file::View;

const POINT_SCOPE: u8 = 1;
const INCLUSIVE_SCOPE: u8 = 2;
const COMBINED_BY_SUM: u8 = 0;
/// Values name their metric with 16 bits, and each has a few scopes and statistics.
const MOST_VARIANTS: u64 = 1 << 20;

/// The metrics to show first, by the start of their names. The file's own order is arbitrary.
const PREFERRED: [&str; 8] = [
    "REALTIME",
    "WALLCLOCK",
    "CPUTIME",
    "perf::task-clock",
    "perf::cpu-clock",
    "PAPI_TOT_CYC",
    "GKER (",
    "GPUOP (",
];

/// How one metric is stored.
pub(super) struct Stored {
    pub id: MetricId,
    /// What turns a stored value into the metric's unit.
    pub scale: f64,
    /// Whether values include those of the contexts below. These are read where they exist, because
    /// exclusive values also sit on contexts that `meta.db` does not list.
    pub is_inclusive: bool,
    /// Its number in a thread's profile.
    pub in_thread: Option<u16>,
    /// In the summary profile, the numbers of its sum, its sum of squares and its count of threads.
    pub in_summary: [Option<u16>; 3],
}

pub(super) fn read(meta: View, section: u64, run: &mut Run) -> Result<Vec<Stored>> {
    let start = meta.u64(section)?;
    let [metric_stride, scope_stride, summary_stride] =
        [12, 13, 14].map(|field| meta.u8(section + field).map(u64::from));
    let (scope_stride, summary_stride) = (scope_stride?, summary_stride?);
    let scope_of = |record: u64| meta.u8(meta.pointer(record)?.unwrap_or(0) + 8);
    let (mut metrics, mut variants) = (Vec::new(), 0);
    for record in meta.array(start, meta.u32(section + 8)?.into(), metric_stride?, 28)? {
        let (scopes, summaries) = (u64::from(meta.u16(record + 24)?), u64::from(meta.u16(record + 26)?));
        variants += 1 + scopes + summaries;
        if variants > MOST_VARIANTS {
            return Err(Error::malformed(
                "the file is corrupt: it lists more metrics than values can refer to",
            ));
        }
        let mut by_scope = Vec::new();
        for instance in meta.array(meta.u64(record + 8)?, scopes, scope_stride, 10)? {
            by_scope.push((scope_of(instance)?, meta.u16(instance + 8)?));
        }
        let number_in =
            |wanted: u8| by_scope.iter().find(|(scope, _)| *scope == wanted).map(|&(_, number)| number);
        let is_inclusive = number_in(INCLUSIVE_SCOPE).is_some();
        let scope = if is_inclusive { INCLUSIVE_SCOPE } else { POINT_SCOPE };

        let mut in_summary = [None; 3];
        for summary in meta.array(meta.u64(record + 16)?, summaries, summary_stride, 20)? {
            if scope_of(summary)? == scope
                && meta.u8(summary + 16)? == COMBINED_BY_SUM
                && let Some(position) = statistic(&meta.text_at(summary + 8)?)
            {
                in_summary[position] = Some(meta.u16(summary + 18)?);
            }
        }
        let name = meta.text_at(record)?.into_owned();
        let (unit, scale) = unit_of(&name);
        let stored =
            Stored { id: MetricId::default(), scale, is_inclusive, in_thread: number_in(scope), in_summary };
        metrics.push((Metric::new(name, unit), stored));
    }
    metrics.order_by_cached_key(|(Metric { name, unit, .. }, _)| {
        let place = PREFERRED.iter().position(|start| name.starts_with(start)).unwrap_or(PREFERRED.len());
        (place, *unit != Unit::Nanoseconds, *unit != Unit::Cycles, name.clone())
    });
    let add = |(metric, stored): (Metric, Stored)| {
        run.metrics.push(metric);
        Stored { id: MetricId::new(run.metrics.len() - 1), ..stored }
    };
    Ok(metrics.into_iter().map(add).collect())
}

/// The position in [`Stored::in_summary`] of what `formula` sums, where `$$` is a thread's value.
fn statistic(formula: &str) -> Option<usize> {
    match formula.replace(['(', ')', ' '], "").as_str() {
        "$$" => Some(0),
        "$$^2" | "$$*$$" => Some(1),
        "1" => Some(2),
        _ => None,
    }
}

/// The unit that a metric's name states or implies, and the factor that converts to it.
fn unit_of(name: &str) -> (Unit, f64) {
    let name = name.to_ascii_lowercase();
    match name.strip_suffix(')').and_then(|name| name.rsplit_once('(')).map(|(_, unit)| unit) {
        Some(unit) if let Some(factor) = whyslow_model::time_units::nanoseconds(unit) => {
            (Unit::Nanoseconds, factor)
        }
        Some("b" | "bytes") => (Unit::Bytes, 1.0),
        _ if name.contains("task-clock") || name.contains("cpu-clock") => (Unit::Nanoseconds, 1.0),
        _ if name.ends_with("cycles") && !name.contains("stall") || name == "papi_tot_cyc" => {
            (Unit::Cycles, 1.0)
        }
        _ => (Unit::Count, 1.0),
    }
}
