//! What a call is sure to do, for a caller that must foresee what its agent will make of it.

use callgate_model::program::CommandEffect;
use callgate_model::{Access, Arena, Certainty, Role, Scratch, Subject};

use super::Survey;

/// What a call is sure to do, whatever the rules say of it.
#[derive(Debug, Default)]
pub struct Outline {
    /// It writes a file, or runs a command that is not known only to read.
    pub does_more_than_read: bool,
    /// The paths that it touches and that are fully known.
    pub paths: Vec<TouchedPath>,
    /// The hosts that it fetches from, as far as they are known.
    pub hosts: Vec<String>,
}

/// A path of an [`Outline`].
#[derive(Debug)]
pub struct TouchedPath {
    /// Absolute, where the call has a workspace.
    pub path: String,
    /// The program that is given it, if it is in a shell line.
    pub program: Option<String>,
}

impl Survey<'_> {
    /// What the call is sure to do, as the innermost layer reads it.
    pub fn outline(&self) -> Outline {
        let scratch = Scratch { arena: &Arena::new(), budget: self.budget };
        let mut outline = Outline::default();
        for action in self.readings.last().into_iter().flat_map(|reading| reading.actions) {
            if action.certainty != Certainty::Sure {
                continue;
            }
            match action.subject {
                Subject::Command(command) if action.role == Role::Main => {
                    let meaning = callgate_shell::meaning(scratch, self.policy.programs(), command);
                    let only_reads = command.words.is_empty()
                        || meaning.effect() == Some(CommandEffect::Read)
                        || meaning.is_dry_run();
                    outline.does_more_than_read |= !only_reads;
                }
                Subject::Path(access, path) => {
                    outline.does_more_than_read |= access == Access::Write;
                    let Some(path) = path.exact.full.known() else { continue };
                    let command = action.parent.and_then(Subject::command);
                    let program = command.and_then(|it| it.name.known()).map(String::from);
                    outline.paths.push(TouchedPath { path: path.into(), program });
                }
                Subject::Url(url) => outline.hosts.extend(url.host.known().map(String::from)),
                _ => {}
            }
        }
        outline
    }
}
