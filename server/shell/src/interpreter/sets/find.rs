//! Reads the expression of `find`.

use callgate_model::program::Program;
use callgate_model::sets::{Filter, Links, Walk};
use callgate_model::{Command, Scratch, Text, Unknown, Word};

use super::filters::quote_braces;

/// A part of an expression. Each filter says of which files something is so.
#[derive(Clone, Copy)]
struct Clause<'a> {
    /// It is true.
    holds: Filter<'a>,
    /// It prints the file, deletes it or runs a command on it.
    acts: Filter<'a>,
    /// It reaches `-prune`.
    prunes: Filter<'a>,
}

#[derive(Clone, Copy)]
struct Expression<'a> {
    scratch: Scratch<'a>,
    row: &'a Program,
    rest: &'a [Word<'a>],
    tests: usize,
    actions: usize,
    depth: u32,
    min_depth: u32,
    /// It goes through a folder before it tests it, so `-prune` does nothing.
    is_depth_first: bool,
    has_type_f: bool,
    /// It is read for a symlink, which `-type f` does not take.
    is_for_link: bool,
    /// It has a word that is no test, as the root is in BSD's `find -EL src`.
    has_stray_word: bool,
}

/// The walk that a `find` command makes, and whether all that it picks is given to each action.
pub(super) fn walk_of<'a>(
    scratch: Scratch<'a>,
    command: &Command<'a>,
    walk: Walk<'a>,
) -> (Walk<'a>, bool) {
    let words = command.arguments();
    let starts = |word: &Word<'_>| match word.text.encoded() {
        b"-H" | b"-L" | b"-P" | b"-E" | b"-X" | b"-s" | b"-x" | b"--" | [b'-', b'O', ..] => false,
        text => matches!(text, b"(" | b"!" | [b'-', _, ..]),
    };
    let rest = words.split_at(words.iter().position(starts).unwrap_or(words.len())).1;
    let is_readable = rest.iter().all(|word| word.unknown < Unknown::Words);
    let Some(row) = command.program.filter(|_| is_readable) else { return (walk, false) };

    let mut expression = Expression {
        scratch,
        row,
        rest,
        tests: 0,
        actions: 0,
        depth: u32::MAX,
        min_depth: 0,
        is_depth_first: false,
        has_type_f: false,
        is_for_link: false,
        has_stray_word: false,
    };
    let mut for_link = Expression { is_for_link: true, ..expression };
    let whole = expression.alternatives();
    if !expression.rest.is_empty() {
        return (walk, false);
    }
    let picked =
        |clause: Clause<'a>| if expression.actions == 0 { clause.holds } else { clause.acts };
    let (mut picks, mut picks_links) = (picked(whole), true);
    if expression.has_type_f {
        // A path does not tell whether it is a link's, which `! -type f` picks.
        let links = picked(for_link.alternatives());
        picks = picks.or(scratch, links.and(scratch, Filter::Unknown));
        picks_links = links != Filter::Never;
    }
    if expression.min_depth > 0 {
        picks = picks.and(scratch, Filter::MinDepth(expression.min_depth));
    }
    // Above `-mindepth` no test is made, so nothing is pruned.
    let prunes = match expression.min_depth {
        _ if expression.is_depth_first => Filter::Never,
        0 => whole.prunes,
        least => whole.prunes.and(scratch, Filter::MinDepth(least)),
    };
    let links = match walk.links {
        Links::Followed => Links::Followed,
        _ if picks_links => Links::Opened,
        _ => Links::Skipped,
    };
    let (picks, prunes) = (&*scratch.arena.alloc(picks), &*scratch.arena.alloc(prunes));
    let stops_at_links = walk.stops_at_links && !expression.has_stray_word;
    let walk = Walk { depth: expression.depth, picks, prunes, links, stops_at_links, ..walk };
    (walk, expression.actions <= 1)
}

impl<'a> Clause<'a> {
    fn test(holds: Filter<'a>) -> Self {
        Self { holds, acts: Filter::Never, prunes: Filter::Never }
    }
}

impl<'a> Expression<'a> {
    fn take(&mut self) -> Text<'a> {
        self.rest.split_off_first().map_or(Text::UNKNOWN, |word| word.text)
    }

    fn take_any(&mut self, operators: &[&str]) -> bool {
        let is_next = self.rest.first().is_some_and(|it| operators.iter().any(|op| it.text == *op));
        if is_next {
            self.take();
        }
        is_next
    }

    /// `a -o b`
    fn alternatives(&mut self) -> Clause<'a> {
        let mut left = self.sequence();
        while self.tests < Filter::MAX_TESTS && self.take_any(&["-o", "-or"]) {
            self.tests += 1;
            let right = self.sequence();
            let both = self.then(left, left.holds.negated(self.scratch), right);
            left = Clause { holds: left.holds.or(self.scratch, right.holds), ..both };
        }
        left
    }

    /// `a -a b`, or just `a b`.
    fn sequence(&mut self) -> Clause<'a> {
        let mut left = Clause::test(Filter::Always);
        let ends = |word: &Word<'_>| matches!(word.text.encoded(), b"-o" | b"-or" | b")" | b",");
        while self.tests < Filter::MAX_TESTS && self.rest.first().is_some_and(|word| !ends(word)) {
            self.take_any(&["-a", "-and"]);
            let right = self.term();
            let both = self.then(left, left.holds, right);
            left = Clause { holds: left.holds.and(self.scratch, right.holds), ..both };
        }
        left
    }

    /// What two clauses do, where the second is tried only on the files that are `passed`.
    fn then(&self, first: Clause<'a>, passed: Filter<'a>, second: Clause<'a>) -> Clause<'a> {
        let scratch = self.scratch;
        Clause {
            acts: first.acts.or(scratch, passed.and(scratch, second.acts)),
            prunes: first.prunes.or(scratch, passed.and(scratch, second.prunes)),
            ..first
        }
    }

    fn term(&mut self) -> Clause<'a> {
        self.tests += 1;
        if self.tests < Filter::MAX_TESTS && self.take_any(&["!", "-not"]) {
            let within = self.term();
            return Clause { holds: within.holds.negated(self.scratch), ..within };
        }
        if self.take_any(&["("]) {
            let within = self.alternatives();
            self.take_any(&[")"]);
            return within;
        }
        self.primary()
    }

    fn primary(&mut self) -> Clause<'a> {
        let (scratch, name) = (self.scratch, self.take());
        Clause::test(match name.encoded() {
            b"-name" => self.glob(Filter::Name),
            b"-iname" => self.glob(Filter::Name).in_any_case(scratch),
            b"-path" | b"-wholename" => self.glob(Filter::Path),
            b"-ipath" | b"-iwholename" => self.glob(Filter::Path).in_any_case(scratch),
            b"-type" => match self.take().encoded() {
                b"f" if self.is_for_link => Filter::Never,
                b"f" => {
                    self.has_type_f = true;
                    Filter::IsFolder.negated(scratch)
                }
                b"d" => Filter::IsFolder,
                _ => Filter::Unknown,
            },
            b"-maxdepth" => {
                self.depth = self.number().unwrap_or(u32::MAX);
                Filter::Always
            }
            b"-mindepth" => {
                self.min_depth = self.number().unwrap_or(0);
                Filter::Always
            }
            b"-depth" | b"-d" => {
                self.is_depth_first = true;
                Filter::Always
            }
            b"-true" | b"-xdev" | b"-mount" | b"-follow" | b"-noleaf" => Filter::Always,
            b"-false" => Filter::Never,
            b"-prune" => return Clause { prunes: Filter::Always, ..Clause::test(Filter::Always) },
            b"-print" | b"-print0" | b"-ls" => return self.action(Filter::Always),
            b"-printf" | b"-fprint" | b"-fprint0" | b"-fprintf" | b"-fls" => {
                self.take();
                return self.action(Filter::Always);
            }
            b"-delete" => {
                self.is_depth_first = true;
                return self.action(Filter::Always);
            }
            b"-exec" | b"-execdir" | b"-ok" | b"-okdir" => {
                self.skip_command();
                return self.action(Filter::Unknown);
            }
            _ => {
                self.has_stray_word |= !name.starts_with("-");
                if self.row.takes_next(name) == Some(true) {
                    self.take();
                }
                Filter::Unknown
            }
        })
    }

    fn action(&mut self, holds: Filter<'a>) -> Clause<'a> {
        self.actions += 1;
        Clause { acts: Filter::Always, ..Clause::test(holds) }
    }

    fn skip_command(&mut self) {
        let mut last = Text::default();
        while !self.rest.is_empty() {
            let word = self.take();
            if word == ";" || (word == "+" && last == "{}") {
                return;
            }
            last = word;
        }
    }

    fn glob(&mut self, test: fn(&'a str) -> Filter<'a>) -> Filter<'a> {
        quote_braces(self.scratch, self.take()).map_or(Filter::Unknown, test)
    }

    fn number(&mut self) -> Option<u32> {
        self.take().known()?.parse().ok()
    }
}
