// Makes elements. A string is always text, and never markup.

/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">>} properties
 * @param {Child[]} children
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  fill(element, children);
  return element;
}

/**
 * Replaces what is in `parent`. A child that is false, undefined or empty is left out.
 * @param {ParentNode} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) {
    if (child) parent.append(child);
  }
}

/**
 * A control under its label.
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return h("label", { className: "field" }, h("span", {}, label), control);
}

/**
 * The hint for a key, which a screen reader gets from `ariaKeyShortcuts` instead.
 * @param {string} key
 */
export function keyHint(key) {
  return h("kbd", { ariaHidden: "true" }, key);
}

/**
 * Such as "1 ask" or "2,000 asks".
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}
