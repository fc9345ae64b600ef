//! The `system` calls, pipes and redirects of an awk program.

use super::{Kind, Mention};

pub(super) fn mentions(program: &str) -> Vec<Mention<'_>> {
    let tokens = tokens(program);
    let mut found = Vec::new();
    // How deep in parentheses the `print` or `getline` of this statement stands.
    let (mut depth, mut print, mut getline) = (0_i32, None, None);
    for (index, &token) in tokens.iter().enumerate() {
        let (before, after) = (tokens.split_at(index).0, tokens.split_at(index + 1).1);
        match (token, after) {
            ("(", _) => depth += 1,
            (")", _) => (depth, getline) = (depth - 1, getline.filter(|at| *at < depth)),
            ("print" | "printf", _) => print = Some(depth),
            ("getline", _) => getline = Some(depth),
            (";" | "}" | "\n", _) if before.last() != Some(&",") => (print, getline) = (None, None),
            ("system", ["(", text @ ..]) => found.push(mention(Kind::Script, text)),
            ("|" | "|&", ["getline", ..]) => {
                let text = match before {
                    [.., other, _] if ends_value(other) => &[],
                    _ => before.last().map(std::slice::from_ref).unwrap_or_default(),
                };
                found.push(mention(Kind::Script, text));
            }
            ("|" | "|&", _) => found.push(mention(Kind::Script, after)),
            (">" | ">>", _) if print == Some(depth) => found.push(mention(Kind::Write, after)),
            ("<", _) if getline.take() == Some(depth) => found.push(mention(Kind::Read, after)),
            _ => {}
        }
    }
    found
}

/// The value of the expression that `tokens` start with, as far as a leading string gives it.
fn mention<'a>(kind: Kind, tokens: &[&'a str]) -> Mention<'a> {
    let string = tokens.first().and_then(|first| first.strip_prefix('"')?.strip_suffix('"'));
    let text = string.and_then(|string| string.split('\\').next()).unwrap_or_default();
    let is_last = matches!(tokens.get(1), None | Some(&(")" | ";" | "}" | "\n" | ">")));
    Mention { kind, text, is_whole: is_last && string == Some(text) }
}

fn tokens(mut rest: &str) -> Vec<&str> {
    let mut tokens: Vec<&str> = Vec::new();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' => delimited(rest, b'"'),
            '/' if !tokens.last().is_some_and(|last| ends_value(last)) => delimited(rest, b'/'),
            '#' => rest.find('\n').unwrap_or(rest.len()),
            _ if is_word(first) => rest.find(|each| !is_word(each)).unwrap_or(rest.len()),
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        if !matches!(first, ' ' | '\t' | '\r' | '#' | '\\') {
            tokens.push(token);
        }
        rest = after;
    }
    tokens
}

const PAIRS: [&str; 8] = ["||", "|&", ">>", ">=", "<=", "++", "--", "\\\n"];

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.' | '\0')
}

/// Whether a `/` after this token divides, and a string after it is joined to it.
fn ends_value(token: &str) -> bool {
    let is_keyword = matches!(token, "print" | "printf" | "return" | "else" | "do" | "case");
    matches!(token, ")" | "]" | "++" | "--")
        || (token.starts_with(['"', '/']) && token.len() > 1)
        || (token.starts_with(is_word) && !is_keyword)
}

/// The length of the string or regex that `text` starts with.
fn delimited(text: &str, delimiter: u8) -> usize {
    let (mut is_escaped, mut in_brackets) = (false, false);
    let end = text.bytes().skip(1).position(|byte| {
        let was_escaped = std::mem::take(&mut is_escaped);
        match byte {
            _ if was_escaped => return false,
            b'\\' => is_escaped = true,
            b'[' | b']' => in_brackets = byte == b'[' && delimiter == b'/',
            _ => {}
        }
        byte == delimiter && !in_brackets
    });
    end.map_or(text.len(), |at| at + 2)
}
