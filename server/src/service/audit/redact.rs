//! Masks the texts of one entry, and then cuts them to size.
//!
//! A credential is known by what stands on both sides of it, so a text is masked whole before any
//! of it is cut. One that is too long to mask is left out whole.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashSet;
use serde_json::Value;

use super::cut::{Cutter, REASON_BYTES};
use super::mask::{self, Masker};
use super::spelling::readings;

/// The most that is masked of one text or subject. The longest command fits.
pub const MASKABLE_BYTES: usize = 288 << 10;
const LEFT_OUT: &str = "…";
/// A word that has so many bytes in a row of a credential's word is taken to be made from it.
const RUN_BYTES: usize = 6;
/// So is one that has all of a shorter credential, unless that is so short that any word may have it.
const SHORT_BYTES: Range<usize> = 4..RUN_BYTES;

pub struct Redactor<'m> {
    pub masker: &'m Masker,
    pub cutter: Cutter,
    /// The credentials found so far.
    credentials: Vec<String>,
    /// Whether some text was left out unread, so that its credentials are not known.
    has_unread_text: bool,
}

impl<'m> Redactor<'m> {
    pub fn new(masker: &'m Masker) -> Self {
        Self { masker, cutter: Cutter::default(), credentials: Vec::new(), has_unread_text: false }
    }

    pub fn has_masked(&self) -> bool {
        !self.credentials.is_empty()
    }

    pub fn subject(&mut self, mut subject: Value, room: usize) -> Value {
        let mut maskable = MASKABLE_BYTES;
        let fields = match &mut subject {
            Value::Object(members) => Vec::from_iter(members.values_mut()),
            other => vec![other],
        };
        for field in fields {
            if let Some(left) = maskable.checked_sub(text_bytes(field)) {
                maskable = left;
                self.masker.value(field, &mut self.credentials);
            } else {
                *field = self.leave_out().into();
            }
        }
        self.cutter.value(&mut subject, room);
        subject
    }

    /// Masks a value that is small enough, and says whether it had a credential.
    pub fn mask_value(&mut self, value: &mut Value) -> bool {
        let known = self.credentials.len();
        self.masker.value(value, &mut self.credentials);
        self.credentials.len() > known
    }

    /// Takes all of a value for a credential, so that no reason quotes it.
    pub fn note_credential(&mut self, value: &Value) {
        self.credentials.push(value.as_str().map_or_else(|| value.to_string(), String::from));
    }

    pub fn text<'a>(&mut self, text: &'a str, room: usize) -> Cow<'a, str> {
        if text.len() > MASKABLE_BYTES {
            return self.leave_out().into();
        }
        match self.masker.text(text, &mut self.credentials) {
            Some(masked) => self.cutter.text(&masked, room).to_owned().into(),
            None => self.cutter.text(text, room).into(),
        }
    }

    /// A reason quotes pieces of the call and the rule, without what marks a credential in them as
    /// one. So it comes after those, and also loses the words of their credentials.
    pub fn reason<'a>(&mut self, reason: &'a str) -> Cow<'a, str> {
        if self.has_unread_text || reason.len() > MASKABLE_BYTES {
            return self.leave_out().into();
        }
        let mut secrets = self.masker.find(reason);
        secrets.extend(CredentialWords::new(&self.credentials).find(reason));
        if secrets.is_empty() {
            return self.cutter.text(reason, REASON_BYTES).into();
        }
        let masked = mask::blank(reason, 0, &mask::merged(secrets));
        self.cutter.text(&masked, REASON_BYTES).to_owned().into()
    }

    fn leave_out(&mut self) -> &'static str {
        self.cutter.truncated = true;
        self.has_unread_text = true;
        LEFT_OUT
    }
}

/// How much text masking `value` would read.
pub fn text_bytes(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(|item| text_bytes(item) + 1).sum(),
        Value::Object(members) => members.values().map(|member| text_bytes(member) + 1).sum(),
        Value::Null | Value::Bool(_) | Value::Number(_) => 0,
    }
}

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
