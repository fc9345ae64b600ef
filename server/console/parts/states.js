// What is shown when there is nothing to show, or something to know.

import { h } from "../lib/dom.js";
import { line } from "../lib/text.js";

/** @typedef {"good" | "warn" | "bad" | "plain"} Tone */

/**
 * Fills a pane that has no content.
 * @param {string} title
 * @param {string} detail
 * @param {HTMLElement} [action]
 */
export function blank(title, detail, action) {
  return h("div", { className: "blank", role: "status" }, h("h2", {}, title), h("p", {}, line(detail)), action);
}

export function loading() {
  return h("div", { className: "blank loading", role: "status" }, "Loading…");
}

/**
 * @param {Tone} tone
 * @param {string} title
 * @param {string} [detail]
 */
export function notice(tone, title, detail) {
  const role = tone === "bad" ? "alert" : "status";
  return h("p", { className: `notice ${tone}`, role }, h("strong", {}, title), " ", line(detail));
}

/**
 * @param {Tone} tone
 * @param {string} text
 */
export function badge(tone, text) {
  return h("span", { className: `badge ${tone}` }, text);
}
