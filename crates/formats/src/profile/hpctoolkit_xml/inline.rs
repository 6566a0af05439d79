//! The values inside `experiment.xml`: per thread (`CPUTIME (usec).[2,0]`) or summed (`CPUTIME (usec):Sum`).

use whyslow_model::{
    Diagnostic, Error, LocationId, Map, Metric, OrderBy, OrderedSet, Result, Run, Value, Variation,
};

use super::experiment::{Column, Experiment, Scope, distinct};
use crate::input::Context;
use crate::profile::inclusive::negative_values;
use crate::profile::{units, whole_program};

/// Values are written with six digits, so a parent and the sum of its children differ by this much.
const ROUNDING_NOISE: f64 = 1e-5;
const STATISTICS: [&str; 8] = ["Sum", "Mean", "StdDev", "CfVar", "Min", "Max", "%-Sum", "Sources"];

/// What a column holds of its metric.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Thread(u32, u32),
    Statistic(&'static str),
}

fn split(column: &Column) -> (&str, Part) {
    let name = column.name.as_str();
    let of_thread = || {
        let (metric, place) = name.strip_suffix(']')?.rsplit_once('[')?;
        let (rank, thread) = place.split_once(',').unwrap_or((place, "0"));
        Some((metric.trim_end_matches(['.', ' ']), Part::Thread(rank.parse().ok()?, thread.parse().ok()?)))
    };
    let statistic = || {
        let (metric, ending) = name.rsplit_once(':')?;
        Some((metric, Part::Statistic(STATISTICS.into_iter().find(|known| *known == ending)?)))
    };
    of_thread().or_else(statistic).unwrap_or((name, Part::Statistic("Sum")))
}

pub(super) fn add(experiment: &Experiment, run: &mut Run, context: &mut Context) -> Result<()> {
    let columns: Vec<_> = distinct(&experiment.metrics).map(|column| (column, split(column))).collect();
    let threaded = columns.iter().filter(|(_, (_, part))| matches!(part, Part::Thread(..)));
    let by_thread: OrderedSet<&str> = threaded.map(|&(_, (name, _))| name).collect();
    let mut locations: Map<Option<(u32, u32)>, LocationId> = Map::default();
    for &(column, (name, part)) in &columns {
        let place = match part {
            Part::Thread(rank, thread) => Some((rank, thread)),
            Part::Statistic("Sum") if !by_thread.contains(name) => None,
            Part::Statistic(_) => continue,
        };
        let location = *locations.entry(place).or_insert_with(|| match place {
            Some((rank, thread)) => run.add_location(super::thread_of_rank(rank, thread)),
            None => whole_program(run),
        });
        let (unit, scale) = units::of_event(name);
        let metric = run.add_metric(Metric::new(name, unit));
        let own = experiment.self_values(&by_node(experiment, column), column.scope, ROUNDING_NOISE);
        context.report(negative_values(name, own.iter().filter(|(_, own)| *own < 0.0).count() as u64));
        let values = own.into_iter().map(|(path, own)| Value { path, location, amount: own * scale });
        run.profile.values_mut(metric).extend(values);
        if place.is_none() {
            let statistic = |wanted| {
                let is_wanted = |entry: &&(&Column, _)| entry.1 == (name, Part::Statistic(wanted));
                let &(column, _) =
                    columns.iter().find(is_wanted).filter(|(column, _)| column.scope == Scope::Inclusive)?;
                Some(by_node(experiment, column))
            };
            run.profile
                .variations
                .extend(variation(experiment, statistic).map(|variation| (metric, variation)));
        }
    }
    if run.profile.metrics().next().is_none() {
        return Err(Error::missing_data("it holds no values, and there are no .metric-db files beside it"));
    }
    if by_thread.is_empty() {
        let message = "there are no .metric-db files, so values are sums over all ranks, to six digits; \
                       `hpcprof-mpi --metric-db yes` keeps each rank's";
        context.report(Diagnostic::note("sums_only", message));
    }
    Ok(())
}

/// How a summed metric varies over threads. `statistic` gives its inclusive columns by name.
fn variation(
    experiment: &Experiment,
    statistic: impl Fn(&'static str) -> Option<Vec<f64>>,
) -> Option<Variation> {
    let (sums, means) = (statistic("Sum")?, statistic("Mean"));
    let from_deviations = || {
        Some(
            statistic("StdDev")?
                .iter()
                .zip(means.as_ref()?)
                .map(|(deviation, mean)| deviation / mean)
                .collect(),
        )
    };
    let ratios: Vec<f64> = statistic("CfVar").or_else(from_deviations)?;
    // Nodes that became one path are represented by the largest.
    let mut nodes: Vec<usize> =
        (0..sums.len()).filter(|&node| sums[node] > 0.0 && ratios[node].is_finite()).collect();
    nodes.order_by(|&left, &right| sums[left].total_cmp(&sums[right]));
    Some(Variation {
        locations: means.filter(|means| means[0] > 0.0).map(|means| (sums[0] / means[0]).round() as usize),
        by_path: nodes.into_iter().map(|node| (experiment.nodes[node].path, ratios[node])).collect(),
    })
}

fn by_node(experiment: &Experiment, column: &Column) -> Vec<f64> {
    let mut values = vec![0.0; experiment.nodes.len()];
    for &(node, value) in experiment.values.get(&column.id).into_iter().flatten() {
        values[node] = value;
    }
    values
}
