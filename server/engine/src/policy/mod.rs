//! One rule model, compiled to immutable layers.
#![allow(unused, clippy::todo)]

pub mod rule;
mod settings;

use std::sync::Arc;

pub use settings::Settings;

use crate::format::Diagnostic;
use crate::{InvalidRequest, Judgement, Mode, Request, Scratch};

/// Which of the three layers a set of files is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Applies to every tenant.
    Baseline,
    /// One tenant's own.
    Tenant,
    /// One kind of agent within a tenant.
    Profile,
}

/// The compiled files of one folder. The default is a folder with no files.
#[derive(Debug, Default)]
pub struct Layer {}

impl Layer {
    /// Reads and compiles `(name, text)` files, in the order given. A name is the file's path
    /// within the policy folder; one that ends in `callgate.yaml` holds settings.
    pub fn load<'a>(
        level: Level,
        files: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, Vec<Diagnostic>> {
        Ok(Self {})
    }

    /// What the files say that was not honoured as written.
    pub fn warnings(&self) -> &[Diagnostic] {
        &[]
    }
}

/// The layers that apply to one tenant and profile. The default is the built-in defaults alone.
#[derive(Clone, Debug, Default)]
pub struct Policy {}

impl Policy {
    /// A policy of the baseline alone.
    pub fn new(baseline: Arc<Layer>) -> Self {
        Self {}
    }

    /// This policy with a tenant's layer inside it. Fails if the tenant redefines a tool.
    pub fn with_tenant(&self, name: &str, layer: Arc<Layer>) -> Result<Self, Vec<Diagnostic>> {
        Ok(Self {})
    }

    /// This policy with a profile's layer inside it. Fails if the profile redefines a tool.
    pub fn with_profile(&self, layer: Arc<Layer>) -> Result<Self, Vec<Diagnostic>> {
        Ok(Self {})
    }

    /// A hash of the content of every layer, the same on every replica.
    pub fn revision(&self) -> &str {
        ""
    }

    /// Whether every layer lets callers ask for `mode`.
    pub fn permits(&self, mode: Mode) -> bool {
        true
    }

    /// The first name of the row that `tool` is in, if the tool table knows it.
    pub fn canonical_tool(&self, tool: &str) -> Option<&str> {
        None
    }

    /// Every name that the tool table knows.
    pub fn tool_names(&self) -> impl Iterator<Item = &str> {
        std::iter::empty()
    }

    /// The JSON input that gives `tool` the one `subject`, such as `{"command": "ls"}`.
    pub fn input_for(&self, tool: &str, subject: &str) -> Option<String> {
        None
    }

    /// Reads the call and applies the guard and the rules: all that needs no session.
    pub fn judge<'a>(
        &'a self,
        scratch: &'a Scratch,
        request: &Request<'a>,
    ) -> Result<Judgement<'a>, InvalidRequest> {
        todo!()
    }

    /// Decides a call that has no session.
    pub fn decide(&self, request: &Request<'_>) -> Result<crate::Decision, InvalidRequest> {
        Ok(self.judge(&Scratch::default(), request)?.conclude(&crate::Standing::default()))
    }
}
