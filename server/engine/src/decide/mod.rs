//! Decides a call.
//!
//! ```text
//! judgement: read → guard → each layer → defaults                needs no session
//! conclude:  past → grants → mode → holds → answers → headless   needs the session's state
//! ```

mod boundary;
mod conclude;
mod conditional;
mod credentials;
mod defer;
mod explain;
mod grants;
mod inspect;
mod judge;
mod judgement;
mod outline;
mod passes;
mod past;
mod reason;
mod roles;
mod rule_fields;
mod ruling;
mod sets;
mod shadow;
mod suggest;
mod survey;
mod typed;

use callgate_model::{Arena, Budget, Scratch};

pub use conclude::{Answer, SessionState};
pub use grants::{Grants, InvalidGrant};
pub use judgement::Judgement;
pub use outline::{Outline, TouchedPath};
pub use past::Past;
pub(crate) use past::{Concern, Count, Prospect};
pub use rule_fields::RuleFields;
pub use survey::Survey;

use crate::decision::Decision;
use crate::policy::Policy;
use crate::request::{InvalidRequest, Request};

/// Judges a call and concludes it at once, as the linter and tests do. A service puts the call to its
/// session between the two steps.
pub fn decide_without_session(
    policy: &Policy,
    request: &Request<'_>,
    budget: &Budget,
) -> Result<Decision, InvalidRequest> {
    let arena = Arena::new();
    let judgement = Judgement::new(Scratch { arena: &arena, budget }, policy, request)?;
    Ok(judgement.conclude(&SessionState::default()))
}

/// Reads the built-in tables now, so that the first call does not wait for them.
pub fn warm_up() {
    callgate_shell::warm_up();
    let policy = Policy::default();
    policy.guard().compile_all(&Budget::for_policy());
    // To list the tools reads each one's row.
    policy.tool_names().for_each(drop);
    let request =
        Request { tool: "bash", input_json: r#"{"command": "true"}"#, ..Request::default() };
    drop(decide_without_session(&policy, &request, &Budget::for_request()));
}
