// Asks for a key.

import { field, h } from "../lib/dom.js";
import { setKey } from "../lib/rpc.js";
import { notice } from "../parts/states.js";

/**
 * @param {string} problem What was wrong with the last key, if there was one.
 * @param {() => Promise<void>} proceed
 */
export function showSignIn(problem, proceed) {
  const key = h("input", {
    type: "password",
    required: true,
    placeholder: "cg_…",
    autocomplete: "current-password",
    // A header can hold nothing else.
    pattern: String.raw`\s*[!-~]+\s*`,
    title: "A key as callgate keygen printed it",
  });
  const form = h(
    "form",
    { className: "sign-in" },
    h("h1", { className: "brand" }, "callgate"),
    problem && notice("bad", problem),
    field("Key", key),
    h("button", { className: "primary" }, "Sign in"),
    h(
      "p",
      { className: "quiet" },
      "Keys are made by ",
      h("code", {}, "callgate keygen"),
      ". This tab keeps yours until it closes.",
    ),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    setKey(key.value.trim());
    void proceed();
  };
  document.body.replaceChildren(form);
  key.focus();
}
