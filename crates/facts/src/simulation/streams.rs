//! What each stream of a GPU did.

use whyslow_model::GpuCount::{self, *};
use whyslow_model::{GpuLog, OrderBy, OrderedMap, StatisticsBlock};

use super::gpu::hit_rate;

#[derive(Debug, Default)]
pub struct Stream<'a> {
    pub launches: usize,
    alone: Vec<&'a StatisticsBlock>,
    shared: Vec<&'a StatisticsBlock>,
    /// The blocks that hold its own cache counts.
    printed: Vec<&'a StatisticsBlock>,
}

fn at_work(log: &GpuLog, block: &StatisticsBlock) -> Vec<u64> {
    let mut streams: Vec<_> =
        log.at_work(block).filter_map(|kernel| kernel.stream).chain(block.stream).collect();
    streams.order();
    streams.dedup();
    streams
}

/// The one stream that was at work in `block`, as far as the log tells.
pub fn stream_of(log: &GpuLog, block: &StatisticsBlock) -> Option<u64> {
    if let [only] = at_work(log, block)[..] { Some(only) } else { None }
}

/// By id.
pub fn streams(log: &GpuLog) -> OrderedMap<u64, Stream<'_>> {
    let mut streams: OrderedMap<u64, Stream> = OrderedMap::default();
    for stream in log.kernels.iter().filter(|kernel| kernel.has_statistics).filter_map(|kernel| kernel.stream)
    {
        streams.entry(stream).or_default().launches += 1;
    }
    for block in &log.blocks {
        let at_work = at_work(log, block);
        for &id in &at_work {
            let stream = streams.entry(id).or_default();
            if at_work.len() == 1 {
                stream.alone.push(block)
            } else {
                stream.shared.push(block)
            }
            if block.stream == Some(id) {
                stream.printed.push(block);
            }
        }
    }
    streams
}

fn sum(blocks: &[&StatisticsBlock], count: GpuCount) -> Option<f64> {
    blocks.iter().try_fold(0.0, |sum, block| Some(sum + block.counts.get(count)? as f64))
}

impl Stream<'_> {
    /// Those of the blocks in which it was at work alone.
    pub fn cycles(&self) -> Option<f64> {
        sum(&self.alone, Cycles)
    }

    pub fn shared_cycles(&self) -> Option<f64> {
        sum(&self.shared, Cycles)
    }

    /// The counts of a shared block cannot be split.
    fn unshared(&self, count: GpuCount) -> Option<f64> {
        if self.shared.is_empty() { sum(&self.alone, count) } else { None }
    }

    pub fn instructions(&self) -> Option<f64> {
        self.unshared(Instructions)
    }

    fn of_cache(&self, own: GpuCount, overall: GpuCount) -> Option<f64> {
        if self.printed.is_empty() { self.unshared(overall) } else { sum(&self.printed, own) }
    }

    pub fn l1_accesses(&self) -> Option<f64> {
        self.of_cache(StreamL1Accesses, L1Accesses)
    }

    pub fn l2_accesses(&self) -> Option<f64> {
        self.of_cache(StreamL2Accesses, L2Accesses)
    }

    pub fn l1_hit_rate(&self) -> Option<f64> {
        hit_rate(self.of_cache(StreamL1Misses, L1Misses), self.l1_accesses())
    }

    pub fn l2_hit_rate(&self) -> Option<f64> {
        hit_rate(self.of_cache(StreamL2Misses, L2Misses), self.l2_accesses())
    }
}
