//! Patterns over paths.

use super::{ANY, Alternative, DIRECTORIES, NEVER, Pattern, Reading, SEGMENT, compile};
use super::{Glob, Syntax};
use crate::call::{Place, below};
use crate::text::lowercase;

// Each alternative starts with a byte that says what it is relative to. A count of `../` is also
// one: that many directories above the workspace.
const ROOT: u8 = b'/';
const HOME: u8 = b'~';
const WORKSPACE: u8 = 0;
const MAX_PARENTS: u8 = 32;

/// A compiled pattern over paths.
#[derive(Clone, Debug)]
pub(crate) struct PathPattern(Pattern, Reading);

impl PathPattern {
    pub fn new(glob: &Glob, reading: Reading) -> Self {
        let generous = reading == Reading::Generous;
        let mut text = if generous { lowercase(&glob.text) } else { glob.text.to_string() };
        if glob.syntax != Syntax::Glob {
            text = text.replace('\\', "/");
        }
        let any_depth = generous && glob.syntax != Syntax::Wildcard && !text.contains('/');
        let mut alternatives = Vec::new();
        for ops in compile::alternatives(&Glob { text: text.into(), ..*glob }, true) {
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
        }
        Self(Pattern::from_alternatives(alternatives), reading)
    }

    /// The alternatives, without what they are relative to.
    pub fn alternatives(&self) -> impl Iterator<Item = Alternative<'_>> + Clone {
        self.anchored().map(|(_, body)| body)
    }

    fn anchored(&self) -> impl Iterator<Item = (u8, Alternative<'_>)> + Clone {
        let split = self.0.alternatives().filter_map(|each| each.0.split_first());
        split.map(|(&anchor, body)| (anchor, Alternative(body)))
    }

    pub fn matches(&self, place: &Place<'_>) -> bool {
        self.anchored().any(|(anchor, body)| self.matches_from(anchor, body, place))
    }

    /// Whether it matches by an absolute or `~` path, which alone reaches past the workspace.
    pub fn names(&self, place: &Place<'_>) -> bool {
        let mut absolute = self.anchored().filter(|(anchor, _)| matches!(*anchor, ROOT | HOME));
        absolute.any(|(anchor, body)| self.matches_from(anchor, body, place))
    }

    fn matches_from(&self, anchor: u8, body: Alternative<'_>, place: &Place<'_>) -> bool {
        let spelling = match self.1 {
            Reading::Strict if !place.known => return false,
            Reading::Strict => &place.exact,
            Reading::Generous => &place.folded,
        };
        let floats = self.1 == Reading::Generous
            && matches!(body.0.first(), Some(&(ANY | SEGMENT | DIRECTORIES)));
        let subject = match anchor {
            ROOT => Some(spelling.full),
            HOME => spelling.in_home,
            WORKSPACE => spelling.in_workspace.or(floats.then_some(spelling.full)),
            parents => {
                let above = spelling.workspace.rsplitn(usize::from(parents) + 1, '/').last();
                below(spelling.full, above.unwrap_or_default())
            }
        };
        let directory =
            body.0.strip_suffix(&[b'/', ANY]).filter(|_| place.is_searched).map(Alternative);
        subject.is_some_and(|subject| {
            body.matches(subject) || directory.is_some_and(|it| it.matches(subject))
        })
    }
}

/// What a pattern is relative to, and the rest of it without `.`, `..` or doubled slashes.
fn normalise(ops: &[u8], folded: bool) -> (u8, Vec<u8>) {
    let mut segments = ops.split(|&op| op == b'/').peekable();
    let (mut anchor, mut root) = (WORKSPACE, Vec::new());
    match segments.peek().copied().unwrap_or_default() {
        b"" if !ops.is_empty() => (anchor, root) = (ROOT, vec![b'/']),
        [drive, b':'] if drive.is_ascii_alphabetic() => {
            let drive = if folded { *drive } else { drive.to_ascii_uppercase() };
            (anchor, root) = (ROOT, vec![drive, b':', b'/']);
        }
        b"~" | b"$HOME" => anchor = HOME,
        b"$home" if folded => anchor = HOME,
        _ => {}
    }
    let mut kept: Vec<&[u8]> = Vec::new();
    for segment in segments.skip(usize::from(anchor != WORKSPACE)) {
        match segment {
            b"" | b"." => {}
            b".." if kept.pop().is_some() => {}
            b".." if anchor < MAX_PARENTS => anchor += 1,
            _ => kept.push(segment),
        }
    }
    root.extend(kept.join(&b'/'));
    (anchor, root)
}

/// The `dir` of `dir/*`.
fn directory_of(body: &[u8]) -> Option<&[u8]> {
    let stars = body.iter().rev().take_while(|&&op| matches!(op, ANY | SEGMENT | DIRECTORIES));
    let before = body.get(..body.len() - stars.count())?;
    // `*/*` is about what is in directories, and names none.
    before.strip_suffix(b"/").filter(|directory| directory.iter().any(|&op| op < NEVER))
}
