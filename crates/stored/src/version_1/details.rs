//! The stored forms of what only some kinds of run hold.

use whyslow_model::*;

use super::{Stored, choice, damaged, record, stored_as};

record! {
    Communication { collectives, messages }
    Collective { awaits, members }
    Member { enters, waits }
    Message { send, receiver }

    Simulation { options, machine, counters, trouble }
    PrintedCounter { name, total, parts, adds_up }
    CpuLog { dumps }
    Dump { seconds, instructions, follows_reset, cpus, caches; memory }
    SimulatedCpu { name, cycles, instructions, branch_mpki; rename }
    SimulatedCache { name, cpu, accesses, misses, load_misses }
    GpuLog {
        kernels, blocks, totals, occupancy, l2_bandwidth, max_block_index, max_thread_index,
        max_concurrent_ctas, max_cta_limit, schedulers, launch_latency, instruction_limit; cores,
    }
    GpuKernel { name, uid, stream, grid, block, has_statistics }
    KernelName { symbol, demangled }
    StatisticsBlock { kernels, continued, stream, counts, occupancy, l2_bandwidth, cta_limit }

    Schedule { cores, tasks, edges, graphs, calendar, queues, caches, threads; is_whole }
    ScheduledCore { index, kind, name }
    Task { key, core, start, end, subgraph, hash, label, is_virtual }
    TaskGraph { tasks, edges }
    Calendar { counters, cores }
    QueueDepth { machine, name, mean, peak, least, last }
    CacheUse { machine, name, hits, misses }
    ThreadStates { threads, stretches, cpus }
    ThreadStretch { thread, state, time }

    Calls { sites, settings; measurements, costs }
    Setting { program, parameters, runs, latency, sites, edges; others }
    SiteVisits { calls, latency, latency_per_call, arguments; others }
    CallArgument { numbers, word, has_other_words }
    Moments { count, mean, squares }

    NofibLog { programs, counters }
    NofibProgram { binary_size, module_sizes, compilations, link_time, runs, last_failure, failure, counters }
    GhcStats { allocated, gc_work, memory, init, mutator, gc, generations, collections, balance, simulated }
    Timing { cpu, elapsed }
}

choice! {
    Awaits { 0: All, 1: Root(rank), 2: Some }
    Receiver { 0: Call(call), 1: Rank(rank) }
    Simulated { 0: Gpu(log), 1: Cpus(log) }
    CalendarStep { 0: Wait(counter, value), 1: Run(task, time), 2: SetWait(counter, value), 3: Set(counter, value) }
    ThreadState { 0: Running(cpu), 1: Runnable, 2: Sleeping, 3: Blocked }
    NofibFailure { 0: Heap, 1: Stack, 2: Exit(status), 3: Stdout, 4: Stderr }
}

stored_as!(TaskKey, (u64, u64), Self::from);
stored_as!(SimulatorOptions, String, |lines| Self::new(&lines));
stored_as!(GpuCounts, Vec<Option<u64>>, Self::from);
