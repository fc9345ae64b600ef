//! Finds pieces of known credentials in a text that quotes them, such as a reason.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashSet;

use super::spelling::readings;

/// A word that has so many bytes in a row of a credential's word is taken to be made from it.
const RUN_BYTES: usize = 6;
/// So is one that has all of a shorter credential, unless that is so short that any word may have it.
const SHORT_BYTES: Range<usize> = 4..RUN_BYTES;

/// The words of some credentials, as they are written and as they may be read.
#[derive(Default)]
pub struct CredentialWords {
    known: BTreeSet<String>,
    /// By these a word is known that has a credential within it, as `v1$TOKEN` comes to have.
    runs: HashSet<[u8; RUN_BYTES]>,
    short: HashSet<Vec<u8>>,
}

impl CredentialWords {
    pub fn new(credentials: &[String]) -> Self {
        let mut all = Self::default();
        for credential in credentials {
            all.add(credential);
            for reading in readings(credential) {
                all.add(&reading);
            }
        }
        all
    }

    fn add(&mut self, text: &str) {
        if SHORT_BYTES.contains(&text.len()) {
            self.short.insert(text.to_lowercase().into_bytes());
        }
        for (_, word) in words(text) {
            let word = word.to_lowercase();
            self.runs.extend(runs_of(&word));
            self.known.insert(word);
        }
    }

    /// Where `reason` has any. It goes by words, since a reason may drop quotes, write a line break
    /// as `\n`, fold case, or stop at a `…` within a word.
    pub fn find(&self, reason: &str) -> Vec<Range<usize>> {
        let Self { known, runs, short } = self;
        if known.is_empty() {
            return Vec::new();
        }
        let is_known = |word: &str, is_cut: bool| {
            let word = word.to_lowercase();
            let mut parts = SHORT_BYTES.flat_map(|length| word.as_bytes().windows(length));
            if runs_of(&word).any(|run| runs.contains(&run)) || parts.any(|it| short.contains(it)) {
                return true;
            }
            let next = known.range(word.clone()..).next();
            next.is_some_and(|next| if is_cut { next.starts_with(&word) } else { *next == word })
        };

        let mut found: Vec<Range<usize>> = Vec::new();
        for (start, word) in words(reason) {
            let end = start + word.len();
            let (before, after) = (reason.split_at(start).0, reason.split_at(end).1);
            let unescaped = word.strip_prefix(['n', 'r', 't']).filter(|_| before.ends_with('\\'));
            let is_cut = after.starts_with('…');
            if !is_known(word, is_cut) && !unescaped.is_some_and(|word| is_known(word, is_cut)) {
                continue;
            }
            // The punctuation between two such words is part of the credential too.
            let is_punctuation = |c: char| c.is_ascii_punctuation() && c != '`';
            match found.last_mut() {
                Some(last) if before.split_at(last.end).1.chars().all(is_punctuation) => {
                    last.end = end
                }
                _ => found.push(start..end),
            }
        }
        found
    }
}

fn runs_of(word: &str) -> impl Iterator<Item = [u8; RUN_BYTES]> {
    word.as_bytes().windows(RUN_BYTES).filter_map(|run| run.try_into().ok())
}

/// The runs of letters and digits, each with its offset.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_break = |c: char| !c.is_alphanumeric();
    let mut next_offset = 0;
    text.split_inclusive(is_break).filter_map(move |piece| {
        let offset = next_offset;
        next_offset += piece.len();
        let word = piece.trim_end_matches(is_break);
        (!word.is_empty()).then_some((offset, word))
    })
}
