// The choice among the tenants that a key reaches.

import { h, keyHint } from "../lib/dom.js";
import { plainLine } from "../lib/text.js";

export class TenantPicker {
  #select = h("select", { ariaKeyShortcuts: "t" });
  element = h(
    "label",
    { className: "tenant" },
    h("span", { className: "quiet" }, "Tenant"),
    this.#select,
    keyHint("T"),
  );
  #names;

  /**
   * @param {Caller} caller
   * @param {(tenant: string) => void} choose
   */
  constructor(caller, choose) {
    this.#names = caller.tenant ? [caller.tenant] : [...(caller.tenants ?? [])];
    // A key for all tenants has to name one, once there are any.
    if (!caller.key || this.#names.length === 0) this.#names.push("");
    for (const name of this.#names) this.#offer(name);

    let isByPointer = false;
    this.#select.addEventListener("pointerdown", () => (isByPointer = true));
    this.#select.addEventListener("keydown", () => (isByPointer = false));
    this.#select.onchange = () => {
      // Or the next shortcut would pick a tenant by its first letter.
      if (isByPointer) this.#select.blur();
      choose(this.#select.value);
    };
  }

  /**
   * Shows the tenant that the address names, or else the first, and returns it.
   * @param {string} [wanted]
   */
  show(wanted) {
    // It may be newer than this page. If it is no tenant, the server will say so.
    if (wanted && !this.#names.includes(wanted)) {
      this.#names.push(wanted);
      this.#offer(wanted);
    }
    this.#select.selectedIndex = wanted === undefined ? 0 : Math.max(0, this.#names.indexOf(wanted));
    this.#select.disabled = this.#names.length === 1;
    return this.#select.value;
  }

  focus() {
    this.#select.focus();
  }

  /** @param {string} name */
  #offer(name) {
    this.#select.append(h("option", { value: name }, name ? plainLine(name) : "(baseline)"));
  }
}
