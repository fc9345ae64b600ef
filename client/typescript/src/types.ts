/** What is sent and received. Fields are named as in `proto/callgate/v1/decision.proto`. */

export type Verdict = "allow" | "ask" | "deny";
export type Mode = "standard" | "yolo" | "bypass";

export const CAUSES = [
  "rule",
  "default",
  "guard",
  "grant",
  "mode",
  "repeat",
  "unreadable",
  "misspelt_rule",
  "approval",
  "headless",
  "rejected",
  "already_run",
  "unknown_past",
] as const;
/** The step that settled a verdict; "unspecified" if it is newer than this client. */
export type Cause = (typeof CAUSES)[number] | "unspecified";

export const ASK_CHANGES = ["pending", "caught_up", "added", "approved", "rejected", "expired"] as const;
export type AskChange = (typeof ASK_CHANGES)[number] | "unspecified";

/** One tool call. */
export interface Call {
  tool: string;
  /** A JSON object, or its text. */
  input: object | string;
  /** The model's name for the call. It then counts once, and runs once on an approval. */
  id?: string;
  /** A new value clears the agent's repeat counts. */
  turn?: string;
  /** Leave the session unchanged. */
  dryRun?: boolean;
  /** Fill in the decision's `trace`. */
  explain?: boolean;
}

/** The person for whom an agent acts. */
export interface Principal {
  id: string;
  roles: readonly string[];
  attributes: Readonly<Record<string, string>>;
}

/** Where a rule is written. */
export interface Rule {
  file: string;
  location: string;
  text: string;
}

/** A grant to offer at a prompt, such as `git *` or the narrower `git status *`. */
export interface Suggestion {
  tool: string;
  pattern: string;
  narrowPattern: string;
}

/** One action of a call, and what decided it. */
export interface Step {
  action: string;
  subject: string;
  verdict: Verdict;
  cause: Cause;
  rule: Rule | undefined;
}

/** What the verdict would be if the shadow rules were in force. */
export interface Shadow {
  verdict: Verdict;
  rule: Rule | undefined;
  reason: string;
}

/** A verdict with its grounds. */
export interface Decision {
  verdict: Verdict;
  cause: Cause;
  /** One sentence, fit for a person or a model. */
  reason: string;
  rule: Rule | undefined;
  /** Reminders for the model, from the matching rules. */
  messages: string[];
  /** Grants that together would allow the call. */
  suggestions: Suggestion[];
  decisionId: string;
  policyRevision: string;
  trace: Step[];
  /** The session store did not answer, so no grant, approval or mode lifted an ask. */
  degraded: boolean;
  shadow: Shadow | undefined;
  /** The ask may be left to the agent's own prompt, rules and modes. */
  deferrable: boolean;
}

/** A grant in force. */
export interface ActiveGrant {
  id: string;
  tool: string;
  pattern: string;
  actor: string;
  expireTime: Date | undefined;
}

/** A call that waits for a reviewer. Its text is the caller's: escape it before you show it. */
export interface Ask {
  decisionId: string;
  session: string;
  tool: string;
  inputJson: string;
  inputCut: boolean;
  inputMasked: boolean;
  reason: string;
  cause: Cause;
  rule: Rule | undefined;
  principal: Principal | undefined;
  trace: Step[];
  suggestions: Suggestion[];
  createTime: Date | undefined;
  expireTime: Date | undefined;
  profile: string;
  agent: string;
  workspace: string;
  cwd: string;
}

/** A change to the inbox. An ask that has left it has only `decisionId` and `session`. */
export interface AskEvent {
  change: AskChange;
  asks: Ask[];
}
