//! Keeps file contents out of a logged reason.
//!
//! A reason quotes the whole call, and the subject is the call without its file contents. So what a
//! quotation has and the subject lacks may be contents, however it came to be quoted.

use std::ops::Range;

use callgate_engine::{Context, Escaped};
use foldhash::HashSet;
use serde_json::Value;

/// What a reason itself puts in a quotation: between words, in a path that it resolves, and for a cut.
const OWN_MARKS: [&str; 3] = [" ", "/", "…"];

/// The reason with `…` in each quotation, from the first word that `subject` lacks to the last.
pub fn reason_within(
    reason: &str,
    quotations: &[Range<usize>],
    subject: &Value,
    context: &Context<'_>,
) -> String {
    let mut lacking = HashSet::from_iter(words(reason).map(|(_, word)| word));
    // A path is quoted in full, and its start comes from the context, which is logged too.
    for text in [context.workspace, context.cwd, context.home].into_iter().chain(OWN_MARKS) {
        strike_words_of_text(text, &mut lacking);
    }
    strike_words_of(subject, &mut lacking);

    let mut kept = String::new();
    let mut done = 0;
    for quotation in quotations {
        let (before, quoted) = reason.split_at(quotation.end).0.split_at(quotation.start);
        kept.push_str(before.split_at(done).1);
        match span_of(&lacking, quoted) {
            Some(span) => {
                kept.push_str(quoted.split_at(span.start).0);
                kept.push('…');
                kept.push_str(quoted.split_at(span.end).1.trim_start_matches('…'));
            }
            None => kept.push_str(quoted),
        }
        done = quotation.end;
    }
    kept + reason.split_at(done).1
}

/// From the first of the `wanted` words in `text` to the last.
fn span_of(wanted: &HashSet<&str>, text: &str) -> Option<Range<usize>> {
    let mut found = words(text).filter(|(_, word)| wanted.contains(word));
    let first = found.next()?;
    let (last_start, last_word) = found.last().unwrap_or(first);
    Some(first.0..last_start + last_word.len())
}

fn strike_words_of(value: &Value, lacking: &mut HashSet<&str>) {
    match value {
        Value::String(text) => strike_words_of_text(text, lacking),
        Value::Array(items) => items.iter().for_each(|item| strike_words_of(item, lacking)),
        Value::Object(members) => members.values().for_each(|each| strike_words_of(each, lacking)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {
            strike_words_of_text(&value.to_string(), lacking);
        }
    }
}

/// A reason shows a line break as `\n`, which joins the word after it, so both forms count.
fn strike_words_of_text(text: &str, lacking: &mut HashSet<&str>) {
    let escaped = Escaped(text).to_string();
    let other_form = if escaped == text { "" } else { &escaped };
    for (_, word) in words(text).chain(words(other_form)) {
        lacking.remove(word);
    }
}

/// Each run of letters and digits, and each other character, with its offset.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let run = rest.find(|each: char| !each.is_alphanumeric()).unwrap_or(rest.len());
        let offset = text.len() - rest.len();
        let (word, after) = rest.split_at(run.max(first.len_utf8()));
        rest = after;
        Some((offset, word))
    })
}
