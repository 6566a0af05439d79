// The view that the page opens on, and the strip that keeps a finding in sight beside its evidence.

import { report } from "./data.js";
import { emptiness, fill, h } from "./dom.js";
import { leadsOf } from "./evidence.js";
import { allPlots } from "./plots/catalogue.js";
import { addPlotCard } from "./plots/plots.js";
import { link, state } from "./state.js";
import { gridOf } from "./tables.js";
import { counted, inWords, percent, show } from "./text.js";

/** @import { View } from "./types.js" */

const FINDINGS_AT_ONCE = 30;
const PLOTS_BESIDE = 3;
const ROWS_BESIDE = 15;
const NOTES_SHOWN = 200;

/** @type {View} */
export const findingsView = async (root, signal) => {
  const { findings, overview, diagnostics } = report;
  const list = h("ol", { class: "findings" });
  const extend = () => {
    const shown = list.children.length;
    findings.slice(shown, shown + FINDINGS_AT_ONCE).forEach((_, at) => list.append(card(shown + at)));
    more.hidden = list.children.length === findings.length;
  };
  const more = h(
    "button",
    { class: "more", click: extend },
    `Show more of ${counted(findings.length, "finding")}`,
  );
  extend();
  const why = ["report", "explain"].includes(report.command)
    ? "Nothing in this input stands out, or it holds nothing to judge. Any notes above say which."
    : `whyslow ${report.command} has none for this input. Its figures are here and in the other views.`;
  const beside = h("div", { class: "beside" });
  const lines = overview.map((line, at) =>
    h("p", { class: at === 0 && report.gateFailed && "failed" }, line),
  );
  const main = h("div", {}, findings.length ? [list, more] : emptiness("No findings", why));
  fill(
    root,
    h(
      "div",
      { class: "cards" },
      h("div", { class: "overview" }, lines),
      notes(diagnostics),
      h("div", { class: "first" }, main, beside),
    ),
  );

  // The heat map would unpack the whole call tree before anything is asked of it.
  const plots = allPlots()
    .filter(({ id }) => !["heat", "gpu-steps"].includes(id))
    .slice(0, PLOTS_BESIDE);
  for (const plot of plots) await addPlotCard(beside, plot, signal);
  const table = report.tables.find(({ count }) => count > 0);
  if (plots.length === 0 && table) {
    const heading = h(
      "header",
      {},
      h("h2", {}, table.title ?? table.name),
      link({ view: "tables", table: table.name }, {}, `All ${counted(table.count, "row")}`),
    );
    beside.append(h("section", { class: "card" }, heading, gridOf(table, false, {}, ROWS_BESIDE).element));
  }
};

/** @param {typeof report.diagnostics} diagnostics */
function notes(diagnostics) {
  const grave = diagnostics.filter(({ severity }) => severity !== "note");
  const mild = diagnostics.filter(({ severity }) => severity === "note");
  const counts = [
    grave.length && counted(grave.length, "warning"),
    mild.length && counted(mild.length, "note"),
  ];
  const items = [...grave, ...mild].slice(0, NOTES_SHOWN).map(({ text }) => h("li", {}, text));
  const rest = diagnostics.length > NOTES_SHOWN && h("li", {}, "--format json lists the others.");
  const attributes = {
    class: grave.length ? "notes grave" : "notes",
    open: grave.length > 0 && diagnostics.length <= 4,
  };
  return (
    diagnostics.length > 0 &&
    h("details", attributes, h("summary", {}, counts.filter(Boolean).join(", ")), h("ul", {}, items, rest))
  );
}

/** @param {number} position */
function card(position) {
  const { kind, message, amount, unit, share, next, urgent } = report.findings[position];
  const leads = leadsOf(position);
  const stake = h(
    "span",
    { class: "stake", title: "What is at stake" },
    amount !== null && h("b", {}, show(amount, unit)),
    share !== null && [
      h("i", { style: `--share: ${Math.max(0, Math.min(1, share)) * 100}%` }),
      percent(share),
    ],
  );
  const click = (/** @type {MouseEvent} */ event) => {
    const isOwn = event.target instanceof Element && !event.target.closest("a, code");
    if (isOwn && leads.length && getSelection()?.isCollapsed) state.go(leads[0].target);
  };
  return h(
    "li",
    { class: urgent ? "card urgent" : "card", click },
    h("header", {}, h("h2", {}, h("span", {}, String(position + 1)), inWords(kind)), stake),
    h("p", {}, message),
    h(
      "div",
      { class: "leads" },
      leads.map(({ label, target }, at) => link(target, { class: at === 0 && "main" }, label)),
    ),
    next && h("code", {}, next),
  );
}

/**
 * Shows the evidence of the finding at `position`, if there is one.
 * @param {number} position
 */
export function visitFinding(position) {
  if (report.findings[position]) state.go(leadsOf(position)[0]?.target ?? {});
}

/** @param {number} position */
export function findingStrip(position) {
  const isShown = (/** @type {import("./types.js").State} */ target) =>
    target.view === state.get("view") && (target.plot ?? null) === state.get("plot");
  const leads = leadsOf(position).map(({ label, target }) =>
    link(target, { class: isShown(target) && "main" }, label),
  );
  const step = (/** @type {number} */ by, /** @type {string} */ title) =>
    h(
      "button",
      {
        title,
        "aria-label": title,
        disabled: !report.findings[position + by],
        click: () => visitFinding(position + by),
      },
      by < 0 ? "‹" : "›",
    );
  return h(
    "aside",
    { class: "strip" },
    h("p", {}, h("b", {}, `${position + 1}. `), report.findings[position].message),
    h(
      "div",
      { class: "leads" },
      leads,
      h("span", { class: "choice" }, step(-1, "Previous finding (K)"), step(1, "Next finding (J)")),
    ),
  );
}
