// Shows someone else's text so that all of it is seen, in the order in which it is stored.

import { count, fill, h } from "./dom.js";

/** Enough blank space to push what follows out of sight. */
const GAP = String.raw`(?<gap>[ \t\n]{80,}|(?:[ \t]*\n){5,})`;
/** A run of one character that draws nothing, moves text about, or only looks like a space. */
const HIDDEN = String.raw`(?<hidden>(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])\k<hidden>*`;
/** A word in a script that is written from right to left. */
const LEFTWARD = String.raw`(?:(?![\p{C}\p{Z}])[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}])+`;
const SPECIAL = new RegExp(`${GAP}|${HIDDEN}|${LEFTWARD}`, "gu");

/** @type {Record<string, string>} */
const NAMES = { "\n": "↵", "\t": "TAB", "\r": "CR", "\x1b": "ESC", "\0": "NUL" };

/**
 * Text on one line, where a line break is shown as a sign.
 * @param {string} [text]
 */
export function line(text = "") {
  return show(text, "");
}

/**
 * Text that keeps its line breaks and tabs.
 * @param {string} [text]
 */
export function lines(text = "") {
  return show(text, "\n\t");
}

/**
 * A message of the server's, with what it quotes set as code. The backticks stay, since one may be the caller's.
 * @param {string} [text]
 */
export function sentence(text = "") {
  const parts = text
    .split(/(`[^`]*`)/)
    .map((part, index) => (index % 2 === 1 ? h("code", {}, line(part)) : line(part)));
  const element = h("span");
  fill(element, parts);
  return element;
}

/**
 * For a place that takes no elements, such as an option of a list.
 * @param {string} text
 */
export function plainLine(text) {
  return line(text).textContent;
}

/**
 * @param {string} text
 * @param {string} kept The control characters that do their usual work.
 */
function show(text, kept) {
  /** @type {import("./dom.js").Child[]} */
  const pieces = [];
  let shown = 0;
  for (const match of text.matchAll(SPECIAL)) {
    const [run] = match;
    const { gap, hidden } = match.groups ?? {};
    if (hidden && kept.includes(hidden)) continue;
    pieces.push(text.slice(shown, match.index));
    shown = match.index + run.length;
    if (gap) {
      pieces.push(...gapSign(gap, kept.includes("\n")));
    } else if (hidden) {
      pieces.push(hiddenSign(hidden, run.length / hidden.length));
    } else {
      // Set apart, so that the word reads rightly and cannot swap places with its neighbours.
      pieces.push(h("bdi", {}, run));
    }
  }
  pieces.push(text.slice(shown));
  const element = h("span", { className: "text" });
  fill(element, pieces);
  return element;
}

/**
 * @param {string} gap
 * @param {boolean} keepsLines
 */
function gapSign(gap, keepsLines) {
  const breaks = gap.split("\n").length - 1;
  if (breaks === 0) return [sign(count(gap.length, "space"))];
  return [sign(count(breaks, "line break")), keepsLines && "\n"];
}

/**
 * @param {string} character
 * @param {number} times
 */
function hiddenSign(character, times) {
  const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  const name = NAMES[character] ?? `U+${code}`;
  return sign(times > 1 ? `${name} ×${times}` : name);
}

/** @param {string} name */
function sign(name) {
  return h("span", { className: "sign", title: "This stands for text that cannot be seen" }, name);
}
