/** Installs the package as the manual says, with no framework. Slow, so it runs only by name. */

import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";

import { output, scratch, Server } from "./support.js";

const USER = `
import { Client } from "callgate-client";
import { gate } from "callgate-client/ai-sdk";
const session = await new Client(process.argv[2]).startSession();
gate({}, session);
console.log((await session.decide({ tool: "refund", input: { amount: 5000 } })).verdict);
`;

async function tarball(folder: string): Promise<string> {
  return join(folder, await output("npm", "pack", "--silent", "--pack-destination", folder));
}

async function gitUrl(folder: string): Promise<string> {
  await output("git", "clone", "--quiet", resolve("../.."), folder);
  return `git+file://${folder}`;
}

for (const source of [tarball, gitUrl]) {
  test(`it installs from a ${source.name} and gets a decision`, async (t) => {
    const project = scratch(t);
    await output("npm", "install", "--prefix", project, await source(scratch(t)));
    assert.ok(!existsSync(join(project, "node_modules/ai")));
    writeFileSync(join(project, "user.mjs"), USER);
    const typeCheck = ["--ignoreConfig", "--noEmit", "--strict", "--module", "nodenext", join(project, "user.mts")];
    writeFileSync(join(project, "user.mts"), USER.replace("process.argv[2]", '""'));
    await output("tsc", ...typeCheck);
    assert.equal(await output("node", join(project, "user.mjs"), (await Server.start(t)).address), "deny");
  });
}

test("the manifest at the root says what the package's own does", () => {
  const read = (path: string) =>
    JSON.parse(readFileSync(path, "utf8").replaceAll("./client/typescript/", "./")) as Record<string, unknown>;
  const [root, own] = [read("../../package.json"), read("package.json")];
  for (const field of ["name", "version", "engines", "exports", "dependencies", "peerDependencies"]) {
    assert.deepEqual(root[field], own[field], field);
  }
});
