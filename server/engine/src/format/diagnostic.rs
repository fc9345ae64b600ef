//! What is wrong with a file, and where.

use std::cell::OnceCell;
use std::fmt;

use callgate_model::{Budget, Escaped, OverBudget};
use serde::Serialize;

use super::cost;

/// So many of a file's errors are kept, and as many of its warnings. The rest are counted.
const MAX_KEPT: usize = 100;
/// A longer message, which quotes a long text, loses its middle. In bytes.
const MAX_MESSAGE: usize = 1000;
/// How many bytes are counted through, at most, to find a line and column.
const STRIDE: usize = 1024;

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

/// What is wrong, and at which byte. Its [`Source`] makes a [`Diagnostic`] of it for the user.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    at: Option<usize>,
    severity: Severity,
    message: String,
    help: Option<String>,
}

impl From<OverBudget> for Problem {
    fn from(over: OverBudget) -> Self {
        Self::error(format!("the policy is too large: with this file, {over}")).help(
            "all of a tenant's files share one limit; use fewer rules, YAML aliases or `{a,b}` groups",
        )
    }
}

impl Problem {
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

    /// This problem in an allow rule, which is safe to leave out.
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
    // No known word is long, and comparing two takes the product of their lengths.
    if word.len() > 128 {
        return None;
    }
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

/// A named text, which turns problems into diagnostics.
pub struct Source<'a> {
    pub file: &'a str,
    pub text: &'a str,
    /// The line and column at every [`STRIDE`] bytes.
    positions: OnceCell<Vec<(usize, usize)>>,
}

impl<'a> Source<'a> {
    pub fn new(file: &'a str, text: &'a str) -> Self {
        Self { file, text: text.trim_start_matches('\u{feff}'), positions: OnceCell::new() }
    }

    pub fn report(&self, problem: Problem) -> Diagnostic {
        Diagnostic {
            file: self.file.into(),
            position: problem.at.map(|offset| self.position(offset)),
            severity: problem.severity,
            message: shown(&problem.message),
            help: problem.help.as_deref().map(shown),
        }
    }

    /// The line and column, from 1, of a byte offset.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let bytes = self.text.as_bytes();
        let positions = self.positions.get_or_init(|| {
            let (mut positions, mut position) = (Vec::new(), (1, 1));
            for stride in bytes.chunks(STRIDE) {
                positions.push(position);
                position = advance(position, stride.iter());
            }
            positions
        });
        let stride = (offset / STRIDE).min(positions.len().saturating_sub(1));
        let Some(&start) = positions.get(stride) else { return (1, 1) };
        advance(start, bytes.iter().take(offset).skip(stride * STRIDE))
    }
}

/// The line and column after `bytes`.
fn advance<'b>(start: (usize, usize), bytes: impl Iterator<Item = &'b u8>) -> (usize, usize) {
    let (mut line, mut column) = start;
    for &byte in bytes {
        let continues_character = byte & 0xc0 == 0x80;
        if byte == b'\n' {
            (line, column) = (line + 1, 1);
        } else if !continues_character {
            column += 1;
        }
    }
    (line, column)
}

/// A message as it is safe to show.
fn shown(message: &str) -> String {
    if message.len() > MAX_MESSAGE
        && let Some(start) = message.get(..message.floor_char_boundary(MAX_MESSAGE / 2))
        && let Some(end) =
            message.get(message.ceil_char_boundary(message.len() - MAX_MESSAGE / 2)..)
    {
        return format!("{}…{}", Escaped(start), Escaped(end));
    }
    Escaped(message).to_string()
}

/// The first diagnostics of a file, and a count of the rest.
#[derive(Default)]
pub struct Diagnostics {
    kept: Vec<Diagnostic>,
    more: usize,
    more_has_error: bool,
}

impl Diagnostics {
    pub fn add(
        &mut self,
        problem: Problem,
        source: &Source<'_>,
        budget: &Budget,
    ) -> Result<(), OverBudget> {
        budget.charge(cost::PROBLEM + problem.message.len() * cost::BYTE)?;
        if self.kept.len() < MAX_KEPT {
            budget.charge(STRIDE + source.file.len())?;
            self.kept.push(source.report(problem));
        } else {
            self.more += 1;
            self.more_has_error |= problem.severity == Severity::Error;
        }
        Ok(())
    }

    pub fn finish(mut self, source: &Source<'_>) -> Vec<Diagnostic> {
        if self.more > 0 {
            let severity = if self.more_has_error { Severity::Error } else { Severity::Warning };
            let more = Diagnostic::new(source.file, format!("and {} more", self.more));
            self.kept.push(Diagnostic { severity, ..more });
        }
        self.kept
    }
}
