//! The kernel's events in a trace: Android's marks, and the scheduler's switches and wake-ups.

use prost::Message;
use whyslow_model::{Map, OrderBy, Run, limits};

use crate::input::Context;
use crate::schedule::{KernelEvents, lost_events};

/// Successive events of one CPU.
#[derive(Clone, PartialEq, Message)]
pub(super) struct KernelBundle {
    #[prost(uint32, tag = "1")]
    cpu: u32,
    #[prost(message, repeated, tag = "2")]
    events: Vec<KernelEvent>,
    #[prost(bool, tag = "3")]
    follows_loss: bool,
    #[prost(message, optional, tag = "4")]
    compact: Option<CompactSchedule>,
}

#[derive(Clone, PartialEq, Message)]
struct KernelEvent {
    #[prost(uint64, tag = "1")]
    time: u64,
    #[prost(uint32, tag = "2")]
    tid: u32,
    #[prost(message, optional, boxed, tag = "3")]
    print: Option<Box<Print>>,
    #[prost(message, optional, boxed, tag = "4")]
    switch: Option<Box<Switch>>,
    #[prost(message, optional, boxed, tag = "17")]
    wakeup: Option<Box<Wake>>,
    #[prost(message, optional, boxed, tag = "20")]
    waking: Option<Box<Wake>>,
}

#[derive(Clone, PartialEq, Message)]
struct Print {
    #[prost(bytes = "vec", tag = "2")]
    text: Vec<u8>,
}

#[derive(Clone, PartialEq, Message)]
struct Switch {
    #[prost(bytes = "vec", tag = "1")]
    prev_name: Vec<u8>,
    #[prost(uint32, tag = "2")]
    prev: u32,
    #[prost(int64, tag = "4")]
    prev_state: i64,
    #[prost(bytes = "vec", tag = "5")]
    next_name: Vec<u8>,
    #[prost(uint32, tag = "6")]
    next: u32,
}

#[derive(Clone, PartialEq, Message)]
struct Wake {
    #[prost(uint32, tag = "2")]
    tid: u32,
}

/// The scheduler's events in columns. Each time is a step from the one before.
#[derive(Clone, PartialEq, Message)]
struct CompactSchedule {
    #[prost(uint64, repeated, tag = "1")]
    switch_steps: Vec<u64>,
    #[prost(int64, repeated, tag = "2")]
    prev_states: Vec<i64>,
    #[prost(uint32, repeated, tag = "3")]
    next: Vec<u32>,
    #[prost(bytes = "vec", repeated, tag = "5")]
    names: Vec<Vec<u8>>,
    #[prost(uint32, repeated, tag = "6")]
    next_names: Vec<u32>,
    #[prost(uint64, repeated, tag = "7")]
    wake_steps: Vec<u64>,
    #[prost(uint32, repeated, tag = "8")]
    woken: Vec<u32>,
}

#[derive(Clone, PartialEq, Message)]
pub(super) struct ProcessTree {
    #[prost(message, repeated, tag = "1")]
    processes: Vec<Process>,
    #[prost(message, repeated, tag = "2")]
    threads: Vec<Thread>,
}

#[derive(Clone, PartialEq, Message)]
struct Process {
    #[prost(uint32, tag = "1")]
    pid: u32,
    #[prost(bytes = "vec", repeated, tag = "3")]
    command: Vec<Vec<u8>>,
}

#[derive(Clone, PartialEq, Message)]
struct Thread {
    #[prost(uint32, tag = "1")]
    tid: u32,
    #[prost(bytes = "vec", tag = "2")]
    name: Vec<u8>,
}

enum Happening {
    Loss,
    Mark {
        tid: u32,
        text: Box<str>,
    },
    /// The compact form leaves out the thread that was running.
    Switch {
        prev: Option<u32>,
        state: i64,
        next: u32,
    },
    Wake(u32),
}

struct Filed {
    time: i64,
    cpu: u32,
    what: Happening,
}

/// The events so far. They join the run once its track events are in it.
#[derive(Default)]
pub(super) struct Kernel {
    events: Vec<Filed>,
    names: Map<u32, Vec<u8>>,
}

impl Kernel {
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }

    pub fn name_threads(&mut self, tree: ProcessTree) {
        let processes = tree
            .processes
            .into_iter()
            .filter_map(|process| Some((process.pid, process.command.into_iter().next()?)));
        let named = processes.chain(tree.threads.into_iter().map(|thread| (thread.tid, thread.name)));
        self.names.extend(named.filter(|(_, name)| !name.is_empty()));
    }

    /// `in_trace` gives the trace's time for one since boot.
    pub fn add(&mut self, bundle: KernelBundle, in_trace: impl Fn(u64) -> Option<i64>) {
        let mut found = Vec::new();
        for event in bundle.events {
            if let Some(print) = event.print {
                let text = String::from_utf8_lossy(&print.text[..print.text.len().min(limits::NAME_BYTES)]);
                found.push((event.time, Happening::Mark { tid: event.tid, text: text.into() }));
            } else if let Some(switch) = event.switch {
                let Switch { prev_name, prev, prev_state, next_name, next } = *switch;
                self.names.extend([(prev, prev_name), (next, next_name)]);
                found.push((event.time, Happening::Switch { prev: Some(prev), state: prev_state, next }));
            } else if let Some(wake) = event.waking.or(event.wakeup) {
                found.push((event.time, Happening::Wake(wake.tid)));
            }
        }
        let compact = bundle.compact.unwrap_or_default();
        for ((time, &state), &next) in
            times(&compact.switch_steps).zip(&compact.prev_states).zip(&compact.next)
        {
            found.push((time, Happening::Switch { prev: None, state, next }));
        }
        for (&tid, &name) in compact.next.iter().zip(&compact.next_names) {
            if let Some(name) = compact.names.get(name as usize) {
                self.names.entry(tid).or_default().clone_from(name);
            }
        }
        found.extend(
            times(&compact.wake_steps).zip(&compact.woken).map(|(time, &tid)| (time, Happening::Wake(tid))),
        );

        found.order_by_key(|&(time, _)| time);
        let cpu = bundle.cpu;
        self.events.extend(bundle.follows_loss.then_some(Filed { time: 0, cpu, what: Happening::Loss }));
        self.events.extend(
            found.into_iter().filter_map(|(time, what)| Some(Filed { time: in_trace(time)?, cpu, what })),
        );
    }

    pub fn add_to(self, run: Run, context: &mut Context) -> Run {
        let mut kernel = KernelEvents::new(run, context.wants.counters);
        let mut names: Vec<_> = self.names.into_iter().collect();
        names.order();
        for (tid, name) in names {
            kernel.name(tid, &String::from_utf8_lossy(&name));
        }
        let mut running: Map<u32, u32> = Map::default();
        for Filed { time, cpu, what } in self.events {
            match what {
                Happening::Loss => {
                    running.remove(&cpu);
                    kernel.interrupt(cpu);
                    context.report(lost_events());
                }
                Happening::Mark { tid, text } => kernel.mark(time, cpu, tid, &text),
                Happening::Switch { prev, state, next } => {
                    let last = running.insert(cpu, next);
                    kernel.switch(time, cpu, prev.or(last).unwrap_or(0), state, next);
                }
                Happening::Wake(tid) => kernel.wake(time, cpu, tid),
            }
        }
        kernel.finish(context)
    }
}

fn times(steps: &[u64]) -> impl Iterator<Item = u64> {
    steps.iter().scan(0_u64, |time, &step| {
        *time = time.saturating_add(step);
        Some(*time)
    })
}
