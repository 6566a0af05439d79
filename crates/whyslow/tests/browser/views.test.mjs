// Every view, for a sample of each format and for each command.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { benchmarks, history, simulation, trace } from "./inputs.mjs";
import { ROOT } from "./support.mjs";
import { tour } from "./tour.mjs";

const SAMPLES = join(ROOT, "crates/whyslow/tests/samples");
const example = (name) => join(ROOT, "examples", name);

for (const format of readdirSync(SAMPLES).filter((name) => !name.startsWith("."))) {
  test(`report on ${format}`, () => tour(["report", join(SAMPLES, format)]));
}

const logs = [
  benchmarks("old.txt", { Parse: 1000, Sort: 400, Gone: 7 }),
  benchmarks("new.txt", { Parse: 1200, Sort: 300 }),
];
const traces = [40, 70].map((time) =>
  trace(`took-${time}.json`, [
    ["main", 0, 30 + time],
    ["parse", 5, time],
    [`only ${time}`, 5 + time, 9],
  ]),
);
simulation("base/fill.log", 1000);
simulation("fast/fill.log", 800);

const COMMANDS = [
  [
    ["report", example("sql/job")],
    ["gpu", "gpu-steps", "gpu-idle", "kernels", "heat"],
  ],
  [
    ["report", example("blame/heat.json")],
    ["blamed", "heat"],
  ],
  [["report", example("models/dedupe.log")], ["automaton"]],
  [["report", join(SAMPLES, "sim-folder")], ["cores"]],
  [
    ["report", ...logs],
    ["changes", "benchmarks"],
  ],
  [
    ["explain", example("build")],
    ["headers", "frames"],
  ],
  [["compare", ...traces], ["differences"]],
  [["compare", "base", "fast"], ["speedups"]],
  [["history", history("commits", "Parse")], ["history"]],
  [["stats", logs[0]], ["benchmarks"]],
  [["model", example("models/dedupe.log")], ["models"]],
  [["behaviour", example("models/dedupe.log"), "--at", "n=9000"], ["automaton"]],
  [["top", traces[0]], ["frames"]],
  [["tree", traces[0]], []],
  [["blame", example("blame/heat.json")], ["heat"]],
  [["gpu", example("sql/job")], ["gpu"]],
  [["critical-path", example("sql/job")], ["path"]],
  [["schedule", join(SAMPLES, "sim-folder")], ["cores"]],
];

for (const [args, expected] of COMMANDS) {
  test(`${args[0]} with the plots ${expected}`, async () => {
    const plots = await tour(args);
    assert.deepEqual(
      expected.filter((plot) => !plots.includes(plot)),
      [],
    );
  });
}
