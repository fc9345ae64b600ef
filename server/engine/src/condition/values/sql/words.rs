//! What a statement's words show without a parser, or in spite of one.

use foldhash::HashSet;
use sqlparser::dialect::{Dialect, MsSqlDialect};
use sqlparser::tokenizer::{Location, Token, TokenWithSpan, Word};

use super::statements::{Statement, is_space};
use super::{NotRead, functions};
use crate::condition::values::Unreadable;

const READS: &str = "select with values table from show describe desc explain pragma";
/// SQL Server needs no semicolon before these, where a parser would take them for an alias.
const STARTS_ANYWHERE: &str = "alter backup checkpoint commit create dbcc declare delete deny drop \
    exec execute grant insert kill merge reconfigure restore revert revoke rollback save set \
    setuser shutdown truncate update updatetext use waitfor writetext";
/// The other statements that change something, or run what could.
const STARTS_FIRST: &str = "abort analyze attach begin call cluster comment copy deallocate detach \
    disable discard do enable end export flush get handler if import install listen load lock \
    notify optimize prepare purge put reassign refresh reindex release remove rename repair \
    replace reset rm savepoint start stop undrop uninstall unload unlock vacuum while";
/// What makes a write of a statement that starts as a read.
const WRITES_WITHIN: &str = "delete execute insert into merge nextval update";
/// SQL Server's hints that do what `FOR UPDATE` does.
const LOCK_HINTS: &str = "holdlock repeatableread serializable tablock tablockx updlock xlock";
/// A name may follow these, so it is no new statement.
const BEFORE_NAME: &str = "and as between by case character distinct else from having join not on \
    or select show table then when where";
/// A bracket after these is no call.
const BEFORE_BRACKET: &str = "all and any as by exists from in join not on or over select then \
    union using values when where";
const SCHEMA_PRAGMAS: &str = "database_list foreign_key_list index_info index_list index_xinfo \
    table_info table_list table_xinfo";

pub fn starts_as_read(statement: &Statement) -> bool {
    let first = statement.code().find(|it| it.token != Token::LParen);
    first.is_some_and(|it| is_one_of(&it.token, READS))
}

/// Whether it is `TABLE name`, or one of SQLite's `PRAGMA`s that describe the schema.
pub fn is_short_read(statement: &Statement) -> bool {
    let code = Vec::from_iter(statement.code().take(6).map(|it| &it.token));
    match code.as_slice() {
        [verb, Token::Word(_)] | [verb, Token::Word(_), Token::Period, Token::Word(_)]
            if is_one_of(verb, "table") =>
        {
            true
        }
        [verb, name] | [verb, name, Token::LParen, _, Token::RParen] => {
            is_one_of(verb, "pragma") && is_one_of(name, SCHEMA_PRAGMAS)
        }
        _ => false,
    }
}

/// Its tokens without a last `OPTION (MAXDOP 1, RECOMPILE)`, which the parser does not know.
pub fn without_query_hints(statement: &Statement) -> &[TokenWithSpan] {
    let tokens = statement.tokens.as_slice();
    let Some(start) = tokens.iter().rposition(|it| is_one_of(&it.token, "option")) else {
        return tokens;
    };
    let (query, hints) = tokens.split_at(start);
    let is_hint = |token: &Token| {
        matches!(token, Token::Word(_) | Token::Number(..) | Token::Comma | Token::Whitespace(_))
    };
    let marks = hints.iter().map(|it| &it.token).filter(|token| !is_hint(token));
    let mut hints = hints.iter().map(|it| &it.token).filter(|it| !is_space(it));
    let is_bracketed =
        hints.nth(1) == Some(&Token::LParen) && hints.next_back() == Some(&Token::RParen);
    if is_bracketed && marks.count() == 2 { query } else { tokens }
}

/// Looks for what a parser would miss, or would not get to.
pub fn check_any(dialect: &dyn Dialect, statement: &Statement) -> Result<(), NotRead> {
    if statement.is_malformed {
        return Ok(());
    }
    let code = Vec::from_iter(statement.code().map(|it| &it.token));
    let Some(first) = code.first() else { return Ok(()) };
    let sets_pragma = is_one_of(first, "pragma") && !is_short_read(statement);
    if sets_pragma || is_change(first) {
        return Err(NotRead::Changes);
    }
    let needs_no_semicolons = dialect.is::<MsSqlDialect>();
    if needs_no_semicolons && statement.tokens.windows(2).any(hides_word_in_number) {
        return Err(Unreadable::new("has a number that runs into a word").into());
    }
    // The parser passes over most of a `SHOW`.
    let is_show = is_one_of(first, "show");
    for (index, pair) in code.windows(2).enumerate() {
        let [before, token] = pair else { continue };
        let after = code.get(index + 2).copied().unwrap_or(&Token::EOF);
        let takes_next_value =
            is_one_of(before, "next") && is_one_of(token, "value") && is_one_of(after, "for");
        // Snowflake joins statements with `->>`.
        let is_piped = **before == Token::LongArrow && is_change(token);
        let starts_another = needs_no_semicolons
            && is_one_of(token, STARTS_ANYWHERE)
            && could_end_statement(before)
            && !(is_one_of(token, "use") && is_one_of(after, "index key"));
        if takes_next_value || is_piped || starts_another || is_one_of(token, LOCK_HINTS) {
            return Err(NotRead::Changes);
        }
        if is_show {
            check_call(before, token)?;
        }
    }
    Ok(())
}

/// Searches the words that are code to this dialect, but a string or a comment to those that parsed.
pub fn check_unparsed(
    statement: &Statement,
    vouched_for: &HashSet<Location>,
) -> Result<(), NotRead> {
    if statement.is_malformed {
        return Ok(());
    }
    let code = Vec::from_iter(statement.code());
    let mut before = &Token::EOF;
    // After `AS` or a dot, `[Total (net)]` is a name to SQL Server, and an error to the rest.
    let mut is_in_name = false;
    for (index, each) in code.iter().enumerate() {
        let after = code.get(index + 1).map_or(&Token::EOF, |it| &it.token);
        match each.token {
            Token::LBracket => is_in_name = *before == Token::Period || is_one_of(before, "as"),
            Token::RBracket => is_in_name = false,
            _ if is_in_name || vouched_for.contains(&each.span.start) => {}
            _ if could_change(before, &each.token, after) => return Err(NotRead::Changes),
            _ => check_call(&each.token, after)?,
        }
        before = &each.token;
    }
    Ok(())
}

fn could_change(before: &Token, token: &Token, after: &Token) -> bool {
    // `psql` and `mysql` take `\!` and the like for commands of their own.
    if *token == Token::Backslash {
        return matches!(after, Token::Word(_) | Token::ExclamationMark | Token::Period);
    }
    let is_in_name = *before == Token::LBracket || *after == Token::RBracket;
    *token == Token::Assignment || (is_one_of(token, WRITES_WITHIN) && !is_in_name)
}

/// To SQL Server `1e` and `$1` are whole numbers, so that `1eDELETE` ends in a new statement.
fn hides_word_in_number(pair: &[TokenWithSpan]) -> bool {
    let [before, token] = pair else { return false };
    let (Token::Word(Word { value: text, quote_style: None, .. }) | Token::Placeholder(text)) =
        &token.token
    else {
        return false;
    };
    match text.strip_prefix('$') {
        Some(rest) => {
            let word = rest.trim_start_matches(|it: char| it.is_ascii_digit());
            is_one_of(&Token::make_word(word, None), STARTS_ANYWHERE)
        }
        None => matches!(before.token, Token::Number(..)) && text.starts_with(['e', 'E']),
    }
}

fn check_call(name: &Token, after: &Token) -> Result<(), NotRead> {
    match (name, after) {
        (Token::Word(word), Token::LParen) if !is_one_of(name, BEFORE_BRACKET) => {
            functions::check(&word.to_string())
        }
        _ => Ok(()),
    }
}

fn is_change(token: &Token) -> bool {
    is_one_of(token, STARTS_ANYWHERE) || is_one_of(token, STARTS_FIRST)
}

fn could_end_statement(token: &Token) -> bool {
    use Token::{Comma, Div, Eq, Gt, GtEq, LParen, Lt, LtEq, Minus, Mul, Neq, Period, Plus};
    let is_operator = matches!(token, Eq | Neq | Lt | Gt | LtEq | GtEq | Plus | Minus | Mul | Div);
    !is_operator && !matches!(token, Comma | Period | LParen) && !is_one_of(token, BEFORE_NAME)
}

/// Whether it is an unquoted word of a list.
fn is_one_of(token: &Token, words: &str) -> bool {
    let Token::Word(word) = token else { return false };
    word.quote_style.is_none() && words.split(' ').any(|it| it.eq_ignore_ascii_case(&word.value))
}
