// One ask in full: the call, whom it is for, and which part needs approval and why.

import { h } from "../lib/dom.js";
import { members } from "../lib/members.js";
import { line, lines, sentence } from "../lib/text.js";
import { relativeTime } from "../lib/time.js";
import { actions } from "../parts/actions.js";
import { notice } from "../parts/states.js";

/** @param {Ask} ask */
export function describeCall(ask) {
  const user = ask.principal?.id;
  return [
    h("h2", {}, line(ask.tool), user && h("span", { className: "quiet" }, " for ", line(user))),
    h("p", { className: "reason" }, sentence(ask.reason)),
    h(
      "section",
      {},
      h("h3", {}, "Input"),
      ask.inputCut &&
        notice("bad", "This is not the whole call.", "It was too long, and an approval also runs what was cut."),
      ask.inputMasked &&
        notice(
          "warn",
          "Part of this call is masked.",
          "It looked like a credential. The call runs with the real text.",
        ),
      input(ask.inputJson ?? ""),
    ),
    actions("What it does", ask.trace),
    h("section", {}, h("h3", {}, "Who and where"), facts(ask)),
  ];
}

/** @param {string} json */
function input(json) {
  const all = members(json);
  if (!all?.length) return h("pre", { className: "input" }, lines(json));
  const list = h("dl", { className: "input" });
  for (const { name, value, isText } of all) {
    const shown = h("pre", { className: isText ? "" : "json" }, lines(value));
    list.append(h("dt", {}, line(name)), h("dd", {}, value === "" ? h("i", { className: "quiet" }, "empty") : shown));
  }
  return list;
}

/** @param {Ask} ask */
function facts(ask) {
  const { id, roles = [], attributes = {} } = ask.principal ?? {};
  /** @param {string[]} texts */
  const chips = (texts) => texts.length > 0 && h("div", { className: "chips" }, ...texts.map((text) => line(text)));
  const all = {
    User: id && line(id),
    Roles: chips(roles),
    Attributes: chips(Object.entries(attributes).map(([name, value]) => `${name}: ${value}`)),
    Session: line(ask.session),
    Agent: ask.agent && line(ask.agent),
    Profile: ask.profile && line(ask.profile),
    Workspace: ask.workspace && line(ask.workspace),
    Directory: ask.cwd && line(ask.cwd),
    Asked: relativeTime(ask.createTime),
    Expires: relativeTime(ask.expireTime),
  };
  const list = h("dl", { className: "facts" });
  for (const [name, value] of Object.entries(all)) {
    if (value) list.append(h("dt", {}, name), h("dd", {}, value));
  }
  return list;
}
