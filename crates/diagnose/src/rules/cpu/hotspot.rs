//! The functions that take the most time, with the library code that they call, where no cause is known.

use whyslow_facts::call_tree::{CallCosts, OUTSIDE, ROOT};
use whyslow_facts::charges::{Charge, Charges, Evidence};
use whyslow_facts::classify::{Origin, Purpose};
use whyslow_facts::engine::{Facts, need};
use whyslow_facts::flat::{Breakdown, FlatProfile, RowName};
use whyslow_facts::names::{pattern_for, short_name};
use whyslow_facts::step_times::StepTimes;
use whyslow_model::{Measure, OrderBy, OrderedMap, OrderedSet, Role, Unit, View, counted, percent};

use super::faults::faults;
use super::overhead::discounted;
use super::recording;
use super::wording::{Profile, all_of, heaviest_pieces, part_of, tree_command};
use crate::claim::{Claim, Standing};
use crate::rule::{Check, Found, Rule};

const MOST_HOTSPOTS: usize = 3;
/// The functions that a page shows beside one.
const MOST_SHOWN: usize = 10;
/// The share below which a function is no hotspot, unless it is the largest.
const HOTSPOT_SHARE: f64 = 0.05;
/// Nor is it with fewer samples.
const FEWEST_SAMPLES: f64 = 3.0;
/// The ratio of maximum to mean from which a hotspot is called uneven.
const UNEVEN: f64 = 1.2;
/// The share of a hotspot from which it is said to be the function's own work.
const ITSELF: f64 = 0.9;

pub(super) const RULES: &[Rule] = &[Rule {
    kind: "hotspot",
    help: "A function takes much of the time or memory, together with the library code that it calls, for no known reason.",
    views: &[View::Callers, View::TimelineSearch, View::Table("frames")],
    needs: &[need::<Charges>(), need::<FlatProfile>(), need::<StepTimes>()],
    check: Check::Run(check),
    #[cfg(test)]
    trial: tests::TRIAL,
}];

/// A function's charges, the largest first.
struct Hotspot<'a> {
    charges: Vec<&'a Charge>,
    /// Whether other charges of the function are a fault.
    is_rest: bool,
}

impl Hotspot<'_> {
    fn sum(&self, part: impl Fn(&Charge) -> f64) -> f64 {
        self.charges.iter().map(|charge| part(charge)).sum()
    }

    fn amount(&self) -> f64 {
        self.sum(|charge| charge.amount - charge.waited)
    }
}

fn check(facts: &Facts, found: &mut Found) {
    let flat = facts.get::<FlatProfile>();
    let frames = flat.and_then(|flat| flat.in_steps.as_ref().or(flat.frames.as_ref()));
    if let Some(profile) = Profile::of(facts) {
        recording::judge(profile, found);
        hotspots(profile).iter().for_each(|hotspot| found.claim(claim(profile, hotspot, frames)));
    } else if let Some(frames) = frames.filter(|_| facts.query.selection.metric.is_some()) {
        // A derived metric, such as imbalance, has rows but no charges.
        by_name(facts, frames, MOST_HOTSPOTS, found);
    }
    if let Some(samples) = flat.and_then(|flat| flat.samples.as_ref()) {
        by_name(facts, samples, 2, found);
    }
}

fn hotspots(profile: Profile<'_>) -> Vec<Hotspot<'_>> {
    let (tree, charges) = (&profile.costs.tree, &profile.charges.charges);
    let purposes: OrderedSet<Purpose> = charges.iter().filter_map(|charge| charge.purpose).collect();
    let faults: Vec<_> = purposes.into_iter().flat_map(|purpose| faults(profile, purpose)).collect();
    let at_fault: Vec<&Charge> = faults.iter().flat_map(|fault| fault.charges.iter().copied()).collect();
    let function =
        |charge: &Charge| tree.frame_number(tree.function(charge.place.or(charge.named).unwrap_or(ROOT)));
    // Charges do not overlap, so the heaviest node tells them apart.
    let claimed: OrderedSet<usize> = at_fault.iter().map(|charge| charge.heaviest).collect();
    let faulty: OrderedSet<usize> = at_fault.into_iter().map(function).collect();

    let mut functions: OrderedMap<usize, Hotspot<'_>> = OrderedMap::default();
    for charge in
        charges.iter().filter(|charge| is_work(profile, charge) && !claimed.contains(&charge.heaviest))
    {
        let new = || Hotspot { charges: Vec::new(), is_rest: faulty.contains(&function(charge)) };
        functions.entry(function(charge)).or_insert_with(new).charges.push(charge);
    }
    let mut hotspots: Vec<_> = functions.into_values().filter(|hotspot| hotspot.amount() > 0.0).collect();
    hotspots.order_by(|left, right| right.amount().total_cmp(&left.amount()));
    let least = HOTSPOT_SHARE * profile.charges.whole;
    let is_sure = |hotspot: &Hotspot<'_>| {
        profile.charges.quality.samples.is_none()
            || hotspot.sum(|charge| charge.count.unwrap_or(0.0)) >= FEWEST_SAMPLES
    };
    let is_only_news =
        faults.is_empty() && profile.charges.off_cpu.is_none_or(|off_cpu| off_cpu.evidence == Evidence::Gaps);
    let is_shown = |(place, hotspot): &(usize, Hotspot<'_>)| {
        *place == 0 && is_only_news
            || hotspot.amount() >= least && is_sure(hotspot) && hotspot.charges[0].heaviest != ROOT
    };
    hotspots
        .into_iter()
        .take(MOST_HOTSPOTS)
        .enumerate()
        .filter(is_shown)
        .map(|(_, hotspot)| hotspot)
        .collect()
}

/// Whether `charge` is something that the program does, and not waiting or the runtime's own affairs.
fn is_work(profile: Profile<'_>, charge: &Charge) -> bool {
    let is_waiting = match charge.place {
        Some(place) => profile.costs.tree.frame(place).role == Role::Wait,
        None => false,
    };
    let is_delay = matches!(profile.metric().measure, Measure::Blocked | Measure::LockHeld);
    let is_idle = charge.purpose == Some(Purpose::Wait) && profile.metric().measure != Measure::Cpu;
    let is_aside = matches!(charge.purpose, Some(Purpose::Harness | Purpose::Bookkeeping))
        || charge.purpose == Some(Purpose::Import)
            && !charge.is_own_code
            && !charge.named.is_some_and(|named| profile.costs.class(named).is_installed);
    // What has neither a name nor a caller is a fault of the recording.
    let is_lost = charge.place.is_none() && charge.named.is_none() && charge.heaviest != ROOT;
    let is_entry = !profile.costs.is_code(charge.heaviest);
    !(is_waiting || is_delay || is_idle || is_aside || is_lost || is_entry) && profile.keeps(charge)
}

fn claim(profile: Profile<'_>, hotspot: &Hotspot<'_>, frames: Option<&Breakdown>) -> Claim {
    let (main, amount) = (hotspot.charges[0], hotspot.amount());
    let node = main.place.or(main.named).unwrap_or(ROOT);
    let is_itself = hotspot.sum(|charge| charge.own) >= ITSELF * amount;
    let claim = Claim::new(Standing::Hotspot, message(profile, hotspot, node, is_itself, frames));
    discounted(profile, profile.weigh(claim, amount, None), &hotspot.charges)
        .about::<CallCosts>(hotspot.charges.iter().flat_map(|charge| charge.pieces.iter().copied()))
        .at_source(profile.source(node))
        .at_path([if node == ROOT { OUTSIDE } else { profile.name(node) }])
        .next(if is_itself { profile.callers(node) } else { profile.callees(node) })
}

/// What a hotspot costs, what in, who calls it and how uneven it is.
fn message(
    profile: Profile<'_>,
    hotspot: &Hotspot<'_>,
    node: usize,
    is_itself: bool,
    frames: Option<&Breakdown>,
) -> String {
    let (costs, amount) = (profile.costs, hotspot.amount());
    if node == ROOT {
        return format!("Code outside any frame or region takes {}.", profile.of_whole(amount));
    }
    if hotspot.charges[0].purpose == Some(Purpose::Collection)
        && !hotspot.charges[0].is_own_code
        && profile.is_time()
    {
        return format!("The garbage collector takes {}.", profile.of_whole(amount));
    }
    let (name, frame) = (profile.subject(node), costs.tree.frame(costs.tree.function(node)));
    let module = costs.tree.names[frame.module].rsplit(['/', '\\']).next().unwrap_or_default();
    let is_foreign = costs.class(node).origin == Origin::Library
        && !costs.class(node).is_stripped
        && !module.is_empty()
        && !name.contains(module);
    let name = if is_foreign { format!("{name} (in {module})") } else { name };
    let verb = if profile.metric().unit == Unit::Bytes { "accounts for" } else { "takes" };
    let subject = match (is_itself, hotspot.charges[0].is_own_code) {
        _ if hotspot.is_rest => format!("The rest of {name}"),
        _ if costs.class(node).is_stripped => name,
        (true, _) => format!("{name} itself"),
        (false, true) => format!("{name}, with the library code that it calls,"),
        (false, false) => format!("{name}, with its callees,"),
    };
    let mut message = format!("{subject} {verb} {}", profile.of_whole(amount));
    match hotspot.sum(|charge| charge.count.unwrap_or(0.0)) {
        ..=1.0 => {}
        // Otherwise the count includes the calls of the library functions that are charged to it.
        calls if costs.counts_calls && hotspot.sum(|charge| charge.own) >= amount => {
            message += &format!(", in {}", counted(calls as usize, "call"))
        }
        samples if profile.charges.quality.samples.is_some() && samples != amount => {
            message += &format!(", in {}", counted(samples as usize, "sample"))
        }
        _ => {}
    }
    message += ".";
    let library =
        hotspot.charges.iter().filter(|charge| charge.named.is_some() && charge.is_own_code && !is_itself);
    if let Some(call) =
        library.max_by(|left, right| (left.amount - left.own).total_cmp(&(right.amount - right.own)))
    {
        let call = profile.function(call.named.unwrap_or(node));
        message += &match hotspot.sum(|charge| charge.own) / amount {
            own if own > 0.5 => {
                format!(" Its own code is {} of that, and its costliest call is {call}.", percent(own))
            }
            _ => format!(" Its costliest call is {call}."),
        };
    }
    message += &caller_sentence(profile, hotspot, node).unwrap_or_default();
    let host = costs
        .nearest_user(hotspot.charges[0].heaviest)
        .filter(|_| hotspot.charges[0].is_own_code && is_itself);
    if let Some(host) = host.filter(|&host| profile.name(host) != profile.name(node)) {
        message +=
            &format!(" It was inlined into {}, under which the tables list it.", profile.function(host));
    }
    let row = RowName { name: profile.name(node), file: &costs.tree.names[frame.file] };
    message + &frames.filter(|_| is_itself).and_then(|frames| uneven(frames, row)).unwrap_or_default()
}

/// Names the user's function under which more than half of the hotspot lies.
fn caller_sentence(profile: Profile<'_>, hotspot: &Hotspot<'_>, node: usize) -> Option<String> {
    let (tree, name) = (&profile.costs.tree, profile.name(node));
    let mut callers: OrderedMap<String, f64> = OrderedMap::default();
    for (piece, amount) in heaviest_pieces(hotspot.charges.iter().copied()) {
        let own = tree.ancestry(piece).find(|&at| profile.name(at) == name).unwrap_or(node);
        if let Some(caller) = profile.caller(own) {
            *callers.entry(profile.function(caller)).or_default() += amount;
        }
    }
    let (caller, amount) = callers.into_iter().max_by(|left, right| left.1.total_cmp(&right.1))?;
    match amount / hotspot.sum(|charge| charge.amount) {
        0.995.. => Some(format!(" All of it is under {caller}.")),
        share if share > 0.5 => Some(format!(" Most of it is under {caller}.")),
        _ => None,
    }
}

fn uneven(frames: &Breakdown, row: RowName<'_>) -> Option<String> {
    let parts = &frames.parts;
    if !parts.are_comparable() {
        return None;
    }
    let spread = frames.detail(frames.flat.position(row)?).own_spread.over(parts)?;
    // In a scheduler's trace each row is a thread, which of course runs on that thread only.
    let part = spread.max_at.filter(|part| !part.starts_with(row.name))?;
    // Threads that never run a function have other work, or lived at another time.
    let is_shared = parts.are_ranks() || spread.min > 0.0;
    (is_shared && spread.max >= UNEVEN * spread.mean).then(|| {
        let (most, times) = (frames.flat.metric.unit.show(spread.max), spread.max / spread.mean);
        format!(" It is uneven over the {}: {part} has {most}, {times:.1} times the mean.", parts.describe())
    })
}

/// The largest rows of a metric that has no charges.
fn by_name(facts: &Facts, frames: &Breakdown, most: usize, found: &mut Found) {
    let (metric, whole) = (&frames.flat.metric, frames.scale);
    let mut rows = frames.flat.ranked(|totals| totals.own);
    rows.retain(|(named, row)| {
        facts.query.filter.keeps(named.name) && row.role != Role::Wait && row.own > 0.0
    });
    let shown: Vec<_> =
        rows.iter().take(MOST_SHOWN).map(|(named, row)| (short_name(named.name), row.own)).collect();
    for (place, (RowName { name, .. }, row)) in rows.into_iter().take(most).enumerate() {
        if place > 0 && row.own < HOTSPOT_SHARE * whole {
            break;
        }
        let cost = part_of(row.own, whole, &metric.unit, &all_of(metric));
        let message = format!("{} itself takes {cost}.", short_name(name));
        let next = tree_command(facts, &["--bottom-up", "--filter", &pattern_for(name)], Some(&metric.name));
        let claim = Claim::new(Standing::Hotspot, message).at_stake(row.own, whole, metric.unit.clone());
        let claim = claim.one_of("by the function that spends it", shown.clone(), place);
        found.claim(claim.of_metric(Some(&metric.name)).at_path([name]).next(next));
    }
}

#[cfg(test)]
mod tests {
    use crate::scene::Scene;
    use crate::trial::Trial;

    pub const TRIAL: Trial = Trial {
        planted: || Scene::file("main.main;main.solve 90\nmain.main;main.load 10\n"),
        near_miss: || {
            Scene::file("runtime.mcall;runtime.schedule 90\ntesting.(*B).runN;runtime.chanrecv1 10\n")
        },
        fixed: Some(|| Scene::file("main.main;main.solve 30\nmain.main;main.load 10\n")),
    };
}
