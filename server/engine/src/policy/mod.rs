//! Rules and settings, compiled to immutable layers.
//!
//! ```text
//! finding       a question to the rules about one subject, and what they say
//! index         finds the few entries that could match, among many
//! candidates    what rules are filed under there, and what an action looks for
//! conditional   the rules of a `callgate/1` file
//! file          the rules of a file in any format
//! guard         the commands that nothing lets through
//! settings      `callgate.yaml`
//! layer         the files of one folder
//! changes       what a tool loses when one policy replaces another
//! ```

mod candidates;
mod changes;
mod conditional;
mod file;
mod finding;
mod guard;
mod index;
mod layer;
mod settings;

use std::sync::Arc;

use callgate_model::OverBudget;
use callgate_model::program::Programs;
use sha2::{Digest, Sha256};
use smallvec::SmallVec;

pub use changes::RowLoss;
pub(crate) use conditional::{Askers, Note, Question};
pub(crate) use finding::{Cited, Finding, Query, RuleSet};
pub(crate) use guard::{Exceptions, Guard, GuardEntry};
pub use layer::{Layer, Level};
pub use settings::Settings;

use crate::call::{MAX_LAYERS, Tool, ToolTable, ToolTables};
use crate::format::Diagnostic;
use crate::request::Mode;
use crate::rule::Rule;
use file::BuiltInTools;
use settings::CompiledSettings;

const REPEAT_LIMIT: u32 = 3;
/// The key of `guard.exempt` that stands for every tenant.
const EVERY_TENANT: &str = "*";

/// The layers that apply to one tenant and profile. The default is the built-in defaults alone.
#[derive(Clone, Debug)]
pub struct Policy {
    /// Outermost first.
    layers: SmallVec<[Arc<Layer>; MAX_LAYERS]>,
    /// The guard entries that do not apply to this tenant.
    exempt: Box<[String]>,
    revision: Box<str>,
    /// The guard applies, and files that look like credentials are denied by default.
    pub(crate) has_built_in_denies: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self::new(Arc::default())
    }
}

impl Policy {
    /// A policy of the baseline alone.
    pub fn new(baseline: Arc<Layer>) -> Self {
        let exempt = baseline.settings.as_ref().and_then(|it| it.exempt.get(EVERY_TENANT));
        let exempt = exempt.into_iter().flatten().cloned().collect();
        Self::of(smallvec::smallvec![baseline], exempt)
    }

    fn of(layers: SmallVec<[Arc<Layer>; MAX_LAYERS]>, exempt: Box<[String]>) -> Self {
        let mut hash = Sha256::new();
        layers.iter().for_each(|layer| hash.update(layer.digest));
        hash.update(exempt.join(" "));
        let short = hash.finalize().first_chunk().map_or(0, |bytes| u64::from_be_bytes(*bytes));
        Self { layers, exempt, revision: format!("{short:016x}").into(), has_built_in_denies: true }
    }

    /// This policy with a tenant's layer inside it.
    pub fn with_tenant(&self, name: &str, layer: Arc<Layer>) -> Result<Self, Vec<Diagnostic>> {
        let own = self.settings().filter_map(|settings| settings.exempt.get(name)).flatten();
        self.around(layer, self.exempt.iter().chain(own).cloned().collect())
    }

    /// This policy with a profile's layer inside it.
    pub fn with_profile(&self, layer: Arc<Layer>) -> Result<Self, Vec<Diagnostic>> {
        self.around(layer, self.exempt.clone())
    }

    fn around(
        &self,
        mut layer: Arc<Layer>,
        exempt: Box<[String]>,
    ) -> Result<Self, Vec<Diagnostic>> {
        if self.layers.len() == MAX_LAYERS {
            return Err(vec![Diagnostic::new(".", "nothing can stand inside a profile")]);
        }
        let is_redefined = self.layers.iter().any(|outer| outer.redefines_built_in);
        if (is_redefined && !layer.redefines_built_in) || self.programs().is_some() {
            let built_in = match is_redefined || layer.redefines_built_in {
                true => BuiltInTools::Redefined,
                false => BuiltInTools::AsBuiltIn,
            };
            layer = Arc::new(layer.compiled_again(built_in, self.programs())?);
        }
        Ok(Self::of(self.layers.iter().cloned().chain([layer]).collect(), exempt))
    }

    /// This policy with no guard, and no rules but those of one file. It reads calls as before.
    pub(crate) fn with_only_file(&self, name: &str) -> Self {
        Self {
            layers: self.layers.iter().map(|layer| Arc::new(layer.with_only_file(name))).collect(),
            exempt: self.guard().names().map(String::from).collect(),
            ..self.clone()
        }
    }

    /// This policy with these rules in each layer, and no other rule, guard or default deny. It reads
    /// calls as before.
    pub fn with_only_rules(&self, rules: &[Rule]) -> Result<Self, OverBudget> {
        let mut layers = SmallVec::new();
        for layer in &self.layers {
            layers.push(Arc::new(layer.with_only_rules(rules.to_vec(), self.programs())?));
        }
        Ok(Self { layers, has_built_in_denies: false, ..self.clone() })
    }

    /// The name and the rules of each file of the innermost layer.
    pub(crate) fn innermost_files(&self) -> impl Iterator<Item = (&str, Vec<&Rule>)> {
        self.layers.last().into_iter().flat_map(|layer| layer.files())
    }

    /// The `callgate/1` rules of every layer.
    pub(crate) fn conditional_rules(&self) -> impl Iterator<Item = Cited<'_>> {
        self.layers.iter().flat_map(|layer| layer.conditional_rules())
    }

    /// A hash of the content of every layer, the same on every replica.
    pub fn revision(&self) -> &str {
        &self.revision
    }

    /// Whether every layer lets callers ask for `mode`.
    pub fn permits(&self, mode: Mode) -> bool {
        let mut lists = self.settings().filter_map(|settings| settings.modes.as_ref());
        mode == Mode::Standard || lists.all(|modes| modes.contains(&mode))
    }

    /// The first name of the row that `tool` is in, if a tool table knows it.
    pub fn canonical_tool<'a>(&'a self, tool: &'a str) -> Option<&'a str> {
        Some(self.tool(tool)).filter(Tool::is_known).map(|tool| tool.name())
    }

    /// Every name that the tool tables know.
    pub(crate) fn tool_names(&self) -> impl Iterator<Item = &str> {
        self.tool_tables().names()
    }

    /// The JSON input that gives `tool` the one `subject`, such as `{"command": "ls"}`.
    pub fn input_for(&self, tool: &str, subject: &str) -> Option<String> {
        self.tool(tool).row()?.input_for(subject)
    }

    /// Whether any field of `tool`'s input bears on its decision.
    pub fn reads_input(&self, tool: &str) -> bool {
        self.tool(tool).row().is_some()
    }

    /// Whether it has any `callgate/1` rule, and so may read any field of a call.
    pub fn has_conditional_rules(&self) -> bool {
        self.layers.iter().any(|layer| layer.has_conditional_rules())
    }

    /// Whether it has a limit, a mark or a test of marks.
    pub fn needs_past(&self) -> bool {
        self.layers.iter().any(|layer| layer.labels.is_some())
    }

    /// The labels that its rules put on sessions, in lower case.
    pub(crate) fn labels(&self) -> impl Iterator<Item = &Arc<str>> {
        self.layers.iter().filter_map(|layer| layer.labels.as_deref()).flatten()
    }

    /// Outermost first.
    pub(crate) fn layers(&self) -> &[Arc<Layer>] {
        &self.layers
    }

    fn settings(&self) -> impl Iterator<Item = &CompiledSettings> {
        self.layers.iter().filter_map(|layer| layer.settings.as_deref())
    }

    pub(crate) fn tool_tables(&self) -> ToolTables<'_> {
        let own = |depth: usize| Some(&self.layers.get(depth)?.settings.as_ref()?.tools);
        ToolTables([Some(ToolTable::built_in()), own(0), own(1), own(2)])
    }

    pub(crate) fn tool<'a>(&'a self, sent: &'a str) -> Tool<'a> {
        self.tool_tables().tool(sent)
    }

    pub(crate) fn programs(&self) -> Option<&Programs> {
        self.settings().find_map(|settings| settings.programs.as_ref())
    }

    pub(crate) fn repeat_limit(&self) -> u32 {
        self.settings().filter_map(|settings| settings.repeat.limit).min().unwrap_or(REPEAT_LIMIT)
    }

    pub(crate) fn repeats_across_edits(&self) -> bool {
        self.settings().any(|settings| settings.repeat.across_edits)
    }

    pub(crate) fn guard(&self) -> &Guard {
        let own = self.settings().find_map(|settings| settings.guard.as_ref());
        own.unwrap_or_else(|| Guard::built_in())
    }

    pub(crate) fn guard_exceptions(&self) -> Exceptions<'_> {
        let baseline = self.layers.first().and_then(|layer| layer.settings.as_ref());
        let scratch = baseline.map(|settings| settings.scratch.as_slice());
        Exceptions { exempt: &self.exempt, scratch: scratch.unwrap_or_default() }
    }
}
