// Sends a reviewer's answers. Each is for the ask that was open when they began it.

import { h } from "../lib/dom.js";
import { call, messageOf } from "../lib/rpc.js";
import { askForGrants, askForNote, confirmUnseen } from "./dialogs.js";

/** @typedef {import("./asks.js").Entry} Entry */

const NAME_ITEM = "callgate.reviewer";

/** Where the reviewer gives their name, which the audit log has as `actor`. */
export function nameField() {
  const name = h("input", { value: localStorage.getItem(NAME_ITEM) ?? "", placeholder: "your name", maxLength: 100 });
  name.oninput = () => localStorage.setItem(NAME_ITEM, name.value);
  return h("label", { className: "reviewer" }, h("span", { className: "quiet" }, "Answering as"), name);
}

/** @param {Entry} entry */
export function canAnswer(entry) {
  return !entry.ending && !entry.isBusy;
}

export class Answers {
  #tenant;
  #asks;
  #changed;

  /**
   * @param {string} tenant
   * @param {import("./asks.js").Asks} asks
   * @param {() => void} changed
   */
  constructor(tenant, asks, changed) {
    this.#tenant = tenant;
    this.#asks = asks;
    this.#changed = changed;
  }

  /** @param {Entry} entry */
  async approve(entry) {
    if (!canAnswer(entry) || (entry.ask.inputCut && !(await confirmUnseen()))) return;
    await this.#answer(entry, () => this.#resolve(entry, true, ""));
  }

  /**
   * This asks for a note even if the ask has just ended, or the letters of the note would be taken for commands.
   * @param {Entry} entry
   */
  async reject(entry) {
    const note = await askForNote();
    if (note !== undefined) await this.#answer(entry, () => this.#resolve(entry, false, note));
  }

  /** @param {Entry} entry */
  async grant(entry) {
    const chosen = canAnswer(entry) && entry.ask.suggestions && (await askForGrants(entry.ask));
    if (!chosen) return;
    await this.#answer(entry, async () => {
      // The approval goes first, so that nothing is granted if another reviewer has rejected the call.
      if (!(await this.#resolve(entry, true, ""))) return;
      try {
        await call("DecisionService/Grant", { ...this.#change(entry), ...chosen });
        entry.granted = chosen.grants;
      } catch (error) {
        entry.problem = `The grant failed: ${messageOf(error)}`;
      }
    });
  }

  /**
   * @param {Entry} entry
   * @param {() => Promise<unknown>} send
   */
  async #answer(entry, send) {
    if (canAnswer(entry)) {
      entry.isBusy = true;
      delete entry.problem;
      this.#changed();
      await send();
      entry.isBusy = false;
      this.#asks.dropIfDone(entry);
    } else {
      entry.problem = "Your answer was not sent, since the ask no longer waits for one.";
    }
    this.#changed();
  }

  /**
   * @param {Entry} entry
   * @param {boolean} approved
   * @param {string} note
   */
  async #resolve(entry, approved, note) {
    const { decisionId } = entry.ask;
    try {
      await call("DecisionService/Resolve", { ...this.#change(entry), decisionId, approved, note });
      this.#asks.end(entry.ask, approved ? "approved" : "rejected");
      return true;
    } catch (error) {
      entry.problem = `Your answer was not confirmed: ${messageOf(error)}`;
      return false;
    }
  }

  /** @param {Entry} entry */
  #change({ ask }) {
    const name = localStorage.getItem(NAME_ITEM)?.trim() ?? "";
    return { tenant: this.#tenant, session: ask.session, actor: name || "console" };
  }
}
