//! What agents send, and what each reply must be.

use anyhow::{Context, Result, ensure};
use callgate_client::{Cause, Decision, json};
use callgate_engine::Verdict::{Allow, Ask, Deny};
use callgate_proto::v1::DecideRequest;
use futures_util::future::try_join_all;

use super::conversation::Conversation;
use super::reviewer::{NOTE, TO_APPROVE, TO_REJECT};
use super::until;
use crate::servers::callgate::{request, shell_request, verdict};

const RECORDED_CALLS: usize = 10;
/// By `rules.yaml`, each of these may be called three times, with an amount of 30.
const LIMITED_TOOLS: [&str; 2] = ["export", "refund"];
const LIMIT: usize = 3;

impl Conversation<'_> {
    /// A short conversation that does a little of everything.
    pub async fn hold(&self) -> Result<()> {
        self.make_recorded_calls().await?;
        self.grant_and_revoke().await?;
        self.get_approval().await?;
        self.wait_for_the_reviewer().await?;
        self.repeat().await?;
        self.race_for_the_limits().await?;
        self.get_marked().await?;
        self.leave().await
    }

    /// Uses up its limits and gets marked, and then tries them again until the soak is over.
    pub async fn outlast_the_store(&self) -> Result<()> {
        let is_at_its_limits = self.race_for_the_limits().await?;
        let is_marked = self.get_marked().await?;
        ensure!(is_at_its_limits && is_marked, "the store was away from the start");
        while self.site.soak.is_on() {
            self.expect(email(), Ask, Ask).await?;
            for tool in LIMITED_TOOLS {
                self.expect(limited(tool, 0), Deny, Ask).await?;
            }
        }
        let last = self.expect(email(), Ask, Ask).await?;
        let is_held = last.cause == Cause::UnknownPast;
        ensure!(is_held || !self.site.uses_store, "a lost session is taken as known: {last:?}");
        Ok(())
    }

    /// Waits for an answer through `outage`, after which its ask must come back and be approved.
    pub async fn wait_through(&self, outage: impl Future<Output = Result<()>>) -> Result<()> {
        let listed = async || Ok(self.asks().await?.and_then(|mut ids| ids.pop()));
        let reviewer = async {
            let lost = until("the ask is in the inbox", listed).await?;
            outage.await?;
            let approved = async || {
                let Some(id) = listed().await? else { return Ok(None) };
                ensure!(id != lost, "an ask outlived its store");
                self.excuse(self.session.resolve(&id, true).await)
            };
            until("the ask comes back", approved).await
        };
        let (decision, ()) = tokio::try_join!(self.decide(reviewed("just wait"), true), reviewer)?;
        ensure!(decision.cause == Cause::Approval, "a wait through the outage got {decision:?}");
        Ok(())
    }

    async fn make_recorded_calls(&self) -> Result<()> {
        let calls = &self.site.soak.bench.calls;
        let recorded = calls.iter().cycle().skip(self.number * RECORDED_CALLS % calls.len());
        for call in recorded.take(RECORDED_CALLS) {
            self.expect(call.recorded.alone(), call.verdict, call.verdict).await?;
        }
        Ok(())
    }

    async fn grant_and_revoke(&self) -> Result<()> {
        self.expect(shell_request("make lint"), Ask, Ask).await?;
        if let Some(ids) = self.excuse(self.session.grant(&[("bash", "make *")], None).await)? {
            self.expect(shell_request("make lint"), Allow, Ask).await?;
            let id = ids.first().context("no grant was made")?;
            if self.excuse(self.session.revoke(id).await)?.is_some() {
                self.expect(shell_request("make lint"), Ask, Ask).await?;
            }
        }
        Ok(())
    }

    /// Nobody waits for this answer, so only `Resolve` can take the ask out of the inbox.
    async fn get_approval(&self) -> Result<()> {
        let deploy = || shell_request("just deploy");
        let ask = self.expect(DecideRequest { review: true, ..deploy() }, Ask, Ask).await?;
        let is_listed = self.asks().await?.is_some_and(|ids| ids.contains(&ask.id));
        ensure!(is_listed || self.may_be_forgotten(), "an ask is not in the inbox");
        if self.excuse(self.session.resolve(&ask.id, true).await)?.is_some() {
            self.expect_no_asks("it was answered").await?;
            self.expect(deploy(), Allow, Ask).await?;
            // Unless the store was away for that call, the approval is spent.
            let if_unspent = if self.was_degraded() { Allow } else { Ask };
            self.expect(deploy(), Ask, if_unspent).await?;
        }
        Ok(())
    }

    async fn wait_for_the_reviewer(&self) -> Result<()> {
        for (command, right, cause) in
            [(TO_APPROVE, Allow, Cause::Approval), (TO_REJECT, Deny, Cause::Rejected)]
        {
            let decision = self.decide(reviewed(command), true).await?;
            let has_its_note = right == Allow || decision.reason.contains(NOTE);
            // Whatever the store does, a wait ends with the reviewer's answer.
            let is_right = verdict(&decision) == right && decision.cause == cause && has_its_note;
            ensure!(is_right, "a wait for `{command}` got {decision:?}");
            self.expect(DecideRequest { review: false, ..reviewed(command) }, Deny, Ask).await?;
        }
        self.expect_no_asks("it was answered").await
    }

    async fn repeat(&self) -> Result<()> {
        let repeat = || DecideRequest { turn: "repeats".into(), ..shell_request("ls") };
        self.expect(repeat(), Allow, Allow).await?;
        self.expect(repeat(), Allow, Allow).await?;
        self.expect(repeat(), Ask, Allow).await?;
        self.excuse(self.session.reset_turn().await)?;
        self.expect(repeat(), Allow, Ask).await?;
        Ok(())
    }

    /// Makes too many calls at once. Returns whether as many were allowed as may be.
    async fn race_for_the_limits(&self) -> Result<bool> {
        let mut is_at_its_limits = true;
        for tool in LIMITED_TOOLS {
            let calls = (0..LIMIT + 2).map(|number| self.decide(limited(tool, number), false));
            let decisions = try_join_all(calls).await?;
            let count = |wanted| decisions.iter().filter(|each| verdict(each) == wanted).count();
            let is_exact = (count(Allow), count(Ask)) == (LIMIT, 0);
            let only_holds =
                |each: &Decision| verdict(each) != Ask || each.cause == Cause::UnknownPast;
            let is_safe = count(Allow) <= LIMIT && decisions.iter().all(only_holds);
            ensure!(is_exact || (is_safe && self.may_be_forgotten()), "{tool} got {decisions:?}");
            is_at_its_limits &= count(Allow) == LIMIT;
        }
        Ok(is_at_its_limits)
    }

    /// Returns whether it was let read what marks it.
    async fn get_marked(&self) -> Result<bool> {
        self.expect(email(), Allow, Ask).await?;
        let has_read =
            verdict(&self.expect(request("read_ticket", "{}"), Allow, Ask).await?) == Allow;
        if has_read {
            self.expect(email(), Ask, Ask).await?;
        }
        Ok(has_read)
    }

    /// Leaves an ask behind. It goes with its session, which is ended or left to expire.
    async fn leave(&self) -> Result<()> {
        self.expect(reviewed("just linger"), Ask, Ask).await?;
        if self.number.is_multiple_of(3) && self.excuse(self.session.end().await)?.is_some() {
            self.expect_no_asks("its session ended").await?;
        }
        Ok(())
    }

    async fn expect_no_asks(&self, since: &str) -> Result<()> {
        let asks = self.asks().await?.unwrap_or_default();
        ensure!(asks.is_empty() || self.was_degraded(), "an ask stays, though {since}: {asks:?}");
        Ok(())
    }
}

fn reviewed(command: &str) -> DecideRequest {
    DecideRequest { review: true, call_id: command.into(), ..shell_request(command) }
}

fn limited(tool: &str, number: usize) -> DecideRequest {
    request(tool, &json!({"amount": 30, "order": number}).to_string())
}

fn email() -> DecideRequest {
    request("send_email", r#"{"to": "ana@example.com"}"#)
}
