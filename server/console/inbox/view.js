// The inbox: a tenant's asks beside the one that is open.

import { count, fill, h, keyHint } from "../lib/dom.js";
import { blank, loading, notice } from "../parts/states.js";
import { Answers, nameField } from "./answers.js";
import { Asks } from "./asks.js";
import { Detail } from "./detail.js";
import { AskList } from "./list.js";
import { watch } from "./watch.js";

/** @typedef {import("./detail.js").Command | "previous"} Command */
/** @typedef {import("./watch.js").Connection} Connection */

/** @type {Record<string, Command>} */
const KEYS = { j: "next", k: "previous", a: "approve", g: "grant", r: "reject", escape: "close" };
/** @type {Record<string, Command>} */
const LIST_KEYS = { arrowdown: "next", arrowup: "previous" };
/** Changes from the server are drawn together, at most this often. */
const DRAW_MS = 30;

export class InboxView {
  #list = new AskList((entry) => {
    this.#asks.select(entry);
    this.#draw();
    this.#detail.focus();
  });
  #detail = new Detail((command) => this.#run(command));
  #heading = h("h2");
  #banner = h("div", { className: "banner" });
  #side = h("aside", {}, h("div", { className: "heading" }, this.#heading, nameField()), this.#list.element);
  #hint = blank(
    "Choose an ask",
    "",
    h("p", { className: "quiet keys" }, keyHint("J"), " next  ", keyHint("K"), " previous"),
  );
  #panes = h("div", { className: "panes" }, this.#side, this.#hint, this.#detail.element);
  #empty = h("div", { className: "empty" });
  element = h("div", { className: "inbox" }, this.#banner, this.#panes, this.#empty);

  /** @type {string | undefined} */
  #tenant;
  #asks = new Asks();
  /** @type {Answers | undefined} */
  #answers;
  #watching = new AbortController();
  #isDrawDue = false;
  #showWaiting;

  /** @param {(asks: number) => void} showWaiting */
  constructor(showWaiting) {
    this.#showWaiting = showWaiting;
  }

  /** @param {string} tenant */
  show(tenant) {
    if (tenant === this.#tenant) return;
    this.#tenant = tenant;
    this.#asks = new Asks();
    this.#answers = new Answers(tenant, this.#asks, () => this.#draw());
    this.#watching.abort();
    this.#watching = new AbortController();
    this.#showConnection({ state: "loading" });
    this.#draw();
    void watch(tenant, this.#asks, this.#watching.signal, (connection) => {
      if (connection) this.#showConnection(connection);
      this.#drawSoon();
    });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const key = event.key.toLowerCase();
    const isInList = event.target === this.#list.element;
    const command = KEYS[key] ?? (isInList ? LIST_KEYS[key] : undefined);
    if (isInList && key === "enter") this.#detail.focus();
    if (!command) return;
    event.preventDefault();
    // A key that is held down may run through the list, but answers nothing.
    if (event.repeat && command !== "next" && command !== "previous") return;
    this.#run(command);
    if (key in LIST_KEYS && this.#list.element.checkVisibility()) this.#list.element.focus();
  }

  /** @param {Command} command */
  #run(command) {
    const entry = this.#asks.selected;
    if (command === "next" || command === "previous") {
      this.#asks.move(command === "next" ? 1 : -1);
      this.#draw();
      this.#detail.focus();
    } else if (command === "close") {
      this.#asks.select(undefined);
      this.#draw();
      this.#list.element.focus();
    } else if (entry) {
      this.#detail.focus();
      void this.#answers?.[command](entry);
    }
  }

  /** @param {Connection} connection */
  #showConnection({ state, problem = "" }) {
    this.element.dataset.connection = state;
    const reload = h("button", { onclick: () => location.reload() }, "Reload");
    const empty = {
      loading: loading(),
      live: blank("Nothing is waiting", "An ask shows here as soon as an agent sends it for review."),
      disconnected: blank("Disconnected", `${problem} Trying again…`),
      refused: blank("This inbox cannot be opened", problem, reload),
    };
    fill(this.#empty, [empty[state]]);
    const warning = notice("warn", "Disconnected.", `${problem} This list may be out of date. Trying again…`);
    fill(this.#banner, [state === "disconnected" && warning]);
    if (state === "refused") this.#asks = new Asks();
  }

  #drawSoon() {
    if (this.#isDrawDue) return;
    this.#isDrawDue = true;
    setTimeout(() => {
      this.#isDrawDue = false;
      this.#draw();
    }, DRAW_MS);
  }

  #draw() {
    const { selected, waiting } = this.#asks;
    const entries = this.#asks.all();
    this.#panes.hidden = this.#banner.hidden = entries.length === 0;
    this.#empty.hidden = entries.length > 0;
    this.#panes.classList.toggle("open", selected !== undefined);
    this.#hint.hidden = selected !== undefined;
    this.#detail.element.hidden = selected === undefined;
    this.#heading.textContent = count(waiting, "ask");
    this.#list.show(entries, selected);
    if (selected) this.#detail.show(selected, entries.length > 1);
    this.#showWaiting(waiting);
  }
}
