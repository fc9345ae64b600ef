/** What the real server never does, and what a user may get wrong. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { BadReply, Client, TimedOut, Unreachable } from "callgate-client";

import { HANG, HANG_UP, neverRuns, standIn } from "./support.js";

const call = { tool: "refund", input: { amount: 5 } };
const allow = { verdict: "VERDICT_ALLOW" };
const ask = { verdict: "VERDICT_ASK", decisionId: "d1" };
const approved = { state: "ASK_STATE_APPROVED" };
const unavailable = Response.json({ code: "unavailable", message: "down" }, { status: 503 });

test("a malformed reply is no allow", async (t) => {
  const replies = [
    ...["", "<html>"].map((text) => new Response(text)),
    ...[202, 500].map((status) => Response.json(allow, { status })),
    ...[undefined, "VERDICT_UNSPECIFIED", "VERDICT_ALLOW_LATER", "allow", 4, true].map((verdict) => ({ verdict })),
    ...[null, [allow], { ...allow, reason: 5 }, { ...allow, messages: "text" }],
  ];
  for (const reply of replies) {
    await assert.rejects((await standIn(t, reply)).session().run(call, neverRuns), BadReply);
  }
  for (const results of [[], [{}], [{ decision: allow }, { decision: allow }]]) {
    await assert.rejects((await standIn(t, { results })).session().decideBatch([call]), BadReply);
  }
});

test("what is newer than the client is passed over", async (t) => {
  const { verdict, cause } = await (await standIn(t, { ...allow, cause: "CAUSE_NEW", new: 1 })).session().decide(call);
  assert.deepEqual([verdict, cause], ["allow", "unspecified"]);
});

test("no redirect is followed", async (t) => {
  const other = await standIn(t, allow);
  const server = await standIn(t, Response.redirect(`http://${other.address}/`, 307));
  await assert.rejects(server.session({ key: "secret" }).run(call, neverRuns), /BadReply: .*307/);
  assert.deepEqual(other.requests, []);
});

test("a resend keeps its request id, and a new decision does not", async (t) => {
  const server = await standIn(t, unavailable, HANG_UP, new Response("", { status: 502 }), allow, allow);
  const session = server.session();
  await session.decide(call);
  await session.decide(call);
  const ids = server.requests.map(([, request]) => request.requestId);
  assert.deepEqual(
    ids.map((id) => id === ids[0]),
    [true, true, true, true, false],
  );
});

test("retries and the deadline run out", async (t) => {
  const down = await standIn(t, unavailable, unavailable, allow);
  await assert.rejects(down.session({ retries: 1 }).run(call, neverRuns), { code: "unavailable" });
  await assert.rejects((await standIn(t, HANG)).session({ deadlineMs: 100 }).run(call, neverRuns), TimedOut);
});

test("a change that may have arrived is not sent again", async (t) => {
  const server = await standIn(t, unavailable, HANG_UP, {});
  await assert.rejects(server.session().revoke("g1"), Unreachable);
  assert.equal(server.requests.length, 2);
});

test("an approval whose reply is lost is claimed under the same request id", async (t) => {
  const server = await standIn(t, ask, unavailable, approved, HANG_UP, allow);
  assert.equal((await server.session({ retries: 0 }).review(call)).verdict, "allow");
  const [first, lost, resent] = server.requests.flatMap(([, request]) => request.requestId ?? []);
  assert.notEqual(first, lost);
  assert.equal(resent, lost);
});

test("only a decision allows an approved call", async (t) => {
  const denies = await standIn(t, ask, approved, { verdict: "VERDICT_DENY" });
  assert.equal((await denies.session().review(call)).verdict, "deny");
  await assert.rejects((await standIn(t, ask, { state: "ASK_STATE_NEW" })).session().review(call), BadReply);
});

test("a wait goes on past a degraded allow", async (t) => {
  const degraded = { ...allow, degraded: true };
  const server = await standIn(t, ask, { state: "ASK_STATE_REJECTED" }, degraded, { verdict: "VERDICT_DENY" });
  assert.equal((await server.session().review(call)).verdict, "deny");
});

test("a call that finds no room to wait tries again, and keeps the id that it is given", async (t) => {
  const full = Response.json({ code: "resource_exhausted" }, { status: 429 });
  const server = await standIn(t, ask, full, approved, allow);
  assert.equal((await server.session().review(call)).verdict, "allow");
  const [first, again] = server.requests.flatMap(([, request]) => request.callId ?? []);
  assert.ok(first);
  assert.equal(again, first);
});

test("every page of asks is read", async (t) => {
  const server = await standIn(t, { asks: [{ tool: "a" }], nextPageToken: "next" }, { asks: [{ tool: "b" }] });
  const asks = await new Client(server.address).asks();
  assert.deepEqual(
    asks.map(({ tool }) => tool),
    ["a", "b"],
  );
  assert.equal(server.requests[1]?.[1].pageToken, "next");
});

test("an input that JSON would change is refused", async (t) => {
  const session = (await standIn(t, allow)).session();
  for (const to of [new Set(["a"]), new Map([["a", 1]]), NaN, [Infinity], 1n, () => 1]) {
    await assert.rejects(session.run({ tool: "mail", input: { to } }, neverRuns), /JSON cannot hold/);
  }
  assert.equal(await session.run({ tool: "mail", input: { at: new Date(), cc: undefined } }, () => "ran"), "ran");
});

test("a bare address gets TLS when a key would leave the machine", async (t) => {
  const fetched = t.mock.method(globalThis, "fetch", () => Promise.resolve(Response.json({})));
  for (const [address, key, origin] of [
    ["gate.example:50051", "k", "https://gate.example:50051"],
    ["gate.example:80", "k", "https://gate.example:80"],
    ["http://gate.example:50051/", "k", "http://gate.example:50051"],
    ["[::1]:50051", "k", "http://[::1]:50051"],
    ["gate.example:50051", undefined, "http://gate.example:50051"],
  ] as const) {
    await new Client(address, { key }).asks();
    assert.equal(fetched.mock.calls.at(-1)?.arguments[0], `${origin}/callgate.v1.DecisionService/ListAsks`);
  }
});

test("a mistake is named", () => {
  for (const address of ["", "ftp://localhost", "localhost:port", "http://me:secret@localhost", "unix:/socket"]) {
    assert.throws(() => new Client(address), /address/);
  }
  assert.throws(() => new Client("localhost:1", { key: "secret\nx: y" }), /^(?!.*secret).*key/);
  assert.throws(() => new Client("localhost:1", { kye: "secret" } as object), /kye/);
  assert.throws(() => new Client("localhost:1").session("s", { profil: "strict" } as object), /profil/);
  assert.throws(() => new Client("localhost:1").session("s", { mode: "safe" } as object), /mode/);
});
