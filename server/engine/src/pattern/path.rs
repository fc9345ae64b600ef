//! Patterns over paths.

use callgate_model::path::{PathForms, below, fold_dots};
use callgate_model::text::fold_case;
use callgate_model::{Budget, FilePath, Text};

use super::compile::{self, Alternatives};
use super::{ANY, Alternative, DIRECTORIES, Glob, NEVER, Pattern, SEGMENT, Strictness, Syntax};

// Each alternative starts with an anchor: a byte that says what it is relative to. A count of `../`
// is also one: that many directories above the workspace.
pub(super) const ROOT: u8 = b'/';
pub(super) const HOME: u8 = b'~';
pub(super) const WORKSPACE: u8 = 0;
const MAX_PARENTS: u8 = 32;

/// A compiled pattern over paths.
#[derive(Clone, Debug)]
pub(crate) struct PathPattern(Pattern, Strictness);

impl PathPattern {
    pub fn new(glob: &Glob, strictness: Strictness, budget: &Budget) -> Self {
        let generous = strictness == Strictness::Generous;
        let mut text = if generous { fold_case(&glob.text) } else { glob.text.to_string() };
        if glob.syntax != Syntax::Glob {
            text = text.replace('\\', "/");
        }
        let any_depth = generous && glob.syntax != Syntax::Wildcard && !text.contains('/');
        let mut alternatives = Alternatives::new();
        for ops in compile::alternatives(&text, glob.syntax, true, budget) {
            let (anchor, mut body) = normalise(&ops, generous);
            if let Some(rest) = body.strip_prefix(&[ANY, ANY, b'/']) {
                body = [&[DIRECTORIES], rest].concat();
            } else if any_depth && anchor == WORKSPACE && !body.is_empty() {
                body.insert(0, DIRECTORIES);
            }
            let mut add = |body: &[u8]| alternatives.push([&[anchor], body].concat());
            if generous && ops.ends_with(b"/") && !body.is_empty() {
                add(&[&body[..], &[b'/', ANY]].concat());
            }
            if generous && let Some(directory) = directory_of(&body) {
                add(directory);
            }
            add(&body);
            if anchor == ROOT
                && let Some(on_windows) = with_drive(&body, generous)
            {
                add(&on_windows);
                if generous && let Some(directory) = directory_of(&on_windows) {
                    add(directory);
                }
            }
        }
        Self(Pattern::from_alternatives(alternatives), strictness)
    }

    /// The most that [`Self::new`] can charge. None if folding its case could make it longer.
    pub fn most_steps(glob: &Glob) -> Option<usize> {
        glob.text.is_ascii().then(|| compile::most_steps(&glob.text))
    }

    /// The alternatives, without their anchors.
    pub fn alternatives(&self) -> impl Iterator<Item = Alternative<'_>> {
        self.0.alternatives().filter_map(anchored).map(|(_, body)| body)
    }

    pub fn matches(&self, path: &FilePath<'_>, budget: &Budget) -> bool {
        let mut all = self.0.paid_alternatives(budget).filter_map(anchored);
        all.any(|(anchor, body)| self.matches_from(anchor, body, path, budget))
    }

    /// Whether it matches by an absolute or `~` path, which alone reaches past the workspace.
    pub fn names(&self, path: &FilePath<'_>, budget: &Budget) -> bool {
        let all = self.0.paid_alternatives(budget).filter_map(anchored);
        let mut absolute = all.filter(|(anchor, _)| matches!(*anchor, ROOT | HOME));
        absolute.any(|(anchor, body)| self.matches_from(anchor, body, path, budget))
    }

    /// Whether a deny or an ask might match if the gaps of a path turned out so.
    pub fn could_match(&self, path: &FilePath<'_>, budget: &Budget) -> bool {
        let forms = &path.folded;
        self.0.paid_alternatives(budget).filter_map(anchored).any(|(anchor, body)| {
            let subject = match anchor {
                _ if forms.full.starts_unknown() => Some(forms.full),
                _ => seen_from(anchor, forms, floats(body.0)),
            };
            subject.is_some_and(|subject| body.could_match(subject))
        })
    }

    #[inline]
    fn matches_from(
        &self,
        anchor: u8,
        body: Alternative<'_>,
        path: &FilePath<'_>,
        budget: &Budget,
    ) -> bool {
        let forms = match self.1 {
            Strictness::Strict if !path.is_known => return false,
            Strictness::Strict => &path.exact,
            Strictness::Generous => &path.folded,
        };
        if !matches!(anchor, ROOT | HOME | WORKSPACE)
            && budget.charge(forms.workspace.len()).is_err()
        {
            return false;
        }
        let subject = seen_from(anchor, forms, self.1 == Strictness::Generous && floats(body.0));
        let other_name = match anchor {
            ROOT => forms.twin,
            // Only a rule that speaks of worktrees sees past the top of one.
            WORKSPACE => forms.through_worktree.filter(|_| body.holds("worktrees".into(), budget)),
            _ => None,
        };
        let directory = body.0.strip_suffix(&[b'/', ANY]).filter(|_| path.is_searched);
        let matches = |subject| {
            body.matches(subject, budget)
                || directory.is_some_and(|it| Alternative(it).matches(subject, budget))
        };
        subject.is_some_and(matches) || other_name.is_some_and(matches)
    }
}

fn anchored(alternative: Alternative<'_>) -> Option<(u8, Alternative<'_>)> {
    let (&anchor, body) = alternative.0.split_first().filter(|(anchor, _)| **anchor != NEVER)?;
    Some((anchor, Alternative(body)))
}

/// Whether a relative pattern starts with a star, so that a deny takes it to be about anywhere.
pub(super) fn floats(body: &[u8]) -> bool {
    matches!(body.first(), Some(&(ANY | SEGMENT | DIRECTORIES)))
}

/// A path from an anchor, if it is below that.
#[inline]
fn seen_from<'a>(anchor: u8, path: &PathForms<'a>, floats: bool) -> Option<Text<'a>> {
    match anchor {
        ROOT => Some(path.full),
        HOME => path.in_home,
        WORKSPACE => path.in_workspace.or(floats.then_some(path.full)),
        parents => below(path.full, ancestor(path.workspace, parents)),
    }
}

fn ancestor(mut directory: Text<'_>, parents: u8) -> Text<'_> {
    for _ in 0..parents {
        directory = directory.rsplit_once('/').map_or(directory, |(parent, _)| parent);
    }
    directory
}

/// A pattern's anchor, and the rest of it without `.`, `..` or doubled slashes.
pub(super) fn normalise(ops: &[u8], is_folded: bool) -> (u8, Vec<u8>) {
    let mut segments = ops.split(|&op| op == b'/').peekable();
    // With room for a `**/` before it.
    let mut body = Vec::with_capacity(ops.len() + 1);
    let mut anchor = match segments.peek().copied() {
        Some(b"") if !ops.is_empty() => {
            body.push(b'/');
            ROOT
        }
        Some(&[drive, b':']) if drive.is_ascii_alphabetic() => {
            body.extend([if is_folded { drive } else { drive.to_ascii_uppercase() }, b':', b'/']);
            ROOT
        }
        Some(b"~" | b"$HOME") => HOME,
        Some(b"$home") if is_folded => HOME,
        _ => WORKSPACE,
    };
    let mut names = fold_dots(segments.skip(usize::from(anchor != WORKSPACE)));
    let parents = names.iter().take_while(|name| **name == b"..").count();
    if anchor == ROOT {
        names.drain(..parents);
    } else if anchor == WORKSPACE {
        anchor = u8::try_from(parents).map_or(MAX_PARENTS, |parents| parents.min(MAX_PARENTS));
        names.drain(..usize::from(anchor));
    }
    for (number, name) in names.iter().enumerate() {
        if number > 0 {
            body.push(b'/');
        }
        body.extend_from_slice(name);
    }
    (anchor, body)
}

/// What `/c/src`, `/mnt/c/src` or `/cygdrive/c/src` stands for in a Windows workspace.
fn with_drive(body: &[u8], is_folded: bool) -> Option<Vec<u8>> {
    let from_drive = body.strip_prefix(b"/mnt").or(body.strip_prefix(b"/cygdrive")).unwrap_or(body);
    let [b'/', drive @ (b'a'..=b'z' | b'A'..=b'Z'), b'/', rest @ ..] = from_drive else {
        return None;
    };
    let drive = if is_folded { *drive } else { drive.to_ascii_uppercase() };
    Some([&[drive, b':', b'/'], rest].concat())
}

/// The `dir` of `dir/*`.
fn directory_of(body: &[u8]) -> Option<&[u8]> {
    let stars = body.iter().rev().take_while(|&&op| matches!(op, ANY | SEGMENT | DIRECTORIES));
    let before = body.get(..body.len() - stars.count())?;
    // `*/*` is about what is in directories, and names none.
    before.strip_suffix(b"/").filter(|directory| directory.iter().any(|&op| op < NEVER))
}
