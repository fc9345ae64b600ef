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
 * Does what matters only with a server. A failure here never stops opencode.
 * @param {() => Promise<unknown>} work
 */
async function report(work) {
  if (HOOK.hasServer) await work().catch(() => undefined);
}

/**
 * @typedef {{ tool: string, sessionID: string, callID: string, args?: unknown }} Call
 * @typedef {{ decision?: string, reason?: string, context?: string, hint?: string }} Answer
 * @typedef {{ output?: string, content?: { type: string, text: string }[] }} Result
 * @typedef {object} Client
 * @property {{
 *   get(request: object): Promise<{ data?: { parentID?: string } }>,
 *   messages(request: object): Promise<{ data?: unknown[] }>,
 * }} session
 * @property {{ ids(): Promise<{ data?: string[] }> }} tool
 * @property {{ showToast(request: object): Promise<unknown> }} tui
 */

/** @param {{ directory: string, client: Client }} context */
export function callgate({ directory, client }) {
  /** Each session's latest prompt. @type {Map<string, string>} */
  const turns = new Map();
  /** The rules' messages for calls that are running. @type {Map<string, string>} */
  const contexts = new Map();
  /** The MCP servers, as the names of their tools spell them. @type {string[]} */
  let servers = [];

  /** @param {string} tool */
  function serversOf(tool) {
    return servers.filter((name) => tool.startsWith(`${name}_`));
  }

  /**
   * opencode calls an MCP tool `SERVER_TOOL`, which a tool of its own could be called too.
   * @param {string} tool
   */
  async function mcpContextOf(tool) {
    const [server, another] = serversOf(tool);
    if (server === undefined || another !== undefined) return undefined;
    const { data: ownTools } = await client.tool.ids();
    if (!ownTools || ownTools.includes(tool)) return undefined;
    return { server_name: server, tool_name: tool.slice(server.length + 1) };
  }

  /**
   * A subagent has a session of its own, but must share its parent's marks and counts.
   * @param {string} id
   * @returns {Promise<string>}
   */
  async function conversationOf(id) {
    if (!HOOK.hasServer) return id;
    const { data } = await client.session.get({ path: { id } });
    if (!data) throw new Error("The call was not run. callgate could not find its session.");
    return data.parentID ? conversationOf(data.parentID) : id;
  }

  /**
   * @param {string} name
   * @param {Call} call
   * @param {unknown} input
   */
  async function toolEvent(name, call, input) {
    const conversation = await conversationOf(call.sessionID);
    return {
      hook_event_name: name,
      session_id: conversation,
      agent_id: conversation === call.sessionID ? undefined : call.sessionID,
      turn_id: turns.get(call.sessionID),
      tool_use_id: call.callID,
      cwd: directory,
      // This spelling says that it is an MCP tool, and leaves open whose.
      tool_name: serversOf(call.tool).length > 1 ? `mcp_${call.tool}` : call.tool,
      tool_input: input,
      mcp_context: await mcpContextOf(call.tool),
    };
  }

  /**
   * A fork is a new session too, but it comes with messages, and so with a past.
   * @param {string} id
   */
  async function startIfNew(id) {
    const { data } = await client.session.messages({ path: { id }, query: { limit: 1 } });
    if (data?.length !== 0 || (await conversationOf(id)) !== id) return;
    await run({ hook_event_name: "SessionStart", source: "startup", session_id: id, cwd: directory });
  }

  return {
    /** @param {{ mcp?: object }} config */
    config({ mcp }) {
      servers = Object.keys(mcp ?? {}).map((name) => name.replace(/[^\w-]/g, "_"));
    },

    /**
     * opencode waits for this before it saves the prompt, so a session starts before its first call.
     * @param {{ sessionID: string }} input
     * @param {{ message: { id: string } }} output
     */
    async "chat.message"({ sessionID }, { message }) {
      turns.set(sessionID, message.id);
      await report(() => startIfNew(sessionID));
    },

    /**
     * @param {Call} call
     * @param {{ args: unknown }} output
     */
    async "tool.execute.before"(call, { args }) {
      /** @type {unknown} */
      const answer = JSON.parse(await run(await toolEvent("PreToolUse", call, args)));
      const { decision, reason, context, hint } = /** @type {Answer} */ (answer);
      if (hint)
        await report(() => client.tui.showToast({ body: { message: hint, variant: "warning", duration: 30_000 } }));
      if (decision !== "allow" && decision !== "defer") throw new Error(reason ?? "The call was not run.");
      if (context) contexts.set(call.callID, context);
    },

    /**
     * @param {Call} call
     * @param {Result | undefined} result
     */
    async "tool.execute.after"(call, result) {
      const context = contexts.get(call.callID);
      contexts.delete(call.callID);
      // An MCP tool's result is a list of parts.
      if (context && result?.content) result.content.push({ type: "text", text: context });
      else if (context && result) result.output = `${result.output ?? ""}\n\n${context}`;
      await report(async () => run(await toolEvent("PostToolUse", call, call.args)));
    },
  };
}
