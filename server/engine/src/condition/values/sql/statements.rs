//! SQL text → the statements that one dialect sees in it.

use callgate_model::Budget;
use sqlparser::dialect::Dialect;
use sqlparser::tokenizer::{Location, Token, TokenWithSpan, Tokenizer, Whitespace};

use crate::condition::values::Unreadable;

const BYTE_STEPS: usize = 40;
const MAX_BRACKET_DEPTH: usize = 64;

/// The tokens between two semicolons, with one space for each run of spaces and comments.
#[derive(Default)]
pub struct Statement {
    pub tokens: Vec<TokenWithSpan>,
    /// For each token, the characters of text up to its end.
    pub ends: Vec<usize>,
    /// The dialect could not make tokens of the rest of the text.
    pub is_cut_short: bool,
    /// No database of the dialect would run it, as it has an open quote or another dialect's.
    pub is_malformed: bool,
}

impl Statement {
    /// Its tokens other than spaces.
    pub fn code(&self) -> impl Iterator<Item = &TokenWithSpan> {
        self.tokens.iter().filter(|it| !is_space(&it.token))
    }

    /// Where each of those starts in the text.
    pub fn starts(&self) -> impl Iterator<Item = Location> {
        self.code().map(|it| it.span.start)
    }
}

pub fn split(
    budget: &Budget,
    dialect: &dyn Dialect,
    text: &str,
) -> Result<Vec<Statement>, Unreadable> {
    budget.charge(BYTE_STEPS * text.len())?;
    let mut tokens = Vec::new();
    let fault = Tokenizer::new(dialect, text).tokenize_with_location_into_buf(&mut tokens).err();
    let line_starts = line_starts(text);

    let (mut statements, mut current, mut depth) = (Vec::new(), Statement::default(), 0_usize);
    for mut each in tokens {
        match each.token {
            Token::SemiColon => {
                if !current.tokens.is_empty() {
                    statements.push(std::mem::take(&mut current));
                }
                continue;
            }
            Token::Whitespace(_) if current.tokens.last().is_none_or(|it| is_space(&it.token)) => {
                continue;
            }
            Token::Whitespace(_) => each.token = Token::Whitespace(Whitespace::Space),
            Token::LParen | Token::LBracket | Token::LBrace => depth += 1,
            Token::RParen | Token::RBracket | Token::RBrace => depth = depth.saturating_sub(1),
            Token::Char('`') => current.is_malformed = true,
            _ => {}
        }
        if depth > MAX_BRACKET_DEPTH {
            return Err(Unreadable::new(format!("nests more than {MAX_BRACKET_DEPTH} brackets")));
        }
        let Location { line, column } = each.span.end;
        let line_start = line_starts.get(line.saturating_sub(1) as usize);
        current.ends.push(line_start.map_or(text.len(), |start| start + column as usize));
        current.tokens.push(each);
    }
    if let Some(fault) = fault {
        // After any other fault a database may read on, where nothing has been looked at.
        let is_left_open = ["Unterminated", "Expected close delimiter"];
        let is_left_open = is_left_open.iter().any(|start| fault.message.starts_with(start));
        if !is_left_open && has_semicolon_from(text, fault.location) {
            return Err(Unreadable::new("has text that SQL dialects split differently"));
        }
        current.is_cut_short = true;
        current.is_malformed |= is_left_open;
    }
    if current.is_cut_short || !current.tokens.is_empty() {
        statements.push(current);
    }
    Ok(statements)
}

/// Whether another statement could start after this place.
fn has_semicolon_from(text: &str, place: Location) -> bool {
    let statements = text.trim_end().trim_end_matches(';');
    statements.lines().skip(place.line.saturating_sub(1) as usize).any(|line| line.contains(';'))
}

/// The characters before each line.
fn line_starts(text: &str) -> Vec<usize> {
    let mut starts = vec![0];
    for (index, character) in text.chars().enumerate() {
        if character == '\n' {
            starts.push(index + 1);
        }
    }
    starts
}

pub fn is_space(token: &Token) -> bool {
    matches!(token, Token::Whitespace(_))
}
