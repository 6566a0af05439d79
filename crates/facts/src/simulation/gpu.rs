//! The figures of a stretch of a GPU's run: one kernel, all launches of one, or the whole.

use std::sync::Arc;

use whyslow_model::GpuCount::{self, *};
use whyslow_model::{GpuCounts, GpuLog, OrderBy, OrderedMap, StatisticsBlock};

/// Scheduler slots are counted in 32 bits.
const SLOT_WRAP: f64 = 4_294_967_296.0;

/// Some statistics blocks, taken together.
#[derive(Clone, Copy, Debug)]
pub struct GpuStretch<'a> {
    pub log: &'a GpuLog,
    pub counts: GpuCounts,
    pub launches: usize,
    /// Occupancy and bandwidth are averaged over the blocks by their cycles.
    pub occupancy: Option<f64>,
    pub l2_bandwidth: Option<f64>,
    /// Its longest block.
    pub longest: Option<&'a StatisticsBlock>,
}

/// What the warp schedulers did with their slots, as shares.
#[derive(Clone, Copy, Debug)]
pub struct Slots {
    pub issued: f64,
    pub scoreboard: f64,
    pub stall: f64,
    pub idle: f64,
}

impl<'a> GpuStretch<'a> {
    pub fn whole(log: &'a GpuLog) -> Self {
        Self {
            log,
            counts: log.totals,
            launches: log.kernels.iter().filter(|kernel| kernel.has_statistics).count(),
            occupancy: log.occupancy,
            l2_bandwidth: log.l2_bandwidth,
            longest: log.blocks.iter().max_by_key(|block| block.counts.get(Cycles)),
        }
    }

    pub fn of(log: &'a GpuLog, block: &'a StatisticsBlock) -> Self {
        let StatisticsBlock { counts, occupancy, l2_bandwidth, .. } = *block;
        Self { log, counts, launches: block.kernels.len(), occupancy, l2_bandwidth, longest: Some(block) }
    }

    /// All launches of each kernel together, the most cycles first.
    pub fn by_name(log: &'a GpuLog) -> Vec<(Arc<str>, Self)> {
        let mut by_name: OrderedMap<Arc<str>, Self> = OrderedMap::default();
        for block in &log.blocks {
            let more = Self::of(log, block);
            by_name.entry(log.name_of(block)).and_modify(|sum| sum.add(&more)).or_insert(more);
        }
        let mut kernels: Vec<_> = by_name.into_iter().collect();
        kernels.order_by_key(|(_, stretch)| std::cmp::Reverse(stretch.counts.get(Cycles)));
        kernels
    }

    fn add(&mut self, other: &Self) {
        let (own, more) = (self.count(Cycles), other.count(Cycles));
        let mean = |left: Option<f64>, right: Option<f64>| {
            ratio(Some(left? * own? + right? * more?), Some(own? + more?))
        };
        self.occupancy = mean(self.occupancy, other.occupancy);
        self.l2_bandwidth = mean(self.l2_bandwidth, other.l2_bandwidth);
        self.counts.add(&other.counts);
        self.launches += other.launches;
        self.longest =
            self.longest.into_iter().chain(other.longest).max_by_key(|block| block.counts.get(Cycles));
    }

    pub fn count(&self, count: GpuCount) -> Option<f64> {
        self.counts.get(count).map(|count| count as f64)
    }

    pub fn per(&self, top: GpuCount, bottom: GpuCount) -> Option<f64> {
        ratio(self.count(top), self.count(bottom))
    }

    pub fn l1_hit_rate(&self) -> Option<f64> {
        hit_rate(self.count(L1Misses), self.count(L1Accesses))
    }

    pub fn l2_hit_rate(&self) -> Option<f64> {
        hit_rate(self.count(L2Misses), self.count(L2Accesses))
    }

    /// The slots of cores that had work, unless the counters may have wrapped unseen within a block.
    fn all_slots(&self) -> Option<f64> {
        let sum = |counts: &GpuCounts| -> Option<f64> {
            [StallSlots, IdleSlots, ScoreboardSlots, IssuedSlots]
                .iter()
                .map(|&kind| Some(counts.get(kind)? as f64))
                .sum()
        };
        let uncounted = |block: &StatisticsBlock| {
            Some(block.counts.get(Cycles)? as f64 * self.log.schedulers? as f64 - sum(&block.counts)?)
        };
        sum(&self.counts)
            .filter(|_| self.longest.and_then(uncounted).is_none_or(|slots| slots < 0.9 * SLOT_WRAP))
    }

    pub fn slots(&self) -> Option<Slots> {
        let all = self.all_slots().filter(|&all| all > 0.0)?;
        let (issued, stall) = (self.count(IssuedSlots)?, self.count(StallSlots)?);
        // An instruction with no active lane is counted as a stall, though it was issued.
        let empty = self.count(WarpInstructions).map_or(0.0, |warps| (warps - issued).clamp(0.0, stall));
        Some(Slots {
            issued: (issued + empty) / all,
            scoreboard: self.count(ScoreboardSlots)? / all,
            stall: (stall - empty) / all,
            idle: self.count(IdleSlots)? / all,
        })
    }

    /// The share of all cores' cycles in which they had work. Dual issue lifts it a little over 1.
    pub fn coverage(&self) -> Option<f64> {
        ratio(self.all_slots(), Some(self.count(Cycles)? * self.log.schedulers? as f64))
    }

    /// The thread blocks of the longest launch, unless it shares its statistics with others.
    pub fn grid_blocks(&self) -> Option<u64> {
        let mut kernels = self.log.at_work(self.longest?);
        let grid = kernels.next()?.grid?;
        kernels
            .next()
            .is_none()
            .then(|| grid.iter().fold(1_u64, |all, &axis| all.saturating_mul(axis.into())))
    }

    /// The thread blocks of that launch that the GPU holds at once.
    pub fn room_for_blocks(&self) -> Option<u64> {
        let (per_core, _) = self.longest?.cta_limit.as_ref()?;
        self.log.cores?.checked_mul((*per_core).into())
    }

    /// The share of that room that the grid takes.
    pub fn fill(&self) -> Option<f64> {
        ratio(Some(self.grid_blocks()? as f64), Some(self.room_for_blocks()? as f64))
    }

    /// Whether the grid has no block for a quarter of the cores or more.
    pub fn leaves_cores_idle(&self) -> bool {
        self.grid_blocks()
            .zip(self.log.cores)
            .is_some_and(|(blocks, cores)| blocks as f64 <= 0.75 * cores as f64)
    }

    /// The share of the cycles that passed before the kernels started.
    pub fn launch_share(&self) -> Option<f64> {
        ratio(Some(self.log.launch_latency? as f64 * self.launches as f64), self.count(Cycles))
    }
}

pub fn ratio(top: Option<f64>, bottom: Option<f64>) -> Option<f64> {
    Some(top? / bottom?).filter(|ratio| ratio.is_finite())
}

/// `None` without accesses, and where a damaged log has more misses than accesses.
pub fn hit_rate(misses: Option<f64>, accesses: Option<f64>) -> Option<f64> {
    ratio(Some(accesses? - misses?), accesses).filter(|rate| *rate >= 0.0)
}
