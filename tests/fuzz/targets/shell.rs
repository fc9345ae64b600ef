//! The reader of shell lines, with no policy. A first digit picks the dialect, and the rest is the line.

#![no_main]

use callgate_fuzz::{SHARE, context, cut_short, paid_for};
use callgate_model::Dialect::{self, Bash, Cmd, Login, Other, Posix, PowerShell, Zsh};
use callgate_model::{Actions, Arena, Budget, PathResolver, Scratch};
use callgate_shell::{Line, may_hold_contents, without_contents};

/// Any other first character makes the rest the words of one command, with a space between each two.
const DIALECTS: [Dialect; 7] = [Login, Bash, Zsh, Posix, Other, Cmd, PowerShell];

/// How many actions the line has, and whether it is held.
fn read(line: Line<'_>, text: &str, budget: &Budget) -> (usize, bool) {
    paid_for(budget, text, || {
        let arena = Arena::new();
        let paths = PathResolver::new(Scratch { arena: &arena, budget }, &context());
        let mut actions = Actions::new(arena.alloc(paths.expect("the context is valid")));
        callgate_shell::read(line, "", None, &mut actions);
        let (actions, hold) = actions.finish();
        assert!(hold.is_some() || !budget.ran_out(), "it is not held, on {budget:?}");
        (actions.len(), hold.is_some())
    })
}

fn redact(line: Line<'_>, text: &str, budget: &Budget) {
    paid_for(budget, text, || {
        let arena = Arena::new();
        let paths = PathResolver::new(Scratch { arena: &arena, budget }, &context());
        without_contents(line, None, arena.alloc(paths.expect("the context is valid")), &|_| false);
    });
}

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((first, text)) = input.split_at_checked(1) else { return };
    let words = Vec::from_iter(text.split(' '));
    let line = match first.parse().ok().and_then(|digit: usize| DIALECTS.get(digit)) {
        Some(&dialect) => Line::In(dialect, text),
        None => Line::Words(&words),
    };
    let full = Budget::new(SHARE);
    let found = read(line, text, &full);
    let short = cut_short(&full, text);
    let starved = read(line, text, &short);
    assert!(starved == found || short.ran_out(), "{found:?} became {starved:?} on {short:?}");

    if may_hold_contents(text) {
        let full = Budget::new(SHARE);
        redact(line, text, &full);
        redact(line, text, &cut_short(&full, text));
    }
});
