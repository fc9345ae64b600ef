//! One conversation's calls, grants and turns.

use std::time::Duration;

use crate::client::{Resend, Service, random_id};
use crate::{Client, Decision, Error, Mode, Outcome, Verdict, v1};

/// One tool call.
#[derive(Clone, Debug)]
#[must_use]
pub struct Call(v1::DecideRequest);

impl Call {
    /// A call whose input is a JSON object: a [`json!`](crate::json) value, or its text.
    pub fn new(tool: impl Into<String>, input: impl ToString) -> Self {
        let (tool, input_json) = (tool.into(), input.to_string());
        Self(v1::DecideRequest { tool, input_json, ..Default::default() })
    }

    /// Names the call. Deciding it again is then no repeat, and once it has run on an approval it
    /// is denied.
    pub fn id(mut self, id: impl Into<String>) -> Self {
        self.0.call_id = id.into();
        self
    }

    /// Names the call's turn. A new value clears the agent's repeat counts.
    pub fn turn(mut self, turn: impl Into<String>) -> Self {
        self.0.turn = turn.into();
        self
    }

    /// Decides it without changing the session.
    pub fn dry_run(mut self) -> Self {
        self.0.dry_run = true;
        self
    }

    /// Asks for [`Decision::trace`].
    pub fn explain(mut self) -> Self {
        self.0.explain = true;
        self
    }
}

/// Which of a suggestion's two patterns to grant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breadth {
    /// Such as `git *`.
    Usual,
    /// Such as `git status *`.
    Narrow,
}

impl Breadth {
    /// The suggestion's pattern of this breadth.
    pub fn of(self, suggestion: &v1::Suggestion) -> &str {
        match self {
            Self::Usual => &suggestion.pattern,
            Self::Narrow => &suggestion.narrow_pattern,
        }
    }
}

/// A handle on one conversation. Made by [`Client::session`]; clone it for a subagent.
#[derive(Clone, Debug)]
#[must_use]
pub struct Session {
    client: Client,
    id: String,
    tenant: String,
    profile: String,
    agent: String,
    actor: String,
    context: v1::Context,
    principal: Option<v1::Principal>,
    mode: Mode,
    headless: bool,
    can_look: bool,
    review: bool,
    /// How long to wait for a reviewer, if at all.
    patience: Option<Duration>,
}

/// What all of the handle's calls share.
impl Session {
    pub(crate) fn new(client: Client, id: String) -> Self {
        Self {
            client,
            id,
            tenant: String::new(),
            profile: String::new(),
            agent: String::new(),
            actor: String::new(),
            context: v1::Context::default(),
            principal: None,
            mode: Mode::default(),
            headless: false,
            can_look: false,
            review: false,
            patience: None,
        }
    }

    /// Whose policy applies. The default is the key's own tenant, or else the baseline alone.
    pub fn tenant(self, tenant: impl Into<String>) -> Self {
        Self { tenant: tenant.into(), ..self }
    }

    /// The kind of agent, whose rules are added to the tenant's.
    pub fn profile(self, profile: impl Into<String>) -> Self {
        Self { profile: profile.into(), ..self }
    }

    /// The subagent, which has its own repeat counts and shares the grants.
    pub fn agent(self, agent: impl Into<String>) -> Self {
        Self { agent: agent.into(), ..self }
    }

    /// Who answers prompts, for the audit log.
    pub fn actor(self, actor: impl Into<String>) -> Self {
        Self { actor: actor.into(), ..self }
    }

    /// The project's root, absolute.
    pub fn workspace(mut self, workspace: impl Into<String>) -> Self {
        self.context.workspace = workspace.into();
        self
    }

    /// The workspace, working directory, home and resolved symlinks, all at once.
    pub fn context(self, context: v1::Context) -> Self {
        Self { context, ..self }
    }

    /// The end user whom the agent works for.
    pub fn principal(self, principal: v1::Principal) -> Self {
        Self { principal: Some(principal), ..self }
    }

    /// How far asks are waived.
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Says that nobody can answer a prompt, so that an ask becomes a deny.
    pub fn headless(self) -> Self {
        Self { headless: true, ..self }
    }

    /// Also puts asks before the tenant's reviewers, even if it is headless.
    pub fn review(self) -> Self {
        Self { review: true, ..self }
    }

    /// The same, and has [`Self::decide`] and [`Self::run`] wait for the answer, also through a
    /// restart of the server. They give an ask only once it has expired or `patience` is over.
    pub fn wait_for_reviewers(self, patience: Duration) -> Self {
        Self { patience: Some(patience), ..self.review() }
    }

    /// Says that the calls run on this machine, so that what is on its disk decides globs and searches.
    pub fn on_this_disk(self) -> Self {
        Self { can_look: true, ..self }
    }
}

/// Starting.
impl Session {
    /// Starts a session under a new, random id, and returns a handle on it with these settings.
    /// Limits and marks need a session that was started.
    pub async fn start_new(self) -> Result<Self, Error> {
        let started = Self { id: random_id()?, ..self };
        started.start().await?;
        Ok(started)
    }

    /// Starts the session under an id that was just minted elsewhere. Never call it for a
    /// conversation that is resumed: if its session was lost, it would come back clean.
    pub async fn start(&self) -> Result<(), Error> {
        let (tenant, session) = self.name();
        let request = v1::StartSessionRequest { tenant, session };
        let send =
            |mut service: Service, request| async move { service.start_session(request).await };
        self.client.call(Resend::Freely, request, send).await.map(drop)
    }

    /// The id, by which [`Client::session`] takes the conversation up again.
    pub fn id(&self) -> &str {
        &self.id
    }
}

/// Deciding.
impl Session {
    /// Decides one call.
    pub async fn decide(&self, call: &Call) -> Result<Decision, Error> {
        match self.patience {
            Some(patience) => self.client.decide_and_wait(self.request(call), patience).await,
            None => self.client.decide(self.request(call)).await,
        }
    }

    /// Decides calls in order, under one revision of the policies. Each gets its own result.
    pub async fn decide_batch(
        &self,
        calls: &[Call],
    ) -> Result<Vec<Result<Decision, Error>>, Error> {
        self.client.decide_batch(calls.iter().map(|call| self.request(call)).collect()).await
    }

    /// Decides the call, and runs `tool` only if it is allowed.
    pub async fn run<F: Future>(
        &self,
        call: &Call,
        tool: impl FnOnce() -> F,
    ) -> Result<Outcome<F::Output>, Error> {
        let decision = self.decide(call).await?;
        Ok(match decision.verdict {
            Verdict::Allow => Outcome::Ran(tool().await, decision),
            Verdict::Ask => Outcome::Ask(decision),
            Verdict::Deny => Outcome::Deny(decision),
        })
    }

    fn request(&self, Call(call): &Call) -> v1::DecideRequest {
        v1::DecideRequest {
            tenant: self.tenant.clone(),
            profile: self.profile.clone(),
            session: self.id.clone(),
            agent: self.agent.clone(),
            context: Some(self.context.clone()),
            principal: self.principal.clone(),
            mode: self.mode.into(),
            headless: self.headless,
            can_look: self.can_look,
            review: self.review,
            ..call.clone()
        }
    }
}

/// Answering prompts, and turns.
impl Session {
    /// Grants what an ask suggests, if anything, and returns the grants' ids.
    pub async fn grant_suggested(
        &self,
        decision: &Decision,
        breadth: Breadth,
    ) -> Result<Vec<String>, Error> {
        let grants: Vec<_> =
            decision.suggestions.iter().map(|each| (&*each.tool, breadth.of(each))).collect();
        if grants.is_empty() { Ok(Vec::new()) } else { self.grant(&grants, None).await }
    }

    /// Grants `(tool, pattern)` pairs, for `ttl` or as long as the session, and returns their ids.
    pub async fn grant(
        &self,
        grants: &[(&str, &str)],
        ttl: Option<Duration>,
    ) -> Result<Vec<String>, Error> {
        let (tenant, session) = self.name();
        let grants = grants
            .iter()
            .map(|&(tool, pattern)| v1::NewGrant { tool: tool.into(), pattern: pattern.into() })
            .collect();
        let ttl = ttl.map(prost_types::Duration::try_from).transpose();
        let ttl = ttl.map_err(|error| Error::Setup(format!("ttl: {error}")))?;
        let request = v1::GrantRequest { tenant, session, grants, ttl, actor: self.actor.clone() };
        let send = |mut service: Service, request| async move { service.grant(request).await };
        Ok(self.client.call(Resend::IfUnavailable, request, send).await?.grant_ids)
    }

    /// Records a person's answer to an ask. An approval allows that same call once, and a
    /// rejection denies it.
    pub async fn resolve(&self, decision_id: &str, approved: bool) -> Result<(), Error> {
        self.resolve_with_note(decision_id, approved, "").await
    }

    /// The same, with the person's words, which a rejected call's reason carries.
    pub async fn resolve_with_note(
        &self,
        decision_id: &str,
        approved: bool,
        note: &str,
    ) -> Result<(), Error> {
        let (tenant, session) = self.name();
        let (decision_id, actor, note) = (decision_id.into(), self.actor.clone(), note.into());
        let request = v1::ResolveRequest { tenant, session, decision_id, approved, actor, note };
        let send = |mut service: Service, request| async move { service.resolve(request).await };
        self.client.call(Resend::IfUnavailable, request, send).await.map(drop)
    }

    /// Records that an ask was approved at the caller's own prompt, and that its call has run.
    pub async fn record_run(&self, decision_id: &str) -> Result<(), Error> {
        let (tenant, session) = self.name();
        let (decision_id, actor) = (decision_id.into(), self.actor.clone());
        let request = v1::RecordRunRequest { tenant, session, decision_id, actor };
        let send = |mut service: Service, request| async move { service.record_run(request).await };
        self.client.call(Resend::IfUnavailable, request, send).await.map(drop)
    }

    /// The live grants, oldest first.
    pub async fn grants(&self) -> Result<Vec<v1::ActiveGrant>, Error> {
        let (tenant, session) = self.name();
        let request = v1::ListGrantsRequest { tenant, session };
        let send =
            |mut service: Service, request| async move { service.list_grants(request).await };
        Ok(self.client.call(Resend::Freely, request, send).await?.grants)
    }

    /// Withdraws one grant.
    pub async fn revoke(&self, grant_id: &str) -> Result<(), Error> {
        let (tenant, session) = self.name();
        let (grant_id, actor) = (grant_id.into(), self.actor.clone());
        let request = v1::RevokeGrantRequest { tenant, session, grant_id, actor };
        let send =
            |mut service: Service, request| async move { service.revoke_grant(request).await };
        self.client.call(Resend::IfUnavailable, request, send).await.map(drop)
    }

    /// Clears this agent's repeat counts, and keeps the grants.
    pub async fn reset_turn(&self) -> Result<(), Error> {
        let (tenant, session) = self.name();
        let request = v1::ResetTurnRequest { tenant, session, agent: self.agent.clone() };
        let send = |mut service: Service, request| async move { service.reset_turn(request).await };
        self.client.call(Resend::Freely, request, send).await.map(drop)
    }

    /// Has the server forget the session's grants, approvals, counts and marks.
    pub async fn end(&self) -> Result<(), Error> {
        let (tenant, session) = self.name();
        let request = v1::EndSessionRequest { tenant, session };
        let send =
            |mut service: Service, request| async move { service.end_session(request).await };
        self.client.call(Resend::Freely, request, send).await.map(drop)
    }

    fn name(&self) -> (String, String) {
        (self.tenant.clone(), self.id.clone())
    }
}
