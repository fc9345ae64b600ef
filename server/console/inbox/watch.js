// Keeps a list of asks the same as the server's, through any number of lost connections.

import { hasCode, messageOf, watchAsks } from "../lib/rpc.js";

/** A stream that has died without a word looks like a quiet one, so none is kept longer than this. */
const RENEW_MS = 120_000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

/** @type {Partial<Record<AskChanges["change"], import("./asks.js").Ending>>} */
const ENDINGS = { ASK_CHANGE_APPROVED: "approved", ASK_CHANGE_REJECTED: "rejected", ASK_CHANGE_EXPIRED: "expired" };

/** @typedef {{state: "loading" | "live" | "disconnected" | "refused", problem?: string}} Connection */

/**
 * Runs until `signal` aborts, or the server refuses in a way that waiting will not mend.
 * @param {string} tenant
 * @param {import("./asks.js").Asks} asks
 * @param {AbortSignal} signal
 * @param {(connection?: Connection) => void} changed Given the connection's state when that is news.
 */
export async function watch(tenant, asks, signal, changed) {
  let retryMs = FIRST_RETRY_MS;
  for (;;) {
    const renewal = AbortSignal.timeout(RENEW_MS);
    /** @type {Ask[]} */
    const backlog = [];
    let isLive = false;
    try {
      for await (const { change, asks: named = [] } of watchAsks(tenant, AbortSignal.any([signal, renewal]))) {
        if (signal.aborted) return;
        if (change === "ASK_CHANGE_CAUGHT_UP") {
          asks.keepOnly(backlog.splice(0));
          isLive = true;
          retryMs = FIRST_RETRY_MS;
          changed({ state: "live" });
          continue;
        }
        const ending = ENDINGS[change];
        for (const ask of named) {
          if (ending) asks.end(ask, ending);
          if (change === "ASK_CHANGE_PENDING" || change === "ASK_CHANGE_ADDED") asks.add(ask);
          if (!isLive) backlog.push(ask);
        }
        changed();
      }
    } catch (error) {
      if (signal.aborted) return;
      if (renewal.aborted && isLive) continue;
      const isRefused = hasCode(error, "unauthenticated", "permission_denied", "not_found", "invalid_argument");
      changed({ state: isRefused ? "refused" : "disconnected", problem: messageOf(error) });
      if (isRefused) return;
    }
    await new Promise((resolve) => setTimeout(resolve, retryMs));
    retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
  }
}
