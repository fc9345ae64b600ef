// The pane of the ask that is open, with the buttons that answer it.

import { fill, h, keyHint } from "../lib/dom.js";
import { notice } from "../parts/states.js";
import { canAnswer } from "./answers.js";
import { describeCall } from "./call.js";

/** @typedef {import("./asks.js").Entry} Entry */
/** @typedef {"approve" | "grant" | "reject" | "next" | "close"} Command */

export class Detail {
  #call = h("article", { className: "pane", tabIndex: 0, ariaLabel: "The call" });
  #outcome = h("div", { className: "outcome" });
  #answers;
  #grant;
  #next;
  element;
  /** @type {Ask | undefined} */
  #shown;
  #shownOutcome = "";

  /** @param {(command: Command) => void} run */
  constructor(run) {
    /** @type {(command: Command, label: string, key: string, className: string) => HTMLButtonElement} */
    const button = (command, label, key, className) => {
      const element = h("button", { className, ariaKeyShortcuts: key }, label, keyHint(key));
      element.onclick = (event) => {
        // On a phone these appear where the list was, under the second half of a double tap.
        if (event.detail < 2 || command === "next") run(command);
      };
      return element;
    };
    this.#grant = button("grant", "Approve and grant…", "G", "");
    this.#answers = [
      button("approve", "Approve once", "A", "primary"),
      this.#grant,
      button("reject", "Reject…", "R", "danger"),
    ];
    this.#next = button("next", "Next", "J", "next");
    const back = h("button", { className: "back", onclick: () => run("close") }, "‹ Inbox");
    // Next has a place of its own, so that a second click on it never falls on an answer.
    const buttons = h("div", { className: "buttons" }, ...this.#answers, this.#next);
    this.element = h("div", { className: "detail" }, back, this.#call, h("footer", {}, this.#outcome, buttons));
  }

  /**
   * @param {Entry} entry
   * @param {boolean} hasOthers
   */
  show(entry, hasOthers) {
    if (entry.ask !== this.#shown) {
      this.#shown = entry.ask;
      fill(this.#call, describeCall(entry.ask));
      this.#call.scrollTop = 0;
    }
    const outcome = JSON.stringify([entry.ending, entry.problem, entry.granted]);
    if (outcome !== this.#shownOutcome) {
      this.#shownOutcome = outcome;
      fill(this.#outcome, [endingNotice(entry), entry.problem && notice("bad", "", entry.problem)]);
    }
    for (const button of this.#answers) button.disabled = !canAnswer(entry);
    this.#grant.disabled ||= !entry.ask.suggestions;
    this.#grant.title = entry.ask.suggestions ? "" : "No grant is suggested for this call";
    this.#next.disabled = !hasOthers;
  }

  /** Lets the keyboard scroll the call. */
  focus() {
    this.#call.focus();
  }
}

/** @param {Entry} entry */
function endingNotice({ ending, granted }) {
  switch (ending) {
    case "approved":
      return notice("good", "Approved.", granted && `Granted: ${granted.map((grant) => grant.pattern).join(", ")}`);
    case "rejected":
      return notice("bad", "Rejected.");
    case "expired":
      return notice("plain", "Expired.", "Its time ran out, or its agent no longer needs an answer.");
    case "gone":
      return notice("plain", "No longer waiting.", "It left the inbox while the console was not connected.");
    case undefined:
      return undefined;
  }
}
