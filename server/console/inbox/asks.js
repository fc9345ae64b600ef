// A tenant's asks, and which one the reviewer has open.
//
// Only the reviewer moves the selection. An ask that ends while it is open stays where it is, so
// that a key which was meant for it can never answer another. One whose answer fails stays too,
// until the reviewer has opened it and moved on.

/** @typedef {"approved" | "rejected" | "expired" | "gone"} Ending */

/**
 * @typedef {object} Entry
 * @property {Ask} ask
 * @property {Ending} [ending] Absent while it waits.
 * @property {boolean} [isBusy] An answer is on its way.
 * @property {string} [problem] Why the last answer failed.
 * @property {NewGrant[]} [granted]
 */

export class Asks {
  /** @type {Map<string, Entry>} */
  #entries = new Map();
  /** @type {Entry | undefined} */
  #selected;

  /** Oldest first. */
  all() {
    return [...this.#entries.values()];
  }

  get waiting() {
    return this.all().filter((entry) => !entry.ending).length;
  }

  get selected() {
    return this.#selected;
  }

  /** @param {Entry} [entry] */
  select(entry) {
    const left = this.#selected;
    this.#selected = entry && this.#entries.get(keyOf(entry.ask));
    if (left?.ending && left !== this.#selected) {
      delete left.problem;
      this.dropIfDone(left);
    }
  }

  /**
   * Selects the next ask or the one before. From the last, once it has ended, next is the first.
   * @param {1 | -1} step
   */
  move(step) {
    const all = this.all();
    const next = this.#selected ? all[all.indexOf(this.#selected) + step] : all[0];
    if (next) {
      this.select(next);
    } else if (this.#selected?.ending) {
      this.select(all.find((entry) => !entry.ending));
    }
  }

  /** @param {Ask} ask */
  add(ask) {
    const known = this.#entries.get(keyOf(ask));
    if (!known) {
      this.#entries.set(keyOf(ask), { ask });
    } else if (known.ending || known.ask.createTime !== ask.createTime) {
      // Its agent has asked again, perhaps while the console was not connected.
      known.ask = ask;
      delete known.ending;
      delete known.problem;
    }
  }

  /**
   * @param {Ask} ask
   * @param {Ending} ending
   */
  end(ask, ending) {
    const entry = this.#entries.get(keyOf(ask));
    if (!entry) return;
    if (ending !== "gone" || !entry.ending) entry.ending = ending;
    this.dropIfDone(entry);
  }

  /** @param {Entry} entry */
  dropIfDone(entry) {
    const isOfInterest = entry === this.#selected || entry.isBusy || entry.problem;
    if (entry.ending && !isOfInterest) this.#entries.delete(keyOf(entry.ask));
  }

  /**
   * Ends those that left the inbox while the console was not connected.
   * @param {Ask[]} pending
   */
  keepOnly(pending) {
    const kept = new Set(pending.map(keyOf));
    for (const [key, { ask }] of this.#entries) {
      if (!kept.has(key)) this.end(ask, "gone");
    }
  }
}

/** @param {Ask} ask */
function keyOf(ask) {
  return `${ask.decisionId} ${ask.session}`;
}
