//! The spans of one track, and how the shortest of them merge.
//!
//! At level `k`, time is cut into cells of 2^(k-1), and a span shorter than a cell is small. A small span
//! takes in all that it holds, and the small siblings that follow it in its cell. Each span has one level
//! up to which it stands alone, so merging in stages gives the same result as merging at once.

use whyslow_model::{Interval, LocationKind, Span, Track};

/// One more than the highest level.
pub(super) const LEVELS: usize = 65;
const NO_PARENT: u32 = u32::MAX;
/// The rows below its parent that are tried for a span that overlaps others. Past them, spans overdraw.
const MOST_ROWS_TRIED: usize = 200;

/// A span, or several that were merged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub time: Interval,
    /// The self time of all that it stands for.
    pub own: i64,
    /// An index into its sketch's looks.
    pub look: u32,
    /// How many spans it stands for.
    pub count: u32,
    /// Its index among the spans of its track.
    pub source: u32,
    parent: u32,
    /// The highest level at which it is not small.
    size: u8,
    /// The highest level at which it is not merged into another.
    level: u8,
}

/// What a lane is called, and where it belongs.
#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    pub name: String,
    pub group: String,
    pub kind: LocationKind,
    pub rank: Option<u32>,
    /// What it shows, if that is not work: such lanes stay out of sums.
    pub aside: Option<&'static str>,
}

#[derive(Clone, Debug)]
pub(super) struct Lane {
    pub place: Place,
    /// In the order of their track.
    pub entries: Vec<Entry>,
}

impl Lane {
    /// The spans of `track` that pass `keep`, cut to `range`.
    pub fn new(place: Place, track: &Track, range: Interval, keep: impl Fn(&Span) -> bool) -> Self {
        let nested = track.nest(range, keep);
        let mut entries: Vec<Entry> = Vec::with_capacity(nested.len());
        let mut last_children = vec![None; nested.len() + 1];
        for each in &nested {
            let span = &track.spans[each.index()];
            let time = Interval { start: span.start.max(range.start), end: span.end.min(range.end) };
            let size = bits(time.duration());
            let sibling = last_children[each.parent().map_or(0, |parent| parent + 1)].replace(entries.len());
            let apart = sibling.map_or(u8::MAX, |sibling| {
                size.max(entries[sibling].size).max(bits(time.start ^ entries[sibling].time.start))
            });
            entries.push(Entry {
                time,
                own: each.self_time,
                look: span.frame.index() as u32,
                count: 1,
                source: each.index() as u32,
                parent: each.parent().map_or(NO_PARENT, |parent| parent as u32),
                size,
                level: apart.min(each.parent().map_or(LEVELS as u8 - 1, |parent| entries[parent].size)),
            });
        }
        Self { place, entries }
    }

    /// Adds to each level's count the entries that stand alone up to just that level.
    pub fn count_levels(&self, counts: &mut [usize; LEVELS]) {
        self.entries.iter().for_each(|entry| counts[usize::from(entry.level)] += 1);
    }

    pub fn merge_to(&mut self, level: u8) {
        if self.entries.iter().all(|entry| entry.level >= level) {
            return;
        }
        let mut kept: Vec<Entry> = Vec::new();
        let mut placed: Vec<u32> = Vec::with_capacity(self.entries.len());
        let mut last_children = vec![0; self.entries.len() + 1];
        for entry in &self.entries {
            let parent = placed.get(entry.parent as usize).copied().unwrap_or(NO_PARENT);
            let last_child = &mut last_children[parent.wrapping_add(1) as usize];
            if entry.level >= level {
                *last_child = kept.len() as u32;
                placed.push(*last_child);
                kept.push(Entry { parent, ..*entry });
                continue;
            }
            let is_in_small = self.entries.get(entry.parent as usize).is_some_and(|above| above.size < level);
            let host = if is_in_small { parent } else { *last_child };
            placed.push(host);
            let host = &mut kept[host as usize];
            host.time = host.time.hull(entry.time);
            host.own += entry.own;
            host.count += entry.count;
        }
        self.entries = kept;
    }

    /// The position of the span at `source` in its track, unless it was merged or left out.
    pub fn position(&self, source: u32) -> Option<usize> {
        let found = self.entries.binary_search_by_key(&source, |entry| entry.source).ok();
        found.filter(|&position| self.entries[position].count == 1)
    }

    /// The row of each entry: the first below its parent's that is free.
    pub fn rows(&self) -> Vec<u32> {
        let (mut rows, mut ends) = (Vec::<u32>::with_capacity(self.entries.len()), Vec::<i64>::new());
        for entry in &self.entries {
            let first = rows.get(entry.parent as usize).map_or(0, |&row| row as usize + 1);
            let is_free = |&row: &usize| ends.get(row).is_none_or(|&end| end <= entry.time.start);
            let row = (first..first + MOST_ROWS_TRIED).find(is_free).unwrap_or(first + MOST_ROWS_TRIED - 1);
            ends.resize(ends.len().max(row + 1), i64::MIN);
            ends[row] = entry.time.end;
            rows.push(row as u32);
        }
        rows
    }
}

fn bits(value: i64) -> u8 {
    (i64::BITS - value.leading_zeros()) as u8
}

#[cfg(test)]
mod tests {
    use whyslow_model::{FrameId, LocationId, TagId, TrackBuilder};

    use super::*;

    fn random_lane(random: &mut fastrand::Rng) -> Lane {
        let mut builder = TrackBuilder::default();
        for _ in 0..random.usize(1..60) {
            let (start, longest) = (random.i64(-500..500), 1 << random.u8(0..9));
            let end = start + random.i64(0..longest);
            builder.push(Span { start, end, frame: FrameId::default(), tag: TagId::NONE });
        }
        let track = Track { location: LocationId::default(), spans: builder.finish(None).0 };
        Lane::new(Place::default(), &track, Interval::ALL, |_| true)
    }

    #[test]
    fn merging_keeps_the_sums_and_does_not_depend_on_the_stages() {
        let mut random = fastrand::Rng::with_seed(9);
        let sums = |lane: &Lane| {
            lane.entries.iter().fold((0, 0), |(own, count), entry| (own + entry.own, count + entry.count))
        };
        for _ in 0..500 {
            let whole = random_lane(&mut random);
            let mut counts = [0; LEVELS];
            whole.count_levels(&mut counts);
            let mut staged = whole.clone();
            for level in 0..12 {
                let mut at_once = whole.clone();
                at_once.merge_to(level);
                staged.merge_to(level);
                assert_eq!(staged.entries, at_once.entries);
                assert_eq!(sums(&staged), sums(&whole));
                assert_eq!(staged.entries.len(), counts[usize::from(level)..].iter().sum::<usize>());
            }
        }
    }

    #[test]
    fn spans_of_one_row_never_overlap() {
        let mut random = fastrand::Rng::with_seed(10);
        for _ in 0..500 {
            let mut lane = random_lane(&mut random);
            lane.merge_to(random.u8(0..8));
            let mut ends = [i64::MIN; 64];
            for (entry, row) in lane.entries.iter().zip(lane.rows()) {
                assert!(std::mem::replace(&mut ends[row as usize], entry.time.end) <= entry.time.start);
            }
        }
    }
}
