import { type Abortable, type Connection, isPassing, pause, refuseUnknown, within } from "./connection.js";
import { BadReply, NotAllowed, Refused, TimedOut } from "./errors.js";
import * as replies from "./replies.js";
import type { ActiveGrant, Ask, Call, Decision, Mode, Principal } from "./types.js";

const MODES = { standard: "MODE_UNSPECIFIED", yolo: "MODE_YOLO", bypass: "MODE_BYPASS" };
/** A wait for an answer is renewed this often, in case its connection has died unnoticed. */
const LONG_POLL_MS = 30_000;
const DEFAULT_WAIT_MS = 24 * 60 * 60 * 1000;

/** What all of a session's calls share. */
export interface SessionOptions {
  /** Whose policy applies. The default is the key's own tenant, or else the baseline alone. */
  tenant?: string;
  /** The kind of agent, whose rules are added to the tenant's. */
  profile?: string;
  /** The subagent, which has its own repeat counts and shares the grants. */
  agent?: string;
  /** The person for whom the agent acts. */
  principal?: Partial<Principal>;
  /** Who answers prompts, for the audit log. */
  actor?: string;
  /** The project's root, absolute. */
  workspace?: string;
  cwd?: string;
  home?: string;
  resolvedPaths?: Record<string, string>;
  /** How far asks are waived. */
  mode?: Mode;
  /** Nobody can answer a prompt, so an ask becomes a deny unless it is put up for review. */
  headless?: boolean;
}

export interface ReviewOptions extends Abortable {
  /** How long to wait for a reviewer. The default is a day. */
  waitMs?: number | undefined;
}

/** A handle on one conversation, made by a `Client`. */
export class Session {
  readonly #connection: Connection;
  readonly #options: SessionOptions;
  readonly #actor: string | undefined;
  readonly #name: object;
  readonly #shared: object;

  constructor(
    connection: Connection,
    readonly id: string,
    options: SessionOptions,
  ) {
    const { tenant, profile, agent, principal, actor, mode = "standard", headless, ...place } = options;
    const { workspace, cwd, home, resolvedPaths, ...rest } = place;
    refuseUnknown(rest);
    if (!Object.hasOwn(MODES, mode)) throw new TypeError(`the mode is one of ${Object.keys(MODES).join(", ")}`);
    this.#connection = connection;
    this.#options = { ...options };
    this.#actor = actor;
    this.#name = { tenant, session: id };
    const context = { workspace, cwd, home, resolvedPaths };
    this.#shared = { ...this.#name, profile, agent, principal, context, mode: MODES[mode], headless };
  }

  /** The same conversation with other options, as for a subagent. */
  with(options: SessionOptions): Session {
    return new Session(this.#connection, this.id, { ...this.#options, ...options });
  }

  /** Decides one call. */
  async decide(call: Call, { signal }: Abortable = {}): Promise<Decision> {
    return replies.decision(await this.#connection.call("Decide", this.#request(call), { signal }));
  }

  /** Decides calls in order, under one revision of the policies. Each gets its own result. */
  async decideBatch(calls: readonly Call[], { signal }: Abortable = {}): Promise<(Decision | Refused)[]> {
    const requests = calls.map((call) => this.#request(call));
    const { results } = replies.batch(await this.#connection.call("DecideBatch", { requests }, { signal }));
    if (results.length !== calls.length) throw new BadReply(`${results.length} results for ${calls.length} calls`);
    return results;
  }

  /**
   * Decides a call, and puts an ask before the reviewers until one of them answers.
   *
   * Gives the ask itself if it expires, or if `waitMs` pass. A server that goes away meanwhile is waited for; one
   * that is away at the start is an error.
   */
  async review(call: Call, { waitMs = DEFAULT_WAIT_MS, signal }: ReviewOptions = {}): Promise<Decision> {
    // With no id, each decision would count as another call.
    const request = this.#request(call.id ? call : { ...call, id: crypto.randomUUID() }, true);
    let decision = replies.decision(await this.#connection.call("Decide", request, { signal }));
    const giveUp = Date.now() + waitMs;
    try {
      for (let attempt = 0; decision.verdict === "ask" && !call.dryRun && Date.now() < giveUp; attempt++) {
        const ask = decision;
        if (!(await within(giveUp - Date.now(), signal, (signal) => this.#mayDecide(ask, attempt, signal)))) break;
        // This also puts back an ask that the server has lost. It gets time of its own, since to give up in the
        // middle could spend an approval on nothing.
        const timeLeft = giveUp - Date.now() + this.#connection.deadlineMs;
        decision = await within(timeLeft, signal, (signal) => this.#decideAgain(request, signal));
      }
    } catch (error) {
      if (!(error instanceof TimedOut)) throw error;
    }
    return decision;
  }

  /** Runs `tool` if the call is allowed, and throws `NotAllowed` if it is not. */
  async run<T>(call: Call, tool: () => T, options: ReviewOptions & { review?: boolean } = {}): Promise<Awaited<T>> {
    if (call.dryRun) throw new TypeError("a dry run spends no approval and counts for no limit: use decide");
    const decision = await (options.review ? this.review(call, options) : this.decide(call, options));
    if (decision.verdict !== "allow") throw new NotAllowed(decision);
    return await tool();
  }

  /** Records a person's answer. An approval allows that call once; a rejection denies it. */
  async resolve(decisionId: string, { approved, note }: { approved: boolean; note?: string }): Promise<void> {
    replies.empty(await this.#change("Resolve", { decisionId, approved, note }));
  }

  /** Records that an ask was approved at your own prompt, and that its call has run. */
  async recordRun(decisionId: string): Promise<void> {
    replies.empty(await this.#change("RecordRun", { decisionId }));
  }

  /** Grants patterns for `ttlMs` or as long as the session, and gives their ids. */
  async grant(
    grants: readonly { tool: string; pattern: string }[],
    { ttlMs }: { ttlMs?: number } = {},
  ): Promise<string[]> {
    const ttl = ttlMs === undefined ? undefined : `${(ttlMs / 1000).toFixed(3)}s`;
    const fields = { grants: grants.map(({ tool, pattern }) => ({ tool, pattern })), ttl };
    return replies.granted(await this.#change("Grant", fields)).grantIds;
  }

  /** Grants what an ask suggests, if anything, and gives the grants' ids. */
  async grantSuggested(ask: Decision | Ask, options: { narrow?: boolean; ttlMs?: number } = {}): Promise<string[]> {
    const grants = ask.suggestions.map((it) => (options.narrow ? { ...it, pattern: it.narrowPattern } : it));
    return grants.length === 0 ? [] : this.grant(grants, options);
  }

  /** The live grants, oldest first. */
  async grants(): Promise<ActiveGrant[]> {
    return replies.grants(await this.#connection.call("ListGrants", this.#name)).grants;
  }

  /** Withdraws one grant. */
  async revoke(grantId: string): Promise<void> {
    replies.empty(await this.#change("RevokeGrant", { grantId }));
  }

  /** Clears this agent's repeat counts, and keeps the grants. */
  async resetTurn(): Promise<void> {
    replies.empty(await this.#connection.call("ResetTurn", { ...this.#name, agent: this.#options.agent }));
  }

  /** Has the server forget the session. */
  async end(): Promise<void> {
    replies.empty(await this.#connection.call("EndSession", this.#name));
  }

  /** Waits until it is worth deciding the call again, or else until its ask has expired. */
  async #mayDecide({ decisionId }: Decision, attempt: number, signal: AbortSignal): Promise<boolean> {
    const reply = await this.#insist("AwaitAnswer", { ...this.#name, decisionId }, signal, LONG_POLL_MS);
    const { state } = replies.answer(reply);
    if (state === "unknown") await pause(attempt, signal);
    return state !== "expired";
  }

  /** One new decision, however long the server or its store is away. */
  async #decideAgain(first: object, signal: AbortSignal): Promise<Decision> {
    const request = { ...first, requestId: crypto.randomUUID() };
    for (let attempt = 0; ; attempt++) {
      const decision = replies.decision(await this.#insist("Decide", request, signal));
      // Without its store the server cannot know that the call was held or rejected.
      if (decision.verdict === "deny" || !decision.degraded) return decision;
      await pause(attempt, signal);
    }
  }

  /** Sends the very same request for as long as the server is away or has no room. */
  async #insist(method: string, request: object, signal: AbortSignal, deadlineMs?: number): Promise<unknown> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await this.#connection.call(method, request, { signal, deadlineMs });
      } catch (error) {
        const isFull = error instanceof Refused && error.code === "resource_exhausted";
        if (!isPassing(error) && !isFull) throw error;
      }
      await pause(attempt, signal);
    }
  }

  #change(method: string, fields: object): Promise<unknown> {
    const request = { ...this.#name, actor: this.#actor, ...fields };
    return this.#connection.call(method, request, { idempotent: false });
  }

  /** A new decision. The server knows a resend by its `requestId`. */
  #request({ tool, input, id, turn, dryRun, explain }: Call, review = false): object {
    const inputJson = typeof input === "string" ? input : JSON.stringify(input, refuseLoss);
    const requestId = crypto.randomUUID();
    return { ...this.#shared, tool, inputJson, callId: id, turn, dryRun, explain, review, requestId };
  }
}

/** JSON would show a `Set` as `{}` and `NaN` as null, and the gate would judge another call than runs. */
function refuseLoss(key: string, value: unknown): unknown {
  const isData = /^\[object (Object|Array|String|Boolean|Null|Undefined)\]$/.test(
    Object.prototype.toString.call(value),
  );
  if (isData || Number.isFinite(value)) return value;
  throw new TypeError(`the input's ${JSON.stringify(key)} is a value that JSON cannot hold`);
}
