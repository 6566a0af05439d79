// Builds elements. Text only ever becomes a text node or an attribute's value, never markup.

import { printable, shortened } from "./text.js";

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => void)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes Functions listen to the event that they are named after.
 * @param {(Child | Child[])[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null && value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : printable(String(value)));
    }
  }
  for (const child of children.flat()) {
    if (child) element.append(typeof child === "string" ? printable(child) : child);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function h(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  build(element, {}, children);
}

/**
 * A menu, or nothing if there is no choice.
 * @param {string} label
 * @param {string[]} choices
 * @param {number} chosen
 * @param {(position: number) => void} choose
 */
export function menu(label, choices, chosen, choose) {
  const options = choices.map((text, at) => h("option", { selected: at === chosen }, shortened(text, 90)));
  const select = h("select", { "aria-label": label, change: () => choose(select.selectedIndex) }, options);
  return choices.length > 1 ? select : null;
}

/**
 * @param {string} text
 * @param {boolean} isOn
 * @param {string} title
 * @param {() => void} click
 */
export function toggle(text, isOn, title, click) {
  return h("button", { "aria-pressed": String(isOn), title, click }, text);
}

/**
 * What stands in place of a view that has nothing to show.
 * @param {string} what
 * @param {string} why
 */
export function emptiness(what, why) {
  return h("div", { class: "empty" }, h("h2", {}, what), h("p", {}, why));
}

/** @param {[string, Child][]} facts Those without a value are left out. */
export function factList(facts) {
  const known = facts.filter(([, value]) => value);
  return h(
    "dl",
    {},
    known.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );
}

/**
 * Calls the action of a key, by its character or its place on the keyboard, unless a field has the focus.
 * @param {AbortSignal} signal
 * @param {Record<string, (event: KeyboardEvent) => void>} actions
 * @param {() => boolean} [applies]
 */
export function onKeys(signal, actions, applies = () => true) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const action = actions[event.key] ?? actions[event.code];
    const isCombination =
      event.metaKey || ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph"));
    const target = event.target instanceof Element ? event.target : document.body;
    const alsoOwn =
      event.key === "Enter" ? ", a, button, tr" : event.key.startsWith("Arrow") ? ", .grid, .panel" : "";
    const isTaken = target.closest(`input, select${alsoOwn}`);
    if (!action || isCombination || isTaken || event.defaultPrevented || target.closest("dialog")) return;
    if (!applies()) return;
    event.preventDefault();
    action(event);
  };
  addEventListener("keydown", listener, { signal });
}

/**
 * The line below a chart: its colours, and what the reader must know of it.
 * @param {[string, string][]} colours
 * @param {string[]} notes
 */
export function legendLine(colours, notes) {
  const keys = colours.map(([name, colour]) =>
    h("span", {}, h("i", { style: `background: ${colour}` }), name),
  );
  return h("div", { class: "legend" }, keys, notes.length > 0 && h("em", {}, notes.join(" ")));
}
