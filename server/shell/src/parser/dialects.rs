//! Where other shells part from bash's grammar.
//!
//! Most of zsh's own forms, such as glob qualifiers and short loops, do not parse as bash and are held
//! for that. These are the ones that do parse, and mean something else.

use callgate_model::{Dialect, bytes};

use super::Parser;
use crate::lexer::{Token, class};
use crate::syntax::{Opaque, Part};

/// What zsh makes of a word that is not worked out.
const ANY_WORD: Part<'static> = Part::Opaque(&Opaque {
    inner: &[],
    sets: None,
    has_arithmetic: false,
    is_number: false,
    quoted: true,
});

/// The letters that may follow the colon in `$file:h`.
const MODIFIERS: &[u8] = b"aAcefFghlPqQrsStuwWx&";
/// The arrays by which zsh knows its commands, options and arguments.
const ZSH_TABLES: [&str; 8] =
    ["aliases", "argv", "commands", "functions", "galiases", "nameddirs", "options", "saliases"];
/// Bash sets these itself. To dash they are variables like any other.
const BASH_NUMBERS: [&str; 6] = ["EUID", "LINENO", "PPID", "RANDOM", "SECONDS", "UID"];
/// The words after which fish or csh reads a command, or that change how it reads one.
const OTHER_KEYWORDS: [&str; 17] = [
    "and", "begin", "builtin", "command", "else", "exec", "for", "foreach", "function", "if",
    "nice", "not", "or", "repeat", "switch", "time", "while",
];

impl<'a> Parser<'a> {
    /// Notes a form that dash reads differently, or not at all.
    pub(super) fn only_in_bash(&mut self) {
        if self.dialect == Dialect::Posix {
            self.refuse("it gives sh a form that only bash has");
        }
    }

    /// Notes a form that zsh reads differently.
    #[cold]
    pub(super) fn differs_in_zsh(&mut self) {
        if self.dialect.may_be_zsh() {
            self.refuse("it has a form that zsh reads otherwise than bash does");
        }
    }

    /// Adds a part that the word has only in zsh.
    pub(super) fn add_for_zsh(&mut self, part: &'a Part<'a>) {
        if self.dialect.may_be_zsh() {
            self.add(Part::OnlyInZsh(part));
        }
    }

    /// Notes that zsh makes something else of the word that is being read.
    pub(super) fn hide_word_from_zsh(&mut self) {
        self.add_for_zsh(&ANY_WORD);
    }

    /// Text for fish or csh means the same to bash only if it is plain words.
    pub(super) fn check_plain_words(&mut self, source: &str) {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" -_./:=,+@".contains(&byte);
        let first = source.split_whitespace().next().unwrap_or("");
        if !source.trim().bytes().all(is_plain)
            || first.contains('=')
            || OTHER_KEYWORDS.contains(&first)
        {
            self.refuse("it gives fish or csh more than plain words");
        }
    }

    /// Checks the first word of a command, which has just been passed.
    pub(super) fn check_program(&mut self, typed: &str) {
        let differs = match typed.as_bytes() {
            b"repeat" | b"foreach" => true,
            // Assignments and keywords may follow it.
            b"nocorrect" => {
                self.token();
                let mut ahead = self.cursor;
                ahead.keyword().is_some()
                    || class::assigned_name_length(ahead.rest()).is_some()
                    || !ahead.peek().is_some_and(|byte| byte.is_ascii_alphabetic())
                    || ["repeat", "foreach", "nocorrect"].iter().any(|word| ahead.eat_word(word))
            }
            // `{a b}` is a group, and so is `{a,b}`, but that only names no program.
            [b'{', inner @ .., b'}'] if inner.contains(&b',') => {
                !inner.iter().all(|byte| byte.is_ascii_alphanumeric() || b",-".contains(byte))
            }
            [b'{', b'}', ..] => false,
            [b'{', ..] => true,
            typed if !bytes::has(typed, b'=') => false,
            // `1=a` and `é=a` are assignments.
            _ => typed.split_once('=').is_some_and(|(name, _)| {
                let is_in_name = |it: char| it.is_ascii_alphanumeric() || "_+[]".contains(it);
                !name.is_empty() && name.chars().all(|it| is_in_name(it) || !it.is_ascii())
            }),
        };
        if differs {
            self.differs_in_zsh();
        }
    }

    /// A word has just ended in a `}` that nothing in it opened. In zsh that ends a group.
    pub(super) fn check_stray_brace(&mut self) {
        if self.open_groups > 0 {
            self.differs_in_zsh();
        }
    }

    /// Checks a word that has unquoted braces. zsh keeps an empty word that they give, counts between
    /// any two characters, and expands variables first.
    pub(super) fn check_braces(&mut self, typed: &str) {
        if !self.charge_bytes(8 * typed.len()) {
            return;
        }
        let gives_empty = typed.starts_with('{')
            && typed.ends_with('}')
            && ["{,", ",,", ",}"].iter().any(|empty| typed.contains(empty));
        let is_odd_range = |group: &str| {
            let Some((inside, _)) = group.split_once('}') else { return false };
            let Some((from, to)) = inside.split_once("..") else { return false };
            let is_letter = |end: &str| end.bytes().all(|byte| byte.is_ascii_alphabetic());
            let is_number = |end: &str| end.bytes().all(|byte| byte.is_ascii_digit());
            let is_usual = (is_letter(from) && is_letter(to)) || (is_number(from) && is_number(to));
            let is_short = from.chars().count() == 1 && to.chars().count() == 1;
            !inside.contains(',')
                && (inside.contains(['$', '`', '\'', '"', '\\']) || (is_short && !is_usual))
        };
        if gives_empty || typed.split('{').skip(1).any(is_odd_range) {
            self.differs_in_zsh();
        }
    }

    /// Checks what follows `$name`. zsh reads on into `$name[1]`, `$name:h`, `$#name` and `$10`.
    pub(super) fn check_after_variable(&mut self, name: &str) {
        let reads_on = match self.cursor.rest() {
            [b'[', ..] => true,
            [b':', letter, ..] => MODIFIERS.contains(letter),
            [b'0'..=b'9', ..] => true,
            rest if name == "#" => class::parameter_length(rest) > 0,
            rest => rest.first().is_some_and(|byte| !byte.is_ascii()),
        };
        if reads_on {
            self.hide_word_from_zsh();
        }
    }

    /// Checks what follows a `$` that is text to bash: `$=name`, `$~name`, `$^name` and `$+name`.
    pub(super) fn check_after_dollar(&mut self) {
        let rest = self.cursor.rest();
        let flags = rest.iter().take(8).take_while(|byte| b"=~^+".contains(byte)).count();
        if flags == 8 || (flags > 0 && class::parameter_length(rest.split_at(flags).1) > 0) {
            self.differs_in_zsh();
        } else if flags > 0 && !rest.starts_with(b"+") {
            // With no name they stand for nothing.
            self.hide_word_from_zsh();
        }
    }

    /// Checks the `text` in `${…}`, where zsh has flags, another assignment, and globs that run code.
    pub(super) fn check_parameter(&mut self, text: &str, quoted: bool) {
        let starts_qualifier =
            |(at, _): (usize, &str)| !text.split_at(at).0.ends_with(['$', '<', '>', '(', '\\']);
        let has_word =
            [":-", ":+", ":=", "-", "+", "="].iter().any(|operator| text.contains(operator));
        if text.trim_start_matches(['#', '+']).starts_with(['=', '~', '^'])
            || text.contains("::=")
            || (!quoted && has_word && text.match_indices('(').any(starts_qualifier))
        {
            self.differs_in_zsh();
        }
    }

    /// Checks the inside of `$'…'`, of whose escapes zsh shares only the usual ones.
    pub(super) fn check_escapes(&mut self, text: &str) {
        let mut rest = text;
        while let Some((_, escape)) = rest.split_once('\\') {
            let is_shared = match escape.as_bytes() {
                [b'x' | b'u', b'0', b'0', b'0', b'0', ..] | [b'x', b'0', b'0', ..] => false,
                [b'x' | b'u' | b'U', first, second, ..] => {
                    first.is_ascii_hexdigit() && second.is_ascii_hexdigit()
                }
                [b'0', b'1'..=b'7', ..] | [b'1'..=b'3', ..] => true,
                [letter, ..] => b"abeEfnrtv\\'\"".contains(letter),
                [] => false,
            };
            if !is_shared {
                return self.hide_word_from_zsh();
            }
            rest = escape.get(1..).unwrap_or("");
        }
    }

    /// Checks an assignment to `name`, at the start of its value.
    pub(super) fn check_assignment(&mut self, name: &str, is_array: bool) {
        if is_array && ZSH_TABLES.contains(&name) {
            self.differs_in_zsh();
        }
        if BASH_NUMBERS.contains(&name) {
            self.only_in_bash();
        }
        // `a==ls` is the path of `ls`.
        if self.cursor.peek() == Some(b'=') && !is_array {
            self.hide_word_from_zsh();
        }
    }

    /// Checks a redirect, at its operator. zsh has `>!`, `2&>`, and the glob of numbers `<1-9>`.
    pub(super) fn check_redirect(&mut self) {
        let rest = self.cursor.rest();
        let differs = match rest {
            [b'<', range @ ..] => {
                let length = range
                    .iter()
                    .take(64)
                    .take_while(|it| it.is_ascii_digit() || **it == b'-')
                    .count();
                let (range, after) = range.split_at(length);
                length == 64
                    || (range.contains(&b'-') && after.starts_with(b">"))
                    || range.is_empty() && after.starts_with(b">!")
            }
            [b'&', ..] if self.cursor.previous().is_some_and(|byte| byte.is_ascii_digit()) => {
                let before = self.cursor.source.as_bytes().get(self.cursor.at.wrapping_sub(2));
                before.is_none_or(|byte| class::is(*byte, class::ENDS_WORD))
            }
            _ => false,
        };
        let operator = rest.iter().take(3).take_while(|byte| b"&>".contains(byte)).count();
        if differs || (operator > 0 && rest.get(operator) == Some(&b'!')) {
            self.differs_in_zsh();
        }
    }

    /// Checks a redirect among a program's words. To zsh, the `10` of `10>a` is one more word.
    pub(super) fn check_descriptor(&mut self) {
        if self.token() == Token::Redirect
            && matches!(self.cursor.rest(), [b'0'..=b'9', b'0'..=b'9', ..])
        {
            self.differs_in_zsh();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parser::testing::with_tree;

    fn is_held(source: &str, dialect: Dialect) -> bool {
        with_tree(source, dialect, |parser, _| parser.problem.is_some())
    }

    #[test]
    fn a_form_that_zsh_reads_otherwise_is_a_problem_where_zsh_may_run_it() {
        let sources = [
            "repeat 2 a",
            "nocorrect b=1 a",
            "{a b}",
            "1=a b",
            "{ a } always { b; }",
            "{ a b}\n}",
            "a {,b}",
            "a {$b..$c}",
            "a {-../}",
            "a $=b",
            "a $~b",
            "a ${~b}",
            "a ${b::=c}",
            "a ${b:-*(e:c:)}",
            "functions[a]=b",
            "a >! b",
            "a &>!b",
            "a <1-9> b",
            "a 2&>b",
            "a &!b",
            "a 10>b",
        ];
        for source in sources {
            assert!(!is_held(source, Dialect::Bash), "{source}");
            assert!(is_held(source, Dialect::Login), "{source}");
        }
    }

    #[test]
    fn what_only_looks_like_one_is_not() {
        let sources = [
            "nocorrect a b",
            "a }",
            "{ a {} ${b} '}' \\}; }",
            "a b{,.c} {1..3} d@{1}..e@{2}",
            "a \"b$\" $+",
            "a ${b:-$(c)} \"${b:-(c)}\"",
            "a > '!' b2&>c",
            "exec 200>a",
            "(a) 200>b",
        ];
        for source in sources {
            assert!(!is_held(source, Dialect::Login), "{source}");
        }
    }
}
