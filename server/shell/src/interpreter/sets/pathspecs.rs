//! The sets that git's pathspecs stand for.

use callgate_model::sets::{Filter, Walk};
use callgate_model::text::WILDCARDS;
use callgate_model::{Access, Scratch, Text, Word};

use super::{Interpreter, Sets, filters};

impl<'a> Interpreter<'a, '_> {
    /// The sets of `word`, a revision or a pathspec whose path is `path`.
    pub(super) fn pathspec_sets(
        &mut self,
        access: Access,
        cwd: Text<'a>,
        word: &Word<'a>,
        path: &Word<'a>,
        walk: Walk<'a>,
    ) -> Sets<'a> {
        if is_revision(word.text) {
            return Sets::new();
        }
        // To git, a symlink is a file that holds a path.
        let mut sets = self.sets_at(access, cwd, path, Walk { stops_at_links: true, ..walk });
        // The whole project is no set.
        let is_top = |folder: Option<Text<'_>>| folder.is_some_and(Text::is_empty);
        sets.retain(|set| !set.glob.is_empty() || !is_top(set.folder.exact.in_workspace));
        if path.found.is_some() || !path.text.contains_any(WILDCARDS) {
            return sets;
        }
        // git expands a glob that the shell has not, and its `*` crosses `/`.
        let (folder, _) = self.split_glob(path.text);
        let picks = matched_by(self.scratch, path.text).and(self.scratch, *walk.picks);
        let walk = Walk { picks: self.alloc(picks), ..walk };
        sets.extend(self.walks_from(
            access,
            cwd,
            &Word { is_glob: false, ..path.part(folder) },
            walk,
        ));
        sets
    }
}

/// Whether a word plainly names no folder.
fn is_revision(word: Text<'_>) -> bool {
    // Between a glob's brackets, `^` and `:` are the glob's own.
    let start = word.before_first(&['[']);
    word == "HEAD"
        || word.starts_unknown()
        || (!word.starts_with_any(&[':', '~']) && start.contains_any(&['~', '^', ':']))
        || (word.contains("..") && !word.contains("../"))
}

/// The test of what a pathspec such as `:!a` or `:(exclude)a` leaves out. None for any other word.
pub(super) fn excluded_by<'a>(scratch: Scratch<'a>, word: Text<'a>) -> Option<Filter<'a>> {
    let path = [":!", ":^", ":(exclude)"].iter().find_map(|magic| word.strip_prefix(magic))?;
    Some(matched_by(scratch, path))
}

/// A pathspec matches a path and, if it has no wildcard, all that is below it.
fn matched_by<'a>(scratch: Scratch<'a>, pathspec: Text<'a>) -> Filter<'a> {
    let pathspec = pathspec.strip_prefix("./").unwrap_or(pathspec).trim_end_matches(&['/']);
    let test = |text| filters::quote_braces(scratch, text).map_or(Filter::Unknown, Filter::Path);
    if pathspec.contains_any(WILDCARDS) {
        return test(pathspec);
    }
    test(pathspec).or(scratch, test(Text::concat(scratch, [pathspec, "/*".into()])))
}
