//! One reader for each file format, all lowering to [`Rule`]s.
#![allow(unused)]

use crate::policy::Settings;
use crate::policy::rule::Rule;

/// Something wrong with a policy file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {message}")]
pub struct Diagnostic {
    /// The file's name.
    pub file: String,
    /// Line and column, from 1, where known.
    pub position: Option<(usize, usize)>,
    /// What is wrong.
    pub message: String,
    /// The likely fix.
    pub help: Option<String>,
}

impl Diagnostic {
    /// A fault in `file` with no position and no help.
    pub fn new(file: &str, message: impl Into<String>) -> Self {
        Self { file: file.into(), position: None, message: message.into(), help: None }
    }
}

/// A file's rules in file order, and what it says that was not honoured as written.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// The rules.
    pub rules: Vec<Rule>,
    /// Faults that did not refuse the file.
    pub warnings: Vec<Diagnostic>,
}

/// Reads a policy file in whichever format its content and name show.
pub fn read(file: &str, text: &str) -> Result<Document, Vec<Diagnostic>> {
    Ok(Document::default())
}

/// Reads a `callgate.yaml`.
pub fn read_settings(file: &str, text: &str) -> Result<Settings, Vec<Diagnostic>> {
    Ok(Settings::default())
}
