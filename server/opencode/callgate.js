// Written by `callgate hook opencode --install`, which replaces any edits.
// It puts callgate before every tool call. opencode runs the tool unless a plugin throws.

import { execFile } from "node:child_process";

/** @type {{ program: string, flags: string[], timeoutMs: number, hasServer: boolean }} */
const HOOK = { program: "callgate", flags: [], timeoutMs: 0, hasServer: false };

/**
 * Runs the hook. It gives what the hook printed, and fails unless that exited with 0.
 * @param {object} event
 * @returns {Promise<string>}
 */
function run(event) {
  return new Promise((resolve, reject) => {
    const options = { timeout: HOOK.timeoutMs, killSignal: /** @type {const} */ ("SIGKILL") };
    const child = execFile(HOOK.program, HOOK.flags, options, (error, stdout, stderr) => {
      if (error) reject(new Error(`The call was not run. ${stderr.trim() || error.message}`));
      else resolve(stdout);
    });
    // A hook that stops reading has failed, which its exit reports.
    child.stdin?.on("error", () => undefined).end(JSON.stringify(event));
  });
}

/**
 * Tells a server's session what happened. A failure here never stops opencode.
 * @param {object} event
 */
async function report(event) {
  if (HOOK.hasServer) await run(event).catch(() => undefined);
}

/** @typedef {{ tool: string, sessionID: string, callID: string, args?: unknown }} Call */

/** @param {{ directory: string }} context */
export function callgate({ directory }) {
  /**
   * @param {string} name
   * @param {Call} call
   * @param {unknown} input
   */
  const toolEvent = (name, call, input) => ({
    hook_event_name: name,
    session_id: call.sessionID,
    tool_use_id: call.callID,
    cwd: directory,
    tool_name: call.tool,
    tool_input: input,
  });

  return {
    /**
     * @param {Call} call
     * @param {{ args: unknown }} output
     */
    async "tool.execute.before"(call, { args }) {
      /** @type {unknown} */
      const answer = JSON.parse(await run(toolEvent("PreToolUse", call, args)));
      const { decision, reason } = /** @type {{ decision?: string, reason?: string }} */ (answer);
      if (decision !== "allow" && decision !== "defer") throw new Error(reason ?? "The call was not run.");
    },

    /** @param {Call} call */
    async "tool.execute.after"(call) {
      await report(toolEvent("PostToolUse", call, call.args));
    },

    /** @param {{ event: { type: string, properties: { info: { id: string } } } }} input */
    async event({ event }) {
      if (event.type !== "session.created") return;
      const session_id = event.properties.info.id;
      await report({ hook_event_name: "SessionStart", source: "startup", session_id, cwd: directory });
    },
  };
}
