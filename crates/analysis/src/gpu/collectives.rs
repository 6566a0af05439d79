//! The tables of the devices' collectives, and of who waited at them.

use whyslow_facts::device::Choice;
use whyslow_facts::waits::{Library, Record, Turn, Waits};
use whyslow_model::{Amount, OrderBy, OrderedMap, Table};

use super::tables::{Job, Jobs, bandwidth_unit, bytes, time};

fn is_shown(jobs: &Jobs<'_>, turn: &Turn) -> bool {
    let step = jobs.query.settings::<Choice>().and_then(|choice| choice.step);
    turn.library == Library::Device && turn.is_selected && step.is_none_or(|step| turn.step == Some(step))
}

struct RankRow<'a> {
    run: &'a str,
    rank: u32,
    record: Record,
}

pub(super) fn stragglers(jobs: &Jobs<'_>) -> Table {
    let mut rows = Vec::new();
    for job in &jobs.all {
        let records =
            job.facts.get::<Waits>().into_iter().flat_map(|waits| waits.records(|turn| is_shown(jobs, turn)));
        let shown = records.filter(|(rank, _)| job.devices.shows(Some(*rank)));
        rows.extend(shown.map(|(rank, record)| RankRow { run: job.label, rank, record }));
    }
    Table::of("stragglers", &rows)
        .run_column(jobs.all.len(), |row| row.run)
        .column("rank", |row| row.rank)
        .column("collectives", |row| row.record.collectives)
        .column("arrived_last", |row| row.record.arrived_last)
        .column("made_others_wait", |row| time(row.record.made_others_wait))
        .column("waited_for_others", |row| time(row.record.waited_for_others))
        .titled("Waiting at collectives, charged to the rank that came last")
}

/// The turns of one operation, size and number of ranks.
struct Collective<'a> {
    run: &'a str,
    name: &'a str,
    first: &'a Turn,
    count: f64,
    time: f64,
    /// If any of them could be matched.
    waiting: Option<f64>,
}

impl Collective<'_> {
    /// Bytes in a nanosecond, without the waiting.
    fn rate(&self) -> Option<f64> {
        Some(self.first.bytes? as f64 / ((self.time - self.waiting.unwrap_or(0.0)) / self.count))
    }
}

fn collectives_of<'a>(jobs: &Jobs<'_>, job: &Job<'a>) -> Vec<Collective<'a>> {
    let Some(waits) = job.facts.get::<Waits>() else { return Vec::new() };
    let mut sums: OrderedMap<_, Collective<'a>> = OrderedMap::default();
    for turn in
        waits.turns.iter().filter(|turn| is_shown(jobs, turn) && job.devices.shows(waits.rank_of(turn)))
    {
        let name = &**waits.name(&turn.call);
        let new = Collective { run: job.label, name, first: turn, count: 0.0, time: 0.0, waiting: None };
        let sum = sums.entry((name, turn.bytes, turn.group_size)).or_insert(new);
        sum.count += 1.0;
        sum.time += turn.call.time.duration() as f64;
        if let Some(wait) = turn.wait {
            *sum.waiting.get_or_insert(0.0) += wait as f64;
        }
    }
    let mut sums: Vec<_> = sums.into_values().filter(|sum| jobs.query.filter.keeps(sum.name)).collect();
    sums.order_by(|left, right| right.time.total_cmp(&left.time));
    sums
}

pub(super) fn collectives(jobs: &Jobs<'_>) -> Table {
    let (rows, unit) = (jobs.top(|job| collectives_of(jobs, job)), bandwidth_unit());
    rows.table("collectives")
        .run_column(jobs.all.len(), |row| row.run)
        .column("total", |row| time(row.time))
        .column("waiting", |row| row.waiting.map(time))
        .column("count", |row| row.count)
        .column("bytes", |row| row.first.bytes.map(|size| bytes(size as f64)))
        .column("group_size", |row| row.first.group_size.map(f64::from))
        .column("bandwidth", |row| row.rate().map(|rate| Amount(rate, &unit)))
        .column("bus_bandwidth", |row| {
            Some(Amount(row.rate()? * bus_factor(row.name, row.first.group_size?.into()), &unit))
        })
        .column("name", |row| row.name)
        .hidden()
}

/// How many times its size an operation sends over each link, as NCCL's tests define bus bandwidth.
fn bus_factor(operation: &str, ranks: f64) -> f64 {
    let operation = operation.to_lowercase().replace('_', "");
    match ["allreduce", "allgather", "reducescatter", "alltoall"]
        .iter()
        .position(|kind| operation.contains(kind))
    {
        Some(0) => 2.0 * (ranks - 1.0) / ranks,
        Some(_) => (ranks - 1.0) / ranks,
        None => 1.0,
    }
}
