//! A stable sort that is compiled once.
//!
//! Each call of the standard library's sorts compiles several kilobytes of code of its own, which for all
//! our tables would be a tenth of the build. They are two or three times as fast as this one, so they still
//! sort the lists that have an item for each event and are often out of order.

use std::cmp::Ordering;

use crate::OrderedMap;

/// Stable sorts of a list.
pub trait OrderBy<T> {
    /// As [`slice::sort_by`].
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// As [`slice::sort_by_key`].
    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|left, right| key(left).cmp(&key(right)));
    }

    /// As [`slice::sort_by_cached_key`].
    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    /// As [`slice::sort`].
    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> OrderBy<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let sources = sources(self.len(), &mut |left, right| compare(&self[left], &self[right]));
        arrange(sources, &mut |one, other| self.swap(one, other));
    }

    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let sources = sources(keys.len(), &mut |left, right| keys[left].cmp(&keys[right]));
        arrange(sources, &mut |one, other| self.swap(one, other));
    }
}

/// A stable sort of a map's entries.
pub trait OrderEntries<K, V> {
    /// As [`OrderedMap::sort_by`].
    fn order_by(&mut self, compare: impl FnMut(&K, &V, &K, &V) -> Ordering);
}

impl<K, V> OrderEntries<K, V> for OrderedMap<K, V> {
    fn order_by(&mut self, mut compare: impl FnMut(&K, &V, &K, &V) -> Ordering) {
        let entry = |position| self.get_index(position).expect("a position lies in the map");
        let sources = sources(self.len(), &mut |left, right| {
            let (left, right) = (entry(left), entry(right));
            compare(left.0, left.1, right.0, right.1)
        });
        arrange(sources, &mut |one, other| self.swap_indices(one, other));
    }
}

/// For each place in the sorted list, the position of its item now. Empty if the list is in order.
fn sources(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|later| compare(later, later - 1).is_ge()) {
        return Vec::new();
    }
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&left, &right| compare(left, right));
    sources
}

/// Brings each item to its place, one cycle of places at a time.
fn arrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for first in 0..sources.len() {
        let mut place = first;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == first {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_that_of_a_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let items: Vec<(usize, u8)> = (0..length).map(|id| (id, random.u8(..9))).collect();
            let (mut expected, mut plain, mut cached) = (items.clone(), items.clone(), items.clone());
            let mut map: OrderedMap<usize, u8> = items.iter().copied().collect();
            expected.sort_by_key(|item| item.1);
            plain.order_by_key(|item| item.1);
            cached.order_by_cached_key(|item| item.1);
            map.order_by(|_, left, _, right| left.cmp(right));
            assert_eq!((&plain, &cached), (&expected, &expected));
            assert!(items.iter().all(|(id, value)| map[id] == *value));
            assert_eq!(map.into_iter().collect::<Vec<_>>(), expected);
        }
    }
}
