//! The waits of a run, from the calls of all its files.

use std::ops::Range;
use std::sync::Arc;

use whyslow_model::{Interval, Job, OrderBy, OrderedMap, OrderedSet, Result, Status, Wants};

use super::calls::{Awaited, Collective, Member, Message, RecordedThread};
use super::clocks::Clocks;
use super::exchanges::Exchanges;
use super::ledger::Ledger;
use super::operation::{Mpi, Operation};
use super::recorded::Recorded;
use super::turns::{Channel, Library, Lineup, Turn, line_up, split_groups};
use super::types::{Arrival, Call, FileId, Meeting, Process, Thread, Wait, WaitKind};
use super::{locks, teams};
use crate::blame::ranks::Rank;
use crate::engine::{Fact, Facts, File, Part, Query};

/// The key by which a claim names the time that ranks spend waiting for each other, summed over them.
pub const BETWEEN_RANKS: u8 = 0;

/// The name of a wait that no span records.
const IDLE: &str = "(idle)";
/// After their clocks are aligned, calls that miss each other by more than this cannot belong together.
const GREATEST_MISS_NS: i64 = 1_000_000;

#[derive(Debug, Default)]
pub struct Waits {
    pub files: Vec<WaitingFile>,
    /// Ranks come first, in order of number.
    pub processes: Vec<Process>,
    pub threads: Vec<Thread>,
    pub meetings: Vec<Meeting>,
    /// File by file, each in order of start.
    pub turns: Vec<Turn>,
    /// How many turns on devices or host libraries are left over, since ranks recorded different numbers of them.
    pub unmatched_turns: usize,
    /// How many MPI collectives were lined up by their order, and cannot have happened together.
    pub impossible: usize,
    /// The number of ranks that the job says it has, or 0.
    pub size: usize,
    /// Whether a rank is missing or truncated, so that others may have waited for what is not recorded.
    pub is_partial: bool,
    /// The time in collectives after the last recorded member has come, summed over the members.
    pub transfer: f64,
    names: Vec<(Arc<str>, Operation)>,
    arrivals: Vec<Arrival>,
    pub(super) lineups: Vec<Lineup>,
}

#[derive(Debug)]
pub struct WaitingFile {
    pub id: FileId,
    /// One for each of its tracks.
    pub threads: Range<usize>,
    /// The start of its first span, from which `--range` counts.
    pub first: i64,
    pub range: Interval,
}

/// The calls of all files, with threads and names numbered as in [`Waits`].
#[derive(Default)]
struct Calls {
    threads: Vec<RecordedThread>,
    channels: OrderedSet<Channel>,
    collectives: Vec<Collective>,
    messages: Vec<Message>,
    loose_messages: Vec<(Call, u32)>,
    /// MPI collectives that nothing on the other ranks matches.
    unmatched: Vec<Call>,
}

impl Fact for Waits {
    type Part = Recorded;

    fn wants(_: &Query) -> Wants {
        Wants { communication: true, links: true, devices: true, ..Wants::default() }
    }

    fn gather(file: &File<'_>) -> Result<Option<Recorded>> {
        Ok(Recorded::of(file))
    }

    fn merge(mut parts: Vec<Part<Recorded>>, run: &Facts) -> Result<Option<Self>> {
        let first = |part: &Part<Recorded>| part.summary.threads.iter().map(|thread| thread.time.start).min();
        parts.order_by_cached_key(|part| (part.info.rank(), first(part)));
        let mut waits = Self::default();
        let mut calls = waits.add_files(parts);
        waits.find_processes(&calls.threads);
        waits.size = match run.subject.info.job {
            Some(Job::Rank { size: Some(size), .. }) => size as usize,
            _ => 0,
        };
        waits.is_partial = waits.ranks() < waits.size || run.subject.info.status == Status::CutShort;

        let mut ledger = Ledger::new(calls.threads.iter().map(|thread| thread.mpi_calls));
        let recorded_collectives = calls.collectives.len();
        waits.match_turns(&mut calls, &mut ledger);
        waits.add_exchanges(&mut calls, recorded_collectives, &mut ledger);
        waits.add_threads(&calls.threads, &mut ledger);
        drop(calls);
        ledger.settle(&mut waits.threads);
        (waits.meetings, waits.arrivals) = (ledger.meetings, ledger.arrivals);
        waits.mark_start_up();
        Ok(Some(waits))
    }
}

impl Waits {
    /// The name of `call`. That of an MPI call lacks the `P` of the profiling interface.
    pub fn name(&self, call: &Call) -> &Arc<str> {
        &self.names[call.name as usize].0
    }

    pub fn name_at(&self, name: u32) -> &Arc<str> {
        &self.names[name as usize].0
    }

    pub fn is_mpi(&self, call: &Call) -> bool {
        matches!(self.operation(call), Operation::Mpi(_))
    }

    pub fn operation(&self, call: &Call) -> Operation {
        self.names[call.name as usize].1
    }

    pub fn process_of(&self, thread: u32) -> &Process {
        &self.processes[self.threads[thread as usize].process]
    }

    pub fn file_of(&self, thread: u32) -> &WaitingFile {
        &self.files[self.threads[thread as usize].file]
    }

    /// The number of processes that are ranks.
    pub fn ranks(&self) -> usize {
        self.processes.iter().filter(|process| process.is_rank).count()
    }

    /// By thread, and then in order of time.
    pub fn all(&self) -> impl Iterator<Item = &Wait> {
        self.threads.iter().flat_map(|thread| &thread.waits)
    }

    /// In order of process.
    pub fn arrivals(&self, meeting: &Meeting) -> &[Arrival] {
        &self.arrivals[meeting.arrivals.start as usize..meeting.arrivals.end as usize]
    }

    /// The part of `wait` that lies in the range which the user selected.
    pub fn selected(&self, wait: &Wait) -> i64 {
        wait.call.time.within(self.file_of(wait.call.thread).range).map_or(0, Interval::duration)
    }

    /// The largest difference between two ranks' clocks that was corrected.
    pub fn skew(&self) -> f64 {
        let offsets = || self.processes.iter().filter(|each| each.is_rank).map(|each| each.offset as f64);
        (offsets().fold(f64::MIN, f64::max) - offsets().fold(f64::MAX, f64::min)).max(0.0)
    }

    fn add_files(&mut self, parts: Vec<Part<Recorded>>) -> Calls {
        fn append<T>(all: &mut Vec<T>, more: Vec<T>) {
            if all.is_empty() { *all = more } else { all.extend(more) }
        }
        let (mut calls, mut names) = (Calls::default(), OrderedSet::default());
        for Part { info, summary: mut recorded } in parts {
            let numbers: Vec<u32> =
                recorded.names.iter().map(|name| names.insert_full(name.clone()).0 as u32).collect();
            let first_thread = self.threads.len();
            recorded.renumber(first_thread as u32, &numbers);
            let channels: Vec<u32> = recorded
                .channels
                .into_iter()
                .map(|channel| calls.channels.insert_full(channel).0 as u32)
                .collect();
            let in_run = |turn: Turn| Turn { channel: channels[turn.channel as usize], ..turn };
            self.turns.extend(recorded.turns.into_iter().map(in_run));
            let file = self.files.len();
            self.threads.extend((0..recorded.threads.len()).map(|track| Thread {
                file,
                track,
                ..Thread::default()
            }));
            self.files.push(WaitingFile {
                id: FileId::of(&info),
                threads: first_thread..self.threads.len(),
                first: recorded.threads.iter().map(|thread| thread.time.start).min().unwrap_or(0),
                range: recorded.range.unwrap_or(Interval::ALL),
            });
            calls.threads.extend(recorded.threads);
            append(&mut calls.collectives, recorded.collectives);
            append(&mut calls.messages, recorded.messages);
            append(&mut calls.loose_messages, recorded.loose_messages);
        }
        names.insert((IDLE.into(), Operation::Work));
        self.names = names.into_iter().collect();
        calls
    }

    /// Where the source states no ranks, each process that calls MPI is one.
    fn find_processes(&mut self, threads: &[RecordedThread]) {
        #[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
        enum Key<'a> {
            Rank(u32),
            Process { file: usize, name: &'a str },
        }
        let mut members: OrderedMap<Key<'_>, Vec<usize>> = OrderedMap::default();
        for (position, thread) in threads.iter().enumerate() {
            let process = Key::Process { file: self.threads[position].file, name: &thread.group };
            members.entry(thread.rank.map_or(process, Key::Rank)).or_default().push(position);
        }
        members.sort_keys();
        for (key, members) in members {
            members.iter().for_each(|&thread| self.threads[thread].process = self.processes.len());
            let own = || members.iter().map(|&thread| &threads[thread]);
            let order = |&thread: &usize| {
                let thread = &threads[thread];
                (
                    thread.is_stream,
                    thread.number.unwrap_or(0),
                    std::cmp::Reverse(thread.mpi_calls),
                    thread.time.start,
                )
            };
            let rank = match key {
                Key::Rank(number) => Rank { number: Some(number), name: format!("rank {number}") },
                Key::Process { name, .. } => Rank { number: None, name: name.to_owned() },
            };
            let main = members.iter().copied().min_by_key(order).unwrap_or(0);
            let first = own().map(|thread| thread.time.start).min().unwrap_or(0);
            self.processes.push(Process {
                is_rank: rank.number.is_some() || own().any(|thread| thread.mpi_calls > 0),
                rank,
                main: main as u32,
                end: threads[main].time.end,
                first,
                start: own().find_map(|thread| thread.ready).unwrap_or(first),
                offset: 0,
            });
        }
    }

    /// Adds the waits of devices and host libraries, and leaves those of MPI in `calls`.
    fn match_turns(&mut self, calls: &mut Calls, ledger: &mut Ledger) {
        let mut channels: Vec<OrderedMap<usize, Lineup>> = vec![OrderedMap::default(); calls.channels.len()];
        for (position, turn) in self.turns.iter().enumerate() {
            let process = self.threads[turn.call.thread as usize].process;
            if self.processes[process].is_rank {
                channels[turn.channel as usize].entry(process).or_default().push(position);
            }
        }
        let channels: Vec<_> = std::mem::take(&mut calls.channels).into_iter().zip(channels).collect();
        for (channel, mut ranks) in channels {
            ranks.sort_keys();
            let ranks: Vec<Lineup> = ranks.into_values().collect();
            let instances = self.instances_of(&channel, &ranks);
            let (Channel::Group { library, .. } | Channel::Pair { library, .. }) = channel;
            if library == Library::Mpi {
                self.keep_for_mpi(&channel, &ranks, &instances, calls);
            } else if ranks.len() > 1 {
                let count = |lineups: &[Lineup]| lineups.iter().map(Vec::len).sum::<usize>();
                self.unmatched_turns += count(&ranks) - count(&instances);
                instances.into_iter().for_each(|instance| self.add_instance(instance, ledger));
            }
        }
    }

    fn instances_of(&self, channel: &Channel, ranks: &[Lineup]) -> Vec<Lineup> {
        match channel {
            _ if ranks.len() < 2 => Vec::new(),
            Channel::Pair { .. } if ranks.len() > 2 => Vec::new(),
            Channel::Group { group, .. } if group.is_empty() => {
                let call = |own: &Lineup| self.turns[own[0]].call;
                if matches!(self.operation(&call(&ranks[0])), Operation::Mpi(operation) if operation != Mpi::Barrier)
                {
                    return line_up(&self.turns, ranks);
                }
                let path = |own: &Lineup| &self.file_of(call(own).thread).id.path;
                // A trace of MPI calls may have been put together from machines with different clocks.
                let one_clock =
                    !self.is_mpi(&call(&ranks[0])) && ranks.iter().all(|own| path(own) == path(&ranks[0]));
                split_groups(&self.turns, line_up(&self.turns, ranks), one_clock)
            }
            _ => line_up(&self.turns, ranks),
        }
    }

    /// All ranks leave together, so the one that came last has the shortest turn, and the others' excess is
    /// waiting. That needs no common clock.
    fn add_instance(&mut self, instance: Lineup, ledger: &mut Ledger) {
        let calls: Vec<Call> = instance.iter().map(|&turn| self.turns[turn].call).collect();
        let Some(last) = calls.iter().min_by_key(|call| call.time.duration()) else { return };
        let wait = |call: &Call| call.time.duration() - last.time.duration();
        let meeting = ledger.open(
            calls.iter().map(|call| Arrival { at: call.entry(), slack: wait(call) }),
            false,
            true,
        );
        for (&turn, call) in instance.iter().zip(&calls) {
            self.turns[turn].wait = Some(wait(call));
            self.transfer += last.time.duration() as f64;
            ledger.add_member(*call, meeting, last.entry(), call.time.start + wait(call));
        }
        self.lineups.push(instance);
    }

    fn keep_for_mpi(&self, channel: &Channel, ranks: &[Lineup], instances: &[Lineup], calls: &mut Calls) {
        let call = |turn: usize| self.turns[turn].call;
        if let Channel::Pair { .. } = channel {
            for instance in instances {
                let is_sender = |call: &Call| {
                    matches!(
                        self.operation(call),
                        Operation::Mpi(Mpi::Send | Mpi::SynchronousSend | Mpi::StartSend)
                    )
                };
                let (first, second) = (call(instance[0]), call(instance[1]));
                let (send, receive) = if is_sender(&first) { (first, second) } else { (second, first) };
                match (self.operation(&receive), self.process_of(receive.thread).rank.number) {
                    (Operation::Mpi(Mpi::StartReceive), Some(rank)) => {
                        calls.loose_messages.push((send, rank))
                    }
                    _ if is_sender(&send) => calls.messages.push(Message { send, receive }),
                    _ => {}
                }
            }
            return;
        }
        let Some(operation) = ranks.first().map(|own| self.operation(&call(own[0]))) else { return };
        let awaited = if matches!(operation, Operation::Mpi(Mpi::Barrier | Mpi::StartBarrier)) {
            Awaited::All
        } else {
            Awaited::Some
        };
        let is_blocking = !matches!(operation, Operation::Mpi(Mpi::StartBarrier | Mpi::StartCollective));
        let member = |&turn: &usize| Member { entry: call(turn).entry(), call: call(turn) };
        let collective = |instance: &Lineup| Collective {
            awaited,
            is_blocking,
            members: instance.iter().map(member).collect(),
        };
        calls.collectives.extend(instances.iter().map(collective));
        if !matches!(operation, Operation::Mpi(Mpi::Barrier | Mpi::Collective)) {
            return;
        }
        let matched: OrderedSet<usize> = instances.iter().flatten().copied().collect();
        calls
            .unmatched
            .extend(ranks.iter().flatten().filter(|turn| !matched.contains(*turn)).map(|&turn| call(turn)));
    }

    /// The collectives of `calls` from `guessed` on were lined up by their order.
    fn add_exchanges(&mut self, calls: &mut Calls, guessed: usize, ledger: &mut Ledger) {
        if self.ranks() < 2 {
            return;
        }
        let clocks = Clocks::new(&self.threads, self.processes.len(), &calls.collectives, &calls.messages);
        let (processes, names) = (&self.processes, &self.names);
        let mut exchanges = Exchanges { clocks: &clocks, processes, threads: &calls.threads, names, ledger };
        for (position, collective) in calls.collectives.iter_mut().enumerate() {
            exchanges.find_completions(collective);
            if collective.blocks_all() {
                self.transfer += clocks.overlap(collective).max(0) as f64 * collective.members.len() as f64;
            }
            let is_guess = position >= guessed && collective.awaited == Awaited::All;
            if is_guess && clocks.overlap(collective) < -GREATEST_MISS_NS {
                self.impossible += 1;
                calls.unmatched.extend(collective.members.iter().map(|member| member.call));
            } else {
                exchanges.add_collective(collective);
            }
        }
        calls.unmatched.iter().for_each(|&call| exchanges.add_unmatched(call, WaitKind::Collective));
        calls.messages.extend(exchanges.place(&calls.loose_messages));
        exchanges.add_messages(&calls.messages);
        let offsets = clocks.offsets;
        self.processes.iter_mut().zip(offsets).for_each(|(process, offset)| process.offset = offset);
    }

    fn add_threads(&self, threads: &[RecordedThread], ledger: &mut Ledger) {
        let mut processes: OrderedMap<(usize, usize), Vec<u32>> = OrderedMap::default();
        for (position, thread) in self.threads.iter().enumerate() {
            if !threads[position].constructs.is_empty() {
                processes.entry((thread.file, thread.process)).or_default().push(position as u32);
            }
        }
        for team in processes.values().filter(|team| team.len() > 1) {
            teams::add(threads, team, self.names.len() as u32 - 1, ledger);
            locks::add(threads, team, ledger);
        }
    }

    /// Until a rank has first met another, it waits in part because that one started later.
    fn mark_start_up(&mut self) {
        let mut first_met = vec![i64::MAX; self.processes.len()];
        let is_init = |wait: &Wait| self.names[wait.call.name as usize].1 == Operation::Mpi(Mpi::Init);
        let meets = |wait: &&Wait| {
            wait.kind.is_between_ranks() && (wait.length() > 0 || wait.meeting().is_some()) && !is_init(wait)
        };
        for thread in &self.threads {
            if let Some(first) = thread.waits.iter().find(meets) {
                first_met[thread.process] = first.call.time.end.min(first_met[thread.process]);
            }
        }
        let start_up = |wait: &Wait| {
            let Some(late) = wait.late().filter(|_| wait.kind.is_between_ranks()) else { return 0 };
            let own_age = wait.call.time.end.saturating_sub(self.process_of(wait.call.thread).start);
            let late_age = late.time.saturating_sub(self.process_of(late.thread).start);
            if is_init(wait) {
                wait.length()
            } else {
                own_age.saturating_sub(late_age).clamp(0, wait.length())
            }
        };
        let of_thread = |thread: &Thread| {
            let early =
                thread.waits.iter().take_while(|wait| wait.call.time.start <= first_met[thread.process]);
            early.map(start_up).collect()
        };
        let start_ups: Vec<Vec<i64>> = self.threads.iter().map(of_thread).collect();
        self.threads.iter_mut().zip(start_ups).for_each(|(thread, own)| thread.start_ups = own);
    }
}
