//! Records many calls of one tenant on one trip.

use callgate_engine::Judgement;
use callgate_engine::session::{CallScope, Event, RecordedCall, Secret, Store};
use foldhash::HashMap;

use super::copies::SessionKey;
use super::shared::{SharedStore, StoreFailure};
use super::trip::{LogAction, Visited};
use crate::service::error::Error;
use crate::service::job::Job;

/// A call that is to be recorded together with others.
pub struct Offer<'a> {
    pub scope: &'a CallScope<'a>,
    pub judgement: &'a Judgement<'a>,
    /// Left empty if its session has not taken it, nor then any later call.
    pub recorded: &'a mut Option<Result<RecordedCall, Error>>,
}

/// The calls of one session, in their order.
struct SessionCalls<'a> {
    key: SessionKey,
    offers: Vec<Offer<'a>>,
    events: Vec<Event>,
}

/// What a trip did for one session. None if it left that session out.
type Outcome = Option<Result<Visited, StoreFailure>>;

impl SharedStore {
    /// Records as many of a tenant's calls as one trip can, in `fallback` if the store fails them.
    pub async fn record_together(
        &self,
        job: &Job,
        tenant: &str,
        offers: Vec<Offer<'_>>,
        fallback: &Store,
    ) {
        let secret = self.secret(tenant);
        let sessions = self.by_session(&secret, offers);
        let outcomes = match self.visit_sessions(job, tenant, secret, &sessions).await {
            Ok(outcomes) => outcomes,
            Err(StoreFailure::Rekeyed) => return,
            // The store may have taken them, so they are not sent again.
            Err(failure) => {
                let offers = sessions.into_iter().flat_map(|session| session.offers).collect();
                return self.degrade(failure, offers, fallback).await;
            }
        };
        for (SessionCalls { offers, events, .. }, outcome) in sessions.into_iter().zip(outcomes) {
            match outcome {
                Some(Ok(Visited { results, .. })) => {
                    for ((offer, event), result) in offers.into_iter().zip(events).zip(results) {
                        let recorded = result.map(|it| RecordedCall::new(secret, event, it));
                        *offer.recorded = Some(recorded.map_err(Error::from));
                    }
                }
                // Where there is no room for all, there may be for some.
                None | Some(Err(StoreFailure::NoRoom { .. } | StoreFailure::Refused(_))) => {}
                Some(Err(failure)) => self.degrade(failure, offers, fallback).await,
            }
        }
    }

    /// In the order of each session's first call.
    fn by_session<'a>(&self, secret: &Secret, offers: Vec<Offer<'a>>) -> Vec<SessionCalls<'a>> {
        let (mut sessions, mut places) = (Vec::new(), HashMap::default());
        for offer in offers {
            let name = offer.scope.name;
            let place = *places.entry(name.session).or_insert_with(|| {
                let key = secret.session_key(name);
                sessions.push(SessionCalls { key, offers: Vec::new(), events: Vec::new() });
                sessions.len() - 1
            });
            if let Some(session) = sessions.get_mut(place) {
                session.events.push(self.call_event(secret, offer.scope, offer.judgement));
                session.offers.push(offer);
            }
        }
        sessions
    }

    /// It waits for the first session alone, and leaves out any other that is busy. So no trip
    /// holds one session while it waits for another.
    async fn visit_sessions(
        &self,
        job: &Job,
        tenant: &str,
        secret: Secret,
        sessions: &[SessionCalls<'_>],
    ) -> Result<Vec<Outcome>, StoreFailure> {
        let (mut visits, mut is_visited) = (Vec::new(), Vec::new());
        for SessionCalls { key, events, .. } in sessions {
            let visit = if visits.is_empty() {
                match self.visit(*key, LogAction::Record(events)).await {
                    Ok(visit) => Some(visit),
                    Err(crowded) => return Ok(vec![Some(Err(crowded))]),
                }
            } else {
                self.try_visit(*key, LogAction::Record(events))
            };
            is_visited.push(visit.is_some());
            visits.extend(visit);
        }
        let mut visited = self.trip_to_all(job, tenant, secret, &mut visits).await?.into_iter();
        Ok(is_visited.into_iter().map(|is| if is { visited.next() } else { None }).collect())
    }

    async fn degrade(&self, failure: StoreFailure, offers: Vec<Offer<'_>>, fallback: &Store) {
        self.report(failure);
        for Offer { scope, judgement, recorded } in offers {
            *recorded = Some(self.record_degraded(scope, judgement, fallback).await);
        }
    }
}
