//! The tables of a GPU's launches, kernels and streams.

use std::cmp::Reverse;

use whyslow_facts::selection::Filter;
use whyslow_facts::simulation::{self, Asked, Bottleneck, Entry, GpuStretch, Stretch, ratio, stream_of};
use whyslow_model::GpuCount::{Cycles, Instructions};
use whyslow_model::{Amount, Cell, GpuKernel, GpuLog, OrderBy, Rows, StatisticsBlock, Table, Unit};

use super::figure_columns::{Figures, Row, axes};

const SHOWN: [&str; 11] = [
    "cycles",
    "instructions",
    "ipc",
    "l1d_hit_rate",
    "l2_hit_rate",
    "slots_issued",
    "slots_scoreboard",
    "slots_stall",
    "slots_idle",
    "core_coverage",
    "dram_utilisation",
];
const HIDDEN: [&str; 13] = [
    "warp_instructions",
    "mean_active_lanes",
    "occupancy",
    "l1d_accesses",
    "l1d_misses",
    "l1d_pending_hits",
    "l1d_reservation_fails",
    "l2_accesses",
    "l2_misses",
    "l2_pending_hits",
    "l2_reservation_fails",
    "l2_bw_gb_per_s",
    "ldst_stall_cycles",
];

const OTHER_COLUMNS: [&str; 12] = [
    "run",
    "uids",
    "continued_uids",
    "bottleneck",
    "names",
    "symbols",
    "shared",
    "stream",
    "grid_dim",
    "block_dim",
    "cta_per_core_limit",
    "limited_by",
];

fn bottleneck(stretch: &GpuStretch) -> Option<&'static str> {
    Bottleneck::of(stretch).map(Bottleneck::name)
}

/// An id in full. Those of streams are addresses, which fit.
fn id(id: u64) -> Cell {
    i64::try_from(id).map_or_else(|_| id.to_string().into(), Cell::Integer)
}

struct Block<'a> {
    log: &'a GpuLog,
    block: &'a StatisticsBlock,
}

impl Block<'_> {
    fn list(&self, cell: fn(&GpuKernel) -> Cell) -> Cell {
        Cell::List(self.log.kernels_of(self.block).map(cell).collect())
    }

    fn continued(&self) -> Option<Cell> {
        let uids = self.block.continued.iter().map(|&kernel| id(self.log.kernels[kernel].uid));
        (!self.block.continued.is_empty()).then(|| Cell::List(uids.collect()))
    }

    fn only_kernel(&self) -> Option<&GpuKernel> {
        if let [only] = self.block.kernels[..] { Some(&self.log.kernels[only]) } else { None }
    }
}

/// A row per statistics block, in order. Of each run, the `top` longest are kept.
pub(super) fn kernels(entries: &[Entry], asked: &Asked, filter: &Filter, top: usize) -> Table {
    let (mut rows, mut omitted) = (Vec::new(), 0);
    for entry in entries {
        let Some(log) = entry.gpu() else { continue };
        let mut kept = entry.blocks_kept(filter);
        if top > 0 && kept.len() > top {
            omitted += kept.len() - top;
            kept.order_by_key(|&block| Reverse(log.blocks[block].counts.get(Cycles)));
            kept.truncate(top);
            kept.order();
        }
        rows.extend(
            kept.into_iter()
                .map(|at| Row::new(entry, Some(at), asked, Block { log, block: &log.blocks[at] })),
        );
    }
    let table = Table::of("kernels", &rows)
        .run_column(entries.len(), |row| row.entry.label())
        .column("uids", |row| row.of.list(|kernel| id(kernel.uid)))
        .column("continued_uids", |row| row.of.continued())
        .headed("and still");
    let mut table = Figures { shown: &SHOWN, hidden: &HIDDEN, taken: &OTHER_COLUMNS, asked }
        .add(table)
        .column("bottleneck", |row| bottleneck(&GpuStretch::of(row.of.log, row.of.block)))
        .headed("likely bottleneck")
        .column("names", |row| row.of.list(|kernel| Cell::Text(kernel.name.demangled.clone())))
        .column("symbols", |row| row.of.list(|kernel| Cell::Text(kernel.name.symbol.clone())))
        .machine_only()
        .column("shared", |row| row.of.only_kernel().is_none() || !row.of.block.continued.is_empty())
        .machine_only()
        .column("stream", |row| stream_of(row.of.log, row.of.block).map(id))
        .machine_only()
        .column("grid_dim", |row| axes(row.of.only_kernel()?.grid))
        .machine_only()
        .column("block_dim", |row| axes(row.of.only_kernel()?.block))
        .machine_only()
        .column("cta_per_core_limit", |row| {
            row.of.block.cta_limit.as_ref().map(|(limit, _)| f64::from(*limit))
        })
        .machine_only()
        .column("limited_by", |row| row.of.block.cta_limit.as_ref().map(|(_, cause)| cause.clone()))
        .machine_only()
        .titled("Launches in order, with what the schedulers did; a row with several uids is shared");
    table.omitted = omitted;
    table.hide_empty_columns();
    table
}

/// All launches of each kernel together, the most cycles first.
pub(super) fn by_kernel(entries: &[Entry], filter: &Filter, top: usize) -> Table {
    let mut rows = Rows::default();
    for entry in entries {
        let mut kernels = entry.gpu().map(GpuStretch::by_name).unwrap_or_default();
        kernels.retain(|(_, stretch)| {
            entry.matches(filter) || stretch.longest.is_some_and(|block| entry.has_match_in(block, filter))
        });
        rows.extend_top(
            kernels
                .into_iter()
                .map(|(name, stretch)| Row::of_stretch(entry, Stretch::Gpu(stretch), (name, stretch))),
            top,
        );
    }
    let table = rows
        .table("by_kernel")
        .run_column(entries.len(), |row| row.entry.label())
        .column("cycles", |row| row.of.1.count(Cycles))
        .column("cycles_share", |row| Some(Amount::share(row.of.1.count(Cycles)?, row.entry.cycles()?)))
        .column("launches", |row| row.of.1.launches)
        .column("instructions", |row| row.of.1.count(Instructions));
    let asked = Asked::default();
    let mut table =
        Figures { shown: &["ipc", "l1d_hit_rate", "l2_hit_rate"], hidden: &[], taken: &[], asked: &asked }
            .add(table)
            .column("bottleneck", |row| bottleneck(&row.of.1))
            .headed("likely bottleneck")
            .column("name", |row| row.of.0.clone())
            .titled("Kernels, by cycles");
    table.hide_empty_columns();
    table
}

pub(super) fn streams(entries: &[Entry], top: usize) -> Table {
    let mut rows = Rows::default();
    for entry in entries {
        let streams = entry.gpu().map(simulation::streams).unwrap_or_default();
        rows.extend_top(streams.into_iter().map(|(id, stream)| (entry, id, stream)), top);
    }
    let rate = |rate: Option<f64>| rate.map(|rate| Amount(rate, &Unit::Ratio));
    rows.table("streams")
        .run_column(entries.len(), |(entry, ..)| entry.label())
        .column("stream", |(_, number, _)| id(*number))
        .column("kernels", |(.., stream)| stream.launches)
        .column("cycles", |(.., stream)| stream.cycles())
        .column("shared_cycles", |(.., stream)| stream.shared_cycles())
        .column("instructions", |(.., stream)| stream.instructions())
        .column("ipc", |(.., stream)| ratio(stream.instructions(), stream.cycles()))
        .column("l1_accesses", |(.., stream)| stream.l1_accesses())
        .column("l1_hit_rate", |(.., stream)| rate(stream.l1_hit_rate()))
        .column("l2_accesses", |(.., stream)| stream.l2_accesses())
        .column("l2_hit_rate", |(.., stream)| rate(stream.l2_hit_rate()))
        .titled("Streams; shared cycles are those of blocks with several streams at work")
}
