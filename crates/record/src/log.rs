//! An append-only list from which everything after a time can be removed, at the cost of what goes.
//!
//! Times need not rise, so what goes need not be a suffix. A tree of the latest time in each block
//! leads to it, and it leaves holes unless it is at the end.

const FAN_OUT: usize = 16;
/// Entries are stored in chunks of this many, so growing neither copies them nor doubles their room.
const CHUNK: usize = 4096;

pub(crate) trait Timed {
    /// The latest time that it mentions.
    fn reach(&self) -> u64;
    /// Its place among all the calls to the recorder.
    fn order(&self) -> u64;
}

#[derive(Debug)]
pub(crate) struct Log<T> {
    chunks: Vec<Vec<Option<T>>>,
    length: usize,
    /// `levels[0][b]` is at least the reach of each entry in block `b`, and so on up to a single root.
    levels: Vec<Vec<u64>>,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { chunks: Vec::new(), length: 0, levels: vec![vec![0]] }
    }
}

impl<T: Timed> Log<T> {
    /// One more than the position of the last entry.
    pub fn end(&self) -> usize {
        self.length
    }

    #[inline]
    pub fn get(&self, at: usize) -> Option<&T> {
        self.chunks.get(at / CHUNK)?.get(at % CHUNK)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        self.chunks.iter().flatten().enumerate().filter_map(|(at, entry)| Some((at, entry.as_ref()?)))
    }

    #[inline]
    pub fn push(&mut self, entry: T) -> usize {
        let at = self.length;
        if at / CHUNK == self.chunks.len() {
            self.chunks.push(Vec::with_capacity(CHUNK));
        }
        if at / FAN_OUT == self.levels[0].len() {
            self.add_block();
        }
        self.raise(at, entry.reach());
        self.chunks[at / CHUNK].push(Some(entry));
        self.length += 1;
        at
    }

    /// Changes the entry at `at`, if there is one.
    #[inline]
    pub fn update(&mut self, at: usize, change: impl FnOnce(&mut T)) {
        if let Some(entry) = &mut self.chunks[at / CHUNK][at % CHUNK] {
            change(entry);
            let reach = entry.reach();
            self.raise(at, reach);
        }
    }

    /// Shows `visit` each entry that reaches past `time`, newest first. It must take the entry or
    /// bring it back to `time`.
    pub fn rewind(&mut self, time: u64, mut visit: impl FnMut(usize, &mut Option<T>)) {
        self.descend(self.levels.len() - 1, 0, time, &mut visit);
        self.pop_after(u64::MAX, |_, _| {});
    }

    /// Removes each entry that was made after `order` and gives it to `removed`, newest first.
    pub fn pop_after(&mut self, order: u64, mut removed: impl FnMut(usize, T)) {
        let goes = |entry: &mut Option<T>| entry.as_ref().is_none_or(|entry| entry.order() > order);
        while let Some(at) = self.length.checked_sub(1)
            && let Some(entry) = self.chunks[at / CHUNK].pop_if(goes)
        {
            self.length = at;
            if let Some(entry) = entry {
                removed(at, entry);
            }
        }
        // One spare chunk stays, so that a trial pass at a chunk's edge does not allocate each time.
        self.chunks.truncate(self.length / CHUNK + 2);
    }

    #[inline]
    fn raise(&mut self, mut at: usize, reach: u64) {
        for level in &mut self.levels {
            at /= FAN_OUT;
            if level[at] >= reach {
                break;
            }
            level[at] = reach;
        }
    }

    #[cold]
    fn add_block(&mut self) {
        self.levels[0].push(0);
        for level in 1.. {
            let below = &self.levels[level - 1];
            let (first, needed) = (below[0], below.len().div_ceil(FAN_OUT));
            if below.len() == 1 {
                break;
            } else if level == self.levels.len() {
                self.levels.push(vec![first]);
            }
            self.levels[level].resize(needed, 0);
        }
    }

    fn descend(
        &mut self,
        level: usize,
        node: usize,
        time: u64,
        visit: &mut impl FnMut(usize, &mut Option<T>),
    ) {
        if self.levels[level][node] <= time {
            return;
        }
        let children = if level == 0 { self.length } else { self.levels[level - 1].len() };
        for child in (node * FAN_OUT..children.min((node + 1) * FAN_OUT)).rev() {
            if level > 0 {
                self.descend(level - 1, child, time, visit);
            } else if self.get(child).is_some_and(|entry| entry.reach() > time) {
                visit(child, &mut self.chunks[child / CHUNK][child % CHUNK]);
            }
        }
        let bounds = (node * FAN_OUT..children.min((node + 1) * FAN_OUT)).map(|child| match level {
            0 => self.get(child).map_or(0, T::reach),
            _ => self.levels[level - 1][child],
        });
        self.levels[level][node] = bounds.max().unwrap_or(0);
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    struct Probe<'a>(u64, &'a Cell<usize>);

    impl Timed for Probe<'_> {
        fn reach(&self) -> u64 {
            self.1.set(self.1.get() + 1);
            self.0
        }

        fn order(&self) -> u64 {
            0
        }
    }

    #[test]
    fn a_rewind_looks_at_little_more_than_it_removes() {
        let looks = Cell::new(0);
        let mut log = Log::default();
        log.push(Probe(u64::MAX, &looks));
        for time in 1..100_000 {
            log.push(Probe(time, &looks));
        }
        looks.set(0);
        let mut removed = Vec::new();
        log.rewind(99_996, |at, entry| removed.extend(entry.take().map(|_| at)));
        assert_eq!(removed, [99_999, 99_998, 99_997, 0]);
        assert!(looks.get() <= 4 * FAN_OUT, "{}", looks.get());
        assert_eq!((log.end(), log.iter().count()), (99_997, 99_996));
    }
}
