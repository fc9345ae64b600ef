//! A call's input as a reviewer is shown it.
//!
//! This edits the JSON text and builds no value, which would round a long number and drop a key
//! that is given twice. All that is not masked or cut stays as it was sent.

use std::ops::Range;

use serde_json::Value;

use crate::service::masking::{MASKABLE_BYTES, Masker, blank, merged};

/// An input up to this size is shown whole.
const INPUT_BYTES: usize = 256 << 10;
/// How much of the strings that are cut is read for credentials. Further ones are left out whole.
const MAX_CUT_BYTES_READ: usize = 4 * MASKABLE_BYTES;
/// No string is cut shorter than this.
const SHORTEST_CUT: usize = 256;
/// Room for the quotes of a string, and the note of its cut.
const CUT_NOTE_BYTES: usize = 32;

#[derive(Default)]
pub struct ShownInput {
    pub json: String,
    pub is_cut: bool,
    /// Some values were left out unread, so their credentials are not known.
    pub has_unread_text: bool,
    /// What was masked.
    pub credentials: Vec<String>,
    /// Something that was masked within a text could be read as more than one word.
    pub has_masked_syntax: bool,
    cut_bytes_read: usize,
}

/// A list or an object that is being read.
struct Container {
    is_object: bool,
    /// It is under a key such as `password`.
    is_secret: bool,
    /// Those that are directly in it, other than keys. In an object, each comes just after its key.
    texts: Vec<usize>,
}

/// One string of the input.
struct Text {
    /// Which token it is.
    place: usize,
    decoded: String,
    /// How much of it is shown.
    kept: usize,
    secrets: Vec<Range<usize>>,
}

impl ShownInput {
    pub fn new(masker: &Masker, json: &str) -> Self {
        let mut shown = Self::default();
        let (tokens, string_room) = if json.len() <= INPUT_BYTES {
            (Vec::from_iter(tokens(json)), INPUT_BYTES)
        } else {
            let string_room = room_for_each_string(json);
            (shown.tokens_that_fit(json, string_room), string_room)
        };
        let mut texts = shown.read_texts(masker, &tokens, string_room).into_iter().peekable();
        for (place, token) in tokens.into_iter().enumerate() {
            match texts.next_if(|text| text.place == place) {
                Some(text) => shown.write_string(token, &text),
                None => shown.json.push_str(token),
            }
        }
        shown
    }

    /// The tokens without white space. If there are too many even so, the last ones are left out.
    fn tokens_that_fit<'a>(&mut self, json: &'a str, string_room: usize) -> Vec<&'a str> {
        let (mut kept, mut closers) = (Vec::new(), Vec::new());
        let (mut size, mut whole_values) = (0, 0);
        for token in tokens(json).map(str::trim).filter(|token| !token.is_empty()) {
            size += size_when_cut(token, string_room);
            if size > INPUT_BYTES {
                (self.is_cut, self.has_unread_text) = (true, true);
                kept.truncate(whole_values);
                kept.extend(closers.into_iter().rev());
                break;
            }
            if token == "," {
                whole_values = kept.len();
            }
            kept.push(token);
            match token {
                "{" => closers.push("}"),
                "[" => closers.push("]"),
                "}" | "]" => drop(closers.pop()),
                _ => continue,
            }
            whole_values = kept.len();
        }
        kept
    }

    /// Each string among the tokens, and each number that is a credential, with what to mask in it.
    fn read_texts(&mut self, masker: &Masker, tokens: &[&str], room: usize) -> Vec<Text> {
        let mut texts: Vec<Text> = Vec::new();
        let mut open: Vec<Container> = Vec::new();
        let (mut follows_key, mut follows_secret_key) = (false, false);
        for (place, token) in tokens.iter().map(|token| token.trim()).enumerate() {
            let is_key = !follows_key && open.last().is_some_and(|last| last.is_object);
            let is_in_secret = !is_key && open.last().is_some_and(|last| last.is_secret);
            let is_secret = follows_secret_key || is_in_secret;
            let is_number = token.starts_with(|first: char| first.is_ascii_digit() || first == '-');
            match token {
                "" => continue,
                "{" | "[" => {
                    open.push(Container { is_object: token == "{", is_secret, texts: Vec::new() });
                }
                "}" => {
                    if let Some(object) = open.pop() {
                        self.mask_named_value(masker, &object.texts, &mut texts);
                    }
                }
                "]" => {
                    if let Some(list) = open.pop() {
                        self.mask_arguments(masker, &list.texts, &mut texts);
                    }
                }
                _ if token.starts_with('"') || (is_number && is_secret) => {
                    let mut text = Text::new(place, token, room);
                    if is_secret {
                        self.mask_whole(&mut text);
                    } else {
                        self.mask_within(masker, &mut text);
                    }
                    if let Some(container) = open.last_mut().filter(|_| !is_key) {
                        container.texts.push(texts.len());
                    }
                    texts.push(text);
                }
                _ => {}
            }
            follows_key = token == ":";
            follows_secret_key = follows_key
                && texts.last().is_some_and(|key| masker.names_a_credential(&key.decoded));
        }
        texts
    }

    /// A credential is known by what stands on both sides of it, so this also reads past a cut.
    fn mask_within(&mut self, masker: &Masker, text: &mut Text) {
        let read = start_of(&text.decoded, MASKABLE_BYTES);
        if text.kept < text.decoded.len() {
            self.cut_bytes_read += read.len();
            if self.cut_bytes_read > MAX_CUT_BYTES_READ {
                (text.kept, self.has_unread_text) = (0, true);
                return;
            }
        }
        text.secrets = self.find(masker, read);
    }

    fn mask_whole(&mut self, text: &mut Text) {
        if !text.decoded.is_empty() {
            text.secrets.push(0..text.decoded.len());
            self.credentials.push(start_of(&text.decoded, MASKABLE_BYTES).into());
        }
    }

    /// Masks the `value` of an object such as `{"name": "API_KEY", "value": "…"}`.
    fn mask_named_value(&mut self, masker: &Masker, members: &[usize], texts: &mut [Text]) {
        let (mut is_secret, mut values) = (false, Vec::new());
        for &member in members {
            let Some([.., key, text]) = texts.get(..=member) else { continue };
            match key.decoded.as_str() {
                "name" | "key" => is_secret |= masker.names_a_credential(&text.decoded),
                "value" => values.push(member),
                _ => {}
            }
        }
        for value in values {
            if is_secret && let Some(text) = texts.get_mut(value) {
                self.mask_whole(text);
            }
        }
    }

    /// Masks a list as a command line, since an option and its value may be separate strings.
    fn mask_arguments(&mut self, masker: &Masker, items: &[usize], texts: &mut [Text]) {
        let words = items.iter().filter_map(|&item| texts.get(item)).map(Text::shown);
        let secrets = self.find(masker, &Vec::from_iter(words).join(" "));
        let mut start = 0;
        for &item in items {
            let Some(text) = texts.get_mut(item) else { continue };
            let end = start + text.kept;
            let first = secrets.partition_point(|secret| secret.end <= start);
            for secret in secrets.iter().skip(first).take_while(|secret| secret.start < end) {
                text.secrets.push(secret.start.max(start) - start..secret.end.min(end) - start);
            }
            start = end + " ".len();
        }
    }

    fn find(&mut self, masker: &Masker, text: &str) -> Vec<Range<usize>> {
        let known = self.credentials.len();
        let secrets = masker.find_and_keep(text, &mut self.credentials);
        let is_syntax = |each: char| each.is_whitespace() || "`$;&|<>()\\".contains(each);
        self.has_masked_syntax |=
            self.credentials.iter().skip(known).any(|credential| credential.contains(is_syntax));
        secrets
    }

    fn write_string(&mut self, token: &str, text: &Text) {
        let cut_bytes = text.decoded.len() - text.kept;
        if text.secrets.is_empty() && cut_bytes == 0 {
            self.json.push_str(token);
            return;
        }
        let mut shown = blank(text.shown(), 0, &merged(text.secrets.clone()));
        if cut_bytes > 0 {
            self.is_cut = true;
            shown.push_str(&format!("…[{cut_bytes} bytes cut]"));
        }
        self.json.push_str(&Value::String(shown).to_string());
    }
}

impl Text {
    fn new(place: usize, token: &str, room: usize) -> Self {
        // Half a surrogate pair cannot be decoded, and must not keep the rest from being masked.
        let decoded: String = serde_json::from_str(token).unwrap_or_else(|_| {
            token.trim_matches('"').replace("\\\"", "\"").replace("\\n", "\n").replace("\\t", "\t")
        });
        let mut kept = decoded.len();
        if token.len() > room + CUT_NOTE_BYTES {
            // Its escapes count too.
            kept = decoded.floor_char_boundary(room);
            while Value::from(start_of(&decoded, kept)).to_string().len() > room {
                kept = decoded.floor_char_boundary(kept - kept / 8 - 1);
            }
        }
        Self { place, decoded, kept, secrets: Vec::new() }
    }

    fn shown(&self) -> &str {
        start_of(&self.decoded, self.kept)
    }
}

/// The longest that strings may be for the input to fit. So a long one hides no other.
fn room_for_each_string(json: &str) -> usize {
    let mut long_strings = Vec::new();
    let mut other_bytes = 0;
    for token in tokens(json).map(str::trim) {
        if token.starts_with('"') && token.len() > SHORTEST_CUT {
            long_strings.push(token);
        } else {
            other_bytes += token.len();
        }
    }
    let mut room = INPUT_BYTES;
    while room > SHORTEST_CUT {
        let string_bytes: usize = long_strings.iter().map(|token| size_when_cut(token, room)).sum();
        if other_bytes + string_bytes <= INPUT_BYTES {
            break;
        }
        room -= room / 8;
    }
    room.max(SHORTEST_CUT)
}

fn size_when_cut(token: &str, string_room: usize) -> usize {
    if token.starts_with('"') { token.len().min(string_room + CUT_NOTE_BYTES) } else { token.len() }
}

/// Splits JSON into strings, single marks of punctuation, and the runs between them.
fn tokens(json: &str) -> impl Iterator<Item = &str> {
    const STOPS: [char; 7] = ['"', '{', '}', '[', ']', ':', ','];
    let mut rest = json;
    std::iter::from_fn(move || {
        let length = match rest.chars().next()? {
            '"' => string_length(rest),
            first if STOPS.contains(&first) => 1,
            _ => rest.find(STOPS).unwrap_or(rest.len()),
        };
        let (token, after) = rest.split_at(length);
        rest = after;
        Some(token)
    })
}

/// The length of the string that `json` starts with, quotes included.
fn string_length(json: &str) -> usize {
    let mut is_escaped = false;
    for (offset, byte) in json.bytes().enumerate().skip(1) {
        if byte == b'"' && !is_escaped {
            return offset + 1;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    json.len()
}

pub fn start_of(text: &str, bytes: usize) -> &str {
    text.split_at(text.floor_char_boundary(bytes)).0
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use serde_json::json;

    use super::*;

    fn show(json: impl ToString) -> ShownInput {
        static MASKER: LazyLock<Masker> = LazyLock::new(|| Masker::new().unwrap());
        ShownInput::new(&MASKER, &json.to_string())
    }

    fn value(shown: &ShownInput) -> Value {
        serde_json::from_str(&shown.json).unwrap()
    }

    #[test]
    fn what_is_not_masked_stays_as_it_was_sent() {
        let sent = r#"{ "z": 100000000000000000001, "a": {"k": 1, "k": "\u0041\ud800"}, "e": "" }"#;
        let shown = show(sent);
        assert_eq!(shown.json, sent);
        assert!(!shown.is_cut && shown.credentials.is_empty());
    }

    #[test]
    fn a_credential_is_masked_by_its_text_its_key_or_the_argument_before_it() {
        let shown = show(json!({
            "command": "TOKEN=abc make",
            "argv": ["tool", 1, "--token", "def", "go"],
            "headers": {"Authorization": "Bearer ghi", "Cookie": "a=1", "Accept": "text/html"},
            "env": {"STRIPE_KEY": "jkl", "password": "$a \"b\"\n", "max_tokens": "5", "key": "k"},
        }));
        let expected = json!({
            "command": "TOKEN=*** make",
            "argv": ["tool", 1, "--token", "***", "go"],
            "headers": {"Authorization": "***", "Cookie": "***", "Accept": "text/html"},
            "env": {"STRIPE_KEY": "***", "password": "***", "max_tokens": "5", "key": "k"},
        });
        assert_eq!(value(&shown), expected);
        assert!(!shown.has_masked_syntax);
        assert!(!show(r#"{"a": "\ud800 TOKEN=\"abc\""}"#).json.contains("abc"));
    }

    #[test]
    fn a_number_or_a_list_may_be_a_credential() {
        let shown =
            show(r#"{"password": 1234 , "token" : ["a", [5]], "next": [6, "b"], "secret": null}"#);
        let expected =
            json!({"password": "***", "token": ["***", ["***"]], "next": [6, "b"], "secret": null});
        assert_eq!(value(&shown), expected);
    }

    #[test]
    fn a_string_that_is_not_read_is_not_shown() {
        let mut input = vec!["x".repeat(300_000); 5];
        input.extend([format!("TOKEN=abc {}", input[0]), "last".into()]);
        let shown = show(json!({ "a": input }));
        assert!(shown.is_cut && shown.has_unread_text);
        assert_eq!(value(&shown)["a"][5], "…[300010 bytes cut]");
        assert_eq!(value(&shown)["a"][6], "last");
    }

    #[test]
    fn a_long_string_keeps_its_start_and_hides_no_other() {
        for filler in ["x", "é", "\n", "\u{1}"] {
            let content = format!("TOKEN=abc {}", filler.repeat(1 << 20));
            let shown = show(json!({"content": content, "path": "/ws/a"}));
            assert!(shown.is_cut && !shown.has_unread_text && shown.json.len() <= INPUT_BYTES);
            let shown = value(&shown);
            let content = shown["content"].as_str().unwrap();
            assert!(content.starts_with("TOKEN=*** ") && content.ends_with(" bytes cut]"));
            assert_eq!(shown["path"], "/ws/a");
        }
    }

    #[test]
    fn a_credential_across_a_cut_is_masked() {
        let secret = "s3cret".repeat(8000);
        let text = format!("{} --password '{secret}' {}", "x".repeat(200_000), "y".repeat(100_000));
        let shown = show(json!({ "command": text }));
        assert!(shown.is_cut && !shown.json.contains("s3cret"));
    }

    #[test]
    fn too_many_values_leave_valid_json() {
        let shown = show(json!({"a": [{"b": vec![json!({"c": "d"}); 100_000]}]}));
        assert!(shown.is_cut && shown.has_unread_text);
        assert_eq!(value(&shown)["a"][0]["b"][0]["c"], "d");
    }
}
