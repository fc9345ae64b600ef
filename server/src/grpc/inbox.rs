//! Between the inbox's types and those of the API.

use std::pin::Pin;

use callgate_engine::Principal;
use callgate_proto::v1::{self, AskChange, AskState};
use futures_util::{Stream, stream};
use tonic::Status;

use super::convert::{cause, rule, suggestion, verdict};
use super::long_calls::LongCall;
use crate::service::inbox::{Ask, AskStep, Change, Ending, Page, Update, Watch};

pub type Updates = Pin<Box<dyn Stream<Item = Result<v1::WatchAsksResponse, Status>> + Send>>;

/// A watch as a stream, which takes an update only when the last one has been sent.
pub fn updates(watch: Watch, place: LongCall) -> Updates {
    Box::pin(stream::try_unfold((watch, place), async |(mut watch, place)| {
        let response = update(watch.next().await?);
        Ok(Some((response, (watch, place))))
    }))
}

pub fn page(from: Page) -> v1::ListAsksResponse {
    v1::ListAsksResponse {
        asks: from.asks.iter().map(|each| ask(each)).collect(),
        next_page_token: from.next.map_or(String::new(), |position| position.to_string()),
    }
}

pub fn state(from: Ending) -> AskState {
    match from {
        Ending::Approved => AskState::Approved,
        Ending::Rejected => AskState::Rejected,
        Ending::Expired => AskState::Expired,
        Ending::Withdrawn => AskState::Unknown,
    }
}

fn update(from: Update) -> v1::WatchAsksResponse {
    let (change, asks) = match from {
        Update::Pending(asks) => (AskChange::Pending, asks.iter().map(|each| ask(each)).collect()),
        Update::CaughtUp => (AskChange::CaughtUp, Vec::new()),
        Update::Changed(change) => match &*change {
            Change::Added(added) => (AskChange::Added, vec![ask(added)]),
            Change::Ended { ending, session, decision_id } => {
                let change = match ending {
                    Ending::Approved => AskChange::Approved,
                    Ending::Rejected => AskChange::Rejected,
                    Ending::Expired | Ending::Withdrawn => AskChange::Expired,
                };
                let (session, decision_id) = (session.clone(), decision_id.clone());
                (change, vec![v1::Ask { decision_id, session, ..v1::Ask::default() }])
            }
        },
    };
    v1::WatchAsksResponse { change: change.into(), asks }
}

fn ask(from: &Ask) -> v1::Ask {
    let from = from.clone();
    let principal = |Principal { id, roles, attributes }| v1::Principal { id, roles, attributes };
    v1::Ask {
        decision_id: from.decision_id,
        session: from.session,
        tool: from.tool,
        input_json: from.input_json,
        reason: from.reason,
        principal: from.principal.map(principal),
        trace: from.trace.into_iter().map(step).collect(),
        suggestions: from.suggestions.into_iter().map(suggestion).collect(),
        create_time: Some(from.created.into()),
        expire_time: Some(from.expires.into()),
        input_cut: from.input_cut,
        input_masked: from.input_masked,
        cause: cause(from.cause).into(),
        rule: from.rule.map(rule),
        profile: from.profile,
        agent: from.agent,
        workspace: from.workspace,
        cwd: from.cwd,
    }
}

fn step(from: AskStep) -> v1::Step {
    v1::Step {
        action: from.action,
        subject: from.subject,
        verdict: verdict(from.verdict).into(),
        cause: cause(from.cause).into(),
        rule: from.rule.map(rule),
    }
}
