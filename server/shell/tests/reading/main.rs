//! What the crate makes of whole lines.
#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic)]

mod contents;
mod costly;
mod effects;
mod facts;
mod platforms;
#[path = "../random/mod.rs"]
mod random;
mod shapes;
mod tools;

use callgate_model::{Action, Actions, Arena, Budget, Context, PathResolver, Scratch};
use callgate_shell::Line;

fn paths<'a>(arena: &'a Arena, budget: &'a Budget) -> &'a PathResolver<'a> {
    let context = Context { workspace: "/ws", home: "/home/u", ..Context::default() };
    arena.alloc(PathResolver::new(Scratch { arena, budget }, &context).unwrap())
}

/// Looks at the actions of a line, and at why it is held.
fn read<T>(line: &str, look: impl FnOnce(&[Action<'_>], Option<&str>) -> T) -> T {
    let (arena, budget) = (Arena::new(), Budget::for_request());
    let mut actions = Actions::new(paths(&arena, &budget));
    callgate_shell::read(Line::Text(line), "", None, &mut actions);
    let (actions, hold) = actions.finish();
    look(&actions, hold)
}
