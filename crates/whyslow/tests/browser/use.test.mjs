// What a reader does with a page, and input that could spoil it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { benchmarks, history, trace } from "./inputs.mjs";
import {
  ROOT,
  assertQuiet,
  assertShows,
  cells,
  each,
  facts,
  json,
  load,
  open,
  page,
  point,
  press,
  search,
  settled,
  texts,
  visit,
  whyslow,
  write,
} from "./support.mjs";

const JOB = join(ROOT, "examples/sql/job");
const NESTED = trace("nested.json", [
  ["main", 0, 100],
  ["parse", 10, 40, 1, { file: "a.c" }],
  ["parse", 20, 10],
  ["emit", 60, 30],
  ["helper", 0, 50, 2],
]);

const noted = (key) =>
  page
    .waitForFunction((name) => new URLSearchParams(location.hash.slice(1)).get(name), key)
    .then((value) => value.jsonValue());

test("a click on a finding zooms to its gap, and Back returns", async () => {
  await open(["report", JOB]);
  await page.locator(".findings li", { hasText: "Input starvation" }).locator("p").first().click();
  await settled();
  const [[from, to], [start, end]] = [await noted("zoom"), await noted("range")].map((text) =>
    text.split("~").map(Number),
  );
  assert.ok(from < start && end < to && to - from < 2 * (end - start));
  assert.ok((await cells()).some((row) => row[4].startsWith("enumerate(DataLoader)")));
  await page.goBack();
  await page.waitForSelector(".findings");
  assertQuiet();
});

test("a dragged range is summed as top sums it, and the URL brings it back", async () => {
  await open(["report", NESTED], "view=timeline");
  await page.mouse.move(...(await point(0.25)));
  await page.mouse.down();
  await page.mouse.move(...(await point(0.7)), { steps: 3 });
  await page.mouse.up();
  // The address follows after a delay, so it may still hold the range from halfway through the drag.
  await page.waitForFunction(() => {
    const noted = new URLSearchParams(location.hash.slice(1)).get("range") ?? "";
    const [from, to] = noted.split("~").map(Number);
    return to - from > 40_000;
  });
  const range = (await noted("range")).replace("~", "..");
  const summed = await cells();
  const listed = whyslow("top", NESTED, "--range", range, "--format", "markdown", "--table", "frames");
  assert.equal(summed.length, 4);
  for (const [own, share, total, , name] of summed)
    assert.match(listed, RegExp(`${own} \\| ${share} \\| ${total} .* ${name} `));
  await page.reload();
  await settled();
  assert.deepEqual(await cells(), summed);
  assertQuiet();
});

test("the keys zoom, pan, search and step", async () => {
  await open(["report", NESTED]);
  await press("1", "w");
  const zoomed = await noted("zoom");
  await press("d");
  await page.waitForFunction((before) => !location.hash.includes(before.split("~")[0]), zoomed);
  await press("0");
  await page.waitForFunction(() => !location.hash.includes("zoom"));
  await search("PARS");
  assert.deepEqual(await texts("output"), ["2 matches, 40.00 µs"]);
  await press("Enter", "Escape");
  assert.deepEqual([(await facts()).Duration, (await facts()).Self], ["40.00 µs", "30.00 µs"]);
  assert.match((await texts(".panel"))[0], /Argumentsfilea\.c/);
  await press(".");
  assert.deepEqual(await texts(".panel h3"), ["emit"]);
  await press("2");
  await search("parse");
  assert.deepEqual(await texts("output"), ["2 matches, 26.7%"]);
  await press("Tab", "r");
  assert.deepEqual(await texts("output"), ["1 match, 26.7%"]);
  await press("?");
  assert.ok(await page.locator("dialog").isVisible());
  assertQuiet();
});

test("a flow leads from a launch to its kernel, and the critical path is drawn", async () => {
  await open(["report", JOB], "view=timeline&q=cudaMemcpyAsync&theme=light");
  await press("Enter", "]");
  assert.match((await texts(".panel h3"))[0], /^Memcpy HtoD/);
  assert.equal((await facts())["Follows from"], "cudaMemcpyAsync");
  const pathPixels = () =>
    page.$eval("canvas", async (canvas) => {
      await new Promise(requestAnimationFrame);
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
      copy.drawImage(canvas, 0, 0);
      return new Uint32Array(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer).filter(
        (pixel) => pixel === 0xff1b43c8,
      ).length;
    });
  await press("Escape", "0");
  assert.ok((await pathPixels()) > 500);
  await press("c");
  assert.equal(await pathPixels(), 0);
  assertQuiet();
});

test("blame is a metric of the flame graph", async () => {
  const heat = join(ROOT, "examples/blame/heat.json");
  await open(["report", heat], "view=flame&mode=sandwich&metric=imbalance");
  const [[own, , , , name]] = await cells();
  assert.match(whyslow("top", heat, "--metric", "imbalance", "--top", "1"), RegExp(`${own} .* ${name}`));
});

test("a difference keeps what vanished", async () => {
  await open(
    [
      "compare",
      write("a.folded", "main;old 30\nmain;same 5\n"),
      write("b.folded", "main;new 10\nmain;same 5\n"),
    ],
    "view=flame",
  );
  await press("]", "]", "]");
  assert.deepEqual([await texts(".panel h3"), (await facts()).Total], [["old"], "-30 (30 to 0)"]);
  await press(".");
  assert.deepEqual([await texts(".panel h3"), (await facts()).Total], [["new"], "+10 (0 to 10)"]);
});

test("bars have the figures and the proportions of the JSON", async () => {
  await open(["gpu", JOB], "view=plots");
  const { gpu } = json("gpu", JOB).tables;
  const bars = await each('[data-plot="gpu"] g[role]', (bar) => ({
    figures: bar.ariaLabel
      .split("; ")
      .slice(1)
      .map((fact) => fact.split(": ")[1]),
    widths: [...bar.querySelectorAll("rect")].slice(1).map((box) => box.width.baseVal.value),
  }));
  assert.equal(bars.length, 2);
  const scale = bars[0].widths[0] / gpu[0].compute;
  for (const [row, { figures, widths }] of bars.entries()) {
    for (const [at, column] of ["compute", "exposed_comm", "exposed_copy", "idle"].entries()) {
      assertShows(figures[at], gpu[row][column], column);
      assert.ok(Math.abs(widths[at] - scale * gpu[row][column]) < 0.01, column);
    }
  }
});

test("changes have the figures of the JSON, every sample, and names that differ in a narrow window", async () => {
  const name = (size) => `Checksum/polynomial=Castagnoli/unrolled=true/size=${size}/aligned=yes/threads=1`;
  const logs = [1000, 1300].map((time) =>
    benchmarks(`at-${time}.txt`, { [name(1)]: time, [name(2)]: 2e6 / time }),
  );
  await open(["compare", ...logs], "view=plots");
  const rows = await each("g[role]", (row) => [row.ariaLabel, row.querySelectorAll("[data-sample]").length]);
  const { changes } = json("compare", ...logs).tables;
  assert.equal(rows.length, 2);
  for (const [at, [hint, samples]] of rows.entries()) {
    const figures = hint.match(/: (.*) to (.*); (.*), \w+; 95% interval (.*) to (.*?);/).slice(1);
    ["base", "new", "change_pct", "low_pct", "high_pct"].forEach((column, place) =>
      assertShows(figures[place], changes[at][column], column),
    );
    assert.equal(samples, 20);
  }
  const size = page.viewportSize();
  await page.setViewportSize({ ...size, width: 390 });
  await visit("view=plots");
  const names = await texts("g[role] > text:first-of-type");
  await page.setViewportSize(size);
  assert.deepEqual(
    names.map((text) => text.slice(0, 3)),
    ["…1/", "…2/"],
  );
});

test("a frame without a value is not passed off as another", async () => {
  await open(["report", NESTED], "view=flame&mode=sandwich&frame=gone");
  assert.match((await texts(".legend"))[0], /gone has no value here/);
});

test("tables sort and filter", async () => {
  await open(["top", NESTED], "view=tables");
  const names = async () => (await cells()).map((row) => row.at(-1));
  await page.getByRole("button", { name: "total" }).click();
  assert.deepEqual(await names(), ["main", "helper", "parse", "emit"]);
  await press("Enter");
  assert.deepEqual(await names(), ["emit", "parse", "helper", "main"]);
  await search("E");
  assert.deepEqual(await names(), ["emit", "parse", "helper"]);
});

test("nanoseconds since 1970 keep their precision", async () => {
  const spans = [
    '"ts":1712345678901234.567,"dur":0.003,"args":{"id":9007199254740993}',
    '"ts":1712345678901234.571,"dur":0.002',
  ];
  await open(
    [
      "report",
      write("epoch.json", `[${spans.map((span) => `{"ph":"X","pid":1,"tid":1,"name":"tick",${span}}`)}]`),
    ],
    "view=timeline",
  );
  await press("n");
  assert.match((await texts(".panel"))[0], /1712345678901234567.*9007199254740993/);
  await press(".");
  const { Timestamp, Start, Duration } = await facts();
  assert.deepEqual([Timestamp, Start, Duration], ["1712345678901234571", "4 ns", "2 ns"]);
  await visit("view=tables&table=runs&columns=all");
  assert.ok((await cells())[0].includes("1712345678901234573"));
});

test("names stay text in every view, tooltip and saved plot", async () => {
  const name = "</script><img/src=x/onerror=console.log(1)>]]>&amp;\"'";
  const assertText = async () => {
    assert.equal(await page.locator("img").count(), 0);
    assertQuiet();
  };
  const thread = { ph: "M", pid: 1, tid: 1, name: "thread_name", args: { name } };
  const hostile = trace(
    "<img src=x>.json",
    [
      [name, 0, 100, 1, { [name]: name }],
      ["bell\u0007\uffff", 0, 10, 2],
    ],
    [thread],
  );
  await open(["report", hostile], "view=timeline");
  await page.mouse.move(...(await point(0.5, 38)));
  assert.deepEqual(await texts(".tooltip b"), [name]);
  for (const key of ["n", "2", "]", "]", "3", "6", "h", "j"]) await press(key).then(assertText);

  const sides = [1, 2].map((time) => benchmarks(`side-${time}.txt`, { [`X${name}`]: time }));
  const calls = [8, 16, 32, 64]
    .map((n) => `[>>] p |\n[::] ${name} @ a.c | items=${n} | latency_us=${n}\n[<<] p | n=${n}\n`)
    .join("");
  const sized = [8, 16, 32, 64]
    .map((n) => JSON.stringify({ params: { n }, callpath: name, metric: "t", value: n }))
    .join("\n");
  for (const args of [
    ["report", hostile],
    ["compare", ...sides],
    ["history", history("named", `X${name}`)],
    ["behaviour", write("calls.log", calls)],
    ["model", write("sized.jsonl", sized)],
  ]) {
    await open(args, "view=plots");
    await page.locator('g[aria-label*="<img"]').first().dispatchEvent("pointermove");
    assert.ok((await texts(".tooltip"))[0].includes(name));
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByText("Save SVG").first().click(),
    ]);
    const saved = readFileSync(await download.path(), "utf8");
    await assertText();
    // The page's own policy forbids parsing markup.
    await load("<!doctype html>");
    const parsed = await page.evaluate((text) => {
      const { documentElement } = new DOMParser().parseFromString(text, "image/svg+xml");
      return [
        documentElement.tagName,
        documentElement.querySelectorAll("img, script, parsererror").length,
        documentElement.textContent,
      ];
    }, saved);
    assert.deepEqual([parsed[0], parsed[1], parsed[2].includes(name)], ["svg", 0, true]);
  }
});

test("the policy lets nothing load", async () => {
  await open(["report", NESTED]);
  const directive = await page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective));
        new Image().src = "nested.json";
      }),
  );
  assert.equal(directive, "img-src");
});

test("it works in a notebook's frame, which has no address", async () => {
  const html = whyslow("report", JOB).replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  await load(
    `<!doctype html><iframe sandbox="allow-scripts" width="1000" height="600" srcdoc="${html}"></iframe>`,
  );
  const frame = await (await page.$("iframe")).contentFrame();
  await settled(frame);
  await frame.getByRole("link", { name: "Timeline" }).first().click();
  await frame.waitForSelector(".chart[data-drawn]");
  await frame.getByRole("button", { name: "Dark" }).click();
  await frame.waitForSelector(".chart[data-drawn]");
  assert.equal(await frame.evaluate(() => document.documentElement.style.colorScheme), "dark");
  assertQuiet();
});

test("a fragment of nonsense does no harm", async () => {
  for (const view of ["timeline", "flame", "plots", "tables", "x"]) {
    await open(
      ["report", NESTED],
      `view=${view}&pins=9-2.x&groups=-&scroll=main_x&open=7&rows=-1&finding=99&picture=7&zoom=9~-1&range=a&span=-3&node=1e9&part=8&q=(&regex=1&sort=77&plot=x`,
    );
    assertQuiet();
  }
});
