//! Searches in ordered lists, for callers that know about where to look.

/// As [`slice::partition_point`], in time that grows only with the distance of the answer from `hint`.
#[inline]
pub fn partition_near<T>(items: &[T], hint: usize, is_before: impl Fn(&T) -> bool) -> usize {
    let (mut start, mut end, mut step) = (hint.min(items.len()), hint.min(items.len()), 4);
    if items.get(start).is_some_and(&is_before) {
        while items.get(end).is_some_and(&is_before) {
            (start, end, step) = (end + 1, items.len().min(end + step), 2 * step);
        }
    } else {
        while start > 0 && !is_before(&items[start - 1]) {
            (start, end, step) = (start.saturating_sub(step), start - 1, 2 * step);
        }
    }
    start + items[start..end].partition_point(is_before)
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_hint_gives_the_partition_point() {
        for length in [0, 1, 2, 40] {
            let items: Vec<usize> = (0..length).collect();
            for (point, hint) in (0..=length).flat_map(|point| (0..length + 3).map(move |hint| (point, hint)))
            {
                assert_eq!(super::partition_near(&items, hint, |&item| item < point), point, "from {hint}");
            }
        }
    }
}
