//! The hook's key, where it is in the environment.

use std::env;

use callgate_engine::{Caution, Subject, Survey};

pub const KEY_VARIABLE: &str = "CALLGATE_KEY";
/// The variables that hold a key, or say where one is.
const KEY_VARIABLES: [&str; 3] = [KEY_VARIABLE, "CALLGATE_KEY_FILE", "CALLGATE_CLIENT_KEY"];

/// Whether it prints or passes on a variable that the hook takes its key from. The hook has the
/// agent's environment, and so do the agent's commands.
pub fn is_shown(call: &Survey<'_>) -> bool {
    let is_set = |name: &&str| env::var_os(name).is_some();
    for name in KEY_VARIABLES.into_iter().filter(is_set) {
        let is_named = call.request().input_json.contains(name);
        for action in call.actions() {
            let shows_it = match action.subject {
                Subject::Caution(Caution::Environment) => name == KEY_VARIABLE,
                Subject::Caution(Caution::SecretVariable) => is_named,
                Subject::Command(command) if is_named => {
                    let mut unknown = command.words.iter().filter(|word| !word.is_known());
                    unknown.any(|word| word.typed.known_parts().any(|typed| expands(typed, name)))
                }
                _ => false,
            };
            if shows_it {
                return true;
            }
        }
    }
    false
}

/// Whether shell text has the value of this variable in it.
pub fn expands(typed: &str, variable: &str) -> bool {
    let is_in_name = |character: char| character == '_' || character.is_ascii_alphanumeric();
    typed.match_indices(variable).any(|(at, _)| {
        let (before, after) = (&typed[..at], &typed[at + variable.len()..]);
        let only_tests = after.starts_with(":+") || after.starts_with('+');
        !after.starts_with(is_in_name)
            && (before.ends_with('$') || (before.ends_with("${") && !only_tests))
    })
}
