//! Differences of a counter that accumulates over a run.

const WRAP: i64 = 1 << 32;

/// Follows one counter from block to block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Odometer {
    /// As last printed. Absent if the last block lacked it, since a difference would then span two.
    printed: Option<i64>,
    /// The same, with every wrap undone.
    pub total: Option<u64>,
    /// Whether it has ever fallen without a wrap to explain that.
    pub has_fallen: bool,
}

impl Default for Odometer {
    fn default() -> Self {
        Self { printed: Some(0), total: Some(0), has_fallen: false }
    }
}

impl Odometer {
    /// The rise to `now`. A counter that `is_narrow` has 32 bits, and may be printed with a sign.
    /// Any other is taken to be so only when it falls from the upper half of that range.
    pub fn advance(&mut self, now: Option<i64>, is_narrow: bool) -> Option<u64> {
        let fits = |value: i64| (-WRAP / 2..WRAP).contains(&value);
        let rise = now.zip(self.printed).and_then(|(now, before)| {
            let may_wrap = fits(now) && fits(before) && (is_narrow || before >= WRAP / 2);
            let rise = now.checked_sub(before)?;
            let rise = u64::try_from(if may_wrap { rise.rem_euclid(WRAP) } else { rise }).ok();
            self.has_fallen |= rise.is_none();
            rise
        });
        self.total = match (self.total, rise) {
            (Some(total), Some(rise)) => total.checked_add(rise),
            _ => now.and_then(|now| now.try_into().ok()),
        };
        self.printed = now;
        rise
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_narrow_counter_is_followed_through_its_wraps() {
        let mut random = fastrand::Rng::with_seed(5);
        let (mut odometer, mut total) = (Odometer::default(), 0_u64);
        for _ in 0..1000 {
            let rise = u64::from(random.u32(..));
            total += rise;
            assert_eq!(odometer.advance(Some(i64::from(total as i32)), true), Some(rise));
            assert_eq!(odometer.total, Some(total));
        }
    }

    #[test]
    fn a_gap_or_a_fall_gives_no_difference() {
        let mut odometer = Odometer::default();
        let rises = [Some(10), None, Some(30), Some(35), Some(5)].map(|now| odometer.advance(now, false));
        assert_eq!(rises, [Some(10), None, None, Some(5), None]);
        assert!(odometer.has_fallen);
    }
}
