/** The real server, and a stand-in that says what a test tells it to. */

import assert from "node:assert/strict";
import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";

import { type Ask, Client, type ClientOptions } from "callgate-client";

const BINARY = process.env.CALLGATE_BINARY ?? assert.fail("set CALLGATE_BINARY");
const POLICY = `
format: callgate/1
rules:
- allow: [refund, lookup]
- ask: refund
  when: {input.amount: {gt: 100}}
- deny: refund
  when: {input.amount: {gt: 1000}}
  unless: {principal.roles: manager}
  message: Finance makes these.
- deny: lookup
  limit: {calls: 2}
`;

export async function output(program: string, ...words: string[]): Promise<string> {
  return (await promisify(execFile)(program, words)).stdout.trim();
}

export const callgate = (...words: string[]) => output(BINARY, ...words);

export const neverRuns = () => assert.fail("the tool ran");

export function scratch(t: TestContext): string {
  const folder = mkdtempSync(join(tmpdir(), "callgate-"));
  t.after(() => {
    rmSync(folder, { recursive: true });
  });
  return folder;
}

export async function eventually<T>(probe: () => Promise<T | null | undefined>): Promise<T> {
  for (let tries = 0; tries < 3000; tries++) {
    const found = await probe();
    if (found) return found;
    await setTimeout(20);
  }
  assert.fail("it never happened");
}

export class Server {
  #process: ChildProcess | undefined;
  #metrics = "";

  private constructor(
    readonly policies: string,
    readonly flags: string[],
    public address: string,
  ) {}

  static async start(t: TestContext, flags: string[] = [], listen = "127.0.0.1:0"): Promise<Server> {
    const server = new Server(join(scratch(t), "policies"), flags, listen);
    mkdirSync(server.policies);
    writeFileSync(join(server.policies, "rules.yaml"), POLICY);
    writeFileSync(join(server.policies, "shell.json"), '{"permission": {"bash": {"*": "ask"}}}');
    t.after(() => server.stop());
    await server.restart();
    return server;
  }

  async restart(): Promise<void> {
    await this.stop();
    const words = ["serve", "--listen", this.address, "--policies", this.policies, ...this.flags];
    const child = (this.#process = spawn(BINARY, [...words, "--metrics-listen", "127.0.0.1:0"]));
    let log = "";
    this.address = await new Promise((resolve, reject) => {
      child.stderr.on("data", (chunk) => {
        const address = /listening on (\S+)\s/.exec((log += String(chunk)))?.[1];
        if (address) resolve(address);
      });
      child.on("close", () => {
        reject(new Error(log));
      });
    });
    this.#metrics = /metrics on (\S+)/.exec(log)?.[1] ?? assert.fail(log);
  }

  async stop(): Promise<void> {
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
  }

  client(options: ClientOptions = {}): Client {
    return new Client(this.address, { deadlineMs: 30_000, ...options });
  }

  nextAsk(): Promise<Ask> {
    return eventually(async () => (await this.client().asks())[0]);
  }

  /** An ask is in the inbox a moment before its agent has heard of it. */
  async untilAnAgentWaits(): Promise<void> {
    await eventually(async () => {
      const response = await fetch(`http://${this.#metrics}/metrics`);
      return /callgate_inbox_waiters 1/.exec(await response.text());
    });
  }

  async approveFromAnotherProcess(): Promise<void> {
    const ask = await this.nextAsk();
    await callgate("grant", "--server", this.address, "--session", ask.session, "--once", ask.decisionId);
  }
}

export const [HANG_UP, HANG] = [Symbol(), Symbol()];

/** Gives each reply in turn: a JSON value, a whole `Response`, `HANG_UP` or `HANG`. */
export async function standIn(t: TestContext, ...replies: unknown[]) {
  const requests: [string, Record<string, unknown>][] = [];
  const server = createServer((request, response) => {
    void buffer(request).then(async (body) => {
      const text = body.subarray(body[0] === 0 ? 5 : 0).toString();
      requests.push([request.url?.split("/").at(-1) ?? "", JSON.parse(text) as Record<string, unknown>]);
      const next = replies.shift();
      if (next === HANG_UP) response.destroy();
      if (typeof next === "symbol") return;
      const reply = next instanceof Response ? next.clone() : Response.json(next);
      response.writeHead(reply.status, [...reply.headers].flat()).end(Buffer.from(await reply.arrayBuffer()));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close().closeAllConnections();
  });
  const address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { address, requests, session: (options?: ClientOptions) => new Client(address, options).session("s") };
}
