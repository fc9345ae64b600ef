//! Finds credentials in commands and URLs, and puts `***` in their place.

use std::ops::Range;

use regex::bytes::{Regex, RegexBuilder, RegexSet, RegexSetBuilder};
use serde_json::Value;

use super::spelling::{Decoded, Unquoted, is_quoting, with_joined_pieces};

pub const MASK: &str = "***";
/// A longer key is not taken for the name of a credential.
const KEY_NAME_BYTES: usize = 64;

/// What only a pattern that passes over a command's other words has.
const ANY_WORDS: &str = ")*?";
/// The states that a thread keeps for each set. Real calls need a tenth of it.
const STATE_BYTES: usize = 4 << 20;

pub struct Masker {
    /// These clear most text in two passes. The patterns that span a command have a set of their
    /// own: one set would need a state for each pair of the two sets' states, and never have them all.
    any: [RegexSet; 2],
    each: Vec<Regex>,
}

impl Masker {
    pub fn new() -> Result<Self, regex::Error> {
        let patterns = patterns(include_str!("credentials.txt"));
        let compile = |pattern: &String| RegexBuilder::new(pattern).unicode(false).build();
        let set = |spans_command: bool| {
            let chosen = patterns.iter().filter(|it| it.contains(ANY_WORDS) == spans_command);
            RegexSetBuilder::new(chosen).unicode(false).dfa_size_limit(STATE_BYTES).build()
        };
        Ok(Self {
            any: [set(true)?, set(false)?],
            each: patterns.iter().map(compile).collect::<Result<_, _>>()?,
        })
    }

    /// `text` with its credentials masked, if it has any. They are added to `found`.
    pub fn text(&self, text: &str, found: &mut Vec<String>) -> Option<String> {
        let secrets = self.find_and_keep(text, found);
        (!secrets.is_empty()).then(|| blank(text, 0, &secrets))
    }

    /// Masks every string in `value`, and adds its credentials to `found`.
    pub fn value(&self, value: &mut Value, found: &mut Vec<String>) {
        match value {
            Value::String(text) => {
                if let Some(masked) = self.text(text, found) {
                    *text = masked;
                }
            }
            Value::Array(items) => {
                self.arguments(items, found);
                items.iter_mut().for_each(|item| self.value(item, found));
            }
            Value::Object(members) => members.values_mut().for_each(|each| self.value(each, found)),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    /// Masks an argv array, where an option and its value are separate strings.
    fn arguments(&self, items: &mut [Value], found: &mut Vec<String>) {
        // An option is known by the space before it, and the list may lack the program.
        let line =
            String::from_iter(items.iter().filter_map(Value::as_str).flat_map(|it| [" ", it]));
        let secrets = self.find_and_keep(&line, found);
        let mut offset = 1;
        for item in items {
            if let Value::String(word) = item {
                let next = offset + word.len() + 1;
                *word = blank(word, offset, &secrets);
                offset = next;
            }
        }
    }

    /// Whether what follows this key would be masked in a JSON body, a header or an assignment.
    pub fn names_a_credential(&self, key: &str) -> bool {
        let is_name_part = |each: char| each.is_ascii_alphanumeric() || "_-.".contains(each);
        key.len() <= KEY_NAME_BYTES
            && key.chars().all(is_name_part)
            && self.has_any(format!("\"{key}\": \"x\"\n\"{key}: x\"\n{key}=x").as_bytes())
    }

    /// [`Self::find`], and adds the credentials to `found`.
    pub fn find_and_keep(&self, text: &str, found: &mut Vec<String>) -> Vec<Range<usize>> {
        let secrets = self.find(text);
        let between = |start: usize, end: usize| text.as_bytes().split_at(end).0.split_at(start).1;
        for pieces in secrets.chunk_by(|piece, next| is_quoting(between(piece.end, next.start))) {
            if let (Some(first), Some(last)) = (pieces.first(), pieces.last()) {
                found.push(String::from_utf8_lossy(between(first.start, last.end)).into_owned());
            }
        }
        secrets
    }

    /// Where the credentials are, in order and without overlaps.
    pub fn find(&self, text: &str) -> Vec<Range<usize>> {
        let mut secrets = with_joined_pieces(text.as_bytes(), self.matches(text.as_bytes()));
        if let Some(unquoted) = Unquoted::new(text.as_bytes()) {
            let found = with_joined_pieces(&unquoted.bytes, self.matches(&unquoted.bytes));
            secrets.extend(found.into_iter().flat_map(|secret| unquoted.sources_of(secret)));
        }
        // A URL may encode what marks a credential, or hold another URL.
        if let Some(decoded) = Decoded::new(text) {
            let found = self.matches(&decoded.bytes);
            secrets.extend(found.into_iter().map(|secret| decoded.source_of(secret)));
        }
        merged(secrets)
    }

    fn matches(&self, text: &[u8]) -> Vec<Range<usize>> {
        if !self.has_any(text) {
            return Vec::new();
        }
        let mut secrets = Vec::new();
        for captures in self.each.iter().flat_map(|pattern| pattern.captures_iter(text)) {
            secrets.extend(captures.iter().skip(1).flatten().map(|secret| secret.range()));
        }
        merged(secrets)
    }

    fn has_any(&self, text: &[u8]) -> bool {
        self.any.iter().any(|set| set.is_match(text))
    }
}

/// The same places, in order and without overlaps.
pub fn merged(mut secrets: Vec<Range<usize>>) -> Vec<Range<usize>> {
    secrets.sort_by_key(|secret| secret.start);
    secrets.dedup_by(|next, secret| {
        let overlaps = next.start <= secret.end;
        if overlaps {
            secret.end = secret.end.max(next.end);
        }
        overlaps
    });
    secrets
}

/// Masks what `secrets` cover of `text`, which stands at `offset` in the line that they are of.
pub fn blank(text: &str, offset: usize, secrets: &[Range<usize>]) -> String {
    let first = secrets.partition_point(|secret| secret.end <= offset);
    let within = secrets.iter().skip(first).take_while(|secret| secret.start < offset + text.len());
    let mut masked = String::new();
    let mut kept = 0;
    for secret in within {
        // A secret may start before `text` or end after it, and then leaves nothing on that side.
        masked.extend(text.get(kept..secret.start.saturating_sub(offset)));
        masked.push_str(MASK);
        kept = secret.end - offset;
    }
    masked.extend(text.get(kept..));
    masked
}

/// The expressions of a table, with its definitions filled in.
fn patterns(table: &str) -> Vec<String> {
    let mut definitions: Vec<(String, String)> = Vec::new();
    let mut patterns = Vec::new();
    for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let fill = |line: String, (name, body): &(String, String)| line.replace(name, body);
        let line = definitions.iter().fold(line.to_owned(), fill);
        match line.split_once(" = ") {
            Some((name, body)) => definitions.push((format!("<{name}>"), body.into())),
            None => patterns.push(line),
        }
    }
    patterns
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_masked_and_the_rest_is_kept() {
        let masker = Masker::new().unwrap();
        for line in [
            "git clone https://«bob:hunter2»@example.com/a.git",
            "git clone https://«0123abcd»@example.com/a.git",
            "psql postgres://bob:«p@ss»@db:5432/app",
            "psql postgres://bob:«pa/ss»@db/app",
            "redis-cli -u redis://:«hunter2»@cache",
            "curl 'https://example.com/?a=1&access_token=«abc.def»&b=2'",
            "https://example.com/f?X-Amz-Signature=«ab12»&sig=«cd%2F»#top",
            "API_KEY=«abc» DB_PASSWORD='«a b;c»' make && make test",
            "export AWS_SECRET_ACCESS_KEY=\"«wJal/rXU»\"; aws s3 ls",
            "PGPASSWORD=«pa$$» psql; STRIPE_KEY=«x» GITHUB_TOKEN_2=«é» run",
            "tool --token «abc» --password=«def» --client-secret '«g h»' --verbose",
            "curl -H 'Authorization: Bearer «abc»' -H \"X-Api-Key: «def»\" example.com",
            "curl -H 'authorization: «abc»' -H 'Cookie: «a=1; b=2»' example.com",
            "curl -d '{\"password\": \"«a b»\", \"user\": \"bob\"}' example.com",
            "curl -d \"{\\\"api_key\\\":\\\"«abc»\\\"}\" example.com",
            "curl -s \\\n  -u bob:«hunter2» example.com",
            "curl -su 'bob:«a b»' example.com; curl --user «abc»: example.com",
            "mysql -u root -p«hunter2» app; sshpass -p «abc» ssh host",
            "docker login -u bob -p «abc»; redis-cli -h cache -a «def» ping",
            "echo «abc» | docker login --password-stdin",
            "aws configure set aws_secret_access_key «abc»",
            "psql -c \"ALTER USER bob PASSWORD '«a b»'\"",
            "echo «ghp_0123456789abcdefghij» «AKIA0123456789ABCDEF» «eyJa.eyJb.c» > x",
            "echo '-----BEGIN PRIVATE KEY-----«\nMIIE+v/Q=\n»-----END PRIVATE KEY-----'",
            "PASSWORD2=«a\\ b\\&c» db_pass=$'«d»' SECRET_KEY_EU=${X:-«e»} TOKEN='«;f»' run",
            "curl -H Authorization:«abc» bob:«def»@example.com -d 'pass=«ghi»'",
            "kubectl create secret generic db --from-literal=a=«abc» --from-literal=b=«def»",
            "gh auth login --with-token <<< «abc»; zip -P «def» a.zip b",
            r#"TOKEN=«a»"«b»"«1» ; deploy --password '«a»'«b»'«c d»'"«e;f»" go; echo 'x'"#,
            r#"TOKEN=«a»''«b» PASSWORD=""«c» SECRET="${X}«d»" API_KEY=«e$»'«f»' run"#,
            r#"curl -H 'Authorization: Bearer «a»'"«b»" https://bob:«c"d"»@example.com"#,
            r#"bash -c "TOKEN=«a»\"«b c»\"; make" && sh -c 'TOKEN=«a»'; echo 'x'"#,
            r#"deploy "--password" «a» '--token=«b c»' "--secret=«d»"; make"#,
            r#"{"a":"TOKEN=«b»","c":["TOKEN=«d»"],"token":"«e»"}"#,
            "TOKEN=«a»\\\n«b» run; TOKEN=«a»\"«b»$(whoami)\"",
            "https://example.com/?%74oken=«a%41»&next=https%3A%2F%2Fb%2F%3Ftoken%3D«c»%26d%3D1",
            r#"run --pass"word" «a» --to'ken'=«b» -"-"secret '«c d»' "--pass"word «e»"«f»""#,
            r#"run --token"" «a» --"token" «b» "--token"=«c» --tok\en «d» --$'token' «e»"#,
            r#"run --pass"word=«a b»" --token'=«c d»'; env PASS"WORD"=«e» 'TOKEN'=«f» make"#,
            r#"bash -c "PASS'WORD'=«a»; make --pass\"word\" «b»; make""#,
            r#"curl "-u" bob:«a» example.com; my''sql -'p'«b» app; redis-cli -"a" «c»"#,
            "run --pass\\\nword «a»",
            "TOKEN=«abc»;make TOKEN=\"«a»$(whoami)\"",
        ] {
            let parts: Vec<_> = line.split(['«', '»']).collect();
            let expected = parts.iter().copied().step_by(2).collect::<Vec<_>>().join(MASK);
            assert_eq!(masker.text(&parts.concat(), &mut Vec::new()), Some(expected));
        }
    }

    #[test]
    fn ordinary_commands_are_left_alone() {
        let masker = Masker::new().unwrap();
        for line in [
            "git clone ssh://git@example.com/a.git && git log --author=bob",
            "curl http://localhost:3000/@vite/client",
            "curl -H \"Authorization: Bearer $TOKEN\" -u \"$USER:$PASS\" example.com",
            "TOKEN=$(cat token) PASSWORD=\"$X\" run --max-tokens 5 --tokenizer=gpt2",
            "grep -rn password src && git commit -m 'Refresh the token early'",
            "docker login --password-stdin -u bob; mkdir -p a; docker run -u 1:1 -p 80:80 x",
            "grep 'token=' a; make; grep \"password=\" b; alias pwd='pwd -P'; echo \"done\"",
            r#"sh -c "ls --token" name; run --max-"tokens" 5 --pass"word x" --to'ken' "$X""#,
            r#"python -c "if 'a token'==b: print('c')"; mysql -p"$A"; echo don't pass\nword it"#,
            "sort --key=2 a; python -c 'sorted(a, key=len)'; mysql -p app",
        ] {
            assert_eq!(masker.text(line, &mut Vec::new()), None, "{line}");
        }
    }

    #[test]
    fn an_argv_array_is_masked_as_a_line() {
        let mut argv =
            serde_json::json!({"command": ["curl", "-u", "bob:abc", "--token", "x", "y"]});
        Masker::new().unwrap().value(&mut argv, &mut Vec::new());
        assert_eq!(
            argv["command"],
            serde_json::json!(["curl", "-u", "bob:***", "--token", "***", "y"])
        );
    }
}
