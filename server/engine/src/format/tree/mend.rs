//! Mends a file's own syntax where pasting changed it: curly quotes that stand for JSON's or YAML's,
//! and odd spaces between values. What is within a value is left as typed.
//!
//! It also respells the few forms of YAML 1.1 that a YAML 1.2 parser reads otherwise.

use std::borrow::Cow;
use std::str::Chars;

use callgate_model::{Budget, OverBudget};

use super::Language;
use crate::format::cost;
use crate::format::pasted::{is_dash, is_invisible, is_odd_space, straight_quote};

/// A file's text as its parser takes it.
pub struct Mended<'a> {
    pub text: Cow<'a, str>,
    /// Where each edit ends, in this text and in the file.
    edits: Vec<(usize, usize)>,
}

impl<'a> Mended<'a> {
    pub fn new(text: &'a str, language: Language, budget: &Budget) -> Result<Self, OverBudget> {
        if language == Language::Json && text.is_ascii() {
            return Ok(Self { text: text.into(), edits: Vec::new() });
        }
        budget.charge(text.len() * cost::BYTE)?;
        let mut mender = Mender {
            rest: text.chars(),
            length: text.len(),
            out: String::with_capacity(text.len()),
            edits: Vec::new(),
            budget,
            language,
            column: 0,
            brackets: 0,
            node_column: None,
            parent_column: None,
            in_value: false,
            in_text: false,
        };
        while let Some(next) = mender.peek() {
            match language {
                Language::Json => mender.json_token(next)?,
                Language::Yaml => mender.yaml_token(next)?,
            }
        }
        Ok(Self { text: mender.out.into(), edits: mender.edits })
    }

    /// The offset in the file of what is at `offset` in this text.
    pub fn offset_in_file(&self, offset: usize) -> usize {
        let before = self.edits.partition_point(|&(end, _)| end <= offset);
        match before.checked_sub(1).and_then(|last| self.edits.get(last)) {
            Some((end, end_in_file)) => end_in_file + (offset - end),
            None => offset,
        }
    }
}

struct Mender<'a> {
    rest: Chars<'a>,
    /// The file's length in bytes.
    length: usize,
    out: String,
    edits: Vec<(usize, usize)>,
    budget: &'a Budget,
    language: Language,
    /// Exact where it matters, before a line's first key.
    column: usize,
    /// How many of YAML's `[` and `{` are open.
    brackets: usize,
    /// Where the key or value at hand starts, with its anchor.
    node_column: Option<usize>,
    /// The column of the last key or `-`. Lines that are indented further continue its text.
    parent_column: Option<usize>,
    /// Whether a key's colon has been passed.
    in_value: bool,
    /// Whether the last line ended in text without quotes, within brackets.
    in_text: bool,
}

impl Mender<'_> {
    fn json_token(&mut self, next: char) -> Result<(), OverBudget> {
        let rest = self.rest.as_str();
        if rest.starts_with("//") {
            self.keep_while(|character| !matches!(character, '\n' | '\r'));
        } else if let Some(comment) = rest.strip_prefix("/*") {
            let comment = comment.split_once("*/").map_or(comment, |(comment, _)| comment);
            self.keep(comment.chars().count() + "/**/".len());
        } else if is_blank(next) {
            self.blanks()?;
        } else if !self.quoted(next)? {
            self.keep(1);
        }
        Ok(())
    }

    fn yaml_token(&mut self, next: char) -> Result<(), OverBudget> {
        if is_break(next) {
            return self.line_break(next);
        }
        if is_blank(next) {
            return self.blanks();
        }
        if std::mem::take(&mut self.in_text) && !",[]{}#:".contains(next) {
            return self.unquoted();
        }
        let rest = self.rest.as_str();
        let in_block = self.brackets == 0;
        let stands_alone = || rest.strip_prefix(next).is_some_and(starts_blank);
        let node_column = *self.node_column.get_or_insert(self.column);
        match next {
            '#' => self.comment()?,
            '%' if self.column == 0 => self.keep_line(),
            '-' if self.column == 0 && rest.strip_prefix("---").is_some_and(starts_blank) => {
                self.keep(3);
                self.node_column = None;
            }
            _ if in_block && !self.in_value && is_item_mark(next) && stands_alone() => {
                (self.parent_column, self.node_column) = (Some(self.column), None);
                match next.is_ascii() {
                    true => self.keep(1),
                    false => self.replace(1, "-")?,
                }
            }
            '?' if !in_block => {
                self.keep(1);
                self.replace(0, " ")?;
            }
            // YAML 1.2 takes it for a list's.
            '-' if !in_block && rest.chars().nth(1).is_some_and(|c| ",]}".contains(c)) => {
                self.replace(1, "'-'")?;
            }
            '[' | '{' => self.bracket(self.brackets + 1),
            ']' | '}' => self.bracket(self.brackets.saturating_sub(1)),
            ',' if !in_block => self.bracket(self.brackets),
            ':' if stands_alone() || !in_block => {
                if in_block {
                    self.parent_column = Some(node_column);
                }
                self.in_value = true;
                self.keep(1);
            }
            '&' | '*' => {
                self.keep(1);
                self.keep_while(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
                // In YAML 1.2 the colon would be part of the anchor's name.
                if self.peek() == Some(':') && !self.out.ends_with(next) {
                    self.replace(0, " ")?;
                }
            }
            '!' => self.keep_while(|c| !is_blank(c) && !is_break(c) && (in_block || c != ',')),
            '|' | '>' if in_block => {
                // YAML 1.2 wants it indented further than its key.
                if self.parent_column == Some(self.column) {
                    self.replace(0, " ")?;
                }
                self.keep_while(|c| !is_blank(c) && !is_break(c) && c != '#');
                self.blanks()?;
                self.comment()?;
                self.continuation_lines(true)?;
            }
            _ if self.quoted(next)? => {}
            _ => self.unquoted()?,
        }
        Ok(())
    }

    /// Passes the rest of the line, which YAML 1.2 wants a space before.
    fn comment(&mut self) -> Result<(), OverBudget> {
        if self.peek() == Some('#') && self.column > 0 && !self.out.ends_with([' ', '\t']) {
            self.replace(0, " ")?;
        }
        self.keep_line();
        Ok(())
    }

    fn bracket(&mut self, brackets: usize) {
        (self.brackets, self.in_value) = (brackets, false);
        self.keep(1);
    }

    /// Passes YAML's text without quotes.
    fn unquoted(&mut self) -> Result<(), OverBudget> {
        let in_block = self.brackets == 0;
        let mut may_be_key = !self.in_value;
        self.keep(1);
        loop {
            self.keep_while(|c| c.is_ascii_alphanumeric() || matches!(c, '*' | '/' | '.' | '_'));
            let mut ahead = self.rest.clone();
            let Some(next) = ahead.next() else { return Ok(()) };
            let after = ahead.as_str();
            match next {
                _ if is_break(next) && in_block => return self.continuation_lines(false),
                _ if is_break(next) => {
                    self.in_text = true;
                    return Ok(());
                }
                ',' | '[' | ']' | '{' | '}' if !in_block => return Ok(()),
                ':' if after.starts_with(|c| is_odd_space(c) || is_invisible(c)) => {
                    if may_be_key && self.is_last_colon(after)? {
                        return Ok(());
                    }
                    may_be_key = false;
                }
                ':' if starts_blank(after) => return Ok(()),
                ' ' | '\t' if after.starts_with('#') => return Ok(()),
                _ if is_odd_space(next) && after.starts_with("# ") => return Ok(()),
                _ => {}
            }
            self.keep(1);
        }
    }

    /// Whether a colon that an odd space follows ends its key, as no proper colon does so later.
    fn is_last_colon(&self, after: &str) -> Result<bool, OverBudget> {
        let value = after.trim_start_matches(is_blank);
        let opens = |c| matches!(c, '[' | '{' | '&') || straight_quote(c).is_some();
        if self.brackets > 0 || value.starts_with(opens) {
            return Ok(true);
        }
        let line = value.split_once(is_break).map_or(value, |(line, _)| line);
        self.budget.charge(line.len() * cost::BYTE)?;
        let line = line.split_once('#').map_or(line, |(before_comment, _)| before_comment);
        Ok(!line.contains(": ") && !line.ends_with(':'))
    }

    /// Passes the further lines of one text, in which a quote or a colon is no syntax.
    fn continuation_lines(&mut self, keeps_spaces: bool) -> Result<(), OverBudget> {
        let Some(parent_column) = self.parent_column else { return Ok(()) };
        loop {
            let mut line = self.rest.clone();
            let Some(line_break) = line.next() else { return Ok(()) };
            let indentation = line.clone().take_while(|&c| is_blank(c));
            let is_empty = line.clone().find(|&c| !is_blank(c)).is_none_or(is_break);
            if !is_empty && indentation.filter(|&c| !is_invisible(c)).count() <= parent_column {
                return Ok(());
            }
            self.line_break(line_break)?;
            if !keeps_spaces || line.take_while(|&c| c == ' ').count() <= parent_column {
                self.blanks()?;
            }
            self.keep_line();
        }
    }

    /// Passes text in quotes, if that is what `opener` starts.
    fn quoted(&mut self, opener: char) -> Result<bool, OverBudget> {
        let Some(quote) = straight_quote(opener) else { return Ok(false) };
        if opener != quote {
            let Some(length) = self.length_to_pasted_closer(quote)? else { return Ok(false) };
            self.requote(quote, length)?;
            return Ok(true);
        }
        let after = self.after_straight_closer(quote);
        let bytes = self.rest.as_str().len() - after.map_or(0, str::len);
        if !after.is_some_and(|after| self.ends_value(after)) {
            self.budget.charge(bytes * cost::BYTE)?;
            if let Some(length) = self.length_to_pasted_closer(quote)? {
                self.keep(1 + length);
                self.replace(1, if quote == '"' { "\"" } else { "'" })?;
                return Ok(true);
            }
        }
        self.keep_bytes(bytes);
        Ok(true)
    }

    /// What follows the text in straight quotes, if it ends.
    fn after_straight_closer(&self, quote: char) -> Option<&str> {
        let has_escapes = quote == '"' || self.language == Language::Json;
        let mut rest = self.rest.clone();
        rest.next();
        loop {
            let character = rest.next()?;
            let escapes = match has_escapes {
                true => character == '\\',
                false => character == quote && rest.as_str().starts_with(quote),
            };
            if escapes {
                rest.next();
            } else if character == quote {
                return Some(rest.as_str());
            }
        }
    }

    /// How many characters stand between the quote at hand and one of its kind that ends the value
    /// on this line, if either is curly.
    fn length_to_pasted_closer(&self, quote: char) -> Result<Option<usize>, OverBudget> {
        let mut rest = self.rest.clone();
        let opens_straight = rest.next() == Some(quote);
        let (mut length, mut has_closed, mut last_seen) = (0, false, quote);
        while let Some(character) = rest.next().filter(|&c| !is_break(c)) {
            self.budget.charge(cost::BYTE)?;
            if character == '\\' && quote == '"' {
                rest.next();
                length += 1;
            } else if straight_quote(character) == Some(quote) {
                let opens_another = has_closed && matches!(last_seen, ':' | ',');
                if opens_another || (opens_straight && character == quote) {
                    return Ok(None);
                }
                if self.ends_value(rest.as_str()) {
                    return Ok(Some(length));
                }
                has_closed = true;
            }
            if !is_blank(character) {
                last_seen = character;
            }
            length += 1;
        }
        Ok(None)
    }

    /// Whether a key or a value can end where `after` starts.
    fn ends_value(&self, after: &str) -> bool {
        let in_brackets = self.brackets > 0 || self.language == Language::Json;
        let mut rest = after.trim_start_matches(is_blank).chars();
        match rest.next() {
            None => true,
            Some(':') => in_brackets || (!self.in_value && starts_blank(rest.as_str())),
            Some(',' | ']' | '}') => in_brackets,
            Some('#') => self.language == Language::Yaml,
            Some('/') => self.language == Language::Json && rest.as_str().starts_with(['/', '*']),
            Some(next) => is_break(next),
        }
    }

    /// Puts straight quotes around `length` characters in curly ones. In YAML, where text needs no
    /// quotes, the curly ones may be part of a message or of a name, so they stay as well.
    fn requote(&mut self, quote: char, mut length: usize) -> Result<(), OverBudget> {
        let dropped = usize::from(self.language == Language::Json);
        self.replace(dropped, "\"")?;
        if self.language == Language::Yaml {
            length += 2;
        }
        let has_escapes = quote == '"' || self.language == Language::Json;
        while length > 0 {
            let mut ahead = self.rest.clone();
            let (next, second) = (ahead.next(), ahead.next());
            let escapes = next == Some('\\') && has_escapes && length > 1;
            length -= 1;
            if escapes && second.and_then(straight_quote) == Some('"') {
                self.replace(2, "\\\"")?;
                length -= 1;
            } else if escapes && (second == Some('\\') || self.language == Language::Json) {
                self.keep(2);
                length -= 1;
            } else if matches!(next, Some('\\' | '"')) {
                self.replace(0, "\\")?;
                self.keep(1);
            } else {
                self.keep(1);
            }
        }
        self.replace(dropped, "\"")
    }

    fn blanks(&mut self) -> Result<(), OverBudget> {
        self.keep_while(|character| character == ' ');
        while let Some(next) = self.peek().filter(|&next| is_blank(next)) {
            match next {
                '\t' if self.brackets > 0 => self.replace(1, " ")?,
                ' ' | '\t' => self.keep(1),
                _ if is_invisible(next) => self.replace(1, "")?,
                _ => self.replace(1, " ")?,
            }
        }
        Ok(())
    }

    fn line_break(&mut self, character: char) -> Result<(), OverBudget> {
        if character.is_ascii() {
            self.keep(1);
        } else {
            self.replace(1, "\n")?;
        }
        self.column = 0;
        if self.brackets == 0 {
            (self.node_column, self.in_value) = (None, false);
        }
        Ok(())
    }

    fn peek(&self) -> Option<char> {
        self.rest.clone().next()
    }

    fn keep(&mut self, characters: usize) {
        for character in self.rest.by_ref().take(characters) {
            self.out.push(character);
        }
        self.column += characters;
    }

    fn keep_while(&mut self, wanted: impl Fn(char) -> bool) {
        let rest = self.rest.as_str();
        self.keep_bytes(rest.find(|c| !wanted(c)).unwrap_or(rest.len()));
    }

    fn keep_bytes(&mut self, bytes: usize) {
        let rest = self.rest.as_str();
        let (kept, rest) = rest.split_at(rest.ceil_char_boundary(bytes));
        self.out.push_str(kept);
        self.column += kept.len();
        self.rest = rest.chars();
    }

    fn keep_line(&mut self) {
        self.keep_while(|character| !is_break(character));
    }

    /// Writes `with` in place of the next so many characters.
    fn replace(&mut self, characters: usize, with: &str) -> Result<(), OverBudget> {
        self.budget.charge(cost::EDIT)?;
        for _ in 0..characters {
            self.rest.next();
        }
        self.out.push_str(with);
        self.column += with.len();
        self.edits.push((self.out.len(), self.length - self.rest.as_str().len()));
        Ok(())
    }
}

/// Whether `character` starts a list's item or an explicit key, when a blank follows it.
fn is_item_mark(character: char) -> bool {
    matches!(character, '-' | '?') || is_dash(character)
}

fn is_blank(character: char) -> bool {
    match character.is_ascii() {
        true => matches!(character, ' ' | '\t'),
        false => is_odd_space(character) || is_invisible(character),
    }
}

/// YAML 1.1 ends a line, and so a comment, at the last three too.
fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn starts_blank(text: &str) -> bool {
    text.chars().next().is_none_or(|first| is_blank(first) || is_break(first))
}
