//! The `system` calls, pipes and redirects of an awk program.

use callgate_model::Text;
use callgate_model::program::Kind;

use super::Mention;

const PAIRS: [&str; 8] = ["||", "|&", ">>", ">=", "<=", "++", "--", "\\\n"];

pub(super) fn mentions(program: Text<'_>) -> Vec<Mention<'_>> {
    let tokens = tokens(program);
    let mut found = Vec::new();
    let mut depth = 0_i32;
    // How deep in parentheses the `print` or `getline` of this statement stands.
    let (mut print, mut getline) = (None, None);
    for (index, token) in tokens.iter().enumerate() {
        let (before, after) = (tokens.split_at(index).0, tokens.split_at(index + 1).1);
        let Some(token) = token.known() else { continue };
        match (token, after) {
            ("(", _) => depth += 1,
            (")", _) => {
                depth -= 1;
                getline = getline.filter(|at| *at <= depth);
            }
            ("print" | "printf", _) => print = Some(depth),
            ("getline", _) => getline = Some(depth),
            (";" | "}" | "\n", _) if before.last().is_none_or(|last| *last != ",") => {
                (print, getline) = (None, None);
            }
            ("system", [open, text @ ..]) if *open == "(" => {
                found.push(mention(Kind::Script, text));
            }
            ("|" | "|&", [next, ..]) if *next == "getline" => found.push(piped_to_getline(before)),
            ("|" | "|&", _) => found.push(mention(Kind::Script, after)),
            (">" | ">>", _) if print == Some(depth) => found.push(mention(Kind::Write, after)),
            ("<", _) if getline.take() == Some(depth) => found.push(mention(Kind::Read, after)),
            _ => {}
        }
    }
    found
}

/// The command that these tokens end with.
fn piped_to_getline<'a>(tokens: &[Text<'a>]) -> Mention<'a> {
    match tokens {
        [.., joined, _] if ends_value(*joined) => Mention::UNKNOWN_SCRIPT,
        [.., last] => mention(Kind::Script, &[*last]),
        [] => Mention::UNKNOWN_SCRIPT,
    }
}

/// The value of the expression that `tokens` start with, as far as a leading string gives it.
fn mention<'a>(kind: Kind, tokens: &[Text<'a>]) -> Mention<'a> {
    let string = tokens.first().and_then(|first| first.strip_prefix("\"")?.strip_suffix("\""));
    let Some(string) = string else { return Mention { kind, ..Mention::UNKNOWN_SCRIPT } };
    let text = string.before_first(&['\\']);
    let ends = |next: &Text<'_>| matches!(next.known(), Some(")" | ";" | "}" | "\n" | ">"));
    Mention { kind, text, is_whole: text == string && tokens.get(1).is_none_or(ends) }
}

fn tokens(mut rest: Text<'_>) -> Vec<Text<'_>> {
    let mut tokens = Vec::new();
    while let Some((first, after_first)) = rest.split_first() {
        let length = match first {
            '"' => delimited_length(rest, b'"'),
            '/' if !tokens.last().is_some_and(|last| ends_value(*last)) => {
                delimited_length(rest, b'/')
            }
            '#' => rest.before_first(&['\n']).len(),
            _ if is_word(first) => rest.split_before(|each| !is_word(each)).0.len(),
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => 2,
            _ => rest.len() - after_first.len(),
        };
        let Some((token, after)) = rest.split_at(length) else {
            // What cannot be split is taken for a pipe into an unknown command.
            tokens.push(Text::new("|"));
            break;
        };
        if !matches!(first, ' ' | '\t' | '\r' | '#' | '\\') {
            tokens.push(token);
        }
        rest = after;
    }
    tokens
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '.' | Text::GAP_CHAR)
}

/// Whether a `/` after this token divides, and a string after it is joined to it.
fn ends_value(token: Text<'_>) -> bool {
    match (token.known(), token.split_first()) {
        (Some(")" | "]" | "++" | "--"), _) => true,
        (Some("print" | "printf" | "return" | "else" | "do" | "case"), _) | (_, None) => false,
        (_, Some(('"' | '/', rest))) => !rest.is_empty(),
        (_, Some((first, _))) => is_word(first),
    }
}

/// The length of the string or regex that `text` starts with.
fn delimited_length(text: Text<'_>, delimiter: u8) -> usize {
    let (mut is_escaped, mut in_brackets) = (false, false);
    for (at, &byte) in text.encoded().iter().enumerate().skip(1) {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = true,
            b'[' => in_brackets = delimiter == b'/',
            b']' => in_brackets = false,
            _ if byte == delimiter && !in_brackets => return at + 1,
            _ => {}
        }
    }
    text.len()
}
