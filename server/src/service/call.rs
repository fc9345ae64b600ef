//! A call to decide and its reply, as every front has them.

use std::collections::BTreeMap;

use callgate_engine::session::{CallScope, Decided, Name};
use callgate_engine::{Context, Decision, Disk, Look, Mode, Principal, Request, RuleRef, Seen};

use super::error::Error;
use super::limits;

/// What an item of a list takes besides its text, in memory or in a reply.
const ITEM_BYTES: usize = 64;

/// One tool call, with whom it is for. The API's manual describes each field. Empty means not given.
#[derive(Clone, Debug, Default)]
pub struct Call {
    pub tenant: String,
    pub profile: String,
    pub session: String,
    pub agent: String,
    pub turn: String,
    pub call_id: String,
    pub request_id: String,
    pub tool: String,
    pub input_json: String,
    pub context: CallContext,
    pub principal: Principal,
    pub mode: Mode,
    pub headless: bool,
    pub dry_run: bool,
    pub explain: bool,
    pub review: bool,
    pub can_look: bool,
    pub seen: Vec<Seen>,
}

/// Where a call is made.
#[derive(Clone, Debug, Default)]
pub struct CallContext {
    pub workspace: String,
    pub cwd: String,
    pub home: String,
    pub resolved_paths: BTreeMap<String, String>,
}

/// What a caller is told of a call.
#[derive(Debug)]
pub struct CallReply {
    pub decided: Decided,
    /// A hash of the policy that applied.
    pub policy_revision: String,
}

impl Call {
    /// Checks the fields that neither the engine nor the tenant's look-up does.
    pub fn check_limits(&self) -> Result<(), Error> {
        limits::required("tool", &self.tool)?;
        limits::name("profile", &self.profile)?;
        limits::name("session", &self.session)?;
        if self.review && self.session.is_empty() {
            return Err(Error::invalid("session: required with review, since it keeps the answer"));
        }
        limits::name("agent", &self.agent)?;
        limits::name("turn", &self.turn)?;
        limits::name("call_id", &self.call_id)?;
        limits::name("request_id", &self.request_id)?;
        limits::principal(&self.principal)?;
        let CallContext { workspace, cwd, home, resolved_paths } = &self.context;
        limits::path("context.workspace", workspace)?;
        limits::path("context.cwd", cwd)?;
        limits::path("context.home", home)?;
        let field = "context.resolved_paths";
        limits::at_most(field, resolved_paths.len(), limits::RESOLVED_PATHS, "entries")?;
        for (path, target) in resolved_paths {
            limits::path(field, path)?;
            limits::path(field, target)?;
        }
        limits::at_most("seen", self.seen.len(), Look::MAX_PER_CALL, "answers")?;
        for seen in &self.seen {
            limits::name("seen.id", &seen.id)?;
            limits::at_most("seen.found", seen.found.len(), limits::FOUND_PATHS, "entries")?;
            for (path, target) in &seen.found {
                limits::path("seen.found", path)?;
                limits::path("seen.found", target)?;
            }
        }
        Ok(())
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let CallContext { workspace, cwd, home, resolved_paths } = &self.context;
        let names = [&self.tenant, &self.profile, &self.session, &self.agent, &self.turn];
        let others = [&self.call_id, &self.request_id, &self.tool, &self.input_json];
        let mut bytes = size_of::<Self>() + workspace.len() + cwd.len() + home.len();
        for text in names.into_iter().chain(others) {
            bytes += text.len();
        }
        let Principal { roles, attributes, .. } = &self.principal;
        bytes += self.principal.size() + ITEM_BYTES * (roles.len() + attributes.len());
        let found = self.seen.iter().flat_map(|seen| &seen.found);
        for (path, target) in resolved_paths.iter().chain(found) {
            bytes += ITEM_BYTES + path.len() + target.len();
        }
        bytes
    }

    /// The pairs that [`Self::request`] borrows.
    pub fn resolved_paths(&self) -> Vec<(&str, &str)> {
        let pairs = self.context.resolved_paths.iter();
        pairs.map(|(path, target)| (path.as_str(), target.as_str())).collect()
    }

    /// The part that the engine judges.
    pub fn request<'a>(&'a self, resolved_paths: &'a [(&'a str, &'a str)]) -> Request<'a> {
        let CallContext { workspace, cwd, home, .. } = &self.context;
        let disk = match self.seen.as_slice() {
            [] if self.can_look => Disk::Offered,
            [] => Disk::Unseen,
            seen => Disk::Seen(seen),
        };
        Request {
            tool: &self.tool,
            input_json: &self.input_json,
            context: Context { workspace, cwd, home, resolved_paths, disk },
            principal: self.principal.if_given(),
            mode: self.mode,
            // Reviewers can answer for a headless agent, and are shown the trace.
            headless: self.headless && !self.review,
            explain: self.explain || self.review,
        }
    }

    /// Its place in its session, under the tenant and profile that its caller's key makes it.
    pub fn scope<'a>(&'a self, tenant: &'a str, profile: &'a str) -> CallScope<'a> {
        CallScope {
            name: Name { tenant, session: &self.session },
            profile,
            agent: &self.agent,
            turn: &self.turn,
            call_id: &self.call_id,
            request_id: &self.request_id,
            dry_run: self.dry_run,
        }
    }
}

/// About how large a decision is when it is sent.
pub fn reply_bytes(decided: &Decided) -> usize {
    let Decision { reason, rule, messages, suggestions, trace, .. } = &decided.decision;
    let rule_bytes = |rule: &Option<RuleRef>| rule.as_ref().map_or(0, RuleRef::size);
    let mut bytes = ITEM_BYTES + decided.id.len() + reason.len() + rule_bytes(rule);
    if let Some(shadow) = &decided.decision.shadow {
        bytes += ITEM_BYTES + shadow.reason.len() + rule_bytes(&shadow.rule);
    }
    for message in messages {
        bytes += ITEM_BYTES + message.len();
    }
    for each in suggestions {
        bytes += ITEM_BYTES + each.tool.len() + each.pattern.len() + each.narrow_pattern.len();
    }
    for step in trace {
        bytes += ITEM_BYTES + step.subject.len() + rule_bytes(&step.rule);
    }
    for look in &decided.decision.looks {
        let lists = [&look.steps, &look.skipped_folders, &look.names, &look.wanted];
        bytes += ITEM_BYTES + look.root.len() + look.root_alias.len();
        bytes += lists.into_iter().flatten().map(|text| 4 + text.len()).sum::<usize>();
    }
    bytes
}
