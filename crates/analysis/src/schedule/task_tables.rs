//! The tables of tasks, cores and calendars.

use whyslow_facts::schedule::{Causes, Clash, Faults, ScheduledRun, Study};
use whyslow_model::{Amount, Columns, OrderBy, Table, TaskKey};

use super::rows::{Row, Runs, id};

fn capacity(study: &Study) -> f64 {
    study.cores.len() as f64 * study.span()
}

/// Each cause's name and time. Without a graph, the time between tasks is known only as `gaps`.
fn named(causes: &Causes, study: &Study) -> [(&'static str, Option<i128>); 6] {
    let split = |time| study.limits.is_some().then_some(time);
    [
        ("busy", Some(causes.busy)),
        ("waiting_on_predecessor", split(causes.waiting_on_predecessor)),
        ("ready_not_scheduled", split(causes.ready_not_scheduled)),
        ("tail", Some(causes.tail)),
        ("unused_core", Some(causes.unused_core)),
        ("gaps", Some(causes.waiting_on_predecessor + causes.ready_not_scheduled)),
    ]
}

/// Adds a column for each cause. Text shows the first `shown`.
fn with_causes<'r, 'a, T>(
    mut table: Columns<'r, Row<'a, T>>,
    causes: fn(&T) -> &Causes,
    shown: usize,
) -> Columns<'r, Row<'a, T>> {
    let names = ["busy", "waiting_on_predecessor", "ready_not_scheduled", "tail", "unused_core", "gaps"];
    for (position, name) in names.into_iter().enumerate() {
        table = table
            .column(name, |row| {
                let (_, time) =
                    named(causes(&row.of), row.study()).into_iter().find(|cause| cause.0 == name)?;
                Some(row.time(time? as f64))
            })
            .machine_only_if(position >= shown);
    }
    table
}

pub(super) fn schedule(runs: &Runs) -> Table {
    let rows = runs.every(|run| &run.study);
    let table = runs
        .table("schedule", &rows)
        .column("tasks", |row| row.of.tasks)
        .column("cores", |row| row.of.cores.len())
        .column("cores_used", |row| row.of.cores.iter().filter(|(_, causes)| causes.tasks > 0).count())
        .column("span", |row| row.time(row.of.span()))
        .column("utilisation", |row| Amount::share(row.of.total.busy as f64, capacity(row.of)))
        .column("floor", |row| row.of.limits.as_ref().map(|limits| row.time(limits.floor as f64)))
        .column("ideal", |row| row.of.limits.as_ref().map(|limits| row.time(limits.ideal as f64)))
        .column("start", |row| row.of.whole.start)
        .machine_only()
        .column("end", |row| row.of.whole.end)
        .machine_only();
    with_causes(table, |study| &study.total, 0)
        .titled("The schedule; floor is the longest chain of tasks, and ideal is the time on these cores without scheduler overhead")
}

pub(super) fn causes(runs: &Runs) -> Table {
    let rows = runs.every(|run| {
        run.study.iter().flat_map(|study| {
            let apart = named(&study.total, study)
                .into_iter()
                .filter(|(name, _)| *name != "gaps" || study.limits.is_none());
            apart.filter_map(|(name, time)| Some((name, time? as f64)))
        })
    });
    runs.table("causes", &rows)
        .column("cause", |row| row.of.0)
        .column("time", |row| row.time(row.of.1))
        .column("share", |row| Amount::share(row.of.1, capacity(row.study())))
        .titled("What the cores' time went to")
}

pub(super) fn core_types(runs: &Runs) -> Table {
    let rows = runs.top(|run| run.study.iter().flat_map(|study| &study.pools));
    runs.table("core_types", &rows)
        .column("type", |row| row.of.0)
        .column("cores", |row| row.of.1.cores as f64)
        .column("tasks", |row| row.of.1.tasks)
        .column("busy", |row| row.time(row.of.1.work as f64))
        .column("utilisation", |row| {
            Amount::share(row.of.1.work as f64, row.of.1.cores as f64 * row.study().span())
        })
        .titled("By type of core")
}

pub(super) fn cores(runs: &Runs) -> Table {
    let rows = runs.top(|run| {
        let all = run.study.iter().flat_map(|study| &study.cores);
        let mut cores: Vec<_> = all.map(|(position, causes)| (&run.cores[*position], causes)).collect();
        cores.retain(|(core, _)| runs.keeps(&core.name));
        cores.order_by_key(|(_, causes)| -causes.busy);
        cores
    });
    let table = runs
        .table("cores", &rows)
        .column("name", |row| &row.of.0.name)
        .column("type", |row| &row.of.0.kind)
        .machine_only()
        .column("tasks", |row| row.of.1.tasks)
        .column("utilisation", |row| Amount::share(row.of.1.busy as f64, row.study().span()));
    with_causes(table, |(_, causes)| causes, 4).titled("Cores, busiest first")
}

pub(super) fn what_if(runs: &Runs) -> Table {
    let rows =
        runs.every(|run| run.study.iter().flat_map(|study| &study.limits).flat_map(|limits| &limits.what_if));
    runs.table("what_if", &rows)
        .column("cores", |row| row.study().machine(row.of.counts.iter().copied()))
        .column("span", |row| row.time(row.of.span as f64))
        .column("lower_bound", |row| row.time(row.of.lower_bound as f64))
        .column("today", |row| row.study().limits.as_ref().map(|limits| row.time(limits.ideal as f64)))
        .titled("Predicted time for other core counts, without scheduler overhead; compare with the row for today's count")
}

pub(super) fn replay(runs: &Runs) -> Table {
    let rows = runs.every(|run| &run.calendar);
    runs.table("replay", &rows)
        .column("calendar", |row| if row.of.is_from_file { "as read" } else { "from the tasks" })
        .column("delay", |row| row.time(row.of.delay as f64))
        .column("span", |row| row.of.replay.span.map(|span| row.time(span as f64)))
        .column("deadlock", |row| !row.of.replay.blocked.is_empty())
        .column("tasks_started", |row| row.of.replay.started)
        .column("counter", |row| id(row.of.replay.counter))
        .column("blocked_cores", |row| row.of.replay.blocked.len())
        .titled("The calendar, replayed without a scheduler")
}

pub(super) fn blocked(runs: &Runs) -> Table {
    let rows = runs.top(|run| run.calendar.iter().flat_map(|calendar| &calendar.replay.blocked));
    runs.table("blocked", &rows)
        .column("core", |row| row.of.core)
        .column("entry", |row| row.of.entry as i64)
        .column("operation", |row| if row.of.after_task { "setWait" } else { "wait" })
        .column("awaited", |row| id(row.of.awaited))
        .column("counter", |row| row.of.counter)
        .column("reached", |row| id(row.of.reached))
        .titled("Blocked cores")
}

struct Fault {
    kind: &'static str,
    task: TaskKey,
    other: TaskKey,
    amount: Option<i64>,
}

fn faults_of(run: &ScheduledRun) -> Vec<Fault> {
    let Some(study) = &run.study else { return Vec::new() };
    let Faults { cycle, overlaps, early_starts, repeated, .. } = &study.faults;
    let clash =
        |kind, &Clash { task, other, amount, .. }: &Clash| Fault { kind, task, other, amount: Some(amount) };
    let edges = cycle.iter().cycle().skip(1).zip(cycle);
    edges
        .map(|(&task, &other)| Fault { kind: "cycle", task, other, amount: None })
        .chain(overlaps.iter().map(|each| clash("overlap", each)))
        .chain(early_starts.iter().map(|each| clash("early_start", each)))
        .chain(repeated.iter().map(|&task| Fault { kind: "repeated", task, other: task, amount: None }))
        .collect()
}

pub(super) fn faults(runs: &Runs) -> Table {
    let rows = runs.top(faults_of);
    runs.table("faults", &rows)
        .column("kind", |row| row.of.kind)
        .column("task", |row| id(row.of.task.id))
        .column("other", |row| id(row.of.other.id))
        .column("sequence", |row| id(row.of.task.sequence))
        .column("amount", |row| row.of.amount.map(|amount| row.time(amount as f64)))
        .titled("Inconsistencies in the recording")
}
