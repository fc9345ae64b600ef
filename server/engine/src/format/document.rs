//! A file's rules, and how a reader collects them.

use callgate_model::{Budget, OverBudget};

use super::diagnostic::{Diagnostic, Diagnostics, Problem, Source};
use super::{cost, pasted};
use crate::rule::{Effect, Filter, Glob, Rule, Syntax, Target};

/// A file's rules in file order, and what it says that was not honoured as written.
#[derive(Clone, Debug, Default)]
pub struct Document {
    /// The rules. One that is written once may be several here, of which the first is the plainest.
    pub rules: Vec<Rule>,
    /// What is wrong, but did not refuse the file.
    pub warnings: Vec<Diagnostic>,
    /// For each rule, the offset where it is written. None for one that the format implies.
    pub(crate) offsets: Vec<Option<usize>>,
}

impl Document {
    /// The rules that stand in the file, by offset, without those that its format only implies.
    pub fn written(&self) -> impl Iterator<Item = (usize, &Rule)> {
        self.rules.iter().zip(&self.offsets).filter_map(|(rule, at)| at.zip(Some(rule)))
    }
}

/// A document in the making. Readers go on after a problem where they can, to report them all, and
/// stop when the budget runs out.
pub struct DocumentBuilder<'a> {
    pub budget: &'a Budget,
    source: &'a Source<'a>,
    rules: Vec<Rule>,
    offsets: Vec<Option<usize>>,
    warnings: Diagnostics,
    errors: Diagnostics,
}

impl<'a> DocumentBuilder<'a> {
    pub fn new(source: &'a Source<'a>, budget: &'a Budget) -> Self {
        let (warnings, errors) = (Diagnostics::default(), Diagnostics::default());
        Self { budget, source, rules: Vec::new(), offsets: Vec::new(), warnings, errors }
    }

    pub fn rule_count(&self) -> usize {
        self.rules.len()
    }

    /// Adds a rule, and pays for its copies of text.
    pub fn push(&mut self, rule: Rule, at: Option<usize>) -> Result<(), OverBudget> {
        let mut bytes = rule.location.len() + rule.text.len();
        bytes += rule.message.as_ref().map_or(0, |message| message.len());
        if let Target::Tool(tool) = &rule.target {
            bytes += tool.text.len();
        }
        let filter_steps = match &rule.filter {
            // A reader pays for conditions as it reads them.
            Filter::Any | Filter::Conditions(_) => 0,
            Filter::Subject(glob) => glob.text.len() * 2,
            // Its patterns are all in the rule's text.
            Filter::Command(_) | Filter::Arguments(_) => cost::NODE + rule.text.len() * 2,
        };
        self.budget.charge(cost::RULE + bytes * 2 + filter_steps)?;
        self.rules.push(rule);
        self.offsets.push(at);
        Ok(())
    }

    /// Reports a problem that does not refuse the file.
    pub fn warn(&mut self, problem: Problem) -> Result<(), OverBudget> {
        self.warnings.add(problem, self.source, self.budget)
    }

    /// Refuses the file if `result` is a problem.
    pub fn check<T>(&mut self, result: Result<T, Problem>) -> Result<Option<T>, OverBudget> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(problem) => self.errors.add(problem, self.source, self.budget).map(|()| None),
        }
    }

    /// The document, unless reading it ended in a problem or met one on the way.
    pub fn finish(mut self, read: Result<(), Problem>) -> Result<Document, Vec<Diagnostic>> {
        if self.check(read).is_err() || self.budget.is_empty() {
            return Err(vec![self.source.report(OverBudget.into())]);
        }
        let errors = self.errors.finish(self.source);
        if !errors.is_empty() {
            return Err(errors);
        }
        let warnings = self.warnings.finish(self.source);
        Ok(Document { rules: self.rules, warnings, offsets: self.offsets })
    }
}

/// A pattern that is sure to compile.
pub fn pattern(text: &str, syntax: Syntax, budget: &Budget) -> Result<Glob, Problem> {
    if text.is_empty() {
        return Err(Problem::error("an empty name or pattern matches nothing"));
    }
    budget.charge(cost::PATTERN + text.len())?;
    let glob = Glob::new(text, syntax);
    match glob.check(budget) {
        Ok(()) => Ok(glob),
        Err(why) => Err(Problem::error(format!("invalid pattern `{text}`: {why}"))),
    }
}

/// A tool's name, or a pattern of names.
pub fn tool_name(typed: &str, syntax: Syntax, budget: &Budget) -> Result<Glob, Problem> {
    let name = pasted::plain(typed);
    if name.contains([' ', '(']) {
        return Err(Problem::error(format!("`{name}` is not a tool's name"))
            .help("name the tool alone, and put what narrows it underneath"));
    }
    pattern(&name, syntax, budget)
}

/// The tools that a name stands for: `mcp__server` is all of that server's.
pub fn tools(typed: &str, syntax: Syntax, budget: &Budget) -> Result<Glob, Problem> {
    let glob = tool_name(typed, syntax, budget)?;
    let is_server = glob.text.strip_prefix("mcp__").is_some_and(|server| !server.contains("__"));
    if is_server && glob.is_literal() {
        return pattern(&format!("{}__*", glob.text), syntax, budget);
    }
    Ok(glob)
}

/// Whether the default deny on credentials gives way to a rule on this path: to an allow that names
/// one exact path, and to an ask that spells out such a file's name.
pub fn replaces_default(effect: Effect, path: &Glob) -> bool {
    match effect {
        Effect::Allow => path.is_literal(),
        Effect::FirmAsk => names_credentials(&path.text),
        _ => false,
    }
}

/// Whether a path pattern spells out the name of a file that is denied by default, as `.env.*` and
/// `*.pem` do. An ask on it stands in place of that deny, or it could never ask.
pub fn names_credentials(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let name = name.trim_end_matches('*');
    name.ends_with(".env") || name.ends_with(".pem") || name.contains(".env.")
}
