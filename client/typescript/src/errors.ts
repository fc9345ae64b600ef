/** The ways in which a call does not run. */

import type { Decision } from "./types.js";

/** Do not run the call. */
export class CallgateError extends Error {
  override name = this.constructor.name;
}

/** The connection could not be made, or broke. */
export class Unreachable extends CallgateError {}

/** The deadline passed. */
export class TimedOut extends CallgateError {}

/** The reply is not one that this client understands, such as an unknown verdict. */
export class BadReply extends CallgateError {}

/** The server answered with a status, whose `code` is such as `permission_denied`. */
export class Refused extends CallgateError {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(`${message} (${code})`);
  }
}

/** The call was denied, or is an ask that nobody approved. Its message is fit for a model. */
export class NotAllowed extends CallgateError {
  constructor(readonly decision: Decision) {
    const lead = decision.verdict === "ask" ? "Not run, since nobody approved it." : "Denied.";
    super([lead, decision.reason, ...decision.messages].join(" "));
  }
}
