//! The phrases by which the lines that matter are found.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use whyslow_model::{Error, GpuCount, Result};

/// What a line is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Phrase {
    Banner,
    Options,
    /// A launch in PTX mode.
    Push,
    TraceName,
    TraceGrid,
    TraceBlock,
    TraceStream,
    /// The launch of a trace whose header came before.
    TraceLaunch,
    Sample,
    FinishedCta,
    CtaLimit,
    Deadlock,
    Limit,
    Exit,
    KernelNames,
    KernelUids,
    KernelStream,
    Count(GpuCount),
    L1,
    L2,
    Occupancy,
    TotalOccupancy,
    L2Bandwidth,
    Slots,
    DramChannel,
    DramBusy,
    Breakdown,
    EndOfBlock,
}

impl Phrase {
    /// Whether a cut at the end of its line would go unnoticed.
    pub fn ends_in_number(self) -> bool {
        use Phrase::*;
        !matches!(self, Banner | Push | TraceLaunch | Sample | Deadlock | Limit | Exit | EndOfBlock)
    }

    /// Whether it is plain English, which counts only on a line that names the simulator.
    pub fn is_a_message(self) -> bool {
        matches!(self, Self::Banner | Self::Options | Self::Deadlock | Self::Limit | Self::Exit)
    }

    /// Whether the rest of its line is names or numbers, in which no phrase is to be sought.
    fn fills_line(self) -> bool {
        matches!(self, Self::Push | Self::TraceName | Self::Slots | Self::DramChannel | Self::Sample)
    }
}

/// The search goes by the first four bytes of each, so none starts as the common chatter does.
const PHRASES: &[(&str, Phrase)] = &[
    ("Simulator Version ", Phrase::Banner),
    ("Configuration options", Phrase::Options),
    ("pushing kernel '", Phrase::Push),
    ("-kernel name", Phrase::TraceName),
    ("-grid dim", Phrase::TraceGrid),
    ("-block dim", Phrase::TraceBlock),
    ("-cuda stream id", Phrase::TraceStream),
    ("launching kernel ", Phrase::TraceLaunch),
    ("ctaid=", Phrase::Sample),
    ("shed CTA #", Phrase::FinishedCta),
    ("CTA/core", Phrase::CtaLimit),
    ("deadlock detected", Phrase::Deadlock),
    ("break due to reaching the maximum", Phrase::Limit),
    ("exit detected", Phrase::Exit),
    ("kernel_name", Phrase::KernelNames),
    ("kernel_launch_uid", Phrase::KernelUids),
    ("kernel_stream_id", Phrase::KernelStream),
    ("gpu_tot_sim_cycle", Phrase::Count(GpuCount::Cycles)),
    ("gpu_tot_sim_insn", Phrase::Count(GpuCount::Instructions)),
    ("gpgpu_n_tot_w_icount", Phrase::Count(GpuCount::WarpInstructions)),
    ("gpgpu_n_stall_shd_mem", Phrase::Count(GpuCount::LoadStoreStalls)),
    ("gpgpu_stall_shd_mem[s_mem][bk_conf]", Phrase::Count(GpuCount::BankConflictStalls)),
    ("gpgpu_stall_shd_mem[gl_mem][coal_stall]", Phrase::Count(GpuCount::CoalescingStalls)),
    ("L1D_total_cache_", Phrase::L1),
    ("L2_total_cache_", Phrase::L2),
    ("gpu_occupancy", Phrase::Occupancy),
    ("gpu_tot_occupancy", Phrase::TotalOccupancy),
    ("L2_BW", Phrase::L2Bandwidth),
    ("W0_Idle", Phrase::Slots),
    ("n_cmd=", Phrase::DramChannel),
    ("util_bw", Phrase::DramBusy),
    ("gpgpu_simulation_time", Phrase::EndOfBlock),
];
/// Breakdowns make a quarter of a log, and matter only where they are kept per stream.
const BREAKDOWN: &str = "_breakdown[";
const LABELLED_BREAKDOWN: &str = "[Stream_";

/// Two phrases share this needle. That keeps the usual needles to 32, above which the search takes twice as long.
const TOTALS: &str = "gpu_tot_sim_";
const PHRASE_NEEDLES: usize = PHRASES.len() - 1;

fn phrase_needles<'a>() -> impl Iterator<Item = &'a str> {
    PHRASES.iter().map(|(text, _)| *text).filter(|text| !text.starts_with(TOTALS)).chain([TOTALS])
}

static USUAL: LazyLock<Needles> = LazyLock::new(|| Needles::build(&[]).expect("the phrases are few"));

/// Searches for every phrase at once.
#[derive(Clone)]
pub(super) struct Needles {
    plain: AhoCorasick,
    with_breakdowns: AhoCorasick,
}

impl Needles {
    /// Those that also find the `keys` that the user asked for.
    pub fn new(keys: Vec<&str>) -> Result<Self> {
        if keys.is_empty() { Ok(USUAL.clone()) } else { Self::build(&keys) }
    }

    fn build(keys: &[&str]) -> Result<Self> {
        let with = |breakdown: &str| {
            let phrases = phrase_needles().chain([breakdown]).chain(keys.iter().copied());
            AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostFirst)
                // The vector search does the work, and a DFA takes longer to build than a small log to read.
                .kind(Some(AhoCorasickKind::ContiguousNFA))
                .build(phrases)
                .map_err(|_| Error::usage("--metric and --derive name too many counters"))
        };
        let wants_breakdown = keys.iter().any(|key| key.contains(BREAKDOWN));
        let plain = with(if wants_breakdown { BREAKDOWN } else { LABELLED_BREAKDOWN })?;
        Ok(Self { plain, with_breakdowns: with(BREAKDOWN)? })
    }

    pub fn for_log(&self, has_streams: bool) -> &AhoCorasick {
        if has_streams { &self.with_breakdowns } else { &self.plain }
    }
}

/// For each byte, the positions in [`PHRASES`] of those that start with it, as bits.
static BY_FIRST_BYTE: [u32; 256] = {
    let (mut table, mut position) = ([0; 256], 0);
    while position < PHRASES.len() {
        table[PHRASES[position].0.as_bytes()[0] as usize] |= 1 << position;
        position += 1;
    }
    table
};

/// The phrases in `line`, each with what follows it. `first` is the needle that was found first in it
/// and its position, if that is known.
pub(super) fn in_line(line: &[u8], first: Option<(usize, usize)>) -> impl Iterator<Item = (Phrase, &[u8])> {
    let mut next = first.filter(|&(needle, _)| needle < PHRASE_NEEDLES).map_or(0, |(_, position)| position);
    std::iter::from_fn(move || {
        while let Some(&byte) = line.get(next) {
            let (start, rest) = (next, &line[next..]);
            next += 1;
            if byte == b'_' && rest.starts_with(BREAKDOWN.as_bytes()) {
                next = line.len();
                return Some((Phrase::Breakdown, &rest[BREAKDOWN.len()..]));
            }
            let mut candidates = BY_FIRST_BYTE[usize::from(byte)];
            while candidates != 0 {
                let (text, phrase) = PHRASES[candidates.trailing_zeros() as usize];
                candidates &= candidates - 1;
                // After an underscore it is the end of a longer key, such as forks add.
                if rest.get(1) == Some(&text.as_bytes()[1])
                    && rest.starts_with(text.as_bytes())
                    && !line[..start].ends_with(b"_")
                {
                    next = if phrase.fills_line() { line.len() } else { start + text.len() };
                    return Some((phrase, &rest[text.len()..]));
                }
            }
        }
        None
    })
}
