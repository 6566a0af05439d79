//! Long stretches of Python between a program's operators.

use whyslow_facts::classify::{Language, Purpose};
use whyslow_facts::engine::Facts;
use whyslow_facts::names::short_name;
use whyslow_facts::torch::{HostWork, HostWorkKind, Operations, Process};
use whyslow_model::{OrderBy, OrderedMap, View, percent};

use crate::claim::Claim;
use crate::rule::{Check, Found, Rule};
use crate::rules::cpu::advice_for;
use crate::rules::gpu::fix::{Fix, NEEDS, SUBSTANTIAL, WORTHWHILE, Who};

/// The most stretches that are replayed.
const MOST_STRETCHES: usize = 4;
/// A stretch that is in few steps may be a pause of the machine, unless it is this long.
const LONGEST_PAUSE_NS: f64 = 30e6;
/// From this share of a step, a stretch that the GPU waits for is said to starve it.
const IDLE_SHARE: f64 = 0.05;

pub(super) const RULES: &[Rule] = &[Rule {
    kind: "python_stretch",
    help: "The main thread spends long in Python code that calls no operator, such as preprocessing, logging \
           or garbage collection. It is named by the frames that cover it.",
    views: &[View::Timeline, View::Flame],
    needs: NEEDS,
    check: Check::Run(check),
    #[cfg(test)]
    trial: tests::TRIAL,
}];

/// The same stretch in every process that has it.
type Stretch<'a> = Vec<(Who<'a>, &'a HostWork)>;

fn check(facts: &Facts, found: &mut Found) {
    let Some(operations) = facts.get::<Operations>() else { return };
    say_what_is_missing(operations, found);
    let mut stretches: OrderedMap<(Option<&String>, &str), Stretch<'_>> = OrderedMap::default();
    for (position, process) in operations.each().enumerate() {
        for work in process.host_work.iter().filter(|work| is_the_programs(process, work)) {
            // The parts of one known cause may lie on either side of an operator.
            let known = known_cause(process, work).map(|(what, _)| what);
            let key = (work.frames.first(), known.unwrap_or(&process.names[work.after]));
            stretches.entry(key).or_default().push((Who(position, process), work));
        }
    }
    let mut stretches: Vec<Stretch<'_>> =
        stretches.into_values().filter(|each| is_on_most_ranks(operations, each)).collect();
    let time = |stretch: &Stretch<'_>| stretch.iter().map(|(_, work)| work.time()).sum::<f64>();
    stretches.order_by(|left, right| time(right).total_cmp(&time(left)));
    stretches
        .iter()
        .take(MOST_STRETCHES)
        .filter_map(|stretch| claim(facts, stretch))
        .for_each(|claim| found.claim(claim));
}

fn say_what_is_missing(operations: &Operations, found: &mut Found) {
    let mut processes = operations.each().filter(|process| process.has_operators);
    if processes.clone().any(|process| !process.has_stacks) {
        found.unchecked(
            "Which lines of the program call the operators",
            "a trace recorded with with_stack=True",
        );
    }
    if processes.any(|process| !process.has_shapes) {
        found.unchecked("How much work each operator does", "a trace recorded with record_shapes=True");
    }
}

/// Whether it is the program's own doing, and neither the profiler's nor an accident.
fn is_the_programs(process: &Process, work: &HostWork) -> bool {
    if work.kind != HostWorkKind::Python || work.purpose == Some(Purpose::Harness) {
        return false;
    }
    let times = process.by_step(&work.slices);
    let longest = times.iter().copied().fold(0.0, f64::max);
    let recurs = 2 * times.iter().filter(|&&time| time >= longest / 8.0).count() > times.len();
    let is_framework = |frame: &String| {
        frame.starts_with("torch/") || frame.contains("torch._C") || frame.starts_with("Optimizer.")
    };
    longest >= LONGEST_PAUSE_NS || recurs && !work.frames.first().is_some_and(is_framework)
}

/// What only a few ranks do for long makes them stragglers, and is no fault of the program as a whole.
fn is_on_most_ranks(operations: &Operations, stretch: &Stretch<'_>) -> bool {
    let per_step = |(who, work): &(Who<'_>, &HostWork)| work.time() / who.1.steps.max(1) as f64;
    let longest = stretch.iter().map(per_step).fold(0.0, f64::max);
    2 * stretch.iter().filter(|each| per_step(each) >= longest / 2.0).count() > operations.processes.len()
}

fn claim<'a>(facts: &'a Facts, stretch: &Stretch<'a>) -> Option<Claim> {
    let mut fix = Fix::new(facts)?;
    stretch.iter().for_each(|&(who, work)| fix.shorten_work(who, work, 0.0));
    let &(Who(_, process), work) = stretch.first()?;
    let known = known_cause(process, work);
    let saved = fix.saves(if known.is_some() { WORTHWHILE } else { SUBSTANTIAL })?;

    let unknown = if process.has_stacks { "plain Python" } else { "code that calls no operator" };
    let subject = known.map_or(unknown, |(what, _)| what);
    let mut message = format!("The host spends {} on {subject}{}.", fix.takes(), place(process, work));
    let idle = fix.each(stretch.iter().map(|(_, work)| work.idle).sum()) / fix.operations.step_length();
    if process.on_device && idle >= IDLE_SHARE {
        message += &format!(" The GPU is idle meanwhile, for {} of the time.", percent(idle.min(1.0)));
    }
    let remedy = match known {
        Some((_, remedy)) => remedy,
        None if work.frames.is_empty() => {
            message += " Garbage collection, logging and saving are common causes.";
            "Record with with_stack=True to see the code, and then run it less often or take it out of the step."
        }
        None => {
            "Take this work out of the step: do it once or less often, move it to DataLoader workers or another \
                 thread, or replace its loops with tensor operators."
        }
    };
    if process.has_stacks && work.frames.len() > 2 {
        message += &fix.inflation();
    }
    Some(fix.claim(saved, message).remedy(remedy).at_path(work.frames.first()))
}

/// `, in a, mostly in b`.
fn place(process: &Process, work: &HostWork) -> String {
    let neighbours = match (&process.names[work.after], work.before.first()) {
        ("", _) | (_, None) => String::new(),
        (after, Some(&before)) => {
            format!(" between {} and {}", short_name(after), short_name(&process.names[before]))
        }
    };
    // The outermost frame, the innermost of the program's own and what that calls, and the innermost of all.
    let own = &process.sites[work.site as usize].frame;
    let (nearest, last) =
        (work.frames.iter().rposition(|frame| frame == own), work.frames.len().saturating_sub(1));
    let is_shown = |at: usize| {
        at == 0 || at == last || nearest.is_some_and(|nearest| at == nearest || at == nearest + 1)
    };
    let shown = work.frames.iter().enumerate().filter(|(at, _)| is_shown(*at));
    let mut shown: Vec<String> = shown.map(|(_, frame)| function(frame, frame == own)).collect();
    shown.dedup();
    match &shown[..] {
        [] if neighbours.is_empty() => neighbours,
        [] => format!(",{neighbours}"),
        [only] => format!(", in {only}{neighbours}"),
        [first, inner @ ..] => format!(", in {first}, mostly in {}", inner.join(" > ")),
    }
}

/// `dumps (json/__init__.py)` for `json/__init__.py(183): dumps`. The source of the finding has the own file.
fn function(frame: &str, is_own: bool) -> String {
    let placed = frame.rsplit_once("): ").and_then(|(place, name)| Some((place.rsplit_once('(')?.0, name)));
    match placed {
        Some((_, name)) if is_own => name.to_owned(),
        Some((file, name)) => {
            let start = file.rmatch_indices('/').nth(1).map_or(0, |(slash, _)| slash + 1);
            format!("{name} ({})", &file[start..])
        }
        None => short_name(frame),
    }
}

/// What the stretch is, and its remedy.
fn known_cause(process: &Process, work: &HostWork) -> Option<(&'static str, &'static str)> {
    let has_frame = |start: &str| work.frames.iter().any(|frame| frame.starts_with(start));
    // `torch.tensor` records nothing while it reads its list, and these operators afterwards.
    let lifts = work.before.iter().any(|&name| &process.names[name] == "aten::lift_fresh");
    let (what, remedy) = if has_frame("<built-in method tensor of") || work.frames.is_empty() && lifts {
        (
            "building a tensor from Python lists with torch.tensor",
            "Build the tensor once, or from one NumPy array with torch.from_numpy, or with torch.stack.",
        )
    } else if has_frame("<built-in function collect>") || work.purpose == Some(Purpose::Collection) {
        ("garbage collection", "Remove gc.collect() from the step, or call it only every few hundred steps.")
    } else if work.frames.iter().any(|frame| frame.ends_with(": deepcopy")) {
        (
            "deep copies",
            "Copy once, outside the loop, and update the copy in place, with copy_ or load_state_dict.",
        )
    } else if work.purpose == Some(Purpose::Serialisation)
        && work.frames.iter().any(|frame| frame.contains("dump"))
    {
        (
            "serialising data",
            "Write only what is new, write it less often, or leave the writing to another process.",
        )
    } else if work.frames.is_empty() && &process.names[work.after] == "aten::detach" {
        // `state_dict` detaches each parameter.
        ("what seems to be saving a checkpoint", "Save checkpoints less often, or in the background.")
    } else {
        let advice = advice_for(work.purpose?).or_else(|| advice_for(work.purpose?.family()?))?;
        (advice.noun, advice.remedy(Language::Python))
    };
    Some((what, remedy))
}

#[cfg(test)]
mod tests {
    use crate::rules::gpu::scenes::{Job, on_gpu};
    use crate::trial::Trial;

    fn step(job: &mut Job, time: f64) {
        job.product(3000.0).within("python_function", "train.py(9): report", |job| _ = job.python(time));
    }

    // A GPU that has work queued does not wait for a short stretch.
    pub const TRIAL: Trial = Trial {
        planted: || on_gpu(|job| step(job, 9000.0)),
        near_miss: || on_gpu(|job| step(job, 2000.0)),
        fixed: Some(|| on_gpu(|job| step(job, 0.0))),
    };
}
