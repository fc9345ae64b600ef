//! One spelling for each path.

use std::borrow::Cow;

use smallvec::SmallVec;

use crate::{Text, bytes};

/// The segments of a path or a pattern without `.`, and without each `..` that undoes a name.
///
/// What `..` undoes after a gap is not known, so that one stays, as do those at the start.
///
/// ```
/// let segments = callgate_model::path::fold_dots("../a/./b//../c".split('/'));
/// assert_eq!(segments.join("/"), "../a/c");
/// ```
pub fn fold_dots<S: AsRef<[u8]>>(segments: impl IntoIterator<Item = S>) -> SmallVec<[S; 12]> {
    let is_name = |last: &S| last.as_ref() != b".." && !last.as_ref().contains(&Text::GAP_BYTE);
    let mut kept = SmallVec::<[S; 12]>::new();
    for segment in segments {
        match segment.as_ref() {
            b"" | b"." => {}
            b".." if kept.last().is_some_and(is_name) => drop(kept.pop()),
            _ => kept.push(segment),
        }
    }
    kept
}

/// What is left of `path` below `directory`: nothing for the directory itself.
#[inline]
pub fn below<'p>(path: Text<'p>, directory: Text<'_>) -> Option<Text<'p>> {
    let rest = path.strip_prefix(directory.0)?;
    if rest.is_empty() || directory.ends_with("/") { Some(rest) } else { rest.strip_prefix("/") }
}

/// Whether a path starts at `/` or at a drive.
pub fn is_absolute(path: Text<'_>) -> bool {
    path.starts_with("/") || has_drive(path.0)
}

pub(crate) fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic())
}

/// Whether a relative path has no empty, `.` or `..` segment, as nearly all have none.
pub(super) fn is_normal(path: &str) -> bool {
    let is_odd_within = |&[first, second, third, fourth]: &[u8; 4]| {
        let is_dots = (second == b'.') & ((third == b'/') | ((third == b'.') & (fourth == b'/')));
        (first == b'/') & ((second == b'/') | is_dots)
    };
    match path.as_bytes() {
        b"" | b"." | b".." => false,
        [b'/', ..] | [b'.', b'/', ..] | [b'.', b'.', b'/', ..] => false,
        [.., b'/'] | [.., b'/', b'.'] | [.., b'/', b'.', b'.'] | [.., b'/', b'/', _] => false,
        path => !bytes::any_window(path, is_odd_within),
    }
}

/// `rest` below the normalised `base`, with its dots folded.
pub(super) fn fold_below(base: &str, rest: &str) -> String {
    let root = match base.split_inclusive('/').next() {
        Some(first) if is_absolute(Text(first)) => first,
        // Nothing is known of what is above a home directory that was not given.
        Some("~" | "~/") => "~/",
        _ => "",
    };
    let mut names =
        fold_dots(base.split('/').skip(usize::from(!root.is_empty())).chain(rest.split('/')));
    if is_absolute(Text(root)) {
        let above_root = names.iter().take_while(|name| **name == "..").count();
        names.drain(..above_root);
    }
    match (root, names.is_empty()) {
        ("", true) => ".".into(),
        ("~/", true) => "~".into(),
        _ => root.to_owned() + &names.join("/"),
    }
}

/// One spelling for the many that Windows takes to mean the same file.
pub(super) fn from_windows(path: &str) -> String {
    let path = path.strip_prefix(r"\\?\").unwrap_or(path);
    let path = with_drive(path);
    let segments = path.split(['/', '\\']).enumerate().map(|(index, segment)| match segment {
        "." | ".." => segment.to_owned(),
        _ if index == 0 && segment.len() == 2 && segment.ends_with(':') => segment.to_uppercase(),
        // What follows a colon names a stream of the file.
        _ => Text(segment).before_first(&[':']).0.trim_end_matches(['.', ' ']).to_owned(),
    });
    Vec::from_iter(segments).join("/")
}

/// `C:/src` for the `/c/src` of Git Bash, the `/mnt/c/src` of WSL and the `/cygdrive/c/src` of Cygwin.
fn with_drive(path: &str) -> Cow<'_, str> {
    if !path.starts_with('/') {
        return path.into();
    }
    let names = fold_dots(path.split(['/', '\\']).skip_while(|name| matches!(*name, "" | "..")));
    let (["mnt" | "cygdrive", from_drive @ ..] | from_drive) = names.as_slice();
    match from_drive {
        [drive, rest @ ..] if matches!(drive.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z']) => {
            format!("{drive}:/{}", rest.join("/")).into()
        }
        _ => path.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_normal_if_each_of_its_segments_is_a_name() {
        for length in 0..8 {
            for number in 0..3_usize.pow(length) {
                let piece = (0..length).map(|at| ['/', '.', 'a'][number / 3_usize.pow(at) % 3]);
                let (piece, long) = (String::from_iter(piece), "b".repeat(14));
                for path in [format!("{long}{piece}"), format!("{long}{piece}{long}"), piece] {
                    let has_names = path.split('/').all(|name| !matches!(name, "" | "." | ".."));
                    assert_eq!(is_normal(&path), has_names, "{path}");
                }
            }
        }
    }
}
