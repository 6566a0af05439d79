//! Writes GPU logs from what each kernel did, so that tests know the right answers.

use std::fmt::Write;

pub const EXIT: &str = "GPGPU-Sim: *** exit detected ***\n";
pub const LIMIT: &str = "GPGPU-Sim: ** break due to reaching the maximum cycles (or instructions) **\n";

/// What one kernel did, on a GPU with ten schedulers.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub name: &'static str,
    pub cycles: u64,
    pub instructions: u64,
    /// Accesses and misses.
    pub l1: [u64; 2],
    /// Per cycle: stalled, idle, waiting for operands, issued.
    pub slots: [u64; 4],
    pub dram_busy_pct: u64,
}

pub const FILL: Kernel = Kernel {
    name: "_Z4fillPf",
    cycles: 1000,
    instructions: 8000,
    l1: [100, 10],
    slots: [1, 1, 1, 7],
    dram_busy_pct: 10,
};
pub const SCAN: Kernel = Kernel {
    name: "_Z4scanPfi",
    cycles: 3000,
    instructions: 6000,
    l1: [300, 150],
    slots: [1, 1, 6, 2],
    dram_busy_pct: 20,
};

/// The log of a run with these `options`, up to the end of its last statistics block.
pub fn unfinished(options: &[(&str, &str)], kernels: &[Kernel]) -> String {
    let mut log = "\n  *** GPGPU-Sim Simulator Version 4.2.0  [build test] ***\n\nGPGPU-Sim: Configuration options:\n\n".to_owned();
    let usual =
        [("-gpgpu_n_clusters", "5"), ("-gpgpu_n_cores_per_cluster", "1"), ("-gpgpu_num_sched_per_core", "2")];
    for (name, value) in usual.iter().chain(options) {
        writeln!(log, "{name} {value:>20} # what it does").unwrap();
    }
    for (uid, Kernel { name, cycles: own_cycles, .. }) in (1..).zip(kernels) {
        let sum = |count: &dyn Fn(&Kernel) -> u64| kernels[..uid].iter().map(count).sum::<u64>();
        let (cycles, instructions) = (sum(&|kernel| kernel.cycles), sum(&|kernel| kernel.instructions));
        let [accesses, misses] = [0, 1].map(|kind| sum(&|kernel| kernel.l1[kind]));
        let [stall, idle, waiting, issued] =
            [0, 1, 2, 3].map(|kind| sum(&|kernel| kernel.slots[kind] * kernel.cycles) as i32);
        let busy = sum(&|kernel| kernel.dram_busy_pct * kernel.cycles) as f64 / 100.0 / cycles as f64;
        let (rate, hits, channel) = (
            misses as f64 / accesses as f64,
            accesses - misses,
            format!("n_cmd={cycles} n_req={misses} bw_util={busy:.4}"),
        );
        write!(
            log,
            "{}kernel_name = {name} \nkernel_launch_uid = {uid} \ngpu_sim_cycle = {own_cycles}\n\
             gpu_tot_sim_cycle = {cycles}\ngpu_tot_sim_insn = {instructions}\n\
             L2_BW  = {uid}.5 GB/Sec\nL2_BW_total  = 9.25 GB/Sec\n\
             \tL1D_total_cache_accesses = {accesses}\n\tL1D_total_cache_misses = {misses}\n\tL1D_total_cache_miss_rate = {rate:.4}\n\
             \tTotal_core_cache_stats_breakdown[GLOBAL_ACC_R][HIT] = {hits}\nfork_figure = {uid}\n\
             Stall:{stall}\tW0_Idle:{idle}\tW0_Scoreboard:{waiting}\tW1:0\tW16:{issued}\tW32:0\n\
             {channel}\n{channel}\nL2_total_cache_accesses = {misses}\nL2_total_cache_misses = {}\n\
             gpgpu_simulation_time = 0 days, 0 hrs, 1 min, {uid} sec ({} sec)\n",
            launch(name),
            misses / 5,
            60 + uid
        )
        .unwrap();
    }
    log
}

pub fn launch(name: &str) -> String {
    format!("GPGPU-Sim PTX: pushing kernel '{name}' to stream 0, gridDim= (8,2,1) blockDim = (64,1,1) \n")
}

/// The log of a complete run.
pub fn log(kernels: &[Kernel]) -> String {
    unfinished(&[], kernels) + EXIT
}

/// The log of a complete run that takes `cycles`.
pub fn taking(cycles: u64) -> String {
    log(&[Kernel { cycles, ..FILL }])
}
