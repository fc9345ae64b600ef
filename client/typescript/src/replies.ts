/** Reads protobuf's JSON. An absent field has its default, and one newer than this client is passed over. */

import { BadReply, Refused } from "./errors.js";
import { ASK_CHANGES, CAUSES } from "./types.js";
import type { ActiveGrant, Ask, AskEvent, Decision, Principal, Rule, Shadow, Step, Suggestion } from "./types.js";

export type Reader<T> = (value: unknown) => T;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function nonsense(value: unknown, expected: string): never {
  const shown = JSON.stringify(value ?? null).slice(0, 80);
  throw new BadReply(`the server's reply makes no sense: ${shown} is no ${expected}`);
}

const text: Reader<string> = (value = "") => (typeof value === "string" ? value : nonsense(value, "string"));
const flag: Reader<boolean> = (value = false) => (typeof value === "boolean" ? value : nonsense(value, "boolean"));
const integer: Reader<number> = (value = 0) => (typeof value === "number" ? value : nonsense(value, "number"));
const time: Reader<Date> = (value) => {
  const date = new Date(text(value));
  return Number.isNaN(date.getTime()) ? nonsense(value, "time") : date;
};
const texts: Reader<Record<string, string>> = (value = {}) => {
  const entries = Object.entries(isObject(value) ? value : nonsense(value, "map"));
  return Object.fromEntries(entries.map(([key, item]) => [key, text(item)]));
};

function optional<T>(read: Reader<T>): Reader<T | undefined> {
  return (value) => (value === undefined ? undefined : read(value));
}

function list<T>(read: Reader<T>): Reader<T[]> {
  return (value = []) => (Array.isArray(value) ? value.map(read) : nonsense(value, "list"));
}

function oneOf<const T extends string>(prefix: string, names: readonly T[], newer?: T): Reader<T> {
  return (value) =>
    names.find((name) => value === `${prefix}_${name.toUpperCase()}`) ?? newer ?? nonsense(value, prefix.toLowerCase());
}

function message<T>(readers: { [Field in keyof T]: Reader<T[Field]> }): Reader<T> {
  return (value) => {
    const fields = isObject(value) ? value : nonsense(value, "object");
    const entries = Object.entries<Reader<unknown>>(readers);
    return Object.fromEntries(entries.map(([name, read]) => [name, read(fields[name] ?? undefined)])) as T;
  };
}

const verdict = oneOf("VERDICT", ["allow", "ask", "deny"]);
const cause = oneOf("CAUSE", CAUSES, "unspecified");
const rule = optional(message<Rule>({ file: text, location: text, text }));
const trace = list(message<Step>({ action: text, subject: text, verdict, cause, rule }));
const suggestions = list(message<Suggestion>({ tool: text, pattern: text, narrowPattern: text }));

export const decision = message<Decision>({
  verdict,
  cause,
  reason: text,
  rule,
  messages: list(text),
  suggestions,
  decisionId: text,
  policyRevision: text,
  trace,
  degraded: flag,
  shadow: optional(message<Shadow>({ verdict, rule, reason: text })),
  deferrable: flag,
});

const asks = list(
  message<Ask>({
    decisionId: text,
    session: text,
    tool: text,
    inputJson: text,
    inputCut: flag,
    inputMasked: flag,
    reason: text,
    cause,
    rule,
    principal: optional(message<Principal>({ id: text, roles: list(text), attributes: texts })),
    trace,
    suggestions,
    createTime: optional(time),
    expireTime: optional(time),
    profile: text,
    agent: text,
    workspace: text,
    cwd: text,
  }),
);

/** A batch gives a status by its number. */
const CODES = [
  "unknown",
  "canceled",
  "unknown",
  "invalid_argument",
  "deadline_exceeded",
  "not_found",
  "already_exists",
  "permission_denied",
  "resource_exhausted",
  "failed_precondition",
  "aborted",
  "out_of_range",
  "unimplemented",
  "internal",
  "unavailable",
  "data_loss",
  "unauthenticated",
];

const eitherResult = message({
  decision: optional(decision),
  error: optional(message({ code: integer, message: text })),
});

const batchResult: Reader<Decision | Refused> = (value) => {
  const { decision, error } = eitherResult(value);
  return error ? new Refused(CODES[error.code] ?? "unknown", error.message) : (decision ?? nonsense(value, "result"));
};

const activeGrant = message<ActiveGrant>({
  id: text,
  tool: text,
  pattern: text,
  actor: text,
  expireTime: optional(time),
});

export const empty = message({});
export const batch = message({ results: list(batchResult) });
export const granted = message({ grantIds: list(text) });
export const grants = message({ grants: list(activeGrant) });
export const askPage = message({ asks, nextPageToken: text });
export const askEvent = message<AskEvent>({ change: oneOf("ASK_CHANGE", ASK_CHANGES, "unspecified"), asks });
export const answer = message({ state: oneOf("ASK_STATE", ["approved", "rejected", "expired", "unknown"]) });
