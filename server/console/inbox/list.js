// The list of asks. Only the rows in sight are elements, so thousands cost no more than a few.

import { fill, h } from "../lib/dom.js";
import { members } from "../lib/members.js";
import { line } from "../lib/text.js";
import { relativeTime } from "../lib/time.js";
import { badge } from "../parts/states.js";

/** @typedef {import("./asks.js").Entry} Entry */

/** As inbox.css has it. */
const ROW_REM = 4.75;
const SPARE_ROWS = 5;
const SUMMARY_CHARACTERS = 160;

export class AskList {
  #rows = h("div", { className: "rows" });
  element = h("div", { className: "asks", role: "listbox", ariaLabel: "Asks", tabIndex: 0 }, this.#rows);
  /** @type {Entry[]} */
  #entries = [];
  /** @type {Entry | undefined} */
  #selected;
  /**
   * A row is kept while it is in sight, since a click on one that was replaced is lost.
   * @type {Map<Entry, HTMLElement>}
   */
  #drawn = new Map();
  #open;

  /** @param {(entry: Entry) => void} open */
  constructor(open) {
    this.#open = open;
    this.element.onscroll = () => this.#draw();
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /**
   * @param {Entry[]} entries
   * @param {Entry} [selected]
   */
  show(entries, selected) {
    const hasMoved = selected !== this.#selected;
    this.#entries = entries;
    this.#selected = selected;
    this.#rows.style.height = `${entries.length * ROW_REM}rem`;
    if (selected && hasMoved) {
      const top = entries.indexOf(selected) * rowPixels();
      const least = top + rowPixels() - this.element.clientHeight;
      this.element.scrollTop = Math.min(top, Math.max(least, this.element.scrollTop));
    }
    this.#draw();
  }

  #draw() {
    const first = Math.max(0, Math.floor(this.element.scrollTop / rowPixels()) - SPARE_ROWS);
    const inSight = this.#entries.slice(first, first + this.element.clientHeight / rowPixels() + 2 * SPARE_ROWS);
    for (const [entry, row] of this.#drawn) {
      if (inSight.includes(entry)) continue;
      row.remove();
      this.#drawn.delete(entry);
    }
    this.element.ariaActiveDescendantElement = null;
    for (const [offset, entry] of inSight.entries()) {
      const row = this.#drawn.get(entry) ?? h("div", { role: "option", onclick: () => this.#open(entry) });
      if (!this.#drawn.has(entry)) this.#rows.insertBefore(row, this.#rows.children.item(offset));
      this.#drawn.set(entry, row);
      const state = entry.problem ? "failed" : (entry.ending ?? "waiting");
      const asked = entry.ask.createTime ?? "";
      if (row.dataset.state !== state || row.dataset.asked !== asked) fill(row, contents(entry));
      Object.assign(row.dataset, { state, asked });
      row.style.top = `${(first + offset) * ROW_REM}rem`;
      row.ariaPosInSet = String(first + offset + 1);
      row.ariaSetSize = String(this.#entries.length);
      row.ariaSelected = String(entry === this.#selected);
      if (entry === this.#selected) this.element.ariaActiveDescendantElement = row;
    }
  }
}

function rowPixels() {
  return ROW_REM * parseFloat(getComputedStyle(document.documentElement).fontSize);
}

/** @param {Entry} entry */
function contents({ ask, ending, problem }) {
  // The reviewer may have moved on before their answer failed.
  const failure = problem ? badge("bad", "answer failed") : undefined;
  return [
    h("strong", {}, line(ask.tool)),
    failure ?? (ending ? badge("plain", ending) : relativeTime(ask.createTime)),
    h("code", {}, line(summary(ask))),
    h("span", { className: "quiet" }, line(ask.principal?.id ?? ask.session)),
  ];
}

/** @param {Ask} ask */
function summary({ inputJson = "" }) {
  const all = members(inputJson) ?? [];
  const parts = all.map(({ name, value, isText }) => {
    const flat = isText ? value : value.replace(/\n */g, " ");
    return all.length > 1 ? `${name}: ${flat}` : flat;
  });
  const whole = parts.join(", ") || inputJson;
  return whole.length > SUMMARY_CHARACTERS ? `${whole.slice(0, SUMMARY_CHARACTERS)}…` : whole;
}
