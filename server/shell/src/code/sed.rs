//! The `e`, `r` and `w` commands of a sed script, and the `e` and `w` flags of `s`.

use callgate_model::Text;
use callgate_model::program::Kind;

use super::Mention;

pub(super) fn mentions(script: Text<'_>) -> Vec<Mention<'_>> {
    let mut scanner = SedScanner { rest: script, found: Vec::new() };
    while let Some(command) = scanner.take() {
        scanner.command(command);
    }
    scanner.found
}

struct SedScanner<'a> {
    rest: Text<'a>,
    found: Vec<Mention<'a>>,
}

impl<'a> SedScanner<'a> {
    fn command(&mut self, command: char) {
        match command {
            '/' => self.skip_regex('/'),
            '\\' => {
                if let Some(delimiter) = self.take() {
                    self.skip_regex(delimiter);
                }
            }
            's' | 'y' => self.substitution(command),
            'a' | 'i' | 'c' => self.skip_text('\n'),
            '#' => _ = self.take_until(&['\n']),
            ':' | 'b' | 't' | 'T' => {
                self.rest = self.rest.trim_start_matches(&[' ', '\t']);
                self.take_until(&[';', '\n', ' ', '\t', '}', '#']);
            }
            'e' => self.mention(Kind::Script),
            'r' | 'R' => self.mention(Kind::Read),
            'w' | 'W' => self.mention(Kind::Write),
            _ => {}
        }
    }

    fn substitution(&mut self, command: char) {
        let Some(delimiter) = self.take() else { return };
        if command == 's' {
            self.skip_regex(delimiter);
        } else {
            self.skip_text(delimiter);
        }
        self.skip_text(delimiter);
        // A `w` among the flags reads like the command.
        if self.take_until(&[';', '\n', '}', '#', 'w']).contains("e") {
            self.found.push(Mention::UNKNOWN_SCRIPT);
        }
    }

    /// The rest of the line. With nothing there, `e` runs the line of input.
    fn mention(&mut self, kind: Kind) {
        let text = self.take_until(&['\n']).trim_start();
        self.found.push(Mention { kind, text, is_whole: !text.is_empty() });
    }

    fn take(&mut self) -> Option<char> {
        let (first, rest) = self.rest.split_first()?;
        self.rest = rest;
        Some(first)
    }

    fn take_until(&mut self, ends: &[char]) -> Text<'a> {
        let (taken, rest) = self.rest.split_before(|character| ends.contains(&character));
        self.rest = rest;
        taken
    }

    /// Skips past the next `delimiter` that is not escaped.
    fn skip_text(&mut self, delimiter: char) {
        while let Some(character) = self.take().filter(|each| *each != delimiter) {
            if character == '\\' {
                self.take();
            }
        }
    }

    /// Skips past the next `delimiter` that is not escaped, nor in brackets.
    fn skip_regex(&mut self, delimiter: char) {
        while let Some(character) = self.take().filter(|each| *each != delimiter) {
            match character {
                '\\' => _ = self.take(),
                '[' => self.skip_brackets(),
                _ => {}
            }
        }
    }

    fn skip_brackets(&mut self) {
        self.rest = self.rest.strip_prefix("^").unwrap_or(self.rest);
        self.rest = self.rest.strip_prefix("]").unwrap_or(self.rest);
        while let Some(character) = self.take().filter(|each| *each != ']') {
            if character == '[' && self.rest.starts_with_any(&[':', '.', '=']) {
                self.take_until(&[']']);
                self.take();
            }
        }
    }
}
