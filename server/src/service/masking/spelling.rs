//! The ways in which one credential can be spelt: in quoted pieces, or with escapes.

use std::ops::Range;

use callgate_engine::unescape;

/// After a quote, these show that it was the last of its word, or of its string in JSON or code.
const AFTER_A_WORD: &[u8] = b";&|<>(),:]}`";
/// Outside quotes, these end a word.
const OPERATORS: &[u8] = b";&|<>()`";

/// Adds the pieces that go on from each secret in the same shell word, as `b` and `c` do in
/// `a"b"'c'`. The quotes between them are left, so that a masked command still reads as it runs.
/// `secrets` are in order.
pub fn with_joined_pieces(text: &[u8], secrets: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let mut all: Vec<Range<usize>> = Vec::new();
    let mut done = 0;
    for secret in secrets {
        let before = secret.start.checked_sub(1).and_then(|place| text.get(place));
        let mut open = before.copied().filter(|&byte| is_quote(byte));
        let mut end = secret.end;
        all.push(secret);
        if end <= done {
            continue;
        }
        while let Some(piece) = next_piece(text, end, &mut open) {
            end = piece.end;
            all.push(piece);
        }
        done = end;
    }
    all
}

/// The piece after the quoting at `start`. `open` is the quote that the word has not yet closed.
fn next_piece(text: &[u8], start: usize, open: &mut Option<u8>) -> Option<Range<usize>> {
    let mut rest = text.get(start..)?;
    loop {
        rest = match rest {
            [b'\\', b'\n', after @ ..] => after,
            [b'\\' | b'$', next, ..] if is_quote(*next) => rest.split_at(1).1,
            [quote, after @ ..] if is_quote(*quote) => {
                *open = if *open == Some(*quote) { None } else { Some(*quote) };
                after
            }
            _ => break,
        };
    }
    let piece_start = text.len() - rest.len();
    let is_over = match rest {
        [] | [b'$', ..] => true,
        // Such as `\n`, which is a line break in a reason or a string.
        [b'\\', next, ..] => next.is_ascii_alphabetic(),
        [first, ..] => first.is_ascii_whitespace() || AFTER_A_WORD.contains(first),
    };
    if piece_start == start || is_over {
        return None;
    }
    let length = open.and_then(|quote| quoted_length(rest, quote)).unwrap_or(bare_length(rest));
    (length > 0).then_some(piece_start..piece_start + length)
}

/// How far it is to the closing quote. None if a line ends, or a command may start, before that.
fn quoted_length(text: &[u8], quote: u8) -> Option<usize> {
    let mut rest = text;
    loop {
        match rest {
            [] | [b'\n' | b'`', ..] | [b'$', b'(', ..] => return None,
            [b'\\', next, ..] | [next, ..] if *next == quote => {
                return Some(text.len() - rest.len());
            }
            [_, after @ ..] => rest = after,
        }
    }
}

fn bare_length(text: &[u8]) -> usize {
    let mut rest = text;
    loop {
        rest = match rest {
            [b'\\', next, ..] if is_quote(*next) || *next == b'\n' => break,
            [b'\\', _, after @ ..] => after,
            [b'$', b'(', ..] | [] => break,
            [next, ..] if next.is_ascii_whitespace() || is_quote(*next) => break,
            [next, ..] if OPERATORS.contains(next) => break,
            [_, after @ ..] => after,
        };
    }
    text.len() - rest.len()
}

fn is_quote(byte: u8) -> bool {
    byte == b'\'' || byte == b'"'
}

/// Whether this is only what stands between the pieces of a word.
pub fn is_quoting(text: &[u8]) -> bool {
    let is_mark = |&byte: &u8| is_quote(byte) || b"\\$\n".contains(&byte);
    text.iter().all(is_mark) && (!text.contains(&b'\n') || text.contains(&b'\\'))
}

/// A text with each `%XX` decoded.
pub struct Decoded {
    pub bytes: Vec<u8>,
    /// Where in `bytes` those are.
    escapes: Vec<usize>,
}

impl Decoded {
    /// None if the text has no `%XX`.
    pub fn new(text: &str) -> Option<Self> {
        let (start, rest) = text.split_at(memchr::memchr(b'%', text.as_bytes())?);
        let mut decoded = Self { bytes: start.into(), escapes: Vec::new() };
        for piece in rest.split('%').skip(1) {
            let (digits, after) = piece.split_at_checked(2).unwrap_or(("", piece));
            let mut byte = [0];
            if hex::decode_to_slice(digits, &mut byte).is_ok() {
                decoded.escapes.push(decoded.bytes.len());
                decoded.bytes.extend(byte.into_iter().chain(after.bytes()));
            } else {
                decoded.bytes.push(b'%');
                decoded.bytes.extend(piece.bytes());
            }
        }
        (!decoded.escapes.is_empty()).then_some(decoded)
    }

    /// Where a part of `bytes` is in the text.
    pub fn source_of(&self, part: Range<usize>) -> Range<usize> {
        let place = |at: usize| at + 2 * self.escapes.partition_point(|&escape| escape < at);
        place(part.start)..place(part.end)
    }
}

/// A text with the quoting taken out of its names, as a shell does for `--pass"word"`.
pub struct Unquoted {
    pub bytes: Vec<u8>,
    /// Where in the text each of them is.
    sources: Vec<usize>,
}

impl Unquoted {
    /// None if no name has any.
    pub fn new(text: &[u8]) -> Option<Self> {
        let (mut sources, mut copied, mut end) = (Vec::new(), 0, 0);
        while let Some(mark) = memchr::memchr3(b'\'', b'"', b'\\', text.split_at(end).1) {
            let (before, after) = text.split_at(end + mark);
            let start = before.len() - name_length(before.split_at(end).1.iter().rev());
            end = before.len() + name_length(after.iter());
            // A line may also be continued within a name.
            while text.split_at(end - 1).1.starts_with(b"\\\n") {
                end += 1 + name_length(text.split_at(end + 1).1.iter());
            }
            let starts_word = text.split_at(start).0.last().is_none_or(ends_word);
            if starts_word && let Some(kept) = unquoted_name(text, start..end) {
                sources.extend((copied..start).chain(kept.places));
                (copied, end) = (kept.end, kept.end);
            }
        }
        (copied > 0).then(|| {
            sources.extend(copied..text.len());
            let bytes = sources.iter().filter_map(|&place| text.get(place).copied()).collect();
            Self { bytes, sources }
        })
    }

    /// Where a part of `bytes` is in the text. The quoting within it is left out.
    pub fn sources_of(&self, part: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let places = self.sources.split_at(part.end).0.split_at(part.start).1;
        let runs = places.chunk_by(|place, next| place + 1 == *next);
        runs.filter_map(|run| Some(*run.first()?..run.last()? + 1))
    }
}

/// What stands for a name in an [`Unquoted`] text.
struct KeptName {
    places: Vec<usize>,
    /// Where the text goes on.
    end: usize,
}

/// Takes the quoting out of a word's start. None if it has none that could hide a name.
fn unquoted_name(text: &[u8], name: Range<usize>) -> Option<KeptName> {
    let (before, after) = text.split_at(name.end);
    let spelt = before.split_at(name.start).1;
    let first = spelt.iter().position(is_in_name)?;
    let last = spelt.iter().rposition(u8::is_ascii_alphanumeric)?;
    let (is_option, has_value) = (spelt.get(first) == Some(&b'-'), after.starts_with(b"="));
    let has_inner_quote = spelt.get(first..last)?.iter().copied().any(is_quote);
    if !is_option && !has_value && !has_inner_quote {
        return None;
    }
    let has_variable =
        spelt.windows(2).any(|pair| matches!(pair, [b'$', next] if !is_quote(*next)));
    if has_variable {
        return None;
    }

    // The quotes that the name leaves open are kept, since they belong to what is around it.
    let (mut places, mut open) = (Vec::new(), Vec::<(usize, u8)>::new());
    for (place, &byte) in name.clone().zip(spelt) {
        if is_in_name(&byte) {
            places.push(place);
        } else if is_quote(byte) && open.pop_if(|(_, quote)| *quote == byte).is_none() {
            open.push((place, byte));
        }
    }
    // One that only opens matters if a value follows. Otherwise it may be that of `don't`.
    if places.len() + open.len() == spelt.len() && !(has_value && (is_option || has_inner_quote)) {
        return None;
    }
    let open = open.into_iter().map(|(place, _)| place);
    let (leading, inner): (Vec<_>, _) = open.partition(|&place| place < name.start + first);
    // So `--pass"word=a b"` reads as `--password="a b"`.
    let end = name.end + usize::from(has_value);
    Some(KeptName { places: [leading, places, Vec::from_iter(name.end..end), inner].concat(), end })
}

/// How many of `bytes` are a name or its quoting.
fn name_length<'a>(bytes: impl Iterator<Item = &'a u8>) -> usize {
    bytes.take_while(|byte| is_in_name(byte) || matches!(byte, b'\'' | b'"' | b'\\' | b'$')).count()
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}

fn ends_word(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || OPERATORS.contains(byte)
}

/// What a shell or a URL parser may make of a credential, besides the credential as it is written.
pub fn readings(credential: &str) -> Vec<String> {
    let mut readings = Vec::new();
    if credential.contains(['\'', '"', '\\']) {
        let joined = credential.replace("\\\n", "").replace("$'", "");
        for text in [unescape(&joined), joined] {
            readings.push(text.replace(['\'', '"', '\\'], ""));
        }
    }
    if let Some(decoded) = Decoded::new(credential) {
        readings.push(String::from_utf8_lossy(&decoded.bytes).into_owned());
    }
    readings
}
