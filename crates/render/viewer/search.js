// The search field of the timeline, the flame graph and the tables.

import { fill, h, onKeys, toggle } from "./dom.js";
import { state } from "./state.js";

/** @typedef {(name: string) => boolean} Matcher */

/**
 * Matches a part of a name in any letter case. Null for an empty search.
 * @param {string} text
 * @param {boolean} isPattern
 * @returns {Matcher | null}
 */
function matcherOf(text, isPattern) {
  if (!text) return null;
  const [lower, pattern] = [text.toLowerCase(), isPattern ? new RegExp(text, "i") : null];
  return (name) => (pattern ? pattern.test(name) : name.toLowerCase().includes(lower));
}

/**
 * @param {AbortSignal} signal
 * @param {string} label
 * @param {(matches: Matcher | null) => string} search Is called at once too, and says what was found.
 * @param {(direction: number) => void} [step] Moves to the next match or the one before.
 */
export function searchField(signal, label, search, step) {
  const input = h("input", {
    type: "search",
    placeholder: `${label}  /`,
    "aria-label": label,
    input: update,
  });
  input.value = state.get("q") ?? "";
  const found = h("output");
  let isPattern = state.get("regex") !== null;
  const regex = toggle(".*", isPattern, "Regular expression", () => {
    isPattern = !isPattern;
    regex.ariaPressed = String(isPattern);
    update();
  });

  function update() {
    state.note({ q: input.value, regex: isPattern ? 1 : null });
    let matches;
    try {
      matches = matcherOf(input.value, isPattern);
    } catch {
      return fill(found, "Not a valid regular expression");
    }
    fill(found, search(matches));
  }

  /** @param {KeyboardEvent} event */
  const stepBy = (event) => step?.(event.shiftKey ? -1 : 1);
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") stepBy(event);
    if (event.key === "Escape") input.blur();
  });
  onKeys(signal, { "/": () => input.select(), Enter: stepBy });
  /** @param {KeyboardEvent} event */
  const find = (event) => {
    if (event.code !== "KeyF" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    input.select();
  };
  addEventListener("keydown", find, { signal });
  update();
  return h("span", { class: "search" }, input, regex, found);
}
