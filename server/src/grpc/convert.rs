//! Between the engine's types and the API's.

use callgate_engine as engine;
use callgate_engine::InvalidRequest;
use callgate_proto::v1;

/// The pairs that [`request`] borrows.
pub fn resolved_paths(from: &v1::DecideRequest) -> Vec<(&str, &str)> {
    let pairs = from.context.iter().flat_map(|context| &context.resolved_paths);
    pairs.map(|(path, target)| (path.as_str(), target.as_str())).collect()
}

/// The part of a request that the engine judges.
pub fn request<'a>(
    from: &'a v1::DecideRequest,
    resolved_paths: &'a [(&'a str, &'a str)],
) -> Result<engine::Request<'a>, InvalidRequest> {
    let mode = match v1::Mode::try_from(from.mode) {
        Ok(v1::Mode::Unspecified) => engine::Mode::Standard,
        Ok(v1::Mode::Yolo) => engine::Mode::Yolo,
        Ok(v1::Mode::Bypass) => engine::Mode::Bypass,
        Err(unknown) => return Err(InvalidRequest { field: "mode", problem: unknown.to_string() }),
    };
    let context = from.context.as_ref().map(|context| engine::Context {
        workspace: &context.workspace,
        cwd: &context.cwd,
        home: &context.home,
        resolved_paths,
    });
    Ok(engine::Request {
        tool: &from.tool,
        input_json: &from.input_json,
        context: context.unwrap_or_default(),
        mode,
        headless: from.headless,
        explain: from.explain,
    })
}

/// The reply that tells of a decision. What a session adds (`decision_id`, `degraded`) is unset.
pub fn response(from: engine::Decision, policy_revision: &str) -> v1::DecideResponse {
    v1::DecideResponse {
        verdict: verdict(from.verdict).into(),
        cause: cause(from.cause).into(),
        reason: from.reason,
        rule: from.rule.map(rule),
        messages: from.messages,
        suggestions: from.suggestions.into_iter().map(suggestion).collect(),
        policy_revision: policy_revision.into(),
        trace: from.trace.into_iter().map(step).collect(),
        ..Default::default()
    }
}

fn verdict(from: engine::Verdict) -> v1::Verdict {
    match from {
        engine::Verdict::Allow => v1::Verdict::Allow,
        engine::Verdict::Ask => v1::Verdict::Ask,
        engine::Verdict::Deny => v1::Verdict::Deny,
    }
}

fn cause(from: engine::Cause) -> v1::Cause {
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
    }
}

fn rule(from: engine::RuleRef) -> v1::Rule {
    v1::Rule { file: from.file, location: from.location, text: from.text }
}

fn suggestion(from: engine::Suggestion) -> v1::Suggestion {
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
