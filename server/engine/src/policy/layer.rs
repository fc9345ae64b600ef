//! The compiled files of one folder.

use callgate_model::Budget;
use sha2::{Digest, Sha256};

use super::file::File;
use super::guard::Guard;
use super::settings::Settings;
use crate::call::Tools;
use crate::format::{self, Diagnostic};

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
    pub(super) files: Box<[File]>,
    pub(super) setup: Option<Box<Setup>>,
    pub(super) digest: [u8; 32],
    warnings: Box<[Diagnostic]>,
}

/// A settings file, compiled.
#[derive(Debug)]
pub(super) struct Setup {
    pub file: String,
    pub settings: Settings,
    pub tools: Tools,
    pub guard: Option<Guard>,
}

impl Layer {
    /// Reads and compiles `(name, text)` files, in the order given. A name is the file's path
    /// within the policy folder; one that ends in `callgate.yaml` holds settings.
    pub fn load<'a>(
        level: Level,
        files: impl IntoIterator<Item = (&'a str, &'a str)>,
        budget: &Budget,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (mut compiled, mut setup, mut digest) = (Vec::new(), None, None::<Sha256>);
        let (mut warnings, mut faults) = (Vec::new(), Vec::new());
        for (name, text) in files {
            for piece in [name, text] {
                let digest = digest.get_or_insert_default();
                digest.update((piece.len() as u64).to_le_bytes());
                digest.update(piece);
            }
            let outcome = if !format::is_settings_file(name) {
                format::read(name, text, budget).map(|document| {
                    warnings.extend(document.warnings);
                    compiled.push(File::new(name, document.rules));
                })
            } else if setup.is_some() {
                Err(vec![Diagnostic::new(name, "this folder already has a settings file")])
            } else {
                Setup::load(level, name, text, budget).map(|loaded| setup = Some(Box::new(loaded)))
            };
            faults.extend(outcome.err().into_iter().flatten());
            if budget.ran_out() {
                break;
            }
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        let digest = digest.map(|digest| digest.finalize().into()).unwrap_or_default();
        Ok(Self { files: compiled.into(), setup, digest, warnings: warnings.into() })
    }

    /// What the files say that was not honoured as written.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Its deny rules, so that a reload can say which it drops.
    pub fn denies(&self) -> impl Iterator<Item = crate::RuleRef> {
        self.files.iter().flat_map(File::denies)
    }
}

impl Setup {
    fn load(
        level: Level,
        file: &str,
        text: &str,
        budget: &Budget,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut settings: Settings =
            format::deserialize(file, text, budget).map_err(|fault| vec![fault])?;
        let mut faults = Vec::new();
        if level != Level::Baseline && (settings.programs.is_some() || settings.guard.is_some()) {
            faults.push("only the baseline may set `programs` or `guard`".to_owned());
        }
        if settings.repeat.limit.is_some_and(|limit| limit < 2) {
            faults.push("`repeat.limit` must be at least 2, or every call would be held".into());
        }

        let tools = Tools::new(std::mem::take(&mut settings.tools), false);
        for name in tools.names() {
            if Tools::built_in().get(name).is_some() {
                faults.push(format!("`tools` cannot redefine the built-in tool `{name}`"));
            }
            let cases = tools.get(name).into_iter().flat_map(|tool| tool.row.cases.values());
            for case in
                cases.filter(|case| Tools::built_in().get(case).or(tools.get(case)).is_none())
            {
                faults.push(format!("`tools.{name}.cases` names the unknown tool `{case}`"));
            }
        }

        let entries = settings.guard.as_mut().and_then(|guard| guard.entries.take());
        for (name, entry) in entries.iter().flat_map(|table| &table.0) {
            faults.extend(
                entry.check().err().map(|problem| format!("`guard.entries.{name}`: {problem}")),
            );
        }
        let guard = entries.map(Guard::new);
        for name in settings.guard.iter().flat_map(|guard| guard.exempt.values().flatten()) {
            if !guard.as_ref().unwrap_or_else(|| Guard::built_in()).has(name) {
                faults.push(format!(
                    "`guard.exempt` names `{name}`, which is not an entry of the guard"
                ));
            }
        }

        match faults.is_empty() {
            true => Ok(Self { file: file.into(), settings, tools, guard }),
            false => Err(faults.into_iter().map(|fault| Diagnostic::new(file, fault)).collect()),
        }
    }
}
