// A caller's text stays text, and all of it can be seen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { POLICIES, ask, bash } from "./support/agent.js";
import { assertFits, open, shows } from "./support/browser.js";
import { deploy } from "./support/servers.js";

const MARKUP = "<img src=x onerror=document.title=1><u>";
const INVISIBLE = "\u202e\u200b\u{e0041}";
const HOSTILE = `${MARKUP}\x1b[2J\x9b${INVISIBLE}`;
/** HOSTILE as it must be shown. */
const SHOWN = `${MARKUP}ESC[2JU+009BU+202EU+200BU+E0041`;

/**
 * Fails if any of the text became an element, or is on the page as it was sent.
 * @param {import("playwright-core").Page} page
 */
async function assertInert(page) {
  assert.equal(await page.locator("body :is(img, u, script)").count(), 0);
  const raw = /[^\P{Cc}\n\t]|\p{Cf}/u;
  assert.doesNotMatch(await page.evaluate(() => document.body.textContent + document.title), raw);
  await assertFits(page);
}

test("markup and terminal escapes in every field are shown, and do nothing", async (t) => {
  // A name may hold no control character.
  const name = `${MARKUP}${INVISIBLE}`;
  const policy = JSON.stringify({ permission: { bash: { [`echo ${name}*`]: "deny", "echo *": "ask", "e*": "ask" } } });
  const { agents, web } = await deploy(t, {
    [`tenants/${name}/${name}.json`]: policy,
    [`tenants/${name}/notes.yaml`]: `# ${name}\npermission: {web_fetch: "${name}\\e[2J"}\n`,
    [`tenants/${name}/profiles/${name}/policy.json`]: "{}",
  });
  const everywhere = {
    tenant: name,
    profile: name,
    session: `session${HOSTILE}`,
    agent: `agent${HOSTILE}`,
    principal: { id: `id${HOSTILE}`, roles: [`role${HOSTILE}`], attributes: { [`name${HOSTILE}`]: `value${HOSTILE}` } },
    context: { workspace: `/workspace${HOSTILE}`, cwd: `/cwd${HOSTILE}` },
  };
  const inputJson = JSON.stringify({ [`key${HOSTILE}`]: `text${HOSTILE}`, nested: [{ [HOSTILE]: HOSTILE }] });
  const tool = await ask(agents, bash("", { ...everywhere, tool: `tool${HOSTILE}`, inputJson }));
  await ask(agents, bash(`'program${name}' 'word${HOSTILE}'`, { ...everywhere, context: { workspace: "/ws" } }));
  const page = await open(t, web.url);
  await shows(page.locator(".inbox"), /2 asks/);

  await page.keyboard.press("j");
  await shows(page.getByLabel("The call"), /tool<img/);
  const call = await page.getByLabel("The call").innerText();
  for (const field of ["tool", "key", "text", "id", "role", "name", "value", "session", "agent", "workspace", "cwd"]) {
    assert.ok(call.includes(field + SHOWN), `${field} is not shown in ${call}`);
  }
  await assertInert(page);
  await page.keyboard.press("r");
  await page.getByLabel("Note for the agent").fill(HOSTILE);
  await page.keyboard.press("Enter");
  assert.equal((await tool.outcome()).cause, "CAUSE_REJECTED");

  for (const key of ["j", "g"]) await page.keyboard.press(key);
  await shows(page.getByRole("dialog"), /program<img/);
  await assertInert(page);
  await page.keyboard.press("Enter");
  await shows(page.locator("footer"), /Granted: .*program<img/);
  await assertInert(page);

  await page.keyboard.press("2");
  await page.getByLabel("Command", { exact: true }).fill(`echo '${HOSTILE}'`);
  await page.keyboard.press("Control+Enter");
  await shows(page.getByLabel("The decision"), /run echo .*<img/);
  await assertInert(page);
  await page.getByLabel("Profile").fill(HOSTILE);
  await page.keyboard.press("Enter");
  await shows(page.getByLabel("The decision"), /no decision.*<img/);
  await assertInert(page);

  await page.getByRole("link", { name: "Policies" }).click();
  await shows(page.getByLabel("The policy"), /problem[^]*<img/);
  await assertInert(page);
});

test("nothing is rounded, dropped, pushed out of sight or put in another order", async (t) => {
  const { agents, web } = await deploy(t, POLICIES);
  const inputJson = String.raw`{"amount": 9007199254740993, "to": ["\u0061na", {}], "empty": "",
    "note": "fine${"\\n".repeat(300)}and${" ".repeat(300)}more\u00a0\r", "move": "אב גד"}`;
  await ask(agents, bash("", { tool: "pay", inputJson }));
  const page = await open(t, web.url);
  await page.getByRole("listbox").getByRole("option").click();
  await shows(page.getByLabel("The call"), /9007199254740993/);

  assert.deepEqual(await page.locator(".input dd").allInnerTexts(), [
    "9007199254740993",
    '[\n  "ana",\n  {}\n]',
    "empty",
    "fine300 line breaks\nand300 spacesmoreU+00A0CR",
    "אב גד",
  ]);
  const [first, second] = await Promise.all(
    ["אב", "גד"].map((word) => page.locator(".input").getByText(word).boundingBox()),
  );
  assert.ok(first && second && first.x < second.x, "words are in the order in which they are stored");
});
