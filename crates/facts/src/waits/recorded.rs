//! What is kept of one file's synchronising calls.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use whyslow_model::{
    Awaits, Interval, LocationKind, OrderBy, OrderedMap, OrderedSet, Payload, Receiver, Role, Run, SpanRef,
};

use super::calls::{Awaited, Collective, Construct, Member, Message, RecordedThread};
use super::operation::{Mpi, Operation, Threads};
use super::polls::Polls;
use super::turns::{Channel, Library, Turn};
use super::types::Call;
use super::unmarked;
use crate::activity::Activity;
use crate::blame::rules::call_name;
use crate::engine::File;
use crate::launches::{Launches, Op};
use crate::steps::{Step, Steps, step_at};

/// A thread that takes less than this from one task to the next found one ready.
const LEAST_IDLE_NS: i64 = 50_000;

/// Threads and names are numbered within the file until the files are merged.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Recorded {
    pub(super) names: OrderedSet<(Arc<str>, Operation)>,
    /// One for each track.
    pub(super) threads: Vec<RecordedThread>,
    pub(super) channels: OrderedSet<Channel>,
    /// In order of start.
    pub(super) turns: Vec<Turn>,
    pub(super) collectives: Vec<Collective>,
    pub(super) messages: Vec<Message>,
    /// Messages of which only the receiver's rank is known.
    pub(super) loose_messages: Vec<(Call, u32)>,
    pub(super) range: Option<Interval>,
}

struct Reader<'a> {
    file: &'a File<'a>,
    run: &'a Run,
    /// By frame.
    operations: Vec<Operation>,
    /// By frame: its name, for those that synchronise.
    names: Vec<u32>,
    /// Whether the reader has matched any non-blocking collective. EZTrace does not record where they end.
    has_nonblocking: bool,
    steps: Arc<Steps>,
    recorded: Recorded,
}

impl Recorded {
    /// `None` if nothing in the file synchronises.
    pub(super) fn of(file: &File<'_>) -> Option<Self> {
        let run = file.run;
        if run.timeline.tracks.is_empty() {
            return None;
        }
        let operations: Vec<Operation> =
            run.frames.iter().map(|frame| Operation::of(&run.strings[frame.label])).collect();
        let mut recorded = Self { range: file.range, ..Self::default() };
        recorded.names.insert(("".into(), Operation::Work));
        let names = run.frames.iter().zip(&operations).map(|(frame, &operation)| {
            if operation == Operation::Work && frame.role != Role::Comm {
                return 0;
            }
            recorded.names.insert_full((call_name(&run.strings[frame.label]).into(), operation)).0 as u32
        });
        let names: Vec<u32> = names.collect();
        // A rank without collectives is still one of its job.
        if recorded.names.len() == 1 && run.info.rank().is_none() {
            return None;
        }
        let mut members = run.communication.collectives.iter().flat_map(|collective| &collective.members);
        let has_nonblocking = members.any(|member| member.enters != member.waits);
        let mut reader =
            Reader { file, run, operations, names, has_nonblocking, steps: file.index(), recorded };
        (0..run.timeline.tracks.len()).for_each(|track| reader.add_thread(track));
        reader.add_unmarked_regions();
        reader.add_device_turns();
        reader.add_exchanges();
        reader.recorded.turns.order_by_key(|turn| turn.call.time.start);
        Some(reader.recorded)
    }

    /// Renumbers its threads from `first_thread`, and its names as `names` has them.
    pub(super) fn renumber(&mut self, first_thread: u32, names: &[u32]) {
        if first_thread == 0 {
            return;
        }
        let renumber = |call: &mut Call| {
            (call.thread, call.name) = (call.thread + first_thread, names[call.name as usize]);
        };
        for thread in &mut self.threads {
            thread.receiving.iter_mut().chain(&mut thread.idle).for_each(renumber);
            thread.constructs.iter_mut().for_each(|construct| renumber(&mut construct.call));
        }
        for member in self.collectives.iter_mut().flat_map(|collective| &mut collective.members) {
            member.entry.thread += first_thread;
            renumber(&mut member.call);
        }
        for message in &mut self.messages {
            renumber(&mut message.send);
            renumber(&mut message.receive);
        }
        self.turns.iter_mut().for_each(|turn| renumber(&mut turn.call));
        self.loose_messages.iter_mut().for_each(|(send, _)| renumber(send));
    }
}

impl Reader<'_> {
    fn call(&self, at: SpanRef) -> Call {
        let span = self.run.timeline.span(at);
        Call { thread: at.track, span: at.index, name: self.names[span.frame.index()], time: span.interval() }
    }

    fn add_thread(&mut self, track: usize) {
        let run = self.run;
        let (spans, location) =
            (&run.timeline.tracks[track].spans, &run.locations[run.timeline.tracks[track].location.index()]);
        let mut thread = RecordedThread {
            rank: location.rank.or(run.info.rank()),
            group: if location.group.is_empty() { &location.name } else { &location.group }.clone(),
            number: location.thread,
            is_stream: location.kind == LocationKind::Stream,
            time: Interval { start: spans[0].start, end: spans[0].end },
            worked_until: i64::MIN,
            mpi_calls: 0,
            ready: None,
            receiving: Vec::new(),
            constructs: Vec::new(),
            idle: Vec::new(),
        };
        let (mut in_mpi_until, mut polls) = (i64::MIN, None::<Polls>);
        for (index, span) in spans.iter().enumerate() {
            thread.time.end = thread.time.end.max(span.end);
            if self.names[span.frame.index()] == 0 || thread.is_stream {
                if spans.get(index + 1).is_none_or(|next| next.start >= span.end) {
                    thread.worked_until = span.end;
                }
                continue;
            }
            let at = SpanRef::new(track, index);
            let call = self.call(at);
            match self.operations[span.frame.index()] {
                Operation::Mpi(_) if span.start < in_mpi_until => {}
                Operation::Mpi(operation) => {
                    in_mpi_until = span.end;
                    thread.mpi_calls += 1;
                    if !polls.as_mut().is_some_and(|polls| polls.extend(call, spans)) {
                        let next = (operation == Mpi::Poll).then(|| Polls::new(call));
                        if let Some(polls) = std::mem::replace(&mut polls, next) {
                            thread.receiving.push(polls.finish(run, spans, &self.operations));
                        }
                        self.add_mpi_call(&mut thread, call, operation);
                    }
                }
                Operation::Threads(Threads::Construct) => {}
                // The locks that MPI takes for itself are a part of its calls.
                Operation::Threads(_) if span.start < in_mpi_until => {}
                Operation::Threads(kind) => {
                    let mut inner: Option<Interval> = None;
                    let looks_inside = matches!(kind, Threads::Barrier | Threads::Section);
                    let later = (index as u32 + 1..).zip(&spans[index + 1..]);
                    for (position, next) in
                        later.take_while(|(_, next)| looks_inside && next.start < span.end)
                    {
                        let idle =
                            Interval { start: inner.map_or(span.start, |inner| inner.end), end: next.start };
                        if kind == Threads::Barrier && idle.duration() >= LEAST_IDLE_NS {
                            thread.idle.push(Call { span: position - 1, time: idle, ..call });
                        }
                        inner = Some(inner.map_or(next.interval(), |inner| inner.hull(next.interval())));
                    }
                    thread.constructs.push(Construct {
                        call,
                        kind,
                        inner,
                        worked_until: thread.worked_until,
                    });
                }
                Operation::Work if self.is_host_library() => {
                    self.add_turn(at, None, Library::Host, self.step(span.start))
                }
                Operation::Work => {}
            }
        }
        thread.receiving.extend(polls.map(|polls| polls.finish(run, spans, &self.operations)));
        self.recorded.threads.push(thread);
    }

    /// Beside a device, a collective's span on the host is only its launch.
    fn is_host_library(&self) -> bool {
        self.run.info.rank().is_some() && self.file.index::<Launches>().devices.is_empty()
    }

    fn add_mpi_call(&mut self, thread: &mut RecordedThread, call: Call, operation: Mpi) {
        let at = SpanRef { track: call.thread, index: call.span };
        let is_described = || self.run.timeline.payload(self.run.timeline.span(at)).is_some();
        let is_turn = match operation {
            Mpi::Finalize => true,
            Mpi::Barrier | Mpi::Collective => self.run.communication.collectives.is_empty(),
            Mpi::StartBarrier | Mpi::StartCollective => !self.has_nonblocking,
            Mpi::Send | Mpi::SynchronousSend | Mpi::StartSend | Mpi::Receive | Mpi::StartReceive => {
                is_described()
            }
            _ => false,
        };
        if is_turn {
            self.add_turn(at, None, Library::Mpi, self.step(call.time.start));
        }
        match operation {
            Mpi::Init => thread.ready = Some(call.time.end),
            Mpi::Receive | Mpi::SendAndReceive | Mpi::StartReceive | Mpi::Probe | Mpi::Completion => {
                thread.receiving.push(call);
            }
            _ => {}
        }
    }

    fn add_unmarked_regions(&mut self) {
        if !self.operations.contains(&Operation::Threads(Threads::Region)) {
            return;
        }
        let mut teams: OrderedMap<String, Vec<usize>> = OrderedMap::default();
        for (track, thread) in
            self.recorded.threads.iter().enumerate().filter(|(_, thread)| thread.number.is_some())
        {
            teams.entry(thread.group.clone()).or_default().push(track);
        }
        for mut team in teams.into_values() {
            team.order_by_key(|&track| self.recorded.threads[track].number);
            unmarked::add_regions(self.run, &self.operations, &team, &mut self.recorded.threads);
        }
    }

    fn step(&self, time: i64) -> Option<Step> {
        step_at(&self.steps, time).map(|step| self.steps[step])
    }

    fn add_device_turns(&mut self) {
        if self.recorded.threads.iter().all(|thread| !thread.is_stream) {
            return;
        }
        let (run, launches, activity) =
            (self.run, self.file.index::<Launches>(), self.file.index::<Activity>());
        // In some versions, the operator around the launch holds what the kernel lacks.
        let operator = |op: &Op| {
            let origin = op.launch?.origin;
            let track = origin.track as usize;
            let around = activity.track(run, track).ancestors(origin.index as usize);
            let mut around = around.map(|index| SpanRef::new(track, index));
            around.find(|&at| run.frames[run.timeline.span(at).frame].role == Role::Operator)
        };
        for op in launches.devices.iter().flat_map(|work| &work.ops).filter(|op| op.role == Role::Comm) {
            let is_described = run.timeline.payload(run.timeline.span(op.at)).is_some();
            let around = if is_described { None } else { operator(op) };
            self.add_turn(op.at, around, Library::Device, op.step.map(|step| self.steps[step as usize]));
        }
    }

    fn add_turn(&mut self, at: SpanRef, operator: Option<SpanRef>, library: Library, step: Option<Step>) {
        let (run, mut call) = (self.run, self.call(at));
        let exchange = match run.timeline.payload(run.timeline.span(operator.unwrap_or(at))) {
            Some(Payload::Exchange(exchange)) => (**exchange).clone(),
            _ => Default::default(),
        };
        let operation = &run.strings[exchange.operation];
        if library == Library::Device && !operation.is_empty() {
            call.name = self.recorded.names.insert_full((operation.into(), Operation::Work)).0 as u32;
        }
        let location = &run.locations[run.timeline.tracks[at.track as usize].location.index()];
        let ends = location.rank.or(run.info.rank()).zip(exchange.peer);
        let (group, (name, known)) =
            (run.strings[exchange.group].into(), &self.recorded.names[call.name as usize]);
        let channel = match (operation, known) {
            ("send" | "isend", _)
            | (_, Operation::Mpi(Mpi::Send | Mpi::SynchronousSend | Mpi::StartSend)) => {
                Channel::Pair { library, group, ends }
            }
            ("recv" | "irecv", _) | (_, Operation::Mpi(Mpi::Receive | Mpi::StartReceive)) => {
                Channel::Pair { library, group, ends: ends.map(|(own, peer)| (peer, own)) }
            }
            _ => Channel::Group { library, group, operation: name.clone() },
        };
        self.recorded.turns.push(Turn {
            call,
            library,
            channel: self.recorded.channels.insert_full(channel).0 as u32,
            step: step.map(|step| step.number),
            is_typical: step.is_none_or(|step| step.is_typical),
            is_selected: self.file.range.is_none_or(|range| call.time.within(range).is_some()),
            bytes: exchange.bytes,
            group_size: exchange.group_size,
            wait: None,
        });
    }

    /// Adds the collectives and messages that the reader has matched, and flows from one MPI call to another.
    fn add_exchanges(&mut self) {
        let run = self.run;
        let collectives = run.communication.collectives.iter().map(|collective| Collective {
            is_blocking: collective.members.iter().all(|member| member.enters == member.waits),
            awaited: match collective.awaits {
                Awaits::All => Awaited::All,
                Awaits::Root(root) => Awaited::Root(root),
                Awaits::Some => Awaited::Some,
            },
            members: (collective.members.iter())
                .map(|member| Member {
                    entry: self.call(member.enters).entry(),
                    call: self.call(member.waits),
                })
                .collect(),
        });
        self.recorded.collectives = collectives.collect();
        self.recorded.messages.reserve(run.communication.messages.len());
        for message in &run.communication.messages {
            let send = self.call(message.send);
            match message.receiver {
                Receiver::Call(at) => self.recorded.messages.push(Message { send, receive: self.call(at) }),
                Receiver::Rank(rank) => self.recorded.loose_messages.push((send, rank)),
            }
        }
        let is_mpi = |at| matches!(self.operations[run.timeline.span(at).frame.index()], Operation::Mpi(_));
        let flows = run.timeline.links.iter().filter(|link| is_mpi(link.from) && is_mpi(link.to));
        let flows: Vec<_> =
            flows.map(|link| Message { send: self.call(link.from), receive: self.call(link.to) }).collect();
        self.recorded.messages.extend(flows);
    }
}
