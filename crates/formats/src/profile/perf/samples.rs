//! perf's samples, added up by event, thread and stack.

use whyslow_model::{
    Error, FrameId, Interval, Location, LocationId, Map, Measure, Metric, MetricId, OrderBy, OrderedMap,
    PathId, Result, Run, Sample, Unit, Value, limits,
};

use super::switches::{self, SCHED_SWITCH, Switches};
use super::syntax::Header;
use crate::profile::sums::Sums;
use crate::profile::{idle, symbols, units};

const IDLE_TASK: i64 = 0;

/// A sample of which the header has been read.
#[derive(Clone, Copy)]
pub(super) struct Started {
    event: usize,
    location: LocationId,
    time: Option<i64>,
    period: Option<f64>,
}

#[derive(Default)]
struct Event {
    /// Where it counts one kind of core, the event that adds up all kinds.
    whole: Option<usize>,
    is_switch: bool,
    /// Whether its samples are sums that perf wrote at the end, at no real time.
    is_untimed: bool,
    periods: Sums,
    counts: Sums,
    count: u64,
    has_periods: bool,
    /// (time, stack and period), if wanted.
    timed: Vec<(i64, Value)>,
}

#[derive(Default)]
struct Thread {
    /// The latest, since `exec` and `prctl` change it.
    command: Vec<u8>,
    process: Option<i64>,
}

#[derive(Default)]
pub(super) struct Samples {
    keeps_times: bool,
    events: OrderedMap<Box<[u8]>, Event>,
    threads: OrderedMap<Option<i64>, Thread>,
    /// For each path, the frame that last extended it and the path that this gave.
    latest_child: Vec<Option<(FrameId, PathId)>>,
    switches: Switches,
    /// From the first record to the last.
    extent: Option<Interval>,
}

impl Samples {
    pub fn new(keeps_times: bool) -> Self {
        Self { keeps_times, ..Self::default() }
    }

    pub fn start(&mut self, header: &Header<'_>) -> Started {
        let event = self.events.get_index_of(header.event).unwrap_or_else(|| self.add_event(header.event));
        let time = header.time.filter(|&time| time <= limits::TIMESTAMP && !self.events[event].is_untimed);
        let location = self.locate(header, time);
        self.switches.note_running(location);
        if header.event.starts_with(SCHED_SWITCH)
            && let Some(time) = time
            && let Some((is_preempted, next)) = switches::sched_switch(&String::from_utf8_lossy(header.rest))
        {
            let is_idle = header.thread == Some(IDLE_TASK);
            self.switches.has_returns |= is_idle;
            self.switches.leave(location, time, is_preempted || is_idle);
            if let Some(next) = self.threads.get_index_of(&Some(next)) {
                self.switches.come_back(LocationId::new(next), time, self.keeps_times);
            }
        }
        Started { event, location, time, period: header.period }
    }

    /// Adds a record of `--switch-events`, whose header ends in `IN`, `OUT` or `OUT preempt`.
    pub fn switch(&mut self, header: &Header<'_>) {
        let time = header.time.filter(|&time| time <= limits::TIMESTAMP && header.thread != Some(IDLE_TASK));
        let Some(time) = time else { return };
        let location = self.locate(header, Some(time));
        self.switches.has_returns = true;
        if header.rest.starts_with(b"IN") {
            self.switches.come_back(location, time, self.keeps_times);
        } else {
            self.switches.leave(location, time, header.rest.starts_with(b"OUT preempt"));
        }
    }

    fn add_event(&mut self, name: &[u8]) -> usize {
        let whole = on_every_core(&String::from_utf8_lossy(name)).map(|whole| {
            self.events.get_index_of(whole.as_bytes()).unwrap_or_else(|| self.add_event(whole.as_bytes()))
        });
        let (is_switch, is_untimed) = (switches::is_switch(name), name.starts_with(b"offcpu-time"));
        self.events.insert_full(name.into(), Event { whole, is_switch, is_untimed, ..Event::default() }).0
    }

    fn locate(&mut self, header: &Header<'_>, time: Option<i64>) -> LocationId {
        if let Some(time) = time {
            let instant = Interval { start: time, end: time };
            self.extent = Some(self.extent.map_or(instant, |extent| extent.hull(instant)));
        }
        let entry = self.threads.entry(header.thread);
        let (location, thread) = (LocationId::new(entry.index()), entry.or_default());
        header.command.clone_into(&mut thread.command);
        thread.process = header.process;
        location
    }

    /// Adds a sample whose `stack` is leaf first.
    pub fn add(&mut self, started: Started, stack: &[FrameId], run: &mut Run) {
        // Most paths go on as they did last time, which saves a look-up in a table too large for the cache.
        let mut path = PathId::ROOT;
        for &frame in stack.iter().rev() {
            path = match self.latest_child.get(path.index()) {
                Some(&Some((latest, child))) if latest == frame => child,
                _ => {
                    let child = run.profile.paths.child(path, frame);
                    self.latest_child.resize(run.profile.paths.count(), None);
                    self.latest_child[path.index()] = Some((frame, child));
                    child
                }
            };
        }
        self.add_at(started, path);
    }

    pub fn add_at(&mut self, Started { event, location, time, period }: Started, path: PathId) {
        if self.events[event].is_switch {
            self.switches.note_stack(location, path);
        }
        for event in [Some(event), self.events[event].whole].into_iter().flatten() {
            let event = &mut self.events[event];
            event.count += 1;
            event.counts.add(path, location, 1.0);
            event.has_periods |= period.is_some();
            event.periods.add(path, location, period.unwrap_or(0.0));
            if let (Some(time), true) = (time, self.keeps_times) {
                event.timed.push((time, Value { path, location, amount: period.unwrap_or(0.0) }));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.events.values().all(|event| event.count == 0) && !self.switches.has_waits()
    }

    /// Whether all samples are of switches, and no thread waited at one.
    pub fn are_preemptions(&self) -> bool {
        self.events.values().all(|event| event.is_switch)
            && self.switches.has_returns
            && !self.switches.has_waits()
    }

    /// Moves the threads and a metric per event into `run`. CPU time comes first, then the event seen most.
    pub fn store(mut self, run: &mut Run) -> Result<()> {
        self.add_locations(run);
        self.events.retain(|_, event| event.count > 0);
        if self.is_empty() {
            return Err(Error::malformed(
                "it holds no whole sample; print one with `perf script`, without -F",
            ));
        }
        run.info.duration = self.extent.map(Interval::duration).filter(|&duration| duration > 0);
        let is_alone = self.events.values().filter(|event| event.whole.is_none()).count() == 1;
        let named = |(name, event): (Box<[u8]>, Event)| {
            let name = if name.is_empty() { "events".into() } else { String::from_utf8_lossy(&name) };
            let unit =
                if event.has_periods { units::of_event(&name).0 } else { Unit::Other("samples".into()) };
            let measure = units::measure_of_event(&name);
            (Metric::new(name, unit).measuring(measure), event)
        };
        let mut events: Vec<_> = self.events.into_iter().map(named).collect();
        events.order_by_key(|(metric, event)| {
            let measure = metric.measure;
            std::cmp::Reverse((
                event.whole.is_none(),
                measure == Measure::Cpu,
                measure == Measure::Blocked,
                event.count,
            ))
        });
        // Where only switches were sampled, the time that they took says more than their number.
        let has_waits = self.switches.has_waits();
        let mut switches = Some(self.switches);
        if has_waits && events.iter().all(|(_, event)| event.is_switch) {
            switches.take().into_iter().for_each(|switches| switches.store(run));
        }
        let mut of_work = Vec::new();
        for (metric, event) in events {
            let is_only = is_alone && event.whole.is_none();
            let counter = if is_only { "samples".to_owned() } else { format!("samples of {}", metric.name) };
            let is_work = metric.measure == Measure::Cpu || metric.name == "events";
            let weighed = run.add_metric(metric);
            let counted =
                if event.has_periods { run.add_metric(Metric::new(counter, Unit::Count)) } else { weighed };
            run.metrics[weighed.index()].counted_by = Some(counted);
            event.store(run, weighed, counted);
            of_work.extend(is_work.then_some(weighed));
        }
        switches.into_iter().for_each(|switches| switches.store(run));
        symbols::demangle(run);
        idle::set_aside(run, &of_work, self.threads.get_index_of(&Some(IDLE_TASK)).map(LocationId::new));
        Ok(())
    }

    fn add_locations(&self, run: &mut Run) {
        // The main thread has its process's id; the others are numbered in order of theirs.
        let mut ids: Vec<_> =
            self.threads.iter().filter_map(|(&id, thread)| thread.process.zip(id)).collect();
        ids.order();
        let mut positions: Map<i64, u32> = Map::default();
        for threads in ids.chunk_by(|left, right| left.0 == right.0) {
            let others = threads.iter().filter(|(process, id)| process != id);
            positions.extend(others.map(|&(_, id)| id).zip(1..));
        }
        for (id, Thread { command, process, .. }) in &self.threads {
            let name = match (String::from_utf8_lossy(command), id) {
                (_, None) => "all threads".to_owned(),
                (command, Some(id)) if command.is_empty() => format!("thread {id}"),
                (command, Some(id)) => format!("{command} ({id})"),
            };
            run.add_location(Location {
                name,
                group: process.map_or(String::new(), |process| format!("process {process}")),
                thread: process.and(*id).map(|id| positions.get(&id).copied().unwrap_or(0)),
                ..Location::default()
            });
        }
    }
}

impl Event {
    fn store(self, run: &mut Run, weighed: MetricId, counted: MetricId) {
        self.periods.store(run, weighed);
        self.counts.store(run, counted);
        for (time, value) in self.timed {
            run.timeline.samples.extend(self.has_periods.then_some(Sample { time, metric: weighed, value }));
            run.timeline.samples.push(Sample {
                time,
                metric: counted,
                value: Value { amount: 1.0, ..value },
            });
        }
    }
}

/// `cycles:P` for `cpu_atom/cycles/P`. On a processor with several kinds of core, perf opens an event for each.
fn on_every_core(event: &str) -> Option<String> {
    let (unit, rest) = event.split_once('/')?;
    let (name, modifiers) = rest.rsplit_once('/')?;
    let is_core = ["cpu_", "armv8_", "armv9_", "apple_"].iter().any(|start| unit.starts_with(start));
    let separator = if modifiers.is_empty() || name.contains(':') { "" } else { ":" };
    (is_core && !name.contains('/'))
        .then(|| format!("{name}{separator}{}", modifiers.trim_start_matches(':')))
}
