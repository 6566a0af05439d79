//! What MPI's collectives and messages make each call wait for.

use std::sync::Arc;

use whyslow_model::{Map, OrderBy, OrderedMap};

use super::calls::{Awaited, Collective, Member, Message, RecordedThread};
use super::clocks::Clocks;
use super::ledger::Ledger;
use super::operation::{Mpi, Operation};
use super::types::{Arrival, Call, Point, Process, WaitKind};

/// A send that returns sooner than this after it began did not wait for its receiver, whenever that came.
const LEAST_BLOCKED_NS: i64 = 50_000;
/// How many of the calls after the start of a request may be the one that completes it.
const MOST_SEARCHED: usize = 64;

pub(super) struct Exchanges<'a> {
    pub clocks: &'a Clocks<'a>,
    pub processes: &'a [Process],
    pub threads: &'a [RecordedThread],
    pub names: &'a [(Arc<str>, Operation)],
    pub ledger: &'a mut Ledger,
}

impl<'a> Exchanges<'a> {
    /// Where MPI calls were filtered out, the span around an event is the user's own code, and has none.
    fn operation(&self, call: &Call) -> Option<Mpi> {
        match self.names[call.name as usize].1 {
            Operation::Mpi(operation) => Some(operation),
            _ => None,
        }
    }

    fn add(&mut self, call: Call, kind: WaitKind, on: Point) {
        if self.operation(&call).is_some()
            && self.clocks.process(call.thread) != self.clocks.process(on.thread)
        {
            self.ledger.add(call, kind, on, self.clocks.seen_from(call.thread, on));
        }
    }

    /// Where only the start of a non-blocking collective is recorded, each member is taken to complete it in its
    /// first call for that purpose that ends after all have started.
    pub fn find_completions(&self, collective: &mut Collective) {
        let last =
            collective.members.iter().map(|member| self.clocks.common(member.entry)).max().unwrap_or(0);
        for member in &mut collective.members {
            if matches!(self.operation(&member.call), Some(Mpi::StartBarrier | Mpi::StartCollective)) {
                let calls = &self.threads[member.call.thread as usize].receiving;
                let later = calls[calls.partition_point(|call| call.span < member.call.span)..]
                    .iter()
                    .take(MOST_SEARCHED);
                let mut completions =
                    later.filter(|call| matches!(self.operation(call), Some(Mpi::Completion | Mpi::Poll)));
                let (first, needs_all) = (completions.clone().next(), collective.awaited == Awaited::All);
                let found = completions.find(|call| !needs_all || self.clocks.latest_exit(call) >= last);
                member.call = *found.or(first).unwrap_or(&member.call);
            }
        }
    }

    pub fn add_collective(&mut self, collective: &mut Collective) {
        let clocks = self.clocks;
        collective.members.order_by_key(|member| clocks.process(member.entry.thread));
        let members = &collective.members;
        match collective.awaited {
            Awaited::All => self.add_meeting(collective, |_| true),
            Awaited::Root(root) => {
                let number =
                    |member: &Member| self.processes[clocks.process(member.entry.thread)].rank.number;
                match members.iter().find(|member| number(member) == Some(root)) {
                    Some(root) => {
                        members.iter().for_each(|each| self.add(each.call, WaitKind::Collective, root.entry))
                    }
                    None => {
                        members.iter().for_each(|each| self.add_unmatched(each.call, WaitKind::Collective))
                    }
                }
            }
            Awaited::Some => self.add_partial(collective),
        }
    }

    /// Makes the members that pass `waits` need all members.
    fn add_meeting(&mut self, collective: &Collective, waits: impl Fn(&Member) -> bool) {
        let (clocks, entries) = (self.clocks, collective.members.iter().map(|member| member.entry));
        let Some(last) = entries.clone().max_by_key(|&entry| clocks.common(entry)) else { return };
        let arrivals = entries.map(|at| Arrival { at, slack: clocks.common(last) - clocks.common(at) });
        let meeting = self.ledger.open(arrivals, false, collective.blocks_all());
        for Member { call, .. } in collective.members.iter().filter(|member| waits(member)) {
            if self.operation(call).is_some() {
                self.ledger.add_member(*call, meeting, last, clocks.seen_from(call.thread, last));
            }
        }
    }

    /// A rank that has left did not wait for those that came later.
    fn add_partial(&mut self, collective: &Collective) {
        let clocks = self.clocks;
        let mut entries: Vec<_> =
            collective.members.iter().map(|each| (clocks.common(each.entry), each.entry)).collect();
        entries.sort_unstable();
        let Some(&(last, _)) = entries.last() else { return };
        let all_overlap = clocks.overlap(collective) >= 0;
        let saw_last = |call: &Call| (clocks.common(call.entry())..=clocks.latest_exit(call)).contains(&last);
        self.add_meeting(collective, |member| {
            all_overlap || saw_last(&member.call) && clocks.common(member.call.entry()) < last
        });
        for Member { call, .. } in
            collective.members.iter().filter(|member| clocks.latest_exit(&member.call) < last)
        {
            let before_exit =
                &entries[..entries.partition_point(|&(time, _)| time <= clocks.latest_exit(call))];
            if let Some(&(time, late)) = before_exit.last()
                && time > clocks.common(call.entry())
            {
                self.add(*call, WaitKind::Collective, late);
            }
        }
    }

    /// Adds the messages, and the receives that none of them reaches.
    pub fn add_messages(&mut self, messages: &[Message]) {
        let blocks_early = |call: &Call| matches!(self.operation(call), Some(Mpi::Probe | Mpi::Poll));
        let probes: Vec<bool> =
            self.threads.iter().map(|thread| thread.receiving.iter().any(blocks_early)).collect();
        let mut reached: Vec<Vec<bool>> = self
            .threads
            .iter()
            .map(|thread| vec![false; thread.receiving.last().map_or(0, |call| call.span as usize + 1)])
            .collect();
        let mut is_known = vec![false; self.threads.len()];
        for &Message { send, receive } in messages {
            let waiter =
                if probes[receive.thread as usize] { self.first_to_block(&send, receive) } else { receive };
            self.add(waiter, WaitKind::LateSender, send.entry());
            self.add_late_receiver(send, receive);
            for call in [waiter, receive] {
                if let Some(is_reached) = reached[call.thread as usize].get_mut(call.span as usize) {
                    *is_reached = true;
                }
            }
            (is_known[send.thread as usize], is_known[receive.thread as usize]) = (true, true);
        }
        let mut swaps: OrderedMap<u32, Vec<Call>> = OrderedMap::default();
        for call in self.threads.iter().flat_map(|thread| &thread.receiving) {
            let needs_message = match self.operation(call) {
                Some(Mpi::Receive | Mpi::SendAndReceive | Mpi::Probe) => true,
                // It may as well complete a send.
                Some(Mpi::Completion) => !is_known[call.thread as usize],
                _ => false,
            };
            if needs_message && !reached[call.thread as usize][call.span as usize] {
                match self.operation(call) {
                    Some(Mpi::SendAndReceive) => swaps.entry(call.thread).or_default().push(*call),
                    _ => self.add_unmatched(*call, WaitKind::LateSender),
                }
            }
        }
        self.add_swaps(&swaps.into_values().collect::<Vec<_>>());
    }

    /// EZTrace records no partner for `MPI_Sendrecv`. `swaps` holds such calls, thread by thread. Where all make
    /// equally many, a call's partner is among the n-th calls of the others.
    fn add_swaps(&mut self, swaps: &[Vec<Call>]) {
        match swaps {
            [] => {}
            [alone] => alone.iter().for_each(|&call| self.add_unmatched(call, WaitKind::LateSender)),
            [first, ..] if swaps.iter().all(|own| own.len() == first.len()) => {
                for position in 0..first.len() {
                    self.add_partners(swaps.iter().map(|own| own[position]).collect(), Clocks::latest_exit);
                }
            }
            _ => self.add_partners(swaps.concat(), Clocks::exit),
        }
    }

    /// Each of `calls` waited for the last of the others that began while it blocked, and that one needs it too.
    fn add_partners(&mut self, mut calls: Vec<Call>, exit: fn(&Clocks<'a>, &Call) -> i64) {
        let clocks = self.clocks;
        calls.sort_by_key(|call| clocks.common(call.entry()));
        for call in &calls {
            let begun =
                &calls[..calls.partition_point(|other| clocks.common(other.entry()) <= exit(clocks, call))];
            let partner = begun.iter().rev().take(4).find(|other| other.thread != call.thread);
            if let Some(partner) =
                partner.filter(|other| clocks.common(other.entry()) > clocks.common(call.entry()))
            {
                self.add(*call, WaitKind::LateSender, partner.entry());
                self.add(*partner, WaitKind::LateSender, call.entry());
            }
        }
    }

    pub fn add_unmatched(&mut self, call: Call, kind: WaitKind) {
        self.ledger.add_unknown(call, kind, call.time.end);
    }

    /// The probe or run of polls in which the receiver waited for `send`, or else `receive` itself.
    fn first_to_block(&self, send: &Call, receive: Call) -> Call {
        let calls = &self.threads[receive.thread as usize].receiving;
        let position = calls.partition_point(|call| call.span < receive.span);
        match (calls[..position].last(), calls.get(position)) {
            (_, Some(polls)) if polls.span == receive.span && self.operation(polls) == Some(Mpi::Poll) => {
                *polls
            }
            (Some(probe), _)
                if matches!(self.operation(probe), Some(Mpi::Probe | Mpi::Poll))
                    && self.clocks.latest_exit(probe) >= self.clocks.common(send.entry()) =>
            {
                *probe
            }
            _ => receive,
        }
    }

    /// A send waited for its receiver if that became ready while the send, or the call that completes it, blocked.
    fn add_late_receiver(&mut self, send: Call, receive: Call) {
        let operation = self.operation(&send);
        let blocked = match operation {
            Some(Mpi::Send | Mpi::SynchronousSend | Mpi::SendAndReceive) => Some(send),
            Some(Mpi::StartSend) => {
                let calls = &self.threads[send.thread as usize].receiving;
                let later = &calls[calls.partition_point(|call| call.span < send.span)..];
                let entered = self.clocks.common(receive.entry());
                let mut completions = later
                    .iter()
                    .take(MOST_SEARCHED)
                    .filter(|call| self.operation(call) == Some(Mpi::Completion));
                let first = completions.next();
                // Each request may have a call of its own, one straight after the other.
                let adjacent = completions
                    .zip(1..)
                    .take_while(|(call, step)| Some(call.span) == first.map(|first| first.span + step));
                let mut run = first.into_iter().chain(adjacent.map(|(call, _)| call));
                run.find(|call| self.clocks.latest_exit(call) >= entered).or(first).copied()
            }
            _ => None,
        };
        let is_synchronous = operation == Some(Mpi::SynchronousSend);
        let Some(blocked) = blocked.filter(|call| is_synchronous || call.time.duration() >= LEAST_BLOCKED_NS)
        else {
            return;
        };
        let seen = |point| self.clocks.seen_from(send.thread, point);
        let ready = match self.clocks.common(receive.entry()) <= self.clocks.latest_exit(&blocked) {
            true => Some(receive.entry()),
            false => self.posting_before(&receive, &blocked),
        };
        let is_awaited =
            |ready: &Point| is_synchronous || seen(*ready) - blocked.time.start >= LEAST_BLOCKED_NS;
        if let Some(ready) = ready.filter(is_awaited) {
            self.add(blocked, WaitKind::LateReceiver, ready);
        }
    }

    /// The last receive that was posted, for `receive` to complete, before `blocked` ended.
    fn posting_before(&self, receive: &Call, blocked: &Call) -> Option<Point> {
        if self.operation(receive) != Some(Mpi::Completion) {
            return None;
        }
        let calls = &self.threads[receive.thread as usize].receiving;
        let ended = self.clocks.latest_exit(blocked);
        let last = calls[..calls.partition_point(|call| self.clocks.common(call.entry()) <= ended)].last()?;
        (self.operation(last) == Some(Mpi::StartReceive)).then(|| last.entry())
    }

    /// Finds the calls that complete messages of which only the receiving rank is recorded.
    ///
    /// Where each such call takes equally many messages from a sender, their order tells. Otherwise it is the
    /// first call that ends after the message has left.
    pub fn place(&self, loose: &[(Call, u32)]) -> Vec<Message> {
        let mains: Map<u32, u32> =
            self.processes.iter().filter_map(|process| Some((process.rank.number?, process.main))).collect();
        let mut channels: OrderedMap<(u32, u32), Vec<Call>> = OrderedMap::default();
        for (send, rank) in loose {
            if let Some(&receiver) = mains.get(rank) {
                channels.entry((receiver, send.thread)).or_default().push(*send);
            }
        }
        let mut completions: Map<u32, Vec<Call>> = Map::default();
        let mut messages = Vec::new();
        for ((receiver, _), mut sends) in channels {
            let calls = completions.entry(receiver).or_insert_with(|| {
                let completes =
                    |call: &&Call| matches!(self.operation(call), Some(Mpi::Completion | Mpi::Poll));
                self.threads[receiver as usize].receiving.iter().filter(completes).copied().collect()
            });
            sends.sort_by_key(|send| send.span);
            let earliest = |send: &Call| {
                calls.partition_point(|call| self.clocks.exit(call) < self.clocks.common(send.entry()))
            };
            let per_call =
                sends.len().checked_div(calls.len()).filter(|count| count * calls.len() == sends.len());
            for (position, send) in sends.iter().enumerate() {
                let is_possible =
                    |call: &&Call| self.clocks.latest_exit(call) >= self.clocks.common(send.entry());
                let in_order = per_call.and_then(|count| calls.get(position / count)).filter(is_possible);
                let just_missed = calls[..earliest(send)].last().filter(is_possible);
                let call = in_order.or(just_missed).or(calls.get(earliest(send)));
                messages.extend(call.map(|&receive| Message { send: *send, receive }));
            }
        }
        messages
    }
}
