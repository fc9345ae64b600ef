// Two replicas on one Valkey, all on loopback.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const CALLGATE = process.env.CALLGATE ?? "callgate";
const ENVIRONMENT = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("CALLGATE_")));

/** @typedef {import("node:test").TestContext} TestContext */

/**
 * Runs a program until the test ends, and returns once it has printed what `ready` matches.
 * @param {TestContext} t
 * @param {string} program
 * @param {string[]} args
 * @param {RegExp} ready
 */
async function start(t, program, args, ready) {
  const child = spawn(program, args, { env: ENVIRONMENT, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  t.after(stop);
  let output = "";
  /** @type {Promise<string>} */
  const printed = new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (bytes) => {
        output += String(bytes);
        const found = ready.exec(output);
        if (found) resolve(found[0]);
      });
    }
    exited.then(() => reject(new Error(`${program} exited:\n${output}`)), reject);
  });
  return { printed: await printed, stop, output: () => output };
}

/** Valkey cannot pick a port itself. */
async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  await once(server.close(), "close");
  return port;
}

export class Replica {
  address = "127.0.0.1:0";
  /** Sent with each `call`. */
  key = "";
  /** @type {Awaited<ReturnType<typeof start>> | undefined} */
  #process;
  #t;
  #flags;

  /**
   * @param {TestContext} t
   * @param {string[]} flags
   */
  constructor(t, flags) {
    this.#t = t;
    this.#flags = flags;
  }

  /** Once it has been stopped, it comes back on the same port. */
  async start() {
    const args = ["serve", `--listen=${this.address}`, ...this.#flags];
    this.#process = await start(this.#t, CALLGATE, args, /(?<=listening on )\S+(?=\s)/);
    this.address = this.#process.printed;
  }

  async stop() {
    await this.#process?.stop();
  }

  get url() {
    return `http://${this.address}/`;
  }

  /** Its log and its audit log so far. */
  get output() {
    return this.#process?.output() ?? "";
  }

  /**
   * @param {string} rpc Of DecisionService.
   * @param {object} request
   * @returns {Promise<Record<string, unknown>>}
   */
  async call(rpc, request) {
    const response = await fetch(`${this.url}callgate.v1.DecisionService/${rpc}`, {
      method: "POST",
      headers: { "content-type": "application/json", authorization: `Bearer ${this.key}` },
      body: JSON.stringify(request),
    });
    if (!response.ok) throw new Error(`${rpc}: ${await response.text()}`);
    /** @type {unknown} */
    const reply = await response.json();
    return /** @type {Record<string, unknown>} */ (reply);
  }
}

/**
 * Agents call `agents`, and the browser opens `web`, so all that it shows has crossed the store.
 * @param {TestContext} t
 * @param {Record<string, string>} files The policy folder.
 * @param {{hasKeys?: boolean}} options
 */
export async function deploy(t, files, { hasKeys = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "callgate-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const [policies, keys] = [join(folder, "policies"), join(folder, "keys.yaml")];
  /** @type {(path: string, text: string) => void} */
  const write = (path, text) => {
    mkdirSync(dirname(join(policies, path)), { recursive: true });
    writeFileSync(join(policies, path), text);
  };
  /** @type {(name: string, ...flags: string[]) => string} */
  const keygen = (name, ...flags) => {
    const args = ["keygen", name, "--keys", keys, ...flags];
    return execFileSync(CALLGATE, args, { env: ENVIRONMENT, encoding: "utf8", stdio: "pipe" }).trim();
  };
  for (const [path, text] of Object.entries(files)) write(path, text);
  const key = hasKeys ? keygen("platform", "--all-tenants", "--role=decide,grant") : "";

  const port = await freePort();
  await start(t, "valkey-server", ["--bind", "127.0.0.1", "--port", String(port), "--save", ""], /ready to accept/i);
  const all = [`--policies=${policies}`, `--sessions=redis://127.0.0.1:${port}`, "--sessions-timeout=20s"];
  if (hasKeys) all.push(`--keys=${keys}`);
  const [agents, web] = [new Replica(t, all), new Replica(t, [...all, "--audit-log=-"])];
  for (const replica of [agents, web]) {
    replica.key = key;
    await replica.start();
  }
  return { agents, web, write, keygen, revokeKeys: () => writeFileSync(keys, "") };
}
