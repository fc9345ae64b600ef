//! From a pattern as written to its compiled alternatives.

use super::{ANY, CLASS, DIRECTORIES, NEVER, ONE, ONE_IN_SEGMENT, SEGMENT};
use super::{Glob, Syntax};
use crate::braces::Braces;
use crate::text::UNKNOWN;

const MAX_LENGTH: usize = 16 * 1024;

/// Says what is wrong with a pattern, if anything.
pub(super) fn check(glob: &Glob, budget: &callgate_model::Budget) -> Result<(), String> {
    budget.charge(glob.text.len()).map_err(|error| error.to_string())?;
    if glob.text.len() > MAX_LENGTH {
        return Err(format!("the pattern is longer than {MAX_LENGTH} bytes"));
    }
    match glob.syntax {
        Syntax::Glob => expand_braces(&glob.text).map(drop),
        Syntax::Exact | Syntax::Wildcard => Ok(()),
    }
}

/// Compiles each alternative. With `segments`, a glob's `*` and `?` stop at `/`.
pub(super) fn alternatives(glob: &Glob, segments: bool) -> Vec<Vec<u8>> {
    let special = match glob.syntax {
        Syntax::Exact => false,
        Syntax::Wildcard => true,
        // Readers refuse a glob that fails `check`.
        Syntax::Glob => match expand_braces(&glob.text) {
            Ok(texts) => return texts.iter().map(|text| compile_glob(text, segments)).collect(),
            Err(_) => false,
        },
    };
    let ops = glob.text.bytes().map(|byte| match byte {
        b'*' if special => ANY,
        b'?' if special => ONE,
        0 => NEVER,
        _ => byte,
    });
    vec![ops.collect()]
}

fn expand_braces(text: &str) -> Result<Vec<String>, String> {
    let (mut marks, mut depth, mut rest) = (Vec::new(), 0_usize, text);
    while let Some((character, after)) = split_first(rest) {
        let at = text.len() - rest.len();
        rest = after;
        match character {
            '\\' => rest = split_first(rest).ok_or("it ends in a `\\` that escapes nothing")?.1,
            '[' => rest = split_class(rest).ok_or("a `[` is never closed")?.1,
            '{' => depth += 1,
            '}' => depth = depth.checked_sub(1).ok_or("a `}` closes nothing")?,
            _ => {}
        }
        if matches!(character, '{' | ',' | '}') {
            marks.push(at);
        }
    }
    if depth > 0 {
        return Err("a `{` is never closed".into());
    }
    let lone = |item: &str| (!item.contains('{')).then(|| vec![item.to_owned()]);
    let braces = Braces { text, marks: &marks, lone };
    braces.expand().map_err(|_| "its braces stand for too many alternatives".into())
}

fn compile_glob(text: &str, segments: bool) -> Vec<u8> {
    let one = if segments { ONE_IN_SEGMENT } else { ONE };
    let (mut ops, mut rest) = (Vec::with_capacity(text.len()), text);
    while let Some((mut character, after)) = split_first(rest) {
        rest = after;
        match character {
            '*' => {
                let double = rest.starts_with('*');
                rest = rest.trim_start_matches('*');
                let starts_segment = matches!(ops.last(), None | Some(&(b'/' | DIRECTORIES)));
                match rest.strip_prefix('/').filter(|_| double && starts_segment) {
                    Some(after) => {
                        ops.push(DIRECTORIES);
                        rest = after;
                    }
                    None => ops.push(if double || !segments { ANY } else { SEGMENT }),
                }
            }
            '?' => ops.push(one),
            '[' if let Some((class, after)) = split_class(rest) => {
                ops.extend([one, CLASS].into_iter().chain(class.bytes()).chain([CLASS]));
                rest = after;
            }
            UNKNOWN => ops.push(NEVER),
            _ => {
                if character == '\\' {
                    (character, rest) = split_first(rest).unwrap_or((character, rest));
                }
                ops.extend(character.encode_utf8(&mut [0; 4]).bytes());
            }
        }
    }
    ops
}

/// The text of a class whose `[` was just read, and what follows its `]`.
fn split_class(text: &str) -> Option<(&str, &str)> {
    let members = text.strip_prefix(['!', '^']).unwrap_or(text);
    // The first member may itself be a `]`.
    let after = split_first(members)?.1.split_once(']')?.1;
    Some((text.get(..text.len() - after.len() - 1)?, after))
}

fn split_first(text: &str) -> Option<(char, &str)> {
    let mut characters = text.chars();
    Some((characters.next()?, characters.as_str()))
}
