//! What one caller may do.

use callgate_engine::Mode;
use serde::{Deserialize, Serialize};

use crate::service::error::Error;

/// A set of RPCs. No role includes another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum KeyRole {
    /// Decide, DecideBatch, AwaitAnswer, RecordRun, StartSession, ResetTurn and EndSession.
    Decide,
    /// Grant, Resolve, ListGrants, RevokeGrant, ListAsks and WatchAsks.
    Grant,
    /// AdminService.
    Admin,
}

impl KeyRole {
    /// As the key file has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Decide => "decide",
            Self::Grant => "grant",
            Self::Admin => "admin",
        }
    }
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
    pub roles: Vec<KeyRole>,
    /// The modes that it may ask for, besides standard.
    pub modes: Vec<Mode>,
    /// The hash of the key that it showed, if it showed one.
    pub key_hash: Option<[u8; 32]>,
}

impl Caller {
    /// Any caller of a server without keys.
    pub fn unrestricted() -> Self {
        Self {
            name: String::new(),
            tenant: None,
            profile: None,
            roles: vec![KeyRole::Decide, KeyRole::Grant, KeyRole::Admin],
            modes: vec![Mode::Yolo, Mode::Bypass],
            key_hash: None,
        }
    }

    /// Whether the caller showed a key.
    pub fn has_key(&self) -> bool {
        !self.name.is_empty()
    }

    /// Checks that the caller has `role`.
    pub fn require(&self, role: KeyRole) -> Result<(), Error> {
        if self.roles.contains(&role) {
            return Ok(());
        }
        Err(Error::denied(format!("this key lacks the {} role", role.name())))
    }

    /// The tenant that a request's `tenant` field means.
    pub fn tenant<'a>(&'a self, named: &'a str) -> Result<&'a str, Error> {
        within("tenant", self.tenant.as_deref(), named)
    }

    /// The profile that a request's `profile` field means.
    pub fn profile<'a>(&'a self, named: &'a str) -> Result<&'a str, Error> {
        within("profile", self.profile.as_deref(), named)
    }

    /// Checks that the key permits `mode`.
    pub fn require_mode(&self, mode: Mode) -> Result<(), Error> {
        if mode == Mode::Standard || self.modes.contains(&mode) {
            return Ok(());
        }
        Err(Error::denied(format!("mode: this key does not permit {mode:?}").to_lowercase()))
    }
}

fn within<'a>(field: &str, bound: Option<&'a str>, named: &'a str) -> Result<&'a str, Error> {
    match bound {
        None => Ok(named),
        Some(own) if named.is_empty() || named == own => Ok(own),
        Some(own) => Err(Error::denied(format!("{field}: this key is bound to {own:?}"))),
    }
}
