//! The string literals in code of any common language, and the lists that they form.
//!
//! No language is parsed, so what is found is only good for a guess.

use callgate_model::text::{is_in_name, split_name};
use callgate_model::{Scratch, Text};

/// What a literal costs, besides its text.
const LITERAL_STEPS: usize = 200;
/// How deep a template or an `eval` may hold more code.
const MAX_DEPTH: usize = 3;
/// Longer text between two literals is no part of a list.
const MAX_SEPARATOR_BYTES: usize = 80;
/// What opens a literal whose next character is its delimiter, in Perl and Ruby.
const QUOTE_WORDS: [&str; 9] = ["qq", "qw", "qx", "q", "%q", "%Q", "%w", "%W", "%x"];
/// Functions whose arguments are text for people.
const PRINTERS: [&str; 13] = [
    "print", "println", "printf", "puts", "say", "echo", "log", "info", "warn", "warning", "error",
    "die", "exit",
];
/// Functions that only read the file that they are given.
const READERS: [&str; 7] = [
    "readFile",
    "readFileSync",
    "readTextFile",
    "file_get_contents",
    "read",
    "readlines",
    "read_csv",
];
/// Parts of the names of functions that run a command.
const RUNNERS: [&str; 14] = [
    "system",
    "exec",
    "spawn",
    "popen",
    "subprocess",
    "check_",
    "getoutput",
    "getstatus",
    "shell",
    "passthru",
    "proc_open",
    "open3",
    "command",
    "script",
];

/// Literals that stand in one list of arguments or items. Most lists have only one.
pub(crate) struct LiteralList<'a> {
    /// With a gap for each item that is no literal.
    pub items: Vec<Text<'a>>,
    pub usage: Usage,
}

/// What the code around a list says of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    /// It is handed straight to what runs commands.
    Run,
    /// It is a file that is opened only to be read.
    Read,
    /// It is the key of a map.
    Key,
    /// It is printed for people.
    Prose,
    Unknown,
}

/// The literals of a piece of code.
#[derive(Default)]
pub(crate) struct Literals<'a> {
    pub lists: Vec<LiteralList<'a>>,
    /// The code names some way to run a command.
    pub may_run: bool,
    /// The code names the home directory.
    pub names_home: bool,
}

struct Scanner<'a> {
    scratch: Scratch<'a>,
    /// Backticks run a command, and do not make a template.
    backticks_run: bool,
    found: Literals<'a>,
}

/// A literal as it is typed.
struct Quoted<'c> {
    /// The letters before its quote, as in `rb"…"`, or its quote word.
    prefix: &'c str,
    quote: char,
    body: &'c str,
    /// The code after it.
    rest: &'c str,
}

/// `interpreter` is the name of the program that is given the code.
pub(crate) fn find<'a>(
    scratch: Scratch<'a>,
    interpreter: Text<'_>,
    code: Text<'_>,
) -> Literals<'a> {
    let backticks_run = ["perl", "ruby", "php", "julia", "raku", "jruby", "irb"]
        .iter()
        .any(|name| interpreter.starts_with(name));
    let mut scanner = Scanner { scratch, backticks_run, found: Literals::default() };
    let parts = Vec::from_iter(code.known_parts());
    scanner.scan(&parts.join(Text::GAP_CHAR.encode_utf8(&mut [0; 4])), 0);
    scanner.found
}

impl<'a> Scanner<'a> {
    fn scan(&mut self, code: &str, depth: usize) {
        if depth > MAX_DEPTH || self.scratch.charge(super::BYTE_STEPS * code.len()).is_err() {
            return;
        }
        let mut lists = Vec::new();
        let (mut rest, mut plain_start) = (code, 0);
        while let Some(first) = rest.chars().next() {
            let before = code.split_at(code.len() - rest.len()).0;
            if let Some(quoted) = self.quoted(rest) {
                self.add(&mut lists, before.split_at(plain_start).1, &quoted, depth);
                rest = quoted.rest;
                plain_start = code.len() - rest.len();
            } else if starts_comment(before, rest) {
                rest = rest.split_once('\n').map_or("", |(_, below)| below);
            } else if is_in_name(first) {
                let (name, after) = split_name(rest);
                self.found.may_run = self.found.may_run || is_runner(name);
                let is_home = |part: &[u8; 4]| part.eq_ignore_ascii_case(b"home");
                self.found.names_home |= name.as_bytes().array_windows().any(is_home);
                rest = after;
            } else {
                rest = rest.split_at(first.len_utf8()).1;
            }
            if self.scratch.budget.is_empty() {
                return;
            }
        }
        self.found.lists.extend(lists);
    }

    /// The literal that `code` starts with.
    fn quoted<'c>(&self, code: &'c str) -> Option<Quoted<'c>> {
        let name_length = split_name(code.strip_prefix('%').unwrap_or(code)).0.len();
        let (prefix, from_quote) = code.split_at(name_length + usize::from(code.starts_with('%')));
        let quote = from_quote.chars().next()?;
        if !matches!(quote, '"' | '\'' | '`' | '[') && !self.backticks_run {
            return None;
        }
        let is_prefix = prefix.len() <= 2 && prefix.chars().all(|it| "rbfuRBFU".contains(it));
        let (open, close) = match quote {
            '"' if is_prefix && from_quote.starts_with(r#"""""#) => (3, r#"""""#),
            '\'' if is_prefix && from_quote.starts_with("\'\'\'") => (3, "\'\'\'"),
            '"' | '\'' | '`' if is_prefix => (1, from_quote.split_at(1).0),
            '[' if prefix.is_empty() && starts_long_bracket(from_quote) => (2, "]]"),
            _ if !QUOTE_WORDS.contains(&prefix) || !self.backticks_run => return None,
            '(' => (1, ")"),
            '[' => (1, "]"),
            '{' => (1, "}"),
            '/' | '|' | '!' | '"' | '\'' => (1, from_quote.split_at(1).0),
            _ => return None,
        };
        let inside = from_quote.split_at(open).1;
        // A quote that its line does not close is in a comment or a regex.
        let spans_lines = open == 3 || quote == '`' || !is_prefix;
        let mut is_escaped = false;
        for (at, character) in inside.char_indices() {
            self.scratch.charge(4).ok()?;
            let (body, from_here) = inside.split_at(at);
            if !is_escaped
                && close.starts_with(character)
                && let Some(rest) = from_here.strip_prefix(close)
            {
                return Some(Quoted { prefix, quote, body, rest });
            }
            if character == '\n' && !is_escaped && !spans_lines {
                return None;
            }
            is_escaped = character == '\\' && !is_escaped;
        }
        None
    }

    /// Adds a literal. `between` is the code since the one before.
    fn add(
        &mut self,
        lists: &mut Vec<LiteralList<'a>>,
        between: &str,
        quoted: &Quoted<'_>,
        depth: usize,
    ) {
        if self.scratch.charge(LITERAL_STEPS).is_err() {
            return;
        }
        let value = self.value(quoted, depth);
        let callee = callee(between);
        if matches!(callee, "eval" | "exec") {
            self.scan(&value, depth + 1);
        }
        let mut text = self.keep(&value);
        if matches!(quoted.prefix, "qx" | "%x") || (quoted.quote == '`' && self.backticks_run) {
            self.found.may_run = true;
            return lists.push(LiteralList { items: vec![text], usage: Usage::Run });
        }

        let is_joined = matches!(between.trim(), "" | "+" | "." | "..") && !between.contains('\n');
        if is_joined && let Some(last) = lists.last_mut().and_then(|list| list.items.last_mut()) {
            *last = Text::concat(self.scratch, [*last, text]);
            return;
        }
        if text.starts_with("/") && between.trim_end().ends_with(['+', '.']) {
            text = Text::concat(self.scratch, [Text::UNKNOWN, text]);
        }
        let is_words = matches!(quoted.prefix, "qw" | "%w" | "%W");
        let items = if is_words { text.split_whitespace().collect() } else { vec![text] };
        if let Some((list, others)) = lists.last_mut().zip(other_items(between)) {
            list.items.extend(std::iter::repeat_n(Text::UNKNOWN, others).chain(items));
            return;
        }
        let usage = usage(between, callee, text, quoted.rest);
        self.found.may_run |= usage == Usage::Run;
        lists.push(LiteralList { items, usage });
    }

    /// What a literal stands for. The code in a template is scanned, and leaves a gap.
    fn value(&mut self, quoted: &Quoted<'_>, depth: usize) -> String {
        let is_raw = quoted.prefix.contains(['r', 'R']);
        let is_format = quoted.prefix.contains(['f', 'F']);
        let (mut value, mut rest) = (String::with_capacity(quoted.body.len()), quoted.body);
        while let Some(first) = rest.chars().next() {
            let after = rest.split_at(first.len_utf8()).1;
            let template = match first {
                '{' if is_format => Some(after),
                '$' | '#' if quoted.quote != '\'' => {
                    after.strip_prefix('{').or(after.strip_prefix("ENV{"))
                }
                _ => None,
            };
            let (character, next) = if let Some(template) = template {
                let (code, next) = template.split_once('}').unwrap_or((template, ""));
                self.scan(code, depth + 1);
                (Text::GAP_CHAR, next)
            } else if first == '\\' && !is_raw {
                unescape(after)
            } else {
                (first, after)
            };
            value.push(character);
            rest = next;
        }
        value
    }

    fn keep(&self, value: &str) -> Text<'a> {
        let text = Text::new(self.scratch.arena.alloc_str(value));
        text.replace(self.scratch, &*Text::GAP_CHAR.encode_utf8(&mut [0; 4]), Text::UNKNOWN)
    }
}

fn usage(between: &str, callee: &str, text: Text<'_>, rest: &str) -> Usage {
    let before = between.trim_end();
    let is_subscript = before.strip_suffix(['[', '{']).is_some_and(|it| it.ends_with(is_in_name));
    let opens_pipe = between.contains("open") && (text.starts_with("|") || text.ends_with("|"));
    if is_runner(callee) || before.ends_with('$') || opens_pipe {
        Usage::Run
    } else if is_only_read(callee, text, rest) {
        Usage::Read
    } else if PRINTERS.contains(&callee) {
        Usage::Prose
    } else if is_subscript || callee == "get" || rest.starts_with(':') {
        Usage::Key
    } else {
        Usage::Unknown
    }
}

/// Whether the call that is given a literal only reads the file of that name.
fn is_only_read(callee: &str, text: Text<'_>, rest: &str) -> bool {
    let after_mode =
        [r#", "r""#, ", 'r'", r#","r""#, ",'r'"].iter().find_map(|it| rest.strip_prefix(it));
    let is_opened = callee == "open"
        && !text.starts_with_any(&['>', '+'])
        && (rest.starts_with(')') || after_mode.is_some());
    is_opened || READERS.contains(&callee) || (callee == "Path" && rest.starts_with(").read_"))
}

/// How many items that are no literals stand between two literals, if those are in one list.
fn other_items(between: &str) -> Option<usize> {
    // Python joins paths with `/`.
    if between.trim().trim_start_matches([')', ' ']) == "/" {
        return Some(0);
    }
    if between.len() > MAX_SEPARATOR_BYTES || between.contains([';', '=']) {
        return None;
    }
    let (others, opening) = between
        .trim_start()
        .strip_prefix(',')
        .map(|rest| rest.rsplit_once(',').unwrap_or(("", rest)))?;
    let opening = opening.trim_matches(|it: char| it.is_whitespace() || "[{(".contains(it));
    let is_balanced = others.matches(['(', '[']).count() == others.matches([')', ']']).count();
    let count = if others.is_empty() { 0 } else { others.split(',').count() };
    (is_balanced && matches!(opening, "" | "c" | "args:")).then_some(count)
}

/// The name of the function that is given what follows this code.
fn callee(code: &str) -> &str {
    let code = code.trim_end_matches(|it: char| it.is_whitespace() || "([".contains(it));
    code.rsplit(|it| !is_in_name(it)).next().unwrap_or(code)
}

fn is_runner(name: &str) -> bool {
    let is =
        |piece: Option<&str>, part: &str| piece.is_some_and(|it| it.eq_ignore_ascii_case(part));
    let end = |length: usize| name.get(name.len().checked_sub(length)?..);
    ["run", "call", "sh", "cmd"].iter().any(|whole| name.eq_ignore_ascii_case(whole))
        || RUNNERS.iter().any(|part| is(name.get(..part.len()), part))
        || ["_shell", "_exec"].iter().any(|part| is(end(part.len()), part))
}

/// The character that follows a backslash stands for, and the text after it.
fn unescape(text: &str) -> (char, &str) {
    let number = |digits: &str, radix| char::from_u32(u32::from_str_radix(digits, radix).ok()?);
    let fixed = |skip: usize, length: usize, radix| {
        let (digits, rest) = text.get(skip..)?.split_at_checked(length)?;
        Some((number(digits, radix)?, rest))
    };
    let braced = || {
        let length = text.bytes().take(10).position(|byte| byte == b'}')?;
        Some((number(text.get(2..length)?, 16)?, text.get(length + 1..)?))
    };
    let decoded = match text.as_bytes() {
        [b'x' | b'u', b'{', ..] => braced(),
        [b'x', ..] => fixed(1, 2, 16),
        [b'u', ..] => fixed(1, 4, 16),
        [b'U', ..] => fixed(1, 8, 16),
        [b'0'..=b'7', ..] => fixed(0, 3, 8).or_else(|| fixed(0, 2, 8)),
        [b'n', ..] => Some(('\n', text.split_at(1).1)),
        [b't', ..] => Some(('\t', text.split_at(1).1)),
        [quote @ (b'\\' | b'\'' | b'"' | b'`' | b'/' | b'$' | b'@'), ..] => {
            Some((char::from(*quote), text.split_at(1).1))
        }
        _ => None,
    };
    decoded.unwrap_or(('\\', text))
}

/// `#` and `//` are operators too, so they count only as people set comments off.
fn starts_comment(before: &str, rest: &str) -> bool {
    let starts_line =
        || before.trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|it| it == '\n');
    (rest.starts_with("# ") && before.ends_with(' '))
        || ((rest.starts_with('#') || rest.starts_with("//")) && starts_line())
}

/// Whether it is Lua's `[[text]]`, and not a list of lists.
fn starts_long_bracket(code: &str) -> bool {
    let Some(inside) = code.strip_prefix("[[") else { return false };
    inside.trim_start_matches(|it| !"[]'\",\n".contains(it)).starts_with("]]")
}
