/** Runs the TypeScript in docs/clients.md, which is also JavaScript. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { compileFunction } from "node:vm";

import { generateText, stepCountIs, tool } from "ai";
import * as client from "callgate-client";
import * as adapter from "callgate-client/ai-sdk";
import { z } from "zod";

import { scripted } from "./platform.js";
import { Server } from "./support.js";

const SNIPPETS = readFileSync("../../docs/clients.md", "utf8").match(/(?<=^```ts\n).*?(?=^```$)/gms) ?? [];
const MODULES = { "callgate-client": client, "callgate-client/ai-sdk": adapter };

const refund = (amount: number) => `refunded ${amount}`;
const tools = { refund: tool({ inputSchema: z.object({ amount: z.number() }), execute: (it) => refund(it.amount) }) };
const modelOf = (...amounts: number[]) => scripted(amounts.map((amount) => ["refund", { amount }]));

/** Gives the value of the expression `result` once the snippet has run among `names`. */
async function run(number: number, server: Server, names: object, result: string): Promise<string> {
  const text = (SNIPPETS[number] ?? "")
    .replace("http://127.0.0.1:50051", server.address)
    .replace(/^import (.*) from (.*);/gm, "const $1 = MODULES[$2];");
  const scope = { MODULES, generateText, stepCountIs, tools, ...names };
  const snippet = compileFunction(`return (async () => {${text}; return ${result}})()`, Object.keys(scope));
  return (snippet as (...values: unknown[]) => Promise<string>)(...Object.values(scope));
}

test("each snippet has a test", () => {
  assert.equal(SNIPPETS.length, 3);
});

test("the AI SDK", async (t) => {
  const server = await Server.start(t);
  assert.match(await run(0, server, { model: modelOf(5, 5000) }, "result.text"), /refunded 5.*Denied\./);
  const session = await server.client().startSession();
  const names = { ...adapter, session, model: modelOf(500), messages: [{ role: "user", content: "Go." }] };
  assert.match(await run(1, server, names, "result.text"), /refunded 500/);
});

test("a loop of your own", async (t) => {
  const server = await Server.start(t);
  const waiting = run(2, server, { key: undefined, toolCallId: "call", refund }, "output");
  await server.approveFromAnotherProcess();
  assert.equal(await waiting, "refunded 500");
});
