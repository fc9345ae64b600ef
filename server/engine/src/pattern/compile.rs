//! From a pattern as written to its compiled alternatives.

use callgate_model::braces::{Braces, Texts};
use callgate_model::{Budget, Text};
use smallvec::{SmallVec, smallvec};

use super::{ANY, CLASS, DIRECTORIES, Glob, NEVER, ONE, ONE_IN_SEGMENT, SEGMENT, Syntax};

const MAX_LENGTH: usize = 16 * 1024;
/// What an alternative costs to compile and keep, besides its bytes.
const ALTERNATIVE_STEPS: usize = 128;
/// What each of its bytes costs, in all the forms that a path or a URL pattern gives it.
const BYTE_STEPS: usize = 12;
/// Past this many, braces stand for too many alternatives.
const MAX_DOUBLINGS: usize = 11;

/// The operations of each alternative. Nearly every pattern has one.
pub(super) type Alternatives = SmallVec<[Vec<u8>; 1]>;

/// Says what is wrong with a pattern, if anything.
pub(super) fn check(glob: &Glob, budget: &Budget) -> Result<(), String> {
    if glob.text.len() > MAX_LENGTH {
        return Err(format!("the pattern is longer than {MAX_LENGTH} bytes"));
    }
    match glob.syntax {
        Syntax::Glob if !is_simple(&glob.text) => expand_braces(&glob.text, budget).map(drop),
        _ => Ok(()),
    }
}

/// Compiles each alternative, or none if the budget runs out. With `segments`, a glob's `*` and
/// `?` stop at `/`.
pub(super) fn alternatives(
    text: &str,
    syntax: Syntax,
    segments: bool,
    budget: &Budget,
) -> Alternatives {
    let pay = |text: &str| budget.charge(ALTERNATIVE_STEPS + BYTE_STEPS * text.len()).is_ok();
    if syntax == Syntax::Glob && is_simple(text) {
        return pay(text).then(|| compile_glob(text, segments)).into_iter().collect();
    }
    // Readers refuse a glob that fails `check`, so only a piece of one can fail here: `{a` of `{a b}`.
    if syntax == Syntax::Glob
        && let Ok(texts) = expand_braces(text, budget)
    {
        let paid = texts.iter().take_while(|text| pay(text));
        return paid.map(|text| compile_glob(text, segments)).collect();
    }
    if !pay(text) {
        return Alternatives::new();
    }
    let ops = text.bytes().map(|byte| match byte {
        b'*' if syntax == Syntax::Wildcard => ANY,
        b'?' if syntax == Syntax::Wildcard => ONE,
        _ => literally(byte),
    });
    smallvec![ops.collect()]
}

/// The most that [`alternatives`] can charge for a text.
pub(super) fn most_steps(text: &str) -> usize {
    let count = |wanted: &[u8]| text.bytes().filter(|byte| wanted.contains(byte)).count();
    // A comma at most doubles the alternatives, and each mark has them written at most twice more.
    let alternatives = 1_usize << count(b",").min(MAX_DOUBLINGS);
    let each = (count(b"{,}") + 2) * (ALTERNATIVE_STEPS + 2 * BYTE_STEPS * text.len());
    each.saturating_mul(alternatives)
}

/// Whether a glob has nothing that could give it several alternatives, or make it faulty.
fn is_simple(text: &str) -> bool {
    !text.bytes().any(|byte| matches!(byte, b'{' | b'}' | b'[' | b'\\'))
}

/// The operation that matches just this byte. Only a star matches a gap.
fn literally(byte: u8) -> u8 {
    if byte == Text::GAP_BYTE { NEVER } else { byte }
}

fn expand_braces(text: &str, budget: &Budget) -> Result<Texts, String> {
    budget.charge(4 * text.len()).map_err(|error| error.to_string())?;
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
    let braces = Braces { text, marks: &marks, lone, budget };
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
            _ => {
                if character == '\\' {
                    (character, rest) = split_first(rest).unwrap_or((character, rest));
                }
                for byte in character.encode_utf8(&mut [0; 4]).bytes() {
                    ops.push(literally(byte));
                }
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
