//! One rule model, compiled to immutable layers.

mod file;
mod guard;
mod index;
mod layer;
mod matcher;
mod settings;

use std::sync::Arc;

use sha2::{Digest, Sha256};
use smallvec::SmallVec;

pub(crate) use file::{Asked, Cited, Compiled, File, Finding, Query};
pub(crate) use guard::Named as GuardEntry;
pub use layer::{Layer, Level};
pub(crate) use matcher::Match;
pub use settings::Settings;

use crate::call::{Action, ToolName, Tools};
use crate::format::Diagnostic;
use crate::shell::Programs;
use crate::{Decision, InvalidRequest, Judgement, Mode, Request, Scratch, SessionState};
use guard::Guard;
use layer::Setup;

const REPEAT_LIMIT: u32 = 3;

/// The layers that apply to one tenant and profile. The default is the built-in defaults alone.
#[derive(Clone, Debug)]
pub struct Policy {
    /// Outermost first.
    layers: SmallVec<[Arc<Layer>; 3]>,
    /// The guard entries that do not apply to this tenant.
    exempt: Box<[String]>,
    revision: Box<str>,
}

/// A rule's place among all of a policy's: its layer, its file and its number.
pub(crate) type Order = (usize, usize, u32);

impl Default for Policy {
    fn default() -> Self {
        Self::new(Arc::default())
    }
}

impl Policy {
    /// A policy of the baseline alone.
    pub fn new(baseline: Arc<Layer>) -> Self {
        Self::of(smallvec::smallvec![baseline], Box::default())
    }

    fn of(layers: SmallVec<[Arc<Layer>; 3]>, exempt: Box<[String]>) -> Self {
        let mut hash = Sha256::new();
        layers.iter().for_each(|layer| hash.update(layer.digest));
        hash.update(exempt.join(" "));
        let short = hash.finalize().first_chunk().map_or(0, |bytes| u64::from_be_bytes(*bytes));
        Self { layers, exempt, revision: format!("{short:016x}").into() }
    }

    /// This policy with a tenant's layer inside it. Fails if the tenant redefines a tool.
    pub fn with_tenant(&self, name: &str, layer: Arc<Layer>) -> Result<Self, Vec<Diagnostic>> {
        let exempt =
            self.setups().find_map(|setup| setup.settings.guard.as_ref()?.exempt.get(name));
        self.around(layer, exempt.cloned().unwrap_or_default().into())
    }

    /// This policy with a profile's layer inside it. Fails if the profile redefines a tool.
    pub fn with_profile(&self, layer: Arc<Layer>) -> Result<Self, Vec<Diagnostic>> {
        self.around(layer, self.exempt.clone())
    }

    fn around(&self, layer: Arc<Layer>, exempt: Box<[String]>) -> Result<Self, Vec<Diagnostic>> {
        if let Some(setup) = &layer.setup
            && let Some(name) = setup.tools.names().find(|name| self.canonical_tool(name).is_some())
        {
            let message = format!("`tools` cannot redefine `{name}`, which an outer layer defines");
            return Err(vec![Diagnostic::new(&setup.file, message)]);
        }
        Ok(Self::of(self.layers.iter().cloned().chain([layer]).collect(), exempt))
    }

    /// A hash of the content of every layer, the same on every replica.
    pub fn revision(&self) -> &str {
        &self.revision
    }

    /// Whether every layer lets callers ask for `mode`.
    pub fn permits(&self, mode: Mode) -> bool {
        let mut lists = self.setups().filter_map(|setup| setup.settings.modes.as_ref());
        mode == Mode::Standard || lists.all(|modes| modes.contains(&mode))
    }

    /// The first name of the row that `tool` is in, if the tool table knows it.
    pub fn canonical_tool(&self, tool: &str) -> Option<&str> {
        self.tables().find_map(|tools| tools.get(tool)).map(|tool| tool.name())
    }

    /// Every name that the tool table knows.
    pub fn tool_names(&self) -> impl Iterator<Item = &str> {
        self.tables().flat_map(Tools::names)
    }

    /// The JSON input that gives `tool` the one `subject`, such as `{"command": "ls"}`.
    pub fn input_for(&self, tool: &str, subject: &str) -> Option<String> {
        self.tool(tool).row()?.input_for(subject)
    }

    /// Reads the call and applies the guard and the rules: all that needs no session.
    pub fn judge<'a>(
        &'a self,
        scratch: &'a Scratch,
        request: &Request<'a>,
    ) -> Result<Judgement<'a>, InvalidRequest> {
        Judgement::new(&scratch.0, self, request)
    }

    /// Decides a call that has no session.
    pub fn decide(&self, request: &Request<'_>) -> Result<Decision, InvalidRequest> {
        Ok(self.judge(&Scratch::default(), request)?.conclude(&SessionState::default()))
    }

    /// Reads the built-in tables now, so that the first call does not wait for them.
    pub fn warm_up() {
        let request = Request {
            tool: "bash",
            input_json: r#"{"command": "A=1 true < a"}"#,
            ..Request::default()
        };
        drop(Self::default().decide(&request));
    }

    fn setups(&self) -> impl Iterator<Item = &Setup> {
        self.layers.iter().filter_map(|layer| layer.setup.as_deref())
    }

    fn tables(&self) -> impl Iterator<Item = &Tools> {
        [Tools::built_in()].into_iter().chain(self.setups().map(|setup| &setup.tools))
    }

    pub(crate) fn tool<'a>(&'a self, sent: &'a str) -> ToolName<'a> {
        ToolName { sent, tool: self.tables().find_map(|tools| tools.get(sent)), chooser: None }
    }

    pub(crate) fn programs(&self) -> Option<&Programs> {
        self.setups().find_map(|setup| setup.settings.programs.as_ref())
    }

    pub(crate) fn repeat_limit(&self) -> u32 {
        self.setups().filter_map(|setup| setup.settings.repeat.limit).min().unwrap_or(REPEAT_LIMIT)
    }

    pub(crate) fn repeats_across_edits(&self) -> bool {
        self.setups().any(|setup| setup.settings.repeat.across_edits)
    }

    /// The guard entry that an action matches, or may.
    pub(crate) fn guard(&self, action: &Action<'_>) -> Option<(&GuardEntry, Match)> {
        let own = self.setups().find_map(|setup| setup.guard.as_ref());
        own.unwrap_or_else(|| Guard::built_in()).check(action, &self.exempt)
    }

    /// Puts a query to every file, and tells `matched` of each rule that matches.
    pub(crate) fn find<'p>(
        &'p self,
        query: Query<'_, '_>,
        mut matched: impl FnMut(Order, &'p Compiled),
    ) -> Finding<'p> {
        let mut outer = Finding::default();
        for (depth, layer) in
            self.layers.iter().enumerate().filter(|(_, layer)| !layer.files.is_empty())
        {
            let files = layer.files.iter().enumerate();
            let findings = files.map(|(index, file)| {
                file.find(query, |number, rule| matched((depth, index, number), rule))
            });
            outer = outer.around(findings.reduce(Finding::beside).unwrap_or_default());
        }
        outer
    }
}
