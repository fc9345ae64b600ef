/** An agent of the AI SDK. Its model makes the calls given, then repeats what it was told. */

import { appendFileSync, existsSync, readFileSync } from "node:fs";

import * as ai6 from "ai";
import { MockLanguageModelV3 } from "ai/test";
import * as ai7 from "ai7";
import { Client } from "callgate-client";
import { gate, type GateOptions } from "callgate-client/ai-sdk";
import { z } from "zod";

/** All that is used here is alike in both. */
export const SDKS = { 6: ai6, 7: ai7 as unknown as typeof ai6 };

type Generate = MockLanguageModelV3["doGenerate"];

export function scripted(calls: [string, object][], ids = "call"): MockLanguageModelV3 {
  const usage = {
    inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 0, text: 0, reasoning: 0 },
  };
  function reply({ prompt }: Parameters<Generate>[0]) {
    const results = prompt.flatMap((it) => (it.role === "tool" ? it.content : []));
    const told = results.flatMap((it) => (it.type === "tool-result" ? JSON.stringify(it.output) : [])).join(" | ");
    const toolCalls = calls.map(([toolName, input], n) => {
      return { type: "tool-call", toolCallId: `${ids}${n}`, toolName, input: JSON.stringify(input) } as const;
    });
    const finishReason = { unified: told ? "stop" : "tool-calls", raw: undefined } as const;
    return { told, toolCalls: told ? [] : toolCalls, end: { finishReason, usage } };
  }
  return new MockLanguageModelV3({
    doGenerate(options) {
      const { told, toolCalls, end } = reply(options);
      return Promise.resolve({ content: told ? [{ type: "text", text: told }] : toolCalls, warnings: [], ...end });
    },
    doStream(options) {
      const { told, toolCalls, end } = reply(options);
      const id = "text";
      const text = [
        { type: "text-start", id },
        { type: "text-delta", id, delta: told },
        { type: "text-end", id },
      ] as const;
      const chunks = [...(told ? text : toolCalls), { type: "finish", ...end } as const];
      return Promise.resolve({ stream: ai6.simulateReadableStream({ chunks }) });
    },
  });
}

/** Plain data, so that another process can resume the run. Refunds are kept in the file `ledger`. */
export interface Platform {
  version: keyof typeof SDKS;
  streamed: boolean;
  address: string;
  session: string;
  ledger: string;
  asks: GateOptions["asks"];
  calls: [string, object][];
  ids?: string;
}

export function refunds({ ledger }: Platform): number[] {
  return existsSync(ledger) ? readFileSync(ledger, "utf8").trim().split("\n").map(Number) : [];
}

/** Gives what the model was told, and the messages that would resume the run with a yes or a no. */
export async function run(platform: Platform, start: string | ai6.ModelMessage[] = "Go.") {
  const sdk = SDKS[platform.version];
  const record = (amount: number) => {
    appendFileSync(platform.ledger, `${amount}\n`);
    return "refunded";
  };
  const tools = {
    refund: sdk.tool({
      inputSchema: z.object({ amount: z.coerce.number().default(2000) }),
      execute: ({ amount }) => record(amount),
    }),
    bash: sdk.tool({ inputSchema: z.object({ command: z.string() }), execute: () => record(0) }),
  };
  const session = new Client(platform.address, { deadlineMs: 30_000 }).session(platform.session);
  const messages = typeof start === "string" ? [{ role: "user", content: start } as const] : start;
  const settings = {
    model: scripted(platform.calls, platform.ids),
    tools: gate(tools, session, { asks: platform.asks }),
    messages,
    stopWhen: sdk.stepCountIs(3),
    experimental_telemetry: { isEnabled: false },
  };
  let failure: unknown;
  const result = platform.streamed
    ? sdk.streamText({ ...settings, onError: ({ error }) => void (failure = error) })
    : await sdk.generateText(settings);
  const told = await result.text;
  if (failure instanceof Error) throw failure;
  const requests = (await result.content).filter((part) => part.type === "tool-approval-request");
  const saved = [...messages, ...(await result.response).messages];
  const answered = (approved: boolean): ai6.ModelMessage[] => [
    ...saved,
    {
      role: "tool",
      content: requests.map(({ approvalId }) => ({ type: "tool-approval-response", approvalId, approved })),
    },
  ];
  return { told, paused: requests.length > 0, answered };
}
