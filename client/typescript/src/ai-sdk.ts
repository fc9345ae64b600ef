/** Puts callgate before the tools of the Vercel AI SDK, version 6 or 7. */

import { refuseUnknown } from "./connection.js";
import { CallgateError, NotAllowed, Refused } from "./errors.js";
import { isObject } from "./replies.js";
import type { Session } from "./session.js";
import type { Call, Decision } from "./types.js";

/**
 * The same messages can be sent many times, also at once, and only one of them may run their call. So a pause leaves a
 * ticket in the session, and the resume that takes it goes on. A session that is lost takes its tickets with it. A
 * ticket is a grant for this tool, which nobody has.
 */
const TICKET = "callgate_paused";
/** Where version 7's `toolApproval` pauses in place of the adapter, the first resume to leave a receipt goes on. */
const RECEIPT = "callgate_resumed";
const ALREADY_RUN =
  "Denied. This call's approval was used or lost, so it may have already run. Check that before you call it again.";

export interface GateOptions {
  /** "inbox", the default, waits for a reviewer. "pause" ends the generation with a request for approval. */
  asks?: "inbox" | "pause";
  /** How long to wait for a reviewer. The default is a day. */
  waitMs?: number;
  /** Names of tools that cannot be gated, such as those that a provider or a browser runs, to run undecided. */
  ungated?: readonly string[];
}

// What is used of the SDK's types, and is the same in both versions.

interface Part {
  type: string;
  toolCallId?: string;
  approvalId?: string;
  approved?: boolean;
  isAutomatic?: boolean;
}

interface Message {
  role: string;
  content: string | Part[];
}

interface Invocation {
  toolCallId: string;
  messages: Message[];
  abortSignal?: AbortSignal;
}

interface Tool {
  execute?: (input: object, invocation: Invocation) => unknown;
  needsApproval?: boolean | ((input: object, invocation: Invocation) => boolean | PromiseLike<boolean>);
  isProviderExecuted?: boolean;
}

/** Gives the same tools, each of which runs only if callgate allows it. The model is told why one did not. */
export function gate<Tools extends Record<string, object>>(
  tools: Tools,
  session: Session,
  { asks = "inbox", waitMs, ungated = [], ...rest }: GateOptions = {},
): Tools {
  refuseUnknown(rest);
  if (!["inbox", "pause"].includes(asks)) throw new TypeError(`asks is "inbox" or "pause", not "${asks}"`);
  if (!session.id) throw new TypeError("an adapter needs a session with an id, for approvals to be kept in");
  const gated = Object.entries(tools).map(([name, tool]: [string, Tool]) => {
    if (canGate(tool)) return [name, gateTool(name, tool, session, { asks, waitMs })];
    if (new Set(ungated).has(name)) return [name, tool];
    throw new TypeError(
      `callgate cannot stand before the tool "${name}", which does not run through an execute function of its own. ` +
        `Give it one, or let it run undecided with ungated: ["${name}"].`,
    );
  });
  // A tool that was added later would not be gated.
  return Object.freeze(Object.fromEntries(gated)) as Tools;
}

function canGate(tool: Tool): tool is Tool & Required<Pick<Tool, "execute">> {
  const sdkReplacesExecute = "experimental_toolCaller" in tool || Symbol.for("vercel.ai.toolSearch") in tool;
  return typeof tool.execute === "function" && !tool.isProviderExecuted && !sdkReplacesExecute;
}

function gateTool(name: string, tool: Tool & Required<Pick<Tool, "execute">>, session: Session, options: GateOptions) {
  /** The inputs of resumed calls whose pauses are up to `needsApproval`. */
  const ticketed = new WeakSet<object>();

  async function admit(input: object, invocation: Invocation): Promise<void> {
    const call = await callOf(name, input, invocation);
    const signal = invocation.abortSignal;
    if (options.asks === "inbox") requireAllow(await session.review(call, { waitMs: options.waitMs, signal }));
    else if (isApproved(invocation)) await admitOnResuming(session, call, ticketed.has(input), signal);
    else requireAllow(await session.decide(call, { signal }));
  }

  async function needsApproval(input: object, invocation: Invocation): Promise<boolean> {
    // The SDK asks again on resuming, and version 6 drops the call if it needs no approval by then.
    if (isApproved(invocation)) {
      ticketed.add(input);
      return true;
    }
    const call = await callOf(name, input, invocation);
    const own = typeof tool.needsApproval === "function" ? tool.needsApproval(input, invocation) : tool.needsApproval;
    const pauses = Boolean(await own) || (await session.decide({ ...call, dryRun: true })).verdict === "ask";
    if (pauses) await session.grant([{ tool: TICKET, pattern: await nameOf(call) }]);
    return pauses;
  }

  async function* stream(input: object, invocation: Invocation) {
    await admit(input, invocation);
    yield* tool.execute(input, invocation) as AsyncIterable<unknown>;
  }

  async function execute(input: object, invocation: Invocation) {
    await admit(input, invocation);
    return lastOutput(tool.execute(input, invocation));
  }

  // The SDK must know at once whether outputs will stream, which is before the tool may be called.
  const streams = Object.prototype.toString.call(tool.execute) === "[object AsyncGeneratorFunction]";
  return { ...tool, execute: streams ? stream : execute, ...(options.asks === "pause" && { needsApproval }) };
}

async function admitOnResuming(session: Session, call: Call, hasTicket: boolean, signal?: AbortSignal): Promise<void> {
  const isFirst = hasTicket ? takeTicket : leaveReceipt;
  if (!(await isFirst(session, await nameOf(call)))) throw new CallgateError(ALREADY_RUN);
  let decision = await session.decide(call, { signal });
  if (decision.verdict === "ask") {
    await session.resolve(decision.decisionId, { approved: true });
    decision = await session.decide(call, { signal });
  }
  requireAllow(decision);
}

async function takeTicket(session: Session, name: string): Promise<boolean> {
  const ticket = await oldestGrant(session, TICKET, name);
  if (ticket === undefined) return false;
  try {
    await session.revoke(ticket);
    return true;
  } catch (error) {
    if (error instanceof Refused && error.code === "not_found") return false;
    throw error;
  }
}

async function leaveReceipt(session: Session, name: string): Promise<boolean> {
  if ((await oldestGrant(session, RECEIPT, name)) !== undefined) return false;
  const [receipt] = await session.grant([{ tool: RECEIPT, pattern: name + crypto.randomUUID() }]);
  return receipt !== undefined && receipt === (await oldestGrant(session, RECEIPT, name));
}

async function oldestGrant(session: Session, tool: string, name: string): Promise<string | undefined> {
  const grants = await session.grants();
  return grants.find((grant) => grant.tool === tool && grant.pattern.startsWith(name))?.id;
}

/** It ends in a dash, so that no name is the start of another. */
async function nameOf(call: Call): Promise<string> {
  return `${await digest([call.tool, call.input, call.id])}-`;
}

function requireAllow(decision: Decision): void {
  if (decision.verdict !== "allow") throw new NotAllowed(decision);
}

async function lastOutput(result: unknown): Promise<unknown> {
  if (typeof result !== "object" || result === null || !(Symbol.asyncIterator in result)) return result;
  let last: unknown;
  for await (const output of result as AsyncIterable<unknown>) last = output;
  return last;
}

async function callOf(tool: string, input: unknown, { toolCallId, messages }: Invocation): Promise<Call> {
  // A string would be taken for the text of an object, which is not what the tool gets.
  if (typeof input !== "object" || input === null) throw new TypeError(`the input of "${tool}" is not an object`);
  return { tool, input, id: toolCallId, turn: await turnOf(messages) };
}

/** Names a turn by what the user has said, so that a resumed generation is in the same one. */
function turnOf(messages: Message[]): Promise<string> {
  const said = messages.filter(({ role }) => role === "user");
  return digest([said.length, said.at(-1)?.content]);
}

async function digest(value: unknown): Promise<string> {
  const text = new TextEncoder().encode(JSON.stringify(value, sortKeys));
  return new Uint32Array(await crypto.subtle.digest("SHA-256", text), 0, 4).join("-");
}

/** A database may give saved messages back with their keys in another order. */
function sortKeys(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}

/** Whether the generation was resumed with a person's approval of this call, which has no result yet. */
function isApproved({ toolCallId, messages }: Invocation): boolean {
  const partsOf = ({ content }: Message) => (typeof content === "string" ? [] : content);
  const last = messages.at(-1);
  const answers = last?.role === "tool" ? partsOf(last) : [];
  if (answers.some((part) => part.type === "tool-result" && part.toolCallId === toolCallId)) return false;
  const request = messages
    .flatMap(partsOf)
    .findLast((part) => part.type === "tool-approval-request" && part.toolCallId === toolCallId);
  if (request === undefined || request.isAutomatic) return false;
  const answer = answers.find(
    (part) => part.type === "tool-approval-response" && part.approvalId === request.approvalId,
  );
  return answer?.approved === true;
}
