//! An agent that holds one short conversation after another, and knows what each reply must be.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use callgate_client::{Client, Code, Error, Session};
use callgate_engine::Verdict::{self, Allow, Ask};
use callgate_proto::v1::DecideRequest;
use tokio::time::sleep;

use super::{AGENTS, SESSION_IDLE, Soak, Store, TENANTS};
use crate::servers::callgate::{self, shell_request};
use crate::workload::traffic;

/// Between one agent's calls.
const PAUSE: Duration = Duration::from_millis(20);
const RECORDED_CALLS: usize = 10;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub sessions: usize,
    pub decisions: usize,
    pub disturbed: usize,
}

pub struct Agent<'a> {
    pub soak: &'a Soak<'a>,
    pub client: &'a Client,
    pub number: usize,
    pub uses_store: bool,
    pub tally: &'a Cell<Tally>,
}

struct Conversation<'a> {
    agent: &'a Agent<'a>,
    number: usize,
    session: Session,
    started: Instant,
    store: Store,
    /// The server said that its store did not answer.
    degraded: bool,
    decisions: usize,
}

impl Agent<'_> {
    pub async fn run(self) -> Result<()> {
        for number in (self.number..).step_by(AGENTS).take_while(|_| self.soak.is_on()) {
            let (tenant, id) = names(number);
            let mut talk = Conversation {
                agent: &self,
                number,
                session: self.client.session(&id).tenant(tenant),
                started: Instant::now(),
                store: self.soak.store.get(),
                degraded: false,
                decisions: 0,
            };
            talk.hold().await.with_context(|| format!("{id}, on Valkey: {}", self.uses_store))?;
            self.tally.update(|Tally { sessions, decisions, disturbed }| Tally {
                sessions: sessions + 1,
                decisions: decisions + talk.decisions,
                disturbed: disturbed + usize::from(talk.may_be_forgotten()),
            });
        }
        Ok(())
    }
}

fn names(conversation: usize) -> (String, String) {
    (traffic::tenant(conversation % TENANTS), format!("conversation-{conversation}"))
}

impl Conversation<'_> {
    async fn hold(&mut self) -> Result<()> {
        let calls = &self.agent.soak.bench.calls;
        let recorded = calls.iter().cycle().skip(self.number * RECORDED_CALLS % calls.len());
        for call in recorded.take(RECORDED_CALLS) {
            self.expect(call.recorded.alone(), call.verdict, call.verdict).await?;
        }

        self.expect(shell_request("make lint"), Ask, Ask).await?;
        if let Some(ids) = self.change(self.session.grant(&[("bash", "make *")], None).await)? {
            self.expect(shell_request("make lint"), Allow, Ask).await?;
            let id = ids.first().context("no grant was made")?;
            if self.change(self.session.revoke(id).await)?.is_some() {
                self.expect(shell_request("make lint"), Ask, Ask).await?;
            }
        }

        let ask = self.expect(shell_request("just deploy"), Ask, Ask).await?;
        if self.change(self.session.resolve(&ask, true).await)?.is_some() {
            self.expect(shell_request("just deploy"), Allow, Ask).await?;
            // Unless the store was away for that call, the approval is spent.
            let if_unspent = if self.degraded { Allow } else { Ask };
            self.expect(shell_request("just deploy"), Ask, if_unspent).await?;
        }

        let repeat = || DecideRequest { turn: "repeats".into(), ..shell_request("ls") };
        self.expect(repeat(), Allow, Allow).await?;
        self.expect(repeat(), Allow, Allow).await?;
        self.expect(repeat(), Ask, Allow).await?;
        self.change(self.session.reset_turn().await)?;
        self.expect(repeat(), Allow, Ask).await?;

        // The others are left to expire.
        if self.number.is_multiple_of(3) {
            self.change(self.session.end().await)?;
        }
        Ok(())
    }

    /// Decides a call, in a turn of its own unless it names one, and returns the decision's id.
    async fn expect(
        &mut self,
        mut request: DecideRequest,
        verdict: Verdict,
        if_forgotten: Verdict,
    ) -> Result<String> {
        sleep(PAUSE).await;
        self.decisions += 1;
        (request.tenant, request.session) = names(self.number);
        if request.turn.is_empty() {
            request.turn = self.decisions.to_string();
        }
        let input = request.input_json.clone();
        let decision = self.agent.client.decide(request).await?;
        ensure!(self.agent.uses_store || !decision.degraded, "degraded, with no store");
        self.degraded |= decision.degraded;
        let got = callgate::verdict(&decision);
        let is_right = got == verdict || (got == if_forgotten && self.may_be_forgotten());
        ensure!(is_right, "call {}, {input}, should be {verdict:?}: {decision:?}", self.decisions);
        Ok(decision.id)
    }

    /// The result of a change to the session, or none if losing the store excuses its failure.
    fn change<T>(&mut self, result: Result<T, Error>) -> Result<Option<T>> {
        match result {
            Err(Error::Refused { code: Code::Unavailable, .. }) if self.agent.uses_store => {
                self.degraded = true;
            }
            Err(Error::Refused { code: Code::NotFound, .. }) if self.may_be_forgotten() => {}
            other => return Ok(Some(other?)),
        }
        Ok(None)
    }

    /// Whether the server may rightly have lost, or not seen, some of this session.
    fn may_be_forgotten(&self) -> bool {
        let store = self.agent.soak.store.get();
        let met_the_restart = store == Store::Down || store != self.store;
        self.degraded
            || (self.agent.uses_store && met_the_restart)
            || self.started.elapsed() >= SESSION_IDLE
    }
}
