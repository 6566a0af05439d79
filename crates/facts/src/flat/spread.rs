//! How a value differs between ranks or, without ranks, between threads.
//!
//! Only running sums are kept, so memory does not grow with ranks times frames.

use serde::{Deserialize, Serialize};
use whyslow_model::{Job, LocationId, OrderBy, OrderedSet, Run, Value, counted};

/// The ranks or threads that values are spread over. The default has none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Parts {
    names: Vec<String>,
    are_ranks: bool,
    /// Whether they are the threads of a trace, which mostly do unrelated things.
    are_tracks: bool,
    /// The part of each location of the first file.
    of_location: Vec<Option<u32>>,
}

impl Parts {
    /// The parts of one file. `values` are absent for the time of spans.
    pub fn new(run: &Run, values: Option<&[Value]>) -> Self {
        let locations = &run.locations;
        match run.info.job {
            Some(Job::Piece(_)) => return Self::default(),
            Some(Job::Rank { rank, size }) if size != Some(1) => {
                let (names, of_location) = (vec![format!("rank {rank}")], vec![Some(0); locations.len()]);
                return Self { names, are_ranks: true, are_tracks: false, of_location };
            }
            _ => {}
        }
        let mut is_used = vec![false; locations.len()];
        match values {
            Some(values) => values.iter().for_each(|value| is_used[value.location.index()] = true),
            None => run.timeline.tracks.iter().for_each(|track| is_used[track.location.index()] = true),
        }
        let mut ranks: Vec<u32> = locations.iter().filter_map(|location| location.rank).collect();
        ranks.order();
        ranks.dedup();
        if ranks.len() > 1 {
            let part = |rank: u32| ranks.binary_search(&rank).ok().map(|part| part as u32);
            let of_location = locations.iter().map(|location| part(location.rank?)).collect();
            let names = ranks.iter().map(|rank| format!("rank {rank}")).collect();
            return Self { names, are_ranks: true, are_tracks: false, of_location };
        }
        // In a profile a thread without values counts as zero, but a GPU stream among threads does not.
        let are_tracks = !run.timeline.tracks.is_empty();
        let used = locations.iter().zip(&is_used).filter(|(_, is_used)| **is_used);
        let kinds: OrderedSet<_> = used.map(|(location, _)| std::mem::discriminant(&location.kind)).collect();
        let mut parts = Self { are_tracks, ..Self::default() };
        for (location, is_used) in locations.iter().zip(is_used) {
            let counts = is_used || !are_tracks && kinds.contains(&std::mem::discriminant(&location.kind));
            parts.of_location.push(counts.then_some(parts.names.len() as u32));
            parts.names.extend(counts.then(|| location.name.clone()));
        }
        if parts.names.len() > 1 { parts } else { Self::default() }
    }

    pub fn of(&self, location: LocationId) -> Option<usize> {
        Some((*self.of_location.get(location.index())?)? as usize)
    }

    pub(super) fn len(&self) -> usize {
        self.names.len()
    }

    pub fn are_ranks(&self) -> bool {
        self.are_ranks
    }

    /// Whether people should be shown the spread.
    pub fn are_comparable(&self) -> bool {
        self.len() > 1 && !self.are_tracks
    }

    /// `27 ranks`, `4 threads`.
    pub fn describe(&self) -> String {
        counted(self.len(), if self.are_ranks { "rank" } else { "thread" })
    }

    /// Appends the parts of another file of the run. Returns the position of its first.
    pub fn append(&mut self, other: Self) -> usize {
        let first = self.len();
        self.names.extend(other.names);
        first
    }

    /// Calls `visit` for each part with the (node, self, inclusive) of the nodes that hold any of its
    /// values. There are `nodes` of them, and a parent's position is below its children's.
    pub fn each(
        &self,
        values: &[Value],
        node_of: impl Fn(&Value) -> usize,
        nodes: usize,
        parent: impl Fn(usize) -> Option<usize>,
        mut visit: impl FnMut(usize, &[(usize, f64, f64)]),
    ) {
        if self.names.is_empty() {
            return;
        }
        let mut by_part: Vec<Vec<u32>> = vec![Vec::new(); self.len()];
        for (position, value) in (0..).zip(values) {
            self.of(value.location).into_iter().for_each(|part| by_part[part].push(position));
        }
        // (self, inclusive) of each node that this part reaches.
        let mut sums: Vec<Option<(f64, f64)>> = vec![None; nodes];
        let (mut reached, mut figures) = (Vec::new(), Vec::new());
        for (part, positions) in by_part.into_iter().enumerate() {
            for value in positions.into_iter().map(|position| &values[position as usize]) {
                let mut above = Some(node_of(value));
                while let Some(node) = above.filter(|&node| sums[node].is_none()) {
                    sums[node] = Some((0.0, 0.0));
                    reached.push(node);
                    above = parent(node);
                }
                sums[node_of(value)].get_or_insert_default().0 += value.amount;
            }
            reached.sort_unstable();
            for node in reached.drain(..).rev() {
                let (own, below) = sums[node].take().unwrap_or_default();
                parent(node)
                    .into_iter()
                    .for_each(|parent| sums[parent].get_or_insert_default().1 += own + below);
                figures.push((node, own, own + below));
            }
            visit(part, &figures);
            figures.clear();
        }
    }
}

/// One figure over the parts in which it is not zero.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Spread {
    parts: u32,
    max_at: u32,
    min: f64,
    max: f64,
    pub sum: f64,
    squares: f64,
}

/// A [`Spread`] over all parts, zeros included.
#[derive(Clone, Copy, Debug)]
pub struct Statistics<'a> {
    pub min: f64,
    pub mean: f64,
    pub max: f64,
    /// The population standard deviation, divided by the mean.
    pub cv: f64,
    /// The first part with the maximum, unless that is zero.
    pub max_at: Option<&'a str>,
}

impl Spread {
    fn alone(part: u32, sum: f64) -> Self {
        Self { parts: u32::from(sum != 0.0), max_at: part, min: sum, max: sum, sum, squares: sum * sum }
    }

    /// Adds `other`, whose parts are numbered from `first`.
    fn merge(&mut self, other: Self, first: usize) {
        let other = Self { max_at: other.max_at + first as u32, ..other };
        if self.parts == 0 {
            *self = other;
        } else if other.parts > 0 {
            if other.max > self.max {
                (self.max, self.max_at) = (other.max, other.max_at);
            }
            self.min = self.min.min(other.min);
            self.parts += other.parts;
            self.sum += other.sum;
            self.squares += other.squares;
        }
    }

    /// `None` with fewer than two parts.
    pub fn over<'a>(&self, parts: &'a Parts) -> Option<Statistics<'a>> {
        let count = Some(parts.len() as f64).filter(|&count| count > 1.0)?;
        let has_zeros = (self.parts as usize) < parts.len();
        let (min, max) =
            if has_zeros { (self.min.min(0.0), self.max.max(0.0)) } else { (self.min, self.max) };
        let mean = self.sum / count;
        let variance = if min == max { 0.0 } else { (self.squares / count - mean * mean).max(0.0) };
        let max_at = (max != 0.0).then(|| parts.names[self.max_at as usize].as_str());
        Some(Statistics { min, mean, max, cv: variance.sqrt() / mean.abs(), max_at })
    }
}

/// The spreads of many rows. Where rows are very many, most occur in one part, and those take little room.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Spreads {
    /// Rows after the last that has a value are left out.
    rows: Vec<Held>,
    several: Vec<Spread>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
enum Held {
    #[default]
    Nowhere,
    /// A part, and the figure there.
    Alone(u32, f64),
    /// A position in [`Spreads::several`].
    Several(u32),
}

impl Spreads {
    pub fn get(&self, row: usize) -> Spread {
        match self.rows.get(row).copied().unwrap_or_default() {
            Held::Nowhere => Spread::default(),
            Held::Alone(part, sum) => Spread::alone(part, sum),
            Held::Several(position) => self.several[position as usize],
        }
    }

    /// Adds `more`, whose parts are numbered from `first`, to `row`.
    pub fn merge(&mut self, row: usize, more: Spread, first: usize) {
        if more.parts == 0 {
            return;
        }
        let mut spread = self.get(row);
        spread.merge(more, first);
        self.rows.resize(self.rows.len().max(row + 1), Held::Nowhere);
        match self.rows[row] {
            Held::Several(position) => self.several[position as usize] = spread,
            _ if spread.parts == 1 => self.rows[row] = Held::Alone(spread.max_at, spread.sum),
            _ => {
                self.rows[row] = Held::Several(self.several.len() as u32);
                self.several.push(spread);
            }
        }
    }

    /// Keeps the rows for which `is_kept` holds.
    pub(super) fn retain(&mut self, is_kept: &[bool]) {
        retain(&mut self.rows, is_kept);
    }
}

pub(super) fn retain<T>(column: &mut Vec<T>, is_kept: &[bool]) {
    let mut is_kept = is_kept.iter();
    column.retain(|_| is_kept.next() == Some(&true));
}

/// Fills [`Spreads`] one part at a time.
#[derive(Default)]
pub struct SpreadsBuilder {
    spreads: Spreads,
    /// What each row has in the current part, and the rows that may have anything.
    pending: Vec<f64>,
    used: Vec<usize>,
}

impl SpreadsBuilder {
    pub fn with_capacity(rows: usize) -> Self {
        Self { spreads: Spreads { rows: Vec::with_capacity(rows), several: Vec::new() }, ..Self::default() }
    }

    /// Adds all that `row` has in `part`, which then need not be pending.
    pub fn add_whole(&mut self, row: usize, amount: f64, part: usize) {
        self.spreads.merge(row, Spread::alone(0, amount), part);
    }

    pub fn add(&mut self, row: usize, amount: f64) {
        if amount != 0.0 {
            self.pending.resize(self.pending.len().max(row + 1), 0.0);
            self.pending[row] += amount;
            self.used.push(row);
        }
    }

    pub fn end_part(&mut self, part: usize) {
        for row in self.used.drain(..) {
            let sum = std::mem::take(&mut self.pending[row]);
            self.spreads.merge(row, Spread::alone(0, sum), part);
        }
    }

    pub fn finish(mut self) -> Spreads {
        self.spreads.rows.shrink_to_fit();
        self.spreads
    }
}
