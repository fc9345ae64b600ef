//! Shows a caller's text safely.

use std::fmt::{self, Write};

use crate::Text;

/// Shows text on one line, with the characters that could move a cursor or hide text escaped.
#[derive(Clone, Copy, Debug)]
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if Text::new(self.0).printable().is_some() {
            return out.write_str(self.0);
        }
        for character in self.0.chars() {
            if is_hidden(character) {
                character.escape_default().fmt(out)?;
            } else {
                out.write_char(character)?;
            }
        }
        Ok(())
    }
}

/// Controls, and the invisible characters that break lines or reorder text.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_what_could_forge_a_line_and_keeps_other_scripts() {
        let shown = Escaped("a\n\u{1b}[2J\u{202e}é日").to_string();
        assert_eq!(shown, r"a\n\u{1b}[2J\u{202e}é日");
    }
}
