//! The words that stand for the paths which `find`, `ls`, `basename` and their like print.

use bumpalo::collections::Vec as List;
use callgate_model::program::{Kind, Prints};
use callgate_model::{Text, Unknown, Word};
use smallvec::SmallVec;

use super::Interpreter;
use crate::reading::Reading;

/// What a found path costs, besides its text.
const PATH_STEPS: usize = 3 * size_of::<Word<'_>>();

impl<'a> Interpreter<'a, '_> {
    /// Globs that stand for the paths that a command finds. A root that looks like a folder is one of
    /// them only where they `are_passed_on` as words.
    pub(super) fn found_paths(&self, reading: &Reading<'a>, are_passed_on: bool) -> &'a [Word<'a>] {
        let mut roots = roots_of(reading);
        for root in &mut roots {
            // What is found is one word, and starts as its root does.
            root.unknown = root.unknown.min(Unknown::Name);
        }
        let mut names = SmallVec::<[_; 4]>::new();
        for name in reading.all(Kind::Name).filter(|name| !name.text.starts_with("!")) {
            names.push(Word { is_glob: true, unknown: name.unknown.min(Unknown::Name), ..*name });
        }
        for extension in reading.all(Kind::Extension).filter(|it| it.is_known()) {
            let parts = [Text::new("*."), extension.text.trim_start_matches(&['.'])];
            names.push(Word { is_glob: true, ..extension.part(Text::concat(self.scratch, parts)) });
        }
        if names.is_empty() {
            names.push(Word { is_glob: true, ..Word::known("*") });
        }

        if !self.pay(roots.len().saturating_mul(names.len() + 1).saturating_mul(PATH_STEPS)) {
            return &[];
        }
        let mut found = List::with_capacity_in(roots.len() * (names.len() + 1), self.scratch.arena);
        for root in &roots {
            if has_extension(root.text) || (are_passed_on && self.may_find_root(reading, root)) {
                found.push(*root);
            }
            found.extend(names.iter().map(|name| self.path_in(root, name)));
            if self.is_over_budget() {
                return &[];
            }
        }
        found.into_bump_slice()
    }

    /// Whether a root may pass the tests itself, as in `find push | xargs git`.
    fn may_find_root(&self, reading: &Reading<'a>, root: &Word<'a>) -> bool {
        let Some(name) = root.text.folded(self.scratch).known() else { return false };
        if name.ends_with(['.', '/'])
            || !self.pay(16 * reading.options.len() + 16 * reading.values().len())
        {
            return false;
        }
        let has = |name: &str| reading.options.iter().any(|option| option.spelt == name);
        let may_match = |test: &Word<'a>| {
            let text = test.text.after_last(&['/']).folded(self.scratch);
            Word { text, is_glob: true, ..*test }.may_be(name.rsplit('/').next().unwrap_or(name))
        };
        !reading.has(Kind::Name)
            || has("-o")
            || has("-or")
            || reading.all(Kind::Name).any(may_match)
    }
}

/// The paths that a command which prints paths starts from.
pub(super) fn roots_of<'a>(reading: &Reading<'a>) -> SmallVec<[Word<'a>; 4]> {
    let operands = reading.all(Kind::Text);
    match reading.prints() {
        Some(Prints::Operands) => return operands.copied().collect(),
        Some(Prints::Folder) => return operands.map(|it| it.part(split_path(it.text).0)).collect(),
        Some(Prints::Name) => return last_names(reading),
        _ => {}
    }
    let is_operator = |root: &Word<'_>| matches!(root.text.encoded(), b"(" | b")" | b"!" | b",");
    let given = reading.all(Kind::Tree).chain(reading.all(Kind::Read));
    let mut roots = SmallVec::from_iter(given.filter(|root| !is_operator(root)).copied());
    if roots.is_empty() {
        roots.push(Word::known("."));
    }
    roots
}

/// The last name in each operand, with and without the suffix that `basename` may be given.
fn last_names<'a>(reading: &Reading<'a>) -> SmallVec<[Word<'a>; 4]> {
    let suffix = reading.options.iter().rev().find_map(|given| given.value);
    let suffix = suffix.as_ref().or(reading.all(Kind::Text).nth(1)).and_then(|it| it.text.known());
    let mut names = SmallVec::new();
    for operand in reading.all(Kind::Text) {
        let (_, name) = split_path(operand.text);
        let stem = suffix.and_then(|suffix| name.strip_suffix(suffix)).filter(|it| !it.is_empty());
        names.extend([name].into_iter().chain(stem).map(|it| operand.part(it)));
    }
    names
}

/// A path's folder and its last name.
fn split_path(path: Text<'_>) -> (Text<'_>, Text<'_>) {
    let path = path.trim_end_matches(&['/']);
    match path.rsplit_once('/') {
        Some((folder, name)) => (if folder.is_empty() { "/".into() } else { folder }, name),
        None => (if path.is_known() { ".".into() } else { Text::UNKNOWN }, path),
    }
}

/// A path with one is likely to be a file.
pub(super) fn has_extension(path: Text<'_>) -> bool {
    path.after_last(&['/']).trim_end_matches(&['.']).contains(".")
}
