// One tenant: its state, all that is wrong with it, and its files.

import { count, h } from "../lib/dom.js";
import { line } from "../lib/text.js";
import { badge, notice } from "../parts/states.js";
import { describeFault, fileView } from "./file.js";

/** @typedef {import("./file.js").Fault} Fault */

/** The most of each kind that the server sends. */
const MOST_FAULTS = 100;

/** @param {Tenant} tenant */
export function stateBadge({ state, warnings }) {
  if (state === "LOAD_STATE_FAILED") return badge("bad", "failed");
  if (state === "LOAD_STATE_STALE") return badge("bad", "stale");
  return warnings ? badge("warn", count(warnings.length, "warning")) : badge("good", "loaded");
}

/** @param {Tenant} tenant */
export function tenantName({ name }) {
  return name ? line(name) : h("i", {}, "Baseline");
}

/** @param {Inspection} inspection */
export function describeTenant({ tenant, files = [], findings = [] }) {
  const { errors = [], warnings = [] } = tenant;
  // A stale tenant's warnings are about the files in force, and would land on the wrong lines of these.
  const kinds = [
    ofKind("error", errors),
    ofKind("warning", errors.length > 0 ? [] : warnings),
    ofKind("finding", findings),
  ];
  const faults = kinds.flat();
  const byFile = Map.groupBy(faults, (fault) => fault.file);
  const views = new Map(files.map((file) => [file.path, fileView(file, byFile.get(file.path) ?? [])]));

  const list = h("ul", { className: "faults" });
  for (const fault of faults) {
    const view = views.get(fault.file ?? "");
    const place = line([fault.file?.replace(`tenants/${tenant.name}/`, ""), fault.line].filter(Boolean).join(":"));
    const link = view
      ? h("button", { className: "link", onclick: () => view.reveal(fault) }, place)
      : h("code", {}, place);
    list.append(h("li", { className: "fault" }, ...describeFault(fault), link));
  }
  const profiles = tenant.profiles && ` · profiles: ${tenant.profiles.join(", ")}`;
  return [
    h("h2", {}, tenantName(tenant), " ", stateBadge(tenant)),
    h("p", { className: "quiet" }, count(files.length, "file"), " · revision ", line(tenant.revision), line(profiles)),
    stateNotice(tenant, files.length, faults.length),
    faults.length > 0 && h("section", {}, h("h3", {}, count(faults.length, "problem")), list),
    kinds.some((kind) => kind.length >= MOST_FAULTS) &&
      notice("plain", "There may be more.", "callgate validate lists them all."),
    ...Array.from(views.values(), (view) => view.element),
  ];
}

/**
 * @param {Fault["kind"]} kind
 * @param {Diagnostic[]} diagnostics
 * @returns {Fault[]}
 */
function ofKind(kind, diagnostics) {
  return diagnostics.map((diagnostic) => ({ ...diagnostic, kind }));
}

/**
 * @param {Tenant} tenant
 * @param {number} files
 * @param {number} faults
 */
function stateNotice({ name, state }, files, faults) {
  if (state === "LOAD_STATE_FAILED")
    return notice("bad", "These files do not load.", "Every call fails until they do.");
  if (state === "LOAD_STATE_STALE")
    return notice("bad", "These files do not load.", "The last good policy stays in force.");
  if (files === 0)
    return notice("plain", "No files.", name ? "The baseline alone applies." : "The built-in defaults apply.");
  return faults === 0 && notice("good", "In force.", "The linter finds nothing.");
}
