//! What a text could cost to parse, told without parsing it.
//!
//! shuck-parser limits the depth of its tree, but its lexer recurses on `$((` with no limit, and
//! reads the rest of a word again for each `$(` or unclosed `{`. Quotes cannot be trusted before
//! parsing, so these are counted wherever they stand.

/// How deep the parser may nest. It reads a text once more for each level.
pub(super) const PARSER_DEPTH: usize = 48;
/// What all the texts of one call may cost, in about a nanosecond each at worst.
pub(super) const BUDGET: usize = 600_000_000;
const MAX_ARITHMETIC: usize = 256;

pub(super) fn cost(text: &str) -> usize {
    let bytes = text.as_bytes();
    let (mut arithmetic, mut levels, mut rereads) = (0, 0, 0);
    for at in memchr::memchr3_iter(b'(', b'{', b'[', bytes) {
        let (before, rest) = bytes.split_at(at);
        match (before.last(), rest) {
            (Some(b'$'), [b'(', b'(', ..]) => (arithmetic, levels) = (arithmetic + 1, levels + 1),
            (Some(b'$' | b'<' | b'>'), [b'(', ..]) => (rereads, levels) = (rereads + 1, levels + 1),
            (_, [b'{', inner @ ..]) if ends_soon(inner) => {}
            (Some(b'$'), _) => levels += 1,
            (_, [b'{', ..]) => rereads += 1,
            _ => {}
        }
    }
    let per_byte = 256 + 2 * rereads + 16 * PARSER_DEPTH.min(levels);
    if arithmetic > MAX_ARITHMETIC { BUDGET } else { per_byte * (text.len() + 64) }
}

/// Whether what follows a `{` plainly closes it or ends the word.
fn ends_soon(inner: &[u8]) -> bool {
    let is_plain = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_,.:-".contains(byte);
    matches!(inner.iter().take(64).find(|byte| !is_plain(byte)), Some(b'}' | b' ' | b'\t' | b'\n'))
}
