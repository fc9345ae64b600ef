//! What text means once a word processor or a web page has changed its punctuation.
//!
//! Nobody can tell a pasted `’` from one that is really in a file's name. So a pattern has several
//! readings, each of which becomes a rule: all that are possible for a rule that restricts, and
//! only the likely ones for an allow.

use std::borrow::Cow;

use callgate_model::{Budget, OverBudget};
use smallvec::{SmallVec, smallvec};

use super::cost;

/// So many dashes of one pattern are each read as both `-` and `--`. The rest follow the last.
const MAX_FREE_DASHES: u32 = 4;

/// Whether `character` looks like a space and is not one.
pub fn is_odd_space(character: char) -> bool {
    matches!(character, '\u{a0}' | '\u{1680}' | '\u{2000}'..='\u{200a}')
        || matches!(character, '\u{202f}' | '\u{205f}' | '\u{3000}')
}

/// Whether `character` takes no room: a soft hyphen, a joiner, or a mark of direction.
pub fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{feff}')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
}

/// Whether `character` is a hyphen's longer or unbreakable twin.
pub fn is_dash(character: char) -> bool {
    matches!(character, '\u{2010}'..='\u{2015}' | '\u{2212}')
}

/// The straight quote that `character` is, or stands for.
pub fn straight_quote(character: char) -> Option<char> {
    match character {
        '"' | '“' | '”' | '„' | '‟' | '″' | '«' | '»' => Some('"'),
        '\'' | '‘' | '’' | '‚' | '‛' | '′' => Some('\''),
        _ => None,
    }
}

/// The ASCII character that an East Asian keyboard types as `character`.
fn narrow_form(character: char) -> Option<char> {
    const FULL_WIDTH_OFFSET: u32 = 'Ａ' as u32 - 'A' as u32;
    let narrow = u32::from(character).checked_sub(FULL_WIDTH_OFFSET).and_then(char::from_u32);
    narrow.filter(char::is_ascii_graphic)
}

fn is_curly_quote(character: char) -> bool {
    !character.is_ascii() && straight_quote(character).is_some()
}

fn is_pasted_blank(character: char) -> bool {
    is_odd_space(character) || is_invisible(character)
}

/// A key, a decision or a tool's name, as it would be typed.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    straighten(unwrapped(text), Spelling { within_words: true, swapped_dashes: 0 }).text.into()
}

/// A pattern's first [reading](readings), which is how a rule is shown.
pub fn likeliest(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    straighten(unwrapped(text), Spelling { within_words: false, swapped_dashes: 0 }).text.into()
}

/// `text` without the curly quotes and the pasted blanks around it.
pub fn unwrapped(text: &str) -> &str {
    let text = trim(text);
    let mut characters = text.trim_matches(' ').chars();
    let (Some(first), Some(last)) = (characters.next(), characters.next_back()) else {
        return text;
    };
    let inner = characters.as_str();
    let quote = straight_quote(first);
    let is_pair = quote == straight_quote(last) && (is_curly_quote(first) || is_curly_quote(last));
    if is_pair && !closes_early(inner, quote) { trim(inner) } else { text }
}

/// `text` without the blanks at each end where one of them was pasted.
fn trim(mut text: &str) -> &str {
    let is_blank = |character| character == ' ' || is_pasted_blank(character);
    if text.trim_start_matches(' ').starts_with(is_pasted_blank) {
        text = text.trim_start_matches(is_blank);
    }
    if text.trim_end_matches(' ').ends_with(is_pasted_blank) {
        text = text.trim_end_matches(is_blank);
    }
    text
}

/// Whether the first and last quotes belong to different pairs, as in `“my tool” run “x”`.
fn closes_early(inner: &str, quote: Option<char>) -> bool {
    let inner_quotes = inner.chars().filter(|&character| straight_quote(character) == quote);
    let mut parts = inner.split(|character| straight_quote(character) == quote);
    match (parts.next(), parts.next()) {
        (Some(before), Some(after)) => {
            inner_quotes.count() > 1
                && !before.ends_with(char::is_whitespace)
                && after.starts_with(char::is_whitespace)
        }
        _ => false,
    }
}

/// Nearly every pattern has one reading.
type Readings<'t> = SmallVec<[Cow<'t, str>; 1]>;

/// The patterns that `typed` may stand for, the likeliest first. There is at least one.
pub fn readings<'t>(
    typed: &'t str,
    allows: bool,
    budget: &Budget,
) -> Result<Readings<'t>, OverBudget> {
    if typed.is_ascii() {
        return Ok(smallvec![typed.into()]);
    }
    let inner = unwrapped(typed);
    let straightened = |text: &str, within_words, swapped_dashes| {
        budget.charge(cost::PATTERN + text.len() * cost::BYTE * 4)?;
        Ok(straighten(text, Spelling { within_words, swapped_dashes }))
    };
    let likeliest = straightened(inner, false, 0)?;
    if likeliest.text.is_empty() {
        return Ok(smallvec![typed.into()]);
    }
    let mut all: Readings<'t> = smallvec![likeliest.text.into()];
    let mut add = |reading: Cow<'t, str>| {
        if !reading.is_empty() && !all.contains(&reading) {
            all.push(reading);
        }
    };
    if allows {
        // `rm –i x` really runs without `-i`, so allowing it as typed would allow too much.
        if !likeliest.has_option {
            add(inner.into());
        }
        return Ok(all);
    }
    for swapped_dashes in 0..1 << likeliest.dashes.min(MAX_FREE_DASHES) {
        add(straightened(inner, false, swapped_dashes)?.text.into());
        add(straightened(inner, true, swapped_dashes)?.text.into());
    }
    // A selection may have taken one quote of a pair.
    if inner.chars().filter(|&character| is_curly_quote(character)).count() == 1 {
        add(straightened(inner.trim_matches(is_curly_quote), true, 0)?.text.into());
    }
    add(inner.into());
    add(typed.into());
    Ok(all)
}

/// How to settle what is in doubt.
#[derive(Clone, Copy)]
struct Spelling {
    /// Also straighten apostrophes, dashes and full-width forms within words, which real names have.
    within_words: bool,
    /// A bit for each dash that starts a word, set to take the less likely of `-` and `--`.
    swapped_dashes: u32,
}

struct Straightened {
    text: String,
    /// How many dashes could be `-` or `--`.
    dashes: u32,
    /// Whether an option was written with a pasted dash.
    has_option: bool,
}

fn straighten(typed: &str, spelling: Spelling) -> Straightened {
    let mut text = String::with_capacity(typed.len());
    let (mut dashes, mut has_option) = (0, false);
    let (mut previous, mut in_option) = (' ', false);
    let mut rest = typed.chars().filter(|&character| !is_invisible(character));
    while let Some(character) = rest.next() {
        let next = rest.clone().next().unwrap_or(' ');
        let starts_word = previous.is_whitespace()
            || matches!(previous, '{' | ',' | '(' | '*')
            || (straight_quote(previous).is_some() && !in_option);
        if character.is_whitespace() {
            in_option = false;
        } else if starts_word && (character == '-' || is_dash(character)) {
            in_option = true;
        }
        let is_part_of_name = !spelling.within_words && !in_option && previous.is_alphanumeric();

        if is_odd_space(character) || (character == ' ' && is_odd_space(previous)) {
            if !text.ends_with(' ') {
                text.push(' ');
            }
        } else if character == '…' {
            text.push_str("...");
        } else if let Some(narrow) = narrow_form(character).filter(|_| spelling.within_words) {
            text.push(narrow);
        } else if let Some(quote) = straight_quote(character) {
            let is_apostrophe = quote == '\'' && is_part_of_name && next.is_alphanumeric();
            text.push(if is_apostrophe { character } else { quote });
        } else if !is_dash(character) || (is_part_of_name && character > '\u{2011}') {
            text.push(character);
        } else {
            has_option |= in_option && !next.is_whitespace();
            text.push('-');
            if starts_word && next != '-' && !is_dash(next) {
                let is_swapped =
                    spelling.swapped_dashes >> dashes.min(MAX_FREE_DASHES - 1) & 1 == 1;
                if is_likely_double(character, rest.clone()) != is_swapped {
                    text.push('-');
                }
                dashes += 1;
            }
        }
        previous = character;
    }
    Straightened { text, dashes, has_option }
}

/// Whether a dash before `rest` more likely stands for `--` than for `-`. Editors make an en dash
/// of either.
fn is_likely_double(dash: char, rest: impl Iterator<Item = char>) -> bool {
    let is_em_dash = matches!(dash, '\u{2014}' | '\u{2015}');
    let is_hyphen = matches!(dash, '\u{2010}' | '\u{2011}' | '\u{2212}');
    let mut rest = rest.peekable();
    let is_wildcard = rest.peek() == Some(&'*');
    let is_in_name = |&next: &char| next.is_alphanumeric() || next == '-' || is_dash(next);
    let letters = rest.take(4).take_while(is_in_name).count();
    match letters {
        _ if is_hyphen => false,
        0 => is_em_dash || is_wildcard,
        1 => false,
        2 | 3 => is_em_dash,
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(typed: &str, allows: bool) -> Vec<Cow<'_, str>> {
        readings(typed, allows, &Budget::for_policy()).unwrap().into_vec()
    }

    #[test]
    fn the_likeliest_reading_is_what_would_be_typed() {
        for (typed, meant) in [
            ("“git push *”", "git push *"),
            ("\u{200b}‘*.env’\u{a0}", "*.env"),
            ("«\u{202f}rm *\u{202f}»", "rm *"),
            ("“rm *\"", "rm *"),
            (" “rm *” ", "rm *"),
            ("git \u{a0}pu\u{ad}sh\u{2003} *", "git push *"),
            ("“git commit -m “wip””", "git commit -m \"wip\""),
            ("“my tool” run “x”", "\"my tool\" run \"x\""),
            (
                "git push –force —all –f –-tags –dry–run",
                "git push --force --all -f --tags --dry-run",
            ),
            ("git checkout — *", "git checkout -- *"),
            ("apt\u{2011}get *", "apt-get *"),
            ("go test ./…", "go test ./..."),
            ("Bob’s 2020–2021/*", "Bob’s 2020–2021/*"),
            ("“”", "“”"),
            ("\"a\"  b ", "\"a\"  b "),
        ] {
            assert_eq!(read(typed, true)[0], meant);
            assert_eq!(read(typed, false)[0], meant);
        }
    }

    #[test]
    fn an_allow_gains_no_doubtful_reading() {
        assert_eq!(read("rm –i *", true), ["rm -i *"]);
        assert_eq!(read("“Bob’s/*”", true), ["Bob’s/*"]);
        assert_eq!(read("* 9.41\u{202f}AM.png", true), ["* 9.41 AM.png", "* 9.41\u{202f}AM.png"]);
    }

    #[test]
    fn a_deny_has_every_reading() {
        assert_eq!(read("“Bob’s”", false), ["Bob’s", "Bob's", "“Bob’s”"]);
        assert!(read("find –name x –delete", false).contains(&"find -name x -delete".into()));
        assert_eq!(read("ｒｍ *", false), ["ｒｍ *", "rm *"]);
        assert_eq!(read("rm －r ＊", false), ["rm －r ＊", "rm -r *"]);
        assert!(read("“git push *", false).contains(&"git push *".into()));
    }
}
