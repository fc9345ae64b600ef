//! The `e`, `r` and `w` commands of a sed script, and the `e` and `w` flags of `s`.

use super::{Kind, Mention};

pub(super) fn mentions(script: &str) -> Vec<Mention<'_>> {
    let mut reader = Reader { rest: script, found: Vec::new() };
    while let Some(command) = reader.take() {
        reader.command(command);
    }
    reader.found
}

struct Reader<'a> {
    rest: &'a str,
    found: Vec<Mention<'a>>,
}

impl<'a> Reader<'a> {
    fn command(&mut self, command: char) -> Option<()> {
        match command {
            '/' => self.delimited('/', true),
            '\\' => self.take().map(|delimiter| self.delimited(delimiter, true))?,
            's' | 'y' => {
                let delimiter = self.take()?;
                self.delimited(delimiter, command == 's');
                self.delimited(delimiter, false);
                // A `w` among the flags reads like the command.
                if self.until(&[';', '\n', '}', '#', 'w']).contains('e') {
                    self.found.push(Mention { kind: Kind::Script, text: "", is_whole: false });
                }
            }
            'a' | 'i' | 'c' => self.delimited('\n', false),
            '#' => _ = self.until(&['\n']),
            ':' | 'b' | 't' | 'T' => {
                self.rest = self.rest.trim_start_matches([' ', '\t']);
                self.until(&[';', '\n', ' ', '\t', '}', '#']);
            }
            'e' => self.mention(Kind::Script),
            'r' | 'R' => self.mention(Kind::Read),
            'w' | 'W' => self.mention(Kind::Write),
            _ => {}
        }
        Some(())
    }

    /// The rest of the line. With nothing there, `e` runs the line of input.
    fn mention(&mut self, kind: Kind) {
        let text = self.until(&['\n']).trim_start();
        self.found.push(Mention { kind, text, is_whole: !text.is_empty() });
    }

    fn take(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let first = characters.next();
        self.rest = characters.as_str();
        first
    }

    fn until(&mut self, ends: &[char]) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Skips past the next `delimiter` that is not escaped, nor in the brackets of a regex.
    fn delimited(&mut self, delimiter: char, is_regex: bool) {
        while let Some(character) = self.take().filter(|each| *each != delimiter) {
            match character {
                '\\' => _ = self.take(),
                '[' if is_regex => self.brackets(),
                _ => {}
            }
        }
    }

    fn brackets(&mut self) {
        self.rest = self.rest.strip_prefix('^').unwrap_or(self.rest);
        self.rest = self.rest.strip_prefix(']').unwrap_or(self.rest);
        while let Some(character) = self.take().filter(|each| *each != ']') {
            if character == '[' && self.rest.starts_with([':', '.', '=']) {
                self.until(&[']']);
                self.take();
            }
        }
    }
}
