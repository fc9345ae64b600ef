// An agent loop with the y / a / n prompt. The arguments stand in for a model's shell calls, and
// the tool only prints what it would run. See docs/clients.md for how to generate the stubs.

import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";

import { type CallOptions, credentials, Metadata } from "@grpc/grpc-js";

import * as pb from "./gen/callgate/v1/decision.js";

const server = process.env.CALLGATE_SERVER ?? "127.0.0.1:50051";
const session = process.env.CALLGATE_SESSION ?? randomUUID();
const gate = new pb.DecisionServiceClient(server, credentials.createInsecure());
const terminal = createInterface({ input: process.stdin });
const answers: AsyncIterator<string, undefined> = terminal[Symbol.asyncIterator]();

type Done<Reply> = (error: Error | null, reply: Reply) => void;

/** Makes one RPC under a deadline. */
function call<Request, Reply>(
  rpc: (request: Request, metadata: Metadata, options: CallOptions, done: Done<Reply>) => unknown,
  request: Request,
): Promise<Reply> {
  return new Promise((resolve, reject) => {
    rpc(request, new Metadata(), { deadline: Date.now() + 5000 }, (error, reply) => {
      if (error) reject(error);
      else resolve(reply);
    });
  });
}

/** Escapes newlines and terminal controls, so that a command cannot forge the prompt. */
function quote(text: string): string {
  return JSON.stringify(text).replace(/[\p{C}\p{Zl}\p{Zp}]/gu, encodeURIComponent);
}

/** Decides a command. Only an allow or a person's yes lets it run. */
async function mayRun(command: string): Promise<boolean> {
  const request = pb.DecideRequest.create({
    session,
    callId: randomUUID(), // The model's id for the tool call.
    requestId: randomUUID(), // New for each decision, and kept for a resend.
    tool: "bash",
    inputJson: JSON.stringify({ command }),
    context: { workspace: process.cwd() },
  });
  const decision: pb.DecideResponse = await call(gate.decide.bind(gate), request);
  if (decision.verdict === pb.Verdict.VERDICT_ALLOW) return true;
  console.log(decision.reason);
  return decision.verdict === pb.Verdict.VERDICT_ASK && ask(command, decision.suggestions);
}

/** Prompts for a command, and grants the suggestions on `a`. */
async function ask(command: string, grants: pb.NewGrant[]): Promise<boolean> {
  const patterns = grants.map((grant) => quote(grant.pattern)).join(", ");
  const always = patterns && ` | a always allow ${patterns}`;
  console.log(`bash wants to run ${quote(command)}\ny allow once${always} | n deny`);

  const answer = (await answers.next()).value?.trim();
  if (answer === "a" && always) {
    await call(gate.grant.bind(gate), pb.GrantRequest.create({ session, grants }));
    return true;
  }
  return answer === "y";
}

try {
  for (const command of process.argv.slice(2)) {
    console.log((await mayRun(command)) ? "ran" : "skipped", quote(command));
  }
  await call(gate.resetTurn.bind(gate), pb.ResetTurnRequest.create({ session }));
} catch (error) {
  console.error(`no decision: ${String(error)}`);
  process.exitCode = 1;
} finally {
  terminal.close();
  gate.close();
}
