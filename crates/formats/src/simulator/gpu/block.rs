//! The counts of a statistics block, and their differences from the block before.

use whyslow_model::GpuCount::{self, *};
use whyslow_model::{GpuCounts, StatisticsBlock};

use super::odometer::Odometer;
use super::phrases::Phrase;
use crate::simulator::scan::{after, assigned, leading_count, number, signed};

const WIDE: [GpuCount; 12] = [
    Cycles,
    Instructions,
    WarpInstructions,
    L1Accesses,
    L1Misses,
    L1PendingHits,
    L1ReservationFails,
    L2Accesses,
    L2Misses,
    L2PendingHits,
    L2ReservationFails,
    DramCycles,
];
const NARROW: [GpuCount; 6] =
    [StallSlots, IdleSlots, ScoreboardSlots, LoadStoreStalls, BankConflictStalls, CoalescingStalls];
const MOST_LANES: usize = 64;
/// The relative error of a ratio that is printed with four digits.
const ROUNDING: f64 = 5e-4;
/// The error past which DRAM utilisation is not reported.
const MOST_DRAM_ERROR: f64 = 0.05;

/// A block as it is printed: most of its counts cover the run so far.
#[derive(Default)]
pub(super) struct OpenBlock {
    pub block: StatisticsBlock,
    pub total_occupancy: Option<f64>,
    pub total_l2_bandwidth: Option<f64>,
    /// The DRAM channels so far.
    pub channels: u32,
    /// Whether its last line has come.
    pub has_ended: bool,
    printed: [Option<i64>; GpuCounts::KINDS],
    /// Issues by the number of active lanes.
    issues: Vec<i64>,
    /// Busy DRAM cycles from the rounded `bw_util`, for versions that do not print the count.
    rounded_dram_busy: f64,
}

impl OpenBlock {
    pub fn has(&self, count: GpuCount) -> bool {
        self.printed[count as usize].is_some()
    }

    /// Takes a line of statistics. `rest` is what follows its phrase.
    pub fn take(&mut self, phrase: Phrase, line: &[u8], rest: &[u8]) -> Option<()> {
        let share = |rest| number(assigned(rest)?).map(|percentage| percentage / 100.0);
        match phrase {
            Phrase::Count(count) => self.set(count, signed(assigned(rest)?)),
            Phrase::L1 => self.take_cache([L1Accesses, L1Misses, L1PendingHits, L1ReservationFails], rest)?,
            Phrase::L2 => self.take_cache([L2Accesses, L2Misses, L2PendingHits, L2ReservationFails], rest)?,
            Phrase::Occupancy => self.block.occupancy = self.block.occupancy.or(share(rest)),
            Phrase::TotalOccupancy => self.total_occupancy = self.total_occupancy.or(share(rest)),
            Phrase::L2Bandwidth => match rest.strip_prefix(b"_total") {
                Some(rest) => self.total_l2_bandwidth = number(assigned(rest)?),
                None => self.block.l2_bandwidth = number(assigned(rest)?),
            },
            Phrase::Slots if self.issues.is_empty() => self.take_slots(line, rest)?,
            Phrase::DramChannel => {
                let cycles = signed(rest)?;
                self.channels = self.channels.saturating_add(1);
                self.add(DramCycles, cycles);
                self.rounded_dram_busy += cycles as f64 * after(rest, "bw_util=").and_then(number)?;
            }
            Phrase::DramBusy => self.add(DramBusyCycles, signed(assigned(rest)?)?),
            Phrase::EndOfBlock => self.has_ended = true,
            _ => {}
        }
        Some(())
    }

    /// The first value stands: a later one is the program's own output.
    fn set(&mut self, count: GpuCount, value: Option<i64>) {
        self.printed[count as usize] = self.printed[count as usize].or(value);
    }

    fn add(&mut self, count: GpuCount, more: i64) {
        self.printed[count as usize] = Some(self.printed[count as usize].unwrap_or(0).saturating_add(more));
    }

    fn take_cache(&mut self, counts: [GpuCount; 4], rest: &[u8]) -> Option<()> {
        let keys: [&[u8]; 4] = [b"accesses", b"misses", b"pending_hits", b"reservation_fails"];
        let (rest, count) =
            keys.iter().zip(counts).find_map(|(key, count)| Some((rest.strip_prefix(*key)?, count)))?;
        self.set(count, signed(assigned(rest)?));
        Some(())
    }

    /// `Stall:5 W0_Idle:6 W0_Scoreboard:7 W1:0 ... W32:8`, with or without the tabs between.
    fn take_slots(&mut self, line: &[u8], rest: &[u8]) -> Option<()> {
        let stall = signed(after(line, "Stall:")?)?;
        let idle = signed(rest.strip_prefix(b":")?)?;
        let rest = after(rest, "W0_Scoreboard:")?;
        let mut issues = vec![0; MOST_LANES + 1];
        for field in rest.split(|&byte| byte == b'W').skip(1) {
            let Some((lanes, value)) = leading_count(field) else { break };
            *issues.get_mut(lanes as usize)? = signed(value.strip_prefix(b":")?)?;
        }
        self.issues = issues;
        self.set(ScoreboardSlots, signed(rest));
        self.set(StallSlots, Some(stall));
        self.set(IdleSlots, Some(idle));
        Some(())
    }
}

/// The cumulative counts as of the last block.
pub(super) struct Accumulated {
    counts: [Odometer; GpuCounts::KINDS],
    issues: [Odometer; MOST_LANES + 1],
}

impl Default for Accumulated {
    fn default() -> Self {
        Self { counts: Default::default(), issues: [Odometer::default(); MOST_LANES + 1] }
    }
}

impl Accumulated {
    /// Fills in what was counted in `open` alone, and gives the totals so far.
    pub fn advance(&mut self, open: &mut OpenBlock) -> GpuCounts {
        let mut totals = GpuCounts::default();
        let mut set = |count, rise, total| {
            open.block.counts.set(count, rise);
            totals.set(count, total);
        };
        for (counts, is_narrow) in [(&WIDE[..], false), (&NARROW[..], true)] {
            for &count in counts {
                let odometer = &mut self.counts[count as usize];
                set(count, odometer.advance(open.printed[count as usize], is_narrow), odometer.total);
            }
        }

        let mut sums = [Some(0_u64); 4];
        for (lanes, odometer) in (0..).zip(&mut self.issues).skip(1) {
            let rise = odometer.advance(open.issues.get(lanes as usize).copied(), true);
            let terms = [(rise, 1), (odometer.total, 1), (rise, lanes), (odometer.total, lanes)];
            for (sum, (issues, weight)) in sums.iter_mut().zip(terms) {
                *sum = sum.zip(issues).map(|(sum, issues)| sum.saturating_add(issues.saturating_mul(weight)));
            }
        }
        set(IssuedSlots, sums[0], sums[1]);
        set(ActiveLanes, sums[2], sums[3]);

        let (rise, total) = self.advance_dram(open);
        open.block.counts.set(DramBusyCycles, rise);
        totals.set(DramBusyCycles, total);
        totals
    }

    fn advance_dram(&mut self, open: &OpenBlock) -> (Option<u64>, Option<u64>) {
        let odometer = &mut self.counts[DramBusyCycles as usize];
        if let exact @ Some(_) = open.printed[DramBusyCycles as usize] {
            return (odometer.advance(exact, false), odometer.total);
        }
        // Rounding can make it seem to fall, and can swamp a short kernel late in a long run.
        let rounded = (open.rounded_dram_busy.round() as i64).max(odometer.total.unwrap_or(0) as i64);
        let rise = odometer.advance(open.has(DramCycles).then_some(rounded), false);
        let cycles = open.block.counts.get(DramCycles).unwrap_or(0) as f64;
        (rise.filter(|_| rounded as f64 * ROUNDING <= cycles * MOST_DRAM_ERROR), odometer.total)
    }

    /// Whether the cycles or the instructions have ever run backwards.
    pub fn has_fallen(&self) -> bool {
        [Cycles, Instructions].iter().any(|&count| self.counts[count as usize].has_fallen)
    }
}
