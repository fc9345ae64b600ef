// Headless Chromium, and waiting for what it shows.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

/** How long anything may take on a loaded machine. */
const PATIENCE_MS = 60_000;

export const PHONE = { viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true };

const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
after(() => browser.close());

/**
 * Opens a page. The test fails if it throws, breaks its security policy or loads from elsewhere.
 * @param {import("node:test").TestContext} t
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function open(t, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1200, height: 760 }, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    // A call that the server refuses is logged too.
    if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
      faults.push(message.text());
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(`it loaded ${request.url()}`);
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/**
 * Polls until what `read` gives matches.
 * @param {() => string | Promise<string>} read
 * @param {RegExp} expected
 */
export async function eventually(read, expected) {
  const deadline = Date.now() + PATIENCE_MS;
  // A second reading could fall between a redraw and its layout, when a view has no text.
  let text = await read();
  while (!expected.test(text) && Date.now() < deadline) {
    await sleep(20);
    text = await read();
  }
  assert.match(text, expected);
}

/**
 * Waits until the text that can be seen in an element matches.
 * @param {import("playwright-core").Locator} element
 * @param {RegExp} expected
 */
export function shows(element, expected) {
  return eventually(() => element.filter({ visible: true }).innerText(), expected);
}

/**
 * Fails if anything reaches past the side of the screen or of its pane.
 * @param {import("playwright-core").Page} page
 */
export async function assertFits(page) {
  const tooWide = await page
    .locator("html, .pane, footer, header")
    .evaluateAll((all) => all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.tagName));
  assert.deepEqual(tooWide, []);
}

/**
 * @param {import("playwright-core").Page} page
 * @param {string} key
 */
export async function signIn(page, key) {
  await page.getByLabel("Key").fill(key);
  await page.keyboard.press("Enter");
}
