// Inputs that the tests make up.

import { write } from "./support.mjs";

/** A trace of [name, start, duration, thread, arguments], in microseconds. */
export function trace(name, spans, more = []) {
  const events = spans.map(([name, ts, dur, tid = 1, args]) => ({
    ph: "X",
    pid: 1,
    tid,
    name,
    ts,
    dur,
    args,
  }));
  return write(name, { traceEvents: [...events, ...more] });
}

/** A Go log with ten slightly different runs of each benchmark. */
export function benchmarks(name, times, seed = 0) {
  const runs = Array.from(
    { length: 10 },
    (_, run) => 1 + ((run * 7 + seed * 3) % 10) / 500 + (seed % 3) / 400,
  );
  const lines = Object.entries(times).flatMap(([each, time]) =>
    runs.map((factor) => `Benchmark${each} 100 ${time * factor} ns/op\n`),
  );
  return write(name, lines.join(""));
}

/** Twenty commits, at the twelfth of which `stepped` gets slower. */
export function history(folder, stepped) {
  for (let commit = 10; commit < 30; commit += 1) {
    benchmarks(`${folder}/${commit}.txt`, { [stepped]: commit < 21 ? 1000 : 1300, Steady: 50 }, commit);
  }
  return folder;
}

export function simulation(name, cycles) {
  const lines = [
    "*** GPGPU-Sim Simulator Version 4.2.0  [build test] ***",
    "kernel_name = _Z4fillPf",
    "kernel_launch_uid = 1",
    `gpu_sim_cycle = ${cycles}`,
    "gpu_sim_insn = 8000",
    `gpu_tot_sim_cycle = ${cycles}`,
    "gpu_tot_sim_insn = 8000",
    "gpgpu_simulation_time = 0 days, 0 hrs, 0 min, 1 sec (1 sec)",
    "GPGPU-Sim: *** exit detected ***",
  ];
  return write(name, `${lines.join("\n")}\n`);
}
