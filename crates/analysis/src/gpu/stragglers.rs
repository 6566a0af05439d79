//! Which rank makes the others wait at collectives, and what it does meanwhile.

use whyslow_model::{Finding, OrderedMap, Unit, counted, percent};

use super::collectives::{Meeting, Member};
use super::findings::show;
use super::idle::Cause;
use super::job::{Job, Worker};
use super::kernel_name::kernel_name;
use super::tally::Tally;
use super::usage::Usage;

/// The share of step time that a rank must cost each of the others to be named.
const NAMED_SHARE: f64 = 0.05;
/// It must also cause this many times an even share of all waiting, or three quarters of it.
const UNEVEN_FACTOR: f64 = 1.6;
/// The share of the wait that a difference must reach to be given as its reason.
pub(super) const REASON_SHARE: f64 = 0.25;

/// One rank's record over the matched collectives.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Record<'a> {
    pub collectives: usize,
    pub arrived_last: usize,
    /// Summed over the ranks that waited.
    pub made_others_wait: f64,
    pub waited_for_others: f64,
    /// Its turn at the collective where it cost the others most, and that cost.
    worst: Option<(Member<'a>, f64)>,
}

/// The record of each rank that took part in one of `meetings`, in order of rank.
pub(super) fn records<'a, 'b: 'a>(
    meetings: impl Iterator<Item = &'a Meeting<'b>>,
) -> OrderedMap<u32, Record<'b>> {
    let mut records: OrderedMap<u32, Record<'_>> = OrderedMap::default();
    for meeting in meetings {
        let transfer = meeting.transfer();
        let wait = |member: &Member<'_>| (member.turn.time.duration() - transfer) as f64;
        let last = meeting.0.iter().filter(|member| wait(member) == 0.0).count();
        // Ranks that came last together share the blame.
        let caused = meeting.0.iter().map(wait).sum::<f64>() / last as f64;
        for member in &meeting.0 {
            let record = records.entry(member.rank).or_default();
            record.collectives += 1;
            record.waited_for_others += wait(member);
            if wait(member) == 0.0 && caused > 0.0 {
                record.arrived_last += 1;
                record.made_others_wait += caused;
                record.worst = record.worst.filter(|(_, worst)| *worst >= caused).or(Some((*member, caused)));
            }
        }
    }
    records.sort_keys();
    records
}

/// The ranks that are to be named. `whole` is the summed time of those that wait when one is late.
pub(super) fn standing_out<'a, 'b>(
    records: &'a OrderedMap<u32, Record<'b>>,
    whole: f64,
) -> impl Iterator<Item = (u32, &'a Record<'b>)> {
    let all_waiting: f64 = records.values().map(|record| record.made_others_wait).sum();
    let least =
        ((UNEVEN_FACTOR / records.len() as f64).min(0.75) * all_waiting).max(NAMED_SHARE * whole.max(1.0));
    records
        .iter()
        .filter(move |(_, record)| record.made_others_wait >= least)
        .map(|(&rank, record)| (rank, record))
}

/// A finding for each rank that stands out or, if none does, one that says so.
pub(super) fn findings(job: &Job<'_>) -> Vec<Finding> {
    let meetings = || job.typical_meetings();
    let records = records(meetings());
    if records.is_empty() {
        return Vec::new();
    }
    // How many ranks wait when one is late: all the others, or fewer in subgroups and pipelines.
    let others =
        meetings().map(|meeting| meeting.0.len() - 1).sum::<usize>() as f64 / meetings().count() as f64;
    let (whole, all_waiting) =
        (step_time(job), records.values().map(|record| record.made_others_wait).sum::<f64>());
    let named = standing_out(&records, whole * others);
    let findings: Vec<_> =
        named.filter_map(|(rank, record)| straggler(job, rank, record, others, whole)).collect();
    if !findings.is_empty() {
        return findings;
    }
    let waited = all_waiting / records.len() as f64;
    let size = job.size().max(job.ranks().len());
    let among = if records.len() < size {
        format!(
            " among the {} of {size} whose collectives were matched; it may be one of the others",
            records.len()
        )
    } else {
        String::new()
    };
    let message = format!(
        "No rank stands out as a straggler{among}. Over {}, a rank waits {} for the others on average, {} of the time.",
        counted(meetings().count(), "collective"),
        show(waited),
        percent(waited / whole.max(1.0)),
    );
    vec![Finding::new("balanced_ranks", message).next(job.subject.next("gpu", &["--table", "stragglers"]))]
}

/// The mean over ranks of the time in typical steps or, without steps, of the device's window.
fn step_time(job: &Job<'_>) -> f64 {
    let steps = || job.parts.iter().flat_map(|part| &part.summary.steps);
    let any_typical = steps().any(|step| step.is_typical);
    let in_steps: f64 =
        steps().filter(|step| step.is_typical || !any_typical).map(|step| step.time.duration() as f64).sum();
    let windows: f64 = job.workers.iter().map(|worker| worker.typical.times.window).sum();
    if in_steps > 0.0 {
        in_steps / job.ranks().len() as f64
    } else {
        windows / job.workers.len().max(1) as f64
    }
}

fn straggler(job: &Job<'_>, rank: u32, record: &Record<'_>, others: f64, whole: f64) -> Option<Finding> {
    let ((worst, worst_cost), wait) = (record.worst?, record.made_others_wait / others);
    let (own, peers): (Vec<&Worker>, Vec<&Worker>) =
        job.workers.iter().partition(|worker| worker.rank == Some(rank));
    // Waiting that the others spend computing costs them nothing.
    let exposed =
        peers.iter().map(|peer| peer.typical.times.exposed_comm).sum::<f64>() / peers.len().max(1) as f64;
    let (gain, steps) = (wait.min(exposed), own.first().map_or(0, |worker| worker.steps));
    let file = job.parts[worst.file];
    let is_first_turn = file.summary.turns.first().is_some_and(|first| first.at == worst.turn.at);
    let late_start = is_first_turn && worst_cost >= 2.0 * REASON_SHARE * record.made_others_wait;
    let reason = match reason(&own, &peers, wait) {
        Some(reason) => reason,
        None if late_start => {
            "Most of that is at its first recorded collective: it was behind before its trace began."
                .to_owned()
        }
        None => "Nothing that it recorded takes much longer than on the other ranks.".to_owned(),
    };
    let message = format!(
        "Straggler: rank {rank} makes each other rank wait {}, {} of step time, and is last at {} of {}. {reason} \
         Bringing it level would gain up to {}.",
        show(wait),
        percent(wait / whole.max(1.0)),
        record.arrived_last,
        counted(record.collectives, "collective"),
        if steps > 0 { format!("{} a step", show(gain / steps as f64)) } else { show(gain) },
    );
    let finding = Finding::new("straggler", message).at_stake(gain, whole, Unit::Nanoseconds);
    let finding =
        finding.in_file(&file.info.file).at_location(&format!("rank {rank}")).during(worst.turn.time);
    Some(finding.next(job.subject.next("gpu", &["--rank", &rank.to_string()])))
}

/// The kind of activity in which the late rank most exceeds its peers, if that is much of `wait`.
fn reason(own: &[&Worker], peers: &[&Worker], wait: f64) -> Option<String> {
    type Part = fn(&Usage) -> &Tally;
    let kinds: [(&str, Part); 5] = [
        ("computing", |usage| &usage.kernels),
        ("copying", |usage| &usage.copies),
        ("idle while its host loads input", |usage| usage.idle_from(Cause::Input)),
        ("idle after its host blocks", |usage| usage.idle_from(Cause::Sync)),
        ("idle while its host is busy", |usage| usage.idle_from(Cause::Launch)),
    ];
    let excess = |figure: &dyn Fn(&Usage) -> f64| {
        let mean = |workers: &[&Worker]| {
            workers.iter().map(|worker| figure(&worker.typical)).sum::<f64>() / workers.len().max(1) as f64
        };
        mean(own) - mean(peers)
    };
    let by_kind = kinds.into_iter().map(|(kind, part)| (kind, part, excess(&|usage| part(usage).time())));
    let (kind, part, more) = by_kind
        .max_by(|left, right| left.2.total_cmp(&right.2))
        .filter(|(.., more)| *more >= REASON_SHARE * wait)?;
    let names = part(&own.first()?.typical).ranked().into_iter().take(64);
    let by_name = names.map(|(name, detail, _)| (name, excess(&|usage| part(usage).time_of(name, detail))));
    let (name, most) = by_name.max_by(|left, right| left.1.total_cmp(&right.1))?;
    Some(format!(
        "Its GPU spends {} more than theirs {kind}, most of all in {} ({}).",
        show(more),
        kernel_name(name),
        show(most)
    ))
}
