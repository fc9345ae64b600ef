//! Between the service's types and those of `DecisionService`.

use callgate_engine as engine;
use callgate_engine::session::{Decided, Grant};
use callgate_proto::v1::{self, batch_result};

use super::{looks, status};
use crate::service::{Call, CallContext, CallReply, Error};

pub fn call(from: v1::DecideRequest) -> Result<Call, Error> {
    let mode = match v1::Mode::try_from(from.mode) {
        Ok(v1::Mode::Unspecified) => engine::Mode::Standard,
        Ok(v1::Mode::Yolo) => engine::Mode::Yolo,
        Ok(v1::Mode::Bypass) => engine::Mode::Bypass,
        Err(unknown) => return Err(Error::invalid(format!("mode: {unknown}"))),
    };
    // A context or a principal that is left out is one whose fields all are.
    let v1::Context { workspace, cwd, home, resolved_paths } = from.context.unwrap_or_default();
    let v1::Principal { id, roles, attributes } = from.principal.unwrap_or_default();
    Ok(Call {
        tenant: from.tenant,
        profile: from.profile,
        session: from.session,
        agent: from.agent,
        turn: from.turn,
        call_id: from.call_id,
        request_id: from.request_id,
        tool: from.tool,
        input_json: from.input_json,
        context: CallContext { workspace, cwd, home, resolved_paths },
        principal: engine::Principal { id, roles, attributes },
        mode,
        headless: from.headless,
        dry_run: from.dry_run,
        explain: from.explain,
        review: from.review,
        can_look: from.can_look,
        seen: from.seen.into_iter().map(looks::seen_from_api).collect(),
    })
}

pub fn response(from: CallReply) -> v1::DecideResponse {
    let Decided { decision, id, degraded } = from.decided;
    v1::DecideResponse {
        verdict: verdict(decision.verdict).into(),
        cause: cause(decision.cause).into(),
        reason: decision.reason,
        rule: decision.rule.map(rule),
        messages: decision.messages,
        suggestions: decision.suggestions.into_iter().map(suggestion).collect(),
        deferrable: decision.deferrable,
        decision_id: id,
        policy_revision: from.policy_revision,
        trace: decision.trace.into_iter().map(step).collect(),
        degraded,
        looks: decision.looks.into_iter().map(looks::look_to_api).collect(),
        shadow: decision.shadow.map(shadow),
    }
}

pub fn batch_result(from: Result<CallReply, Error>) -> v1::BatchResult {
    let result = match from {
        Ok(reply) => batch_result::Result::Decision(response(reply)),
        Err(Error { kind, message }) => {
            batch_result::Result::Error(v1::BatchError { code: status::code(kind).into(), message })
        }
    };
    v1::BatchResult { result: Some(result) }
}

pub fn active_grant(from: Grant) -> v1::ActiveGrant {
    v1::ActiveGrant {
        id: from.id,
        tool: from.tool,
        pattern: from.pattern,
        actor: from.actor,
        expire_time: from.expires.map(Into::into),
    }
}

pub fn verdict(from: engine::Verdict) -> v1::Verdict {
    match from {
        engine::Verdict::Allow => v1::Verdict::Allow,
        engine::Verdict::Ask => v1::Verdict::Ask,
        engine::Verdict::Deny => v1::Verdict::Deny,
    }
}

pub fn cause(from: engine::Cause) -> v1::Cause {
    match from {
        engine::Cause::Rule => v1::Cause::Rule,
        engine::Cause::Default => v1::Cause::Default,
        engine::Cause::Guard => v1::Cause::Guard,
        engine::Cause::Grant => v1::Cause::Grant,
        engine::Cause::Mode => v1::Cause::Mode,
        engine::Cause::Repeat => v1::Cause::Repeat,
        engine::Cause::Unreadable => v1::Cause::Unreadable,
        engine::Cause::MisspeltRule => v1::Cause::MisspeltRule,
        engine::Cause::Approval => v1::Cause::Approval,
        engine::Cause::Headless => v1::Cause::Headless,
        engine::Cause::Rejected => v1::Cause::Rejected,
        engine::Cause::AlreadyRun => v1::Cause::AlreadyRun,
        engine::Cause::UnknownPast => v1::Cause::UnknownPast,
    }
}

pub fn rule(from: engine::RuleRef) -> v1::Rule {
    v1::Rule { file: from.file, location: from.location, text: from.text }
}

fn shadow(from: engine::Shadow) -> v1::Shadow {
    let verdict = verdict(from.verdict).into();
    v1::Shadow { verdict, rule: from.rule.map(rule), reason: from.reason }
}

pub fn suggestion(from: engine::Suggestion) -> v1::Suggestion {
    v1::Suggestion { tool: from.tool, pattern: from.pattern, narrow_pattern: from.narrow_pattern }
}

fn step(from: engine::Step) -> v1::Step {
    v1::Step {
        action: from.action.into(),
        subject: from.subject,
        verdict: verdict(from.verdict).into(),
        cause: cause(from.cause).into(),
        rule: from.rule.map(rule),
    }
}
