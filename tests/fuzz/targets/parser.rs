//! The parser alone, in each dialect that it reads.

#![no_main]

use callgate_fuzz::{SHARE, cut_short, paid_for};
use callgate_model::{Arena, Budget, Dialect, Scratch};
use callgate_shell::parser::Parser;

fn problem(text: &str, dialect: Dialect, budget: &Budget) -> Option<&'static str> {
    paid_for(budget, text, || {
        let arena = Arena::new();
        let mut parser = Parser::new(Scratch { arena: &arena, budget });
        parser.parse(text, dialect);
        assert!(text.is_char_boundary(parser.understood_up_to()), "{dialect:?}");
        assert!(parser.problem.is_some() || !budget.ran_out(), "{dialect:?}, on {budget:?}");
        parser.problem
    })
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    for dialect in [Dialect::Login, Dialect::Bash, Dialect::Zsh, Dialect::Posix, Dialect::Other] {
        let full = Budget::new(SHARE);
        let found = problem(text, dialect, &full);
        let short = cut_short(&full, text);
        let starved = problem(text, dialect, &short);
        assert!(starved == found || short.ran_out(), "{dialect:?}: {found:?} became {starved:?}");
    }
});
