//! The event before a tool: the call is decided, and an ask goes to whoever can answer it.

use std::mem::ManuallyDrop;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use callgate_engine::{Cause, Escaped, Mode, Outline, Verdict};
use serde_json::Value;

use super::contract::{self, Answer, Contract, Foreseen, Permission, Prompting};
use super::event::Event;
use super::protect::{self, Concerns};
use super::{Args, open_asks, workspace};
use crate::cli::backend::{Backend, LocalSession, is_permission_denied};
use crate::cli::reply::Reply;
use crate::service::{Call, CallContext, tenants};

struct Gate<'a> {
    args: &'a Args,
    event: &'a Event<'a>,
    contract: &'a dyn Contract,
    backend: &'a Backend<'a>,
    /// Where the agent was started.
    start: PathBuf,
    call: Call,
}

/// What to print, if there is anything to say.
pub fn answer(args: &Args, event: &Event) -> anyhow::Result<Option<Value>> {
    let contract = contract::of(args.agent);
    // The process ends with the answer, which frees the policy sooner than dropping it would.
    let backend = &*ManuallyDrop::new(Backend::open(&args.backend, tenants::load)?);
    let start = contract.start(event)?;
    let mut call = event.call(args, &start)?;
    contract.complete(event, &mut call);
    if let Some(mode) = args.mode {
        call.mode = mode.into();
    }
    let (concerns, outline) =
        backend.complete(&mut call, |survey| (Concerns::of(survey), survey.outline()))?;
    let stop = protect::check(args, &start, &backend.policy, &call, &concerns)?;

    let mut gate = Gate { args, event, contract, backend, start, call };
    let prompting = contract.prompting(event, args.interactive);
    if let Some(stop) = stop {
        let decision = gate.decide_stopped(&stop, prompting)?;
        let is_ask = decision.verdict == Verdict::Ask;
        return Ok(gate.tell(if is_ask { Permission::Prompt } else { Permission::Deny }, &decision));
    }

    let mut decision = gate.decide(None)?;
    let is_left = decision.deferrable && gate.agent_would_stop(outline)?;
    let can_wait = args.wait.is_some() && prompting != Prompting::Attended;
    if can_wait && needs_a_person(&decision) && !is_left {
        decision = gate.decide(args.wait)?;
    }
    let permission = match decision.verdict {
        Verdict::Allow => Permission::Allow,
        Verdict::Ask if is_left => Permission::Defer,
        Verdict::Ask if prompting != Prompting::Never => Permission::Prompt,
        Verdict::Ask | Verdict::Deny => Permission::Deny,
    };
    Ok(gate.tell(permission, &decision))
}

fn needs_a_person(decision: &Reply) -> bool {
    decision.verdict == Verdict::Ask || decision.cause == Some(Cause::Headless)
}

/// Whether a path that looks as if it were in the workspace leads out of it.
fn is_linked_out_of(context: &CallContext, outline: &Outline) -> bool {
    let workspace = Path::new(&context.workspace);
    let real_workspace = workspace.canonicalize().unwrap_or_else(|_| workspace.into());
    let inside = outline.paths.iter().filter(|each| Path::new(&each.path).starts_with(workspace));
    let mut targets = inside.filter_map(|each| context.resolved_paths.get(&each.path));
    targets.any(|target| !Path::new(target).starts_with(&real_workspace))
}

impl Gate<'_> {
    /// With `patience`, an ask goes to the inbox and is waited for.
    fn decide(&mut self, patience: Option<Duration>) -> anyhow::Result<Reply> {
        let decide = |call: &Call| match patience {
            Some(patience) => self.backend.decide_and_wait(call, patience),
            None => self.backend.decide(call, LocalSession::Absent),
        };
        match decide(&self.call) {
            // A mode that is not permitted waives nothing, rather than blocking what the rules allow.
            Err(error) if self.call.mode != Mode::Standard && is_permission_denied(&error) => {
                self.call.mode = Mode::Standard;
                decide(&self.call)
            }
            result => result,
        }
    }

    /// A call that reaches for the hook itself. Where that is in doubt, only the person at the agent's
    /// prompt may let it run: a server does not know this machine's files.
    fn decide_stopped(
        &mut self,
        stop: &protect::Stop,
        prompting: Prompting,
    ) -> anyhow::Result<Reply> {
        if stop.is_sure || prompting == Prompting::Never || self.call.headless {
            return Ok(Reply::of_hook(Verdict::Deny, stop.denial()));
        }
        let decision = self.decide(None)?;
        Ok(match decision.verdict {
            Verdict::Allow => Reply::of_hook(Verdict::Ask, stop.question()),
            Verdict::Ask => {
                Reply { reason: format!("{} {}", stop.question(), decision.reason), ..decision }
            }
            Verdict::Deny => decision,
        })
    }

    fn tell(&self, permission: Permission, decision: &Reply) -> Option<Value> {
        // Only a server's decision has an id, by which its run can be recorded.
        if !decision.id.is_empty() {
            open_asks::note(self.args.agent, self.event, permission, &decision.id);
        }
        self.contract.render(self.event, self.worded(permission, decision))
    }

    /// The outline has the call's paths as written, since an agent may not follow their links.
    fn agent_would_stop(&self, outline: Outline) -> anyhow::Result<bool> {
        // Unlike callgate, an agent may take a repository of dotfiles for its project.
        let start = path::absolute(&self.start)?;
        let project = workspace::any_repository(&start).unwrap_or(&start);
        if is_linked_out_of(&self.call.context, &outline) {
            return Ok(false);
        }
        let foreseen = Foreseen { tool: &self.call.tool, outline, project };
        Ok(self.contract.stops_by_default(self.event, &foreseen))
    }

    fn worded(&self, permission: Permission, decision: &Reply) -> Answer {
        let mut reason = format!("callgate: {}", Escaped(&decision.reason));
        let mut hint = None;
        if permission == Permission::Deny && decision.verdict == Verdict::Ask {
            reason += &match self.args.wait {
                Some(_) => " No reviewer answered in time".into(),
                None => format!(" {} cannot prompt for it", self.args.agent.title()),
            };
            reason += ", so it was not run. Ask the user to allow it.";
            hint = self.how_to_approve(decision);
        }
        let mut context = (!decision.messages.is_empty()).then(|| decision.messages.join("\n"));
        // Older releases of Codex ignore a deny that comes with context.
        if let Some(messages) = context.take_if(|_| permission == Permission::Deny) {
            reason = format!("{reason}\n{messages}");
        }
        Answer { permission, reason, context, hint }
    }

    fn how_to_approve(&self, decision: &Reply) -> Option<String> {
        let server = self.backend.server?.server.as_ref()?;
        let mut command = vec!["callgate", "grant", "--server", server];
        if let Some(tenant) = &self.args.backend.tenant {
            command.extend(["--tenant", tenant]);
        }
        command.extend(["--session", self.event.session_id.as_ref()?, "--once", &decision.id]);
        Some(format!("To allow this call once: {}", Escaped(&shlex::try_join(command).ok()?)))
    }
}
