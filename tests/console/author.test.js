// A policy author's job.

import assert from "node:assert/strict";
import { test } from "node:test";
import { POLICIES, bash } from "./support/agent.js";
import { PHONE, assertFits, eventually, open, shows } from "./support/browser.js";
import { deploy } from "./support/servers.js";

const FILE = "tenants/acme/policy.yaml";
const CANCELLED = '\ufeffpermission:\r\n  bash:\r\n    "*": ask\r\n    "git push *": deny\r\n    "git *": allow\r\n';
const BROKEN = "version: 2\nalow: [{tool: shell_exec}]\n";
const MENDED = 'permission:\n  bash:\n    "*": ask\n    "git *": allow\n    "git push *": deny\n';

test("finds a deny that does not work, breaks the file, mends it and tries it", async (t) => {
  const { agents, web, write } = await deploy(t, { ...POLICIES, [FILE]: CANCELLED });
  const page = await open(t, `${web.url}#try`);
  const [result, policy] = [page.getByLabel("The decision"), page.getByRole("article", { name: "The policy" })];
  const refreshed = async () => {
    await page.getByRole("button", { name: "Refresh" }).click();
    return page.locator(".policies").innerText();
  };
  await shows(result, /Type a call/);
  await page.keyboard.type("git status && git push origin main");
  await page.keyboard.press("Control+Enter");
  await shows(result, /^allow[^]*run git push origin main\s+"git \*": "allow" · tenants\/acme\/policy.yaml/);

  await page.keyboard.press("Escape");
  await page.keyboard.press("3");
  await policy.getByRole("button", { name: "policy.yaml:4" }).click();
  await shows(page.locator(".line[data-number='4'] + .fault:focus"), /git push \*/);
  assert.equal(await policy.locator(".sign").count(), 0, "a byte-order mark and CRLF are no hidden text");

  write(FILE, BROKEN);
  await eventually(refreshed, /acme\s+stale\s+beta[^]*last good policy stays/);
  await shows(page.locator(".line[data-number='2'] + .fault"), /error[^]*alow/);
  write(FILE, MENDED);
  await eventually(refreshed, /acme\s+loaded\s+beta[^]*The linter finds nothing/);

  // The form is as it was left.
  await page.keyboard.press("2");
  await shows(result, /^allow/);
  await page.keyboard.press("Control+Enter");
  await shows(result, /^deny[^]*allow\s+run git status[^]*deny\s+run git push origin main\s+"git push \*": "deny"/);
  await eventually(async () => String((await agents.call("Decide", bash("git push"))).verdict), /DENY/);
});

test("tries any tool for a tenant, profile and user, and changes nothing", async (t) => {
  const { agents, web } = await deploy(t, {
    ...POLICIES,
    "tenants/beta/policy.yaml": "format: callgate/1\nrules:\n- allow: refund\n  when: {principal.roles: support}\n",
    "tenants/beta/profiles/intern/policy.yaml": "permission:\n  refund: deny\n",
  });
  const page = await open(t, `${web.url}#try`);
  const result = page.getByLabel("The decision");
  /** @type {(fields: Record<string, string>, expected: RegExp) => Promise<void>} */
  const decide = async (fields, expected) => {
    for (const [label, text] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(text);
    await page.getByRole("button", { name: "Decide" }).click();
    await shows(result.and(page.locator(":not(.outdated)")), expected);
  };
  await page.getByRole("combobox", { name: "Tenant" }).selectOption("beta");
  await page.getByLabel("Any tool").check();
  await page.getByText("More").click();
  await decide({ Tool: "refund", "Input, as JSON": '{"amount": 20', "Session, for its past": "s1" }, /no decision/);
  await decide({ "Input, as JSON": '{"amount": 20}' }, /^ask/);
  await decide({ User: "ana", Roles: "staff, support" }, /^allow/);
  // A third call that was no dry run would be held as a repeat.
  await decide({}, /^allow/);
  await decide({}, /^allow/);
  await decide({ Profile: "ghost" }, /no decision[^]*ghost/);
  await decide({ Profile: "intern" }, /^deny[^]*profiles\/intern/);
  assert.deepEqual(await agents.call("ListAsks", { tenant: "beta" }), {});
});

test("sees every tenant's state, the broken first, and the baseline's files", async (t) => {
  const { web } = await deploy(t, { ...POLICIES, "tenants/zeta/policy.yaml": BROKEN });
  const page = await open(t, `${web.url}#policies`, PHONE);
  const [tenants, policy] = [page.getByRole("navigation", { name: "Tenants" }), page.getByLabel("The policy")];
  await shows(tenants, /Baseline\s+loaded\s+zeta\s+failed\s+acme\s+loaded\s+beta/);
  await tenants.getByText("zeta").tap();
  await shows(policy, /Every call fails[^]*alow/);
  await assertFits(page);
  await page.getByLabel("Filter tenants").fill("base");
  await tenants.getByRole("link").tap();
  await shows(policy, /base\.yaml/);
  await shows(policy.locator(".line[data-number='4']"), /"sudo \*": deny/);
});
