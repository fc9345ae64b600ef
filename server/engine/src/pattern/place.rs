//! Where a pattern over paths says that files are.

use callgate_model::text::fold_case;
use callgate_model::{Budget, Text};

use super::path::{HOME, ROOT, WORKSPACE, floats, normalise};
use super::{ANY, CLASS, DIRECTORIES, Glob, NEVER, ONE, ONE_IN_SEGMENT, Pattern, SEGMENT};
use super::{Syntax, compile};

/// What stands for a star where some name is needed.
pub(crate) const FILLER: &str = "x";

/// What a place costs to make, and what each byte of a pattern costs as pieces and their copies.
const PLACE_STEPS: usize = 768;
const PIECE_STEPS: usize = 48;

/// What a place's path starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Anchor {
    Root,
    Home,
    /// This many directories above the workspace.
    Workspace(u8),
    /// Any directory: it is a pattern for a name.
    Anywhere,
}

/// One alternative of a pattern over paths, in the letter case that it was written in.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub anchor: Anchor,
    /// The plainest path that it matches, from its anchor.
    pub plainest: String,
    /// The folder of that path, if the pattern leaves the names in it open.
    pub folder: Option<String>,
    /// It spells its folder out, where `*.ssh/*` only says how the name of one ends.
    pub is_literal: bool,
    /// Its rule only asks.
    pub only_asks: bool,
    /// It is what would be in `.env` if that were a folder, which its rule does not say.
    pub is_unlikely: bool,
    /// A pattern of stars and lower-case text, which every whole path that it matches does too.
    pub outline: String,
    pub exclusion: Exclusion,
}

/// A glob for one name, which leaves a place out of a walk.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Exclusion {
    File(String),
    Folder(String),
}

/// A part of a compiled pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    Literal(char),
    /// A `?` or a class, with a character that it is likely to match.
    One(char),
    Star,
    Directories,
}

impl Place {
    /// The places of a pattern. `rule` is the text of its rule, which may say what is a folder.
    pub fn all_of(glob: &Glob, rule: &str, budget: &Budget) -> Vec<Self> {
        let is_glob = glob.syntax == Syntax::Glob;
        let text = if is_glob { glob.text.to_string() } else { glob.text.replace('\\', "/") };
        let is_at_any_depth = glob.syntax != Syntax::Wildcard && !text.contains('/');
        let mut places = Vec::new();
        for ops in compile::alternatives(&text, glob.syntax, true, budget) {
            if budget.charge(PLACE_STEPS + PIECE_STEPS * ops.len()).is_err() {
                break;
            }
            let (anchor, mut body) = normalise(&ops, false);
            if let Some(rest) = body.strip_prefix(&[ANY, ANY, b'/']) {
                body = [&[DIRECTORIES], rest].concat();
            }
            if ops.ends_with(b"/") && !body.is_empty() {
                body.extend([b'/', ANY]);
            }
            let anchor = match anchor {
                ROOT => Anchor::Root,
                HOME => Anchor::Home,
                WORKSPACE if is_at_any_depth || floats(&body) => Anchor::Anywhere,
                parents => Anchor::Workspace(parents),
            };
            places.push(Self::new(anchor, &pieces(&body)));
        }
        tell_files_from_folders(&mut places, rule);
        places
    }

    /// Whether it is about keys such as `*id_rsa`, whose plainest place is in `.ssh`.
    pub fn is_ssh_key(&self) -> bool {
        !self.is_literal && self.plainest.starts_with("id_")
    }

    fn new(anchor: Anchor, pieces: &[Piece]) -> Self {
        let segments = Vec::from_iter(pieces.split(|piece| *piece == Piece::Literal('/')));
        let mut names = Vec::new();
        for (index, segment) in segments.iter().enumerate() {
            // The plainest name for `*.env` is `.env`, but `conf/*.json` is about any name there.
            let is_by_name = anchor == Anchor::Anywhere && index == 0 && has_text(segment);
            names.push(sample(segment, if is_by_name { "" } else { FILLER }));
        }
        let plainest = names.join("/");
        let is_open = segments.last().is_some_and(|last| last.contains(&Piece::Star));
        let folder = plainest.rsplit_once('/').filter(|_| is_open).map(|(folder, _)| folder.into());
        let exclusion = match segments.iter().rposition(|segment| has_text(segment)) {
            Some(at) if at + 1 < segments.len() => {
                Exclusion::Folder(segments.get(at).map_or(String::new(), |it| written(it)))
            }
            _ => Exclusion::File(segments.last().map_or(String::new(), |it| written(it))),
        };
        Self {
            anchor,
            plainest,
            folder,
            is_literal: pieces.first() != Some(&Piece::Star),
            only_asks: false,
            is_unlikely: false,
            outline: format!("*{}", outline(pieces).trim_start_matches('*')),
            exclusion,
        }
    }
}

/// A rule on `name` and all below it is about a folder if it says so, or if `name` has no dot.
fn tell_files_from_folders(places: &mut Vec<Place>, rule: &str) {
    let [first, second] = places.as_mut_slice() else { return };
    let Exclusion::File(name) = &first.exclusion else { return };
    if second.exclusion != Exclusion::Folder(name.clone()) {
        return;
    }
    if rule.contains(&format!("{name}/")) {
        places.remove(0);
    } else {
        second.is_unlikely = name.contains('.');
    }
}

/// The pieces of a glob in which only `**` crosses `/`, for each alternative of its braces.
pub(crate) fn pieces_of_glob(glob: &str, budget: &Budget) -> Vec<Vec<Piece>> {
    let alternatives = compile::alternatives(glob, Syntax::Glob, true, budget);
    let paid =
        alternatives.iter().take_while(|ops| budget.charge(PIECE_STEPS * (1 + ops.len())).is_ok());
    paid.map(|ops| pieces(ops)).collect()
}

/// Whether `text` matches a glob in which only `**` crosses `/`.
pub(crate) fn matches_segments(glob: &str, text: &str, budget: &Budget) -> bool {
    if budget.charge(8 + 2 * glob.len() + text.len()).is_err() {
        return false;
    }
    // Most are a name or its ending, and need not be compiled.
    let is_plain =
        |part: &str| !part.bytes().any(|byte| matches!(byte, b'*' | b'?' | b'[' | b'{' | b'\\'));
    match glob.strip_prefix('*') {
        Some(end) if is_plain(end) && !text.contains('/') => text.ends_with(end),
        _ if is_plain(glob) => glob == text,
        _ => Pattern::from_alternatives(compile::alternatives(glob, Syntax::Glob, true, budget))
            .matches(Text::new(text), budget),
    }
}

fn pieces(ops: &[u8]) -> Vec<Piece> {
    let (mut pieces, mut is_in_class) = (Vec::new(), false);
    for chunk in ops.utf8_chunks() {
        if !is_in_class {
            pieces.extend(chunk.valid().chars().map(Piece::Literal));
        } else if let Some((last, first)) = pieces.last_mut().zip(chunk.valid().chars().next())
            && !matches!(first, '!' | '^')
        {
            *last = Piece::One(first);
        }
        for op in chunk.invalid() {
            match *op {
                CLASS => is_in_class = !is_in_class,
                ONE | ONE_IN_SEGMENT => pieces.push(Piece::One('q')),
                DIRECTORIES => pieces.push(Piece::Directories),
                ANY | SEGMENT | NEVER => pieces.push(Piece::Star),
                _ => {}
            }
        }
    }
    pieces
}

fn has_text(pieces: &[Piece]) -> bool {
    pieces.iter().any(|piece| matches!(piece, Piece::Literal(_)))
}

/// Text that the pieces match, with `filler` for each star.
pub(crate) fn sample(pieces: &[Piece], filler: &str) -> String {
    let mut text = String::new();
    for piece in pieces {
        match *piece {
            Piece::Literal(character) | Piece::One(character) => text.push(character),
            Piece::Star => text.push_str(filler),
            Piece::Directories => {}
        }
    }
    text
}

/// The pieces of one name, as a glob that matches at least as much.
fn written(pieces: &[Piece]) -> String {
    let mut text = String::new();
    for piece in pieces {
        match *piece {
            Piece::Literal('[' | '{' | '}' | '\\' | '\'' | '*') | Piece::One(_) => text.push('?'),
            Piece::Literal(character) => text.push(character),
            Piece::Star if !text.ends_with('*') => text.push('*'),
            Piece::Star | Piece::Directories => {}
        }
    }
    text
}

/// The pieces in lower case, with a star for each wildcard, and for what is not ASCII, which file
/// systems spell in several ways.
pub(crate) fn outline(pieces: &[Piece]) -> String {
    let mut text = String::new();
    for piece in pieces {
        match *piece {
            Piece::Literal(character) if character.is_ascii() => text.push(character),
            _ if text.ends_with('*') => {}
            _ => text.push('*'),
        }
    }
    fold_case(&text)
}
