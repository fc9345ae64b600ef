//! What a text could cost to parse, told without parsing it.
//!
//! shuck-parser limits the depth of its tree, but not all of its lexer. That recurses on `$((` and
//! `time`, reads on to the end for each `$(` or open bracket, and backtracks over expansions
//! that never close. Quotes cannot be trusted before parsing, so these count wherever they stand.

/// How deep the parser may nest. It reads a text once more for each level.
pub(super) const PARSER_DEPTH: usize = 48;
/// What all the texts of one call may cost, in about a nanosecond each at worst.
pub(super) const BUDGET: usize = 600_000_000;
const MAX_ARITHMETIC: usize = 256;
/// Each expansion that may never close can double the work.
const MAX_OPEN: u32 = 24;
/// How far, and how deep, the end of an expansion is looked for.
const NEAR: (usize, usize) = (2048, 8);

pub(super) fn cost(text: &str) -> usize {
    let bytes = text.as_bytes();
    let (mut arithmetic, mut levels, mut rereads, mut open, mut closed_up_to) = (0, 0, 0, 0, 0);
    for at in memchr::memchr3_iter(b'(', b'{', b'[', bytes) {
        let (before, rest) = bytes.split_at(at);
        let is_expansion = starts_expansion(before.last(), rest.first());
        let length = || plain_length(rest.get(..NEAR.0).unwrap_or(rest), NEAR.1);
        match rest {
            [b'(', b'(', ..] if is_expansion => arithmetic += 1,
            [b'(', ..] if is_expansion => rereads += 1,
            _ if is_expansion || !looks_ahead(before.last(), rest) => {}
            _ => rereads += usize::from(length().is_none()),
        }
        levels += usize::from(is_expansion);
        if is_expansion && at >= closed_up_to {
            match length() {
                Some(length) => closed_up_to = at + length,
                None => open += 1,
            }
        }
        if arithmetic > MAX_ARITHMETIC || open > MAX_OPEN || rereads * text.len() > BUDGET {
            return BUDGET;
        }
    }
    let per_byte = 256 + 2 * rereads + 16 * PARSER_DEPTH.min(levels) + (4 << open);
    if has_many_prefixes(text) { BUDGET } else { per_byte.saturating_mul(text.len() + 64) }
}

/// Whether it has a longer run of keywords such as `time` than the parser may nest. What may be a
/// comment does not end a run.
fn has_many_prefixes(text: &str) -> bool {
    let mut run = 0;
    let mut is_too_long = |line: &str| {
        let mut in_comment = false;
        line.split_ascii_whitespace().any(|word| {
            in_comment |= word.starts_with('#');
            match word {
                "time" | "coproc" | "-p" | "!" => run += 1,
                _ if in_comment => {}
                _ => run = 0,
            }
            run > PARSER_DEPTH
        })
    };
    // A backslash joins two lines, except at the end of a comment.
    text.len() > 8 * PARSER_DEPTH
        && text.replace("\\\n", "").lines().chain(text.lines()).any(&mut is_too_long)
}

fn starts_expansion(sign: Option<&u8>, bracket: Option<&u8>) -> bool {
    matches!(
        (sign, bracket),
        (Some(b'$'), Some(b'(' | b'{' | b'[')) | (Some(b'<' | b'>'), Some(b'('))
    )
}

/// Whether the parser searches for the end of this bracket: of braces, arithmetic, a glob or an array.
fn looks_ahead(before: Option<&u8>, rest: &[u8]) -> bool {
    match (before, rest) {
        (_, [b'{', b' ' | b'\t' | b'\n', ..]) => false,
        (_, [b'{', ..] | [b'(', b'(', ..])
        | (Some(b'=' | b'@' | b'!' | b'+' | b'?' | b'*'), [b'(', ..]) => true,
        (Some(last), [b'[', ..]) => last.is_ascii_alphanumeric() || *last == b'_',
        _ => false,
    }
}

/// The length of the bracketed text that this starts with, if any reading would close it there.
fn plain_length(text: &[u8], depth: usize) -> Option<usize> {
    let (opener, mut rest) = text.split_first()?;
    let closer = if *opener == b'(' { b')' } else { opener + 2 };
    let mut quote = None;
    loop {
        let step = match (quote, rest) {
            (_, [sign, ..]) if starts_expansion(Some(sign), rest.get(1)) => {
                1 + plain_length(rest.get(1..)?, depth.checked_sub(1)?)?
            }
            (_, [b'\\', b'\'' | b'$', ..] | [b'`', ..] | []) => return None,
            (None | Some(b'"'), [b'\\', _, ..]) => 2,
            (None, [mark @ (b'\'' | b'"'), ..]) => {
                quote = Some(*mark);
                1
            }
            (Some(mark), [byte, ..]) => {
                quote = quote.filter(|_| *byte != mark);
                1
            }
            (None, [byte, after @ ..]) if *byte == closer => return Some(text.len() - after.len()),
            (None, [byte, ..]) if byte == opener || *byte == b'(' => {
                plain_length(rest, depth.checked_sub(1)?)?
            }
            // A comment, a heredoc or a `case` can hide a closing bracket.
            (None, [b'#', ..])
                if *opener == b'(' && !text.get(..text.len() - rest.len())?.ends_with(b"$") =>
            {
                return None;
            }
            (None, [b'<', b'<', ..] | [b'c', b'a', b's', b'e', b' ' | b'\t', ..]) => return None,
            _ => 1,
        };
        rest = rest.get(step..)?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_script_is_affordable_and_open_expansions_are_not() {
        let line = "n=$(basename \"${f%.*}\" | tr -d '\"'); echo \"$(( (n + 1) * ${#n} ))\"\n";
        assert!(cost(&line.repeat(200)) < BUDGET / 10);
        for unit in ["${a:- \"b ", "${a:-'}'", "$(#)\n", "\"$(\")\"", "${a:-\\}", "$(("] {
            assert!(cost(&unit.repeat(40)) >= BUDGET, "{unit}");
        }
        for unit in ["if {a,", "a=(f() ", "| a[", "((| ", "@({ ", "time #\n", "#\ncoproc "] {
            assert!(cost(&unit.repeat(20_000)) >= BUDGET, "{unit}");
        }
    }
}
