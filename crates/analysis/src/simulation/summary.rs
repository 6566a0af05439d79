//! The tables with a row per log and per dump, and how asked-for figures join a table.

use whyslow_model::{Cell, GpuKernel, GpuLog, Simulated, Simulation, Table};

use super::catalogue::Entry;
use super::figures::{Asked, Stretch};
use crate::stats::hide_empty_columns;
use crate::subject::table_of_runs;

/// Short headings for text, where the names would make a table too wide.
pub(super) const HEADINGS: &[(&str, &str)] = &[
    ("total_cycles", "cycles"),
    ("total_instructions", "instructions"),
    ("total_ipc", "IPC"),
    ("ipc", "IPC"),
    ("continued_uids", "and still"),
    ("kernel_executions", "kernels"),
    ("max_ctaid_sampled", "max ctaid"),
    ("max_tid_sampled", "max tid"),
    ("max_concurrent_ctas_per_core", "CTAs/core"),
    ("l1d_hit_rate", "L1D hits"),
    ("l2_hit_rate", "L2 hits"),
    ("slots_issued", "issued"),
    ("slots_scoreboard", "scoreb."),
    ("slots_stall", "stall"),
    ("slots_idle", "idle"),
    ("core_coverage", "cores"),
    ("dram_utilisation", "DRAM"),
    ("bottleneck", "likely bottleneck"),
];

/// A table whose columns are fixed ones, then whyslow's figures, then those that the user asked for.
pub(super) struct FigureTable<'a> {
    pub table: Table,
    figures: Vec<&'static str>,
    asked: &'a Asked,
}

impl<'a> FigureTable<'a> {
    /// Text shows the `hidden` figures only if they are asked for. `last` are the columns of names.
    pub fn new(
        mut table: Table,
        shown: &[&'static str],
        hidden: &[&'static str],
        last: &[&str],
        asked: &'a Asked,
    ) -> Self {
        let figures = [shown, hidden].concat();
        table.columns.extend(Table::new("", &figures).machine_only(hidden).columns);
        table = table.headed(HEADINGS);
        for metric in asked.metrics() {
            let name = metric.name.as_str();
            // What the user names takes the place of a figure of that name.
            let name = match table.columns.iter().position(|column| column.name == name) {
                Some(position) if !figures.contains(&name) || last.contains(&name) => {
                    format!("{name}_{}", position + 1)
                }
                _ if last.contains(&name) => format!("{name}_value"),
                _ => name.to_owned(),
            };
            table.columns.retain(|column| column.name != name);
            table.columns.extend(Table::new("", &[&name]).headed(&[(&name, &name)]).columns);
        }
        table.columns.extend(Table::new("", last).headed(HEADINGS).columns);
        let figures = figures
            .into_iter()
            .filter(|figure| asked.metrics().all(|metric| metric.name != *figure))
            .collect();
        Self { table, figures, asked }
    }

    /// Adds the row of one block or dump, or else of the whole run.
    pub fn push(
        &mut self,
        simulation: &Simulation,
        part: Option<usize>,
        first: impl IntoIterator<Item = Cell>,
        last: impl IntoIterator<Item = Cell>,
    ) {
        let stretch = Stretch::new(simulation, part);
        let mut row = Vec::with_capacity(self.table.columns.len());
        row.extend(first);
        row.extend(self.figures.iter().map(|figure| stretch.cell(figure)));
        let asked = self.asked.metrics().zip(self.asked.values(simulation, part));
        row.extend(asked.map(|(metric, value)| value.map(|value| Cell::amount(value, &metric.unit)).into()));
        row.extend(last);
        self.table.push(row);
    }
}

pub(super) fn axes(axes: Option<[u32; 3]>) -> Cell {
    axes.map(|axes| Cell::List(axes.map(|axis| Cell::Integer(axis.into())).into())).into()
}

/// The table `summary`.
pub(super) fn summary(entries: &[&Entry], asked: &Asked) -> Table {
    const SHOWN: [&str; 6] = [
        "total_cycles",
        "total_instructions",
        "total_ipc",
        "kernel_executions",
        "l1d_hit_rate",
        "l2_hit_rate",
    ];
    const HIDDEN: [&str; 13] = [
        "warp_instructions",
        "l1d_pending_hits",
        "l2_pending_hits",
        "occupancy",
        "l2_bw_gb_per_s",
        "dram_utilisation",
        "seconds",
        "llc_hit_rate",
        "l1d_mpki",
        "l1i_mpki",
        "l2_mpki",
        "llc_mpki",
        "branch_mpki",
    ];
    const SAMPLED: [&str; 3] = ["max_ctaid_sampled", "max_tid_sampled", "max_concurrent_ctas_per_core"];
    const EXACT: [&str; 5] =
        ["max_grid_dim", "max_block_dim", "max_cta_per_core_limit", "kernels_launched", "reason"];

    let is_stated = entries.iter().all(|entry| entry.is_stated);
    let first = Table::new("summary", &["run", "benchmark", "config", "status"]);
    let first = first.machine_only(if is_stated { &["run"] } else { &["benchmark", "config"] });
    let mut rows = FigureTable::new(first, &SHOWN, &HIDDEN, &[&SAMPLED[..], &EXACT].concat(), asked);
    for entry in entries {
        let log = if let Simulated::Gpu(log) = &entry.simulation.machine { Some(&**log) } else { None };
        let count = |count: Option<u32>| Cell::from(count.map(f64::from));
        let last = [
            axes(log.and_then(|log| log.max_block_index)),
            axes(log.and_then(|log| log.max_thread_index)),
            count(log.and_then(|log| log.max_concurrent_ctas)),
            axes(log.and_then(|log| largest(log, |kernel| kernel.grid))),
            axes(log.and_then(|log| largest(log, |kernel| kernel.block))),
            count(log.and_then(|log| log.max_cta_limit)),
            log.map(|log| log.kernels.len()).into(),
            entry.trouble().into(),
        ];
        let first = [&*entry.subject.info.label, &entry.benchmark, &entry.config, entry.status().name()];
        rows.push(&entry.simulation, None, first.map(Cell::from), last);
    }
    let mut table = rows.table.machine_only(&EXACT).titled("Simulations; - means not in this log");
    if entries.iter().all(|entry| matches!(entry.simulation.machine, Simulated::Cpus(_))) {
        table = table.machine_only(&SAMPLED).machine_only(&["kernel_executions"]);
        for (position, column) in table.columns.iter_mut().enumerate() {
            let has_values = table.rows.iter().any(|row| row[position] != Cell::Null);
            column.machine_only &= !(has_values && column.name.ends_with("_mpki"));
        }
    }
    table
}

/// The largest size on each axis, over all launches.
pub(super) fn largest(log: &GpuLog, size: fn(&GpuKernel) -> Option<[u32; 3]>) -> Option<[u32; 3]> {
    log.kernels
        .iter()
        .filter_map(size)
        .reduce(|most, more| std::array::from_fn(|axis| most[axis].max(more[axis])))
}

/// The table `dumps`, with at most `top` rows of each run.
pub(super) fn dumps(entries: &[&Entry], asked: &Asked, top: usize) -> Table {
    let first = table_of_runs(
        "dumps",
        entries.len(),
        &["dump", "follows_reset", "seconds_since_reset", "instructions_since_reset"],
    );
    let first = first.machine_only(&["seconds_since_reset", "instructions_since_reset"]);
    let shown = [
        "seconds",
        "cycles",
        "instructions",
        "ipc",
        "l1d_mpki",
        "l1i_mpki",
        "l2_mpki",
        "llc_mpki",
        "branch_mpki",
    ];
    let mut rows =
        FigureTable::new(first, &shown, &["l1d_hit_rate", "l2_hit_rate", "llc_hit_rate"], &[], asked);
    for entry in entries {
        let Simulated::Cpus(log) = &entry.simulation.machine else { continue };
        let kept = if top == 0 { log.dumps.len() } else { top.min(log.dumps.len()) };
        rows.table.omitted += log.dumps.len() - kept;
        let mut since_reset = [None; 2];
        for (position, dump) in log.dumps[..kept].iter().enumerate() {
            for (sum, more) in
                since_reset.iter_mut().zip([dump.seconds, dump.instructions.map(|count| count as f64)])
            {
                *sum = if dump.follows_reset == Some(false) {
                    sum.zip(more).map(|(sum, more): (f64, f64)| sum + more)
                } else {
                    more
                };
            }
            let label = entry.subject.info.label.as_str();
            let first = [
                label.into(),
                Cell::Integer(position as i64 + 1),
                dump.follows_reset.into(),
                since_reset[0].into(),
                since_reset[1].into(),
            ];
            rows.push(&entry.simulation, Some(position), first, []);
        }
    }
    hide_empty_columns(&mut rows.table);
    rows.table.titled("Dumps, each since the one before")
}
