//! The shell escapes and the files in what is typed at a database client or an editor.
//!
//! No language is parsed, so what is found is only good for a guess.

use callgate_model::Text;
use callgate_model::program::Kind;

/// Commands that hand the rest of their line to a shell.
const RUNS: &str = r".shell .sh .system .sy system \! terminal term";
/// Commands whose first argument is a file to read, or `!` or `|` and shell text.
const READS: &str = r".read .import .restore .open \i \ir \include \include_relative \lo_import \. source so r read e edit view sp split vs vsplit tabe tabedit";
/// The same, for a file to write.
const WRITES: &str =
    r".output .once .save .backup \o \out \g \w \write \t tee pager w write wq sav saveas";
/// Words after which a string is shell text, a file to read, or a file to write.
const BEFORE_SCRIPT: &str = "program system systemlist";
const BEFORE_READ: &str =
    "from infile readfile load_file pg_read_file read_text read_blob read_csv read_csv_auto";
const BEFORE_WRITE: &str = "to outfile dumpfile writefile";
/// Words that only change how the command after them is run.
const MODIFIERS: &str = "silent sil execute exec exe";
/// What may stand before a command's name: a prompt, or a range of lines.
const LEAD: [char; 18] =
    [' ', '\t', ':', '+', '%', '$', ',', '"', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9'];

/// The shell text that one line may run, and the files that it may read or write.
pub(crate) fn mentions(line: Text<'_>) -> Vec<(Kind, Text<'_>)> {
    let mut found = in_strings(line);
    let mut rest = line;
    loop {
        let mention = in_command(rest);
        found.extend(mention);
        if matches!(mention, Some((Kind::Script, _))) {
            return found;
        }
        // A backslash starts a command wherever it stands.
        let after_first = rest.split_first().map_or(rest, |(_, after)| after);
        let next = after_first.split_before(|it| matches!(it, ';' | '|' | '\\')).1;
        if next.is_empty() {
            return found;
        }
        rest = next.trim_start_matches(&[';', '|']);
    }
}

/// What the command that `text` starts with names.
fn in_command(text: Text<'_>) -> Option<(Kind, Text<'_>)> {
    let (mut name, mut rest) = split_command_name(text);
    while is_in(MODIFIERS, name) {
        // The `!` of `silent!` is its own.
        let command = rest.strip_prefix("!").unwrap_or(rest);
        (name, rest) = split_command_name(command.trim_start_matches(&[' ', '\'']));
    }
    if name.is_empty() || name == "\\" || name == "." {
        return Some((Kind::Script, without_closing_quote(text, rest.strip_prefix("!")?)));
    }
    if is_in(RUNS, name) && rest.starts_with_any(&[' ', '\t']) {
        return Some((Kind::Script, rest));
    }
    if is_in(r"\copy", name) {
        return copied_file(rest);
    }
    let kind = if is_in(READS, name) {
        Kind::Read
    } else if is_in(WRITES, name) {
        Kind::Write
    } else {
        return None;
    };
    // In `w! a`, the `!` forces.
    let argument = rest.strip_prefix("! ").unwrap_or(rest).trim_start_matches(&[' ', '\'', '"']);
    if let Some(script) = argument.strip_prefix("!").or(argument.strip_prefix("|")) {
        return Some((Kind::Script, without_closing_quote(text, script)));
    }
    let mut words = argument.before_first(&[';', '|', '\\']).split_whitespace();
    Some((kind, unquoted(words.find(|word| !word.starts_with_any(&['-', '>']))?)))
}

/// The file in psql's `\copy TABLE from FILE` or `\copy TABLE to FILE`.
fn copied_file(arguments: Text<'_>) -> Option<(Kind, Text<'_>)> {
    let words = Vec::from_iter(arguments.before_first(&['\\']).split_whitespace());
    // A query in the table's place has a `from` of its own.
    for [before, word] in words.array_windows().rev() {
        if is_in("from to", *before) {
            let kind = if is_in("to", *before) { Kind::Write } else { Kind::Read };
            return Some((kind, unquoted(*word)));
        }
    }
    None
}

/// The strings that the word before them explains, and psql's backticks.
fn in_strings(line: Text<'_>) -> Vec<(Kind, Text<'_>)> {
    let is_psql_command = line.trim_start().starts_with("\\");
    let mut found = Vec::new();
    let mut rest = line;
    loop {
        let (before, from_quote) = rest.split_before(|it| matches!(it, '\'' | '"' | '`'));
        let Some((quote, inside)) = from_quote.split_first() else { return found };
        let Some((string, after)) = inside.split_once(quote) else { return found };
        let word = before.trim_end_matches(&[' ', '(']).after_last(&[' ', '(', ',', '=', '.']);
        if is_in(BEFORE_SCRIPT, word) || (quote == '`' && is_psql_command) {
            found.push((Kind::Script, string));
        } else if is_in(BEFORE_READ, word) {
            found.push((Kind::Read, string));
        } else if is_in(BEFORE_WRITE, word) {
            found.push((Kind::Write, string));
        }
        rest = after;
    }
}

fn split_command_name(text: Text<'_>) -> (Text<'_>, Text<'_>) {
    let mut is_first = true;
    text.trim_start_matches(&LEAD).split_before(|it| {
        let is_in_name = it.is_alphabetic() || matches!(it, '_' | '.') || (is_first && it == '\\');
        is_first = false;
        !is_in_name
    })
}

/// `script` is the end of `command`. A quote that was opened before it is not its own.
fn without_closing_quote<'a>(command: Text<'a>, script: Text<'a>) -> Text<'a> {
    match command.split_at(command.len() - script.len()) {
        Some((before, _)) if before.contains("'") => script.before_first(&['\'']),
        Some((before, _)) if before.contains("\"") => script.before_first(&['"']),
        _ => script,
    }
}

fn unquoted(word: Text<'_>) -> Text<'_> {
    word.trim_start_matches(&['\'', '"']).trim_end_matches(&['\'', '"', ';', '\r'])
}

fn is_in(names: &str, word: Text<'_>) -> bool {
    word.known().is_some_and(|word| names.split(' ').any(|name| name.eq_ignore_ascii_case(word)))
}
