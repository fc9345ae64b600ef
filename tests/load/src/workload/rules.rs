//! One list of rules, from which every contender's policy is written.

use std::fs;

use anyhow::Result;
use callgate_engine::Verdict::{self, Allow, Ask, Deny};
use serde_json::{Map, Value, json};
use tempfile::TempDir;

use super::traffic;
use Subject::{Command, Fetch, Read, Tool, Write};

/// The name of a tenant's one policy file.
pub const FILE: &str = "permissions.yaml";

/// The 25 usual rules. Each matches the commands that start with its words.
const USUAL: [(Verdict, &str); 3] = [
    (
        Allow,
        "git status, git diff, git log, git show, git add, gh pr, ls, cat, grep, rg, sed -n, nl, \
         cargo, go test, npm test, mise run, mkdir",
    ),
    (Ask, "git commit, gh pr merge, npm install, curl"),
    (Deny, "git push, cargo publish, sudo, terraform destroy"),
];

/// What a large organisation adds for each of its services. Most share a first word with others,
/// some with real calls, and `NAME` comes late: an index on the first word is not enough.
const SHAPES: [(Verdict, Subject, &str); 19] = [
    (Allow, Command, "npm run NAME:build *"),
    (Allow, Command, "make NAME *"),
    (Allow, Command, "./scripts/NAME.sh *"),
    (Allow, Command, "NAME-cli *"),
    (Allow, Command, "bun run --filter NAME *"),
    (Allow, Command, "python tools/NAME/*"),
    (Allow, Command, "docker compose -f * logs NAME *"),
    (Allow, Command, "git fetch NAME *"),
    (Ask, Command, "git checkout release/NAME *"),
    (Ask, Command, "gh workflow run NAME *"),
    (Ask, Command, "cargo run --bin NAME *"),
    (Deny, Command, "kubectl delete NAME *"),
    (Deny, Command, "aws s3 rm s3://NAME/*"),
    (Deny, Command, "mise run deploy:NAME *"),
    (Deny, Read, "vault/NAME/*"),
    (Deny, Read, "*.NAME.key"),
    (Allow, Write, "services/NAME/src/*"),
    (Allow, Fetch, "https://NAME.example.com/*"),
    (Allow, Tool, "mcp__NAME__query"),
];
/// One rule in 500 names no program.
const RARE_SHAPE: (Verdict, Subject, &str) = (Deny, Command, "* --profile NAME-prod*");
const SERVICES: [&str; 7] = ["billing", "search", "ledger", "mailer", "atlas", "quota", "ingest"];

/// What a rule's pattern is matched against.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Command,
    Read,
    Write,
    Fetch,
    Tool,
}

/// Of the rules that match, the strictest wins. With none, the verdict is ask.
pub struct Rule {
    pub verdict: Verdict,
    pub subject: Subject,
    /// `*` is any text.
    pub pattern: String,
}

impl Rule {
    /// A rule for the commands that start with `words`.
    pub fn command(verdict: Verdict, words: &str) -> Self {
        Self { verdict, subject: Command, pattern: format!("{words} *") }
    }

    /// The text that a usual rule's commands start with, last space included.
    pub fn prefix(&self) -> &str {
        self.pattern.trim_end_matches('*')
    }

    fn bucket_args(&self) -> Value {
        let words = Vec::from_iter(self.prefix().split_whitespace());
        let is_plain = self.pattern.ends_with(" *")
            && words.iter().all(|word| !word.starts_with('-') && !word.contains('*'));
        match words.as_slice() {
            [program] if is_plain => json!({"executable": program}),
            [program, rest @ ..] if is_plain => json!({"executable": program, "subcommand": rest}),
            _ => json!({"command": self.pattern}),
        }
    }
}

pub fn usual() -> Vec<Rule> {
    let each = |(verdict, list): (_, &'static str)| {
        list.split(", ").map(move |words| Rule::command(verdict, words))
    };
    USUAL.into_iter().flat_map(each).collect()
}

/// The usual rules, and then varied ones without end.
pub fn many() -> impl Iterator<Item = Rule> {
    let shapes = SHAPES.into_iter().cycle().zip(SERVICES.into_iter().cycle());
    let varied = shapes.enumerate().map(|(number, (shape, service))| {
        let (verdict, subject, pattern) = if number % 500 == 499 { RARE_SHAPE } else { shape };
        Rule { verdict, subject, pattern: pattern.replace("NAME", &format!("{service}{number}")) }
    });
    usual().into_iter().chain(varied)
}

/// Thirty rules: the usual ones, and five that no other tenant has.
pub fn of_tenant(number: usize) -> Vec<Rule> {
    let own = ["make", "just", "npm run", "git fetch", "docker logs"]
        .map(|words| Rule::command(Allow, &format!("{words} team{number}")));
    usual().into_iter().chain(own).collect()
}

/// A `callgate/1` file: rules on commands, and then `count` on the input of as many other tools.
pub fn own_format(commands: &[Rule], count: usize) -> String {
    let mut rules = Vec::new();
    for Rule { verdict, pattern, .. } in commands {
        rules.push(json!({verdict.name(): "bash", "when": {"command": pattern}}));
    }
    for (number, service) in SERVICES.into_iter().cycle().take(count).enumerate() {
        let server = format!("mcp__{service}{number}");
        rules.push(match number % 3 {
            0 => {
                json!({"deny": format!("{server}__pay"), "when": {"input.amount": {"gt": number}}})
            }
            1 => json!({"ask": format!("{server}__send"), "unless": {"principal.roles": service}}),
            _ => json!({"allow": format!("{server}__get_*"), "when": {"input.team": service}}),
        });
    }
    json!({"format": "callgate/1", "rules": rules}).to_string()
}

/// The verdict of an engine that matches patterns against a command's raw text, as the peers do.
pub fn on_raw_text(rules: &[Rule], line: &str) -> Verdict {
    let matching = rules.iter().filter(|rule| is_like(line, &rule.pattern));
    matching.map(|rule| rule.verdict).max().unwrap_or(Ask)
}

/// For a peer that has no ask: only allow or not.
pub fn allow_or_deny(verdict: Verdict) -> Verdict {
    if verdict == Allow { Allow } else { Deny }
}

/// Whether `text` matches a pattern that ends in `*`.
fn is_like(text: &str, pattern: &str) -> bool {
    let mut pieces = pattern.split('*');
    let rest = pieces.next().and_then(|first| text.strip_prefix(first));
    rest.and_then(|rest| pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)))
        .is_some()
}

/// The rules in the ordered format, the strictest last.
pub fn ordered(rules: &[Rule]) -> String {
    let mut rules = Vec::from_iter(rules);
    rules.sort_by_key(|rule| rule.verdict);
    let entries = |subject, indent| -> String {
        let rules = rules.iter().filter(|rule| rule.subject == subject);
        rules.map(|rule| format!("{indent}{:?}: {}\n", rule.pattern, rule.verdict.name())).collect()
    };
    let tables = [
        (Command, "bash", "ask"),
        (Read, "read_file", "allow"),
        (Write, "write_file", "ask"),
        (Fetch, "web_fetch", "ask"),
    ];
    let mut text = String::from("permission:\n");
    for (subject, tool, otherwise) in tables {
        let entries = entries(subject, "    ");
        if !entries.is_empty() {
            text += &format!("  {tool}:\n    \"*\": {otherwise}\n{entries}");
        }
    }
    text + &entries(Tool, "  ")
}

/// The rules in the bucket format.
pub fn buckets(rules: &[Rule]) -> String {
    let bucket = |verdict| -> Value {
        let entry = |rule: &Rule| {
            let glob = rule.pattern.replace("/*", "/**");
            match rule.subject {
                Command => json!({"tool": "shell_exec", "args": rule.bucket_args()}),
                Read => json!({"tool": "file_read", "args": {"path": glob}}),
                Write => json!({"tool": "file_write", "args": {"path": glob}}),
                Fetch => json!({"tool": "web_fetch", "args": {"url": glob}}),
                Tool => json!({"tool": rule.pattern}),
            }
        };
        rules.iter().filter(|rule| rule.verdict == verdict).map(entry).collect()
    };
    let buckets = [Allow, Ask, Deny].map(|verdict| (verdict.name().to_owned(), bucket(verdict)));
    let file = Map::from_iter([("version".to_owned(), json!(2))].into_iter().chain(buckets));
    Value::Object(file).to_string()
}

/// A policy folder of `tenants`, each with the rules for its number.
pub fn folder(tenants: usize, rules: impl Fn(usize) -> Vec<Rule>) -> Result<TempDir> {
    let folder = TempDir::new()?;
    for number in 0..tenants {
        let tenant = folder.path().join("tenants").join(traffic::tenant(number));
        fs::create_dir_all(&tenant)?;
        fs::write(tenant.join(FILE), ordered(&rules(number)))?;
    }
    Ok(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_are_as_many_rules_as_the_report_says() {
        assert_eq!((usual().len(), of_tenant(7).len()), (25, 30));
        let patterns = many().take(10_000).map(|rule| rule.pattern);
        assert_eq!(std::collections::HashSet::<String>::from_iter(patterns).len(), 10_000);
    }

    #[test]
    fn on_raw_text_the_strictest_matching_rule_wins() {
        let verdict = |line| on_raw_text(&usual(), line);
        assert_eq!(verdict("ls "), Allow);
        assert_eq!(verdict("lsof "), Ask);
        assert_eq!(verdict("cargo publish "), Deny);
        assert_eq!(verdict("ls && git push "), Allow);
    }
}
