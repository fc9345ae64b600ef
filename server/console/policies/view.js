// Policies: every tenant's state, beside the files of one.

import { count, fill, h } from "../lib/dom.js";
import { linkTo } from "../lib/route.js";
import { call, messageOf } from "../lib/rpc.js";
import { blank, loading } from "../parts/states.js";
import { describeTenant, stateBadge, tenantName } from "./tenant.js";

/** The filter finds the rest. */
const MOST_LISTED = 200;

export class PoliciesView {
  #filter = h("input", { type: "search", placeholder: "Filter tenants", ariaLabel: "Filter tenants" });
  #list = h("nav", { ariaLabel: "Tenants" });
  #detail = h("article", { className: "pane", tabIndex: 0, ariaLabel: "The policy" });
  #refresh = h("button", { onclick: () => void this.#load() }, "Refresh");
  element = h(
    "div",
    { className: "policies" },
    h("aside", {}, h("div", { className: "heading" }, this.#filter, this.#refresh), this.#list),
    this.#detail,
  );
  /** @type {Tenant[]} */
  #tenants = [];
  /** @type {string | undefined} */
  #tenant;
  /** Goes up with each request, so that a late reply is dropped. */
  #edition = 0;

  constructor() {
    this.#filter.oninput = () => this.#drawList();
  }

  /** @param {string} tenant */
  show(tenant) {
    if (tenant !== this.#tenant) fill(this.#detail, [loading()]);
    this.#tenant = tenant;
    this.#drawList();
    void this.#load();
  }

  async #load() {
    const edition = ++this.#edition;
    const [listed, inspected] = await Promise.allSettled([
      call("AdminService/ListTenants", {}),
      call("AdminService/InspectTenant", { tenant: this.#tenant ?? "" }),
    ]);
    if (edition !== this.#edition) return;
    if (listed.status === "fulfilled") {
      const { baseline, tenants = [] } = listed.value;
      const brokenFirst = tenants.toSorted((a, b) => Number(!a.errors) - Number(!b.errors));
      this.#tenants = baseline ? [baseline, ...brokenFirst] : brokenFirst;
      this.#drawList();
    }
    if (inspected.status === "fulfilled") {
      fill(this.#detail, describeTenant(inspected.value));
    } else {
      fill(this.#detail, [blank("This policy cannot be read", messageOf(inspected.reason))]);
    }
  }

  #drawList() {
    const wanted = this.#filter.value.trim().toLowerCase();
    const matching = this.#tenants.filter(({ name = "baseline" }) => name.toLowerCase().includes(wanted));
    const links = matching.slice(0, MOST_LISTED).map((tenant) => {
      const name = tenant.name ?? "";
      const ariaCurrent = name === this.#tenant ? "page" : null;
      return h("a", { href: linkTo("policies", name), ariaCurrent }, tenantName(tenant), stateBadge(tenant));
    });
    const unlisted = matching.length - links.length;
    const hadFocus = this.#list.contains(document.activeElement);
    fill(this.#list, [
      ...links,
      unlisted > 0 && h("p", { className: "quiet" }, `And ${count(unlisted, "other")}. Filter to find them.`),
      wanted && links.length === 0 && h("p", { className: "quiet" }, "No tenant matches."),
    ]);
    if (hadFocus) links.find((link) => link.ariaCurrent)?.focus();
  }
}
