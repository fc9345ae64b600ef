// Signing in, and what each kind of key is shown.

import assert from "node:assert/strict";
import { test } from "node:test";
import { POLICIES, ask, bash } from "./support/agent.js";
import { eventually, open, shows, signIn } from "./support/browser.js";
import { deploy } from "./support/servers.js";

/**
 * A deployment with an ask in each tenant, and the sign-in page with one more key.
 * @param {import("node:test").TestContext} t
 * @param {string[]} flags
 */
async function withKey(t, ...flags) {
  const { agents, web, keygen, revokeKeys } = await deploy(t, POLICIES, { hasKeys: true });
  await ask(agents, bash("make for-acme"));
  const ofBeta = await ask(agents, bash("make for-beta", { tenant: "beta" }));
  web.key = keygen("reviewer", ...flags);
  await eventually(() => web.call("DescribeCaller", {}).then(JSON.stringify, String), /reviewer/);
  const page = await open(t, web.url);
  return { page, body: page.locator("body"), key: web.key, url: web.url, ofBeta, revokeKeys };
}

test("a key for one tenant that can only grant sees that inbox, and no more", async (t) => {
  const { page, body, key, url } = await withKey(t, "--tenant=acme", "--role=grant");
  await signIn(page, "cg_wrong");
  await shows(body, /does not know this key/);
  await signIn(page, ` ${key} `);
  await shows(body, /^(?![^]*beta)[^]*make for-acme/);
  await page.reload();
  await shows(body, /make for-acme/);

  await page.keyboard.press("2");
  await shows(body, /Try needs the decide role/);
  await page.keyboard.press("3");
  await shows(body, /Policies needs the admin role/);
  await page.goto(`${url}#inbox?tenant=beta`);
  await shows(body, /^(?![^]*make for-)[^]*bound to "acme"/);

  await page.getByRole("button", { name: "Sign out" }).click();
  await shows(body, /Sign in/);
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage])), /cg_/);
});

test("a key for all tenants picks one, and is shut out when it is withdrawn", async (t) => {
  const { page, body, key, ofBeta, revokeKeys } = await withKey(t, "--all-tenants", "--role=grant");
  await signIn(page, key);
  await shows(body, /make for-acme/);
  for (const each of ["j", "t", "ArrowDown", "Escape"]) await page.keyboard.press(each);
  await shows(body, /^(?![^]*for-acme)[^]*make for-beta[^]*Choose an ask/);
  for (const each of ["j", "a"]) await page.keyboard.press(each);
  assert.equal((await ofBeta.outcome()).verdict, "VERDICT_ALLOW");

  revokeKeys();
  await shows(body, /^(?![^]*for-beta)[^]*cannot be opened/);
  await page.getByRole("button", { name: "Reload" }).click();
  await shows(body, /Sign in/);
});

test("a second Enter does not sign in twice", async (t) => {
  const { page, body, key } = await withKey(t, "--tenant=acme", "--role=grant");
  await shows(body, /Sign in/);
  /** @type {import("playwright-core").Route[]} */
  const held = [];
  await page.route(/DescribeCaller/, (route) => void held.push(route));
  await signIn(page, key);
  await page.keyboard.press("Enter");
  await eventually(() => String(held.length), /[1-9]/);
  await held[0]?.continue();
  await shows(body, /make for-acme/);
  assert.equal(held.length, 1);
});

test("a tenant's admin starts at its policies, and sees no other's", async (t) => {
  const { page, body, key } = await withKey(t, "--tenant=acme", "--role=admin");
  await signIn(page, key);
  await shows(body, /^(?![^]*(beta|Baseline|sudo))[^]*git push/);
});
