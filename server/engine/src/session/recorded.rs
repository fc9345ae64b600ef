//! A call that its session has taken, and that is yet to be concluded.

use super::call::HashedCall;
use super::secret::random_id;
use super::{Applied, CallScope, Decided, Event, Secret};
use crate::{Answer, Judgement, Verdict};

/// What a session says of a call. It may be concluded many times, and still counts once.
/// The default is a call that has no session.
#[derive(Default)]
pub struct RecordedCall {
    /// The call's event, and the key that it was hashed with.
    event: Option<(Event, Secret)>,
    applied: Applied,
}

impl RecordedCall {
    /// `applied` is what came of the call's `event`.
    pub fn new(secret: Secret, event: Event, mut applied: Applied) -> Self {
        if applied.has_approval {
            applied.state.answer = Some(Answer::Approved);
        }
        Self { event: Some((event, secret)), applied }
    }

    /// Notes that the store that has its session does not answer, so that at most a stand-in took it.
    /// `denial` is what was last known of the real session.
    pub fn degrade(&mut self, denial: Option<Answer>) {
        self.applied.has_approval = false;
        self.applied.is_unsettled = false;
        self.applied.state.answer = denial;
        self.applied.state.past = None;
        self.applied.state.degraded = true;
    }

    /// Decides the call. The decision stands only once it needs no [`Self::confirmation`].
    /// An event that comes with it is to be applied then: it records what was not known before.
    pub fn conclude(&self, judgement: &Judgement<'_>) -> (Decided, Option<Event>) {
        let Some((event, secret)) = &self.event else {
            let decision = judgement.conclude(&self.applied.state);
            return (Decided { decision, id: random_id(), degraded: false }, None);
        };
        let (decided, follow_up) = event.conclude(secret, judgement, &self.applied);
        (decided, follow_up.filter(|_| !self.applied.state.degraded))
    }

    /// What all decisions of this call in its session have in common, whatever their verdict. With
    /// no `call_id`, an agent's identical calls are one. None if its session did not take it.
    pub fn call_key(&self, scope: &CallScope<'_>, judgement: &Judgement<'_>) -> Option<u64> {
        let (_, secret) = self.event.as_ref().filter(|_| !self.applied.state.degraded)?;
        let call = HashedCall::new(secret, scope, judgement);
        Some(secret.hash((call.identity, call.place, call.call_id.unwrap_or(call.agent))))
    }

    /// The event that the session must take before a decision with this verdict stands, if any.
    pub fn confirmation(&self, judgement: &Judgement<'_>, verdict: Verdict) -> Option<Event> {
        let (event, _) = self.event.as_ref()?;
        event.confirmation(judgement, &self.applied, verdict)
    }

    /// Takes what came of [`Self::confirmation`], and says whether the decision stands. If not, the
    /// call has to be concluded again.
    #[must_use]
    pub fn confirm(&mut self, confirmed: Applied) -> bool {
        let Self { applied, .. } = self;
        let was_spent = confirmed.state.answer == Some(Answer::Approved) && !confirmed.has_approval;
        applied.has_approval = confirmed.has_approval;
        applied.is_unsettled = confirmed.is_unsettled;
        applied.earlier_ask_number = confirmed.earlier_ask_number;
        applied.state.answer = confirmed.state.answer;
        applied.state.past = confirmed.state.past;
        was_spent
    }
}
