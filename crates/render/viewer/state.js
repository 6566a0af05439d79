// What is being looked at. It is mirrored in the URL's fragment, where the page is allowed to.

/** @import { State } from "./types.js" */

import { h } from "./dom.js";

/** Browsers limit how often history may change. */
const NOTE_DELAY_MS = 150;

let current = new URLSearchParams(location.hash.slice(1));
let timer = 0;
let onChange = () => {};

/**
 * @param {State} changes
 * @param {URLSearchParams} [base]
 */
function withChanges(changes, base) {
  const next = new URLSearchParams(base);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null || value === undefined || value === "") next.delete(key);
    else next.set(key, String(value));
  }
  return next;
}

/** @param {"pushState" | "replaceState"} how */
function mirror(how) {
  clearTimeout(timer);
  try {
    history[how](null, "", `#${current}`);
  } catch {
    // A notebook's frame has no address of its own, and the page works without one.
  }
}

export const state = {
  /** @param {string} key */
  get: (key) => current.get(key),

  /**
   * A whole number below `count`, if `key` holds one.
   * @param {string} key
   * @param {number} count
   */
  position(key, count) {
    const value = Number(current.get(key) ?? NaN);
    return Number.isInteger(value) && value >= 0 && value < count ? value : null;
  },

  /**
   * @param {string} key
   * @returns {[number, number] | null}
   */
  range(key) {
    const [from, to] = (current.get(key) ?? "").split("~").map(Number);
    return Number.isFinite(to - from) && from < to ? [from, to] : null;
  },

  /**
   * Records what a view has changed by itself.
   * @param {State} changes
   */
  note(changes) {
    current = withChanges(changes, current);
    clearTimeout(timer);
    timer = setTimeout(() => mirror("replaceState"), NOTE_DELAY_MS);
  },

  /**
   * Shows something else, which Back undoes.
   * @param {State} changes
   * @param {boolean} [keepsRest]
   */
  go(changes, keepsRest = false) {
    mirror("replaceState");
    current = withChanges(changes, keepsRest ? current : undefined);
    mirror("pushState");
    onChange();
  },

  /** @param {() => void} listener */
  watch(listener) {
    onChange = listener;
    addEventListener("popstate", () => {
      clearTimeout(timer);
      current = new URLSearchParams(location.hash.slice(1));
      listener();
    });
  },
};

/**
 * A link to `target`. It never navigates, since in a frame a fragment would lead to the outer page.
 * @param {State} target
 * @param {import("./dom.js").Attributes} attributes
 * @param {import("./dom.js").Child[]} children
 */
export function link(target, attributes, ...children) {
  /** @param {MouseEvent} event */
  const click = (event) => {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    state.go(target);
  };
  return h("a", { href: `#${withChanges(target)}`, click, ...attributes }, ...children);
}
