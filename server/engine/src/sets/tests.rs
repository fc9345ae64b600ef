//! Filing the places must lose none that a set has.

use callgate_model::sets::{FileSet, Filter, Hidden, Overrides, Walk};
use callgate_model::{Access, Arena, Budget, Context, PathResolver, Scratch, Text};
use proptest::prelude::*;
use proptest::sample::select;

use super::suspects::Start;
use super::{Member, Places, Suspects, covers};
use crate::matcher::Match;
use crate::pattern::{Glob, Place, Syntax};
use crate::testing::seeded;

const PATTERNS: &str = "* *.env *.env.* *.Key *id_rsa* *.ssh/* *.aws/credentials a.key .env src/ \
    src/* Src/a.key src/*.key src/deep/* src/deep/b.md */a.key **/deep/** .git/* .git/config \
    ~/.ssh/* ~/notes.md /etc/* /home/dev/ws/src/a.key ../other/* ../ws/a.key cl\u{e9}.key *.\u{212a}ey";
const TOPS: &[&str] = &[".", "src", "SRC/deep", "..", "~", "~/.aws", "/", ".git", "s", "/etc"];
const GLOBS: &[&str] = &[
    "",
    "",
    "",
    "*",
    ".*",
    "*.key",
    "*.KEY",
    "*.md",
    ".e*",
    "*KE*",
    "sr?",
    "a*",
    "*.ke?",
    "[a.]*.key",
    "*/*",
    "*/a.key",
    "s*c/*.md",
    "*c/deep/*",
    "**/*.key",
    "**",
    "*/",
    "*/*/*.md",
    "[[:alpha:]].md",
];
const PICKS: &[Filter<'_>] = &[
    Filter::Always,
    Filter::Always,
    Filter::Unknown,
    Filter::Name("*.key"),
    Filter::Name("*.{md,env}"),
    Filter::Name("?.ke?"),
    Filter::Name("deep"),
    Filter::Name("*red*"),
    Filter::Path("*/deep/*.md"),
    Filter::Segments("src/**"),
    Filter::AnyCase(&Filter::Name("*.KEY")),
    Filter::Not(&Filter::Name("*.key")),
    Filter::Or(&Filter::Name("config"), &Filter::Name("*.md")),
];

fn walks() -> impl Strategy<Value = Walk<'static>> {
    let hidden = select(&[Hidden::Taken, Hidden::Skipped, Hidden::Either][..]);
    let overrides = select(&[Overrides::Nothing, Overrides::HiddenAndIgnored][..]);
    let depth = select(&[0, 0, 1, 2, u32::MAX][..]);
    let spelling = select(vec![Text::new("."), Text::UNKNOWN]);
    let habits = (any::<bool>(), prop::bool::weighted(0.2), spelling);
    (depth, hidden, overrides, 0..PICKS.len(), habits).prop_map(
        |(depth, hidden, overrides, picks, (filters_operands, takes_folders_whole, spelling))| {
            Walk {
                depth,
                hidden,
                overrides,
                picks: PICKS.get(picks).unwrap(),
                filters_operands,
                takes_folders_whole,
                spelling,
                ..Walk::NONE
            }
        },
    )
}

fn places() -> Places {
    let mut all = Vec::new();
    for syntax in [Syntax::Wildcard, Syntax::Glob] {
        for text in PATTERNS.split_whitespace() {
            all.extend(Place::all_of(&Glob::new(text, syntax), "", &Budget::for_policy()));
        }
    }
    Places::new(all)
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_place_that_is_passed_over_has_no_path_in_the_set(
        top in select(TOPS),
        glob in select(GLOBS),
        glob_matches_hidden in prop::bool::weighted(0.2),
        walk in walks(),
        workspace in select(&["/home/dev/ws", ""][..]),
    ) {
        let (arena, budget, places) = (Arena::new(), Budget::for_request(), places());
        let context = Context { workspace, home: "/home/dev", ..Context::default() };
        let paths = PathResolver::new(Scratch { arena: &arena, budget: &budget }, &context).unwrap();
        let folder = *paths.locate(paths.cwd(), Text::new(top)).first().unwrap();
        let set = FileSet { glob, glob_matches_hidden, ..FileSet::new(Access::Read, folder, walk) };
        let suspects = Suspects::new(&set, &paths);
        let is_in_set = |place: &Place, starts: &[Start<'_>]| {
            suspects.at(place, starts).iter().any(|path| {
                covers(&set, Member { path, is_folder: false, is_seen: false }, &budget) != Match::No
            })
        };

        let tried = Vec::from_iter(suspects.among(&places).map(|(place, _)| place));
        for group in &places.groups {
            let mut own = Vec::new();
            group.find(super::places::Lead::Any, |number| own.extend(places.all.get(number)));
            for place in own {
                let is_tried = tried.iter().any(|other| std::ptr::eq(*other, place));
                prop_assert!(is_tried || !is_in_set(place, suspects.starts(group.shape)), "{place:?}");
            }
        }
        prop_assert!(!budget.ran_out());
    }
}
