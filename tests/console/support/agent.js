// An agent's side of a review.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";

export const POLICIES = {
  "base.yaml": 'permission:\n  bash:\n    "git status *": allow\n    "sudo *": deny\n',
  "tenants/acme/policy.yaml": 'permission:\n  bash:\n    "*": ask\n    "git status *": allow\n    "git push *": ask\n',
  "tenants/beta/policy.yaml": "{}",
};

/**
 * The request for a shell command that is to be reviewed.
 * @param {string} command
 * @param {object} fields
 */
export function bash(command, fields = {}) {
  return {
    tenant: "acme",
    session: "s1",
    callId: randomUUID(),
    tool: "bash",
    inputJson: JSON.stringify({ command }),
    context: { workspace: "/ws" },
    review: true,
    ...fields,
  };
}

/**
 * Puts an ask in the inbox.
 * @param {import("./servers.js").Replica} replica
 * @param {ReturnType<typeof bash>} request
 */
export async function ask(replica, request) {
  const decide = () => replica.call("Decide", { ...request, requestId: randomUUID() });
  const { verdict, decisionId } = await decide();
  assert.equal(verdict, "VERDICT_ASK");
  const names = { tenant: request.tenant, session: request.session, decisionId };
  return {
    decide,
    /** Waits for the reviewer, and then decides the call again. */
    async outcome() {
      await replica.call("AwaitAnswer", names);
      return decide();
    },
    /** @param {boolean} approved As another reviewer has it. */
    resolve: (approved) => replica.call("Resolve", { ...names, approved }),
  };
}
