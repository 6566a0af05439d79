//! The waits for locks and critical sections. Traces rarely say which lock it is, so the times must tell.

use whyslow_model::{Interval, OrderedMap};

use super::calls::{Construct, RecordedThread};
use super::ledger::Ledger;
use super::operation::Threads;
use super::types::{Call, Point, WaitKind};

/// A call that returns sooner than this found its lock free.
const LEAST_BLOCKED_NS: i64 = 20_000;

/// The end of a section may be stamped after the next thread has entered, so a release lies between two times.
struct Release {
    earliest: i64,
    at: Point,
}

/// Adds the waits among `team`, which are the threads of one process.
pub(super) fn add(threads: &[RecordedThread], team: &[u32], ledger: &mut Ledger) {
    let constructs = || team.iter().flat_map(|&thread| &threads[thread as usize].constructs);
    let mut sections: OrderedMap<u32, Vec<&Construct>> = OrderedMap::default();
    for section in constructs().filter(|construct| construct.kind == Threads::Section) {
        sections.entry(section.call.name).or_default().push(section);
    }
    for sections in sections.into_values() {
        let release = |section: &&Construct| Release {
            earliest: section.inner.map_or(section.call.time.end, |inner| inner.end),
            at: Point { time: section.call.time.end, ..section.call.entry() },
        };
        let releases = sections.iter().map(release);
        // A section is entered by the time that the first span inside it starts.
        let entering = |section: &&Construct| {
            let Interval { start, end } = section.call.time;
            Call {
                time: Interval { start, end: section.inner.map_or(end, |inner| inner.start) },
                ..section.call
            }
        };
        add_after_releases(sections.iter().map(entering), releases.collect(), ledger);
    }

    let calls = |kind| constructs().filter(move |each| each.kind == kind).map(|each| each.call);
    let release = |call: Call| Release { earliest: call.time.start, at: call.entry() };
    let releases: Vec<Release> = calls(Threads::Release).map(release).collect();
    if releases.is_empty() {
        add_in_sequence(calls(Threads::Acquire).collect(), ledger);
    } else {
        add_after_releases(calls(Threads::Acquire), releases, ledger);
    }
}

/// Each of `acquisitions` needed the last release by another thread before it ended.
fn add_after_releases(
    acquisitions: impl Iterator<Item = Call>,
    mut releases: Vec<Release>,
    ledger: &mut Ledger,
) {
    releases.sort_by_key(|release| (release.earliest, release.at.thread));
    for call in acquisitions {
        let earlier = &releases[..releases.partition_point(|release| release.earliest <= call.time.end)];
        match earlier.iter().rev().take(2).find(|release| release.at.thread != call.thread) {
            // One that came before the call began may have been of another lock.
            Some(release) if release.at.time > call.time.start => {
                let time = release.at.time.min(call.time.end);
                ledger.add(call, WaitKind::Lock, Point { time, ..release.at }, time);
            }
            _ => ledger.add_unknown(call, WaitKind::Lock, call.time.start),
        }
    }
}

/// Without releases, a call that blocked got the lock from the thread that had got it last.
fn add_in_sequence(mut acquisitions: Vec<Call>, ledger: &mut Ledger) {
    acquisitions.sort_by_key(|call| call.time.end);
    let holders = std::iter::once(None).chain(acquisitions.iter().map(Some));
    for (&call, holder) in acquisitions.iter().zip(holders) {
        match holder {
            Some(holder) if holder.thread != call.thread && call.time.duration() >= LEAST_BLOCKED_NS => {
                let release = Point { time: call.time.end, span: holder.span + 1, ..holder.entry() };
                ledger.add(call, WaitKind::Lock, release, release.time);
            }
            _ => ledger.add_unknown(call, WaitKind::Lock, call.time.start),
        }
    }
}
