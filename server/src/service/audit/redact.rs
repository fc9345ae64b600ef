//! Masks the texts of one entry, and then cuts them to size.
//!
//! A credential is known by what stands on both sides of it, so a text is masked whole before any
//! of it is cut. One that is too long to mask is left out whole.

use std::borrow::Cow;

use serde_json::Value;

use super::cut::{Cutter, REASON_BYTES};
use crate::service::masking::{CredentialWords, MASKABLE_BYTES, Masker, blank, merged};

const LEFT_OUT: &str = "…";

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
        let masked = blank(reason, 0, &merged(secrets));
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
