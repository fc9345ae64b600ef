/** The hand-written types and requests, against the .proto. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { ASK_CHANGES, CAUSES, Client } from "callgate-client";

import { standIn } from "./support.js";

const PROTO = readFileSync("../../proto/callgate/v1/decision.proto", "utf8").replace(/\/\/.*/g, "");
const TIME = "2030-01-02T03:04:05.123456789Z";
/** Looking at the disk is the Rust client's alone, and the server's page size is good enough. */
const UNUSED = ["canLook", "seen", "looks", "pageSize"];

function block(kind: string): string {
  return new RegExp(`^(?:message|enum) ${kind} \\{(\\}|.*?^\\})`, "ms").exec(PROTO)?.[1] ?? "";
}

function fields(message: string) {
  return [...block(message).matchAll(/(repeated )?(map<.*>|[\w.]+) (\w+) = \d+;/g)]
    .map(([, repeated, kind = "", name = ""]) => {
      return { name: name.replace(/_./g, (pair) => pair.charAt(1).toUpperCase()), kind, repeated: Boolean(repeated) };
    })
    .filter(({ name }) => !UNUSED.includes(name));
}

function values(kind: string): string[] {
  return block(kind).match(/(?<=^ *)[A-Z_]+(?= = )/gm) ?? [];
}

/** An enum's values as this client spells them, but for the first, which is never sent. */
function words(kind: string): string[] {
  const [unspecified = "", ...rest] = values(kind);
  return rest.map((value) => value.slice(unspecified.indexOf("UNSPECIFIED")).toLowerCase());
}

/** A value with every field set: as the server would send it, or as it should be read. */
function sample(kind: string, as: "sent" | "read"): unknown {
  const plain: Record<string, unknown> = { string: "x", bool: true, "map<string, string>": { k: "v" } };
  if (kind in plain) return plain[kind];
  if (kind === "google.protobuf.Timestamp") return as === "sent" ? TIME : new Date(TIME);
  if (values(kind).length > 0) return (as === "sent" ? values(kind) : words(kind)).at(-1);
  const entries = fields(kind).map((it) => [it.name, it.repeated ? [sample(it.kind, as)] : sample(it.kind, as)]);
  return Object.fromEntries(entries);
}

function assertFills(kind: string, sent: unknown): void {
  if (block(kind) === "") {
    assert.equal(typeof sent, { bool: "boolean", "map<string, string>": "object" }[kind] ?? "string", kind);
  } else if (values(kind).length > 0) {
    assert.ok(values(kind).includes(sent as string), kind);
  } else {
    const message = sent as Record<string, unknown>;
    assert.deepEqual(new Set(Object.keys(message)), new Set(fields(kind).map(({ name }) => name)), kind);
    for (const { name, kind: fieldKind, repeated } of fields(kind)) {
      assert.equal(Array.isArray(message[name]), repeated, name);
      assertFills(fieldKind, [message[name]].flat()[0]);
    }
  }
}

test("enums have every value", () => {
  assert.deepEqual(CAUSES, words("Cause"));
  assert.deepEqual(ASK_CHANGES, words("AskChange"));
  assert.deepEqual(words("Verdict"), ["deny", "ask", "allow"]);
  assert.deepEqual(words("Mode"), ["yolo", "bypass"]);
  assert.deepEqual(words("AskState"), ["approved", "rejected", "expired", "unknown"]);
});

test("every RPC is sent and read with every field", async (t) => {
  const decision = sample("DecideResponse", "sent");
  const event = Buffer.from(`_____${JSON.stringify(sample("WatchAsksResponse", "sent"))}`).fill(0, 0, 5);
  event.writeUInt32BE(event.length - 5, 1);
  const server = await standIn(
    t,
    ...[{}, decision, { results: [{ decision }] }, { asks: [sample("Ask", "sent")] }, new Response(event)],
    ...[sample("ListGrantsResponse", "sent"), sample("GrantResponse", "sent")],
    ...[{ verdict: "VERDICT_ASK" }, { state: "ASK_STATE_EXPIRED" }, {}, {}, {}, {}, {}],
  );
  const client = new Client(server.address);
  const session = await client.startSession({
    ...{ tenant: "t", profile: "p", agent: "a", actor: "a", mode: "yolo", headless: true },
    ...{ workspace: "/", cwd: "/", home: "/", resolvedPaths: {} },
    principal: { id: "u", roles: ["role"], attributes: {} },
  });
  const call = { tool: "tool", input: {}, id: "c", turn: "t", dryRun: false, explain: true };
  assert.deepEqual(await session.decide(call), sample("DecideResponse", "read"));
  assert.deepEqual(await session.decideBatch([call]), [sample("DecideResponse", "read")]);
  assert.deepEqual(await client.asks({ tenant: "t" }), [sample("Ask", "read")]);
  assert.deepEqual((await client.watchAsks({ tenant: "t" }).next()).value, sample("WatchAsksResponse", "read"));
  assert.deepEqual(await session.grants(), [sample("ActiveGrant", "read")]);
  assert.deepEqual(await session.grant([{ tool: "tool", pattern: "*" }], { ttlMs: 1 }), ["x"]);
  await session.review(call);
  await session.resolve("d", { approved: true, note: "n" });
  await session.recordRun("d");
  await session.revoke("g");
  await session.resetTurn();
  await session.end();
  const rpcs = new Set(PROTO.match(/(?<=rpc )\w+/g));
  rpcs.delete("DescribeCaller"); // The console's sign-in.
  assert.deepEqual(new Set(server.requests.map(([method]) => method)), rpcs);
  for (const [method, request] of server.requests) assertFills(`${method}Request`, request);
});
