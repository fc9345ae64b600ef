//! What one caller may do.

use callgate_engine::{Mode, Policy};
use serde::{Deserialize, Serialize};
use tonic::Status;

/// A set of RPCs. No role includes another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Decide, DecideBatch, ResetTurn and EndSession.
    Decide,
    /// Grant, Resolve, ListGrants and RevokeGrant.
    Grant,
    /// AdminService.
    Admin,
}

/// The holder of a key. A refusal rests on the key alone, so it tells nothing of other tenants.
#[derive(Debug)]
pub struct Caller {
    /// The key's name. Empty on a server without keys.
    pub name: String,
    /// The one tenant that it may name, if it is bound.
    pub tenant: Option<String>,
    /// The one profile that it may name, if it is bound.
    pub profile: Option<String>,
    /// What it may call.
    pub roles: Vec<Role>,
    /// The modes that it may ask for, besides standard.
    pub modes: Vec<Mode>,
}

impl Caller {
    /// Any caller of a server without keys.
    pub fn unrestricted() -> Self {
        Self {
            name: String::new(),
            tenant: None,
            profile: None,
            roles: vec![Role::Decide, Role::Grant, Role::Admin],
            modes: vec![Mode::Yolo, Mode::Bypass],
        }
    }

    /// Whether the caller showed a key.
    pub fn has_key(&self) -> bool {
        !self.name.is_empty()
    }

    /// Checks that the caller has `role`.
    pub fn require(&self, role: Role) -> Result<(), Status> {
        if self.roles.contains(&role) {
            return Ok(());
        }
        Err(Status::permission_denied(format!("this key lacks the {role:?} role").to_lowercase()))
    }

    /// The tenant that a request's `tenant` field means.
    pub fn tenant<'a>(&'a self, named: &'a str) -> Result<&'a str, Status> {
        within("tenant", self.tenant.as_deref(), named)
    }

    /// The profile that a request's `profile` field means.
    pub fn profile<'a>(&'a self, named: &'a str) -> Result<&'a str, Status> {
        within("profile", self.profile.as_deref(), named)
    }

    /// Checks that the key and every layer of the policy permit `mode`.
    pub fn require_mode(&self, mode: Mode, policy: &Policy) -> Result<(), Status> {
        let objector = match mode {
            Mode::Standard => return Ok(()),
            _ if !self.modes.contains(&mode) => "this key",
            _ if !policy.permits(mode) => "the policy's `modes` setting",
            _ => return Ok(()),
        };
        let message = format!("mode: {objector} does not permit {mode:?}");
        Err(Status::permission_denied(message.to_lowercase()))
    }
}

fn within<'a>(field: &str, bound: Option<&'a str>, named: &'a str) -> Result<&'a str, Status> {
    match bound {
        None => Ok(named),
        Some(own) if named.is_empty() || named == own => Ok(own),
        Some(own) => {
            Err(Status::permission_denied(format!("{field}: this key is bound to {own:?}")))
        }
    }
}
