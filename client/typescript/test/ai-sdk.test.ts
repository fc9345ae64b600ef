/** The real AI SDK against the real server. */

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { suite, test, type TestContext } from "node:test";

import * as ai6 from "ai";
import * as ai7 from "ai7";
import { gate } from "callgate-client/ai-sdk";
import { z } from "zod";

import { type Platform, refunds, run, scripted, SDKS } from "./platform.js";
import { eventually, neverRuns, output, scratch, Server } from "./support.js";

const denials = (told: string[]) => told.map((each) => each.includes("Denied.")).sort();

for (const [version, streamed] of [
  [6, false],
  [6, true],
  [7, false],
  [7, true],
] as const) {
  async function setUp(t: TestContext, asks: Platform["asks"], ...amounts: unknown[]) {
    const server = await Server.start(t);
    const session = await server.client().startSession();
    const calls = amounts.map((amount): [string, object] => ["refund", { amount }]);
    const ledger = join(scratch(t), "ledger");
    const agent: Platform = { version, streamed, address: server.address, session: session.id, ledger, asks, calls };
    return { server, session, agent };
  }

  suite(`version ${version}, ${streamed ? "streamText" : "generateText"}`, () => {
    for (const asks of ["inbox", "pause"] as const) {
      test(`${asks}: an allowed tool runs, and the model hears why others, as parsed, did not`, async (t) => {
        const { agent } = await setUp(t, asks, "0x5", 5000, "5e3", undefined);
        const { told } = await run(agent);
        assert.equal(told.match(/Denied\.[^|]*Finance makes these\./g)?.length, 3);
        assert.match(told, /refunded/);
        assert.deepEqual(refunds(agent), [5]);
      });

      test(`${asks}: nothing runs while the server is down`, async (t) => {
        const { server, agent } = await setUp(t, asks, 5);
        await server.stop();
        assert.match(await run(agent).then(({ told }) => told, String), /cannot reach callgate/);
        assert.deepEqual(refunds(agent), []);
      });
    }

    test("a new message of the user starts a new turn", async (t) => {
      const { agent } = await setUp(t, "pause", 5);
      for (const ids of "abc") await run({ ...agent, ids }, ids);
      await run({ ...agent, ids: "d" }, "c");
      assert.ok((await run({ ...agent, ids: "e" }, "c")).paused);
      assert.deepEqual(refunds(agent), [5, 5, 5, 5]);
    });

    test("an approval in the inbox is one run", async (t) => {
      const { server, agent } = await setUp(t, "inbox", 500);
      const runs = Promise.all([run(agent), run(agent)]);
      await server.nextAsk();
      assert.deepEqual(refunds(agent), []);
      await server.approveFromAnotherProcess();
      assert.deepEqual(denials((await runs).map(({ told }) => told)), [false, true]);
      assert.match((await run(agent)).told, /Denied\./);
      assert.deepEqual(refunds(agent), [500]);
    });

    test("an ask comes back to the inbox of a restarted server", async (t) => {
      const { server, agent } = await setUp(t, "inbox", 500);
      const waiting = run(agent);
      await server.untilAnAgentWaits();
      await server.restart();
      await server.approveFromAnotherProcess();
      assert.match((await waiting).told, /refunded/);
      assert.deepEqual(refunds(agent), [500]);
    });

    test("the model hears a reviewer's note", async (t) => {
      const { server, session, agent } = await setUp(t, "inbox", 500);
      const waiting = run(agent);
      await session.resolve((await server.nextAsk()).decisionId, { approved: false, note: "Offer a voucher." });
      assert.match((await waiting).told, /Offer a voucher\./);
      assert.deepEqual(refunds(agent), []);
    });

    test("a paused run that is resumed twice runs once", async (t) => {
      const { session, agent } = await setUp(t, "pause", 5, 500);
      const { answered } = await run(agent);
      assert.deepEqual(refunds(agent), [5]);
      assert.match(await output("node", "build/resume.js", JSON.stringify([agent, answered(true)])), /^(?!.*Denied)/);
      assert.match((await run(agent, answered(true))).told, /Denied\./);
      assert.deepEqual(refunds(agent), [5, 500]);
      assert.deepEqual(await session.grants(), []);
    });

    test("a session that is lost between two resumes runs nothing again, and a new call can be approved", async (t) => {
      const { server, agent } = await setUp(t, "pause", 500);
      const { answered } = await run(agent);
      await run(agent, answered(true));
      await server.restart();
      assert.match((await run(agent, answered(true))).told, /may have already run/);
      assert.deepEqual(refunds(agent), [500]);
      const anew = { ...agent, ids: "anew" };
      await run(anew, (await run(anew)).answered(true));
      assert.deepEqual(refunds(agent), [500, 500]);
    });

    test("two resumptions at once run once", async (t) => {
      const { agent } = await setUp(t, "pause", 500);
      const { answered } = await run(agent);
      const runs = await Promise.all([run(agent, answered(true)), run(agent, answered(true))]);
      assert.deepEqual(denials(runs.map(({ told }) => told)), [false, true]);
      assert.deepEqual(refunds(agent), [500]);
    });

    test("an answer stands though the call asks no longer", async (t) => {
      const { session, agent } = await setUp(t, "pause");
      agent.calls.push(["bash", { command: "make" }]);
      const { answered } = await run(agent);
      await session.grant([{ tool: "bash", pattern: "*" }]);
      assert.match((await run(agent, answered(false))).told, /execution-denied/);
      assert.deepEqual(refunds(agent), []);
      assert.match((await run(agent, answered(true))).told, /refunded/);
    });

    test("a paused call that asks no longer runs once", async (t) => {
      const { session, agent } = await setUp(t, "pause");
      agent.calls.push(["bash", { command: "make" }]);
      const { answered } = await run(agent);
      const [grant = ""] = await session.grant([{ tool: "bash", pattern: "*" }]);
      const runs = await Promise.all([run(agent, answered(true)), run(agent, answered(true))]);
      assert.deepEqual(denials(runs.map(({ told }) => told)), [false, true]);
      await session.revoke(grant);
      assert.match((await run(agent, answered(true))).told, /already run/);
      assert.deepEqual(refunds(agent), [0]);
    });

    test("an approval is for the call that paused, lifts no deny, and needs the server", async (t) => {
      const { server, session, agent } = await setUp(t, "pause", 500);
      const approved = (await run(agent)).answered(true);
      const edited = JSON.parse(JSON.stringify(approved).replace(/"amount":500/g, '"amount":900')) as typeof approved;
      assert.match((await run(agent, edited)).told, /Denied\./);
      writeFileSync(
        join(server.policies, "rules.yaml"),
        "format: callgate/1\nrules: [{deny: refund, message: Closed.}]",
      );
      const small = { tool: "refund", input: { amount: 5 }, dryRun: true };
      await eventually(async () => (await session.decide(small)).verdict === "deny");
      assert.match((await run(agent, approved)).told, /Closed\./);
      await server.stop();
      assert.match((await run(agent, approved)).told, /cannot reach callgate/);
      assert.deepEqual(refunds(agent), []);
    });

    test("an approval in the messages answers no ask that is for the inbox", async (t) => {
      const { server, session, agent } = await setUp(t, "pause", 500);
      const resumed = run({ ...agent, asks: "inbox" }, (await run(agent)).answered(true));
      if (version === 7) await session.resolve((await server.nextAsk()).decisionId, { approved: false });
      assert.match((await resumed).told, /denied/i);
      assert.deepEqual(refunds(agent), []);
    });
  });
}

const inputSchema = z.object({ amount: z.number() });
const refundOf = (amount: number) => scripted([["refund", { amount }]], `call${amount}`);

for (const [version, sdk] of Object.entries(SDKS)) {
  test(`version ${version}: dynamic and streaming tools are gated`, async (t) => {
    const client = (await Server.start(t)).client();
    async function* outputs() {
      yield await Promise.resolve("working");
      yield "done";
    }
    for (const [refund, expected] of [
      // As an MCP client makes them.
      [sdk.dynamicTool({ inputSchema, execute: () => "done" }), ["done"]],
      [sdk.tool({ inputSchema, execute: outputs }), ["working", "done", "done"]],
      [sdk.tool({ inputSchema, execute: () => outputs() }), ["done"]],
    ] as const) {
      const tools = gate({ refund }, await client.startSession());
      const seen = [];
      for (const amount of [5, 5000]) {
        for await (const part of sdk.streamText({ model: refundOf(amount), tools, prompt: "Go." }).fullStream) {
          if (part.type === "tool-result") seen.push(part.output);
          if (part.type === "tool-error") seen.push((part.error as Error).name);
        }
      }
      assert.deepEqual(seen, [...expected, "NotAllowed"]);
    }
  });

  test(`version ${version}: a tool's own need for approval stays`, async (t) => {
    const session = await (await Server.start(t)).client().startSession();
    for (const asks of ["inbox", "pause"] as const) {
      for (const needsApproval of [true, () => true]) {
        const tools = gate({ refund: sdk.tool({ inputSchema, needsApproval, execute: () => "ran" }) }, session, {
          asks,
        });
        const { content } = await sdk.generateText({ model: refundOf(5), tools, prompt: "Go." });
        assert.equal(content.at(-1)?.type, "tool-approval-request");
      }
    }
  });
}

test("a pause that toolApproval makes is one run", async (t) => {
  const session = await (await Server.start(t)).client().startSession();
  const made: number[] = [];
  const refund = ai7.tool({ inputSchema, execute: ({ amount }) => made.push(amount) });
  const tools = gate({ refund }, session, { asks: "pause" });
  for (const amount of [5, 500]) {
    const model = refundOf(amount) as ai7.LanguageModel;
    const settings = { model, tools, toolApproval: { refund: "user-approval" } } as const;
    const paused = await ai7.generateText({ ...settings, prompt: "Go." });
    const content = paused.content
      .filter((part) => part.type === "tool-approval-request")
      .map(({ approvalId }) => ({ type: "tool-approval-response", approvalId, approved: true }) as const);
    const messages: ai7.ModelMessage[] = [...paused.responseMessages, { role: "tool", content }];
    await ai7.generateText({ ...settings, messages });
    await ai7.generateText({ ...settings, messages });
  }
  assert.deepEqual(made, [5, 500]);
});

test("an automatic approval answers no ask", async (t) => {
  const session = await (await Server.start(t)).client().startSession();
  const refund = ai7.tool({ inputSchema, execute: (): string => neverRuns() });
  const tools = gate({ refund }, session, { asks: "pause" });
  const model = refundOf(500) as ai7.LanguageModel;
  const { content } = await ai7.generateText({ model, tools, prompt: "Go.", toolApproval: { refund: "approved" } });
  assert.match(String(content.find((part) => part.type === "tool-error")?.error), /nobody approved/);
});

test("a tool that cannot be gated is refused unless it is named, and none can be added", async (t) => {
  const session = (await Server.start(t)).client().session("s");
  const execute = () => "ran";
  const hosted = { type: "provider", id: "test.search", args: {}, inputSchema };
  const caller = Object.defineProperty({ inputSchema, execute }, "experimental_toolCaller", { value: {} });
  const kinds = [ai6.tool({ inputSchema }), hosted, { ...hosted, execute, isProviderExecuted: true }];
  for (const other of [...kinds, caller, ai7.toolSearch()]) {
    assert.throws(() => gate({ other }, session), /cannot stand before the tool "other"/);
    assert.equal(gate({ other }, session, { ungated: ["other"] }).other, other);
  }
  assert.throws(() => Object.assign(gate({}, session), { later: { execute } }), TypeError);
});
