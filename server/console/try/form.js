// The form in which a call is typed.

import { field, h, keyHint } from "../lib/dom.js";

/** Phones would otherwise capitalise and correct what is typed. */
const VERBATIM = { spellcheck: false, autocapitalize: "off", autocorrect: false };
const SHELL_TOOL = "bash";

export class CallForm {
  #isShell = h("input", { type: "radio", name: "kind", checked: true });
  #command = h("textarea", { ...VERBATIM, rows: 4, required: true, placeholder: "git status && npm test" });
  #tool = h("input", { ...VERBATIM, required: true, placeholder: "send_email" });
  #input = h("textarea", { ...VERBATIM, rows: 6, required: true, placeholder: '{"to": "ana@example.com"}' });
  #profile = h("input", VERBATIM);
  #session = h("input", VERBATIM);
  #user = h("input", VERBATIM);
  #roles = h("input", { ...VERBATIM, placeholder: "support, admin" });
  #attributes = h("textarea", { ...VERBATIM, rows: 2, placeholder: "plan=pro" });
  #workspace = h("input", { ...VERBATIM, value: "/workspace" });
  #home = h("input", { ...VERBATIM, value: "/home/user" });
  element = h("form", { className: "pane" });

  constructor() {
    const shell = h("fieldset", {}, field("Command", this.#command));
    const other = h(
      "fieldset",
      { hidden: true, disabled: true },
      field("Tool", this.#tool),
      field("Input, as JSON", this.#input),
    );
    const kinds = h(
      "div",
      { className: "kinds", role: "radiogroup", ariaLabel: "Kind of call" },
      h("label", { className: "choice" }, this.#isShell, "Shell command"),
      h("label", { className: "choice" }, h("input", { type: "radio", name: "kind" }), "Any tool"),
    );
    kinds.onchange = () => {
      other.hidden = other.disabled = this.#isShell.checked;
      shell.hidden = shell.disabled = !this.#isShell.checked;
    };
    this.element.append(
      kinds,
      shell,
      other,
      h("div", { className: "pair" }, field("User", this.#user), field("Roles", this.#roles)),
      h("div", { className: "pair" }, field("Profile", this.#profile), field("Workspace", this.#workspace)),
      h(
        "details",
        {},
        h("summary", {}, "More"),
        field("The user's attributes, one name=value a line", this.#attributes),
        h("div", { className: "pair" }, field("Session, for its past", this.#session), field("Home", this.#home)),
      ),
      h("button", { className: "primary", ariaKeyShortcuts: "Control+Enter" }, "Decide", keyHint("Ctrl ↵")),
    );
    this.element.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        this.element.requestSubmit();
      }
    };
  }

  focus() {
    (this.#isShell.checked ? this.#command : this.#input).focus();
  }

  /**
   * Throws if the attributes cannot be read.
   * @param {string} tenant
   * @returns {DecideRequest}
   */
  request(tenant) {
    const isShell = this.#isShell.checked;
    return {
      tenant,
      profile: this.#profile.value.trim(),
      session: this.#session.value.trim(),
      tool: isShell ? SHELL_TOOL : this.#tool.value.trim(),
      inputJson: isShell ? JSON.stringify({ command: this.#command.value }) : this.#input.value,
      principal: {
        id: this.#user.value.trim(),
        roles: items(this.#roles.value, ","),
        attributes: Object.fromEntries(items(this.#attributes.value, "\n").map(attribute)),
      },
      context: { workspace: this.#workspace.value.trim(), home: this.#home.value.trim() },
      dryRun: true,
      explain: true,
    };
  }
}

/**
 * @param {string} text
 * @param {string} separator
 */
function items(text, separator) {
  const trimmed = text.split(separator).map((item) => item.trim());
  return trimmed.filter(Boolean);
}

/**
 * @param {string} line
 * @returns {[string, string]}
 */
function attribute(line) {
  const equals = line.indexOf("=");
  if (equals < 1) throw new Error(`attributes: write name=value, not ${line}`);
  return [line.slice(0, equals).trim(), line.slice(equals + 1).trim()];
}
