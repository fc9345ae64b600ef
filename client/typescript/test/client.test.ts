/** The client against the real server. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { Client, Refused, Unreachable } from "callgate-client";
import { Agent } from "undici";

import { callgate, neverRuns, output, scratch, Server } from "./support.js";

const small = { tool: "refund", input: { amount: 5 } };
const large = { tool: "refund", input: { amount: 500 }, id: "large" };
const huge = { tool: "refund", input: '{"amount": 5000}' };

test("only an allow runs the tool", async (t) => {
  const session = await (await Server.start(t)).client().startSession();
  assert.equal(await session.run(small, () => "ran"), "ran");
  await assert.rejects(session.run(large, neverRuns), /NotAllowed: .*nobody approved/);
  await assert.rejects(session.run(huge, neverRuns), /NotAllowed: Denied.*Finance/);
  await assert.rejects(session.run({ ...small, dryRun: true }, neverRuns), /dry run/);
  assert.equal((await session.with({ principal: { roles: ["manager"] } }).decide(huge)).verdict, "ask");
});

test("only a new session is started", async (t) => {
  const server = await Server.start(t);
  const session = await server.client().startSession();
  const lookup = { tool: "lookup", input: {} };
  assert.equal((await session.decide(lookup)).verdict, "allow");
  assert.equal((await server.client().session("another").decide(lookup)).cause, "unknown_past");
  await server.restart();
  assert.equal((await session.decide(lookup)).cause, "unknown_past");
});

test("grants", async (t) => {
  const session = await (await Server.start(t)).client().startSession({ workspace: "/ws", actor: "ops" });
  const decide = () => session.decide({ tool: "bash", input: { command: "git status" }, dryRun: true });
  const [id = ""] = await session.grantSuggested(await decide(), { ttlMs: 60_500 });
  const [grant] = await session.grants();
  assert.deepEqual([grant?.id, grant?.pattern, grant?.actor], [id, "git *", "ops"]);
  assert.ok(Number(grant?.expireTime) > Date.now());
  assert.equal((await decide()).cause, "grant");
  await session.revoke(id);
  await session.grantSuggested(await decide(), { narrow: true });
  assert.equal((await session.grants())[0]?.pattern, "git status *");
  await session.end();
  assert.equal((await decide()).verdict, "ask");
});

test("each call of a batch has its own result, and counts until the turn is reset", async (t) => {
  const session = await (await Server.start(t)).client().startSession();
  const results = await session.decideBatch([small, { ...small, input: "{" }, small, small]);
  const words = results.map((it) => (it instanceof Refused ? it.code : it.verdict));
  assert.deepEqual(words, ["allow", "invalid_argument", "allow", "ask"]);
  await session.resetTurn();
  assert.equal((await session.decide(small)).verdict, "allow");
});

test("a reviewer watches and rejects", async (t) => {
  const client = (await Server.start(t)).client();
  const session = await client.startSession({ principal: { id: "u1" } });
  const waiting = session.review({ ...large, input: { amount: 500, why: "é ".repeat(20_000) } });
  for await (const { change, asks } of client.watchAsks()) {
    if (change === "rejected") break;
    for (const ask of asks) {
      assert.equal(ask.principal?.id, "u1");
      assert.deepEqual(await client.asks(), [ask]);
      await client.session(ask.session).resolve(ask.decisionId, { approved: false, note: "Too much." });
    }
  }
  assert.match((await waiting).reason, /Too much\./);
});

test("a watch ends with its signal, or with the server", async (t) => {
  const server = await Server.start(t);
  const controller = new AbortController();
  const [aborted, broken] = [server.client().watchAsks(controller), server.client().watchAsks()];
  for (const events of [aborted, broken]) while ((await events.next()).value?.change !== "caught_up");
  const next = aborted.next();
  controller.abort(new Error("enough"));
  await assert.rejects(next, /enough/);
  await server.stop();
  await assert.rejects(broken.next(), Unreachable);
});

test("an unanswered ask stays an ask", async (t) => {
  const server = await Server.start(t);
  const session = await server.client().startSession();
  const controller = new AbortController();
  const aborted = session.run(large, neverRuns, { review: true, signal: controller.signal });
  await server.nextAsk();
  controller.abort(new Error("enough"));
  await assert.rejects(aborted, /enough/);
  assert.equal((await session.review(large, { waitMs: 100 })).verdict, "ask");
  const hasty = await Server.start(t, ["--ask-ttl", "1s"]);
  assert.equal((await hasty.client().session("s").review(large, { waitMs: Infinity })).verdict, "ask");
});

test("keys", async (t) => {
  const keys = join(scratch(t), "keys.yaml");
  const key = await callgate("keygen", "agent", "--keys", keys, "--all-tenants");
  const server = await Server.start(t, ["--keys", keys]);
  const client = server.client({ key: `${key}\n` });
  assert.equal((await client.session("").decide(small)).verdict, "allow");
  await assert.rejects(server.client().startSession(), { code: "unauthenticated" });
  await assert.rejects(client.asks(), { code: "permission_denied" });
  await assert.rejects(client.watchAsks().next(), { code: "permission_denied" });
});

test("mutual TLS", async (t) => {
  const [certFile, keyFile] = [join(scratch(t), "cert.pem"), join(scratch(t), "key.pem")];
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test " +
    "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:false";
  await output("openssl", ...request.split(" "), "-out", certFile, "-keyout", keyFile);
  const server = await Server.start(t, ["--tls-cert", certFile, "--tls-key", keyFile, "--tls-client-ca", certFile]);
  const [cert, key] = [readFileSync(certFile), readFileSync(keyFile)];
  const decide = (connect: object) =>
    new Client(`https://${server.address}`, { dispatcher: new Agent({ connect }), retries: 0 })
      .session("")
      .decide(small);
  assert.equal((await decide({ ca: cert, cert, key })).verdict, "allow");
  await assert.rejects(decide({ ca: cert }), Unreachable);
  await assert.rejects(decide({ cert, key }), Unreachable);
});

test("a Unix socket", async (t) => {
  const socketPath = join(scratch(t), "socket");
  await Server.start(t, [], `unix:${socketPath}`);
  const client = new Client("http://localhost", { dispatcher: new Agent({ connect: { socketPath } }) });
  assert.equal((await client.session("").decide(small)).verdict, "allow");
});
