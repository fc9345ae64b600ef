//! What a text could cost to parse, told without parsing it.
//!
//! shuck-parser limits the depth of its tree, but its lexer recurses on `$((` with no limit, and
//! reads the rest of a word again for each `$(` or unclosed `{`. It retries each `${` that it
//! fails to close within every other, five deep, and recurses on `time`. Quotes cannot be trusted
//! before parsing, so these are counted wherever they stand.

/// How deep the parser may nest. It reads a text once more for each level.
pub(super) const PARSER_DEPTH: usize = 48;
/// What all the texts of one call may cost, in about a nanosecond each at worst.
pub(super) const BUDGET: usize = 600_000_000;
const MAX_ARITHMETIC: usize = 256;

pub(super) fn cost(text: &str) -> usize {
    let bytes = text.as_bytes();
    let (mut arithmetic, mut levels, mut rereads, mut unclosed) = (0, 0, 0, 0_usize);
    for at in memchr::memchr3_iter(b'(', b'{', b'[', bytes) {
        let (before, rest) = bytes.split_at(at);
        if before.ends_with(b"$") && (rest.starts_with(b"{") || rest.starts_with(b"((")) {
            unclosed += usize::from(!surely_closes(rest));
        }
        match (before.last(), rest) {
            (Some(b'$'), [b'(', b'(', ..]) => (arithmetic, levels) = (arithmetic + 1, levels + 1),
            (Some(b'$' | b'<' | b'>'), [b'(', ..]) => (rereads, levels) = (rereads + 1, levels + 1),
            (_, [b'{', inner @ ..]) if ends_soon(inner) => {}
            (Some(b'$'), _) => levels += 1,
            (_, [b'{', ..]) => rereads += 1,
            _ => {}
        }
    }
    let retries = unclosed.min(100).pow(5) / 16;
    let per_byte = 256 + 2 * rereads + 16 * PARSER_DEPTH.min(levels) + retries;
    if arithmetic > MAX_ARITHMETIC || has_many_prefixes(text) {
        BUDGET
    } else {
        per_byte * (text.len() + 64)
    }
}

/// Whether the bracket that `text` starts with is soon closed, with nothing to mistake on the way.
fn surely_closes(text: &[u8]) -> bool {
    let (open, close) = if text.starts_with(b"{") { (b'{', b'}') } else { (b'(', b')') };
    let (mut depth, mut quote, mut last) = (0, None, 0);
    for &byte in text.iter().take(256) {
        let nests = matches!((last, byte), (b'$', b'{' | b'\'') | (b'$' | b'<' | b'>', b'('));
        match quote {
            _ if byte == b'\\' || (nests && (quote.is_some() || byte != open)) => return false,
            Some(end) => quote = quote.filter(|_| byte != end),
            None if matches!(byte, b'\'' | b'"' | b'`') => quote = Some(byte),
            None => depth += i32::from(byte == open) - i32::from(byte == close),
        }
        if depth == 0 {
            return true;
        }
        last = byte;
    }
    false
}

/// Whether it has a longer run of keywords such as `time` than the parser may nest.
fn has_many_prefixes(text: &str) -> bool {
    let mut run = 0;
    text.len() > 8 * PARSER_DEPTH
        && text.replace("\\\n", "").split_ascii_whitespace().any(|word| {
            run = if matches!(word, "time" | "coproc" | "-p" | "!") { run + 1 } else { 0 };
            run > PARSER_DEPTH
        })
}

/// Whether what follows a `{` plainly closes it or ends the word.
fn ends_soon(inner: &[u8]) -> bool {
    let is_plain = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_,.:-".contains(byte);
    matches!(inner.iter().take(64).find(|byte| !is_plain(byte)), Some(b'}' | b' ' | b'\t' | b'\n'))
}
