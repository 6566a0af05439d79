//! Spans or call paths added up into rows.

use whyslow_model::{
    CallTree, FrameId, Interval, LocationId, Map, OrderBy, PathId, Role, Run, Span, StrId, Value, Visitor,
};

use super::group::{Group, Grouping, Keys, RowName};
use super::spread::{Parts, Spreads, SpreadsBuilder, retain};
use super::totals::{RowNames, Totals};

/// The figures of the keys of a [`Group`], in order of first use.
pub(super) struct Added {
    pub names: RowNames,
    pub may_share_names: bool,
    pub totals: Vec<Totals>,
    pub own: Spreads,
    pub total: Spreads,
    /// The frame, loop or line that best says where the self value is spent. Empty if none says anything.
    pub places: Vec<Option<FrameId>>,
}

/// [`Added`] in the making. Memory follows the rows, and not the strings of the run.
struct Rows {
    /// By key.
    positions: Vec<u32>,
    keys: Vec<u32>,
    totals: Vec<Totals>,
    places: Vec<Option<FrameId>>,
    own: SpreadsBuilder,
    total: SpreadsBuilder,
}

impl Rows {
    /// Room that is not used costs little memory, whereas columns that grow side by side leave holes in the heap.
    fn new(keys: &Keys<'_>) -> Self {
        let most = keys.count();
        Self {
            positions: vec![u32::MAX; most],
            keys: Vec::with_capacity(most),
            totals: Vec::with_capacity(most),
            places: Vec::with_capacity(most),
            own: SpreadsBuilder::with_capacity(most),
            total: SpreadsBuilder::with_capacity(most),
        }
    }

    /// The position of the row for `key`, which starts with `count` and the role of `frame` if new.
    #[inline]
    fn position(&mut self, run: &Run, key: usize, frame: Option<FrameId>, count: Option<f64>) -> usize {
        if self.positions[key] == u32::MAX {
            self.positions[key] = self.keys.len() as u32;
            let role = frame.map_or(Role::Work, |frame| run.frames[frame].role);
            self.keys.push(key as u32);
            self.totals.push(Totals { count, role, ..Totals::default() });
            self.places.push(frame);
        }
        self.positions[key] as usize
    }

    fn end_part(&mut self, part: usize) {
        self.own.end_part(part);
        self.total.end_part(part);
    }

    /// The rows that `keeps` accepts.
    fn finish(self, mut naming: Keys<'_>, keeps: fn(&Totals) -> bool) -> Added {
        let Self { positions, mut keys, mut totals, places, own, total } = self;
        let mut places = Some(places).filter(|_| naming.have_places()).unwrap_or_default();
        // This makes room for the names.
        drop((positions, std::mem::take(&mut naming.of_frame)));
        let (mut own, mut total) = (own.finish(), total.finish());
        let is_kept: Vec<bool> = totals.iter().map(keeps).collect();
        retain(&mut keys, &is_kept);
        retain(&mut totals, &is_kept);
        retain(&mut places, &is_kept);
        totals.shrink_to_fit();
        own.retain(&is_kept);
        total.retain(&is_kept);
        let mut names = RowNames::default();
        for (name, file) in keys.into_iter().map(|key| naming.name(key as usize)) {
            names.push(RowName { name: &name, file });
        }
        Added { names, may_share_names: naming.may_share_names(), totals, own, total, places }
    }
}

/// Marks a row that has no span on the track yet.
const UNSEEN: i64 = i64::MIN;

/// Adds the spans of a track to their rows while it is walked.
struct Adder<'a> {
    run: &'a Run,
    query: Grouping<'a>,
    range: Interval,
    keys: &'a Keys<'a>,
    argument: Option<StrId>,
    location: LocationId,
    rows: Rows,
    /// For each row, the end of its latest outermost span on this track.
    outer_ends: Vec<i64>,
    /// The rows of this track, each with its self and total from before it.
    used: Vec<(usize, f64, f64)>,
}

impl Visitor for Adder<'_> {
    type Open = usize;

    #[inline]
    fn enter(&mut self, _: usize, span: &Span, _: Option<usize>) -> usize {
        let value = || self.run.timeline.tag(span.tag)?.argument(self.argument?);
        let key = match self.query.by {
            Group::Thread | Group::Rank => self.location.index(),
            Group::Argument(_) => value().unwrap_or_default().index(),
            _ => self.keys.of_frame[span.frame.index()],
        };
        let row = self.rows.position(self.run, key, Some(span.frame), Some(0.0));
        if row == self.outer_ends.len() {
            self.outer_ends.push(UNSEEN);
        }
        let (totals, outer_end) = (&mut self.rows.totals[row], &mut self.outer_ends[row]);
        if *outer_end == UNSEEN {
            self.used.push((row, totals.own, totals.total));
        }
        *totals.count.get_or_insert(0.0) += 1.0;
        if self.query.repeat_recursion || span.end > *outer_end {
            totals.total += span.interval().within(self.range).map_or(0, Interval::duration) as f64;
            *outer_end = span.end;
        }
        row
    }

    #[inline]
    fn own(&mut self, row: usize, time: Interval) {
        self.rows.totals[row].own += time.duration() as f64;
    }
}

pub(super) fn of_spans(run: &Run, query: Grouping<'_>, parts: &Parts) -> Added {
    let (range, keys) = (query.range.unwrap_or(Interval::ALL), Keys::new(run, query.by));
    let mut tracks: Vec<_> = run.timeline.tracks.iter().collect();
    tracks.order_by_key(|track| parts.of(track.location));
    let counts: Vec<bool> = run.frames.iter().map(|frame| !frame.role.is_overlay()).collect();
    let mut adder = Adder {
        run,
        query,
        range,
        keys: &keys,
        argument: if let Group::Argument(key) = query.by { run.strings.find(key) } else { None },
        location: LocationId::default(),
        rows: Rows::new(&keys),
        outer_ends: Vec::with_capacity(keys.count()),
        used: Vec::new(),
    };
    for (position, track) in tracks.iter().enumerate() {
        adder.location = track.location;
        track.walk(range, |span| counts[span.frame.index()], &mut adder);
        let Adder { rows, outer_ends, used, .. } = &mut adder;
        let part = parts.of(track.location);
        let part_at = |at: usize| tracks.get(at).and_then(|track| parts.of(track.location));
        let is_last = part_at(position + 1) != part;
        let is_alone = is_last && position.checked_sub(1).and_then(part_at) != part;
        for (row, own, total) in used.drain(..) {
            outer_ends[row] = UNSEEN;
            let (own, total) = (rows.totals[row].own - own, rows.totals[row].total - total);
            match part {
                Some(part) if is_alone => {
                    rows.own.add_whole(row, own, part);
                    rows.total.add_whole(row, total, part);
                }
                Some(_) => {
                    rows.own.add(row, own);
                    rows.total.add(row, total);
                }
                None => {}
            }
        }
        if let Some(part) = part.filter(|_| is_last) {
            rows.end_part(part);
        }
    }
    let Adder { rows, outer_ends, used, .. } = adder;
    drop((outer_ends, used));
    rows.finish(keys, |_| true)
}

/// `stated` gives the totals that the source states, by function.
pub(super) fn of_tree(
    run: &Run,
    tree: &CallTree<'_>,
    by: &Group,
    parts: &Parts,
    stated: impl Iterator<Item = (FrameId, f64)>,
) -> Added {
    let keys = Keys::new(run, by);
    let mut rows = Rows::new(&keys);
    let count = tree.counts.as_ref().map(|_| 0.0);
    let is_by_location = by.is_place() || matches!(by, Group::Argument(_));
    let (mut of_path, mut of_location) = (Vec::new(), Vec::new());
    if is_by_location {
        of_location
            .extend(location_keys(run, by).into_iter().map(|key| rows.position(run, key, None, count)));
    } else {
        of_path.push(rows.position(run, keys.outside(), None, count));
        for (_, parent, id) in tree.paths.iter() {
            let is_inside = run.frames[id].kind.is_inside() && parent != PathId::ROOT;
            of_path.push(if is_inside {
                of_path[parent.index()]
            } else {
                rows.position(run, keys.of_frame[id.index()], Some(id), count)
            });
        }
    }
    let row_of = |value: &Value| {
        if is_by_location { of_location[value.location.index()] } else { of_path[value.path.index()] }
    };
    tree.values.iter().for_each(|value| rows.totals[row_of(value)].own += value.amount);
    for value in tree.counts.iter().flat_map(|counts| counts.iter()) {
        *rows.totals[row_of(value)].count.get_or_insert(0.0) += value.amount;
    }

    if is_by_location {
        rows.totals.iter_mut().for_each(|totals| totals.total = totals.own);
    } else {
        add_totals(run, tree, &of_path, parts, &mut rows);
    }
    apply_stated_totals(&mut rows, &keys, stated);
    rows.finish(keys, |totals| {
        totals.own != 0.0 || totals.total != 0.0 || totals.count.is_some_and(|count| count > 0.0)
    })
}

/// Functions that share a row may call each other, so their stated totals cannot be added.
fn apply_stated_totals(rows: &mut Rows, keys: &Keys<'_>, stated: impl Iterator<Item = (FrameId, f64)>) {
    let mut by_key: Map<usize, Option<f64>> = Map::default();
    for (frame, total) in stated {
        by_key.entry(keys.of_frame[frame.index()]).and_modify(|only| *only = None).or_insert(Some(total));
    }
    for (&key, totals) in rows.keys.iter().zip(&mut rows.totals) {
        if let Some(&Some(total)) = by_key.get(&(key as usize)) {
            totals.total = total;
        }
    }
}

fn location_keys(run: &Run, by: &Group) -> Vec<usize> {
    let Group::Argument(key) = by else { return (0..run.locations.len()).collect() };
    let mut keys = vec![StrId::EMPTY.index(); run.locations.len()];
    for &(location, _, value) in run.sample_labels.iter().filter(|&&(_, label, _)| &run.strings[label] == key)
    {
        keys[location.index()] = value.index();
    }
    keys
}

/// Adds each row's total, spread and place. `of_path` gives each path's row.
fn add_totals(run: &Run, tree: &CallTree<'_>, of_path: &[usize], parts: &Parts, rows: &mut Rows) {
    let mut own = vec![0.0; of_path.len()];
    tree.values.iter().for_each(|value| own[value.path.index()] += value.amount);
    add_places(run, tree, of_path, &own, rows);

    // The root's row holds only what lies outside every frame.
    rows.totals[of_path[0]].total = own[0];
    let (mut inclusive, is_outermost) = (own, outermost(tree, of_path, rows.keys.len()));
    tree.paths.accumulate(&mut inclusive);
    for path in (1..of_path.len()).filter(|&path| is_outermost[path]) {
        rows.totals[of_path[path]].total += inclusive[path];
    }

    let parent = |path| tree.paths.split(PathId::new(path)).map(|(parent, _)| parent.index());
    parts.each(
        &tree.values,
        |value| value.path.index(),
        of_path.len(),
        parent,
        |part, paths| {
            for &(path, own, inclusive) in paths {
                rows.own.add(of_path[path], own);
                rows.total.add(
                    of_path[path],
                    if path == 0 {
                        own
                    } else if is_outermost[path] {
                        inclusive
                    } else {
                        0.0
                    },
                );
            }
            rows.end_part(part);
        },
    );
}

/// For each path, whether no path above it has the same row, so that recursion counts once.
fn outermost(tree: &CallTree<'_>, of_path: &[usize], rows: usize) -> Vec<bool> {
    // Numbered depth first, each subtree is a range. A path is outermost if it lies in no range of its row.
    let mut sizes = vec![1.0; of_path.len()];
    tree.paths.accumulate(&mut sizes);
    let (mut next_number, mut depth_first) = (vec![1; of_path.len()], vec![0; of_path.len()]);
    for (path, parent, _) in tree.paths.iter() {
        let number = next_number[parent.index()];
        next_number[parent.index()] += sizes[path.index()] as usize;
        next_number[path.index()] = number + 1;
        depth_first[number] = path.index();
    }
    let (mut range_ends, mut is_outermost) = (vec![0; rows], vec![false; of_path.len()]);
    for (number, path) in depth_first.into_iter().enumerate().skip(1) {
        if number >= range_ends[of_path[path]] {
            range_ends[of_path[path]] = number + sizes[path] as usize;
            is_outermost[path] = true;
        }
    }
    is_outermost
}

/// Finds the line with most of each row's self value.
fn add_places(run: &Run, tree: &CallTree<'_>, of_path: &[usize], own: &[f64], rows: &mut Rows) {
    let mut by_frame = Map::<_, f64>::default();
    for (path, _, frame) in tree.paths.iter().filter(|(path, ..)| own[path.index()] > 0.0) {
        *by_frame.entry((of_path[path.index()], frame)).or_default() += own[path.index()];
    }
    // Ties go to the lowest id, whatever the order of the maps.
    let mut places: Vec<_> = by_frame.into_iter().collect();
    let has_line = |frame: FrameId| run.frames[frame].line > 0 && run.frames[frame].file != StrId::EMPTY;
    places.order_by(|(left, less), (right, more)| {
        has_line(left.1).cmp(&has_line(right.1)).then(less.total_cmp(more)).then(right.cmp(left))
    });
    for ((row, frame), _) in places {
        let place = &mut rows.places[row];
        *place = place.filter(|&old| has_line(old) && !has_line(frame)).or(Some(frame));
    }
    // A function with no self value and no recorded start still has the lines from which it calls.
    for (path, _, frame) in tree.paths.iter().filter(|&(.., frame)| has_line(frame)) {
        let place = &mut rows.places[of_path[path.index()]];
        if place.is_some_and(|old| !has_line(old)) {
            *place = Some(frame);
        }
    }
}
