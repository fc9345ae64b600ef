//! The compiled files of one folder.

use std::collections::BTreeSet;
use std::sync::Arc;

use callgate_model::program::Programs;
use callgate_model::text::fold_case;
use callgate_model::{Access, Budget, Escaped, OverBudget};
use foldhash::HashMap;
use sha2::{Digest, Sha256};

use super::conditional::{Askers, ConditionalRules, Note, Question};
use super::file::{BuiltInTools, RuleFile};
use super::finding::{Cited, Finding, Query};
use super::settings::{CompiledSettings, Settings};
use crate::call::Tool;
use crate::condition::Conditions;
use crate::decision::RuleRef;
use crate::evaluator::Facts;
use crate::format::{self, Diagnostic, Document, Problem, Source};
use crate::rule::{Effect, Rule};
use crate::sets::Places;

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
pub struct Layer {
    files: Box<[Arc<RuleFile>]>,
    pub(super) settings: Option<Arc<CompiledSettings>>,
    /// Its rows read some built-in tool otherwise than the built-in table does.
    pub(super) redefines_built_in: bool,
    pub(super) digest: [u8; 32],
    warnings: Box<[Diagnostic]>,
    /// If it has rules about a session's past, the labels that they put, in lower case.
    pub(super) labels: Option<Arc<[Arc<str>]>>,
}

impl Layer {
    /// Reads and compiles `(name, text)` files, in the order given. A name is the file's path
    /// within the policy folder; one that ends in `callgate.yaml` holds settings.
    pub fn load<'a>(
        level: Level,
        files: impl IntoIterator<Item = (&'a str, &'a str)>,
        budget: &Budget,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (mut rule_files, mut settings, mut digest) = (Vec::new(), None, None::<Sha256>);
        let (mut warnings, mut faults) = (Vec::new(), Vec::new());
        let mut ids = HashMap::default();
        for (name, text) in files {
            for piece in [name, text] {
                let digest = digest.get_or_insert_default();
                digest.update((piece.len() as u64).to_le_bytes());
                digest.update(piece);
            }
            let read = if !format::is_settings_file(name) {
                format::read(name, text, budget).and_then(|document| {
                    add_ids(&document, name, text, &mut ids)?;
                    warnings.extend(document.warnings);
                    rule_files.push((name, document.rules));
                    Ok(())
                })
            } else if settings.is_some() {
                Err(vec![Diagnostic::new(name, "this folder already has a settings file")])
            } else {
                load_settings(level, name, text, budget)
                    .map(|loaded| settings = Some(Arc::new(loaded)))
            };
            faults.extend(read.err().into_iter().flatten());
            if budget.ran_out() {
                return Err(if faults.is_empty() { over_budget(name) } else { faults });
            }
        }
        if !faults.is_empty() {
            return Err(faults);
        }

        let redefines_built_in = settings.as_ref().is_some_and(|it| it.tools.redefines_built_in());
        let built_in =
            if redefines_built_in { BuiltInTools::Redefined } else { BuiltInTools::AsBuiltIn };
        Ok(Self {
            labels: labels_of(rule_files.iter().flat_map(|(_, rules)| rules)),
            files: compile(
                rule_files,
                built_in,
                settings.as_ref().and_then(|it| it.programs.as_ref()),
                budget,
            )?,
            settings,
            redefines_built_in,
            digest: digest.map_or([0; 32], |digest| digest.finalize().into()),
            warnings: warnings.into(),
        })
    }

    /// This layer, for use inside one that redefines a built-in tool or has rows for programs.
    pub(super) fn compiled_again(
        &self,
        built_in: BuiltInTools,
        programs: Option<&Programs>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let rules_of = |file: &RuleFile| file.rules().map(|cited| cited.rule.clone()).collect();
        let files = self.files.iter().map(|file| (&*file.name, rules_of(file))).collect();
        Ok(Self {
            files: compile(files, built_in, programs, &Budget::for_policy())?,
            settings: self.settings.clone(),
            labels: self.labels.clone(),
            warnings: self.warnings.clone(),
            ..*self
        })
    }

    /// Its settings, and the rules of the file of this name if it has that.
    pub(super) fn with_only_file(&self, name: &str) -> Self {
        Self {
            files: self.files.iter().filter(|file| *file.name == *name).cloned().collect(),
            settings: self.settings.clone(),
            labels: self.labels.clone(),
            warnings: Box::default(),
            ..*self
        }
    }

    /// Its settings, and these rules in place of its own.
    pub(super) fn with_only_rules(
        &self,
        rules: Vec<Rule>,
        programs: Option<&Programs>,
    ) -> Result<Self, OverBudget> {
        let budget = &Budget::for_policy();
        let file = RuleFile::new("", rules, BuiltInTools::Redefined, programs, budget);
        if budget.ran_out() {
            return Err(OverBudget);
        }
        Ok(Self {
            files: Box::new([Arc::new(file)]),
            settings: self.settings.clone(),
            labels: None,
            warnings: Box::default(),
            ..*self
        })
    }

    /// The name and the rules of each file.
    pub(super) fn files(&self) -> impl Iterator<Item = (&str, Vec<&Rule>)> {
        self.files.iter().map(|file| (&*file.name, file.rules().map(|cited| cited.rule).collect()))
    }

    /// What the files say that was not honoured as written.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Its deny rules, so that a reload can say which it drops.
    pub fn denies(&self) -> impl Iterator<Item = RuleRef> {
        let rules = self.files.iter().flat_map(|file| file.rules());
        rules
            .filter(|cited| cited.rule.effect == Effect::Deny && !cited.rule.is_shadow())
            .map(Cited::to_ref)
    }

    pub(crate) fn has_rules(&self) -> bool {
        !self.files.is_empty()
    }

    /// Adds where its rules that restrict this kind of access say that files are.
    pub(crate) fn add_places<'l>(
        &'l self,
        access: Access,
        tool: &Tool<'_>,
        depth: usize,
        budget: &Budget,
        places: &mut Vec<&'l Places>,
    ) {
        for file in &self.files {
            file.add_places(access, tool, depth, budget, places);
        }
    }

    /// Puts a query to each file, as the layer at `depth`. It tells `matched` of each rule that
    /// matches, with the numbers of its file and of itself.
    pub(crate) fn find<'l>(
        &'l self,
        query: Query<'_, '_>,
        depth: usize,
        mut matched: impl FnMut((usize, usize), &'l Rule),
    ) -> Finding<'l> {
        let mut finding = Finding::default();
        for (index, file) in self.files.iter().enumerate() {
            if query.subject.context.scratch.budget.is_empty() {
                break;
            }
            finding = finding.beside(
                file.find(query, depth, &mut |number, rule| matched((index, number), rule)),
            );
        }
        finding
    }

    pub(super) fn conditional_rules(&self) -> impl Iterator<Item = Cited<'_>> {
        self.files.iter().filter(|file| file.conditional.is_some()).flat_map(|file| file.rules())
    }

    pub(crate) fn has_conditional_rules(&self) -> bool {
        self.conditional_files().next().is_some()
    }

    /// Puts a question to each `callgate/1` file. Each note comes with the number of its file.
    pub(crate) fn find_conditional<'l: 's, 's>(
        &'l self,
        question: Question<'_, 'l, 's>,
        mut note: impl FnMut(usize, Note<'l>),
    ) -> Finding<'l> {
        let mut finding = Finding::default();
        for (index, rules) in self.conditional_files() {
            finding = finding.beside(rules.find(question, &mut |each| note(index, each)));
        }
        finding
    }

    /// Adds where its `callgate/1` rules say that files are, and says whether a shadow rule has any.
    pub(crate) fn add_conditional_places<'l: 's, 's>(
        &'l self,
        access: Access,
        facts: &Facts<'l, 's>,
        askers: Askers<'_>,
        places: &mut Vec<&'l Places>,
    ) -> bool {
        let mut met_shadow = false;
        for (_, rules) in self.conditional_files() {
            met_shadow |= rules.add_places(access, facts, askers, places);
        }
        met_shadow
    }

    /// The conditions of its rules about these tools that read the input or the principal.
    pub(crate) fn reading_request(&self, askers: Askers<'_>, budget: &Budget) -> Vec<&Conditions> {
        self.conditional_files()
            .flat_map(|(_, rules)| rules.reading_request(askers, budget))
            .collect()
    }

    fn conditional_files(&self) -> impl Iterator<Item = (usize, &ConditionalRules)> {
        let numbered = self.files.iter().enumerate();
        numbered.filter_map(|(index, file)| Some((index, file.conditional.as_ref()?)))
    }
}

/// Notes where each `id` is written, since no two rules of a layer may share one.
fn add_ids<'a>(
    document: &Document,
    name: &'a str,
    text: &'a str,
    ids: &mut HashMap<Box<str>, (&'a str, &'a str, usize)>,
) -> Result<(), Vec<Diagnostic>> {
    let mut last = None;
    for (at, rule) in document.written() {
        let Some(conditions) = rule.conditions() else { break };
        // The tools of one rule share its conditions.
        let is_same_rule = last.replace(conditions).is_some_and(|it| std::ptr::eq(it, conditions));
        let Some(id) = conditions.id.as_ref().filter(|_| !is_same_rule) else { continue };
        if let Some((file, its_text, its_at)) = ids.insert(id.clone(), (name, text, at)) {
            let (line, _) = Source::new(file, its_text).position(its_at);
            let problem = Problem::error(format!("the id `{id}` is also on line {line} of {file}"));
            let help = "give each rule an id of its own: a session's counts are kept by it";
            return Err(vec![Source::new(name, text).report(problem.at(at).help(help))]);
        }
    }
    Ok(())
}

fn labels_of<'r>(rules: impl Iterator<Item = &'r Rule>) -> Option<Arc<[Arc<str>]>> {
    let mut labels = None::<BTreeSet<Arc<str>>>;
    for conditions in rules.filter_map(Rule::conditions).filter(|it| it.needs_session()) {
        let label = conditions.label.as_deref().map(|label| fold_case(label).into());
        labels.get_or_insert_default().extend(label);
    }
    labels.map(Arc::from_iter)
}

fn load_settings(
    level: Level,
    file: &str,
    text: &str,
    budget: &Budget,
) -> Result<CompiledSettings, Vec<Diagnostic>> {
    let settings: Settings =
        format::deserialize(file, text, budget).map_err(|fault| vec![fault])?;
    if level != Level::Baseline && settings.is_for_baseline() {
        return Err(vec![Diagnostic::new(file, "only the baseline may set `programs` or `guard`")]);
    }
    settings.compile(budget).map_err(|faults| match budget.ran_out() {
        true => over_budget(file),
        false => {
            faults.iter().map(|fault| Diagnostic::new(file, Escaped(fault).to_string())).collect()
        }
    })
}

fn compile(
    files: Vec<(&str, Vec<Rule>)>,
    built_in: BuiltInTools,
    programs: Option<&Programs>,
    budget: &Budget,
) -> Result<Box<[Arc<RuleFile>]>, Vec<Diagnostic>> {
    let mut compiled = Vec::with_capacity(files.len());
    for (name, rules) in files {
        compiled.push(Arc::new(RuleFile::new(name, rules, built_in, programs, budget)));
        if budget.ran_out() {
            return Err(over_budget(name));
        }
    }
    Ok(compiled.into())
}

fn over_budget(file: &str) -> Vec<Diagnostic> {
    vec![Source::new(file, "").report(OverBudget.into())]
}
