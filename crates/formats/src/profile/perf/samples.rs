//! perf's samples, added up by event, thread and stack.

use whyslow_model::{
    Error, FrameId, Location, LocationId, Map, Metric, MetricId, OrderedMap, PathId, Result, Run, Sample,
    Unit, Value, limits,
};

use super::syntax::Header;
use crate::profile::sums::Sums;
use crate::profile::units;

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
}

impl Samples {
    pub fn new(keeps_times: bool) -> Self {
        Self { keeps_times, ..Self::default() }
    }

    pub fn start(&mut self, header: &Header<'_>) -> Started {
        let known = self.events.get_index_of(header.event);
        let event = known.unwrap_or_else(|| self.events.insert_full(header.event.into(), Event::default()).0);
        let entry = self.threads.entry(header.thread);
        let (location, thread) = (LocationId::new(entry.index()), entry.or_default());
        header.command.clone_into(&mut thread.command);
        thread.process = header.process;
        Started { event, location, time: header.time, period: header.period }
    }

    /// Adds a sample whose `stack` is leaf first.
    pub fn add(
        &mut self,
        Started { event, location, time, period }: Started,
        stack: &[FrameId],
        run: &mut Run,
    ) {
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

        let event = &mut self.events[event];
        event.count += 1;
        event.counts.add(path, location, 1.0);
        event.has_periods |= period.is_some();
        event.periods.add(path, location, period.unwrap_or(0.0));
        if let Some(time) = time.filter(|&time| self.keeps_times && time <= limits::TIMESTAMP) {
            event.timed.push((time, Value { path, location, amount: period.unwrap_or(0.0) }));
        }
    }

    /// Moves the threads and a metric per event into `run`. Time comes first, then the event seen most.
    pub fn store(mut self, run: &mut Run) -> Result<()> {
        self.add_locations(run);
        self.events.retain(|_, event| event.count > 0);
        if self.events.is_empty() {
            return Err(Error::malformed(
                "it holds no whole sample; print one with `perf script`, without -F",
            ));
        }
        let is_alone = self.events.len() == 1;
        let named = |(name, event): (Box<[u8]>, Event)| {
            let name = if name.is_empty() { "events".into() } else { String::from_utf8_lossy(&name) };
            let unit =
                if event.has_periods { units::of_event(&name).0 } else { Unit::Other("samples".into()) };
            (Metric::new(name, unit), event)
        };
        let mut events: Vec<_> = self.events.into_iter().map(named).collect();
        let is_time =
            |metric: &Metric| matches!(units::of_event(&metric.name).0, Unit::Nanoseconds | Unit::Cycles);
        events.sort_by_key(|(metric, event)| std::cmp::Reverse((is_time(metric), event.count)));
        for (metric, event) in events {
            let counter = if is_alone { "samples".to_owned() } else { format!("samples of {}", metric.name) };
            let weighed = run.add_metric(metric);
            let counted =
                if event.has_periods { run.add_metric(Metric::new(counter, Unit::Count)) } else { weighed };
            run.metrics[weighed.index()].counted_by = Some(counted);
            event.store(run, weighed, counted);
        }
        Ok(())
    }

    fn add_locations(&self, run: &mut Run) {
        // The main thread has its process's id; the others are numbered in order of theirs.
        let mut ids: Vec<_> =
            self.threads.iter().filter_map(|(&id, thread)| thread.process.zip(id)).collect();
        ids.sort_unstable();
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
