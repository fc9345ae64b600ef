//! A call as a session knows it: keyed hashes in place of its text.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::fingerprint::hash_input;
use super::{CallScope, Secret};
use crate::{Context, Judgement, Principal};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct HashedCall {
    pub agent: u64,
    pub turn: Option<u64>,
    /// The tool and its input: what a repeat has in common.
    pub content: u64,
    /// The same, as an answer knows them.
    pub identity: u64,
    /// The context, the profile and the end user. An approval is for one place only.
    pub place: u64,
    /// The identity with the `call_id`, if there is one.
    pub call_id: Option<u64>,
    /// The identity and the place with the `request_id`, if there is one.
    pub request_id: Option<u64>,
    pub kind: CallKind,
}

/// How the repeat guard takes a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum CallKind {
    /// Never counted.
    Poll,
    /// Counted until the next new edit.
    Plain,
    /// Counted through the turn. A new one is progress.
    Edit,
    /// An edit that is denied, and so is no progress, unless a grant or an approval lifts it.
    DoubtfulEdit,
}

impl HashedCall {
    pub fn new(secret: &Secret, scope: &CallScope<'_>, judgement: &Judgement<'_>) -> Self {
        let request = judgement.request();
        let input = hash_input(secret, judgement);
        let identity = secret.hash((judgement.tool_for_answers(), input.for_answers));
        let Context { workspace, cwd, home, resolved_paths, .. } = request.context;
        let mut links = SmallVec::<[_; 4]>::from_slice(resolved_paths);
        links.sort_unstable();
        let mut place = secret.hash((scope.profile, workspace, cwd, home, links.as_slice()));
        if let Some(Principal { id, roles, attributes }) = request.principal {
            place = secret.hash((place, id, BTreeSet::from_iter(roles), attributes));
        }
        let with_id = |place: Option<u64>, id: &str| {
            (!id.is_empty()).then(|| secret.hash((identity, scope.name, place, id)))
        };
        Self {
            agent: secret.hash(scope.agent),
            turn: secret.hash_if_given(scope.turn),
            content: secret.hash((judgement.tool(), input.for_repeats)),
            identity,
            place,
            call_id: with_id(None, scope.call_id),
            request_id: with_id(Some(place), scope.request_id),
            kind: CallKind::of(judgement),
        }
    }

    /// What its retries have in common, if they can be told from repeats.
    pub fn retry_key(&self) -> Option<u64> {
        self.call_id.or(self.request_id)
    }
}

impl CallKind {
    fn of(judgement: &Judgement<'_>) -> Self {
        if judgement.is_poll() {
            Self::Poll
        } else if !judgement.writes() || judgement.repeats_across_edits() {
            Self::Plain
        } else if judgement.is_unanswerable() {
            Self::DoubtfulEdit
        } else {
            Self::Edit
        }
    }
}
