//! Cuts PowerShell or `cmd` text into words and operators.

use callgate_model::Operator;

use super::Reader;

#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    Word(Piece<'a>),
    /// What ends a command.
    Join(Operator),
    /// An operator that a file follows.
    Redirect(&'a str),
}

/// One word.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub typed: &'a str,
    /// Without its quotes.
    pub text: &'a str,
}

impl Piece<'_> {
    pub fn starts_quoted(&self) -> bool {
        self.typed.starts_with(['\'', '"'])
    }

    pub fn is_null(&self) -> bool {
        self.typed.eq_ignore_ascii_case("$null")
    }
}

impl<'a> Reader<'a> {
    pub(super) fn tokens(&mut self, source: &'a str) -> Vec<Token<'a>> {
        let is_read = if self.is_cmd { is_plain_in_cmd } else { is_read_in_powershell };
        self.is_plain &= source.trim_matches(['\r', '\n']).chars().all(is_read);

        let mut tokens = Vec::new();
        let mut rest = source.trim_start_matches([' ', '\t']);
        while !rest.is_empty() {
            let length = if let Some((length, operator)) = self.join(rest) {
                tokens.push(Token::Join(operator));
                length
            } else if let Some(length) = merge_length(rest) {
                length
            } else if let Some(length) = redirect_length(rest) {
                self.is_plain &= !rest.starts_with('<');
                tokens.push(Token::Redirect(rest.split_at(length).0));
                length
            } else {
                let piece = self.piece(rest, matches!(tokens.last(), Some(Token::Redirect(_))));
                tokens.push(Token::Word(piece));
                piece.typed.len()
            };
            rest = rest.split_at(length).1.trim_start_matches([' ', '\t']);
        }
        tokens
    }

    /// The length and the kind of the operator that `rest` starts with.
    fn join(&mut self, rest: &str) -> Option<(usize, Operator)> {
        match rest.as_bytes() {
            [b'&', b'&', ..] => Some((2, Operator::And)),
            [b'|', b'|', ..] => Some((2, Operator::Or)),
            [b'|', ..] => Some((1, Operator::Pipe)),
            [b';' | b'\n' | b'\r', ..] => Some((1, Operator::Then)),
            // A command may start after each of these.
            [b'&' | b'(' | b')' | b'{' | b'}', ..] => {
                self.is_plain = false;
                Some((1, Operator::Then))
            }
            _ => None,
        }
    }

    /// The word that `rest` starts with. One that `is_redirected` to may be `$null`.
    fn piece(&mut self, rest: &'a str, is_redirected: bool) -> Piece<'a> {
        let mut text = String::new();
        let (mut quote, mut end, mut expands) = (None, rest.len(), false);
        let mut characters = rest.char_indices().peekable();
        while let Some((at, character)) = characters.next() {
            match (quote, character) {
                (Some(open), _) if character == open => {
                    // A quote that is doubled stands for itself.
                    if characters.next_if(|(_, next)| *next == open).is_some() {
                        text.push(open);
                        continue;
                    }
                    quote = None;
                    // A word that starts with a quote ends with it, whatever follows.
                    let goes_on = characters.peek().is_some_and(|(_, next)| !ends_word(*next));
                    self.is_plain &= !(goes_on && rest.starts_with(open));
                }
                (None, '"') => quote = Some('"'),
                (None, '\'') if !self.is_cmd => quote = Some('\''),
                (None, '^') if self.is_cmd => {}
                (None, _) if ends_word(character) => {
                    self.is_plain &= character != '>';
                    end = at;
                    break;
                }
                (None | Some('"'), '$' | '`') => {
                    expands = true;
                    text.extend(Some(character).filter(|it| *it == '$'));
                }
                _ => text.push(character),
            }
        }
        let piece =
            Piece { typed: rest.split_at(end).0, text: self.scratch.arena.alloc_str(&text) };
        let is_syntax = piece.typed.starts_with(['@', '#', ','])
            || piece.typed.ends_with(',')
            || piece.typed == "--%";
        self.is_plain &=
            quote.is_none() && !is_syntax && (!expands || (is_redirected && piece.is_null()));
        piece
    }
}

fn ends_word(character: char) -> bool {
    " \t\r\n;|&(){}<>".contains(character)
}

fn is_plain_in_cmd(character: char) -> bool {
    character.is_alphanumeric() || " -_./\\:=,+@*?~".contains(character)
}

/// PowerShell takes typographic quotes, dashes and spaces for the plain ones.
fn is_read_in_powershell(character: char) -> bool {
    let is_odd_blank = character.is_whitespace() || character.is_control();
    " \t\r\n".contains(character)
        || !(is_odd_blank || ('\u{2013}'..='\u{201e}').contains(&character))
}

/// The length of the `2>&1` that `rest` starts with.
fn merge_length(rest: &str) -> Option<usize> {
    matches!(rest.as_bytes(), [b'1'..=b'6' | b'*', b'>', b'&', b'1' | b'2', ..])
        .then_some("2>&1".len())
}

fn redirect_length(rest: &str) -> Option<usize> {
    match rest.as_bytes() {
        [b'1'..=b'6' | b'*', b'>', b'>', ..] => Some(3),
        [b'1'..=b'6' | b'*' | b'>', b'>', ..] => Some(2),
        [b'>' | b'<', ..] => Some(1),
        _ => None,
    }
}
