// Try: decides a call as a dry run, and shows the rule behind each action.

import { fill, h } from "../lib/dom.js";
import { call, messageOf } from "../lib/rpc.js";
import { lines, sentence } from "../lib/text.js";
import { actions, verdictBadge } from "../parts/actions.js";
import { blank, notice } from "../parts/states.js";
import { CallForm } from "./form.js";

export class TryView {
  #form = new CallForm();
  #result = h("section", { className: "pane result", ariaLabel: "The decision", ariaLive: "polite", tabIndex: 0 });
  element = h("div", { className: "try" }, this.#form.element, this.#result);
  /** @type {string | undefined} */
  #tenant;
  /** Goes up with each edit and each request, so that a late reply is not taken for a newer call's. */
  #edition = 0;

  constructor() {
    this.#form.element.oninput = () => this.#outdate();
    this.#form.element.onsubmit = (event) => {
      event.preventDefault();
      void this.#decide();
    };
  }

  /** @param {string} tenant */
  show(tenant) {
    if (tenant !== this.#tenant) {
      this.#tenant = tenant;
      this.#outdate();
      fill(this.#result, [blank("Type a call", "It is decided as a dry run: nothing runs, and no session changes.")]);
    }
    // The tenant picker keeps the focus while it is in use, and a phone's keyboard stays down.
    if (!document.activeElement?.matches("select") && matchMedia("(hover: hover)").matches) this.#form.focus();
  }

  #outdate() {
    this.#edition += 1;
    this.#result.ariaBusy = null;
    this.#result.classList.add("outdated");
  }

  async #decide() {
    this.#outdate();
    this.#result.ariaBusy = "true";
    const edition = this.#edition;
    let shown;
    try {
      shown = decision(await call("DecisionService/Decide", this.#form.request(this.#tenant ?? "")));
    } catch (error) {
      shown = [notice("bad", "There is no decision.", messageOf(error))];
    }
    if (edition !== this.#edition) return;
    this.#result.ariaBusy = null;
    this.#result.classList.remove("outdated");
    fill(this.#result, shown);
    this.#result.scrollIntoView({ block: "nearest" });
  }
}

/** @param {Decision} decided */
function decision({ verdict, reason, trace, messages, degraded, shadow }) {
  return [
    h("h2", { className: "verdict" }, verdictBadge(verdict)),
    h("p", { className: "reason" }, sentence(reason)),
    degraded && notice("warn", "The session store did not answer.", "No grant or approval was assumed."),
    actions("What it does", trace),
    shadow &&
      h(
        "section",
        {},
        h("h3", {}, "If shadow rules applied"),
        verdictBadge(shadow.verdict),
        " ",
        sentence(shadow.reason),
      ),
    messages &&
      h("section", {}, h("h3", {}, "Messages for the model"), ...messages.map((text) => h("p", {}, lines(text)))),
  ];
}
