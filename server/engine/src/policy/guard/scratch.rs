//! The folders of `guard.scratch`, whose deletion the guard leaves to the rules.

use callgate_model::path::{PathForms, below, is_absolute};
use callgate_model::{Access, Action, Budget, Command, FilePath, Subject, Text, Word};

use crate::matcher::MatchContext;
use crate::pattern::{Glob, PathPattern, Strictness, Syntax};

/// The entry of the guard that they are an exception to.
pub(super) const ENTRY: &str = "recursive-rm";

/// One item of `guard.scratch`.
#[derive(Debug)]
pub(crate) struct ScratchFolder {
    itself: PathPattern,
    contents: PathPattern,
}

impl ScratchFolder {
    /// From a name, which is matched at any depth in the workspace, or an absolute glob.
    pub fn new(written: &str, budget: &Budget) -> Result<Self, String> {
        let folder = written.trim_end_matches('/');
        if folder.split('/').any(|part| part == "." || part == "..") {
            return Err("it has `.` or `..` in it".into());
        }
        if folder.trim_matches(['*', '/', '~']).is_empty() {
            return Err("it names no folder".into());
        }
        let is_name = !is_absolute(Text::new(folder)) && !folder.starts_with("~/");
        let folder = if is_name { format!("**/{folder}") } else { folder.into() };
        let compile = |text: &str| {
            let glob = Glob::new(text, Syntax::Glob);
            glob.check(budget).map(|()| PathPattern::new(&glob, Strictness::Strict, budget))
        };
        Ok(Self { itself: compile(&folder)?, contents: compile(&format!("{folder}/**"))? })
    }

    fn contains(&self, path: &FilePath<'_>, budget: &Budget) -> bool {
        self.itself.matches(path, budget) || self.contents.matches(path, budget)
    }

    /// Whether `path` is in it, and is no part of a project that is checked out in it.
    fn covers(&self, path: &FilePath<'_>, has_glob: bool, context: &MatchContext<'_>) -> bool {
        let budget = context.scratch.budget;
        let may_take_workspace = has_glob
            || path.folded.in_workspace.is_some()
            || below(path.folded.workspace, path.folded.full).is_some();
        self.contains(path, budget)
            && !(may_take_workspace && self.contains(&workspace_of(path, context.home), budget))
    }
}

/// Whether all that `command` deletes is known, and is in these folders.
pub(super) fn cover_all_deleted_by(
    folders: &[ScratchFolder],
    command: &Command<'_>,
    actions: &[Action<'_>],
    context: &MatchContext<'_>,
) -> bool {
    if folders.is_empty()
        || command.is_elsewhere
        || context.scratch.charge(4 * (actions.len() + command.text.len())).is_err()
        || !command.words.iter().all(stays_in_place)
    {
        return false;
    }
    let has_glob = !command.is_literal();
    let mut deletes_something = false;
    for action in actions {
        let parent = action.parent.and_then(Subject::command);
        if let Subject::Path(Access::Write, path) = action.subject
            && parent.is_some_and(|parent| std::ptr::addr_eq(parent, command))
        {
            // After a symlink, `..` leads elsewhere.
            if path.with_dots.is_some()
                || !folders.iter().any(|folder| folder.covers(path, has_glob, context))
            {
                return false;
            }
            deletes_something = true;
        }
    }
    deletes_something
}

/// Whether a word is known, and has no glob such as `.*` that could match `..` on its way.
fn stays_in_place(word: &Word<'_>) -> bool {
    let Some(text) = word.text.known() else { return false };
    let may_be_parent = |name: &str| name.starts_with('.') && name.contains(['*', '?', '[']);
    !word.is_glob || !text.rsplit('/').skip(1).any(may_be_parent)
}

fn workspace_of<'a>(path: &FilePath<'a>, home: Text<'a>) -> FilePath<'a> {
    let workspace = path.exact.workspace;
    let in_home = below(workspace, home);
    FilePath {
        exact: PathForms { full: workspace, in_workspace: None, in_home, ..path.exact },
        ..*path
    }
}
