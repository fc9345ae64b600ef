// The bar at the top, the view under it, and the keys that work everywhere.

import { InboxView } from "../inbox/view.js";
import { h } from "../lib/dom.js";
import { currentRoute, linkTo } from "../lib/route.js";
import { setKey } from "../lib/rpc.js";
import { line } from "../lib/text.js";
import { blank } from "../parts/states.js";
import { PoliciesView } from "../policies/view.js";
import { TryView } from "../try/view.js";
import { TenantPicker } from "./tenant-picker.js";

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(tenant: string) => void} show Called each time that it comes into sight, or the tenant changes.
 * @property {(event: KeyboardEvent) => void} [press]
 */

/** @param {Caller} caller */
export function showFrame(caller) {
  const waiting = h("span", { className: "count" });
  /** @param {number} asks */
  const showWaiting = (asks) => {
    waiting.textContent = asks > 0 ? asks.toLocaleString("en") : "";
    document.title = asks > 0 ? `(${asks}) callgate` : "callgate";
  };
  const inbox = tab("Inbox", "grant", caller, new InboxView(showWaiting));
  const policies = tab("Policies", "admin", caller, new PoliciesView());
  const tabs = [inbox, tab("Try", "decide", caller, new TryView()), policies];
  inbox.link.append(waiting);

  let current = tabs.find((each) => each.isPermitted) ?? inbox;
  const picker = new TenantPicker(caller, (tenant) => (location.hash = linkTo(current.name, tenant)));

  function follow() {
    // It would be about an ask that is no longer in sight.
    document.querySelector("dialog")?.close();
    const route = currentRoute();
    current = tabs.find((each) => each.name === route.view) ?? current;
    const picked = picker.show(route.tenant);
    // Policies has a list of its own, in which the baseline always is.
    const tenant = current === policies && route.tenant === "" && !caller.tenant ? "" : picked;
    picker.element.hidden = current === policies;
    for (const each of tabs) {
      each.link.href = linkTo(each.name, tenant);
      each.link.ariaCurrent = each === current ? "page" : null;
      each.view.element.hidden = each !== current;
    }
    // The inbox counts its asks behind the other views too.
    if (current !== inbox) inbox.view.show(picked);
    current.view.show(tenant);
  }

  document.onkeydown = (event) => {
    if (!isShortcut(event)) return;
    if (event.key.toLowerCase() === "t") {
      event.preventDefault();
      picker.focus();
    }
    tabs[Number(event.key) - 1]?.link.click();
    current.view.press?.(event);
  };
  window.onhashchange = follow;
  for (const [index, { link }] of tabs.entries()) {
    link.ariaKeyShortcuts = String(index + 1);
    link.title = `Press ${index + 1}`;
  }
  const links = h("nav", {}, ...tabs.map((each) => each.link));
  document.body.replaceChildren(
    h(
      "header",
      {},
      h("h1", { className: "brand" }, "callgate"),
      links,
      picker.element,
      caller.key && account(caller.key),
    ),
    h("main", {}, ...tabs.map((each) => each.view.element)),
  );
  follow();
}

/**
 * @param {string} title
 * @param {Role} role What its RPCs need.
 * @param {Caller} caller
 * @param {View} view
 */
function tab(title, role, caller, view) {
  const isPermitted = caller.roles?.includes(role) ?? false;
  const link = h("a", { className: isPermitted ? "" : "barred" }, title);
  /** @type {View} */
  const refusal = {
    element: blank(`${title} needs the ${role} role`, `This key has: ${caller.roles?.join(", ") ?? "none"}.`),
    show: () => undefined,
  };
  return { name: title.toLowerCase(), link, isPermitted, view: isPermitted ? view : refusal };
}

/** @param {string} keyName */
function account(keyName) {
  const signOut = () => {
    setKey("");
    // The next key may be for another tenant.
    history.replaceState(null, "", location.pathname);
    location.reload();
  };
  return h(
    "div",
    { className: "account" },
    h("span", { className: "quiet" }, line(keyName)),
    h("button", { onclick: signOut }, "Sign out"),
  );
}

/**
 * Whether a key is meant for the console, and not for a field or the browser. Escape leaves a field.
 * @param {KeyboardEvent} event
 */
function isShortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return false;
  const { target } = event;
  if (target instanceof HTMLElement && target.matches("input, textarea, select")) {
    if (event.key === "Escape") target.blur();
    return false;
  }
  return true;
}
