//! Takes the comments out of SQL, where no dialect could take their text for a statement.

/// What starts an escape, a string or a comment that dialects end differently, and unknown text.
const AMBIGUOUS: [&str; 11] = ["\\", "…", "$", "[", "#", "--", "/*", "//", "q'", "Q'", "\r"];
/// What could end a string, a comment or a statement in some dialect.
const CLOSERS: [char; 10] = ['\'', '"', '`', '$', ']', '*', '\\', ';', '\r', '…'];
pub(super) const QUOTES: [char; 3] = ['\'', '"', '`'];

/// `sql`, in which `…` is unknown text, with a space for each comment.
pub(super) fn without_comments(sql: &str) -> String {
    let lines: Vec<&str> = sql.lines().filter(|line| !is_inert(line)).collect();
    let sql = lines.join("\n");

    let mut kept = String::with_capacity(sql.len());
    let mut open_quote = None;
    let mut starts_statement = true;
    let mut rest = sql.as_str();
    while let Some(character) = rest.chars().next() {
        if open_quote.is_none()
            && let Some(after) = past_comment(rest, starts_statement)
        {
            kept.push(' ');
            rest = after;
            continue;
        }
        let is_ambiguous = match open_quote {
            Some(_) => matches!(character, '\\' | '…'),
            None => AMBIGUOUS.iter().any(|start| rest.starts_with(start)),
        };
        if is_ambiguous {
            break;
        }
        if open_quote == Some(character) {
            open_quote = None;
        } else if open_quote.is_none() && QUOTES.contains(&character) {
            open_quote = Some(character);
        }
        starts_statement = character == ';' || (starts_statement && character.is_whitespace());
        kept.push(character);
        (_, rest) = rest.split_at(character.len_utf8());
    }
    kept + rest
}

/// Whether a line is a comment, or else lies wholly inside a string, whatever came before it.
fn is_inert(line: &str) -> bool {
    let line = line.trim_start();
    (line.starts_with("--") || line.starts_with("# ")) && !line.contains(CLOSERS)
}

/// What follows the comment that `sql` starts with, if every dialect ends it there.
fn past_comment(sql: &str, starts_statement: bool) -> Option<&str> {
    if let Some(line) = sql.strip_prefix("--") {
        // To MySQL, `1--1` is a sum.
        let is_comment = starts_statement || line.starts_with(char::is_whitespace);
        return is_comment.then(|| line.trim_start_matches(|it| !matches!(it, '\n' | '\r' | '…')));
    }
    let (text, after) = sql.strip_prefix("/*")?.split_once("*/")?;
    // MySQL runs `/*! … */`, and only some dialects nest comments.
    let is_plain = !text.starts_with('!') && !text.starts_with("M!") && !text.contains('…');
    (is_plain && !text.contains("/*") && !text.ends_with('/')).then_some(after)
}
