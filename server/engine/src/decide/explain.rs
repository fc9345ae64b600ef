//! Names what is behind a ruling: its cause, its rule and its step of the trace.

use callgate_model::{Access, Action, Caution, Role, Subject, Text};

use super::roles::Duty;
use super::ruling::{Basis, Outcome, RuledAction, Ruling};
use crate::call::Tool;
use crate::decision::{Cause, RuleRef, Step};
use crate::rule::Effect;

impl Ruling<'_> {
    pub(super) fn cause(&self) -> Cause {
        match self.basis {
            Basis::Rule(cited) if cited.rule.effect == Effect::Misspelt => Cause::MisspeltRule,
            Basis::Rule(_) | Basis::Guard(_) | Basis::Credential(_)
                if self.outcome == Outcome::Hold =>
            {
                Cause::Unreadable
            }
            Basis::InSet(set) if set.ruling.outcome == self.outcome => set.ruling.cause(),
            Basis::InSet(_) | Basis::Unreadable(_) => Cause::Unreadable,
            Basis::Default | Basis::Credential(_) | Basis::Outside | Basis::Caution(_) => {
                Cause::Default
            }
            Basis::Rule(_) => Cause::Rule,
            Basis::Guard(_) => Cause::Guard,
            Basis::Grant(_) => Cause::Grant,
            Basis::Mode => Cause::Mode,
            Basis::Repeat(_) => Cause::Repeat,
            Basis::UnknownPast(_) => Cause::UnknownPast,
            Basis::Approval => Cause::Approval,
            Basis::AlreadyRun => Cause::AlreadyRun,
            Basis::Rejected(_) => Cause::Rejected,
        }
    }
}

impl<'a> RuledAction<'a> {
    /// Stands for a call that has no action, which cannot be.
    pub(super) fn unread(tool: &'a Tool<'a>) -> Self {
        const ACTION: &Action<'_> = &Action::new(Subject::Tool, Role::Main);
        let ruling = Ruling::new(Outcome::Hold, Basis::Unreadable("nothing of it was read"));
        Self {
            action: ACTION,
            duty: Duty::of(ACTION),
            tool: Some(tool),
            ruling,
            has_narrow_ask: false,
        }
    }

    pub(super) fn rule(&self) -> Option<RuleRef> {
        let built_in = |location: &str, text: String| {
            Some(RuleRef { file: "built-in".into(), location: location.into(), text })
        };
        match self.ruling.basis {
            _ if self.ruling.outcome == Outcome::Free => None,
            Basis::Rule(cited) | Basis::Grant(cited) => Some(cited.to_ref()),
            Basis::UnknownPast(unknown) => Some(unknown.cited.to_ref()),
            Basis::InSet(set) => Self { ruling: set.ruling, ..*self }.rule(),
            Basis::Guard(entry) => built_in("guard", entry.name.clone()),
            Basis::Credential(pattern) => built_in("defaults", format!("{pattern}: deny")),
            Basis::Outside => built_in("defaults", "outside the workspace: ask".into()),
            Basis::Caution(caution) => built_in("defaults", format!("{}: ask", name_of(caution))),
            Basis::Default => {
                let tool = self.tool.filter(|tool| tool.is_known()).map_or("*", Tool::name);
                built_in("defaults", [tool, ": ", self.ruling.outcome.verdict().name()].concat())
            }
            Basis::Mode | Basis::Unreadable(_) | Basis::Repeat(_) => None,
            Basis::Approval | Basis::AlreadyRun | Basis::Rejected(_) => None,
        }
    }

    pub(super) fn step(&self, called: &Tool<'_>) -> Step {
        let (action, subject) = describe(self.action.subject, called.sent);
        let (verdict, cause) = (self.ruling.outcome.verdict(), self.ruling.cause());
        Step { action, subject: subject.to_string(), verdict, cause, rule: self.rule() }
    }
}

/// The verb and the object that describe what `tool` does.
pub(super) fn describe<'a>(subject: Subject<'a>, tool: &'a str) -> (&'static str, Text<'a>) {
    match subject {
        Subject::Tool | Subject::Hazard(_) => ("use", tool.into()),
        Subject::Caution(caution) => ("use", name_of(caution).into()),
        Subject::Arguments(arguments) => ("use", arguments.text.unwrap_or(tool).into()),
        Subject::Command(command) => match (command.words, command.assignments) {
            ([], [.., last]) => ("run", last.word.text),
            _ => ("run", command.text),
        },
        Subject::Path(Access::Read, path) => ("read", path.exact.full),
        Subject::Path(Access::Write, path) => ("write", path.exact.full),
        Subject::Path(Access::Chdir, path) => ("enter", path.exact.full),
        Subject::Url(url) => ("fetch", url.text.into()),
    }
}

pub(super) fn name_of(caution: Caution) -> &'static str {
    match caution {
        Caution::Environment => "the environment",
        Caution::SecretVariable => "a secret variable",
        Caution::UnknownOption => "an unknown word that could be an option",
        Caution::UnknownCode => "an unknown word as code",
    }
}
