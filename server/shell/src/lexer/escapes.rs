//! The backslash escapes of `$'…'`.

/// The text that the inside of `$'…'` stands for. A NUL ends it.
pub fn unescape(text: &str) -> String {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    while let [first, after @ ..] = rest {
        rest = after;
        if *first == b'\\' {
            rest = after.split_at(decode(after, &mut bytes)).1;
        } else {
            bytes.push(*first);
        }
    }
    if let Some(nul) = memchr::memchr(0, &bytes) {
        bytes.truncate(nul);
    }
    String::from_utf8_lossy(&bytes).into()
}

/// Adds the escape that `text` starts with, after its backslash, and gives its length.
fn decode(text: &[u8], bytes: &mut Vec<u8>) -> usize {
    let number = |start: usize, most: usize, radix: u32| {
        let digits =
            text.iter().skip(start).take(most).map_while(|&byte| char::from(byte).to_digit(radix));
        let value = digits.clone().reduce(|value, digit| value.wrapping_mul(radix) + digit)?;
        Some((value, start + digits.count()))
    };
    let (value, length) = match *text {
        [b'a', ..] => (7, 1),
        [b'b', ..] => (8, 1),
        [b't', ..] => (9, 1),
        [b'n', ..] => (10, 1),
        [b'v', ..] => (11, 1),
        [b'f', ..] => (12, 1),
        [b'r', ..] => (13, 1),
        [b'e' | b'E', ..] => (27, 1),
        [same @ (b'\\' | b'\'' | b'"' | b'?'), ..] => (same.into(), 1),
        [b'c', b'?', ..] => (0x7f, 2),
        [b'c', b'\\', b'\\', ..] => (0x1c, 3),
        [b'c', letter @ ..128, ..] => ((letter & 0x1f).into(), 2),
        [b'0'..=b'7', ..] if let Some(found) = number(0, 3, 8) => found,
        [b'x', b'{', ..] => {
            let (value, end) = number(2, usize::MAX, 16).unwrap_or((0, 2));
            (value, end + usize::from(text.get(end) == Some(&b'}')))
        }
        [b'x', ..] if let Some(found) = number(1, 2, 16) => found,
        [size @ (b'u' | b'U'), ..]
            if let Some((code, length)) = number(1, if size == b'u' { 4 } else { 8 }, 16) =>
        {
            let character = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
            // Bash writes nothing for a code of over 31 bits.
            if code >> 31 == 0 {
                bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
            }
            return length;
        }
        _ => (b'\\'.into(), 0),
    };
    bytes.push(value as u8);
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_stand_for_what_bash_makes_of_them() {
        let cases = [
            (r"\x61\141\541\u0061\x{000000000161}", "aaaaa"),
            (r"a\UFFFFFFFFb\u00e9", "abé"),
            (r"\ca\c?\c\\n", "\x01\x7f\x1cn"),
            (r"\q\x\é\", r"\q\x\é\"),
            (r"a\0b", "a"),
        ];
        for (typed, text) in cases {
            assert_eq!(unescape(typed), text, "{typed}");
        }
    }
}
