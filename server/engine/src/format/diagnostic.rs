//! What is wrong with a file, and where.

use std::cell::OnceCell;
use std::fmt;

use serde::Serialize;

use crate::Escaped;

/// Something wrong with a policy file. Text from the file is quoted with control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Diagnostic {
    /// The file's name.
    pub file: String,
    /// Line and column, from 1, where known.
    pub position: Option<(usize, usize)>,
    /// Whether it must be fixed.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// The likely fix.
    pub help: Option<String>,
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// The file is valid, but may not do what its author meant.
    Warning,
    /// The file is not valid.
    Error,
}

impl Diagnostic {
    /// An error in `file` with no position and no help.
    pub fn new(file: &str, message: impl Into<String>) -> Self {
        let (file, message) = (file.into(), message.into());
        Self { file, position: None, severity: Severity::Error, message, help: None }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Escaped(&self.file))?;
        if let Some((line, column)) = self.position {
            write!(f, ":{line}:{column}")?;
        }
        write!(f, ": {}", self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

/// A diagnostic whose place is still a byte offset, as lines are only counted once one is reported.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    at: Option<usize>,
    severity: Severity,
    message: String,
    help: Option<String>,
}

impl Fault {
    pub fn error(message: impl Into<String>) -> Self {
        Self { at: None, severity: Severity::Error, message: message.into(), help: None }
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// `what` is valid in its host, and callgate goes on without it.
    pub fn unhonoured(what: impl fmt::Display) -> Self {
        Self::warning(format!("{what} has no effect in callgate"))
    }

    /// This fault in an allow rule, which is safe to leave out.
    pub fn skipped(self) -> Self {
        let message = format!("{}, so this allow is skipped", self.message);
        Self { severity: Severity::Warning, message, ..self }
    }

    /// `word` is not one of the `known` words of its `kind`.
    pub fn unknown(kind: &str, word: &str, known: &[&str]) -> Self {
        let help = match nearest(word, known.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("expected one of `{}`", known.join("`, `")),
        };
        Self::error(format!("unknown {kind} `{word}`")).help(help)
    }

    /// Places it, unless it has a more exact place already.
    pub fn at(self, offset: usize) -> Self {
        Self { at: self.at.or(Some(offset)), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// The known word that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let slips = (word.len() / 4).clamp(1, 3);
    known
        .into_iter()
        .filter(|known| known.len().abs_diff(word.len()) <= slips)
        .map(|known| (strsim::osa_distance(&word, &known.to_lowercase()), known))
        .filter(|&(distance, _)| distance <= slips)
        .min()
        .map(|(_, known)| known)
}

/// A named text, which turns faults into diagnostics.
pub struct Source<'a> {
    pub file: &'a str,
    pub text: &'a str,
    newlines: OnceCell<Vec<usize>>,
}

impl<'a> Source<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Self {
        Self { file, text: text.trim_start_matches('\u{feff}'), newlines: OnceCell::new() }
    }

    pub fn report(&self, fault: Fault) -> Diagnostic {
        Diagnostic {
            file: self.file.into(),
            position: fault.at.map(|offset| self.position(offset)),
            severity: fault.severity,
            message: Escaped(&fault.message).to_string(),
            help: fault.help.map(|help| Escaped(&help).to_string()),
        }
    }

    pub fn position(&self, offset: usize) -> (usize, usize) {
        let newlines = self
            .newlines
            .get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect());
        let line = newlines.partition_point(|&newline| newline < offset);
        let start = line.checked_sub(1).and_then(|above| newlines.get(above)).map_or(0, |n| n + 1);
        (line + 1, self.text.get(start..offset).map_or(0, |before| before.chars().count()) + 1)
    }
}
