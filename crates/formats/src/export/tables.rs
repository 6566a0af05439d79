//! The exports that list things by core: tasks, pipe operations and the calendar.

use std::collections::BTreeMap;
use std::io::{self, Write};

use whyslow_model::trace::{LaneKind, Trace};
use whyslow_model::{CalendarStep, Error, OrderBy, Result, Schedule, counted};

use super::quote;

/// Writes a JSON array, each item on a line of its own.
fn list<W: Write, T>(
    out: &mut W,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut W, T) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (position, item) in items.into_iter().enumerate() {
        out.write_all(if position == 0 { b"\n" } else { b",\n" })?;
        write(out, item)?;
    }
    out.write_all(b"]")
}

/// Writes an object for each core, in order of index. `members` gets the core's position.
fn cores<W: Write>(
    out: &mut W,
    schedule: &Schedule,
    mut members: impl FnMut(&mut W, usize) -> io::Result<()>,
) -> io::Result<()> {
    let mut cores: Vec<_> = schedule.cores.iter().enumerate().collect();
    cores.order_by_key(|(_, core)| core.index);
    list(out, cores, |out, (position, core)| {
        write!(out, "{{\"blockIdx\":{},\"coreType\":", core.index)?;
        quote(out, &core.kind)?;
        members(out, position)?;
        out.write_all(b"}")
    })?;
    writeln!(out)
}

pub(super) fn write_tasks(schedule: &Schedule, out: &mut impl Write) -> io::Result<()> {
    let numbers = schedule.event_numbers();
    let real = schedule.tasks.iter().zip(&numbers).filter(|(task, _)| !task.is_virtual);
    let mut ends: Vec<u64> = real.map(|(_, [_, end])| *end).collect();
    ends.sort_unstable();
    // Only the hub can say that a task is virtual.
    let lists = schedule.by_core(|task| !task.is_virtual || schedule.cores[task.core as usize].is_hub());
    cores(out, schedule, |out, core| {
        out.write_all(b",\"tasks\":")?;
        list(out, &lists[core], |out, &at| {
            let task = &schedule.tasks[at as usize];
            write!(out, "{{\"seqNo\":{},\"taskId\":{}", task.key.sequence, task.key.id)?;
            if let Some(subgraph) = task.subgraph {
                write!(out, ",\"subGraphId\":{subgraph}")?;
            }
            write!(out, ",\"execStart\":{},\"execEnd\":{}", task.start, task.end)?;
            if !task.is_virtual {
                write!(
                    out,
                    ",\"completeSeq\":{}",
                    ends.partition_point(|&end| end < numbers[at as usize][1])
                )?;
            }
            out.write_all(b"}")
        })
    })
}

pub(super) fn write_pipes(trace: &Trace, out: &mut impl Write) -> io::Result<()> {
    let operations = |lane: usize| trace.store.spans(lane).filter(|entry| !entry.role.is_overlay());
    // The lanes of each core's pipes that ran something, by name.
    let mut pipes = vec![BTreeMap::<&str, Vec<usize>>::new(); trace.schedule.cores.len()];
    for (position, lane) in trace.lanes.iter().enumerate().filter(|(_, lane)| lane.kind == LaneKind::Pipe) {
        if let Some(core) = trace.processes[lane.process as usize].core
            && operations(position).next().is_some()
        {
            pipes[core as usize].entry(&lane.name).or_default().push(position);
        }
    }
    cores(out, &trace.schedule, |out, core| {
        for (position, (name, lanes)) in pipes[core].iter().enumerate() {
            out.write_all(if position == 0 { b",\"pipeLogs\":{" } else { b"," })?;
            quote(out, name)?;
            out.write_all(b":")?;
            list(out, lanes.iter().flat_map(|&lane| operations(lane)), |out, entry| {
                out.write_all(b"{\"tileOp\":")?;
                quote(out, entry.name)?;
                write!(out, ",\"execStart\":{},\"execEnd\":{}}}", entry.time.start, entry.time.end)
            })?;
        }
        out.write_all(if pipes[core].is_empty() { b"" } else { b"}" })
    })
}

/// Writes the calendar of the tasks or, where there are none, the one that was read.
pub(super) fn write_calendar(schedule: &Schedule, out: &mut impl Write) -> Result<()> {
    let calendar = match &schedule.calendar {
        Some(read) if schedule.tasks.is_empty() => read,
        _ => &schedule.derive_calendar()?,
    };
    let blocked = calendar.replay(schedule, 0).blocked.len();
    if blocked > 0 {
        let blocked = counted(blocked, "core");
        return Err(Error::malformed(format!(
            "the calendar deadlocks with {blocked} blocked; convert its tasks instead"
        )));
    }
    write!(out, "{{\"numSupportedCounters\":{},\"cores\":", calendar.counters)?;
    list(out, &calendar.cores, |out, (core, steps)| {
        write!(out, "{{\"coreId\":{core},\"tasks\":")?;
        list(out, steps, |out, &step| {
            let (operation, counter, value) = match step {
                CalendarStep::Run(id, hash) => {
                    return write!(out, "{{\"taskId\":{id},\"functionHash\":\"{}\"}}", hash.unwrap_or(0));
                }
                CalendarStep::Wait(counter, value) => ("wait", counter, value),
                CalendarStep::SetWait(counter, value) => ("setWait", counter, value),
                CalendarStep::Set(counter, value) => ("set", counter, value),
            };
            write!(out, "{{\"operation\":\"{operation}\",\"counterId\":{counter},\"expectedValue\":{value}}}")
        })?;
        out.write_all(b"}")
    })?;
    Ok(out.write_all(b"}\n")?)
}
