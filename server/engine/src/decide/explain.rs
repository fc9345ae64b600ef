//! Puts a ruling into words.

use std::fmt::{self, Display, Write};

use super::ruling::{Ground, Outcome, Ruling};
use crate::call::{Action, Subject};
use crate::rule::Effect;
use crate::text::UNKNOWN;
use crate::{Cause, Escaped, RuleRef, Step};

const MAX_QUOTED: usize = 160;

impl Ruling<'_> {
    pub(super) fn cause(&self) -> Cause {
        match self.ground {
            Ground::Rule(cited) if cited.rule.effect == Effect::Hold => Cause::MisspeltRule,
            Ground::Rule(_) | Ground::Guard(_) if self.outcome == Outcome::Hold => {
                Cause::Unreadable
            }
            Ground::Unreadable(_) => Cause::Unreadable,
            Ground::Default | Ground::Credential(_) | Ground::Outside => Cause::Default,
            Ground::Rule(_) => Cause::Rule,
            Ground::Guard(_) => Cause::Guard,
            Ground::Grant(_) => Cause::Grant,
            Ground::Mode => Cause::Mode,
            Ground::Repeat(_) => Cause::Repeat,
            Ground::Approval => Cause::Approval,
            Ground::AlreadyRun => Cause::AlreadyRun,
            Ground::Rejected(_) => Cause::Rejected,
        }
    }

    pub(super) fn rule(&self, action: &Action<'_>) -> Option<RuleRef> {
        let built_in = |location: &str, text: String| {
            Some(RuleRef { file: "built-in".into(), location: location.into(), text })
        };
        match self.ground {
            _ if self.outcome == Outcome::Free => None,
            Ground::Rule(cited) | Ground::Grant(cited) => Some(cited.to_ref()),
            Ground::Guard((name, _)) => built_in("guard", name.clone()),
            Ground::Credential(pattern) => built_in("defaults", format!("{pattern}: deny")),
            Ground::Outside => built_in("defaults", "outside the workspace: ask".into()),
            Ground::Default => {
                let tool = action.tool.tool.map_or("*", |tool| tool.name());
                built_in("defaults", [tool, ": ", self.outcome.verdict().name()].concat())
            }
            Ground::Mode | Ground::Unreadable(_) | Ground::Repeat(_) | Ground::Approval => None,
            Ground::AlreadyRun | Ground::Rejected(_) => None,
        }
    }

    pub(super) fn reason(&self, action: &Action<'_>) -> String {
        let mut text = String::with_capacity(160);
        // Writing to a string cannot fail.
        let _ = self.write_reason(&mut text, Doing(action));
        text
    }

    fn write_reason(&self, out: &mut String, doing: Doing<'_, '_>) -> fmt::Result {
        let verdict = match self.outcome {
            Outcome::Free | Outcome::Allow => "is allowed",
            Outcome::Soft | Outcome::Firm | Outcome::Hold => "needs approval",
            Outcome::Deny => "is denied",
        };
        match (self.ground, self.cause()) {
            (Ground::Unreadable(why), _) => write!(
                out,
                "This call needs approval, because what it would do cannot be told: {}.",
                Escaped(why)
            ),
            (Ground::Repeat(count), _) => write!(
                out,
                "This call needs approval, because the same call has now been made {count} times in this turn."
            ),
            (Ground::Approval, _) => {
                write!(out, "This call is allowed once, because a person approved it.")
            }
            (Ground::AlreadyRun, _) => {
                write!(
                    out,
                    "This call is denied, because it was approved once and has already run."
                )
            }
            (Ground::Rejected(""), _) => {
                write!(out, "This call is denied, because a person rejected it.")
            }
            (Ground::Rejected(note), _) => {
                write!(out, "This call is denied, because a person rejected it: {}", Escaped(note))
            }
            (Ground::Guard((_, entry)), Cause::Guard) => write!(
                out,
                "{doing} is refused, because it {}. If it is needed, hand the command to the user to run.",
                entry.why
            ),
            (Ground::Guard((_, entry)), _) => write!(
                out,
                "{doing} needs approval, because an unknown word could make it a command that {}. Spell the word out, or quote it.",
                entry.why
            ),
            (Ground::Rule(cited), Cause::MisspeltRule) => write!(
                out,
                "{doing} needs approval, because it matches {} in {}, whose decision is misspelt.",
                Quoted(&cited.rule.text),
                Escaped(cited.file)
            ),
            (Ground::Rule(cited), Cause::Unreadable) => write!(
                out,
                "{doing} needs approval, because an unknown word could make it match {} in {}.",
                Quoted(&cited.rule.text),
                Escaped(cited.file)
            ),
            (Ground::Rule(cited), _) => write!(
                out,
                "{doing} {verdict} by the rule {} in {}.",
                Quoted(&cited.rule.text),
                Escaped(cited.file)
            ),
            (Ground::Grant(cited), _) => write!(
                out,
                "{doing} is allowed by this session's grant of {}.",
                Quoted(&cited.rule.text)
            ),
            (Ground::Mode, _) => write!(out, "{doing} is allowed, because this mode does not ask."),
            (Ground::Credential(_), _) => {
                write!(out, "{doing} is denied by default, because such files hold credentials.")
            }
            (Ground::Outside, _) => write!(
                out,
                "{doing} needs approval, because that is not known to be inside the workspace."
            ),
            (Ground::Default, _) => write!(out, "{doing} {verdict} by default."),
        }
    }

    pub(super) fn step(&self, action: &Action<'_>) -> Step {
        let (verb, subject) = action.describe();
        Step {
            action: verb,
            subject: subject.replace(UNKNOWN, "…"),
            verdict: self.outcome.verdict(),
            cause: self.cause(),
            rule: self.rule(action),
        }
    }
}

/// An action, as the subject of a sentence.
#[derive(Clone, Copy)]
struct Doing<'d, 'a>(&'d Action<'a>);

impl Display for Doing<'_, '_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verb, subject) = self.0.describe();
        let verb = match (verb, self.0.subject) {
            (_, Subject::Hazard(_)) => return out.write_str("This line"),
            (_, Subject::Text(_)) => {
                return write!(out, "Using {} on {}", Quoted(self.0.tool.sent), Quoted(subject));
            }
            ("run", _) => "Running ",
            ("read", _) => "Reading ",
            ("write", _) => "Writing ",
            ("enter", _) => "Entering ",
            ("fetch", _) => "Fetching ",
            _ => "Using ",
        };
        out.write_str(verb)?;
        Quoted(subject).fmt(out)
    }
}

/// Text from a call or a rule, cut short and made safe to show.
struct Quoted<'t>(&'t str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shown, cut) = self.0.split_at(self.0.floor_char_boundary(MAX_QUOTED));
        out.write_char('`')?;
        for (index, piece) in shown.split(UNKNOWN).enumerate() {
            if index > 0 {
                out.write_char('…')?;
            }
            Escaped(piece).fmt(out)?;
        }
        out.write_str(if cut.is_empty() { "`" } else { "…`" })
    }
}
