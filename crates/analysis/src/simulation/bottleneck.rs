//! A rule of thumb for what holds a kernel back. The thresholds are a judgement, so the numbers go with it.

use whyslow_model::GpuCount::*;
use whyslow_model::{Unit, counted, percent};

use super::gpu::{GpuStretch, Slots, ratio};

const LAUNCH_SHARE: f64 = 0.5;
const LEAST_COVERAGE: f64 = 0.5;
const DRAM_UTILISATION: f64 = 0.6;
const ISSUED_SHARE: f64 = 0.6;
/// The mean of active lanes below which divergence is worth a mention.
const DIVERGENT_LANES: f64 = 24.0;
/// The share of load-store stalls from which one cause is named.
const MAIN_CAUSE: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bottleneck {
    LaunchOverhead,
    Underfilled,
    DramBandwidth,
    Issue,
    DependencyLatency,
    Pipeline,
    NoInstruction,
}

impl Bottleneck {
    /// The first test that `stretch` meets. `None` if nothing ran, or the log lacks the counts.
    pub fn of(stretch: &GpuStretch) -> Option<Self> {
        stretch.count(Instructions).filter(|&instructions| instructions > 0.0)?;
        if stretch.launch_share().is_some_and(|share| share >= LAUNCH_SHARE) {
            return Some(Self::LaunchOverhead);
        } else if stretch.coverage().is_some_and(|coverage| coverage < LEAST_COVERAGE) {
            return Some(Self::Underfilled);
        } else if stretch.per(DramBusyCycles, DramCycles).is_some_and(|busy| busy >= DRAM_UTILISATION) {
            return Some(Self::DramBandwidth);
        }
        let Slots { issued, scoreboard, stall, idle } = stretch.slots()?;
        Some(match () {
            () if issued >= ISSUED_SHARE => Self::Issue,
            () if scoreboard >= stall.max(idle) => Self::DependencyLatency,
            () if stall >= idle => Self::Pipeline,
            () => Self::NoInstruction,
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::LaunchOverhead => "launch_overhead",
            Self::Underfilled => "underfilled",
            Self::DramBandwidth => "dram_bandwidth",
            Self::Issue => "issue",
            Self::DependencyLatency => "dependency_latency",
            Self::Pipeline => "pipeline",
            Self::NoInstruction => "no_instruction",
        }
    }

    /// The reading, the numbers behind it, and the usual remedy.
    pub fn sentences(self, stretch: &GpuStretch) -> String {
        let share = |share: Option<f64>, what: &str| share.map(|share| format!("{} {what}", percent(share)));
        let slots = |pick: fn(Slots) -> f64, what: &str| {
            share(stretch.slots().map(pick), &format!("of scheduler slots {what}"))
        };
        let (l1, l2) = (share(stretch.l1_hit_rate(), "L1D hits"), share(stretch.l2_hit_rate(), "L2 hits"));
        let dram = share(stretch.per(DramBusyCycles, DramCycles), "DRAM utilisation");
        let occupancy = share(stretch.occupancy, "occupancy");
        let lanes = stretch.per(ActiveLanes, IssuedSlots).filter(|&lanes| lanes < DIVERGENT_LANES);

        let (reading, facts, remedy) = match self {
            Self::LaunchOverhead => (
                "launch overhead",
                vec![share(
                    stretch.launch_share().map(|share| share.min(1.0)),
                    "of its cycles are -gpgpu_kernel_launch_latency",
                )],
                "Give each launch more work, or set that option to 0.",
            ),
            Self::Underfilled => (
                "too little work to fill the GPU",
                vec![share(stretch.coverage(), "of the cores' cycles have any"), grid(stretch)],
                "Launch more blocks, or even out a long tail.",
            ),
            Self::DramBandwidth => {
                ("DRAM bandwidth", vec![dram, l2], "Move fewer bytes: reuse data in shared memory or L2.")
            }
            Self::Issue => (
                "the issue rate",
                vec![
                    slots(|slots| slots.issued, "issue"),
                    lanes.map(|lanes| format!("only {lanes:.1} lanes are active on average")),
                ],
                if lanes.is_some() { "Reduce divergence." } else { "Only fewer instructions will help." },
            ),
            Self::DependencyLatency => (
                "latency",
                vec![
                    slots(|slots| slots.scoreboard, "wait for operands"),
                    l1,
                    l2,
                    dram,
                    occupancy,
                    cta_limit(stretch),
                ],
                "Hide it with more warps or independent loads, or improve locality.",
            ),
            Self::Pipeline => {
                let (cause, remedy) = load_store_cause(stretch);
                let retries = stretch.per(L1ReservationFails, L1Accesses).filter(|&retries| retries >= 1.0);
                let remedy = retries.map_or(remedy, |_| "The L1D runs out of lines or miss entries: coalesce accesses, enlarge it or bypass it.");
                let retries = retries.map(|retries| format!("{retries:.1} L1D reservation fails per access"));
                (
                    "full pipelines",
                    vec![slots(|slots| slots.stall, "have a warp ready but no unit free"), cause, retries],
                    remedy,
                )
            }
            Self::NoInstruction => (
                "a lack of instructions to issue",
                vec![slots(|slots| slots.idle, "have none"), occupancy, cta_limit(stretch)],
                "Look for barriers, and for too few warps per core.",
            ),
        };
        let facts: Vec<_> = facts.into_iter().flatten().collect();
        format!("The likely bottleneck is {reading}: {}. {remedy}", facts.join(", "))
    }
}

fn grid(stretch: &GpuStretch) -> Option<String> {
    let block = stretch.longest?;
    let &[kernel] = &[&block.kernels[..], &block.continued].concat()[..] else { return None };
    let blocks = stretch.log.kernels[kernel]
        .grid?
        .iter()
        .fold(1_usize, |all, &axis| all.saturating_mul(axis as usize));
    Some(format!("the grid has {}", counted(blocks, "block")))
}

fn cta_limit(stretch: &GpuStretch) -> Option<String> {
    let (limit, cause) = stretch.longest?.cta_limit.as_ref()?;
    Some(format!("at most {} per core (limited by {cause})", counted(*limit as usize, "block")))
}

fn load_store_cause(stretch: &GpuStretch) -> (Option<String>, &'static str) {
    let causes = [
        (BankConflictStalls, "shared-memory bank conflicts", "Pad or reorder the shared arrays."),
        (CoalescingStalls, "uncoalesced accesses or busy caches", "Coalesce global accesses."),
    ];
    let stalls = stretch.count(LoadStoreStalls);
    let named = causes.into_iter().find_map(|(count, cause, remedy)| {
        let share = ratio(stretch.count(count), stalls).filter(|share| (MAIN_CAUSE..=1.0).contains(share))?;
        Some((
            Some(format!(
                "{} of {} load-store stalls are {cause}",
                percent(share),
                Unit::Count.show(stalls?)
            )),
            remedy,
        ))
    });
    named.unwrap_or((None, "Spread the instructions over other kinds of unit."))
}
