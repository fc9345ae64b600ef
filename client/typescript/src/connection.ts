/** The Connect protocol over `fetch`, with a deadline and retries around every call. */

import { BadReply, CallgateError, Refused, TimedOut, Unreachable } from "./errors.js";
import { isObject } from "./replies.js";

const SERVICE = "/callgate.v1.DecisionService/";
/** Before each message of a stream: a byte of flags, and four of length. */
const ENVELOPE = 5;
const END_OF_STREAM = 2;
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** How to reach a server. */
export interface ClientOptions {
  /** Made by `callgate keygen`. */
  key?: string | undefined;
  /** For one call, connecting and retries included. The default is 5,000. */
  deadlineMs?: number;
  /** How often a call is sent again when the server is unavailable. The default is 4. */
  retries?: number;
  /** In Node.js, an `Agent` of undici: for a private authority, a client certificate or a Unix socket. */
  dispatcher?: object;
}

export interface Abortable {
  signal?: AbortSignal | undefined;
}

interface CallOptions extends Abortable {
  idempotent?: boolean;
  deadlineMs?: number;
}

export class Connection {
  readonly deadlineMs: number;
  readonly #retries: number;
  readonly #url: string;
  readonly #headers: Record<string, string>;
  readonly #dispatcher: object | undefined;

  constructor(address: string, { key, deadlineMs = 5000, retries = 4, dispatcher, ...rest }: ClientOptions) {
    refuseUnknown(rest);
    this.deadlineMs = deadlineMs;
    this.#retries = retries;
    this.#url = baseUrl(address.trim(), key !== undefined);
    this.#headers = { "connect-protocol-version": "1", ...bearer(key) };
    this.#dispatcher = dispatcher;
  }

  /** Sends a request until it is answered, or the retries or the deadline run out. */
  async call(method: string, request: object, options: CallOptions = {}): Promise<unknown> {
    const { idempotent = true, deadlineMs = this.deadlineMs } = options;
    const body = JSON.stringify(request);
    return within(deadlineMs, options.signal, async (signal) => {
      for (let attempt = 0; ; attempt++) {
        try {
          const response = await this.#post(method, "application/json", body, signal);
          return parse(await response.text().catch(unreachable));
        } catch (error) {
          const mayResend = isPassing(error) && (idempotent || error instanceof Refused);
          if (!mayResend || attempt >= this.#retries) throw error;
        }
        await pause(attempt, signal);
      }
    });
  }

  /** Gives a stream's messages. The deadline is for its start alone. */
  async *stream(method: string, request: object, { signal }: Abortable): AsyncGenerator<unknown, never> {
    const body = envelop(request);
    const response = await within(this.deadlineMs, signal, (signal) =>
      this.#post(method, "application/connect+json", body, signal),
    );
    if (response.body === null) throw new BadReply("the server's reply is empty");
    const reader = response.body.getReader();
    const stop = () => void reader.cancel().catch(() => undefined);
    signal?.addEventListener("abort", stop);
    try {
      let unread = new Uint8Array();
      for (;;) {
        signal?.throwIfAborted();
        const end = unread.length < ENVELOPE ? Infinity : ENVELOPE + viewOf(unread).getUint32(1);
        if (unread.length < end) {
          const { value } = await reader.read().catch(unreachable);
          signal?.throwIfAborted();
          if (value === undefined) throw endOfStream(undefined);
          unread = concatenate(unread, value);
          continue;
        }
        const message = parse(new TextDecoder().decode(unread.subarray(ENVELOPE, end)));
        if (viewOf(unread).getUint8(0) & END_OF_STREAM) throw endOfStream(message);
        unread = unread.subarray(end);
        yield message;
      }
    } finally {
      signal?.removeEventListener("abort", stop);
      stop();
    }
  }

  /** Gives a reply of status 200, with its body still to read. */
  async #post(method: string, contentType: string, body: BodyInit, signal: AbortSignal): Promise<Response> {
    const headers = { ...this.#headers, "content-type": contentType };
    const init = { method: "POST", headers, body, signal, redirect: "manual", dispatcher: this.#dispatcher } as const;
    const response = await fetch(this.#url + SERVICE + method, init).catch(unreachable);
    if (response.status !== 200) throw failure(response.status, await response.text().catch(unreachable));
    return response;
  }
}

/** Whether the same request may well succeed later. */
export function isPassing(error: unknown): boolean {
  if (error instanceof Refused) return error.code === "unavailable" || error.code === "deadline_exceeded";
  return error instanceof Unreachable || error instanceof TimedOut;
}

/** Gives `work` a signal that aborts with the caller's, or else with `TimedOut` after `ms`. */
export async function within<T>(
  ms: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer?.throwIfAborted();
  const controller = new AbortController();
  const abort = () => {
    controller.abort(outer?.aborted ? outer.reason : new TimedOut(`callgate did not answer within ${ms} ms`));
  };
  const timer = setTimeout(abort, Math.min(ms, LONGEST_TIMER_MS));
  outer?.addEventListener("abort", abort);
  try {
    return await work(controller.signal);
  } catch (error) {
    controller.signal.throwIfAborted();
    throw error;
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", abort);
  }
}

/** Waits 25 ms, doubled for each earlier attempt, up to a second. */
export async function pause(attempt: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  await new Promise((resolve) => setTimeout(resolve, Math.min(25 * 2 ** attempt, 1000)));
  signal.throwIfAborted();
}

/** A misspelt option must not quietly drop a profile or a certificate. */
export function refuseUnknown(rest: object): void {
  const [name] = Object.keys(rest);
  if (name !== undefined) throw new TypeError(`unknown option ${JSON.stringify(name)}`);
}

function bearer(key: string | undefined): Record<string, string> {
  if (key === undefined) return {};
  if (!/^[ -~]+$/.test(key.trim())) throw new TypeError("the key is empty, or holds a character that no key has");
  return { authorization: `Bearer ${key.trim()}` };
}

/** The address with a scheme. A key leaves this machine in clear only if the address says so. */
function baseUrl(address: string, hasKey: boolean): string {
  const isBare = !address.includes("://");
  const text = isBare ? `http://${address}` : address;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== url.origin + url.pathname || /^unix:/.test(address)) {
    throw new TypeError(
      "a server's address is http://HOST:PORT or https://HOST:PORT; a Unix socket needs a dispatcher",
    );
  }
  const isLoopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
  return (isBare && hasKey && !isLoopback ? new URL(`https://${address}`) : url).href.replace(/\/$/, "");
}

function unreachable(error: unknown): never {
  let root = error;
  while (root instanceof Error && root.cause instanceof Error) root = root.cause;
  throw new Unreachable(`cannot reach callgate: ${String(root)}`, { cause: error });
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new BadReply("the server's reply is not JSON");
  }
}

function refusal(status: unknown): Refused | undefined {
  if (!isObject(status) || typeof status.code !== "string") return undefined;
  return new Refused(status.code, typeof status.message === "string" ? status.message : "");
}

function endOfStream(message: unknown): CallgateError {
  return refusal(isObject(message) ? message.error : undefined) ?? new Unreachable("callgate ended the stream");
}

function failure(status: number, body: string): CallgateError {
  try {
    const refused = refusal(JSON.parse(body));
    if (refused) return refused;
  } catch {
    // It is not callgate that answers.
  }
  if ([502, 503, 504].includes(status)) {
    return new Unreachable(`cannot reach callgate: a proxy answered with HTTP status ${status}`);
  }
  return new BadReply(`the server answered with HTTP status ${status}`);
}

function envelop(request: object): Uint8Array<ArrayBuffer> {
  const body = concatenate(new Uint8Array(ENVELOPE), new TextEncoder().encode(JSON.stringify(request)));
  viewOf(body).setUint32(1, body.length - ENVELOPE);
  return body;
}

function concatenate(first: Uint8Array, second: Uint8Array): Uint8Array<ArrayBuffer> {
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}
