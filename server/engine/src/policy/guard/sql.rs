//! Finds a keyword in the SQL that a command is given.

use callgate_model::{Budget, Command, Text, Word};

use super::comments::{QUOTES, without_comments};

/// What a byte of SQL costs to search for one keyword.
const BYTE_STEPS: usize = 48;
/// How many letters of `-Ne…` may be options before the SQL starts.
const MAX_BUNDLED_LETTERS: usize = 16;
/// Uses that lose no data: they loosen a column or a table, or name a privilege or a trigger's event.
const HARMLESS: [(&str, &str); 9] = [
    ("drop", "not null"),
    ("drop", "default"),
    ("drop", "identity"),
    ("drop", "expression"),
    ("drop", "constraint"),
    ("drop", "foreign key"),
    ("drop", "primary key"),
    ("drop", "on"),
    ("truncate", "on"),
];

/// Whether any word of the command, or its input, is SQL that uses `keyword`.
pub(super) fn is_given(command: &Command<'_>, keyword: &str, budget: &Budget) -> bool {
    // One word after an option is a name, as in `-d drop`.
    let is_name = |[before, word]: &&[Word<'_>; 2]| {
        command.takes_next(before.text) == Some(true)
            && word.text.known().is_some_and(|text| text.chars().all(char::is_alphanumeric))
    };
    let words = command.words.array_windows().filter(|pair| !is_name(pair));
    let texts = words.flat_map(|[_, word]| option_values(word.text)).chain([command.input]);
    let mut paid = texts.take_while(|sql| budget.charge(64 + BYTE_STEPS * sql.len()).is_ok());
    paid.any(|sql| uses(&without_comments(&sql.to_string()), keyword))
}

/// What could be the value in `--command=…` or `-Ne…`, or else the word.
fn option_values(word: Text<'_>) -> impl Iterator<Item = Text<'_>> {
    let starts = match word.encoded() {
        [b'-', b'-', ..] => {
            let name =
                word.split_once('=').map(|(name, _)| name).filter(|name| !name.has_whitespace());
            let start = name.map_or(0, |name| name.len() + 1);
            start..=start
        }
        [b'-', rest @ ..] => {
            let letters = rest.iter().take(MAX_BUNDLED_LETTERS);
            2..=1 + letters.take_while(|byte| byte.is_ascii_alphanumeric()).count()
        }
        _ => 0..=0,
    };
    starts.filter_map(move |start| Some(word.split_at(start)?.1))
}

/// Whether SQL, with `…` for what is unknown, uses a keyword other than in quotes or as a name.
fn uses(sql: &str, keyword: &str) -> bool {
    let is_part = |character: char| character.is_alphanumeric() || character == '_';
    let (mut open_quote, mut starts_statement, mut rest) = (None, true, sql);
    let mut follows_dot = false;
    for piece in sql.split_inclusive(|character| !is_part(character)) {
        let word = piece.trim_end_matches(|character| !is_part(character));
        let (_, after) = rest.split_at(word.len());
        // At the start of a statement quotes are not trusted, as dialects escape them differently.
        if word.eq_ignore_ascii_case(keyword)
            && (starts_statement || (open_quote.is_none() && !follows_dot))
        {
            let next = after.trim_start();
            let is_apart = next.len() < after.len() || next.starts_with(['/', '"', '`', '…']);
            let has_object = !next.is_empty() && !next.starts_with(['(', '=', ',']);
            if word == sql || (is_apart && has_object && !is_harmless(keyword, next)) {
                return true;
            }
        }
        let quote = piece.chars().next_back().filter(|last| QUOTES.contains(last));
        if open_quote.is_none() {
            open_quote = quote;
        } else if open_quote == quote {
            open_quote = None;
        }
        follows_dot = piece.ends_with('.');
        starts_statement =
            piece.ends_with([';', '\n']) || (starts_statement && piece.trim().is_empty());
        (_, rest) = rest.split_at(piece.len());
    }
    false
}

fn is_harmless(keyword: &str, next: &str) -> bool {
    let mut uses = HARMLESS.iter().filter(|(harmless, _)| harmless.eq_ignore_ascii_case(keyword));
    uses.any(|(_, words)| starts_with_words(next, words))
}

fn starts_with_words(mut sql: &str, words: &str) -> bool {
    for word in words.split(' ') {
        let Some((start, after)) = sql.split_at_checked(word.len()) else { return false };
        let ends_there =
            after.chars().next().is_none_or(|it| it.is_whitespace() || it == ';' || it == ',');
        if !start.eq_ignore_ascii_case(word) || !ends_there {
            return false;
        }
        sql = after.trim_start();
    }
    true
}
