// A policy file, with each fault under its line.

import { count, h } from "../lib/dom.js";
import { line, lines, sentence } from "../lib/text.js";
import { badge } from "../parts/states.js";

/** @typedef {Diagnostic & {kind: "error" | "warning" | "finding"}} Fault */

/** Lines are grouped, so that the browser lays out only the groups in sight. */
const GROUP_LINES = 200;

/**
 * @param {PolicyFile} file
 * @param {Fault[]} faults Those of this file.
 * @returns {{element: HTMLElement, reveal: (fault: Fault) => void}}
 */
export function fileView({ path, content = "" }, faults) {
  const texts = content
    .replace(/^\ufeff/, "")
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
  // One at the very end of a file is on a line that is not shown.
  const byLine = Map.groupBy(faults, (fault) => Math.min(fault.line ?? 0, texts.length));
  /** @type {Map<Fault, HTMLElement>} */
  const notes = new Map();
  /** @param {number} number */
  const notesAt = (number) =>
    (byLine.get(number) ?? []).map((fault) => {
      const help = fault.help && h("div", { className: "quiet" }, sentence(fault.help));
      const note = h("div", { className: `fault ${toneOf(fault)}`, tabIndex: -1 }, ...describeFault(fault), help);
      notes.set(fault, note);
      return note;
    });

  const source = h("div", { className: "source" }, ...notesAt(0));
  let group = source;
  for (const [index, text] of texts.entries()) {
    if (index % GROUP_LINES === 0) group = source.appendChild(h("div", { className: "group" }));
    const row = h("div", { className: byLine.has(index + 1) ? "line faulty" : "line" }, lines(text));
    row.dataset.number = String(index + 1);
    group.append(row, ...notesAt(index + 1));
  }
  const size = h("span", { className: "quiet" }, count(texts.length, "line"));
  const element = h(
    "details",
    { className: "file", open: true },
    h("summary", {}, h("code", {}, line(path)), size),
    source,
  );
  return {
    element,
    reveal(fault) {
      element.open = true;
      notes.get(fault)?.focus({ preventScroll: true });
      notes.get(fault)?.scrollIntoView({ block: "center" });
    },
  };
}

/** @param {Fault} fault */
export function describeFault(fault) {
  return [badge(toneOf(fault), fault.kind), sentence(fault.message)];
}

/** @param {Fault} fault */
function toneOf({ kind }) {
  return kind === "error" ? "bad" : "warn";
}
