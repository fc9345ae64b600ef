//! What a command may do that its name does not suggest: print secrets, or obey an unknown word.

use callgate_model::program::{Kind, Language, Prints, Switch};
use callgate_model::text::{is_in_name, split_name};
use callgate_model::{Caution, Command, Role, Subject, Text, Unknown, Word};

use super::Interpreter;
use super::run::Process;
use super::scope::{Scope, Stream};
use crate::reading::Reading;
use crate::variables;

/// What a byte of a command costs to look over.
const BYTE_STEPS: usize = 8;

impl<'a> Interpreter<'a, '_> {
    pub(super) fn add_caution(
        &mut self,
        caution: Option<Caution>,
        command: &'a Command<'a>,
        scope: &Scope<'a>,
    ) {
        if let Some(caution) = caution {
            let parent = Some(Subject::Command(command));
            self.add_action(Subject::Caution(caution), Role::Operand, parent, scope);
        }
    }

    pub(super) fn add_cautions(&mut self, process: &Process<'a, '_>) {
        let Process { command, scope, .. } = *process;
        if scope.is_launched || !self.pay(BYTE_STEPS * command.text.len()) {
            return;
        }
        self.add_caution(printed_secret(process), command, scope);
        if command.words.iter().any(|word| word.unknown > Unknown::Number) {
            self.add_caution(obeyed_word(process), command, scope);
        }
    }
}

/// What printing these variables shows. With no name, all are printed.
pub(super) fn printed_variables(names: &[Word<'_>]) -> Option<Caution> {
    let mut names = names.iter().filter(|name| !name.is_option()).peekable();
    if names.peek().is_none() {
        return Some(Caution::Environment);
    }
    names
        .any(|name| name.text.known().is_none_or(variables::is_secret))
        .then_some(Caution::SecretVariable)
}

fn printed_secret(process: &Process<'_, '_>) -> Option<Caution> {
    let Process { command, reading, scope, .. } = *process;
    let name = reading.program;
    let asks_for_help =
        || command.arguments().iter().any(|it| it.text == "--help" || it.text == "--version");
    if name == "printenv" && !asks_for_help() {
        return printed_variables(command.arguments());
    }
    if name == "env" && reading.command.is_empty() && !reading.has(Kind::Line) && !asks_for_help() {
        return Some(Caution::Environment);
    }
    let has_secret = command.arguments().iter().any(is_secret);
    if reading.prints() == Some(Prints::Arguments) && !reading.has(Kind::Variable) {
        return has_secret.then_some(Caution::SecretVariable);
    }
    if has_secret && reading.may_print_its_words() {
        return Some(Caution::SecretVariable);
    }
    // A message is for people to read.
    if reading.all(Kind::Prose).any(is_secret) {
        return Some(Caution::SecretVariable);
    }
    if matches!(scope.input, Stream::Text(input) if input.is_secret && !scope.is_piped)
        && (reading.opens_operands() || reads_message_from_input(reading))
    {
        return Some(Caution::SecretVariable);
    }
    let redirected = command.redirects.iter().map(|redirect| &redirect.target);
    if reading.all(Kind::Read).chain(redirected).any(|file| is_environ_file(file.text)) {
        return Some(Caution::Environment);
    }
    if reading.language() == Some(Language::Awk) {
        return reading.all(Kind::Code).find_map(|code| named_environment(code.text, "ENVIRON"));
    }
    if reading.language() != Some(Language::Jq) {
        return None;
    }
    let mut filters = reading.all(Kind::Text).chain(reading.all(Kind::Maybe));
    filters.find_map(|it| {
        ["env", "$ENV", "strenv"].iter().find_map(|name| named_environment(it.text, name))
    })
}

/// As `git commit -F -` does.
fn reads_message_from_input(reading: &Reading<'_>) -> bool {
    reading.options.iter().any(|given| given.value.is_some_and(|file| file.text == "-"))
        && reading.row.options().any(|switch| switch.kind() == Some(Kind::Prose))
}

fn is_secret(word: &Word<'_>) -> bool {
    if word.is_secret || word.unknown < Unknown::Word {
        return word.is_secret;
    }
    expands_secret(word.typed)
}

/// The value of `${NAME:0:8}` is not followed. `${NAME:+set}` shows none of it.
#[cold]
fn expands_secret(typed: Text<'_>) -> bool {
    let mut expansions = typed.known_parts().flat_map(|part| part.split("${").skip(1));
    expansions.any(|inside| {
        let (name, rest) = split_name(inside);
        let is_indirect = inside.starts_with('!') && !inside.contains(['[', '*', '@']);
        is_indirect
            || (variables::is_secret(name) && !rest.trim_start_matches(':').starts_with('+'))
    })
}

fn is_environ_file(path: Text<'_>) -> bool {
    path.rsplit_once('/').is_some_and(|(_, name)| name.starts_with("env")) && path.contains("proc/")
}

/// What code shows that has the environment in a map called `map`.
#[cold]
fn named_environment(code: Text<'_>, map: &str) -> Option<Caution> {
    for part in code.known_parts() {
        let (mut quotes, mut counted) = (0, 0);
        for (at, _) in part.match_indices(map) {
            let (before, after) = (part.get(..at)?, part.get(at + map.len()..)?);
            quotes += part.get(counted..at)?.matches('"').count();
            counted = at;
            let is_in_string = quotes % 2 == 1 && !before.ends_with("\\(");
            let is_other_name = before
                .ends_with(|it| is_in_name(it) || matches!(it, '.' | '$' | '-' | '/'))
                || after.starts_with(|it| is_in_name(it) || it == ':');
            if is_in_string || is_other_name {
                continue;
            }
            let key = [".", "[\"", ".\"", "("].iter().filter_map(|start| after.strip_prefix(start));
            match key.map(|key| split_name(key).0).find(|name| !name.is_empty()) {
                Some(name) if variables::is_secret(name) => return Some(Caution::SecretVariable),
                Some(_) => {}
                None => return Some(Caution::Environment),
            }
        }
    }
    None
}

/// Whether an unknown word could tell a program to run, write or assign.
#[cold]
fn obeyed_word(process: &Process<'_, '_>) -> Option<Caution> {
    let Process { command, reading, .. } = *process;
    if matches!(reading.language(), Some(Language::Sed | Language::Awk))
        && reading.all(Kind::Code).any(|code| code.unknown > Unknown::Number)
    {
        return Some(Caution::UnknownCode);
    }
    // The format of `printf` ends its options.
    let has_ended = reading.prints() == Some(Prints::Arguments)
        && !command.arguments().first().is_some_and(Word::may_be_flag);
    let acts = |switch: &Switch| {
        matches!(
            switch.kind(),
            Some(Kind::Code | Kind::Command | Kind::Script | Kind::Variable | Kind::Write)
        )
    };
    // An interpreter is allowed to run whatever it is given.
    let may_be_option = reading.may_have_any_option
        && !has_ended
        && !matches!(reading.language(), Some(Language::Console | Language::Other))
        && reading.row.options().any(acts);
    may_be_option.then_some(Caution::UnknownOption)
}
