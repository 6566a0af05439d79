//! Version 1 took every rate as better when higher, and all else as better when lower. Its metrics get the
//! direction that their source gets today, so that a stored baseline and a new log agree.

use whyslow_model::{Better, Metric, Observed, Run, Unit};

use crate::benchmark::direction;
use crate::benchmark::units::Meaning;

pub(super) fn upgrade(run: &mut Run) {
    for (position, metric) in run.metrics.iter_mut().enumerate() {
        if run.info.format == "go-bench"
            && let Some(factor) = as_time_per_day(metric)
        {
            let own = run.series.iter_mut().filter(|series| series.metric.index() == position);
            for series in own {
                if let Observed::Samples(values) = &mut series.observed {
                    values.iter_mut().for_each(|value| *value *= factor);
                }
            }
        } else if run.series.iter().any(|series| series.metric.index() == position) {
            metric.better = direction_today(metric, run.info.format);
        }
    }
}

/// Mends a metric such as `sim-ns/day`, which was read as a duration. Gives the factor for its values.
fn as_time_per_day(metric: &mut Metric) -> Option<f64> {
    let (prefix, period) = metric.name.rsplit_once("ns/").filter(|_| metric.unit == Unit::Nanoseconds)?;
    let meaning =
        Some(Meaning::of(&format!("ns/{period}"))).filter(|meaning| meaning.better == Better::Higher)?;
    let name = format!("{prefix}{}", meaning.unit.name());
    let better = if direction::is_bad(&name) { Better::Lower } else { Better::Higher };
    *metric = Metric { name, unit: meaning.unit, better, ..metric.clone() };
    Some(meaning.factor)
}

fn direction_today(metric: &Metric, format: &str) -> Better {
    let today = Meaning::of(metric.unit.name()).metric(&metric.name).better;
    match (format, metric.better) {
        // In the other formats, the harness defines each metric.
        ("go-bench" | "csv" | "google-benchmark" | "annotated", Better::Higher | Better::Lower)
            if direction::is_bad(&metric.name)
                && (metric.better == Better::Lower || metric.unit.name().ends_with("/s")) =>
        {
            Better::Lower
        }
        ("go-bench" | "csv" | "annotated", Better::Lower) => today,
        ("google-benchmark", Better::Neither) if today == Better::Higher => today,
        (_, stored) => stored,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_direction_becomes_that_of_today() {
        let other = |name: &str| Unit::Other(name.into());
        for (name, unit, stored, expected) in [
            ("QPS", other("QPS"), Better::Lower, Better::Higher),
            ("throughput", Unit::Count, Better::Lower, Better::Higher),
            ("error-qps", other("qps"), Better::Lower, Better::Lower),
            ("errors/s", other("errors/s"), Better::Higher, Better::Lower),
            ("ms/s", other("ms/s"), Better::Lower, Better::Lower),
            ("allocs/op", Unit::Count, Better::Lower, Better::Lower),
            ("time", Unit::Nanoseconds, Better::Lower, Better::Lower),
            ("score", Unit::Count, Better::Lower, Better::Unknown),
            ("score", Unit::Count, Better::Higher, Better::Higher),
        ] {
            let metric = Metric { better: stored, ..Metric::new(name, unit) };
            assert_eq!(direction_today(&metric, "csv"), expected, "{name}");
        }
        assert_eq!(direction_today(&Metric::new("branches", Unit::Count), "perf-stat"), Better::Lower);
    }

    #[test]
    fn simulated_time_per_hour_is_no_duration() {
        let mut metric = Metric::new("sim-ns/hour", Unit::Nanoseconds);
        assert_eq!(as_time_per_day(&mut metric), Some(24.0));
        assert_eq!(
            (&*metric.name, metric.unit.name(), metric.better),
            ("sim-ns/day", "ns/day", Better::Higher)
        );
        assert_eq!(as_time_per_day(&mut Metric::new("ns/op", Unit::Nanoseconds)), None);
    }
}
