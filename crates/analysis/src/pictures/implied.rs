//! Tracks and arrows that a run implies without holding them as such.

use whyslow_model::{
    FrameId, Interval, LocationId, LocationKind, Map, OrderBy, OrderedMap, OrderedSet, PathId, Role, Run,
    Sample, Span, SpanRef, TagId, TaskKey, ThreadState, Track,
};

use super::lane::Place;
use super::look::Look;

/// A sample lasts until the next, unless that is this many usual gaps away and the thread has slept.
const LONGEST_GAP: i64 = 4;
/// The tasks, virtual ones included, that are looked at for the successors of one.
const MOST_SUCCESSORS: usize = 256;

pub(super) fn place(run: &Run, location: LocationId, aside: Option<&'static str>) -> Place {
    let location = &run.locations[location.index()];
    let (name, group) = (location.name.clone(), location.group.clone());
    Place { name, group, kind: location.kind, rank: location.rank.or(run.info.rank()), aside }
}

fn track_of(mut spans: Vec<Span>) -> Track {
    spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
    Track { location: LocationId::default(), spans }
}

/// Async operations and instants, a track for each process.
pub(super) fn unthreaded(run: &Run) -> Vec<(Place, Track)> {
    let mut groups: OrderedMap<_, Vec<Span>> = OrderedMap::default();
    for each in &run.timeline.async_spans {
        groups.entry((each.group, "async operations")).or_default().push(each.span);
    }
    for each in &run.timeline.instants {
        let span = Span { start: each.time, end: each.time, frame: each.frame, tag: each.tag };
        groups.entry((each.group, "instants")).or_default().push(span);
    }
    let lane = |((group, what), spans)| {
        let (group, rank) = (run.strings[group].to_owned(), run.info.rank());
        (Place { group, rank, aside: Some(what), ..Place::default() }, track_of(spans))
    };
    groups.into_iter().map(lane).collect()
}

/// What each CPU ran, and each thread's states.
pub(super) fn thread_states(run: &Run, looks: &mut Vec<Look>) -> Vec<(Place, Track)> {
    let Some(states) = run.schedule.as_ref().map(|schedule| &schedule.threads) else { return Vec::new() };
    let first = looks.len();
    let named = [("running", Role::Work), ("waiting for a CPU", Role::Comm), ("blocked", Role::Wait)];
    let threads = states.threads.iter().map(|(_, name)| (name.as_str(), Role::Work));
    let look = |(label, role): (&str, Role)| Look { label: label.to_owned(), role, ..Look::default() };
    // The viewer's legend lists this category by name.
    looks.extend(named.map(|each| Look { category: "thread state".to_owned(), ..look(each) }));
    looks.extend(threads.map(look));

    let mut cpus: OrderedMap<u32, Vec<Span>> =
        states.cpus.iter().map(|&(cpu, _)| (cpu, Vec::new())).collect();
    let mut threads = vec![Vec::new(); states.threads.len()];
    for stretch in &states.stretches {
        let Interval { start, end } = stretch.time;
        let span = |look: usize| Span { start, end, frame: FrameId::new(first + look), tag: TagId::NONE };
        threads[stretch.thread as usize].push(span(match stretch.state {
            ThreadState::Running(cpu) => {
                cpus.entry(cpu).or_default().push(span(named.len() + stretch.thread as usize));
                0
            }
            ThreadState::Runnable => 1,
            ThreadState::Blocked => 2,
            ThreadState::Sleeping => continue,
        }));
    }
    // Beside spans, time on a CPU would count twice.
    let aside = (!run.timeline.tracks.is_empty()).then_some("scheduled");
    let cpus = cpus.into_iter().map(|(cpu, spans)| {
        let (name, group) = (format!("CPU {cpu}"), "CPUs".to_owned());
        (Place { name, group, kind: LocationKind::Core, rank: None, aside }, track_of(spans))
    });
    let threads = states.threads.iter().zip(threads).map(|((tid, name), spans)| {
        let (name, group) = (format!("{name} ({tid})"), "Threads".to_owned());
        (Place { name, group, aside: Some("state"), ..Place::default() }, track_of(spans))
    });
    cpus.chain(threads).collect()
}

/// Stack samples as spans: a frame lasts as long as successive samples hold it.
pub(super) fn sampled(run: &Run) -> Vec<(Place, Track)> {
    let samples = &run.timeline.samples;
    let has_states = run.schedule.as_ref().is_some_and(|schedule| !schedule.threads.is_empty());
    let mut by_location: OrderedMap<LocationId, Vec<&Sample>> = OrderedMap::default();
    for sample in samples.iter().filter(|sample| !has_states && sample.metric == samples[0].metric) {
        by_location.entry(sample.value.location).or_default().push(sample);
    }
    by_location.values_mut().for_each(|samples| samples.order_by_key(|sample| sample.time));
    let pairs = by_location.values().flat_map(|samples| samples.windows(2));
    let mut gaps: Vec<i64> = pairs.map(|pair| pair[1].time - pair[0].time).filter(|&gap| gap > 0).collect();
    gaps.sort_unstable();
    let usual = gaps.get(gaps.len() / 2).copied().unwrap_or(1);
    let aside = (!run.timeline.tracks.is_empty()).then_some("samples");
    let lane = |(location, samples): (LocationId, Vec<&Sample>)| {
        (place(run, location, aside), Track { location, spans: spans_of_samples(run, &samples, usual) })
    };
    by_location.into_iter().map(lane).collect()
}

fn spans_of_samples(run: &Run, samples: &[&Sample], usual: i64) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    // The paths of the last sample, outermost first, each with its position in `spans`.
    let mut open: Vec<(PathId, usize)> = Vec::new();
    for (position, sample) in samples.iter().enumerate() {
        let next = samples.get(position + 1).map(|next| next.time);
        let next = next.filter(|next| next - sample.time <= usual.saturating_mul(LONGEST_GAP));
        let (start, end) = (sample.time, next.unwrap_or(sample.time.saturating_add(usual)));
        let (mut stack, mut path) = (Vec::new(), sample.value.path);
        while let Some((parent, frame)) = run.profile.paths.split(path) {
            stack.push((path, frame));
            path = parent;
        }
        stack.reverse();
        let goes_on = |((open, at), (path, _)): &(&(PathId, usize), &(PathId, FrameId))| {
            open == path && spans[*at].end == start
        };
        open.truncate(open.iter().zip(&stack).take_while(goes_on).count());
        open.iter().for_each(|&(_, at)| spans[at].end = end);
        for &(path, frame) in &stack[open.len()..] {
            open.push((path, spans.len()));
            spans.push(Span { start, end, frame, tag: TagId::NONE });
        }
    }
    track_of(spans).spans
}

/// The edges of a task graph, between the spans of its tasks. They pass through virtual tasks.
pub(super) fn task_links(run: &Run) -> Vec<[SpanRef; 2]> {
    let Some(schedule) = &run.schedule else { return Vec::new() };
    let mut successors: OrderedMap<TaskKey, Vec<TaskKey>> = OrderedMap::default();
    schedule.edges.iter().flatten().for_each(|&(from, to)| successors.entry(from).or_default().push(to));
    let mut spans: Map<(&str, i64, i64), SpanRef> = Map::default();
    for (at, span) in run.timeline.spans().take_while(|_| !successors.is_empty()) {
        let location = &run.locations[run.timeline.tracks[at.track as usize].location.index()];
        if location.kind == LocationKind::Core {
            spans.entry((&location.group, span.start, span.end)).or_insert(at);
        }
    }
    let placed = schedule.real_tasks().filter_map(|task| {
        let core = schedule.cores[task.core as usize].name.as_str();
        Some((task.key, *spans.get(&(core, task.start, task.end))?))
    });
    let placed: Map<TaskKey, SpanRef> = placed.collect();
    let mut links = Vec::new();
    for (task, next) in &successors {
        let Some(&from) = placed.get(task) else { continue };
        let mut reached: OrderedSet<TaskKey> = next.iter().copied().collect();
        for position in 0..reached.len().max(MOST_SUCCESSORS) {
            let Some(&key) = reached.get_index(position) else { break };
            match placed.get(&key) {
                Some(&to) => links.push([from, to]),
                None => reached.extend(successors.get(&key).into_iter().flatten().take(MOST_SUCCESSORS)),
            }
        }
    }
    links
}
