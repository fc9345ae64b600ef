//! What each byte can mean, as bits in a table.

/// A bit for each class.
pub type Classes = u16;

/// A blank, a newline, or the start of an operator.
pub const ENDS_WORD: Classes = 1;
/// A backslash, `$` or a backquote, which are live even in double quotes.
pub const EXPANDS: Classes = 1 << 1;
pub const SINGLE_QUOTE: Classes = 1 << 2;
pub const DOUBLE_QUOTE: Classes = 1 << 3;
const TILDE: Classes = 1 << 4;
/// It can start a glob or a pair of braces.
pub const PATTERN: Classes = 1 << 5;
/// It can open or close what an expansion holds.
pub const BRACKET: Classes = 1 << 6;
pub const NEWLINE: Classes = 1 << 7;
/// It can be in the name of a variable.
const NAME: Classes = 1 << 8;

/// What ends a run of unquoted text.
pub const ENDS_RUN: Classes = ENDS_WORD | EXPANDS | SINGLE_QUOTE | DOUBLE_QUOTE | TILDE;

static CLASSES: [Classes; 256] = {
    let mut classes = [0; 256];
    let (mut rest, mut byte) = (classes.as_mut_slice(), 0_u8);
    while let [first, others @ ..] = rest {
        *first = classes_of(byte);
        (rest, byte) = (others, byte.wrapping_add(1));
    }
    classes
};

const fn classes_of(byte: u8) -> Classes {
    match byte {
        b' ' | b'\t' | b';' | b'&' | b'|' => ENDS_WORD,
        b'\n' => ENDS_WORD | NEWLINE,
        b'<' | b'>' | b'(' | b')' => ENDS_WORD | BRACKET,
        b'\\' | b'$' | b'`' => EXPANDS,
        b'\'' => SINGLE_QUOTE,
        b'"' => DOUBLE_QUOTE,
        b'~' => TILDE,
        b'*' | b'?' | b'{' => PATTERN,
        b'[' => PATTERN | BRACKET,
        b']' | b'}' => BRACKET,
        b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' => NAME,
        _ => 0,
    }
}

/// Whether the byte is in one of the `classes`.
#[inline]
pub fn is(byte: u8, classes: Classes) -> bool {
    CLASSES.get(usize::from(byte)).is_some_and(|found| found & classes != 0)
}

/// The length of the variable's name that `text` starts with, or 0.
#[inline]
pub fn name_length(text: &[u8]) -> usize {
    if text.first().is_some_and(u8::is_ascii_digit) {
        return 0;
    }
    text.iter().position(|&byte| !is(byte, NAME)).unwrap_or(text.len())
}

/// The length of the variable, argument or special parameter that `text` starts with, or 0.
pub fn parameter_length(text: &[u8]) -> usize {
    match text.first() {
        Some(b'0'..=b'9' | b'@' | b'*' | b'#' | b'?' | b'$' | b'!' | b'-') => 1,
        _ => name_length(text),
    }
}

/// The length of the name in the `name=`, `name+=` or `name[` that `text` starts with.
#[inline]
pub fn assigned_name_length(text: &[u8]) -> Option<usize> {
    let length = name_length(text);
    let assigns = matches!(text.get(length..)?, [b'=' | b'[', ..] | [b'+', b'=', ..]);
    (assigns && length > 0).then_some(length)
}
