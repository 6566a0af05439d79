// The page around the views.

import { loadReport, picturesOf, report, rowsOf } from "./data.js";
import { emptiness, fill, h, onKeys } from "./dom.js";
import { findingStrip, findingsView, visitFinding } from "./findings.js";
import { flameView } from "./flame/flame.js";
import { showHelp } from "./help.js";
import { allPlots } from "./plots/catalogue.js";
import { plotsView } from "./plots/plots.js";
import { link, state } from "./state.js";
import { tablesView } from "./tables.js";
import { printable, shortened } from "./text.js";
import { DARK_PREFERRED, applyTheme, theme } from "./theme.js";
import { timelineView } from "./timeline/timeline.js";
import { hideTooltip } from "./tooltip.js";

/** @type {[id: string, label: string, view: import("./types.js").View, hasContent: () => boolean][]} */
const VIEWS = [
  ["findings", "Findings", findingsView, () => true],
  ["timeline", "Timeline", timelineView, () => picturesOf("timeline").length > 0],
  ["flame", "Flame graph", flameView, () => picturesOf("flame", "difference").length > 0],
  ["plots", "Plots", plotsView, () => allPlots().length > 0],
  ["tables", "Tables", tablesView, () => true],
];

const page = h("div", { class: "page" });
let mounted = new AbortController();

function subject() {
  const runs = rowsOf(report.tables.find(({ name }) => name === "runs")).map((row) => row.run);
  return runs.length > 2 ? `${runs[0]} and ${runs.length - 1} more` : runs.join(", ") || report.command;
}

/** @param {string} shown */
function bar(shown) {
  const tabs = VIEWS.map(([id, label, , hasContent]) =>
    link({ view: id }, { "aria-current": id === shown && "page", class: !hasContent() && "void" }, label),
  );
  const flip = () => state.go({ theme: theme.isDark ? "light" : "dark" }, true);
  return h(
    "header",
    { class: "bar" },
    h("h1", {}, "whyslow", h("span", {}, shortened(subject(), 120))),
    h("nav", { "aria-label": "Views" }, tabs),
    h("button", { click: flip }, theme.isDark ? "Light" : "Dark"),
    h("button", { click: showHelp, title: "List the keys (?)" }, "Keys"),
  );
}

async function show() {
  mounted.abort();
  const { signal } = (mounted = new AbortController());
  hideTooltip();
  applyTheme();
  const [id, , view] = VIEWS.find(([each]) => each === state.get("view")) ?? VIEWS[0];
  const finding = state.position("finding", report.findings.length);
  const focusable = () => [...page.querySelectorAll("a, button, select, tr[tabindex]")];
  const focused = focusable().findIndex((each) => each === document.activeElement);
  const focusedText = document.activeElement?.textContent;
  const root = h("main", { "data-view": id }, h("p", { class: "empty" }, "Unpacking…"));
  fill(page, bar(id), finding !== null && id !== "findings" && findingStrip(finding), root);
  const flame = (/** @type {string} */ mode) => () =>
    state.go({ view: "flame", mode, zoom: null, node: null }, id === "flame");
  onKeys(signal, {
    1: () => state.go({ view: "timeline" }),
    2: flame("top"),
    3: flame("sandwich"),
    4: flame("bottom"),
    5: () => state.go({ view: "plots" }),
    6: () => state.go({ view: "tables" }),
    h: () => state.go({}),
    j: () => visitFinding((finding ?? -1) + 1),
    k: () => visitFinding((finding ?? 1) - 1),
    "?": showHelp,
  });
  await view(root, signal);
  root.dataset.ready = "";
  // The control that brought the view about keeps the focus, for those who use the keyboard.
  const again = focused >= 0 && focusable().find((each) => each.textContent === focusedText);
  if (again instanceof HTMLElement && !signal.aborted) again.focus({ preventScroll: true });
}

/** @param {unknown} error */
function giveUp(error) {
  fill(
    page,
    emptiness(
      "This page cannot be shown",
      `The file is cut short or damaged, or the browser is too old: ${error}`,
    ),
  );
  throw error;
}

document.body.append(page);
loadReport().then(() => {
  const render = () => void show().catch(giveUp);
  document.title = printable(`${subject()} · whyslow`);
  state.watch(render);
  DARK_PREFERRED.addEventListener("change", render);
  render();
}, giveUp);
