//! How a profile's threads share the work: phases in which one runs alone, and Python threads that take turns.

use whyslow_model::{Map, Measure, MetricId, OrderBy, OrderEntries, OrderedMap, Result, Run, Sample, Wants};

use crate::classify::{Classes, Language, Parallel, Purpose};
use crate::engine::{Fact, Facts, File, Part, Query};
use crate::statistics::median;

/// A thread runs alone if it has this many samples in a row. The scheduler's slices are much shorter.
const ALONE_SAMPLES: usize = 25;
/// A thread takes part in a stretch, or in a function, from this share of it.
const MEMBER_SHARE: f64 = 0.03;

/// A process that runs the user's code on several threads at times, and on one at others.
#[derive(Debug)]
pub struct Phases {
    /// What one thread ran alone, by the user's function, the largest first.
    pub serial: Vec<(String, f64)>,
    /// What several threads ran together.
    pub parallel: f64,
    /// How many did.
    pub threads: f64,
}

/// By path, the innermost function of the user's own code.
fn owners(run: &Run, classes: &Classes) -> Vec<Option<whyslow_model::FrameId>> {
    let mut owners = vec![None];
    for (_, parent, frame) in run.profile.paths.iter() {
        owners.push(if classes[frame].is_user() { Some(frame) } else { owners[parent.index()] });
    }
    owners
}

/// The metric that the profile leads with, if it has several threads and measures time.
fn timed_metric(file: &File<'_>) -> Option<MetricId> {
    let run = file.run;
    let (id, metric) = run.tree_metric(file.query.selection.metric.as_deref())?;
    let is_time = matches!(metric.measure, Measure::Cpu | Measure::Wall | Measure::Unknown);
    if run.locations.len() > 1 && is_time && file.range.is_none() { id } else { None }
}

/// The threads with a real part in `samples`.
fn members(samples: &[&Sample]) -> usize {
    let mut counts: Map<_, f64> = Map::default();
    samples.iter().for_each(|sample| *counts.entry(sample.value.location).or_default() += 1.0);
    counts.values().filter(|&&count| count >= MEMBER_SHARE * samples.len() as f64).count()
}

/// How many threads ran at once: the samples in a stretch, against the most that one thread can have.
fn concurrency(samples: &[&Sample], interval: f64) -> f64 {
    let length = samples.last().map_or(0, |last| last.time - samples[0].time) as f64;
    samples.len() as f64 * interval / (length + interval)
}

impl Fact for Phases {
    type Part = Self;

    fn wants(_query: &Query) -> Wants {
        Wants { sample_times: true, ..Wants::default() }
    }

    fn gather(file: &File<'_>) -> Result<Option<Self>> {
        let run = file.run;
        let Some(metric) = timed_metric(file).filter(|id| run.metrics[id.index()].measure == Measure::Cpu)
        else {
            return Ok(None);
        };
        if run.timeline.samples.is_empty() {
            return Ok(None);
        }
        let classes = file.index::<Classes>();
        // OpenMP and MPI have rules of their own, which know what an idle thread looks like.
        let is_parallel_runtime = |part| part != Parallel::PosixSync;
        if classes.iter().any(|class| class.parallel.is_some_and(is_parallel_runtime)) {
            return Ok(None);
        }
        let owners = owners(run, &classes);
        let owner = |sample: &Sample| owners[sample.value.path.index()];
        let mut samples: Vec<&Sample> =
            run.timeline.samples.iter().filter(|sample| sample.metric == metric).collect();
        // The threads of a runtime, such as its collector's, do not make a program parallel.
        let mut runs_user_code = vec![false; run.locations.len()];
        samples
            .iter()
            .for_each(|sample| runs_user_code[sample.value.location.index()] |= owner(sample).is_some());
        samples.retain(|sample| runs_user_code[sample.value.location.index()]);
        samples.order_by_key(|sample| sample.time);

        let mut serial: OrderedMap<String, f64> = OrderedMap::default();
        let (mut shared, mut gaps) = (vec![Vec::new()], Vec::new());
        for stretch in samples.chunk_by(|left, right| left.value.location == right.value.location) {
            if stretch.len() < ALONE_SAMPLES {
                shared.last_mut().into_iter().for_each(|last| last.extend_from_slice(stretch));
                continue;
            }
            shared.push(Vec::new());
            gaps.extend(stretch.windows(2).map(|pair| (pair[1].time - pair[0].time) as f64));
            for (frame, sample) in stretch.iter().filter_map(|sample| Some((owner(sample)?, sample))) {
                match serial.get_mut(run.label(frame)) {
                    Some(sum) => *sum += sample.value.amount,
                    None => _ = serial.insert(run.label(frame).to_owned(), sample.value.amount),
                }
            }
        }
        shared.retain(|stretch| stretch.len() >= ALONE_SAMPLES && members(stretch) > 1);
        let (Some(threads), Some(interval)) =
            (median(shared.iter().map(|each| members(each) as f64)), median(gaps))
        else {
            return Ok(None);
        };
        // More threads than cores do not run at once, and a busy machine has fewer to give than an idle one.
        let cores =
            shared.iter().map(|stretch| concurrency(stretch, interval)).fold(0.0, f64::max).round().max(2.0);
        let parallel = shared.iter().flatten().map(|sample| sample.value.amount).sum();
        // What also runs in parallel is the tail of a parallel phase, or the share of a thread that had a core alone.
        let mut together: Map<&str, f64> = Map::default();
        for (frame, sample) in shared.iter().flatten().filter_map(|sample| Some((owner(sample)?, sample))) {
            *together.entry(run.label(frame)).or_default() += sample.value.amount;
        }
        serial.retain(|name, alone| {
            together.get(name.as_str()).is_none_or(|together| *together < 0.5 * *alone)
        });
        serial.order_by(|_, left, _, right| right.total_cmp(left));
        Ok(Some(Self { serial: serial.into_iter().collect(), parallel, threads: threads.min(cores) }))
    }

    fn merge(parts: Vec<Part<Self>>, _run: &Facts) -> Result<Option<Self>> {
        let is_alone = parts.len() == 1;
        Ok(parts.into_iter().next().filter(|_| is_alone).map(|part| part.summary))
    }
}

/// The Python function in which the threads of one process spend most time together.
#[derive(Debug)]
pub struct SharedPython {
    pub function: String,
    pub threads: usize,
    /// The self time of all the user's Python functions on those threads.
    pub amount: f64,
}

impl Fact for SharedPython {
    type Part = Self;

    fn gather(file: &File<'_>) -> Result<Option<Self>> {
        let (run, Some(metric)) = (file.run, timed_metric(file)) else { return Ok(None) };
        let classes = file.index::<Classes>();
        if !classes.iter().any(|class| class.language == Language::Python) {
            return Ok(None);
        }
        // By path, the user's function, unless the interpreter is let go below it.
        let mut running = vec![None];
        for (_, parent, frame) in run.profile.paths.iter() {
            let class = classes[frame];
            running.push(match class.language {
                _ if run.frames[frame].kind.is_inside() => running[parent.index()],
                _ if class.purpose.is_some_and(Purpose::blocks) => None,
                Language::Python if class.is_user() => Some(frame),
                Language::Python if !class.is_installed => running[parent.index()],
                _ if class.purpose == Some(Purpose::Gil) => running[parent.index()],
                _ => None,
            });
        }
        // By process and function, the time of each thread.
        let mut times: OrderedMap<_, Map<_, f64>> = OrderedMap::default();
        for value in run.profile.values(metric) {
            if let Some(frame) = running[value.path.index()] {
                let process = &run.locations[value.location.index()].group;
                *times.entry((process, frame)).or_default().entry(value.location).or_default() +=
                    value.amount;
            }
        }
        let mut shared: Vec<_> = times
            .iter()
            .filter_map(|(&(process, frame), threads)| {
                let sum: f64 = threads.values().sum();
                let most = threads.values().fold(0.0_f64, |most, &time| most.max(time));
                let members = threads.values().filter(|&&time| time >= MEMBER_SHARE * sum).count();
                (members > 1 && most < 0.8 * sum).then_some((process, frame, members, sum))
            })
            .collect();
        shared.order_by(|left, right| right.3.total_cmp(&left.3));
        let Some(&(process, frame, threads, _)) = shared.first() else { return Ok(None) };
        let amount = shared.iter().filter(|each| each.0 == process).map(|each| each.3).sum();
        Ok(Some(Self { function: run.label(frame).to_owned(), threads, amount }))
    }

    fn merge(parts: Vec<Part<Self>>, _run: &Facts) -> Result<Option<Self>> {
        Ok(parts
            .into_iter()
            .map(|part| part.summary)
            .max_by(|left, right| left.amount.total_cmp(&right.amount)))
    }
}
