// What a reviewer is asked before an answer is sent. Each resolves to nothing if they cancel.

import { field, h } from "../lib/dom.js";
import { line } from "../lib/text.js";
import { notice } from "../parts/states.js";

const NOTE_BYTES = 1024;
/** An empty one lasts as long as the session. */
const DURATIONS = { "15 minutes": "900s", "1 hour": "3600s", "8 hours": "28800s", "The rest of the session": "" };

export async function askForNote() {
  const note = h("input", { autofocus: true, autocomplete: "off", placeholder: "Why, or what to do instead" });
  note.oninput = () => {
    const isTooLong = new TextEncoder().encode(note.value).length > NOTE_BYTES;
    note.setCustomValidity(isTooLong ? `A note may be ${NOTE_BYTES} bytes.` : "");
  };
  const submit = h("button", { className: "danger" }, "Reject");
  const agreed = await dialog("Reject this call", submit, field("Note for the agent (optional)", note));
  return agreed ? note.value : undefined;
}

export function confirmUnseen() {
  return dialog("Approve what you have not seen?", h("button", { className: "danger" }, "Approve anyway"), cutNotice());
}

/** @param {Ask} ask */
export async function askForGrants(ask) {
  const choices = (ask.suggestions ?? []).map(patternChoice);
  const options = Object.entries(DURATIONS).map(([name, value]) => h("option", { value }, name));
  const duration = h("select", {}, ...options);
  const agreed = await dialog(
    "Approve, and allow calls like it",
    h("button", { className: "primary" }, "Approve and grant"),
    ask.inputCut && cutNotice(),
    h("p", { className: "quiet" }, "In this session, calls that match will run without asking."),
    ...choices.map((choice) => choice.element),
    field("For", duration),
  );
  return agreed ? { grants: choices.map((choice) => choice.grant), ttl: duration.value || null } : undefined;
}

/**
 * The narrow pattern comes first, and is chosen to start with.
 * @param {Suggestion} suggestion
 * @param {number} index
 */
function patternChoice({ tool = "", pattern = "", narrowPattern = pattern }, index) {
  const grant = { tool, pattern: narrowPattern };
  const element = h("fieldset", {}, h("legend", {}, line(tool)));
  for (const each of new Set([narrowPattern, pattern])) {
    const radio = h("input", { type: "radio", name: `pattern-${index}`, checked: each === narrowPattern });
    radio.onchange = () => (grant.pattern = each);
    element.append(h("label", { className: "choice" }, radio, h("code", {}, line(each))));
  }
  return { element, grant };
}

function cutNotice() {
  return notice("bad", "Part of this call was cut.", "An approval runs all of it.");
}

/**
 * @param {string} title
 * @param {HTMLButtonElement} submit
 * @param {import("../lib/dom.js").Child[]} contents
 * @returns {Promise<boolean>}
 */
function dialog(title, submit, ...contents) {
  const cancel = h("button", { type: "button", onclick: () => element.close() }, "Cancel");
  const buttons = h("div", { className: "buttons" }, cancel, submit);
  const form = h("form", { method: "dialog" }, h("h2", {}, title), ...contents, buttons);
  const element = h("dialog", { ariaLabel: title }, form);
  submit.value = "agreed";
  // The key or the double click that opened it must not also agree to it.
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.repeat) event.preventDefault();
  });
  submit.onclick = (event) => {
    if (event.detail > 1) event.preventDefault();
  };
  document.body.append(element);
  element.showModal();
  return new Promise((resolve) => {
    element.onclose = () => {
      element.remove();
      resolve(element.returnValue === submit.value);
    };
  });
}
