//! Self and total by name, from spans or from a call tree.

use std::fmt;
use std::str::FromStr;

use whyslow_model::{
    CallTree, Error, Frame, Interval, Job, Location, Metric, MetricId, OrderedMap, PathId, Result, Role, Run,
    Span, StrId,
};

/// What rows are grouped by. Parsed from `name`, `category`, `thread` or `arg:KEY`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Group {
    /// The frame's name.
    #[default]
    Name,
    /// The producer's category.
    Category,
    /// The thread, stream or core.
    Thread,
    /// The value of a span argument. Dots reach into nested objects.
    Argument(String),
}

impl FromStr for Group {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(key) = ["arg:", "args.", "arg="].iter().find_map(|prefix| text.strip_prefix(prefix)) {
            return Ok(Self::Argument(key.to_owned()));
        }
        match text.to_lowercase().as_str() {
            "name" => Ok(Self::Name),
            "category" | "cat" => Ok(Self::Category),
            "thread" | "location" => Ok(Self::Thread),
            _ => Err(Error::usage(format!(
                "cannot group by '{text}'; use name, category, thread or arg:{text}"
            ))),
        }
    }
}

impl fmt::Display for Group {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name => out.write_str("name"),
            Self::Category => out.write_str("category"),
            Self::Thread => out.write_str("thread"),
            Self::Argument(key) => write!(out, "arg:{key}"),
        }
    }
}

/// The figures of one row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Totals {
    /// Spans, calls or samples, if the source counts them.
    pub count: Option<f64>,
    pub own: f64,
    pub total: f64,
    /// That of the row's first frame.
    pub role: Role,
}

impl Totals {
    fn add(&mut self, other: Self) {
        self.count = self.count.zip(other.count).map(|(left, right)| left + right);
        self.own += other.own;
        self.total += other.total;
    }
}

/// One metric of one run, by name.
#[derive(Clone, Debug)]
pub(crate) struct Flat {
    pub metric: Metric,
    pub rows: OrderedMap<String, Totals>,
}

/// What to add up.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub by: &'a Group,
    pub range: Option<Interval>,
    /// Whether a span inside another of its row adds to the row's total, as in a plain sum.
    pub repeat_recursion: bool,
}

impl Flat {
    pub fn new(run: &Run, (id, metric): (Option<MetricId>, Metric), query: Query<'_>) -> Result<Self> {
        let rows = match (id, query.by) {
            (None, _) => of_spans(run, query),
            (Some(_), Group::Argument(_)) => {
                return Err(Error::missing_data(format!(
                    "{} is not recorded by span, so it has no arguments",
                    metric.name
                )));
            }
            (Some(_), _) => of_tree(run, &run.call_tree(id, query.range)?, query.by),
        };
        let mut flat = Self { metric, rows: OrderedMap::default() };
        flat.add(rows.into_iter().map(|(key, totals)| (row_name(run, query.by, key), totals)));
        Ok(flat)
    }

    /// The operations that belong to no thread. They overlap, so they have a total but no self time.
    pub fn of_async(run: &Run, range: Interval) -> Self {
        let mut by_label: OrderedMap<StrId, Totals> = OrderedMap::default();
        for span in run.timeline.async_spans.iter().map(|operation| operation.span) {
            if let Some(part) = span.interval().within(range) {
                let one = Totals { count: Some(1.0), total: part.duration() as f64, ..Totals::default() };
                by_label.entry(run.frames[span.frame].label).and_modify(|sum| sum.add(one)).or_insert(one);
            }
        }
        let rows =
            by_label.into_iter().map(|(label, totals)| (run.strings[label].to_owned(), totals)).collect();
        Self { metric: Metric::new("time", run.info.clock.unit()), rows }
    }

    pub fn merge(&mut self, other: Self) {
        self.add(other.rows);
    }

    pub fn merge_optional(into: &mut Option<Self>, other: Option<Self>) {
        match (into, other) {
            (Some(flat), Some(more)) => flat.merge(more),
            (into, more) => *into = into.take().or(more),
        }
    }

    /// The sum of all self values.
    pub fn whole(&self) -> f64 {
        self.rows.values().map(|totals| totals.own).sum()
    }

    /// The rows, largest `measure` first, with ties in order of name.
    pub fn ranked(&self, measure: impl Fn(&Totals) -> f64) -> Vec<(&str, Totals)> {
        let mut rows: Vec<_> = self.rows.iter().map(|(name, &totals)| (name.as_str(), totals)).collect();
        rows.sort_by(|left, right| measure(&right.1).total_cmp(&measure(&left.1)).then(left.0.cmp(right.0)));
        rows
    }

    fn add(&mut self, rows: impl IntoIterator<Item = (String, Totals)>) {
        for (name, totals) in rows {
            self.rows.entry(name).and_modify(|sum| sum.add(totals)).or_insert(totals);
        }
    }
}

/// Rows are keyed by an index: of a location when grouped by thread, else of a string.
fn key_count(run: &Run) -> usize {
    run.strings.count().max(run.locations.len())
}

fn frame_key(frame: &Frame, by: &Group) -> usize {
    if *by == Group::Category { frame.category.index() } else { frame.label.index() }
}

fn row_name(run: &Run, by: &Group, key: usize) -> String {
    match by {
        Group::Thread => location_name(run, &run.locations[key]),
        Group::Category | Group::Argument(_) if key == StrId::EMPTY.index() => "(none)".to_owned(),
        _ => run.strings[StrId::new(key)].to_owned(),
    }
}

/// A location's name, told apart from those of the same job's other files.
fn location_name(run: &Run, location: &Location) -> String {
    match run.info.job {
        Some(Job::Rank { rank, size }) if size != Some(1) => format!("rank {rank} / {}", location.name),
        _ => location.name.clone(),
    }
}

fn of_spans(run: &Run, query: Query<'_>) -> Vec<(usize, Totals)> {
    let range = query.range.unwrap_or(Interval::ALL);
    let frames: Vec<(usize, Role)> =
        run.frames.iter().map(|frame| (frame_key(frame, query.by), frame.role)).collect();
    let argument = if let Group::Argument(key) = query.by { run.strings.find(key) } else { None };
    let value_of = |span: &Span| run.timeline.tag(span.tag)?.argument(argument?);

    // With each row, the track and end of its latest outermost span.
    let mut rows = vec![(Totals::default(), usize::MAX, 0_i64); key_count(run)];
    for (position, track) in run.timeline.tracks.iter().enumerate() {
        for nested in run.nest(track, range) {
            let span = &track.spans[nested.index()];
            let (by_frame, role) = frames[span.frame.index()];
            let key = match query.by {
                Group::Thread => track.location.index(),
                Group::Argument(_) => value_of(span).unwrap_or_default().index(),
                _ => by_frame,
            };
            let (totals, outer_track, outer_end) = &mut rows[key];
            if totals.count.is_none() {
                totals.role = role;
            }
            *totals.count.get_or_insert(0.0) += 1.0;
            totals.own += nested.self_time as f64;
            if query.repeat_recursion || *outer_track != position || span.end > *outer_end {
                totals.total += span.interval().within(range).map_or(0, Interval::duration) as f64;
                (*outer_track, *outer_end) = (position, span.end);
            }
        }
    }
    rows.into_iter()
        .map(|(totals, ..)| totals)
        .enumerate()
        .filter(|(_, totals)| totals.count.is_some())
        .collect()
}

fn of_tree(run: &Run, tree: &CallTree<'_>, by: &Group) -> Vec<(usize, Totals)> {
    let frame_of = |path| tree.paths.split(path).map(|(_, frame)| &run.frames[frame]);
    let mut rows =
        vec![Totals { count: tree.counts.as_ref().map(|_| 0.0), ..Totals::default() }; key_count(run)];
    let key_of = |value: &whyslow_model::Value| match by {
        Group::Thread => value.location.index(),
        _ => frame_of(value.path).map_or(StrId::EMPTY.index(), |frame| frame_key(frame, by)),
    };
    let mut inclusive = vec![0.0; tree.paths.count()];
    for value in tree.values.iter() {
        rows[key_of(value)].own += value.amount;
        inclusive[value.path.index()] += value.amount;
    }
    for value in tree.counts.iter().flat_map(|counts| counts.iter()) {
        *rows[key_of(value)].count.get_or_insert(0.0) += value.amount;
    }
    tree.paths.accumulate(&mut inclusive);

    if *by != Group::Thread {
        let mut children = vec![Vec::new(); tree.paths.count()];
        tree.paths.iter().for_each(|(path, parent, _)| children[parent.index()].push(path));
        // A depth-first walk that counts each row's frames on the stack, so recursion adds once.
        let mut on_stack = vec![0_u32; rows.len()];
        let mut pending: Vec<(PathId, bool)> = children[0].iter().rev().map(|&path| (path, true)).collect();
        while let Some((path, entering)) = pending.pop() {
            let frame = frame_of(path).expect("the root is not walked");
            let key = frame_key(frame, by);
            if !entering {
                on_stack[key] -= 1;
                continue;
            }
            if on_stack[key] == 0 {
                rows[key].total += inclusive[path.index()];
                rows[key].role = frame.role;
            }
            on_stack[key] += 1;
            pending.push((path, false));
            pending.extend(children[path.index()].iter().rev().map(|&child| (child, true)));
        }
    }
    rows.iter_mut().for_each(|totals| totals.total = totals.total.max(totals.own));
    let used = |totals: &Totals| totals.total != 0.0 || totals.count.is_some_and(|count| count > 0.0);
    rows.into_iter().enumerate().filter(|(_, totals)| used(totals)).collect()
}
