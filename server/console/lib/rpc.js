// Calls the server that served this page, by the Connect protocol.

const TIMEOUT_MS = 30_000;
/** An envelope starts with a byte of flags and four of length. */
const ENVELOPE_HEAD = 5;
const END_OF_STREAM = 2;
const KEY_ITEM = "callgate.key";

/** @typedef {{code: string, message?: string}} ErrorBody */

class RpcError extends Error {
  /** @param {ErrorBody} body */
  constructor({ code, message }) {
    super(message ?? code);
    this.code = code;
  }
}

/**
 * @param {unknown} error
 * @param {string[]} codes
 */
export function hasCode(error, ...codes) {
  return error instanceof RpcError && codes.includes(error.code);
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Keeps the key for this tab alone, until it closes. An empty one signs out.
 * @param {string} key
 */
export function setKey(key) {
  sessionStorage.setItem(KEY_ITEM, key);
}

export function hasKey() {
  return Boolean(sessionStorage.getItem(KEY_ITEM));
}

/**
 * @template {keyof Rpcs} Name
 * @param {Name} name
 * @param {Rpcs[Name][0]} request
 * @returns {Promise<Rpcs[Name][1]>}
 */
export async function call(name, request) {
  const response = await post(name, "application/json", JSON.stringify(request), AbortSignal.timeout(TIMEOUT_MS));
  /** @type {unknown} */
  const reply = await response.json();
  return /** @type {Rpcs[Name][1]} */ (reply);
}

/**
 * The messages of WatchAsks. It returns when the server ends the stream with no error.
 * @param {string} tenant
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<AskChanges, void, void>}
 */
export async function* watchAsks(tenant, signal) {
  const json = new TextEncoder().encode(JSON.stringify({ tenant }));
  const head = new DataView(new ArrayBuffer(ENVELOPE_HEAD));
  head.setUint32(1, json.length);
  const response = await post("DecisionService/WatchAsks", "application/connect+json", new Blob([head, json]), signal);
  for await (const { flags, message } of envelopes(response)) {
    if (flags === END_OF_STREAM) {
      const { error } = /** @type {{error?: ErrorBody}} */ (message);
      if (error) throw new RpcError(error);
      return;
    }
    yield /** @type {AskChanges} */ (message);
  }
  throw unreachable();
}

/**
 * @param {string} name
 * @param {string} contentType
 * @param {BodyInit} body
 * @param {AbortSignal} signal
 */
async function post(name, contentType, body, signal) {
  const headers = new Headers({ "content-type": contentType });
  if (hasKey()) headers.set("authorization", `Bearer ${sessionStorage.getItem(KEY_ITEM)}`);
  // A relative path, so that a proxy may serve it all under a prefix.
  const response = await fetch(`callgate.v1.${name}`, { method: "POST", headers, body, signal }).catch(() => {
    throw unreachable();
  });
  if (response.ok) return response;
  if (response.headers.get("content-type") !== "application/json") {
    throw new RpcError({ code: "unavailable", message: `The answer was HTTP ${response.status}.` });
  }
  throw new RpcError(await /** @type {Promise<ErrorBody>} */ (response.json()));
}

/** @param {Response} response */
async function* envelopes(response) {
  if (!response.body) return;
  const reader = response.body.getReader();
  let bytes = new Uint8Array();
  for (;;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (!value) return;
    const joined = new Uint8Array(bytes.length + value.length);
    joined.set(bytes);
    joined.set(value, bytes.length);
    bytes = joined;
    while (bytes.length >= ENVELOPE_HEAD) {
      const head = new DataView(bytes.buffer, bytes.byteOffset);
      const end = ENVELOPE_HEAD + head.getUint32(1);
      if (bytes.length < end) break;
      /** @type {unknown} */
      const message = JSON.parse(new TextDecoder().decode(bytes.subarray(ENVELOPE_HEAD, end)));
      yield { flags: head.getUint8(0), message };
      bytes = bytes.subarray(end);
    }
  }
}

function unreachable() {
  return new RpcError({ code: "unavailable", message: "The server cannot be reached." });
}
