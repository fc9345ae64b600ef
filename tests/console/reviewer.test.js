// A reviewer's job.

import assert from "node:assert/strict";
import { test } from "node:test";
import { POLICIES, ask, bash } from "./support/agent.js";
import { PHONE, assertFits, eventually, open, shows } from "./support/browser.js";
import { deploy } from "./support/servers.js";

/** @param {import("playwright-core").Page} page */
function parts(page) {
  return {
    inbox: page.locator(".inbox"),
    list: page.getByRole("listbox"),
    call: page.getByRole("article", { name: "The call" }),
    footer: page.locator("footer"),
  };
}

test("approves, grants and rejects by keyboard alone", async (t) => {
  const { agents, web } = await deploy(t, POLICIES);
  const page = await open(t, web.url);
  const { inbox, call, footer } = parts(page);
  await shows(inbox, /Nothing is waiting/);

  const principal = { id: "ana", roles: ["support"], attributes: { plan: "pro" } };
  const push = await ask(agents, bash("git status && git push origin main", { principal }));
  const install = await ask(agents, bash("npm install left-pad"));
  const remove = await ask(agents, bash("make clean"));
  await shows(inbox, /3 asks/);
  assert.equal(await page.title(), "(3) callgate");
  await page.getByLabel("Answering as").fill("Rui");
  await page.keyboard.press("Escape");

  await page.keyboard.press("j");
  await shows(call, /bash for ana[^]*git status && git push origin main[^]*support[^]*plan: pro[^]*\/ws/);
  await shows(call, /allow\s+run git status[^]*ask\s+run git push origin main\s+"git push \*": "ask" · tenants\/acme/);
  await page.keyboard.press("a");
  assert.equal((await push.outcome()).cause, "CAUSE_APPROVAL");
  await shows(footer, /Approved/);
  await eventually(() => web.output, /"actor":"Rui"/);

  await page.keyboard.press("j");
  await page.keyboard.press("g");
  await shows(page.getByRole("dialog"), /npm install[^]*npm \*/);
  await page.keyboard.press("Enter");
  await shows(footer, /Granted: npm install/);
  assert.equal((await install.outcome()).verdict, "VERDICT_ALLOW");
  assert.equal((await agents.call("Decide", bash("npm install chalk", { dryRun: true }))).cause, "CAUSE_GRANT");
  assert.equal((await agents.call("Decide", bash("npm publish", { dryRun: true }))).verdict, "VERDICT_ASK");
  assert.match(JSON.stringify(await agents.call("ListGrants", { tenant: "acme", session: "s1" })), /expireTime/);

  await page.keyboard.press("j");
  await page.keyboard.press("r");
  await page.keyboard.type("ask again after a backup");
  await page.keyboard.press("Enter");
  const rejected = await remove.outcome();
  assert.equal(rejected.cause, "CAUSE_REJECTED");
  assert.match(String(rejected.reason), /: ask again after a backup/);
  await shows(footer, /Rejected/);
  await page.keyboard.press("Escape");
  await shows(inbox, /Nothing is waiting/);
});

test("a key answers no ask but the one that the reviewer opened", async (t) => {
  const { agents, web } = await deploy(t, POLICIES);
  const page = await open(t, web.url);
  const { inbox, list, call, footer } = parts(page);
  /** @type {string[]} */
  const answers = [];
  page.on("request", (request) => /Resolve|Grant/.test(request.url()) && answers.push(request.url()));
  await shows(inbox, /Nothing is waiting/);

  // One that arrives in an empty inbox is not opened.
  const first = await ask(agents, bash("make first"));
  await shows(list, /make first/);
  await page.keyboard.press("a");

  // Others come and go around the open one, and then another reviewer answers it.
  const second = await ask(agents, bash("make second"));
  await list.getByText("make second").click();
  await first.resolve(true);
  const third = await ask(agents, bash("make third"));
  await shows(list, /^(?![^]*first)[^]*second[^]*third/);
  await second.resolve(false);
  await shows(footer, /Rejected/);
  for (const key of ["a", "g", "r", "Enter"]) await page.keyboard.press(key);
  await shows(call, /make second/);

  // It ends while a dialog about it is open.
  const fourth = await ask(agents, bash("make fourth"));
  await page.keyboard.press("j");
  await page.keyboard.press("g");
  await third.resolve(false);
  await shows(footer, /Rejected/);
  await page.keyboard.press("Enter");
  await shows(footer, /not sent/);

  // A key that is still held down, a browser's shortcut, a dialog that is cancelled, and another view.
  await page.keyboard.down("a");
  await page.keyboard.press("j");
  await shows(call, /make fourth/);
  await page.keyboard.down("a");
  await page.keyboard.up("a");
  for (const key of ["Control+a", "r", "a", "Escape", "3"]) await page.keyboard.press(key);
  await shows(page.locator(".policies"), /In force/);
  await page.keyboard.press("a");

  assert.equal((await fourth.decide()).verdict, "VERDICT_ASK");
  assert.deepEqual(answers, []);
});

test("an ask that expires says so, and comes back when its agent asks again", async (t) => {
  const { agents, web } = await deploy(t, POLICIES, { flags: ["--ask-ttl=5s"] });
  const page = await open(t, web.url);
  const { inbox, list, footer } = parts(page);
  await shows(inbox, /Nothing is waiting/);
  const slow = await ask(agents, bash("make deploy"));
  await list.getByText("make deploy").click();
  await shows(footer, /Expired/);
  assert.ok(await page.getByRole("button", { name: "Approve once" }).isDisabled());

  await slow.decide();
  await page.getByRole("button", { name: "Approve once" }).click();
  await shows(footer, /Approved/);
  assert.equal((await slow.decide()).verdict, "VERDICT_ALLOW");
});

test("says when its replica is down, and catches up when it is back", async (t) => {
  const { agents, web } = await deploy(t, POLICIES);
  const [kept, answered] = [await ask(agents, bash("make kept")), await ask(agents, bash("make answered"))];
  const page = await open(t, web.url);
  const { inbox, list, call, footer } = parts(page);
  await list.getByText("make kept").click();

  await web.stop();
  await shows(inbox, /Disconnected/);
  await page.keyboard.press("a");
  await shows(footer, /not confirmed/);
  await shows(list, /answer failed/);
  await answered.resolve(true);
  await ask(agents, bash("make new"));

  await web.start();
  await shows(inbox, /^(?![^]*(Disconnected|make answered))[^]*make kept[^]*make new/);
  await shows(call, /make kept/);
  await page.keyboard.press("a");
  assert.equal((await kept.outcome()).verdict, "VERDICT_ALLOW");
});

test("is told what is masked or cut, and approves the unseen only on purpose", async (t) => {
  const { agents, web } = await deploy(t, POLICIES);
  await ask(agents, bash("curl -H 'Authorization: Bearer abcdef0123456789abcdef' https://api.example"));
  const inputJson = JSON.stringify({ path: "notes.txt", content: "long ".repeat(100_000) });
  const long = await ask(agents, bash("", { tool: "write_file", inputJson }));
  const page = await open(t, web.url);
  const { inbox, call } = parts(page);
  await shows(inbox, /2 asks/);

  await page.keyboard.press("j");
  await shows(call, /^(?![^]*abcdef0123)[^]*Part of this call is masked/);
  await page.keyboard.press("j");
  await shows(call, /not the whole call/);
  for (const key of ["a", "a", "Enter"]) await page.keyboard.press(key);
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.equal((await long.decide()).verdict, "VERDICT_ASK");

  await page.keyboard.press("a");
  await page.getByRole("button", { name: "Approve anyway" }).click();
  assert.equal((await long.outcome()).verdict, "VERDICT_ALLOW");
});

test("works by touch on a phone", async (t) => {
  const { agents, web } = await deploy(t, POLICIES);
  const push = await ask(agents, bash(`git push origin ${"feature/".repeat(30)}`));
  await ask(agents, bash("make other"));
  const page = await open(t, web.url, PHONE);
  const { list } = parts(page);
  await list.getByText("git push").tap();
  // The second half of a double tap on the list falls here, and must not answer.
  await page.getByRole("button", { name: "Approve once" }).dispatchEvent("click", { detail: 2 });
  assert.ok(await page.getByRole("button", { name: "Approve once" }).isEnabled());
  await assertFits(page);
  await page.getByRole("button", { name: "Approve once" }).tap();
  assert.equal((await push.outcome()).verdict, "VERDICT_ALLOW");
  await page.getByRole("button", { name: "Inbox" }).tap();
  await shows(list, /^(?![^]*git push)[^]*make other/);
});

test("opens 10,000 asks with only a screenful of rows", async (t) => {
  const { agents, web } = await deploy(t, POLICIES);
  for (let first = 0; first < 10_000; first += 500) {
    const one = (/** @type {number} */ number) => bash(`make target-${number}`, { session: `s${number}` });
    await agents.call("DecideBatch", { requests: Array.from({ length: 500 }, (_, index) => one(first + index)) });
  }
  const page = await open(t, web.url);
  const { list, call, footer } = parts(page);
  for (const [what, selector] of Object.entries({ "first rows": ".rows > div", all: "[data-connection=live]" })) {
    await page.locator(selector).first().waitFor();
    t.diagnostic(`${what} after ${Math.round(await page.evaluate(() => performance.now()))} ms`);
  }
  await shows(page.locator(".inbox .heading"), /10,000 asks/);
  assert.ok((await list.getByRole("option").count()) < 40);

  await list.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await list.getByText("make target-9999").click();
  await page.keyboard.press("k");
  await shows(call, /make target-9998/);
  await page.keyboard.press("a");
  await shows(footer, /Approved/);
});
