// A table that sorts, filters and shows its rows a screenful at a time.

import { fill, h } from "./dom.js";
import { counted, shortened } from "./text.js";

const ROWS_AT_ONCE = 200;
const LONGEST_CELL = 400;
const COLLATOR = new Intl.Collator("en", { numeric: true });

/**
 * @typedef {object} GridColumn
 * @property {string} heading
 * @property {(row: number) => string} shown
 * @property {(row: number) => number | bigint | null} [value] Only for numbers.
 * @property {boolean} [keepsEnd] Whether a narrow cell loses its middle, since names differ at both ends.
 * @property {(row: number) => number} [share] The length of a bar behind the cell, from 0 to 1.
 */

/**
 * @typedef {object} GridOptions
 * @property {number} [sort] The column, from 1, that is sorted at first. Negative for the reverse order.
 * @property {(sort: number) => void} [onSort]
 * @property {(row: number) => boolean} [isMarked]
 * @property {(row: number) => void} [onPick]
 */

export class Grid {
  /**
   * @param {GridColumn[]} columns
   * @param {number[]} rows
   * @param {GridOptions} options
   */
  constructor(columns, rows, options = {}) {
    this.columns = columns;
    this.all = this.rows = rows;
    this.options = options;
    this.sort = options.sort ?? 0;
    this.element = h("div", { class: "grid" });
    this.draw();
  }

  /**
   * Keeps the rows with a matching cell, and gives their number.
   * @param {import("./search.js").Matcher | null} matches
   */
  filter(matches) {
    const texts = this.columns.filter((column) => !column.value);
    const searched = texts.length ? texts : this.columns;
    this.rows = this.all.filter((row) => !matches || searched.some((column) => matches(column.shown(row))));
    this.draw();
    return this.rows.length;
  }

  /** Numbers start with the largest and names with the first. What is missing comes last either way. */
  sorted() {
    const column = this.columns[Math.abs(this.sort) - 1];
    if (!column) return this.rows;
    const [{ value, shown }, sign] = [column, Math.sign(this.sort)];
    return this.rows.toSorted((left, right) => {
      if (!value) return sign * COLLATOR.compare(shown(left).trim(), shown(right).trim());
      const [first, second] = [value(left), value(right)];
      if (first === null || second === null) return Number(first === null) - Number(second === null);
      return sign * (Number(first < second) - Number(first > second));
    });
  }

  /**
   * @param {GridColumn} column
   * @param {number} number
   */
  heading({ heading, value }, number) {
    const click = () => {
      this.sort = this.sort === number ? -number : number;
      this.options.onSort?.(this.sort);
      this.draw();
      this.element
        .querySelectorAll("th > button")
        .item(number - 1)
        .closest("button")
        ?.focus();
    };
    const order = this.sort > 0 === Boolean(value) ? "descending" : "ascending";
    const attributes = { class: value && "number", "aria-sort": Math.abs(this.sort) === number && order };
    return h("th", attributes, h("button", { click }, heading));
  }

  /** @param {number} row */
  line(row) {
    const { onPick, isMarked } = this.options;
    const cells = this.columns.map(({ shown, value, share, keepsEnd }) => {
      const text = shortened(shown(row), LONGEST_CELL);
      const style = share && `--share: ${Math.max(0, Math.min(1, share(row) || 0)) * 100}%`;
      const title = text.length > 40 && text;
      const [, start, end] = (keepsEnd && text.match(/^(.{9,})(.{12})$/su)) || [];
      const content = start ? [h("span", { class: "start" }, start), end] : text;
      return h("td", { class: value ? "number" : text.length > 40 && "long", style, title }, content);
    });
    const line = h("tr", { class: isMarked?.(row) && "marked", tabindex: onPick && 0 }, cells);
    if (onPick) {
      line.addEventListener("click", () => onPick(row));
      line.addEventListener("keydown", (event) => event.key === "Enter" && onPick(row));
    }
    return line;
  }

  draw() {
    const [rows, body] = [this.sorted(), h("tbody")];
    const extend = (/** @type {number} */ count) => {
      const lines = rows.slice(body.rows.length, body.rows.length + count).map((row) => this.line(row));
      lines.forEach((line) => body.append(line));
      more.hidden = body.rows.length === rows.length;
      fill(more, `Show more of ${counted(rows.length, "row")}`);
    };
    const more = h("button", { class: "more", click: () => extend(5 * ROWS_AT_ONCE) });
    extend(ROWS_AT_ONCE + Math.min(10 * ROWS_AT_ONCE, rows.findIndex(this.options.isMarked ?? (() => true))));
    const headings = this.columns.map((column, at) => this.heading(column, at + 1));
    const table = h("table", {}, h("thead", {}, h("tr", {}, headings)), body);
    fill(this.element, table, more, rows.length === 0 && h("p", { class: "note" }, "No row matches."));
  }
}
