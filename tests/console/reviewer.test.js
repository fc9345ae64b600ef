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

/**
 * The answers and grants that the page sends from now on.
 * @param {import("playwright-core").Page} page
 */
function answersOf(page) {
  /** @type {string[]} */
  const answers = [];
  page.on("request", (request) => /Resolve|Grant/.test(request.url()) && answers.push(request.url()));
  return answers;
}

/**
 * Takes an ask for `make` out of the inbox with no answer, by a grant that lasts for one decision.
 * @param {import("./support/servers.js").Replica} agents
 * @param {Awaited<ReturnType<typeof ask>>} asked
 */
async function withdraw(agents, asked) {
  const session = { tenant: "acme", session: "s1" };
  const { grantIds } = await agents.call("Grant", { ...session, grants: [{ tool: "bash", pattern: "make *" }] });
  await asked.decide();
  await agents.call("RevokeGrant", { ...session, grantId: String(grantIds) });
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
  const answers = answersOf(page);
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
  for (const key of ["a", "g", "Enter"]) await page.keyboard.press(key);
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

test("a note for an ask that has just ended is not taken for commands", async (t) => {
  const { agents, web } = await deploy(t, POLICIES);
  const [other, answered] = [await ask(agents, bash("make other")), await ask(agents, bash("make answered"))];
  const page = await open(t, web.url);
  const { list, call, footer } = parts(page);
  await list.getByText("make answered").click();
  await answered.resolve(true);
  await shows(footer, /Approved/);

  await page.keyboard.type("rask again");
  await page.keyboard.press("Enter");
  await shows(call, /make answered/);
  await shows(footer, /not sent/);
  assert.equal((await other.decide()).verdict, "VERDICT_ASK");
});

test("a dialog is not agreed to by what opened it, nor once its ask is out of sight", async (t) => {
  const { agents, web } = await deploy(t, POLICIES);
  await ask(agents, bash("make deploy"));
  const page = await open(t, web.url);
  const [answers, dialog] = [answersOf(page), page.getByRole("dialog")];
  await parts(page).list.getByText("make deploy").click();

  await page.getByRole("button", { name: "Approve and grant" }).focus();
  await page.keyboard.down("Enter");
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  assert.ok(await dialog.isVisible(), "a held key agreed");
  await dialog.getByRole("button", { name: "Approve and grant" }).dispatchEvent("click", { detail: 2 });
  assert.ok(await dialog.isVisible(), "the second half of a double click agreed");

  await page.goto(`${web.url}#inbox?tenant=beta`);
  await dialog.waitFor({ state: "detached" });
  assert.deepEqual(answers, []);
});

test("is told of an answer that failed after they moved on", async (t) => {
  const { agents, web } = await deploy(t, POLICIES);
  const first = await ask(agents, bash("make first"));
  await ask(agents, bash("make second"));
  const page = await open(t, web.url);
  const { inbox, list, call, footer } = parts(page);
  await list.getByText("make first").click();

  // Another reviewer approves it while the rejection is on its way.
  /** @type {Promise<import("playwright-core").Route>} */
  const held = new Promise((resolve) => void page.route(/Resolve/, resolve));
  for (const key of ["r", "Enter"]) await page.keyboard.press(key);
  const rejection = await held;
  await page.keyboard.press("j");
  await first.resolve(true);
  await shows(inbox, /1 ask\b/);
  await rejection.continue();

  await shows(list, /answer failed\s+make first/);
  await shows(call, /make second/);
  await page.keyboard.press("k");
  await shows(footer, /Approved[^]*not confirmed/);
  await page.keyboard.press("j");
  await shows(list, /^(?![^]*first)[^]*second/);
});

test("is shown an ask that was made anew while the console was not connected", async (t) => {
  const { agents, web } = await deploy(t, POLICIES);
  /** @param {string} description */
  const deploying = (description) => {
    return bash("", { callId: "c1", inputJson: JSON.stringify({ command: "make deploy", description }) });
  };
  const first = await ask(agents, deploying("to staging"));
  const page = await open(t, web.url);
  const { list, call } = parts(page);
  await list.getByText("to staging").click();

  await web.stop();
  await withdraw(agents, first);
  await ask(agents, deploying("to production"));
  await web.start();
  await shows(call, /to production/);
  await shows(list, /^(?![^]*staging)[^]*to production/);
});

test("passes over a change that it does not know", async (t) => {
  const { web } = await deploy(t, POLICIES);
  const page = await open(t, `${web.url}#try?tenant=beta`);
  const body = [
    { change: "ASK_CHANGE_CAUGHT_UP" },
    { change: "ASK_CHANGE_OF_A_LATER_VERSION", asks: [{ decisionId: "1", session: "s1" }] },
    { change: "ASK_CHANGE_ADDED", asks: [{ decisionId: "2", session: "s1", tool: "refund" }] },
  ].flatMap((message) => {
    const json = Buffer.from(JSON.stringify(message));
    return [Buffer.from([0, 0, 0, 0, json.length]), json];
  });
  await shows(page.getByLabel("The decision"), /Type a call/);
  await page.route(/WatchAsks/, (route) => route.fulfill({ body: Buffer.concat(body) }));
  await page.goto(`${web.url}#inbox?tenant=acme`);
  await shows(parts(page).list, /refund/);
  await shows(parts(page).inbox, /1 ask\b/);
});

test("an ask that leaves unanswered says so, and comes back when its agent asks again", async (t) => {
  const { agents, web } = await deploy(t, POLICIES);
  const page = await open(t, web.url);
  const { inbox, list, footer } = parts(page);
  await shows(inbox, /Nothing is waiting/);
  const slow = await ask(agents, bash("make deploy"));
  await list.getByText("make deploy").click();
  await withdraw(agents, slow);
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
