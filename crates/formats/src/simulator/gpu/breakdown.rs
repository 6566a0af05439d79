//! Cache counts by kind of access, which newer versions keep for each stream apart.
//!
//! `L2_cache_stats_breakdown[GLOBAL_ACC_R][HIT] = 12`, or in some forks
//! `L2_cache_stats_breakdown[Stream_0][GLOBAL_ACC_R][HIT] = 12`.

use whyslow_model::{GpuCount, GpuCounts, Map};

use super::odometer::Odometer;
use crate::simulator::scan::{assigned, leading_count, signed, split};

const COUNTS: [GpuCount; 4] = [
    GpuCount::StreamL1Accesses,
    GpuCount::StreamL1Misses,
    GpuCount::StreamL2Accesses,
    GpuCount::StreamL2Misses,
];

/// One line of a breakdown.
pub(super) struct Entry<'a> {
    /// The line up to `_breakdown[`.
    pub cache: &'a [u8],
    pub stream: Option<u64>,
    pub access: &'a [u8],
    pub outcome: &'a [u8],
    pub count: i64,
}

impl<'a> Entry<'a> {
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let (cache, rest) = split(line, "_breakdown[")?;
        let (stream, rest) = match rest.strip_prefix(b"Stream_").and_then(leading_count) {
            Some((stream, rest)) => (Some(stream), rest.strip_prefix(b"][")?),
            None => (None, rest),
        };
        let (access, rest) = split(rest, "][")?;
        let (outcome, rest) = split(rest, "]")?;
        Some(Self { cache, stream, access, outcome, count: signed(assigned(rest)?)? })
    }
}

/// The accesses and misses of each stream so far.
#[derive(Default)]
pub(super) struct StreamCaches {
    in_block: [Option<i64>; 4],
    by_stream: Map<u64, [Odometer; 4]>,
}

impl StreamCaches {
    pub fn take(&mut self, entry: &Entry) {
        let accesses = match entry.cache {
            cache if cache.ends_with(b"Total_core_cache_stats") => 0,
            cache if cache.ends_with(b"L2_cache_stats") => 2,
            _ => return,
        };
        // Retries are no accesses, and MSHR_HIT is a part of the misses.
        let misses = match entry.outcome {
            b"HIT" | b"HIT_RESERVED" => 0,
            b"MISS" | b"SECTOR_MISS" => entry.count,
            _ => return,
        };
        for (sum, more) in self.in_block[accesses..].iter_mut().zip([entry.count, misses]) {
            *sum = Some(sum.unwrap_or(0).saturating_add(more));
        }
    }

    /// Ends a block whose breakdowns were those of `stream`.
    pub fn close(&mut self, stream: Option<u64>, counts: &mut GpuCounts) {
        let printed = std::mem::take(&mut self.in_block);
        let Some(stream) = stream else { return };
        for ((odometer, now), count) in
            self.by_stream.entry(stream).or_default().iter_mut().zip(printed).zip(COUNTS)
        {
            // A stream that has not used a cache yet has no lines for it.
            let is_unused = now.is_none() && odometer.total == Some(0);
            counts.set(count, if is_unused { Some(0) } else { odometer.advance(now, false) });
        }
    }
}
