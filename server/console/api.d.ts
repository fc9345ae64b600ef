// The parts of callgate.v1 that the console uses, as JSON. A field that is empty is left out.

type Verdict = "VERDICT_ALLOW" | "VERDICT_ASK" | "VERDICT_DENY";
type Role = "decide" | "grant" | "admin";

interface Caller {
  key?: string;
  roles?: Role[];
  tenant?: string;
  profile?: string;
  tenants?: string[];
}

interface Rule {
  file?: string;
  location?: string;
  text?: string;
}

interface Step {
  action?: string;
  subject?: string;
  verdict?: Verdict;
  cause?: string;
  rule?: Rule;
}

interface Suggestion {
  tool?: string;
  pattern?: string;
  narrowPattern?: string;
}

interface NewGrant {
  tool: string;
  pattern: string;
}

interface Principal {
  id?: string;
  roles?: string[];
  attributes?: Record<string, string>;
}

interface DecideRequest {
  tenant: string;
  profile: string;
  session: string;
  tool: string;
  inputJson: string;
  principal: Principal;
  context: { workspace: string; home: string };
  dryRun: true;
  explain: true;
}

interface Decision {
  verdict?: Verdict;
  cause?: string;
  reason?: string;
  rule?: Rule;
  messages?: string[];
  trace?: Step[];
  degraded?: boolean;
  shadow?: { verdict?: Verdict; reason?: string };
}

interface Ask {
  decisionId: string;
  session: string;
  tool?: string;
  inputJson?: string;
  inputCut?: boolean;
  inputMasked?: boolean;
  reason?: string;
  principal?: Principal;
  trace?: Step[];
  suggestions?: Suggestion[];
  createTime?: string;
  expireTime?: string;
  profile?: string;
  agent?: string;
  workspace?: string;
  cwd?: string;
}

interface AskChanges {
  change: `ASK_CHANGE_${"PENDING" | "CAUGHT_UP" | "ADDED" | "APPROVED" | "REJECTED" | "EXPIRED"}`;
  asks?: Ask[];
}

interface Diagnostic {
  file?: string;
  line?: number;
  message?: string;
  help?: string;
}

interface Tenant {
  name?: string;
  revision?: string;
  state: `LOAD_STATE_${"LOADED" | "STALE" | "FAILED"}`;
  profiles?: string[];
  errors?: Diagnostic[];
  warnings?: Diagnostic[];
}

interface PolicyFile {
  path: string;
  content?: string;
}

interface Inspection {
  tenant: Tenant;
  files?: PolicyFile[];
  findings?: Diagnostic[];
}

interface SessionChange {
  tenant: string;
  session: string;
  actor: string;
}

/** Each unary RPC's request and reply. */
interface Rpcs {
  "DecisionService/DescribeCaller": [Record<string, never>, Caller];
  "DecisionService/Decide": [DecideRequest, Decision];
  "DecisionService/Resolve": [SessionChange & { decisionId: string; approved: boolean; note: string }, object];
  "DecisionService/Grant": [SessionChange & { grants: NewGrant[]; ttl: string | null }, object];
  "AdminService/ListTenants": [Record<string, never>, { tenants?: Tenant[]; baseline?: Tenant }];
  "AdminService/InspectTenant": [{ tenant: string }, Inspection];
}
