/** A client for callgate that fails closed: no error and no unknown verdict becomes an allow. */

export { Client } from "./client.js";
export type { Abortable, ClientOptions } from "./connection.js";
export { BadReply, CallgateError, NotAllowed, Refused, TimedOut, Unreachable } from "./errors.js";
export type { ReviewOptions, Session, SessionOptions } from "./session.js";
export * from "./types.js";
