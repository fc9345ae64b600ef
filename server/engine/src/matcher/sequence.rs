//! Matches a command by a pattern that spans operators, such as `curl * | sh`.

use std::sync::Arc;

use callgate_model::{Command, Operator};

use super::line::{LinePattern, unquoted};
use super::{Match, MatchContext, Reader, Spellings};
use crate::pattern::{Glob, Strictness, Syntax};

/// How many commands may stand between those that a deny names.
const MAX_DISTANCE: usize = 64;
/// What it costs to find a neighbour and make it ready to match.
const NEIGHBOUR_STEPS: usize = 256;

/// One place in such a pattern, such as the `sh`.
#[derive(Debug)]
pub(crate) struct SequencePattern {
    /// Each command, with the operator before it.
    stages: Arc<[(Operator, LinePattern)]>,
    place: usize,
}

impl SequencePattern {
    /// A matcher for each command of the pattern that it decides. None, if it spans no operator.
    pub fn each_place(glob: &Glob, reader: Reader<'_>) -> Vec<Self> {
        let stages = split_stages(&glob.text, glob.syntax);
        if stages.len() < 2 || stages.iter().any(|(_, text)| text.is_empty()) {
            return Vec::new();
        }
        let compile =
            |(operator, text)| (operator, LinePattern::new(&Glob::new(text, glob.syntax), reader));
        let stages: Arc<[_]> = stages.into_iter().map(compile).collect();
        // To refuse one command of a sequence is to refuse the call.
        let first = if reader.strictness == Strictness::Strict { 0 } else { stages.len() - 1 };
        (first..stages.len()).map(|place| Self { stages: stages.clone(), place }).collect()
    }

    /// The pattern for its own place.
    pub fn own(&self) -> Option<&LinePattern> {
        self.stages.get(self.place).map(|(_, line)| line)
    }

    pub fn matches(&self, spelt: &Spellings<'_>) -> Match {
        let Some(own) = self.own() else { return Match::No };
        let found = own.matches(spelt);
        let neighbours =
            Neighbours { context: spelt.context, script: spelt.command.position.script };
        let index = spelt.command.position.index as usize;
        let fits = found != Match::No
            && match own.strictness {
                Strictness::Strict => self.is_whole_around(index, neighbours),
                Strictness::Generous => self.leads_up_to(index, neighbours),
            };
        if fits { found } else { Match::No }
    }

    /// Whether each stage matches the command at its own place, joined as the pattern says.
    fn is_whole_around(&self, index: usize, neighbours: Neighbours<'_>) -> bool {
        let Some(start) = index.checked_sub(self.place) else { return false };
        for ((operator, stage), index) in self.stages.iter().zip(start..) {
            // What a wrapper there runs is judged by itself.
            let is_outermost = |each: &&Command<'_>| {
                each.wrapper.is_none_or(|wrapper| wrapper.position != each.position)
            };
            let is_joined = |each: &Command<'_>| index == start || each.position.after == *operator;
            let mut commands = neighbours.at(index).filter(is_outermost).peekable();
            if commands.peek().is_none()
                || !commands.all(|each| is_joined(each) && neighbours.matches(stage, each))
            {
                return false;
            }
        }
        true
    }

    /// Whether the earlier stages match earlier commands. Others may stand between, if the same
    /// operator joins them.
    fn leads_up_to(&self, index: usize, neighbours: Neighbours<'_>) -> bool {
        let mut earlier = (0..index).rev().take(MAX_DISTANCE);
        self.stages.array_windows().rev().all(|[(_, stage), (operator, _)]| {
            let mut joined = earlier.by_ref().take_while(|index| {
                neighbours.at(index + 1).any(|next| next.position.after == *operator)
            });
            joined.any(|index| neighbours.at(index).any(|each| neighbours.matches(stage, each)))
        })
    }
}

/// The commands of one text of a call.
#[derive(Clone, Copy)]
struct Neighbours<'a> {
    context: &'a MatchContext<'a>,
    script: u32,
}

impl<'a> Neighbours<'a> {
    /// Those at one place: a command in each state that it can run in, and what it wraps.
    fn at(self, index: usize) -> impl Iterator<Item = &'a Command<'a>> {
        let place = |each: &Command<'_>| (each.position.script, each.position.index as usize);
        let wanted = (self.script, index);
        let first = self.context.commands.partition_point(|each| place(each) < wanted);
        self.context.commands.iter().copied().skip(first).take_while(move |each| {
            self.context.scratch.charge(NEIGHBOUR_STEPS).is_ok() && place(each) == wanted
        })
    }

    fn matches(self, stage: &LinePattern, command: &'a Command<'a>) -> bool {
        stage.matches(&Spellings::new(command, self.context)) == Match::Yes
    }
}

/// Each command of a pattern, with the operator before it. None, if it has no operator.
fn split_stages(text: &str, syntax: Syntax) -> Vec<(Operator, &str)> {
    let mut stages = Vec::new();
    let (mut start, mut before) = (0, Operator::Then);
    for (at, _) in unquoted(text, syntax) {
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
        stages.extend(text.get(start..at).map(|stage| (before, stage.trim())));
        (start, before) = (at + length, operator);
    }
    if start > 0 {
        stages.extend(text.get(start..).map(|stage| (before, stage.trim())));
    }
    stages
}
