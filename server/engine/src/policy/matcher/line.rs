//! Matches a command by a pattern over its whole text.

use std::sync::Arc;

use super::Match;
use super::cursor::{Cursor, may_supply_flag};
use crate::pattern::{Alternative, Pattern, Reading};
use crate::rule::{Glob, Syntax};
use crate::shell::{Arg, Assignment, Command, Doubt, Operator};
use crate::text::is_name;

/// A pattern for one simple command.
#[derive(Debug)]
pub(in crate::policy) struct Line {
    /// The `NAME=value` words that it starts with, which match in any order.
    assignments: Box<[Pattern]>,
    words: Pattern,
    reading: Reading,
}

impl Line {
    pub fn new(glob: &Glob, reading: Reading) -> Self {
        let compile = |text: &str| Pattern::new(&Glob::new(text, glob.syntax));
        let (mut assignments, mut rest) = (Vec::new(), glob.text.trim_matches(' '));
        while rest.split_once('=').is_some_and(|(name, _)| is_name(name)) {
            let end = unquoted(rest, glob.syntax)
                .find(|&(_, byte)| byte == b' ')
                .map_or(rest.len(), |(at, _)| at);
            let (assignment, after) = rest.split_at(end);
            assignments.push(compile(assignment));
            rest = after.trim_start();
        }
        let is_open = rest.is_empty() && reading == Reading::Generous && !assignments.is_empty();
        let words = if is_open { Pattern::wildcard("*") } else { compile(rest) };
        Self { assignments: assignments.into(), words, reading }
    }

    pub fn alternatives(&self) -> impl Iterator<Item = Alternative<'_>> {
        self.words.alternatives()
    }

    /// The program of each alternative, or an empty name where a wildcard is part of that.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.alternatives().map(|each| match each.split_word() {
            (program, Some(_)) => program,
            _ => each.literal().unwrap_or_default(),
        })
    }

    pub fn matches(&self, command: &Command<'_>) -> Match {
        match self.reading {
            Reading::Generous if self.has_its_assignments(command) => {
                self.alternatives().map(|each| restricts(each, command)).max().unwrap_or(Match::No)
            }
            Reading::Generous => Match::No,
            Reading::Strict => self
                .alternatives()
                .any(|each| self.allows(each, command) || self.covers(each, command))
                .into(),
        }
    }

    fn has_its_assignments(&self, command: &Command<'_>) -> bool {
        self.assignments
            .iter()
            .all(|pattern| command.assignments.iter().any(|each| sets(pattern, each)))
    }

    fn allows(&self, pattern: Alternative<'_>, command: &Command<'_>) -> bool {
        // Without its quotes, `"a b"` would pass for the program `a`.
        let is_one_word = !command.path().contains(char::is_whitespace);
        let as_typed = || {
            let is_quoted = |word: &Arg<'_>| {
                word.doubt < Doubt::Words && word.typed.starts_with('"') && pattern.holds("\"")
            };
            command.words.iter().all(|word| word.is_known() || is_quoted(word))
                || pattern.holds("$")
                || pattern.holds("`")
        };
        let fits = |text: &str| !text.is_empty() && pattern.matches_command(text);
        let with_redirects = || is_one_word && (pattern.holds(">") || pattern.holds("<"));
        let is_unquoted = || fits(command.plain) || fits(command.with_tilde);
        let is_typed = || {
            (command.typed != command.text && fits(command.typed))
                || (is_one_word && fits(command.plain_typed))
        };
        let matches = (is_one_word && (pattern.matches_command(command.text) || is_unquoted()))
            || (is_typed() && as_typed())
            || (command.redirected.iter().any(|each| fits(each)) && with_redirects());
        matches
            && command.spelt_out.iter().all(|text| pattern.holds(text))
            && self.has_its_assignments(command)
            && command
                .weighty_assignments()
                .all(|each| self.assignments.iter().any(|pattern| sets(pattern, each)))
    }

    /// Whether the pattern allows a wrapper of the command, and spells the command out within it.
    pub fn covers(&self, pattern: Alternative<'_>, command: &Command<'_>) -> bool {
        command.wrappers().any(|wrapper| {
            let mut added = command
                .assignments
                .iter()
                .skip(wrapper.assignments.len())
                .filter(|each| !each.is_harmless);
            let fits = |(tail, is_fixed): (Alternative<'_>, bool)| {
                is_fixed
                    || tail.matches_command(command.text)
                    || tail.matches_command(command.typed)
            };
            !command.path().is_empty()
                && self.allows(pattern, wrapper)
                && pattern.tails_from(command.path()).any(fits)
                && added.all(|each| {
                    pattern.holds(each.word.text.split_inclusive('=').next().unwrap_or(each.name))
                })
                && command.spelt_out.iter().all(|text| pattern.holds(text))
        })
    }
}

fn sets(pattern: &Pattern, assignment: &Assignment<'_>) -> bool {
    pattern.matches(assignment.word.text) || pattern.matches(assignment.word.typed)
}

/// Matches as a deny does: through any spelling, and past options before each word of a subcommand.
fn restricts(pattern: Alternative<'_>, command: &Command<'_>) -> Match {
    if command.spellings().any(|each| pattern.matches_command(each)) {
        return Match::Yes;
    }
    let (program, Some(mut rest)) = pattern.split_word() else { return Match::No };
    if !program.eq_ignore_ascii_case(command.name) && program != command.path() {
        return Match::No;
    }
    let mut cursor = Cursor::new(command);
    loop {
        let ahead = cursor.past_options();
        let mut tails =
            ahead.places().flat_map(|at| [Some(command.text_from(at)), command.typed_from(at)]);
        if tails.any(|tail| tail.is_some_and(|tail| rest.matches_command(tail))) {
            return Match::Yes;
        }
        let (word, after) = rest.split_word();
        let is_subcommand =
            word.starts_with(char::is_alphanumeric) && !word.contains(['/', '.', '=']);
        if !is_subcommand {
            let lacks_flag =
                cursor.places().next().is_some() && rest.has_flag() && may_supply_flag(command);
            return if cursor.is_doubtful() || lacks_flag { Match::Doubt } else { Match::No };
        }
        cursor = ahead.past_word(|each| {
            if each.may_be(word) { Match::Doubt } else { (each.text == word).into() }
        });
        match after {
            Some(after) => rest = after,
            None => return if cursor.is_doubtful() { Match::Doubt } else { Match::No },
        }
    }
}

/// One place in a pattern that spans operators, such as the `sh` of `curl * | sh`.
#[derive(Debug)]
pub(in crate::policy) struct Run {
    /// Each command, with the operator before it.
    stages: Arc<[(Operator, Line)]>,
    place: usize,
}

impl Run {
    /// A matcher for each command of the pattern that it decides, if it spans operators.
    pub fn each_place(glob: &Glob, reading: Reading) -> Vec<Self> {
        let stages = split_stages(glob);
        if stages.len() < 2 || stages.iter().any(|(_, text)| text.is_empty()) {
            return Vec::new();
        }
        let line = |(operator, text)| (operator, Line::new(&Glob::new(text, glob.syntax), reading));
        let stages: Arc<[_]> = stages.into_iter().map(line).collect();
        // To refuse one command of a run is to refuse the call.
        let first = if reading == Reading::Strict { 0 } else { stages.len() - 1 };
        (first..stages.len()).map(|place| Self { stages: stages.clone(), place }).collect()
    }

    pub fn own(&self) -> Option<&Line> {
        self.stages.get(self.place).map(|(_, line)| line)
    }

    pub fn matches(&self, command: &Command<'_>, line: &[&Command<'_>]) -> Match {
        let Some(own) = self.own() else { return Match::No };
        let found = own.matches(command);
        let at = |index: usize| {
            let key = (command.position.script, index);
            let place = |each: &&Command<'_>| (each.position.script, each.position.index as usize);
            line.iter()
                .skip(line.partition_point(|each| place(each) < key))
                .take_while(move |each| place(each) == key)
        };
        let index = command.position.index as usize;
        let fits = found != Match::No
            && match own.reading {
                Reading::Strict => index.checked_sub(self.place).is_some_and(|start| {
                    self.stages.iter().zip(start..).all(|((operator, stage), index)| {
                        // What a wrapper there runs is judged by itself.
                        let depth = |each: &Command<'_>| each.outer.map(|outer| outer.position);
                        let mut outermost =
                            at(index).filter(|each| depth(each) != Some(each.position)).peekable();
                        outermost.peek().is_some()
                            && outermost.all(|each| {
                                (index == start || each.position.after == *operator)
                                    && stage.matches(each) == Match::Yes
                            })
                    })
                }),
                // Other commands may stand between, if the same operator joins them.
                Reading::Generous => {
                    let mut earlier = (0..index).rev().take(MAX_RUN);
                    self.stages.array_windows().rev().all(|[(_, stage), (operator, _)]| {
                        let mut joined = earlier.by_ref().take_while(|index| {
                            at(index + 1).any(|next| next.position.after == *operator)
                        });
                        joined.any(|index| at(index).any(|each| stage.matches(each) == Match::Yes))
                    })
                }
            };
        if fits { found } else { Match::No }
    }
}

const MAX_RUN: usize = 64;

fn split_stages(glob: &Glob) -> Vec<(Operator, &str)> {
    let (text, mut stages) = (&*glob.text, Vec::new());
    let (mut start, mut before) = (0, Operator::Then);
    for (at, _) in unquoted(text, glob.syntax) {
        let (operator, length) = match text.as_bytes().get(at..) {
            _ if at < start => continue,
            Some([b'&', b'&', ..]) => (Operator::And, 2),
            Some([b'|', b'|', ..]) => (Operator::Or, 2),
            Some([b'|', b'&', ..]) => (Operator::Pipe, 2),
            Some([b'|', ..]) => (Operator::Pipe, 1),
            Some([b' ', b'&', b' ', ..]) => (Operator::Then, 3),
            Some([b';', ..]) => (Operator::Then, 1),
            _ => continue,
        };
        stages.push((before, text.get(start..at).unwrap_or_default().trim()));
        (start, before) = (at + length, operator);
    }
    if start > 0 {
        stages.push((before, text.get(start..).unwrap_or_default().trim()));
    }
    stages
}

/// The bytes of a pattern that are not quoted, escaped or within a glob's brackets.
fn unquoted(text: &str, syntax: Syntax) -> impl Iterator<Item = (usize, u8)> {
    let (mut closer, mut is_escaped) = (None, false);
    text.bytes().enumerate().filter(move |&(_, byte)| {
        match (closer, byte) {
            _ if is_escaped => is_escaped = false,
            (Some(end), _) => closer = closer.filter(|_| byte != end),
            (_, b'\\') => is_escaped = true,
            (_, b'\'' | b'"') => closer = Some(byte),
            (_, b'{') if syntax == Syntax::Glob => closer = Some(b'}'),
            (_, b'[') if syntax == Syntax::Glob => closer = Some(b']'),
            _ => return true,
        }
        false
    })
}
