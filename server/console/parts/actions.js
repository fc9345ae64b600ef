// The actions of a call, each with the rule that decided it.

import { h } from "../lib/dom.js";
import { line, lines } from "../lib/text.js";
import { badge } from "./states.js";

/** @type {Record<Verdict, {name: string, tone: import("./states.js").Tone}>} */
const VERDICTS = {
  VERDICT_ALLOW: { name: "allow", tone: "good" },
  VERDICT_ASK: { name: "ask", tone: "warn" },
  VERDICT_DENY: { name: "deny", tone: "bad" },
};

/** @param {Verdict} [verdict] */
export function verdictBadge(verdict = "VERDICT_DENY") {
  return badge(VERDICTS[verdict].tone, VERDICTS[verdict].name);
}

/**
 * @param {string} title
 * @param {Step[]} [steps]
 */
export function actions(title, steps = []) {
  if (steps.length === 0) return undefined;
  return h("section", {}, h("h3", {}, title), h("ol", { className: "actions" }, ...steps.map(action)));
}

/** @param {Step} step */
function action(step) {
  return h(
    "li",
    { className: VERDICTS[step.verdict ?? "VERDICT_DENY"].tone },
    verdictBadge(step.verdict),
    h("div", {}, h("span", { className: "quiet" }, line(step.action), " "), h("code", {}, lines(step.subject))),
    h("div", { className: "grounds quiet" }, ...grounds(step)),
  );
}

/** @param {Step} step */
function grounds({ rule, cause = "", verdict }) {
  if (rule) {
    const place = [rule.file, rule.location].filter(Boolean).join(", ");
    return [h("code", {}, line(rule.text)), " · ", line(place)];
  }
  if (cause === "CAUSE_DEFAULT" && verdict === "VERDICT_ALLOW") return ["needs no rule"];
  return [cause.replace("CAUSE_", "").replaceAll("_", " ").toLowerCase()];
}
