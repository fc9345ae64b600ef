//! The addresses in a text, where every mailer would find the same ones.
//!
//! That is far less than the standard allows: mailers differ on groups, routes, comments and quoted
//! or encoded addresses, and so would send to someone whom no rule has seen.

use callgate_model::Budget;
use email_address::EmailAddress;

use super::{Unreadable, at_most};

const MAX_BYTES: usize = 64 << 10;
const BYTE_STEPS: usize = 32;
/// What a mailbox may have besides letters and digits. `%` and `!` would ask a server to relay.
const MAILBOX_MARKS: &str = "._+-'=&#";
/// What a display name may have besides letters, digits and spaces, and what more within quotes.
const NAME_MARKS: &str = ".-_'’&+!?#/|*()–—·・";
const QUOTED_NAME_MARKS: &str = ",:;[]%$";

/// The addresses, in lower case, of a list that commas or semicolons separate. It has at least one.
pub fn addresses(budget: &Budget, text: &str) -> Result<Vec<String>, Unreadable> {
    at_most(MAX_BYTES, text)?;
    budget.charge(BYTE_STEPS * text.len())?;
    if text.contains(char::is_control) {
        return Err(Unreadable::new("has a line break or another control character"));
    }
    let mut is_quoted = false;
    let items = text.split(|character| {
        is_quoted ^= character == '"';
        !is_quoted && matches!(character, ',' | ';')
    });
    let mut found = Vec::new();
    for item in items {
        let item = item.trim_matches(' ');
        if !item.is_empty() {
            found.push(address_in(item)?.to_ascii_lowercase());
        }
    }
    if found.is_empty() {
        return Err(Unreadable::new("has no email address"));
    }
    Ok(found)
}

/// The address of `ADDRESS` or `NAME <ADDRESS>`.
fn address_in(item: &str) -> Result<&str, Unreadable> {
    let bracketed = item.strip_suffix('>').and_then(|rest| rest.split_once('<'));
    let (name, address) = bracketed.unwrap_or(("", item));
    if !is_plain_address(address) {
        return Err(Unreadable::new("has something other than plain email addresses"));
    }
    let name = name.trim_matches(' ');
    let quoted = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let repeats_address = quoted.unwrap_or(name).eq_ignore_ascii_case(address);
    if !repeats_address && !is_plain_name(name) {
        return Err(Unreadable::new("has a display name that a mailer could take for an address"));
    }
    Ok(address)
}

fn is_plain_address(address: &str) -> bool {
    let Some((mailbox, domain)) = address.split_once('@') else { return false };
    let has_only = |text: &str, marks: &str| {
        text.chars().all(|it| it.is_ascii_alphanumeric() || marks.contains(it))
    };
    // `sendmail` would take a first hyphen for an option.
    has_only(mailbox, MAILBOX_MARKS)
        && !mailbox.starts_with('-')
        && has_only(domain, ".-")
        && !domain.ends_with('.')
        && EmailAddress::is_valid(address)
}

fn is_plain_name(name: &str) -> bool {
    let (mut is_quoted, mut is_in_comment) = (false, false);
    for character in name.chars() {
        match character {
            '"' if !is_in_comment => is_quoted = !is_quoted,
            '(' | ')' if !is_quoted => {
                if is_in_comment == (character == '(') {
                    return false;
                }
                is_in_comment = !is_in_comment;
            }
            // The second range is the accents that combine with a letter.
            ' ' | '\u{300}'..='\u{36f}' => {}
            _ if character.is_alphanumeric() || NAME_MARKS.contains(character) => {}
            _ if is_quoted && QUOTED_NAME_MARKS.contains(character) => {}
            _ => return false,
        }
    }
    !is_quoted && !is_in_comment
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_display_names_are_read() {
        for (text, expected) in [
            (" Sam+Tag@Acme.example ", "sam+tag@acme.example"),
            ("<o'neil@a.example>", "o'neil@a.example"),
            ("José Ruiz (Sales) <j@a.example>", "j@a.example"),
            (r#""Lee, Kim" <k@a.example>, s@b.example,"#, "k@a.example s@b.example"),
            (r#""k@a.example" <K@a.example>"#, "k@a.example"),
            ("k@a.example; s@b.example", "k@a.example s@b.example"),
        ] {
            assert_eq!(addresses(&Budget::for_request(), text).unwrap().join(" "), expected);
        }
    }

    #[test]
    fn what_mailers_read_differently_is_unreadable() {
        for text in [
            "",
            " , ",
            "sam",
            "@a.example",
            "s@a.example <p@b.example>",
            r#""p@b.example" <s@a.example>"#,
            "<s@a.example> <p@b.example>",
            "<s@a.example> p@b.example",
            "p@b.example s@a.example",
            "Lee, Kim <k@a.example>",
            "team: s@a.example;",
            "s@a.example (p@b.example)",
            "p(@b.example)@a.example",
            "Kim ( <k@a.example>",
            r#""Kim <k@a.example>"#,
            r#""a\" <p@b.example>, " <s@a.example>"#,
            r#""p@b.example"@a.example"#,
            "s@a.example\nBcc: p@b.example",
            "s@a.example\r\n",
            "s@a.example\u{2028}",
            "p@b.example@a.example",
            "<@b.example:s@a.example>",
            "p%b.example@a.example",
            "b.example!p@a.example",
            "=?utf-8?q?p=40b.example=3e?=@a.example",
            "=?utf-8?q?p=40b.example=2c?= <s@a.example>",
            "p＠b.example <s@a.example>",
            "s@\u{212a}.example",
            "s@a.example.",
            "s@a..example",
            "s@[192.0.2.1]",
            "|sh@a.example",
            "-oQ@a.example",
            "mailto:s@a.example",
        ] {
            assert!(addresses(&Budget::for_request(), text).is_err(), "{text}");
        }
    }
}
