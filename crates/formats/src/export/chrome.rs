//! Chrome Trace Event JSON, one event to a line.
//!
//! Viewers keep whole nanoseconds, which are longer than many cycles. So a cycle is written as one
//! microsecond, and the header and each process's label say so.

use std::fmt;
use std::io::{Result, Write};

use serde_json::{Value, json};
use whyslow_model::trace::{Entry, Flow};
use whyslow_model::{Clock, Map, OrderBy, Payload, Role, Strings};

use super::edges::{Edge, Rows};
use super::header::{self, Header};
use super::quote;

/// The name of the flows that are edges of the task graph.
const GRAPH_FLOW: &str = "machine-view-last-dep";

/// Viewers read times as doubles. Past this, as with times since 1970, those would round spans until
/// they overlap, so the trace is moved to start at 0.
const EXACT_NANOSECONDS: i64 = 1 << 51;

pub(super) fn write(rows: &Rows, raw: bool, out: &mut impl Write) -> Result<()> {
    let trace = rows.trace;
    let zero =
        Some(rows.earliest()).filter(|&first| trace.clock == Clock::Nanoseconds && first > EXACT_NANOSECONDS);
    let origin = zero.map(|zero| zero.saturating_add(trace.origin.unwrap_or(0))).or(trace.origin);
    let header = Header::new(rows, zero.unwrap_or(0));
    write!(out, "{{\"{}\":", header::KEY)?;
    serde_json::to_writer(&mut *out, &header)?;
    if let Some(origin) = origin {
        write!(out, ",\"baseTimeNanoseconds\":{origin}")?;
    }
    out.write_all(b",\n\"traceEvents\":[")?;
    let mut events = Events { out, rows, zero: header.zero, is_first: true, flows: 0 };
    events.metadata(&header)?;
    events.spans(raw)?;
    events.operations()?;
    events.flows()?;
    events.counters()?;
    out.write_all(b"\n]}\n")
}

/// What a span worked on, under the keys of PyTorch's profiler.
fn arguments((payload, strings): (&Payload, &Strings)) -> Vec<(&'static str, Value)> {
    match payload {
        Payload::Inputs(inputs) => {
            let lists = [
                ("Input Dims", inputs.shapes),
                ("Input type", inputs.types),
                ("Concrete Inputs", inputs.values),
            ];
            lists.map(|(key, list)| (key, serde_json::from_str(&strings[list]).unwrap_or_default())).into()
        }
        Payload::Bytes(bytes) => vec![("bytes", json!(bytes))],
        Payload::Exchange(exchange) => vec![
            ("Collective name", json!(&strings[exchange.operation])),
            ("Process Group Name", json!(&strings[exchange.group])),
            ("Group size", json!(exchange.group_size)),
            ("In msg nelems", json!(exchange.bytes)),
            ("dtype", json!(exchange.bytes.map(|_| "Byte"))),
            ("Dst Rank", json!(exchange.peer)),
        ],
    }
}

/// A time in microseconds, exactly. The second field says whether the first is cycles.
struct Micros(i64, bool);

impl fmt::Display for Micros {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, size) = (if self.0 < 0 { "-" } else { "" }, self.0.unsigned_abs());
        match size % 1000 {
            _ if self.1 => self.0.fmt(out),
            0 => write!(out, "{sign}{}", size / 1000),
            fraction => write!(out, "{sign}{}.{fraction:03}", size / 1000),
        }
    }
}

struct Events<'a, W> {
    out: &'a mut W,
    rows: &'a Rows<'a>,
    zero: i64,
    is_first: bool,
    flows: u64,
}

impl<W: Write> Events<'_, W> {
    fn micros(&self, time: i64) -> Micros {
        Micros(time - self.zero, self.rows.trace.clock != Clock::Nanoseconds)
    }

    /// Writes the fields that every event has, and leaves the object open.
    fn open(&mut self, phase: &str, name: &str, category: &str, pid: u32, tid: u32) -> Result<()> {
        let separator = if std::mem::take(&mut self.is_first) { "" } else { "," };
        write!(self.out, "{separator}\n{{\"ph\":\"{phase}\",\"pid\":{pid},\"tid\":{tid},\"name\":")?;
        quote(self.out, name)?;
        if category.is_empty() {
            return Ok(());
        }
        self.out.write_all(b",\"cat\":")?;
        quote(self.out, category)
    }

    fn metadata(&mut self, header: &Header) -> Result<()> {
        let unit = header.cycles.then(|| match header.hertz {
            Some(hertz) => format!("1 us shown is 1 cycle at {} MHz", hertz / 1e6),
            None => "1 us shown is 1 cycle".to_owned(),
        });
        let mut processes: Vec<_> = header.processes.iter().collect();
        processes.order_by_key(|process| (process.rank, process.pid));
        let mut describe = |kind, pid, tid, key: &str, value: Value| {
            self.open("M", kind, "__metadata", pid, tid)?;
            write!(self.out, ",\"args\":{{\"{key}\":{value}}}}}")
        };
        for (position, process) in processes.into_iter().enumerate() {
            let rank = process.rank.map_or(String::new(), |rank| format!("rank {rank}: "));
            describe("process_name", process.pid, 0, "name", (rank + &process.name).into())?;
            describe("process_sort_index", process.pid, 0, "sort_index", position.into())?;
            if let Some(unit) = &unit {
                describe("process_labels", process.pid, 0, "labels", unit.as_str().into())?;
            }
        }
        header.lanes.iter().try_for_each(|lane| {
            let pid = header.processes[lane.process as usize].pid;
            describe("thread_name", pid, lane.tid, "name", lane.name.as_str().into())
        })
    }

    fn spans(&mut self, raw: bool) -> Result<()> {
        let rows = self.rows;
        for row in 0..rows.rows.len() {
            for Edge { entry, is_begin, layer } in rows.edges(row).filter(|edge| raw || edge.is_begin) {
                let (place, time) = ((rows.pid(row), rows.rows[row].tids[layer]), entry.time);
                let (start, end, length) = (
                    self.micros(time.start),
                    self.micros(time.end),
                    self.micros(self.zero + time.duration()),
                );
                match (raw, is_begin) {
                    (false, _) => {
                        self.entry("X", &entry, place, format_args!("\"ts\":{start},\"dur\":{length}"))
                    }
                    (true, true) => self.entry("B", &entry, place, format_args!("\"ts\":{start}")),
                    (true, false) => self.entry("E", &entry, place, format_args!("\"ts\":{end}")),
                }?;
            }
        }
        Ok(())
    }

    fn entry(
        &mut self,
        phase: &str,
        entry: &Entry,
        (pid, tid): (u32, u32),
        when: fmt::Arguments,
    ) -> Result<()> {
        let (name, hint) = header::words(entry);
        self.open(phase, &name, entry.category, pid, tid)?;
        write!(self.out, ",{when}")?;
        let role = if entry.role == Role::Work { "" } else { header::role_name(entry.role) };
        let mut opening = ",\"args\":{";
        for (key, text) in [("event-hint", &*hint), ("label", entry.label), ("role", role)] {
            if !text.is_empty() {
                write!(self.out, "{}\"{key}\":", std::mem::replace(&mut opening, ","))?;
                quote(self.out, text)?;
            }
        }
        // The Ascend cost model's viewers colour a span with a hint by what its name has in parentheses.
        if !hint.is_empty() {
            let colour = name
                .split_once('(')
                .and_then(|(_, rest)| rest.split_once(')'))
                .map_or("", |(inside, _)| inside);
            self.out.write_all(b",\"color\":")?;
            quote(self.out, colour)?;
        }
        if let Some(correlation) = entry.correlation {
            write!(self.out, "{}\"correlation\":{correlation}", std::mem::replace(&mut opening, ","))?;
        }
        for (key, value) in
            entry.payload.into_iter().flat_map(arguments).filter(|(_, value)| !value.is_null())
        {
            write!(self.out, "{}\"{key}\":{value}", std::mem::replace(&mut opening, ","))?;
        }
        self.out.write_all(if opening == "," { b"}}" } else { b"}" })
    }

    fn operations(&mut self) -> Result<()> {
        let rows = self.rows;
        for (id, (process, entry)) in rows.trace.operations.iter().enumerate() {
            // Viewers pair async events by category, and drop those without one.
            let entry = Entry {
                category: if entry.category.is_empty() { "async" } else { entry.category },
                ..*entry
            };
            for (phase, time) in [("b", entry.time.start), ("e", entry.time.end)] {
                let (place, time) = ((rows.processes[*process as usize].pid, 0), self.micros(time));
                self.entry(phase, &entry, place, format_args!("\"ts\":{time},\"id\":{id}"))?;
            }
        }
        for (process, lane, entry) in &rows.trace.instants {
            let tid = lane.and_then(|lane| rows.rows[lane].tids.first().copied());
            let (scope, time) = (if tid.is_some() { 't' } else { 'p' }, self.micros(entry.time.start));
            let place = (rows.processes[*process as usize].pid, tid.unwrap_or(0));
            self.entry("i", entry, place, format_args!("\"ts\":{time},\"s\":\"{scope}\""))?;
        }
        Ok(())
    }

    fn flows(&mut self) -> Result<()> {
        let (rows, schedule) = (self.rows, &self.rows.trace.schedule);
        if let Some(edges) = &schedule.edges {
            let tasks: Map<_, _> = schedule.tasks.iter().map(|task| (task.key, task)).collect();
            let end = |key| tasks.get(key).map(|task| (rows.overview[task.core as usize], task.interval()));
            for (from, to) in edges.iter().filter_map(|(from, to)| end(from).zip(end(to))) {
                self.flow(&Flow { name: GRAPH_FLOW, from, to, leaves: None })?;
            }
        }
        rows.trace.flows.iter().try_for_each(|flow| self.flow(flow))
    }

    /// Unless told when, it leaves its source at the last instant inside it, but never after it arrives.
    fn flow(&mut self, &Flow { name, from, to, leaves }: &Flow) -> Result<()> {
        let leaves = leaves.unwrap_or((from.1.end - 1).min(to.1.start).max(from.1.start));
        let arrives = to.1.start.max(leaves.min(to.1.end - 1));
        for (phase, (row, span), time, binding) in
            [("s", from, leaves, ""), ("f", to, arrives, ",\"bp\":\"e\"")]
        {
            self.open(
                phase,
                name,
                if name.is_empty() { "flow" } else { name },
                self.rows.pid(row),
                self.rows.tid(row, span),
            )?;
            let (time, id) = (self.micros(time), self.flows);
            write!(self.out, ",\"ts\":{time},\"id\":{id}{binding}}}")?;
        }
        self.flows += 1;
        Ok(())
    }

    fn counters(&mut self) -> Result<()> {
        let rows = self.rows;
        for gauge in &rows.trace.gauges {
            for &(time, value) in gauge.samples.iter() {
                self.open("C", &gauge.name, "", rows.processes[gauge.process as usize].pid, 0)?;
                let time = self.micros(time);
                write!(self.out, ",\"ts\":{time},\"args\":{{\"size\":{value}}}}}")?;
            }
        }
        Ok(())
    }
}
