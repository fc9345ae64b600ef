//! The backslash escapes of `$'…'`.

/// The text that the inside of `$'…'` stands for. A NUL ends it.
pub fn unescape(mut rest: &str) -> String {
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        rest = escape.get(decode(escape, &mut bytes)..).unwrap_or_default();
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(bytes.split(|byte| *byte == 0).next().unwrap_or_default()).into()
}

/// Adds the escape that `text` starts with, after its backslash, and gives its length.
fn decode(text: &str, bytes: &mut Vec<u8>) -> usize {
    let number = |start: usize, most: usize, radix: u32| {
        let digits = text.chars().skip(start).take(most).map_while(|each| each.to_digit(radix));
        let value = digits.clone().reduce(|value, digit| value * radix + digit)?;
        Some((value, start + digits.count()))
    };
    let (value, length) = match *text.as_bytes() {
        [b'a', ..] => (7, 1),
        [b'b', ..] => (8, 1),
        [b't', ..] => (9, 1),
        [b'n', ..] => (10, 1),
        [b'v', ..] => (11, 1),
        [b'f', ..] => (12, 1),
        [b'r', ..] => (13, 1),
        [b'e' | b'E', ..] => (27, 1),
        [same @ (b'\\' | b'\'' | b'"' | b'?'), ..] => (same.into(), 1),
        [b'c', letter @ ..128, ..] => ((letter & 0x1f).into(), 2),
        [b'0'..=b'7', ..] => number(0, 3, 8).unwrap_or_default(),
        [b'x', b'{', ..] => {
            let (value, end) = number(2, 8, 16).unwrap_or((0, 2));
            (value, end + usize::from(text.as_bytes().get(end) == Some(&b'}')))
        }
        [b'x', ..] if let Some(found) = number(1, 2, 16) => found,
        [size @ (b'u' | b'U'), ..]
            if let Some((code, length)) = number(1, if size == b'u' { 4 } else { 8 }, 16) =>
        {
            let character = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
            bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
            return length;
        }
        _ => (b'\\'.into(), 0),
    };
    bytes.push(value as u8);
    length
}
