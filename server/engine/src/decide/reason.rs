//! Puts a decision into words.

use std::iter::successors;
use std::ops::Range;
use std::ptr;

use callgate_model::{Access, Caution, Certainty, Command, Escaped, Subject, Text, Word};
use foldhash::HashSet;

use super::explain::{describe, name_of};
use super::ruling::{Basis, Outcome, RuledAction};
use super::sets::InSet;
use super::typed;
use crate::call::Tool;
use crate::decision::{Cause, Verdict};
use crate::policy::Cited;
use crate::rule::Effect;

/// The most that is shown of one command, path or rule.
const MAX_QUOTED_BYTES: usize = 240;
/// The most that is shown of one word of a command that is too long to show whole.
const MAX_WORD_BYTES: usize = 60;
/// Once a reason is this long, whatever else needs approval is only counted. With the longest phrase
/// after that, an ask's reason stays within 2,000 bytes.
const FULL_REASON_BYTES: usize = 1200;

/// The reason for a call that `deciding` decides, and where it quotes the call. An ask names every
/// action that needs approval. `missed` is an allow that a doubt kept from the deciding action.
pub(super) fn of_call(
    deciding: &RuledAction<'_>,
    missed: Option<Cited<'_>>,
    actions: &[RuledAction<'_>],
    tool: &Tool<'_>,
) -> (String, Vec<Range<usize>>) {
    let mut reason =
        Reason { text: String::with_capacity(256), quotations: Vec::new(), tool: tool.sent };
    let names_action = reason.sentence(deciding);
    if names_action && deciding.action.certainty == Certainty::Guess {
        reason.ground_of_guess(deciding, actions);
    }
    let lacks_allow = match deciding.ruling.basis {
        Basis::Default => deciding.ruling.outcome > Outcome::Allow,
        _ => deciding.ruling.outcome == Outcome::SoftAsk,
    };
    if let Some(missed) = missed.filter(|_| lacks_allow) {
        reason.add(" The rule ").quoted((*missed.rule.text).into()).add(" does not allow it");
        reason.doubt(missed).add(".");
    }
    if deciding.ruling.outcome.verdict() == Verdict::Ask {
        let asks = actions.iter().filter(|each| each.ruling.outcome.verdict() == Verdict::Ask);
        // The stand-in for what could not be read is no action to name.
        let others = asks.filter(|each| !matches!(each.action.subject, Subject::Tool));
        if others.clone().count() > usize::from(names_action) {
            reason.list(others, names_action.then_some(deciding));
        }
    }
    (reason.text, reason.quotations)
}

struct Reason<'a> {
    text: String,
    quotations: Vec<Range<usize>>,
    /// The tool, as sent.
    tool: &'a str,
}

impl Reason<'_> {
    fn add(&mut self, words: &str) -> &mut Self {
        self.text.push_str(words);
        self
    }

    /// Writes the first sentence, and says whether it names the action.
    fn sentence(&mut self, ruled: &RuledAction<'_>) -> bool {
        match ruled.ruling.basis {
            Basis::Unreadable(why) => {
                self.add("This call needs approval, because what it would do cannot be told: ");
                self.shown(why.into(), 2 * MAX_QUOTED_BYTES).add(".")
            }
            Basis::Repeat(count) => self.add(&format!(
                "This call needs approval, because the same call has now been made {count} times in this turn."
            )),
            Basis::UnknownPast(unknown) => {
                self.add("This call needs approval, because the rule ").rule(unknown.cited);
                let marks = unknown.cited.rule.effect == Effect::Mark;
                self.add(if marks { " must mark its session" } else { " depends on what its session has done" });
                self.add(", and ").add(unknown.why).add(".")
            }
            Basis::InSet(set) => {
                self.in_set(ruled, set);
                return true;
            }
            Basis::Approval => self.add("This call is allowed once, because a person approved it."),
            Basis::AlreadyRun => self.add("This call is denied, because it was approved once and has already run."),
            Basis::Rejected("") => self.add("This call is denied, because a person rejected it."),
            Basis::Rejected(note) => {
                self.add(&format!("This call is denied, because a person rejected it: {}", Escaped(note)))
            }
            _ => {
                let start = self.text.len();
                let is_caution = matches!(ruled.action.subject, Subject::Caution(_));
                self.action(ruled.action.parent.filter(|_| is_caution).unwrap_or(ruled.action.subject));
                self.text.get_mut(start..=start).into_iter().for_each(str::make_ascii_uppercase);
                self.predicate(ruled);
                return true;
            }
        };
        false
    }

    /// Says which file of a set stops the call, and how to leave it out.
    fn in_set(&mut self, ruled: &RuledAction<'_>, set: &InSet<'_>) {
        match ruled.action.parent {
            Some(Subject::Command(command)) => self.add("Running ").command(command),
            _ => self.add("This call"),
        };
        let is_denied = ruled.ruling.outcome == Outcome::Deny;
        self.add(if is_denied { " is denied" } else { " needs approval" });
        self.add(if set.is_sure { ", since it means " } else { ", since it may mean " });
        self.action(ruled.action.subject);
        self.add(", which").predicate(&RuledAction { ruling: set.ruling, ..*ruled });
        self.add(" ").shown(set.advice.into(), 3 * MAX_QUOTED_BYTES);
    }

    /// What is said of an action.
    fn predicate(&mut self, ruled: &RuledAction<'_>) {
        let verdict = match ruled.ruling.outcome {
            Outcome::Free | Outcome::Allow => " is allowed",
            Outcome::SoftAsk | Outcome::FirmAsk | Outcome::Hold => " needs approval",
            Outcome::Deny => " is denied",
        };
        let is_held_guess =
            ruled.action.certainty == Certainty::Guess && ruled.ruling.outcome == Outcome::Hold;
        match (ruled.ruling.basis, ruled.ruling.cause()) {
            (Basis::Guard(entry), _) if is_held_guess => self
                .add(" needs approval, because it ")
                .shown(entry.why.as_str().into(), MAX_QUOTED_BYTES)
                .add("."),
            (Basis::Rule(cited), Cause::Unreadable) if is_held_guess => self
                .add(" needs approval, because the rule ")
                .rule(cited)
                .add(" denies it")
                .doubt(cited)
                .add("."),
            (Basis::Credential(_), _) if is_held_guess => {
                self.add(" needs approval, because such files hold credentials.")
            }
            (Basis::Caution(caution), _) => self.add(" needs approval, because ").add(why(caution)),
            (Basis::Guard(entry), Cause::Guard) => {
                self.add(" is refused, because it ")
                    .shown(entry.why.as_str().into(), MAX_QUOTED_BYTES);
                self.add(". If it is needed, hand the command to the user to run.")
            }
            (Basis::Guard(entry), _) => {
                self.add(" needs approval, because an unknown word could make it a command that ");
                self.shown(entry.why.as_str().into(), MAX_QUOTED_BYTES)
                    .add(". Spell the word out, or quote it.")
            }
            (Basis::Rule(cited), Cause::MisspeltRule) => self
                .add(" needs approval, because it matches ")
                .rule(cited)
                .add(", whose decision is misspelt."),
            (Basis::Rule(cited), _) if cited.rule.effect == Effect::Untestable => self
                .add(" needs approval, because callgate cannot tell whether ")
                .rule(cited)
                .add(" denies it."),
            (Basis::Rule(cited), Cause::Unreadable) if cited.doubt.is_some() => self
                .add(" needs approval: the rule ")
                .rule(cited)
                .add(" may deny it")
                .doubt(cited)
                .add("."),
            (Basis::Rule(cited), Cause::Unreadable) => self
                .add(" needs approval, because an unknown word could make it match ")
                .rule(cited)
                .add("."),
            (Basis::Rule(cited), _) => {
                self.add(verdict).add(" by the rule ").rule(cited).doubt(cited).add(".")
            }
            (Basis::Grant(cited), _) => self
                .add(" is allowed by this session's grant of ")
                .quoted((*cited.rule.text).into())
                .add("."),
            (Basis::Mode, _) => self.add(" is allowed, because this mode does not ask."),
            (Basis::Credential(_), _) => {
                self.add(" is denied by default, because such files hold credentials.")
            }
            (Basis::Outside, _) => {
                self.add(" needs approval, because that is not known to be inside the workspace.")
            }
            _ => self.add(verdict).add(" by default."),
        };
    }

    /// Says what a guess was made from: the nearest command that is no guess, or the tool's input.
    fn ground_of_guess(&mut self, guess: &RuledAction<'_>, actions: &[RuledAction<'_>]) {
        let is_sure = |command: &&Command<'_>| {
            let mut sure = actions.iter().filter(|each| each.action.certainty != Certainty::Guess);
            sure.any(|each| each.action.subject.command().is_some_and(|it| ptr::eq(it, *command)))
        };
        let parent = guess.action.parent.and_then(Subject::command);
        self.add(" It is only a guess that the call does this, from ");
        match successors(parent, |command| command.wrapper).find(is_sure) {
            Some(command) => self.add("what ").quotation(command.path()).add(" is given."),
            None => self.add("the text of its input."),
        };
    }

    /// Names each of `others` once, but for the one that is `named` already.
    fn list<'r, 'a: 'r>(
        &mut self,
        others: impl Iterator<Item = &'r RuledAction<'a>>,
        named: Option<&RuledAction<'a>>,
    ) {
        let mut seen = HashSet::from_iter(named.map(|named| identity(named.action.subject)));
        let (mut listed, mut left_out) = (0, 0);
        for other in others.filter(|other| seen.insert(identity(other.action.subject))) {
            if listed > 0 && self.text.len() >= FULL_REASON_BYTES {
                left_out += 1;
                continue;
            }
            self.add(if listed == 0 { " Approval is also needed for " } else { ", " });
            self.action(other.action.subject);
            listed += 1;
        }
        if left_out > 0 {
            self.add(&format!(", and {left_out} more"));
        }
        if listed > 0 {
            self.add(".");
        }
    }

    /// An action as a noun, such as "running `ls`".
    fn action(&mut self, subject: Subject<'_>) {
        let tool = Text::new(self.tool);
        match subject {
            Subject::Hazard(_) => self.add("this line"),
            Subject::Caution(caution) => self.add("using ").add(name_of(caution)),
            Subject::Command(command) => self.add("running ").command(command),
            Subject::Path(Access::Read, path) => self.add("reading ").quotation(path.exact.full),
            Subject::Path(Access::Write, path) => self.add("writing ").quotation(path.exact.full),
            Subject::Path(Access::Chdir, path) => self.add("entering ").quotation(path.exact.full),
            Subject::Url(url) => self.add("fetching ").quotation(url.text.into()),
            Subject::Arguments(arguments) if let Some(text) = arguments.text => {
                self.add("using ").quoted(tool).add(" on ").quotation(text.into())
            }
            Subject::Tool | Subject::Arguments(_) => self.add("using ").quoted(tool),
        };
    }

    /// A command as it was typed, with its assignments. In a long one each word is cut short, so that
    /// no word can push the others out of sight.
    fn command(&mut self, command: &Command<'_>) -> &mut Self {
        let command = typed::command(command, MAX_QUOTED_BYTES);
        let fits = typed::fits(command, MAX_QUOTED_BYTES);
        let word_limit = if fits { MAX_QUOTED_BYTES } else { MAX_WORD_BYTES };
        self.add("`");
        let start = self.text.len();
        for word in typed::words(command) {
            let room = MAX_QUOTED_BYTES.saturating_sub(self.text.len() - start);
            if self.text.len() > start {
                self.add(" ");
            }
            if room == 0 {
                self.add("…");
                break;
            }
            self.shown(word, word_limit.min(room));
        }
        if typed::is_nested(command) {
            let words = self.text.split_off(start);
            self.add(&words.replace(Word::STAND_IN, "…"));
        }
        self.quotations.push(start..self.text.len());
        self.add("`")
    }

    /// Quotes text from the call.
    fn quotation(&mut self, text: Text<'_>) -> &mut Self {
        let start = self.add("`").text.len();
        let end = self.shown(text, MAX_QUOTED_BYTES).text.len();
        self.quotations.push(start..end);
        self.add("`")
    }

    fn rule(&mut self, cited: Cited<'_>) -> &mut Self {
        self.quoted((*cited.rule.text).into())
            .add(" in ")
            .shown(cited.file.into(), MAX_QUOTED_BYTES)
    }

    /// Says which field of a rule is in doubt and why, if any is.
    fn doubt(&mut self, cited: Cited<'_>) -> &mut Self {
        let Some(doubt) = cited.doubt else { return self };
        self.add(", since `").shown(doubt.field.to_string().as_str().into(), MAX_WORD_BYTES * 2);
        self.add("` ").shown(doubt.why.words().into(), MAX_WORD_BYTES * 2)
    }

    fn quoted(&mut self, text: Text<'_>) -> &mut Self {
        self.add("`").shown(text, MAX_QUOTED_BYTES).add("`")
    }

    /// Text from a call or a rule, made safe to show, and cut short with `…` past `limit` bytes.
    fn shown(&mut self, text: Text<'_>, limit: usize) -> &mut Self {
        let end = self.text.len() + limit;
        let (start, rest) = split_within(text, limit);
        match start.printable() {
            Some(plain) => self.add(plain),
            None => self.add(&Escaped(&start.to_string()).to_string()),
        };
        if !rest.is_empty() || self.text.len() > end {
            self.text.truncate(self.text.floor_char_boundary(end));
            self.add("…");
        }
        self
    }
}

/// Completes "…, because".
fn why(caution: Caution) -> &'static str {
    match caution {
        Caution::Environment => "it prints the environment, which may hold secrets.",
        Caution::SecretVariable => "it prints a variable whose name says that it is secret.",
        Caution::UnknownOption => {
            "an unknown word in it could be an option that runs, writes or assigns. \
             Spell the word out, or quote it and put it after `--`."
        }
        Caution::UnknownCode => {
            "some of its code is not known, and could run a command or write a file. Spell it out."
        }
    }
}

/// What tells two actions apart to a reader.
fn identity(subject: Subject<'_>) -> (&'static str, Text<'_>, Vec<Text<'_>>) {
    let (verb, object) = describe(subject, "");
    let Some(command) = subject.command() else { return (verb, object, Vec::new()) };
    let command = typed::command(command, MAX_QUOTED_BYTES);
    if typed::fits(command, MAX_QUOTED_BYTES) {
        return (verb, Text::default(), typed::words(command).collect());
    }
    // One long assignment may be inherited by thousands of commands, so only its start is read.
    let starts = typed::words(command).map(|word| split_within(word, MAX_QUOTED_BYTES).0);
    (verb, object, starts.collect())
}

/// As much of the start of `text` as fits in `limit` bytes, and the rest.
fn split_within(text: Text<'_>, limit: usize) -> (Text<'_>, Text<'_>) {
    if text.len() <= limit {
        return (text, Text::default());
    }
    let cut = (0..=limit).rev().find_map(|at| text.split_at(at));
    cut.unwrap_or((Text::default(), text))
}
