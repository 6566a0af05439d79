// Where a finding can be seen: the views that show it, the most telling first.

import { picturesOf, report } from "./data.js";
import { allPlots } from "./plots/catalogue.js";
import { pointedAt } from "./tables.js";

/** @import { Finding, State } from "./types.js" */
/** @typedef {{ label: string, target: State }} Lead */

/** For each plot, the kinds of finding that it bears out. */
const PLOTS = {
  history: ["step"],
  speedups: ["regression", "improvement", "left_out", "gate_regression", "gate_failure", "gate_removed"],
  changes:
    "regression improvement unchanged cannot_tell suspect too_few_runs failed removed added gate_regression gate_failure gate_removed gate_too_few_runs".split(
      " ",
    ),
  differences: ["overall_difference", "frame_difference"],
  automaton: ["dominant_call", "approximate_count"],
  models: ["grows_fastest", "largest", "change_point", "few_points", "worse_than_expected"],
  heat: ["late_rank", "mpi_time", "mpi_wait", "late_arrival"],
  stragglers: ["straggler", "late_arrival"],
  gpu: ["straggler", "balanced_ranks", "exposed_communication", "exposed_copies"],
  "gpu-steps": ["step_time", "slow_step"],
  "gpu-idle": ["gpu_idle", "launch_bound", "sync_bound", "input_starvation"],
  kernels: ["dominant_kernels", "largest_kernel"],
  cores: ["scheduler_delay", "task_order", "core_count", "no_graph"],
  threads: ["cpu_wait"],
  path: ["critical_path"],
  simulated: ["simulated_kernel"],
  benchmarks: [
    "benchmark",
    "benchmark_range",
    "best_alternative",
    "noisy_benchmarks",
    "single_runs",
    "several_logs",
  ],
};

/** The table for a kind of finding whose command names none. */
const TABLES = new Map(
  Object.entries({
    gpu_change: "gpu_changes",
    difference_elsewhere: "elsewhere",
    step_time: "steps",
    slow_step: "steps",
    what_if: "what_if",
    scaling_loss: "scaling_loss",
    late_rank: "blamed",
    mpi_wait: "blamed",
    late_arrival: "stragglers",
    straggler: "stragglers",
    serial_code: "idle_threads",
    thread_imbalance: "idle_threads",
    hotspot: "frames",
    waiting: "frames",
    simulated_cpu: "summary",
    core_count: "core_types",
  }),
);

const IN_DIFFERENCE = [
  "overall_difference",
  "input_difference",
  "path_difference",
  "new_path",
  "vanished_path",
  "frame_difference",
];
/** They name an async operation or an overlay, which belongs to no call path. */
const IN_TIMELINE_ONLY = ["async_latency", "critical_path"];
/** Their evidence names something other than a frame that a flame graph holds. */
const NOT_IN_FLAME = [
  ...IN_DIFFERENCE,
  ...PLOTS.models,
  ...PLOTS.changes,
  ...IN_TIMELINE_ONLY,
  "difference_elsewhere",
  "dominant_call",
];
/** Their frame is best seen in its stack or beside its peers, so the plot comes after it. */
const PLOT_LATER = ["exposed_communication", "exposed_copies", "mpi_time", "mpi_wait", "overall_difference"];

/**
 * @param {number} position
 * @returns {Lead[]}
 */
export function leadsOf(position) {
  const finding = report.findings[position];
  const { kind, run, evidence } = finding;
  const pictureOf = (/** @type {string} */ what) =>
    picturesOf(what).find((at) => run === null || report.pictures[at].run === run);
  const [timeline, flame, difference] = ["timeline", "flame", "difference"].map(pictureOf);
  // A name in brackets stands for time that no frame holds.
  const name = evidence.path.findLast((frame) => !/^\(.*\)$/.test(frame));
  /** @type {(label: string, target: State) => Lead} */
  const lead = (label, target) => ({ label, target: { ...target, finding: position } });
  const mode = evidence.path.length === 1 && kind !== "late_rank" ? "sandwich" : "top";
  const isFrame = name !== undefined && !NOT_IN_FLAME.includes(kind);

  const isTimed = timeline !== undefined && evidence.start !== null;
  const isFound =
    timeline !== undefined &&
    !isTimed &&
    (isFrame || IN_TIMELINE_ONLY.includes(kind)) &&
    kind !== "late_rank";
  const plots = allPlots()
    .filter(({ id }) => /** @type {Record<string, string[]>} */ (PLOTS)[id]?.includes(kind))
    .map(({ id, title }) => lead(title, { view: "plots", plot: id }));
  const leads = [
    isTimed && lead("Timeline", { view: "timeline", picture: timeline }),
    ...(PLOT_LATER.includes(kind) ? [] : plots),
    difference !== undefined &&
      IN_DIFFERENCE.includes(kind) &&
      lead("Differential flame graph", { view: "flame", picture: difference, mode }),
    isFound &&
      kind.startsWith("exposed") &&
      lead("Timeline", { view: "timeline", picture: timeline, q: name }),
    flame !== undefined &&
      isFrame &&
      lead(mode === "top" ? "Flame graph" : "Callers and callees", {
        view: "flame",
        picture: flame,
        mode,
        metric: finding.next?.match(/--metric '?([^']+?)'?(?= --|$)/)?.[1],
      }),
    isFound &&
      !kind.startsWith("exposed") &&
      lead("Timeline", { view: "timeline", picture: timeline, q: name }),
    ...(PLOT_LATER.includes(kind) ? plots : []),
  ].filter((each) => each !== false);
  const table = tableOf(finding) ?? (leads.length ? undefined : report.tables.find(({ count }) => count > 0));
  return table ? [...leads, lead("Table", { view: "tables", table: table.name })] : leads;
}

/** @param {Finding} finding */
function tableOf(finding) {
  const wanted = TABLES.get(finding.kind) ?? finding.next?.match(/ --table (\w+)/)?.[1];
  const tables = report.tables.filter(({ count }) => count > 0);
  const holds = (/** @type {import("./types.js").ShownTable} */ table) =>
    [...Array(table.count).keys()].some(pointedAt(table, finding));
  return tables.find(({ name }) => name.split(".").at(-1) === wanted) ?? tables.find(holds);
}
