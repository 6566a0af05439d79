# What a researcher would write: six counters for each kernel, as differences of the totals.
/^kernel_name/ { name = $3 }
/^gpu_tot_sim_cycle/ { cycles = $3 - total_cycles; total_cycles = $3 }
/^gpu_tot_sim_insn/ { instructions = $3 - total_instructions; total_instructions = $3 }
/L1D_total_cache_accesses/ { l1_accesses = $3 - total_l1_accesses; total_l1_accesses = $3 }
/L1D_total_cache_misses/ { l1_misses = $3 - total_l1_misses; total_l1_misses = $3 }
/^L2_total_cache_accesses/ { l2_accesses = $3 - total_l2_accesses; total_l2_accesses = $3 }
/^L2_total_cache_misses/ {
    print name, cycles, instructions, l1_accesses, l1_misses, l2_accesses, $3 - total_l2_misses
    total_l2_misses = $3
}
